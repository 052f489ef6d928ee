"""Fits the graph planner's weights and its confidence, and measures both with whole graphs left out.

    python benchmarks/graph_weights.py DATA WORK [--share 0.4] [--write]

DATA holds spider/, ck25/ and metaqa/, each with its graphs and questions. WORK keeps the loaded graphs and
the results of plans between runs. No gold query is used: a plan is right if it gives the gold answers.
"""

import argparse
import json
import pickle
import random
import re
import time
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from zlib import crc32

import numpy as np

from wherefrom import Wherefrom
from wherefrom.language.words import STOP_WORDS
from wherefrom.model.chains import ANSWERED_FROM
from wherefrom.model.edges import Limits, Question
from wherefrom.retrieve.graph.crossing_sources import StoppedError
from wherefrom.retrieve.graph.planner import search as searching
from wherefrom.retrieve.graph.planner.planning import choose
from wherefrom.retrieve.graph.running import Run
from wherefrom.score import graph as scoring

HERE = Path(__file__).parent
PRIORS = tomllib.loads((HERE / "graph_priors.toml").read_text("utf-8"))
PRIORS["search"] |= {
    re.sub(r"\brelation\b|(?<=^against:)(?!alike)", lambda found: "key" if found[0] else "key ", name): weight
    for name, weight in PRIORS["search"].items()
    if "so called" not in name
}
FOLDS = 4
ROUNDS = 2  # with fitted weights; the last is measured
PLANS = 20  # of a question, that are run in each round
FEWEST_GRAPHS = 4  # in which a feature with no prior must occur
SIMPLE = ("lookup", "list", "count", "filter", "aggregate", "superlative")
OWN_WEIGHT = 8  # of our own few questions, which are in the words that people use and not in a schema's
LIMITS = Limits()


@dataclass
class Case:
    graph: Path
    group: str  # the row of the report
    question: str
    gold: frozenset[str]  # empty if the graph cannot answer
    kind: str = ""
    weight: float = 1.0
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
        self._app, self._open = Wherefrom(work / "store"), {}
        self._file = work / "results.pickle"
        self._results = pickle.loads(self._file.read_bytes()) if self._file.exists() else {}

    def opened(self, graph):
        if graph not in self._open:
            app, name = self._app, f"{graph.parent.name}-{graph.stem}"
            app.load(graph, collection=name)
            collection = app.collection(name)
            embedder = collection.load_embedder(collection.embedder_name(collection.state()))
            graphs = app.retriever(name).graph.graphs(Question("?"), collection.state())
            self._open[graph] = graphs.view(), graphs.planner(embedder)
        return self._open[graph]

    def cells(self, graph, plan):
        """In the order of their labels."""
        key = graph.stem, graph.stat().st_size, plan.to_json()
        if key not in self._results:
            view, _ = self.opened(graph)
            try:
                found = {each for row in Run(plan, view, 2000, 50_000).rows for each in row if each}
            except StoppedError:
                found = set()
            view.look_at(found)
            self._results[key] = tuple(map(cell, sorted(map(view.label, found))))
        return self._results[key]

    def save(self):
        self._file.write_bytes(pickle.dumps(self._results))


def ask(case, graphs, weights):
    view, planner = graphs.opened(case.graph)
    search = planner.search(case.question, view, LIMITS, weights)
    proposals = search.proposals()
    for each in proposals[: PLANS if case.gold else 0]:
        if each.score > proposals[0].score - 4 or not any(right for _, right in case.plans.values()):
            case.plans[each.plan] = each.features, is_right(case, graphs.cells(case.graph, each.plan))
    planned = choose(search, proposals, view, LIMITS)
    cells = graphs.cells(case.graph, planned.run.plan) if planned.run else ()
    case.signs = planned.features if cells and not planned.doubt else None
    case.is_right, case.first_is_right = is_right(case, cells), bool(cells) and cells[0] in case.gold
    case.note = planned.doubt or ""


def is_right(case, cells):
    # MetaQA leaves the named thing out of its answers, and joins films that have one title.
    if case.group.startswith("metaqa"):
        return len(case.gold.intersection(cells)) >= 0.7 * len(case.gold.union(cells))
    return bool(cells) and set(cells) == case.gold


class Rows:
    """A sparse matrix, of the features that have a prior or occur in several graphs."""

    def __init__(self, rows, graphs, prior):
        spread = defaultdict(set)
        for row, graph in zip(rows, graphs, strict=True):
            for name in row:
                spread[name].add(graph)
        self.names = sorted({name for name in spread if len(spread[name]) >= FEWEST_GRAPHS} | prior.keys())
        places = {name: place for place, name in enumerate(self.names)}
        cells = [
            (n, places[name], value)
            for n, row in enumerate(rows)
            for name, value in row.items()
            if name in places
        ]
        self._row, self._column, self._value = (np.array(each) for each in zip(*cells, strict=True))
        self._count, self.prior = len(rows), np.array([prior.get(name, 0.0) for name in self.names], float)

    def fitted(self, slope, pull, steps=120):
        """Adam on a loss whose derivative by each row's score is `slope(scores)`."""
        weights, mean, square = self.prior.copy(), 0, 0
        for step in range(1, steps + 1):
            scores = np.bincount(self._row, weights[self._column] * self._value, self._count)
            gradient = np.bincount(self._column, slope(scores)[self._row] * self._value, len(weights))
            gradient += pull * (weights - self.prior)
            mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
            rate = 0.12 * (1 - step / (steps + 1))
            weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
        return {
            name: round(float(w), 2) for name, w in zip(self.names, weights, strict=True) if abs(w) >= 0.03
        }


def fit_search(training):
    """Raises the share of a question's plans that give the right result."""
    usable = [each for each in training if len({right for _, right in each.plans.values()}) == 2]
    owners = np.array([number for number, each in enumerate(usable) for _ in each.plans])
    plans = [found for each in usable for found in each.plans.values()]
    right, weight = (
        np.array([right for _, right in plans]),
        np.array([each.weight for each in usable])[owners],
    )

    def slope(scores):
        odds = np.exp(scores - (np.bincount(owners, scores) / np.bincount(owners))[owners])
        return weight * (
            odds / np.bincount(owners, odds)[owners]
            - odds * right / np.bincount(owners, odds * right)[owners]
        )

    rows = Rows(
        [features for features, _ in plans], [usable[each].graph for each in owners], PRIORS["search"]
    )
    return rows.fitted(slope, pull=3.0)


def fit_confidence(training):
    usable = [each for each in training if each.signs is not None]
    right, weight = np.array([each.is_right for each in usable]), np.array([each.weight for each in usable])
    rows = Rows(
        [{**each.signs, "bias": 1} for each in usable], [each.graph for each in usable], PRIORS["confidence"]
    )
    return rows.fitted(lambda scores: weight * (1 / (1 + np.exp(-scores)) - right), pull=5.0)


def without(fold, everything):
    return [each for each in everything if each.fold != fold]


def report(everything, confidences):
    print(
        "| questions | number | right | precision | best plan right | any plan right |\n" + "| --- " * 6 + "|"
    )
    groups = defaultdict(list)
    for each in everything:
        groups[each.group].append(each)
        if each.group == "spider":
            groups[f"spider, {'simple kinds' if each.kind in SIMPLE else each.kind}"].append(each)
            groups[f"spider, folds {'0 and 1' if each.fold < 2 else '2 and 3'}"].append(each)
    for name, group in sorted(groups.items()):
        answered = [
            each
            for each in group
            if each.signs is not None
            and scoring.probability(each.signs, confidences[each.fold]) >= ANSWERED_FROM
        ]
        hits = [each.first_is_right if name.startswith("metaqa") else each.is_right for each in answered]
        if not (answerable := sum(bool(each.gold) for each in group)):
            print(f"| {name} | {len(group)} | {100 * len(answered) / len(group):.0f} answered | | | |")
            continue
        shares = (
            sum(hits) / answerable,
            sum(hits) / max(len(answered), 1),
            sum(each.is_right for each in group) / answerable,
            sum(any(right for _, right in each.plans.values()) for each in group) / answerable,
        )
        print(f"| {name} | {len(group)} | " + " | ".join(f"{100 * each:.0f}" for each in shares) + " |")


def calibration(everything, confidences):
    print("\n| confidence | answers | right |\n" + "| --- " * 3 + "|")
    bands = defaultdict(list)
    for each in everything:
        if each.signs is not None:
            chance = scoring.probability(each.signs, confidences[each.fold])
            bands[max(low for low in (0, 0.4, 0.6, 0.8, 0.9) if low <= chance)].append(each.is_right)
    for low, found in sorted(bands.items()):
        print(f"| from {low} | {len(found)} | {100 * np.mean(found):.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--share", type=float, default=0.4, help="of the large sets, in the first round")
    parser.add_argument("--write", action="store_true", help="replace the package's weights")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    everything, graphs = list(cases(options.data)), Graphs(options.work)
    # The first round searches by the priors, to find right plans. Later ones find more.
    for each in everything:
        if each.weight > 1 or crc32(each.question.encode()) % 100 < 100 * options.share:
            ask(each, graphs, PRIORS["search"])
    everything += spoilt([each for each in everything if each.group == "spider"])
    for _ in range(ROUNDS):
        weights = [fit_search(without(fold, everything)) for fold in range(FOLDS)]
        for each in everything:
            ask(each, graphs, weights[each.fold])
    graphs.save()
    confidences = [fit_confidence(without(fold, everything)) for fold in range(FOLDS)]
    (options.work / "folds.pickle").write_bytes(pickle.dumps((everything, weights, confidences)))
    report(everything, confidences)
    calibration(everything, confidences)
    print(f"{time.process_time():.0f} CPU seconds")
    if options.write:
        for file, fitted in (
            (searching.WEIGHTS, fit_search(everything)),
            (scoring.WEIGHTS, {"confidence": fit_confidence(everything)}),
        ):
            file.write_text(json.dumps(fitted, indent=0, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
