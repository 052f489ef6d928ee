"""Times `ask`: against flat search and against Haystack, and at ten times the data against one."""

import json
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean, median

from flat import FlatSearch, chunk_units
from text_sets import records
from timing import Bench, Row, command, middle, process, ratio, shown, timed
from wherefrom import Trace, Wherefrom
from wherefrom.evaluation import contains_answer

_ONE_SHOTS = 5
_PEER = Path(__file__).with_name("haystack_peer.py")
_NO_MODELS = {"ranker": "none", "reader": "none"}


def text_rows(bench: Bench) -> Iterator[Row]:
    stores, questions = bench.stores("text"), bench.questions("text")
    with Wherefrom(stores["1×"]) as app:
        flat = FlatSearch(*chunk_units(app))
        documents = [each.document.value for each in app.documents()]
    yield from _sizes("text", stores, questions)
    times = _warm(stores, questions, lambda *_: {}, **_NO_MODELS)
    yield ratio(
        "text: warm `ask` with no ranker or reader / flat hybrid search",
        times["1×"],
        median(timed(flat.hybrid, question) for question in questions),
    )
    yield from _growth("text: the same", times)
    # Before the last batch was stored, so that it is not the current index that answers.
    before = {}
    for size, store in stores.items():
        with Wherefrom(store) as app:
            before[size] = app.retriever("default").timeline.times(app.collection().state())[-2]
    some = questions[:20]
    yield from _growth(
        "text: warm `ask --as-of`", _warm(stores, some, lambda size, _: {"as_of": before[size]})
    )
    chosen = _warm(stores, some, lambda _, turn: {"documents": documents[turn : turn + 3]})
    yield from _growth("text: warm `ask --document`", chosen)
    yield _trace_size(stores["1×"], questions)


def graph_rows(bench: Bench) -> Iterator[Row]:
    yield from _sizes("graph", bench.stores("graph"), bench.questions("graph"))


def peer_rows(bench: Bench) -> Iterator[Row]:
    if bench.haystack is None:
        return
    office = bench.work / "office"
    command(office, "ingest", bench.data / "office/documents")
    for name, store, every in (("office", office, 2), ("2wiki", bench.stores("text")["1×"], 8)):
        lines = records(bench.data / name / "questions.jsonl")[::every]
        questions, index = [line["question"] for line in lines], bench.work / f"{name}.haystack"
        with Wherefrom(store) as app:
            pairs = zip(*chunk_units(app), strict=True)
            chunks = bench.work / "chunks.jsonl"
            chunks.write_text("\n".join(json.dumps([unit.text, vector.tolist()]) for unit, vector in pairs))
            app.ask("What is this about?")
            traces: list[Trace] = []
            seconds = [timed(lambda own: traces.append(app.ask(own)), each) for each in questions]  # noqa: B023
        process(bench.haystack, _PEER, index, chunks)
        peer = [bench.haystack, _PEER, index]
        given = "\n".join(["What is this about?", *questions])
        printed = subprocess.run(peer, input=given, capture_output=True, text=True, check=True).stdout
        theirs = list(map(json.loads, printed.splitlines()))[1:]
        yield ratio(
            f"{name}: warm `ask` / Haystack", median(seconds), median(each["seconds"] for each in theirs)
        )
        shots = [(command(store, "ask", each), process(*peer, given=each)) for each in questions[:3]]
        ours, its = (middle(list(runs)) for runs in zip(*shots, strict=True))
        yield ratio(f"{name}: one-shot `ask` / Haystack", ours.seconds, its.seconds)
        yield _quality(f"{name}: ours", lines, [each.answer * (each.status == "answered") for each in traces])
        yield _quality(f"{name}: Haystack", lines, [each["answer"] for each in theirs])


def _quality(whose: str, lines: list[dict], answers: list[str]) -> Row:
    """An empty answer is one that was declined."""
    right = sum(contains_answer(answer, line["answers"]) for line, answer in zip(lines, answers, strict=True))
    given = list(filter(None, answers))
    shares = right / sum(bool(line["answers"]) for line in lines), right / len(given)
    figures = f"{len(lines)} questions, {fmean(len(each.split()) for each in given):.0f} words"
    return f"{whose}, right / precision", " / ".join(f"{share:.0%}" for share in shares), figures


def _sizes(kind: str, stores: dict[str, Path], questions: list[str]) -> Iterator[Row]:
    shots = defaultdict(list)
    for question, (size, store) in product(questions[:_ONE_SHOTS], stores.items()):
        shots[size].append(command(store, "ask", question))
    times = _warm(stores, questions, lambda *_: {})
    for size, shot in zip(shots, map(middle, shots.values()), strict=True):
        yield f"{kind}: one-shot `ask`, {size}", shown(shot.seconds), f"{shot.megabytes:,.0f} MB of memory"
    yield f"{kind}: warm `ask`, 1×", shown(times["1×"]), ""
    yield from _growth(f"{kind}: warm `ask`", times)


def _warm(
    stores: dict[str, Path], questions: list[str], options: Callable[[str, int], dict], **settings: str
) -> dict[str, float]:
    """The median for each store. They take turns at every question, so that a change in the machine's speed
    meets all alike. The first few questions warm them up."""
    times = defaultdict(list)
    with ExitStack() as stack:
        apps = {size: stack.enter_context(Wherefrom(store, **settings)) for size, store in stores.items()}
        for (turn, question), (size, app) in product(enumerate(questions), apps.items()):
            times[size].append(timed(app.ask, question, **options(size, turn)))
    return {size: median(own[_ONE_SHOTS:]) for size, own in times.items()}


def _growth(measure: str, times: dict[str, float]) -> Iterator[Row]:
    return (ratio(f"{measure}, 10× / 1×", ten, one) for one, ten in pairwise(times.values()))


def _trace_size(store: Path, questions: list[str]) -> Row:
    """By the growth of a compacted copy."""
    copy = shutil.copytree(store, store.with_name("copy"))
    sizes = []
    for batch in ((), questions):
        with Wherefrom(copy) as app:
            for question in batch:
                app.ask(question)
            with app.store.using():
                app.store.database.optimize()
        sizes.append(sum(file.stat().st_size for file in copy.glob("*.sst")))
    shutil.rmtree(copy)
    return "disk for each trace", f"{(sizes[1] - sizes[0]) / len(questions) / 1000:.0f} kB", ""
