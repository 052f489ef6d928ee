"""Retrieval quality through the real store with default settings, beside BM25 and flat hybrid search.

python benchmarks/retrieval.py DATA WORK

DATA holds 2wiki/, musique/, metaqa/ and ck25/. The stores are built in WORK, or reused from there.
"""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from flat import FlatSearch, Unit, chunk_units, edge_units, embedded
from text_sets import records
from wherefrom import Wherefrom
from wherefrom.evaluation import contains_answer, recall_at_5
from wherefrom.model.lines import QuestionLine

Row = tuple[str, str, float, float | None, float | None]
_PLAIN_PATHS = {f"ck25-{number}" for number in (1, 3, 5, 7, 11, 17, 47)}


def write_records(path: Path, lines: Sequence[dict]) -> Path:
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return path


def baselines(
    flat: FlatSearch, lines: Sequence[QuestionLine], score: Callable[[QuestionLine, list[Unit]], float]
) -> tuple[float, ...]:
    return tuple(
        fmean(score(line, search(line.question)) for line in lines) for search in (flat.bm25, flat.hybrid)
    )


def _recall(line: QuestionLine, found: list[Unit]) -> float:
    return recall_at_5(list(dict.fromkeys(unit.document for unit in found)), line.sources)


def _in_120_words(line: QuestionLine, found: list[Unit]) -> float:
    return contains_answer(" ".join(" ".join(unit.text for unit in found).split()[:120]), line.answers)


def _first_value(line: QuestionLine, found: list[Unit]) -> float:
    """The end of the best edge that the question does not name."""
    ends = [end for end in found[0].ends if end.lower() not in line.question.lower()]
    return bool(ends) and ends[0] in line.answers


def _answer_recall(line: QuestionLine, found: list[Unit]) -> float:
    return len({end for unit in found for end in unit.ends} & set(line.answers)) / len(set(line.answers))


def text_rows(name: str, app: Wherefrom, corpus: Path, questions: Path) -> Iterator[Row]:
    assert not app.ingest(corpus).failures
    result, flat = app.eval(questions), FlatSearch(*chunk_units(app))
    means = {measure: mean for measure, (mean, _) in result.measures.items()}
    lines = [each.line for each in result.questions]
    wordy = [each.line for each in result.questions if "contains_answer" in each.scores]
    yield name, "Recall@5", means["recall_at_5"], *baselines(flat, lines, _recall)
    yield name, "answer contains gold", means["contains_answer"], *baselines(flat, wordy, _in_120_words)
    yield name, "refused, though answerable", means["no_evidence"], None, None


def metaqa_rows(app: Wherefrom, folder: Path, work: Path) -> Iterator[Row]:
    assert not app.load(folder / "graph.ttl").failures
    units = edge_units(folder / "graph.ttl")
    flat = FlatSearch(units, embedded(units, work / "metaqa.npy"))
    for hops in (1, 2, 3):
        result, name = app.eval(folder / f"questions-{hops}hop.jsonl"), f"metaqa {hops} hop"
        lines, measures = [each.line for each in result.questions], result.measures
        yield name, "Hits@1", measures["hits_at_1"][0], *baselines(flat, lines, _first_value)
        yield (
            name,
            "answer recall in 25 edges",
            measures["answer_recall"][0],
            *baselines(flat, lines, _answer_recall),
        )
        yield name, "refused, though answerable", measures["no_evidence"][0], None, None


def ck25_rows(app: Wherefrom, folder: Path, work: Path) -> Iterator[Row]:
    assert not app.load(folder / "graph.ttl").failures
    lines = []
    for record in records(folder / "questions.jsonl"):
        if record["id"] in _PLAIN_PATHS:
            gold = [row[0] for row in record["rows"]]
            query = "SELECT ?label {{ <{}> rdfs:label ?label }}".format
            labels = [
                row["label"].value for iri in gold if iri.startswith("http") for row in app.sparql(query(iri))
            ]
            lines.append({"question": record["question"], "answers": labels or gold})
    result, units = app.eval(write_records(work / "ck25.jsonl", lines)), edge_units(folder / "graph.ttl")
    flat, asked = (
        FlatSearch(units, embedded(units, work / "ck25.npy")),
        [each.line for each in result.questions],
    )
    yield (
        "ck25, 7 plain paths",
        "Hits@1",
        result.measures["hits_at_1"][0],
        *baselines(flat, asked, _first_value),
    )


def rows(data: Path, work: Path) -> Iterator[Row]:
    untitled = [{"id": line["id"], "text": line["text"]} for line in records(data / "2wiki/corpus.jsonl")]
    for name, folder, corpus in (
        ("2wiki", "2wiki", data / "2wiki/corpus.jsonl"),
        ("2wiki-untitled", "2wiki", write_records(work / "untitled.jsonl", untitled)),
        ("musique", "musique", data / "musique/corpus.jsonl"),
    ):
        with Wherefrom(work / name) as app:
            yield from text_rows(name, app, corpus, data / folder / "questions.jsonl")
    with Wherefrom(work / "musique") as app:
        results = [app.eval(data / f"metaqa/questions-{hops}hop.jsonl") for hops in (1, 2, 3)]
        yield (
            "metaqa on musique",
            "no-evidence",
            fmean(each.measures["no_evidence"][0] for each in results),
            None,
            None,
        )
    for name, measure in (("metaqa", metaqa_rows), ("ck25", ck25_rows)):
        with Wherefrom(work / name) as app:
            yield from measure(app, data / name, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    print("| set | measure, % | wherefrom | BM25 | flat hybrid |\n| --- | --- | --- | --- | --- |")
    for name, measure, *scores in rows(arguments.data, arguments.work):
        cells = ["" if score is None else f"{100 * score:.1f}" for score in scores]
        print(f"| {name} | {measure} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
