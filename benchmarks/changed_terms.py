"""Says what becomes of questions whose answers a later document has changed, and of those beside them.

python benchmarks/changed_terms.py WORK [PART]

PART is a folder of text/changed/. Nothing is fitted on the default, unread/, and its errors are not read.
"""

import argparse
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from text_sets import changed_sets
from wherefrom import Trace
from wherefrom.evaluation import contains_answer

_OUTCOMES = "right", "right, as the later text", "uncertain, and shown", "uncertain", "wrong"
_ASIDE = "(A later text"


def outcome(trace: Trace, answers: list[str]) -> str:
    has_it = contains_answer(trace.answer, answers)
    if trace.status != "answered":
        return "uncertain, and shown" if has_it else "uncertain"
    lines = trace.answer.split("\n")
    is_aside = lines[-1].startswith(_ASIDE) and not contains_answer(" ".join(lines[:-2]), answers)
    return "wrong" if not has_it else "right, as the later text" if is_aside else "right"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("part", nargs="?", default="unread")
    arguments, counts = parser.parse_args(), Counter[tuple[str, str]]()
    for source in changed_sets(arguments.part, arguments.work):
        with source.opened() as app:
            for line in tqdm(source.questions, source.name):
                counts[line["kind"], outcome(app.ask(line["question"]), line["answers"])] += 1
    print(f"| questions | {' | '.join(_OUTCOMES)} |\n|{' --- |' * (len(_OUTCOMES) + 1)}")
    for kind in dict.fromkeys(kind for kind, _ in counts):
        print(f"| {kind} | {' | '.join(str(counts[kind, each]) for each in _OUTCOMES)} |")


if __name__ == "__main__":
    main()
