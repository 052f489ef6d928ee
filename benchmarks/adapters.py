"""Teaches a model on the CPU, with torch and transformers. Its own weights stay as they are: each matrix of
its upper layers gets two narrow ones, whose product is added (LoRA; Hu et al. 2021)."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from wherefrom.inference.cross_encoders import CrossEncoder
from wherefrom.inference.model_files import DEFAULTS

_MOST_TOKENS, _WARM_UP = 176, 40
NEVER = -1e4  # the log odds that fill up a short lesson's row

Loss = Callable[[Tensor, Tensor], Tensor]  # of the log odds and the rightness, with a row for each lesson


class Lesson(NamedTuple):
    pairs: Sequence[tuple[str, str]]
    right: Sequence[bool]


class _Adapted(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base.bfloat16()
        self.down = nn.Parameter(torch.randn(rank, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        return self.base(states) + states @ self.down.T @ self.up.T


class Pupil:
    def __init__(self, kind: type[CrossEncoder], rank: int, untouched: int) -> None:
        """So many of the lower layers get nothing."""
        torch.manual_seed(0)
        self._file, name = kind.adapter, DEFAULTS[kind.role]
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        self._model = AutoModelForSequenceClassification.from_pretrained(name).requires_grad_(False)
        self._model.eval()  # with no dropout
        for name, module in [*self._model.named_modules()]:
            if isinstance(module, nn.Linear) and not any(f"layer.{n}." in name for n in range(untouched)):
                self._model.set_submodule(name, _Adapted(module, rank))
        self._learnt = {name: each for name, each in self._model.named_parameters() if each.requires_grad}

    def teach(self, lessons: Sequence[Lesson], loss: Loss, rate: float, at_once: int, random: Random) -> None:
        """One pass."""
        by_length = sorted(lessons, key=lambda each: max(len("".join(pair)) for pair in each.pairs))
        batches = [by_length[start : start + at_once] for start in range(0, len(lessons), at_once)]
        random.shuffle(batches)
        optimiser = torch.optim.AdamW(self._learnt.values(), rate)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - step / len(batches))
        )
        for batch in tqdm(batches):
            odds = self._odds([pair for each in batch for pair in each.pairs])
            rows = pad_sequence(odds.split([len(each.pairs) for each in batch]), True, NEVER)
            loss(rows, pad_sequence([torch.tensor(each.right) for each in batch], True)).backward()
            nn.utils.clip_grad_norm_(self._learnt.values(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()

    def save(self) -> None:
        """Into the package."""
        halved = {".weight.".join(name.rsplit(".", 1)): each.half() for name, each in self._learnt.items()}
        save_file(halved, self._file)

    def _odds(self, pairs: list[tuple[str, str]]) -> Tensor:
        given = self._tokenizer(
            pairs, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt"
        )
        with torch.autocast("cpu", torch.bfloat16):
            return self._model(**given).logits.float()[:, 0]


def each_alone(odds: Tensor, right: Tensor) -> Tensor:
    real = odds > NEVER
    return nn.functional.binary_cross_entropy_with_logits(odds[real], right[real].float())


def best_first(odds: Tensor, right: Tensor) -> Tensor:
    """Any right one will do. A lesson that has none counts for nothing."""
    return ((odds.logsumexp(1) - odds.masked_fill(~right, NEVER).logsumexp(1)) * right.any(1)).mean()


def best_or_none(odds: Tensor, right: Tensor) -> Tensor:
    """To decline is a further option, with log odds of 0."""
    return best_first(nn.functional.pad(odds, (0, 1)), torch.cat([right, ~right.any(1, keepdim=True)], 1))
