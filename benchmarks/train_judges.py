"""Teaches the default ranker, the judge of text or that of plans, and rewrites the package's adapter.

python benchmarks/train_judges.py WORK {ranker,judge,plan_judge}

It needs torch and transformers, and takes up to twenty minutes on two cores. WORK holds each question's
candidates, best first: texts.json from text_candidates.py, or plans.json from judge_plans.py. The package's
linear weights must then be fitted again.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from adapters import Lesson, Pupil, best_first, best_or_none, each_alone
from wherefrom.inference.cross_encoders import Judge, PlanJudge, Ranker

_RANK = 8


def to_rank(case: dict, random: Random) -> Sequence[dict]:
    """A right one, the three best that are not, and four of the rest."""
    options = case["options"]
    right = [each for each in options if each["own"]] or [each for each in options if each["right"]]
    wrong = [each for each in options if not each["right"]]
    return right and [right[0], *wrong[:3], *random.sample(wrong[3:], min(len(wrong[3:]), 4))]


def to_judge(case: dict, _: Random) -> Sequence[dict]:
    """The best few, and a right one if they lack it."""
    best = [each for each in case["options"] if each["contends"]][: 3 if case["is_answerable"] else 2]
    lacking = not any(each["right"] for each in best)
    return best + [each for each in case["options"] if each["right"]][:lacking]


# The model, its candidates, the choice and loss, its untouched layers, each pass's rate, and the batch.
_COURSES = {
    "ranker": (Ranker, "texts.json", to_rank, best_first, 0, [1.5e-3], 8),
    "judge": (Judge, "texts.json", to_judge, best_or_none, 3, [8e-4], 10),
    "plan_judge": (PlanJudge, "plans.json", to_judge, best_or_none, 2, [1e-3, 7e-4], 12),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("course", choices=_COURSES)
    given, random = parser.parse_args(), Random(0)
    kind, file, chosen, loss, untouched, rates, at_once = _COURSES[given.course]
    lessons = [
        Lesson([(case["question"], each["text"]) for each in options], [each["right"] for each in options])
        for case in json.loads((given.work / file).read_bytes())
        if (options := chosen(case, random))
    ]
    pupil = Pupil(kind, _RANK, untouched)
    for rate in rates:
        pupil.teach(lessons, lambda *both: loss(*both) + each_alone(*both) / 2, rate, at_once, random)
    pupil.save()


if __name__ == "__main__":
    main()
