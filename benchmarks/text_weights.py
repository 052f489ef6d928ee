"""Fits the weights of text retrieval on every other question, and scores both halves.

python benchmarks/text_weights.py DATA WORK [--fit ROUNDS] [--words-only]

DATA holds 2wiki/, musique/ and documents/. The stores are built in WORK, and used again if they are there.
With --fit it rewrites weights.json. The questions in text/ were written and labelled by a model.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np

from softmax import Choice, fit
from wherefrom import Wherefrom
from wherefrom.answer.sentences import sentences_answer
from wherefrom.catalog.chunks import chunks_of
from wherefrom.catalog.edges import Source
from wherefrom.evaluation import contains_answer, recall_at_5
from wherefrom.inference import embedder
from wherefrom.model.edges import Limits, Question
from wherefrom.retrieve.text import TextRetriever, weights
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.chains import Search, Step
from wherefrom.retrieve.text.indexes import Indexes
from wherefrom.retrieve.text.retriever import worth_reading
from wherefrom.retrieve.text.sentences import sentences_of
from wherefrom.select.local import select_locally

HERE = Path(__file__).parent
_STEP_PENALTY, _SENTENCE_PENALTY = 0.08, 1.5
# Set, not fitted: the sets have too few passages of several paragraphs, and too few namesakes.
_SET_FOR_SENTENCES, _SET_FOR_STEPS = {"elsewhere": -3.0}, {"qualified": 2.5}
_SET_WEIGHT = 80  # each set counts as this many questions, so that the largest does not decide alone


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


@dataclass
class Dataset:
    name: str
    app: Wherefrom
    questions: list[dict]
    model: embedder.Embedder | None

    def __post_init__(self) -> None:
        collection = self.app.collection()
        self.index = Indexes(collection).current(collection.state())
        documents = {row["version"]: row["document"].value for row in collection.select("text/current.rq")}
        stored = {each.iri: each for each in chunks_of(collection, documents)}
        chunks = [stored[self.index.chunk(row)] for row in range(len(self.index))]
        self.texts = [each.chunk.text for each in chunks]
        self.rows: dict[str, list[int]] = {}
        for row, each in enumerate(chunks):
            self.rows.setdefault(documents[each.version], []).append(row)
        self.fitted_on = self.questions[::2]
        self.weight = min(_SET_WEIGHT / len(self.fitted_on), 2)

    def single_hops(self) -> Iterator[dict]:
        """Questions of one evidence triple each. Without them, chains would never learn to stop early."""
        for line in self.fitted_on[::3]:
            for subject, relation, value in line.get("evidence", ())[:1]:
                asks = "What" if relation.startswith(("date", "place", "country", "publication")) else "Who"
                question = f"{asks} is the {relation} of {subject}?"
                if any(value in self.texts[row] for row in self.rows[line["sources"][0]]):
                    yield {"question": question, "answers": [value], "sources": line["sources"][:1]}

    def asked(self, text: str) -> Asked:
        return Asked(text, self.index, self.model.embed_one(text) if self.model else None)

    def gold(self, line: dict) -> list[set[int]]:
        """For each hop, the chunks that would do for it."""
        if "sources" not in line:
            phrases = [phrase.lower() for phrase in (*line.get("through", ()), *line["answers"])]
            return [
                {row for row, text in enumerate(self.texts) if phrase in text.lower()} for phrase in phrases
            ]
        facts = [triple[2] for triple in line.get("evidence", ())] or line["answers"]
        return [
            {row for row in rows if any(fact in self.texts[row] for fact in facts)} or {rows[0]}
            for rows in map(self.rows.get, line["sources"])
        ]


def step_choices(data: Dataset, line: dict, text: str, current: weights.Weights) -> Iterator[Choice]:
    """The choice at each step of the right chain, taken in the order that the current weights prefer."""
    search, left = Search(data.asked(text), Limits(), current), data.gold(line)
    chain, everything = search.empty, set().union(*left)
    while len(chain.steps) < Limits().max_path_length:
        offers, wanted = search.offers(chain), set().union(*left)
        blocks = [steps.features | features for steps, features in offers]
        rows = np.concatenate([steps.rows for steps, _ in offers])
        right, open_ = np.isin(rows, [*wanted]), ~np.isin(rows, [*everything - wanted])
        if chain.steps and (right.any() or not left):
            ending = (np.append(rows, -1), np.append(right, not left), np.append(open_, True))
            yield Choice([*blocks, search.ending(chain)], *ending, data.weight, later=True)
        elif right.any():
            yield Choice(blocks, rows, right, open_, data.weight)
        if not right.any():
            return
        table = current.later if chain.steps else current.first
        scores = np.concatenate([weights.score(block, table) for block in blocks])
        options = [(steps, place) for steps, _ in offers for place in range(len(steps.rows))]
        steps, place = options[np.where(right, scores, -np.inf).argmax()]
        step = Step(int(steps.rows[place]), 1, steps.source)
        chain, left = (
            search.extended(chain, steps, place, step, 1),
            [hop for hop in left if step.row not in hop],
        )


def sentence_choices(data: Dataset, line: dict, current: weights.Weights) -> Iterator[Choice]:
    asked, answers = data.asked(line["question"]), line["answers"]
    found = Search(asked, Limits(), current).run()
    if not found.chains:
        return
    sources = {row: Source(None, data.texts[row], None) for row in worth_reading(data.index, found)}
    scored, gold = sentences_of(asked, found, sources), set().union(*data.gold(line))
    if "evidence" in line and contains_answer(f"{line['question']} yes no", answers):
        # The answer to a comparison is in no sentence, but the things compared are.
        subjects = {subject for subject, _, _ in line["evidence"]}
        answers = [value for _, _, value in line["evidence"] if value not in subjects]
    right = np.array([each.row in gold and contains_answer(each.text, answers) for each in scored.listed])
    if right.any():
        yield Choice([scored.features], np.arange(len(right)), right, np.ones_like(right), data.weight)


def fitted(sets: Sequence[Dataset], current: weights.Weights, rounds: int) -> weights.Weights:
    lines = [
        (data, place, line)
        for data in sets
        for place, line in enumerate((*data.fitted_on, *data.single_hops()))
    ]
    for _ in range(rounds):
        choices = [
            choice
            for data, place, line in lines
            for choice in step_choices(
                data, line, line["question"] if place % 5 else line["question"].lower(), current
            )
        ]
        current = replace(
            current,
            first=fit([each for each in choices if not each.later], current.first, _STEP_PENALTY),
            later=fit([each for each in choices if each.later], current.later, _STEP_PENALTY)
            | _SET_FOR_STEPS,
        )
    choices = [choice for data, _, line in lines for choice in sentence_choices(data, line, current)]
    return replace(current, sentence=fit(choices, current.sentence, _SENTENCE_PENALTY) | _SET_FOR_SENTENCES)


def measures(data: Dataset, lines: Sequence[dict]) -> list[str]:
    collection = data.app.collection()
    retriever, state = TextRetriever(collection), collection.state()
    recalls, answered, refused = [], [], []
    for line in lines:
        question = Question(line["question"])
        retrieval = retriever(question, state, data.model)
        selection = select_locally(question, retrieval)
        refused.append(not selection.edges)
        if "sources" in line:
            documents = (item.document.value for each in retrieval.candidates for item in each.edge.evidence)
            recalls.append(recall_at_5(list(dict.fromkeys(documents)), line["sources"]))
        if line["answers"][0] not in ("yes", "no"):
            answered.append(
                contains_answer(sentences_answer(question, retrieval, selection).text, line["answers"])
            )
    return [f"{100 * fmean(scores):.1f}" if scores else "" for scores in (recalls, answered, refused)]


def datasets(data: Path, work: Path, model: embedder.Embedder | None) -> Iterator[Dataset]:
    untitled = work / "untitled.jsonl"
    lines = ({"id": line["id"], "text": line["text"]} for line in records(data / "2wiki/corpus.jsonl"))
    untitled.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    for name, corpus, questions in (
        ("2wiki", data / "2wiki/corpus.jsonl", data / "2wiki/questions.jsonl"),
        ("2wiki-untitled", untitled, data / "2wiki/questions.jsonl"),
        ("musique", data / "musique/corpus.jsonl", data / "musique/questions.jsonl"),
        ("documents", data / "documents", HERE / "text/documents.jsonl"),
        ("examples", HERE.parent / "examples/documents", HERE / "text/examples.jsonl"),
        ("policy", HERE / "text/policy.md", HERE / "text/policy.jsonl"),
    ):
        app = Wherefrom(work / name)
        if not app.store.exists():
            assert not app.ingest(corpus).failures
        yield Dataset(name, app, records(questions), model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--fit", type=int, default=0, metavar="ROUNDS")
    parser.add_argument("--words-only", action="store_true")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    mode = weights.WORDS_ONLY if arguments.words_only else weights.WITH_VECTORS
    model = None if arguments.words_only else embedder.load(embedder.DEFAULT)
    sets = list(datasets(arguments.data, arguments.work, model))
    if arguments.fit:
        weights.FITTED[mode] = fitted(sets, weights.FITTED[mode], arguments.fit)
        tables = json.loads(weights.FILE.read_bytes()) | {mode: vars(weights.FITTED[mode])}
        weights.FILE.write_text(json.dumps(tables, indent=1) + "\n")
    print("| set | half | Recall@5 | answer contains gold | refused |\n| --- | --- | --- | --- | --- |")
    for data in sets:
        for half, lines in (("fitted on", data.fitted_on), ("held out", data.questions[1::2])):
            print(f"| {data.name} | {half}, {len(lines)} | {' | '.join(measures(data, lines))} |", flush=True)


if __name__ == "__main__":
    main()
