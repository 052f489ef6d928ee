"""Scores answers against a file of questions with known answers or sources."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from wherefrom.language.words import tokens
from wherefrom.model.trace import FAILED, NO_EVIDENCE, Trace
from wherefrom.questions import QuestionLine

MEASURES = {
    "recall_at_5": "Recall@5: gold sources among the first five of `ranking`",
    "contains_answer": "The answer's text contains a gold answer (yes/no left out)",
    "hits_at_1": "Hits@1: the first value is a gold answer",
    "answer_recall": "Gold answers that are an end of a selected edge",
    "no_evidence": "Refused with no-evidence",
    "failed": "Failed",
}

_CITATION = re.compile(r"\[\d+\]")


@dataclass(frozen=True)
class Scored:
    line: QuestionLine
    trace: Trace
    scores: dict[str, float]  # only the measures that the line gives the means for
    seconds: float

    def to_json(self) -> dict[str, Any]:
        result = self.trace.to_json()
        shown = {key: result[key] for key in ("session", "question", "status", "answer", "values", "ranking")}
        return shown | {"answers": self.line.answers, "sources": self.line.sources, "scores": self.scores}


@dataclass(frozen=True)
class Evaluation:
    questions: tuple[Scored, ...]

    @property
    def measures(self) -> dict[str, tuple[float, int]]:
        """The mean of each measure, and the number of questions that it is over."""
        found = {
            name: [each.scores[name] for each in self.questions if name in each.scores] for name in MEASURES
        }
        if not any(each.trace.values for each in self.questions):  # they say nothing of answers from text
            del found["hits_at_1"], found["answer_recall"]
        return {name: (fmean(scores), len(scores)) for name, scores in found.items() if scores}

    @property
    def misses(self) -> list[Scored]:
        wanted = self.measures.keys() - {"no_evidence", "failed"}
        return [each for each in self.questions if any(each.scores.get(name, 1) < 1 for name in wanted)]

    def to_json(self) -> dict[str, Any]:
        return {
            "measures": {
                name: {"mean": mean, "questions": count} for name, (mean, count) in self.measures.items()
            },
            "questions": [each.to_json() for each in self.questions],
        }


def score(line: QuestionLine, ask: Callable[[str], Trace]) -> Scored:
    started = time.perf_counter()
    trace = ask(line.question)
    seconds = time.perf_counter() - started
    scores = {"no_evidence": float(trace.status == NO_EVIDENCE), "failed": float(trace.status == FAILED)}
    if line.sources:
        scores["recall_at_5"] = recall_at_5(trace.ranking, line.sources)
    if gold := {_normal(answer) for answer in line.answers} - {""}:
        ends = {_normal(chosen.edge.labels[end]) for chosen in trace.edges for end in (0, 2)}
        scores["hits_at_1"] = float(bool(trace.values) and _normal(trace.values[0]) in gold)
        scores["answer_recall"] = len(gold & ends) / len(gold)
        if not gold <= {"yes", "no"}:
            said = _CITATION.sub(" ", trace.answer) if trace.edges else ""
            scores["contains_answer"] = float(contains_answer(said, line.answers))
    return Scored(line, trace, scores, seconds)


def recall_at_5(ranking: Sequence[str], sources: Sequence[str]) -> float:
    return len(set(ranking[:5]) & set(sources)) / len(set(sources))


def contains_answer(text: str, answers: Sequence[str]) -> bool:
    """As whole words, without regard to case, accents or punctuation."""
    said = f" {_normal(text)} "
    return any(f" {gold} " in said for answer in answers if (gold := _normal(answer)))


def _normal(text: str) -> str:
    return " ".join(tokens(text))
