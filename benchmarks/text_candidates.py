"""Writes WORK/texts.json for train_judges.py: the chains that are proposed for the questions of text/varied.

python benchmarks/text_candidates.py WORK

A model wrote and labelled those collections. No linear weight is fitted on them, since a model that has been
taught on a question is surer of it than of any other.
"""

import argparse
import json
from collections.abc import Iterator
from math import exp
from pathlib import Path
from zlib import crc32

from tqdm import tqdm

from text_sets import HERE, TextSet, sets_in
from wherefrom.evaluation import contains_answer
from wherefrom.model.edges import Question
from wherefrom.score.text import entries_of, ranked
from wherefrom.score.weights import TEXT_FILE, read_tables

_MOST = 24
_CONTENDS = exp(-4)  # of the best chain's share
_UNTAUGHT = 12  # one collection in so many is left for trying a model on


def candidates(source: TextSet) -> Iterator[dict]:
    table = read_tables(TEXT_FILE)["vectors"]
    with source.opened() as app:
        retriever, collection = app.retriever("default"), app.collection()
        state = collection.state()
        model = collection.load_embedder(collection.embedder_name(state))
        for line in source.questions:
            if not (entries := entries_of(retriever.text(Question(line["question"]), state, model).chains)):
                continue
            entries, answers = ranked(entries, table)[:_MOST], line["answers"]
            options = [
                {
                    "text": each.wording.text,
                    "right": contains_answer(each.wording.text, answers),
                    "own": contains_answer(each.wording.core.of(each.wording.text), answers),
                    "contends": place < 2 or each.share > _CONTENDS * entries[0].share,
                }
                for place, each in enumerate(entries)
            ]
            yield {
                "question": entries[0].wording.question,
                "is_answerable": bool(answers),
                "options": options,
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    work = parser.parse_args().work
    sets = [each for each in sets_in(HERE / "text/varied", work) if crc32(each.name.encode()) % _UNTAUGHT]
    cases = [case for each in tqdm(sets) for case in candidates(each)]
    (work / "texts.json").write_text(json.dumps(cases), "utf-8")


if __name__ == "__main__":
    main()
