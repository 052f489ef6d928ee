"""Scores answers against a file of questions with known answers or sources."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from wherefrom.language.words import tokens
from wherefrom.model.lines import QuestionLine
from wherefrom.model.trace import ANSWERED, FAILED, NO_EVIDENCE, Trace

MEASURES = {
    "right": "Right: answered, and with a gold answer, of the answerable",
    "precision": "Precision: right, of all that were answered",
    "found": "Found: a gold answer is shown, whether answered or uncertain",
    "declined": "Declined: not answered, of the unanswerable",
    "words": "Words in an answered text",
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
        keys = "session", "question", "status", "confidence", "why", "answer", "values", "ranking"
        gold = {"kind": self.line.kind, "answers": self.line.answers, "sources": self.line.sources}
        return {key: result[key] for key in keys} | gold | {"scores": self.scores}


@dataclass(frozen=True)
class Evaluation:
    questions: tuple[Scored, ...]

    @property
    def measures(self) -> dict[str, tuple[float, int]]:
        """The mean of each measure, and the number of questions that it is over."""
        found = means([each.scores for each in self.questions])
        # These say nothing of answers from text.
        is_of_graph = any(each.trace.values and not _is_quoted(each.trace) for each in self.questions)
        return {
            name: mean
            for name, mean in found.items()
            if is_of_graph or name not in ("hits_at_1", "answer_recall")
        }

    @staticmethod
    def meaning(measure: str) -> str:
        return MEASURES[measure]

    @property
    def by_kind(self) -> dict[str, "Evaluation"]:
        kinds = sorted({each.line.kind for each in self.questions} - {""})
        return {
            kind: Evaluation(tuple(each for each in self.questions if each.line.kind == kind))
            for kind in kinds
        }

    @property
    def misses(self) -> list[Scored]:
        wanted = self.measures.keys() - {"no_evidence", "failed", "words"}
        return [each for each in self.questions if any(each.scores.get(name, 1) < 1 for name in wanted)]

    def to_json(self) -> dict[str, Any]:
        return {
            "measures": self._measures_json(),
            "kinds": {kind: part._measures_json() for kind, part in self.by_kind.items()},
            "questions": [each.to_json() for each in self.questions],
        }

    def _measures_json(self) -> dict[str, Any]:
        return {name: {"mean": mean, "questions": count} for name, (mean, count) in self.measures.items()}


def means(scores: Sequence[dict[str, float]]) -> dict[str, tuple[float, int]]:
    found = {name: [each[name] for each in scores if name in each] for name in MEASURES}
    return {name: (fmean(own), len(own)) for name, own in found.items() if own}


def score(line: QuestionLine, ask: Callable[[str], Trace]) -> Scored:
    started = time.perf_counter()
    trace = ask(line.question)
    seconds = time.perf_counter() - started
    scores = {"no_evidence": float(trace.status == NO_EVIDENCE), "failed": float(trace.status == FAILED)}
    said = _CITATION.sub(" ", trace.answer) if trace.edges else ""
    gold = {_normal(answer) for answer in line.answers} - {""}
    if gold or line.is_unanswerable:
        table = trace.computation and trace.computation.table
        cells = (
            {_cell(cell) for row in table.to_json()["rows"] for cell in row if cell is not None}
            if table
            else None
        )
        is_right = (
            contains_answer(said, line.answers) if cells is None else cells == set(map(_cell, line.answers))
        )
        scores |= verdict_scores(trace.status, trace.answer, is_right=is_right, is_answerable=bool(gold))
    if line.sources:
        scores["recall_at_5"] = recall_at_5(trace.ranking, line.sources)
    if gold:
        ends = {_normal(chosen.edge.labels[end]) for chosen in trace.edges for end in (0, 2)}
        scores["hits_at_1"] = float(bool(trace.values) and _normal(trace.values[0]) in gold)
        scores["answer_recall"] = len(gold & ends) / len(gold)
        if not gold <= {"yes", "no"}:
            scores["contains_answer"] = float(contains_answer(said, line.answers))
    return Scored(line, trace, scores, seconds)


def verdict_scores(status: str, text: str, *, is_right: bool, is_answerable: bool) -> dict[str, float]:
    answered = status == ANSWERED
    scores = (
        {"right": answered and is_right, "found": is_right} if is_answerable else {"declined": not answered}
    )
    given = {"precision": is_right and is_answerable, "words": len(text.split())} if answered else {}
    return {name: float(value) for name, value in (scores | given).items()}


def recall_at_5(ranking: Sequence[str], sources: Sequence[str]) -> float:
    return len(set(ranking[:5]) & set(sources)) / len(set(sources))


def contains_answer(text: str, answers: Sequence[str]) -> bool:
    """As whole words, without regard to case, accents or punctuation."""
    said = f" {_normal(text)} "
    return any(f" {gold} " in said for answer in answers if (gold := _normal(answer)))


def _is_quoted(trace: Trace) -> bool:
    return bool(trace.edges) and all(chosen.edge.quotes for chosen in trace.edges)


def _cell(value: object) -> str:
    text = {"true": "yes", "false": "no"}.get(str(value).lower(), str(value))
    try:
        return f"{float(text):.6g}" if "." in text or abs(float(text)) < 1e6 else text
    except ValueError:
        return _normal(text)


def _normal(text: str) -> str:
    return " ".join(tokens(text))
