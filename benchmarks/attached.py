"""MetaQA attached over HTTP, beside the same graph loaded into the embedded store.

python benchmarks/attached.py DATA WORK [--questions N]

DATA holds metaqa/. The endpoint is `oxigraph serve` on loopback, from the PyPI package `oxigraph`.
"""

import argparse
import sys
import time
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import pyoxigraph

from wherefrom import Wherefrom
from wherefrom.evaluation import score
from wherefrom.questions import gold_questions
from wherefrom.store.transport import Transport

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from servers import oxigraph


def fill(folder: Path, graph: Path) -> None:
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        store = pyoxigraph.Store(folder)
        store.bulk_load(path=graph, to_graph=pyoxigraph.NamedNode("urn:example:metaqa"))
        store.optimize()


def measure(app: Wherefrom, questions: Path, count: int | None) -> tuple[float, float, list[int]]:
    """Hits@1, answer recall, and the HTTP requests of each question."""
    scores, requests = [], []
    for line in gold_questions(questions, app.collection())[:count]:
        with patch.object(Transport, "send", autospec=True, side_effect=Transport.send) as send:
            scores.append(score(line, app.ask).scores)
        requests.append(send.call_count)
    return (
        fmean(each["hits_at_1"] for each in scores),
        fmean(each["answer_recall"] for each in scores),
        requests,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--questions", type=int, help="of each file; default: all")
    options = parser.parse_args()
    folder, work = options.data / "metaqa", options.work
    fill(work / "server/data", folder / "graph.ttl")
    with (
        oxigraph(work / "server") as server,
        Wherefrom(work / "metaqa") as embedded,
        Wherefrom(work / f"attached-{time.time_ns()}") as attached,
    ):
        assert not embedded.load(folder / "graph.ttl").failures
        with patch.object(Transport, "send", autospec=True, side_effect=Transport.send) as send:
            attached.attach(server.url)
        print(f"The label index took {send.call_count} requests.\n")
        print("| hops | Hits@1 embedded | attached | recall embedded | attached | requests, mean | most |")
        print("| --- | --- | --- | --- | --- | --- | --- |")
        for hops in (1, 2, 3):
            questions = folder / f"questions-{hops}hop.jsonl"
            hits, recall, _ = measure(embedded, questions, options.questions)
            far_hits, far_recall, requests = measure(attached, questions, options.questions)
            figures = " | ".join(f"{figure:.3f}" for figure in (hits, far_hits, recall, far_recall))
            print(f"| {hops} | {figures} | {fmean(requests):.1f} | {max(requests)} |", flush=True)


if __name__ == "__main__":
    main()
