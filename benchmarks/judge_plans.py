"""Measures answers from graphs with the judge, where it was not taught, and fits their confidence.

python benchmarks/judge_plans.py WORK [--candidates | --write]

Run graph_weights.py with this WORK first. The judge is taught on three of its four folds, to which
graphs/varied is added. --candidates writes their plans to WORK/plans.json, for train_judges.py.
"""

import argparse
import json
import pickle
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

from tqdm import tqdm

import linear
from graph_cases import FOLDS, LIMITS, Case, Graphs, ask, is_right, written
from graph_weights import calibration, report
from text_sets import Remembered
from wherefrom.inference.cross_encoders import PlanJudge
from wherefrom.retrieve.graph.planner.judging import as_read, contending
from wherefrom.score import graph as scoring
from wherefrom.score.weights import read_tables

_UNTAUGHT = 0  # fold
_MOST = 8  # plans, among which a right one is looked for
_OF_PUBLIC_SETS = 0.4  # is taught; their questions are longer, and in a schema's words


def by_fold(cases: Sequence[Case], work: Path) -> Iterator[tuple[Case, Graphs]]:
    for fold in sorted({each.fold for each in cases}):
        with closing(Graphs(work / str(fold))) as graphs:
            yield from ((each, graphs) for each in tqdm([each for each in cases if each.fold == fold]))


def candidates(case: Case, graphs: Graphs, weights: Mapping[str, float]) -> dict:
    view, planner = graphs.opened(case.graph)
    proposals = planner.search(case.question, view, LIMITS, weights).proposals()[:_MOST]
    contenders = len(contending(proposals))
    options = [
        {
            "text": as_read(each.plan, case.question, view),
            "right": bool(case.gold) and is_right(case, graphs.columns(case.graph, each.plan)),
            "contends": place < contenders,
        }
        for place, each in enumerate(proposals)
    ]
    return {"question": case.question, "is_answerable": bool(case.gold), "options": options}


def _of_a_fold(work: Path, cases: Sequence[Case], weights: Mapping[str, float]) -> list[dict]:
    return [candidates(each, graphs, weights) for each, graphs in by_fold(cases, work)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--candidates", action="store_true")
    parser.add_argument("--write", action="store_true", help="replace the package's weights")
    given, random = parser.parse_args(), Random(0)
    cases, weights, confidences = pickle.loads((given.work / "folds.pickle").read_bytes())
    cases += written("varied", 1)
    if given.candidates:
        taught = [
            each
            for each in cases
            if each.weight and each.fold != _UNTAUGHT
            if not each.group.startswith("spider") or random.random() < _OF_PUBLIC_SETS
        ]
        folds = [[each for each in taught if each.fold == fold] for fold in range(FOLDS)]
        with ProcessPoolExecutor(2) as pool:
            found = [*chain(*pool.map(partial(_of_a_fold, given.work), folds, weights))]
        (given.work / "plans.json").write_text(json.dumps(found), "utf-8")
        return
    cases += written("joined", 0)
    cases, judge = [each for each in cases if not each.weight or each.fold == _UNTAUGHT], PlanJudge.load()
    memory = Remembered(judge, "scores", given.work)
    for each, graphs in by_fold(cases, given.work):
        ask(each, graphs, weights[each.fold], judge)
    memory.save()
    examples = [
        (scoring.judged_signs(each.signs, confidences[each.fold]["confidence"]), each.is_right)
        for each in cases
        if each.weight and "judge" in (each.signs or ())
    ]
    judged = {"judged": linear.logistic(examples, 1.0)}
    report(cases, tables := [each | judged for each in confidences])
    calibration(cases, tables)
    if given.write:
        fitted = read_tables(scoring.WEIGHTS) | judged
        scoring.WEIGHTS.write_text(json.dumps(fitted, indent=0, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
