"""A trace as text, in the explainability specification's layout."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from wherefrom.cli.output import one_line

if TYPE_CHECKING:
    from wherefrom.audit.replay import Comparison
    from wherefrom.audit.staleness import Marks
    from wherefrom.audit.why_not import WhyNot
    from wherefrom.model.edges import Answer, Evidence, Selected, Selection
    from wherefrom.model.trace import Trace

STEPS = ("session", "retrieval", "selection", "answer")


def step(name: str, trace: Trace, marks: Marks | None = None) -> str:
    lines = [f"[{name}] {getattr(trace.iris, name).value}"]
    if name == "selection":
        if trace.computation:
            from wherefrom.model.plan import RESULT  # which loads pyoxigraph, as --help must not

            lines.append(f"    Read as: {one_line(trace.computation.reading)}")
            lines += (f"      {one_line(line)}" for line in trace.computation.query.strip().split("\n"))
            if mark := (marks or {}).get(RESULT):
                lines.append(f"    Superseded{' (stale)' if mark.stale else ''}: {mark}")
        lines.append(f"    Selected {len(trace.edges)} edge(s)")
        lines += (
            line for index, chosen in enumerate(trace.edges) for line in _edge(index, chosen, marks or {})
        )
    return "\n".join(lines) + "\n"


def _edge(index: int, chosen: Selected, marks: Marks) -> Iterator[str]:
    yield f"      Edge: ({one_line(', '.join(chosen.edge.labels))})"
    yield f"        Reason: {one_line(chosen.reasoning)}"
    for place, item in enumerate(chosen.edge.evidence):
        yield f"        Source: {one_line(item.source_chain)}"
        if item.quote is not None:
            yield f'        Quote: "{one_line(item.quote)}"'
        if mark := marks.get((index, place)):
            yield f"        Superseded{' (stale)' if mark.stale else ''}: {mark}"


def references(trace: Trace) -> str:
    """Where each number that the answer cites is from. Neighbours with one source share a line."""
    lines: dict[str, list[int]] = {}
    titles = Counter(source["title"] for source in trace.sources)
    for number in trace.synthesis.cited if trace.synthesis else ():
        evidence = trace.edges[number - 1].edge.evidence
        places = dict.fromkeys(one_line(_place(item, titles[item.title] > 1)) for item in evidence)
        lines.setdefault("; ".join(places), []).append(number)
    return "\n".join(f"{''.join(f'[{n}]' for n in numbers)} {place}" for place, numbers in lines.items())


def _place(item: Evidence, has_namesakes: bool) -> str:
    page = item.page is not None and f"page {item.page}"
    title = f"{item.title} ({item.file_name})" if has_namesakes else item.title
    parts = title, page, item.section, item.clause, item.graph, item.ocr and "read by OCR"
    return ", ".join(dict.fromkeys(part for part in parts if part))


def verdict(trace: Trace) -> str:
    """What the answer's own text does not say of how sure it is."""
    if not (trace.edges or trace.values):
        cause = f"\nCause: {one_line(trace.why)}." if trace.why else ""
        return f"Status: {trace.status}{cause}"
    sure = "" if trace.confidence is None else f" (confidence {trace.confidence:.2f})"
    return f"Status: {trace.status}{sure}"


def stored(trace: Trace, marks: Marks) -> str:
    """The steps that were reached, with the question under the first."""
    about = [
        f"Question: {one_line(trace.question.text)}",
        f"Asked: {_time(trace.started)}, of {trace.collection}",
    ]
    about += [f"As of: {_time(trace.question.as_of)}"] if trace.question.as_of else []
    about += [f"Only from: {document.value}" for document in trace.question.documents]
    about += [f"Replay of: {trace.replay_of.value}"] if trace.replay_of else []
    about += [f"Model: {one_line(trace.usage['model'])}"] if "model" in trace.usage else []
    about += [f"Redacted: {_time(trace.redacted)}"] if trace.redacted else []
    about.append(f"Status: {trace.status}" + (f" ({one_line(trace.error.message)})" if trace.error else ""))
    about += [f"Why: {one_line(trace.why)}"] if trace.why else []
    about += [f"Confidence: {trace.confidence:.2f}"] if trace.confidence is not None else []
    about += [f"Used: {one_line(str(method))}" for method in trace.methods]
    reached = zip(STEPS[1:], (trace.candidates, trace.selection, trace.synthesis), strict=True)
    blocks = [step("session", trace) + "".join(f"    {line}\n" for line in about)]
    made_up = {
        "selection": _made_up("ids", trace.selection),
        "answer": _made_up("citations", trace.synthesis),
    }
    blocks += [
        step(name, trace, marks) + made_up.get(name, "") for name, result in reached if result is not None
    ]
    return "\n".join([*blocks, trace.answer]).rstrip()


def _made_up(what: str, result: Selection | Answer | None) -> str:
    unknown = one_line(", ".join(result.work.unknown)) if result else ""
    return f"    Ignored {what} that the model made up: {unknown}\n" if unknown else ""


def comparison(found: Comparison) -> str:
    lines = [f"Replayed {found.old.session}", f"      as {found.new.session}", ""]
    if found.answer_changed:
        lines += [
            "The answer changed.",
            f"  Was: {one_line(found.old.answer)}",
            f"  Now: {one_line(found.new.answer)}",
        ]
    else:
        lines += ["The answer is the same.", f"  {one_line(found.new.answer)}"]
    lines += ["", f"Edges: {len(found.kept)} kept, {len(found.removed)} removed, {len(found.added)} added."]
    for sign, changes in (("-", found.removed), ("+", found.added)):
        for change in changes:
            lines.append(f"  {sign} ({one_line(', '.join(change.edge.labels))})")
            lines.append(f"      Cause: {one_line(change.cause)}")
    if found.documents:
        lines += ["", "Document changes:"]
        lines += (f"  {one_line(str(change))} ({change.document})" for change in found.documents)
    lines += (f"Note: {one_line(setting)}." for setting in found.settings)
    return "\n".join(lines)


def why_not(found: WhyNot) -> str:
    details = {"Edge": found.edge, "Source": found.source}
    lines = (f"  {name}: {one_line(value)}" for name, value in details.items() if value)
    return "\n".join([f"{found.verdict}: {found.explanation}", *lines])


def _time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S %Z}"
