"""An answer made of the values that paths through a graph end in, and then the facts that lead to them."""

from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import Triple

from wherefrom.model.edges import Answer, Edge, Question, Retrieval, Selection, Value

_NOT_WORKED_OUT = {
    "count": "No count was worked out",
    "comparison": "Nothing was compared or ranked",
    "negation": "Nothing was ruled out",
    "yes or no": "No yes or no was worked out, and a fact that the graph lacks may still be true",
}
_PREPOSITIONS = frozenset(
    ["about", "as", "at", "by", "for", "from", "in", "into", "of", "on", "to", "under", "with", "within"]
)


def values_answer(question: Question, retrieval: Retrieval, selection: Selection) -> Answer:
    numbers = {chosen.edge.triple: number for number, chosen in enumerate(selection.edges, 1)}
    edges = {chosen.edge.triple: chosen.edge for chosen in selection.edges}
    values = retrieval.values_in(selection)
    room = question.limits.max_words

    def cite(triples: Iterable[Triple]) -> str:
        return "".join(f"[{number}]" for number in sorted({numbers[triple] for triple in triples}))

    for count in range(len(values), 0, -1):
        shown = values[:count]
        cut = retrieval.cut or count < len(retrieval.values)
        sentences = [_listing([f"{_flat(each.label)} {cite(each.path)}" for each in shown], retrieval, cut)]
        if _length(sentences) <= room:
            break
    facts = [f"{text} {cite(triples)}." for text, triples in _facts(shown, edges)]
    if _length([*sentences, *facts]) <= room:
        sentences += facts
    return Answer(
        " ".join(sentences), tuple(sorted({numbers[triple] for each in shown for triple in each.path}))
    )


def _listing(items: Sequence[str], retrieval: Retrieval, cut: bool) -> str:
    listed = "; ".join(items)
    if retrieval.unworked:
        matches = "some related matches, not all, are" if cut else "the related matches are"
        return f"{_NOT_WORKED_OUT[retrieval.unworked]}; {matches}: {listed}."
    return f"Partial list (the graph holds more): {listed}." if cut else f"{listed}."


def _facts(values: Sequence[Value], edges: dict[Triple, Edge]) -> Iterator[tuple[str, list[Triple]]]:
    """One sentence for the edges that share a subject and a predicate."""
    groups: dict[object, list[Triple]] = {}
    for triple in dict.fromkeys(triple for value in values for triple in value.path):
        groups.setdefault((triple.subject, triple.predicate), []).append(triple)
    for triples in groups.values():
        subject, predicate, _ = edges[triples[0]].labels
        objects = ", ".join(edges[triple].labels[2] for triple in triples)
        yield _flat(f"{subject} {_verb(predicate)} {objects}"), triples


def _verb(label: str) -> str:
    words = label.lower().split() or [""]
    if words[0] in ("is", "has", "was", "had") or (words[0].endswith("s") and not words[0].endswith("ss")):
        return label
    return f"is {label}" if words[-1] in _PREPOSITIONS else f"has {label}"


def _flat(label: str) -> str:
    """On one line, and with nothing that could pass for a citation."""
    return " ".join(label.replace("[", "(").replace("]", ")").split())


def _length(sentences: Sequence[str]) -> int:
    return sum(len(sentence.split()) for sentence in sentences)
