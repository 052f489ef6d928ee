"""Teaches the default judge to tell whether a later sentence changes an answer.

python benchmarks/train_comparer.py WORK

It needs torch and transformers, and WORK/comparisons.json from fit_changes.py. It rewrites the package's
comparer.safetensors, in half an hour on two cores.

A first lesson is on text/changed/terms, which a model wrote. Each line there has a question, the text that
answers it, a sentence that changes the answer, and two that do not. The lines of a group have one subject,
and "first >> second" is a sentence with its lead. The second lesson is on sentences as they are in documents.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from torch import Tensor

from adapters import Lesson, Pupil, best_first, each_alone
from text_sets import CHANGED
from wherefrom.inference.cross_encoders import Comparer
from wherefrom.score.changes import as_compared

_RANK, _UNTOUCHED = 4, 4  # of what is added, and the lower layers that get nothing
_OPTIONS, _AT_ONCE = 4, 4
_PASSES, _REVISED = 2, 400  # over the documents, and the terms that are mixed in with them

Terms = list[list[list[str]]]  # groups of lines of columns


def terms() -> Terms:
    files = sorted((CHANGED / "terms").iterdir())
    groups = (group.strip() for file in files for group in file.read_text("utf-8").split("\n\n"))
    return [[line.split(" | ") for line in group.split("\n")] for group in groups if group]


def of_terms(groups: Terms, random: Random) -> Iterator[Lesson]:
    """A neighbour's change is a further decoy. A sentence with no lead of its own gets any."""
    for group in groups:
        for line in group:
            question, earlier, change, *decoys = line
            others = [each for each in group if each is not line]
            around = [text for each in others for text in each[2:]]
            neighbours = random.choice(others)[2] if random.random() < 0.8 else random.choice(around)
            pairs = []
            for text in (change, *decoys, neighbours):
                near = random.choice([each for each in (*around, *decoys, *[change] * 4) if each != text])
                leads = near, random.choice(groups)[0][3], earlier.partition(":")[0], ""
                lead = random.choices(leads, (6, 2, 1, 1))[0].rpartition(" >> ")[2]
                pairs.append(as_compared(question, earlier, *[lead, *text.split(" >> ", 1)][-2:]))
            yield Lesson(pairs, [text is change for text in (change, *decoys, neighbours)])


def of_documents(cases: Sequence[dict], random: Random) -> Iterator[Lesson]:
    for case in (each for each in cases if len(each["others"]) > _OPTIONS):
        hardest, *rest = case["others"]
        drawn = sorted(rest, key=lambda each: random.random() * (2 + rest.index(each)))
        texts = [*case["changes"][:1], hardest, *drawn][:_OPTIONS]
        pairs = [as_compared(case["question"], case["earlier"], *each) for each in texts]
        yield Lesson(pairs, [each in case["changes"] for each in texts])


def loss(odds: Tensor, right: Tensor) -> Tensor:
    return each_alone(odds, right) + best_first(odds, right) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    work, random = parser.parse_args().work, Random(0)
    pupil, cases = Pupil(Comparer, _RANK, _UNTOUCHED), json.loads((work / "comparisons.json").read_bytes())
    pupil.teach([*of_terms(terms(), random)], loss, 1e-3, _AT_ONCE, random)
    lessons = [each for _ in range(_PASSES) for each in of_documents(cases, random)]
    pupil.teach(lessons + random.sample([*of_terms(terms(), random)], _REVISED), loss, 7e-4, _AT_ONCE, random)
    pupil.save()


if __name__ == "__main__":
    main()
