"""The questions that the graph planner is fitted on and measured with, and how one is tried."""

import json
import pickle
import random
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from zlib import crc32

from wherefrom import Wherefrom
from wherefrom.language.words import STOP_WORDS
from wherefrom.model.edges import Limits, Question
from wherefrom.retrieve.graph.crossing_sources import StoppedError
from wherefrom.retrieve.graph.planner.judging import judged
from wherefrom.retrieve.graph.planner.planning import choose
from wherefrom.retrieve.graph.running import Run

HERE = Path(__file__).parent
FOLDS = 4
PLANS = 20  # of a question, that are run in each round
OWN_WEIGHT = 8  # of our own few questions, which are in the words that people use and not in a schema's
WORKPLACE_WEIGHT = 4
SPARE_COLUMNS = 2  # that a right answer may have beside the least that it must show
LIMITS = Limits()
_SORTS = {".ttl": "graphs", ".csv": "tables", "": "several tables"}  # the last is a folder


@dataclass
class Case:
    graph: Path
    group: str  # the row of the report
    question: str
    gold: frozenset[str]  # empty if the graph cannot answer
    kind: str = ""
    weight: float = 1.0
    alternatives: tuple[frozenset[str], ...] = ()  # if it has any, each is only the least that must be shown
    plans: dict = field(default_factory=dict)  # the features of each, and whether it is right
    signs: dict | None = None  # of the chosen plan, if nothing ruled it out
    is_right: bool = False
    first_is_right: bool = False
    note: str = ""

    @property
    def fold(self):
        return crc32(self.graph.parent.name.encode() + self.graph.name.encode()) % FOLDS


def cell(value):
    text = str(value).strip().lower()
    try:
        return f"{float(text):.6g}" if "." in text or abs(float(text)) < 1e6 else text
    except ValueError:
        return {"true": "yes", "false": "no"}.get(text) or re.sub(r"[\W_]", "", text)


def cases(data):
    def lines(path):
        return map(json.loads, path.read_text("utf-8").splitlines())

    def case(graph, group, question, answers, **more):
        return Case(graph, group, question, frozenset(map(cell, answers)), **more)

    for line in lines(data / "spider/questions.jsonl"):
        graph, kind = data / f"spider/graphs/{line['graph']}.ttl", line["kind"]
        yield case(graph, "spider", line["question"], line["answers"], kind=kind)
        if line.get("reworded"):
            yield case(graph, "spider, reworded", line["reworded"], line["answers"], kind=kind, weight=0.5)
    for line in lines(data / "ck25/questions.jsonl"):
        yield case(data / "ck25/graph.ttl", "ck25", line["question"], line["answers"], weight=2)
    for hops in (1, 2, 3):
        for line in lines(data / f"metaqa/questions-{hops}hop.jsonl"):
            group = f"metaqa, {hops} hops"
            yield case(data / "metaqa/graph.ttl", group, line["question"], line["answers"], weight=0.7)
    for folder in (HERE.parent / "tests/graph/graphs", HERE / "graphs"):
        for line in (folder / "questions.tsv").read_text("utf-8").splitlines():
            graph, question, *gold = line.split("\t")
            cells = re.split(r"\||, ", gold[0]) if gold else []
            yield case(folder / f"{graph}.ttl", "our own", question, cells, weight=OWN_WEIGHT)
    yield from written("workplace", WORKPLACE_WEIGHT)
    yield from written("unread", 0)


def written(name, weight):
    """The cases of a folder of graphs and tables that a model wrote."""
    folder = HERE / "graphs" / name
    for line in (folder / "questions.tsv").read_text("utf-8").splitlines():
        stem, question, *golds = line.split("\t")
        graph = min(folder.glob(f"{stem}.*"), default=folder / stem)
        least = tuple(frozenset(map(cell, re.split(r"\||, ", gold))) for gold in golds)
        group = f"{name}, {_SORTS[graph.suffix]}"
        yield Case(graph, group, question, least[0] if least else frozenset(), "", weight, least)


def spoilt(answerable):
    """Questions that a graph cannot answer: one word of its vocabulary is changed for, or qualified by, one
    of another graph's."""
    labels = {
        graph: {
            word
            for label in re.findall(
                r'^:\S+ (?:a \S+ ; )?rdfs:label "([a-z ]+)"', graph.read_text("utf-8"), re.MULTILINE
            )
            for word in label.split()
            if len(word) > 3
        }
        - STOP_WORDS
        for graph in sorted({each.graph for each in answerable})
    }
    spread = Counter(word for words in labels.values() for word in words)
    rare = sorted(word for word, count in spread.items() if count <= 3)
    for each in answerable:
        chance = random.Random(each.question)
        words = [
            word
            for word in re.findall("[a-z]+", each.question)
            if word.removesuffix("s") in labels[each.graph]
        ]
        words = [word for word in words if each.question.lower().count(word[:-1]) == 1]
        if words and chance.random() < 0.3 and (other := chance.choice(rare)) not in labels[each.graph]:
            changed = other if chance.random() < 0.7 else rf"{other} \g<0>"
            question = re.sub(rf"\b{chance.choice(words)}\b", changed, each.question)
            yield Case(each.graph, "spider, spoilt", question, frozenset(), weight=0.7)


class Graphs:
    def __init__(self, work):
        work.mkdir(parents=True, exist_ok=True)
        self._app, self._open = Wherefrom(work / "store"), {}
        self._file = work / "results.pickle"
        self._results = pickle.loads(self._file.read_bytes()) if self._file.exists() else {}

    def opened(self, graph):
        if graph not in self._open:
            app, name = self._app, f"{graph.parent.name}-{graph.stem}"
            app.load(sorted(graph.iterdir()) if graph.is_dir() else graph, collection=name)
            collection = app.collection(name)
            embedder = collection.load_embedder(collection.embedder_name(collection.state()))
            graphs = app.retriever(name).graph.graphs(Question("?"), collection.state())
            self._open[graph] = graphs.view(), graphs.planner(embedder)
        return self._open[graph]

    def columns(self, graph, plan):
        """The cells of each, in the order of their labels."""
        key = graph.stem, graph.stat().st_size, plan.to_json()
        if key not in self._results:
            view, _ = self.opened(graph)
            try:
                rows = Run(plan, view, 2000, 50_000).rows
            except StoppedError:
                rows = []
            found = [set(filter(None, each)) for each in zip(*rows, strict=True)]
            view.look_at(set().union(*found))
            self._results[key] = tuple(
                tuple(map(cell, sorted(map(view.label, each)))) for each in found if each
            )
        return self._results[key]

    def close(self):
        self._app.close()
        self._file.write_bytes(pickle.dumps(self._results))


def ask(case, graphs, weights, judge=None):
    view, planner = graphs.opened(case.graph)
    search = planner.search(case.question, view, LIMITS, weights)
    proposals = search.proposals()
    for each in proposals[: PLANS if case.gold else 0]:
        if each.score > proposals[0].score - 4 or not any(right for _, right in case.plans.values()):
            case.plans[each.plan] = each.features, is_right(case, graphs.columns(case.graph, each.plan))
    if judge and proposals and search.wording.is_english:
        proposals = judged(case.question, proposals, view, judge)
    planned = choose(search, proposals, view, LIMITS)
    columns = graphs.columns(case.graph, planned.run.plan) if planned.run else ()
    case.signs = planned.features if columns and not planned.doubt else None
    case.is_right, case.first_is_right = is_right(case, columns), bool(columns) and columns[0][0] in case.gold
    case.note = planned.doubt or ""


def is_right(case, columns):
    cells = set().union(*columns)
    if case.alternatives:
        sizes = range(max(len(columns) - SPARE_COLUMNS, 1), len(columns) + 1)
        return any(
            set().union(*some) in case.alternatives for n in sizes for some in combinations(columns, n)
        )
    # MetaQA leaves the named thing out of its answers, and joins films that have one title.
    if case.group.startswith("metaqa"):
        return len(case.gold.intersection(cells)) >= 0.7 * len(case.gold.union(cells))
    return bool(cells) and cells == case.gold
