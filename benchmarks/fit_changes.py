"""Fits the weights by which a later sentence is taken to change an answer.

python benchmarks/fit_changes.py DATA WORK

It rewrites change_weights.json, and writes WORK/comparisons.json for train_comparer.py. After that has run,
run this again, since the last table weighs the comparer. In text/changed/, which a model wrote and labelled,
sentences.tsv and network/ teach the wording of a change, and weights/ teaches how far to trust each sign.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import linear
from change_cases import Case, cases_of
from text_sets import CHANGED, Remembered, changed_sets, text_sets
from wherefrom.inference.checker import Checker
from wherefrom.inference.cross_encoders import Comparer
from wherefrom.score import Scorer
from wherefrom.score.changes import (
    CHANGES_FILE,
    MOST,
    NEWS,
    SET,
    add_comparison,
    add_meaning,
    add_news,
    phrasing,
    ranked,
)
from wherefrom.score.weights import Table
from wherefrom.settings import Settings

_PLAIN = "office", "first pair", "second pair", "third pair"  # families in which few terms change
_NEWS_PENALTY, _PENALTY = 2.5, 1.0
_RAREST, _FAINTEST = 3, 0.05  # the count and the weight of a phrase that is kept


def news_table(cases: Sequence[Case]) -> Table:
    lines = (line.split("\t") for line in (CHANGED / "sentences.tsv").read_text("utf-8").splitlines())
    labels = {text: label == "change" for label, text in lines}
    labels |= {each.text: False for case in cases for each in case.sequels}
    labels |= {text: True for case in cases for text in case.changes}
    counts = Counter(phrase for text in labels for phrase in phrasing(text))
    rows = [
        ({each: 1 for each in phrasing(text) if counts[each] >= _RAREST}, labels[text]) for text in labels
    ]
    fitted = linear.logistic(rows, _NEWS_PENALTY)
    return {phrase: weight for phrase, weight in fitted.items() if abs(weight) >= _FAINTEST}


def fitted(cases: Sequence[Case]) -> Table:
    """No change is one of the options."""
    choices = [
        [
            ({}, not case.changes),
            *((each.signs | {"bias": 1}, each.text in case.changes) for each in case.sequels),
        ]
        for case in cases
    ]
    return {name: weight for name, weight in linear.ranking(choices, _PENALTY).items() if name not in SET}


def narrow(cases: Sequence[Case], table: Table, most: int) -> None:
    for case in cases:
        case.sequels = ranked(case.sequels, table)[:most]


def comparisons(cases: Sequence[Case], table: Table) -> list[dict]:
    """The changes, and the other sentences that are likeliest to be taken for one."""
    return [
        {
            "question": case.question,
            "earlier": case.sequels[0].earlier,
            "changes": [(each.lead, each.text) for each in case.sequels if each.text in case.changes],
            "others": [
                (each.lead, each.text)
                for each in ranked(case.sequels, table)
                if each.text not in case.changes
            ][: MOST["vectors"]],
        }
        for case in cases
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    scorer, work = Scorer(Settings()), arguments.work
    work.mkdir(parents=True, exist_ok=True)
    models = (scorer.text.ranker, "scores"), (scorer.text.judge, "scores"), (scorer.text.reader, "read")
    memories = [Remembered(*each, work) for each in (*models, (Checker.load(), "verdicts"))]
    plain = (each for each in text_sets(arguments.data, work) if each.family in _PLAIN)
    teaching = list(cases_of(changed_sets("network", work), scorer))
    cases = list(cases_of([*changed_sets("weights", work), *plain], scorer))
    for memory in memories:
        memory.save()

    tables = {NEWS: news_table(teaching)}
    for case in cases:
        add_news(case.sequels, tables[NEWS])
    tables["words"] = fitted(cases)
    (work / "comparisons.json").write_text(json.dumps(comparisons(teaching, tables["words"])), "utf-8")
    narrow(cases, tables["words"], MOST["vectors"])
    for case in cases:
        add_meaning(case.sequels)
    tables["vectors"] = fitted(cases)
    narrow(cases, tables["vectors"], MOST["compared"])
    for case in cases:
        add_comparison(case.question, case.sequels, Comparer.load())
    tables["compared"] = fitted(cases)
    CHANGES_FILE.write_text(json.dumps(tables, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
