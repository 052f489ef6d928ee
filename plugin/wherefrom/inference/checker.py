"""The checker: FLAN-T5, asked in the words in which it was taught. It writes nothing. Only the chances of a
reply's first tokens are read, so no text can make it say anything else."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wherefrom.inference.cross_encoders import CrossEncoder
from wherefrom.inference.encoder import LONGEST_QUESTION, SAFETENSORS
from wherefrom.inference.model_files import DEFAULTS, NONE, ModelFiles
from wherefrom.settings import Settings

_MOST_TOKENS = 512  # as networks/t5.py builds it
_START, _END = 0, 1  # T5's tokens
_OR_REFUSE = '(If the question is unanswerable, say "unanswerable")'
_VERDICTS = "yes", "no", "it is not possible to tell"
_FOLLOWS = "Does the premise entail the hypothesis? OPTIONS: - yes - it is not possible to tell - no"


class Verdict(NamedTuple):
    odds: float  # the log odds that the text answers this question, and not only one that is like it
    in_span: float  # the chance that its own answer would begin with a token of the reader's
    likeliest: float  # and with its likeliest token


class Checker(CrossEncoder):
    role, head = "checker", "reply"

    @classmethod
    def chosen(cls, settings: Settings) -> Self | None:
        return cls.load(_setting(settings))

    @classmethod
    def fetch(cls, settings: Settings) -> None:
        """Only some questions need it, so it is loaded late. A failed download shows at the first."""
        if (name := _setting(settings)).lower() != NONE:
            _fetch(name or DEFAULTS[cls.role])

    def verdicts(self, question: str, spanned: Sequence[tuple[str, str]]) -> list[Verdict]:
        """On each text, which comes with the span that the reader found in it."""
        ids, found = self.encoder.ids, []
        asked = [*ids(question)[:LONGEST_QUESTION], *ids(_OR_REFUSE)]
        first, second, *_ = ids("unanswerable")  # the first token alone begins "unpaid" too
        for text, span in spanned:
            opening, after = self._next(ids(text), asked, [first])
            refusal = np.clip(opening[first] * after[second], 1e-6, 1 - 1e-6)
            opening[first] = 0
            opening /= opening.sum()
            figures = np.log((1 - refusal) / refusal), opening[sorted({*ids(span)})].sum(), opening.max()
            found.append(Verdict(*map(float, figures)))
        return found

    def follows(self, premise: str, claim: str) -> float:
        """The chance that the claim follows from the premise."""
        ids = self.encoder.ids
        asked = [*ids(f"Hypothesis: {claim}")[: _MOST_TOKENS // 3], *ids(_FOLLOWS)]
        chances = self._next(ids(f"Premise: {premise}"), asked)[0, [ids(each)[0] for each in _VERDICTS]]
        return float(chances[0] / chances.sum())

    def _next(self, text: list[int], asked: list[int], reply: Sequence[int] = ()) -> NDArray[np.float64]:
        """The chance of each token: at the start of the reply, and after each token that it is given."""
        prompt = [*text[: _MOST_TOKENS - len(asked) - 1], *asked, _END]
        odds = self.encoder.run(prompt, reply=[_START, *reply]).astype(np.float64)
        chances: NDArray[np.float64] = np.exp(odds - odds.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        return chances


@cache
def _fetch(name: str) -> None:
    files = ModelFiles(Checker.role, name)
    for each in (SAFETENSORS, "config.json", "tokenizer.json"):
        files.require(each)


def _setting(settings: Settings) -> str:
    """By default there is none where the reader is turned off, as it is on a machine with no network."""
    return settings.checker or NONE * (settings.reader.lower() == NONE)
