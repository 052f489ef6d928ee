"""Checks that a model's sentence follows from the quotes that it cites."""

import re
from dataclasses import dataclass

from wherefrom.inference.chat.knowledge import source_of
from wherefrom.inference.checker import Checker
from wherefrom.language.closed_classes import CARDINALS, ENGLISH, language_of
from wherefrom.language.words import tokens
from wherefrom.model.edges import Selection

FOLLOWS_FROM = 0.2  # the checker's probability; benchmarks/entailment.py measures what each value catches
_VERDICT = re.compile(r"(?i)^\W*(?:(?:yes|no)\b\W*|\d+[.)]\s)")  # or the number of a list's item
_THOUSANDS = re.compile(r"(?<=\d)[,\u202f](?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Entailment:
    checker: Checker
    question: str
    selection: Selection

    def __call__(self, sentence: str, numbers: list[int]) -> bool:
        """A quote is read with the rest of its unit. What the checker cannot read, it passes."""
        cited = {self.selection.edges[number - 1].edge.triple for number in numbers}
        for unit in (unit for chain in self.selection.chains for unit in chain.units):
            if any(piece.edge.triple in cited for piece in unit.pieces):
                cited = cited | {piece.edge.triple for piece in unit.pieces}
        edges = [each.edge for each in self.selection.edges if each.edge.triple in cited]
        if not all(edge.quotes for edge in edges):
            return True
        premise = " ".join(
            dict.fromkeys(text for edge in edges for text in (source_of(edge) + ".", edge.quotes[0]))
        )
        return chance_of(self.checker, premise, sentence, self.question) >= FOLLOWS_FROM


def chance_of(checker: Checker, premise: str, sentence: str, question: str = "") -> float:
    """A leading "No," answers the question, which the checker does not see. It is poor at telling numbers
    apart, so one that is neither quoted nor asked does not follow."""
    premise, claim = _THOUSANDS.sub("", premise), _THOUSANDS.sub("", _VERDICT.sub("", sentence))
    given = f"{premise} {_THOUSANDS.sub('', question)}"
    words = set(tokens(given))
    spelled = {str(place) for place, word in enumerate(CARDINALS, 1) if word in words}
    if _numbers(claim) - _numbers(given) - spelled:
        return 0.0
    if len(claim.split()) < 3 or not language_of(premise) == language_of(claim) == ENGLISH:
        return 1.0
    return checker.follows(premise, claim)


def _numbers(text: str) -> set[str]:
    """Its runs of digits, less the zeros that only pad one. "1200.00" has 1200, and "09:30" has 9 and 30."""
    return {run.lstrip("0") for run in re.findall(r"\d+", text)} - {""}
