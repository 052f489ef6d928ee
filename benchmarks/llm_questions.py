"""Asks the same questions in local mode and through the model that WHEREFROM_LLM_URL names.

python benchmarks/llm_questions.py DATA/2wiki [--questions 20] [--candidates 4] [--log answers.jsonl]

The folder holds corpus.jsonl and questions.jsonl (`question`, `answers`, `sources`). The store holds the
questions' passages and some others, extracted locally, and the first `--extract` of them by the model too.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

from wherefrom import QuestionError, Wherefrom

STAGES = ("extractor", "selector", "answerer")


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def written(path, passages):
    path.write_text("".join(json.dumps(passage) + "\n" for passage in passages))
    return path


def score(app, question, candidates, log):
    try:
        trace = app.ask(question["question"], max_subgraph_size=candidates)
    except QuestionError as error:
        trace = error.trace
    works = [step.work for step in (trace.selection, trace.synthesis) if step]
    gold, sources = set(question["sources"]), {source["uri"] for source in trace.sources}
    counts = {
        trace.status: 1,
        "gold answer in the text": any(text.lower() in trace.answer.lower() for text in question["answers"]),
        "all gold documents selected": gold <= sources,
        "with a citation": bool(trace.synthesis and trace.synthesis.cited),
        "unsupported sentences": len(trace.synthesis.unsupported) if trace.synthesis else 0,
        "made-up ids and citations": sum(len(work.unknown) for work in works),
        "edges": len(trace.edges),
        "words": len(trace.answer.split()),
        "calls": len(trace.calls),
    }
    if log:
        replies = [call.reply for call in trace.calls]
        entry = {**question, "answer": trace.answer, "replies": replies, "counts": counts}
        print(json.dumps(entry, ensure_ascii=False), file=log, flush=True)
    return Counter(counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--questions", type=int, default=20)
    parser.add_argument("--skip", type=int, default=0, help="start later in the shuffle, to try prompts")
    parser.add_argument("--distractors", type=int, default=60)
    parser.add_argument("--extract", type=int, default=0)
    parser.add_argument("--candidates", type=int, default=4)
    parser.add_argument("--log", type=argparse.FileType("w", encoding="utf-8"))
    options = parser.parse_args()

    corpus = {passage["id"]: passage for passage in rows(options.folder / "corpus.jsonl")}
    # An answer that only repeats "yes" or a name from the question could be matched without being right.
    questions = [
        row
        for row in rows(options.folder / "questions.jsonl")
        if not any(a.lower() in ("yes", "no") or a.lower() in row["question"].lower() for a in row["answers"])
    ]
    random.Random(0).shuffle(questions)
    questions = questions[options.skip : options.skip + options.questions]
    needed = [source for question in questions for source in question["sources"]]
    ids = dict.fromkeys(needed + random.Random(0).sample(list(corpus), options.distractors))
    passages = [corpus[iri] for iri in ids]
    print(f"{len(questions)} questions, {len(passages)} passages, {options.candidates} candidates")

    with tempfile.TemporaryDirectory() as scratch:
        for mode in ("local", "llm"):
            with Wherefrom(Path(scratch, "store"), **dict.fromkeys(STAGES, mode)) as app:
                if batch := passages if mode == "local" else passages[: options.extract]:
                    report = app.ingest(written(Path(scratch, f"{mode}.jsonl"), batch))
                    figures = {k: len(v) if isinstance(v, list) else v for k, v in vars(report).items()}
                    print(f"{mode} ingest:", figures, flush=True)
                counts = sum((score(app, q, options.candidates, options.log) for q in questions), Counter())
                print(f"{mode}:", dict(counts), flush=True)


if __name__ == "__main__":
    main()
