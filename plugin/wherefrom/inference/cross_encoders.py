"""Models that read two texts together: the ranker, the judge and the reader."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from wherefrom.inference.encoder import SAFETENSORS, Encoder, on_all_cores
from wherefrom.inference.model_files import DEFAULTS, NONE, ModelFiles
from wherefrom.model.text import Span
from wherefrom.settings import Settings

_MOST_TOKENS = 320
_LONGEST_ANSWER = 30  # words and marks
# No tokenizer of these families joins characters across these pieces.
_PIECE = re.compile(r"\s*(?:'(?:s|t|re|ve|m|ll|d)\b|\w+|[^\w\s]+)")
_loading: dict[object, Lock] = {}
_loaded: dict[object, Any] = {}


class CrossEncoder:
    role: ClassVar[str]
    head: ClassVar[str] = "classes"
    adapter: ClassVar[Path | None] = None  # low-rank additions to the default model's weights

    def __init__(self, name: str) -> None:
        self.files = ModelFiles(self.role, name)
        self.is_default = name == DEFAULTS[self.role]
        adapter = self.adapter if self.is_default else None
        self.encoder = Encoder(self.files, self.files.require(SAFETENSORS), self.head, adapter)
        self.method = self.encoder.method

    @classmethod
    def load(cls, setting: str = "") -> Self | None:
        """Once in a process."""
        name = setting or DEFAULTS[cls.role]
        with _loading.setdefault(cls, Lock()):
            if (cls, name) not in _loaded:
                _loaded[cls, name] = None if name.lower() == NONE else cls(name)
        loaded: Self | None = _loaded[cls, name]
        return loaded


class Ranker(CrossEncoder):
    role, adapter = "ranker", Path(__file__).with_name("ranker.safetensors")

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """The log odds that each text is relevant."""

        def score(text: str) -> float:
            ids, types, _ = self.encoder.pair(question, self.encoder.ids(text), _MOST_TOKENS)
            logits = self.encoder.run(ids, types)[0]
            return float(logits[-1] - logits[0] if len(logits) > 1 else logits[0])

        return on_all_cores(score, texts)


class Judge(Ranker):
    """Its scores are the log odds that a text holds the answer, and is not merely about the subject."""

    role, adapter = "judge", Path(__file__).with_name("judge.safetensors")


class _Retaught(Ranker):
    """The default judge in a job that no other has been taught."""

    role = "judge"

    @classmethod
    def chosen(cls, settings: Settings) -> Self | None:
        is_default = settings.judge in ("", DEFAULTS[cls.role])
        return cls.load() if is_default and has_a_judge(settings) else None


class Comparer(_Retaught):
    """The default judge, taught to give the log odds that a later sentence changes an earlier answer."""

    adapter = Path(__file__).with_name("comparer.safetensors")


class PlanJudge(_Retaught):
    """The default judge, taught to give the log odds that a query, in words, is what a question asks for."""

    adapter = Path(__file__).with_name("plan_judge.safetensors")


def has_a_judge(settings: Settings) -> bool:
    """There is none where the ranker or reader is turned off, as they are on a machine with no network."""
    return NONE not in (each.lower() for each in (settings.ranker, settings.reader, settings.judge))


@dataclass(frozen=True)
class SpanOdds:
    """What the reader made of one text. Odds are against its holding no answer."""

    pieces: NDArray[np.int64]  # the start and end of each word or mark that was read
    starts: NDArray[np.float32]  # the log odds that the answer starts at each
    ends: NDArray[np.float32]

    def best(self, within: Span) -> tuple[Span, float] | None:
        """The likeliest answer in a part of the text, and its log odds. None if that was not read."""
        inside = np.flatnonzero((self.pieces[:, 0] >= within.start) & (self.pieces[:, 1] <= within.end))
        if not len(inside):
            return None
        odds = self.starts[inside, None] + self.ends[inside]
        length = inside - inside[:, None]
        odds[(length < 0) | (length >= _LONGEST_ANSWER)] = -np.inf
        first, last = np.unravel_index(odds.argmax(), odds.shape)
        span = Span(int(self.pieces[inside[first], 0]), int(self.pieces[inside[last], 1]))
        return span, float(odds[first, last])


class Reader(CrossEncoder):
    role, head = "reader", "span"

    def read(self, question: str, texts: Sequence[str]) -> list[SpanOdds]:
        return on_all_cores(lambda text: self._read(question, text), texts)

    def _read(self, question: str, text: str) -> SpanOdds:
        # The tokenizer gives no offsets, so it is given one piece at a time.
        pieces = [(found, ids) for found in _PIECE.finditer(text) if (ids := self.encoder.ids(found[0]))]
        tokens = [token for _, ids in pieces for token in ids]
        ids, types, first = self.encoder.pair(question, tokens, _MOST_TOKENS)
        logits = self.encoder.run(ids, types)
        bounds = first + np.cumsum([0, *(len(own) for _, own in pieces)])
        read = int(np.searchsorted(bounds[1:], len(ids) - 1, "right"))
        places = [(found.end() - len(found[0].lstrip()), found.end()) for found, _ in pieces[:read]]
        odds = logits[: bounds[read]] - logits[0]
        by_piece = np.maximum.reduceat(odds, bounds[:read]) if read else odds[:0]
        return SpanOdds(np.array(places, np.int64).reshape(-1, 2), by_piece[:, 0], by_piece[:, 1])
