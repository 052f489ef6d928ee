"""Teaches the default judge to tell whether a later sentence changes an answer.

python benchmarks/train_comparer.py WORK

It needs torch and transformers, and WORK/comparisons.json from fit_changes.py. It rewrites the package's
comparer.safetensors, in half an hour on two cores. The judge's own weights stay as they are: each matrix of
its upper layers gets two narrow ones, whose product is added (LoRA; Hu et al. 2021).

A first lesson is on text/changed/terms, which a model wrote. Each line there has a question, the text that
answers it, a sentence that changes the answer, and two that do not. The lines of a group have one subject,
and "first >> second" is a sentence with its lead. The second lesson is on sentences as they are in documents.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from safetensors.torch import save_file
from torch import nn
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from text_sets import CHANGED
from wherefrom.inference.cross_encoders import Comparer
from wherefrom.inference.model_files import DEFAULTS
from wherefrom.score.changes import as_compared

_RANK, _UNTOUCHED = 4, 4  # of what is added, and the lower layers that get nothing
_OPTIONS, _BATCH, _MOST_TOKENS, _WARM_UP = 4, 4, 160, 30
_PASSES, _REVISED = 2, 400  # over the documents, and the terms that are mixed in with them

Terms = list[list[list[str]]]  # groups of lines of columns


class Choice(NamedTuple):
    pairs: list[tuple[str, str]]
    has_change: bool  # in its first pair


class Adapted(nn.Module):
    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base.bfloat16()
        self.down = nn.Parameter(torch.randn(_RANK, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, _RANK))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.base(states) + states @ self.down.T @ self.up.T


def adapted_judge() -> nn.Module:
    model = AutoModelForSequenceClassification.from_pretrained(DEFAULTS["judge"]).requires_grad_(False)
    for name, module in [*model.named_modules()]:
        if isinstance(module, nn.Linear) and not any(f"layer.{each}." in name for each in range(_UNTOUCHED)):
            model.set_submodule(name, Adapted(module))
    return model.eval()  # with no dropout


def terms() -> Terms:
    files = sorted((CHANGED / "terms").iterdir())
    groups = (group.strip() for file in files for group in file.read_text("utf-8").split("\n\n"))
    return [[line.split(" | ") for line in group.split("\n")] for group in groups if group]


def of_terms(groups: Terms, random: Random) -> Iterator[Choice]:
    """A neighbour's change is a further decoy. A sentence with no lead of its own gets any."""
    for group in groups:
        for line in group:
            question, earlier, change, *decoys = line
            others = [each for each in group if each is not line]
            around = [text for each in others for text in each[2:]]
            neighbours = random.choice(others)[2] if random.random() < 0.8 else random.choice(around)
            pairs = []
            for text in (change, *decoys, neighbours):
                near = random.choice([each for each in (*around, *decoys, *[change] * 4) if each != text])
                leads = near, random.choice(groups)[0][3], earlier.partition(":")[0], ""
                lead = random.choices(leads, (6, 2, 1, 1))[0].rpartition(" >> ")[2]
                pairs.append(as_compared(question, earlier, *[lead, *text.split(" >> ", 1)][-2:]))
            yield Choice(pairs, True)


def of_documents(cases: Sequence[dict], random: Random) -> Iterator[Choice]:
    for case in (each for each in cases if len(each["others"]) > _OPTIONS):
        hardest, *rest = case["others"]
        drawn = sorted(rest, key=lambda each: random.random() * (2 + rest.index(each)))
        texts = [*case["changes"][:1], hardest, *drawn][:_OPTIONS]
        pairs = [as_compared(case["question"], case["earlier"], *each) for each in texts]
        yield Choice(pairs, bool(case["changes"]))


def teach(model: Any, choices: Sequence[Choice], rate: float, random: Random) -> None:
    tokenizer = AutoTokenizer.from_pretrained(DEFAULTS["judge"])
    by_length = sorted(choices, key=lambda each: max(len("".join(pair)) for pair in each.pairs))
    batches = [by_length[start : start + _BATCH] for start in range(0, len(choices), _BATCH)]
    random.shuffle(batches)
    learnt = [each for each in model.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(learnt, rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - step / len(batches))
    )
    for batch in tqdm(batches):
        pairs = [pair for choice in batch for pair in choice.pairs]
        given = tokenizer(pairs, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            odds = model(**given).logits.float().view(-1, _OPTIONS)
        wanted = torch.zeros_like(odds)
        wanted[:, 0] = torch.tensor([choice.has_change for choice in batch])
        ranking = -(odds.log_softmax(1) * wanted).sum() / len(batch)
        (nn.functional.binary_cross_entropy_with_logits(odds, wanted) + ranking / 2).backward()
        nn.utils.clip_grad_norm_(learnt, 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()


def second_lesson(model: nn.Module, work: Path, random: Random) -> None:
    cases = json.loads((work / "comparisons.json").read_bytes())
    choices = [choice for _ in range(_PASSES) for choice in of_documents(cases, random)]
    teach(model, choices + random.sample([*of_terms(terms(), random)], _REVISED), 7e-4, random)


def save(model: nn.Module) -> None:
    learnt = {name: each.detach().half() for name, each in model.named_parameters() if each.requires_grad}
    save_file({".weight.".join(name.rsplit(".", 1)): each for name, each in learnt.items()}, Comparer.adapter)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    work, random = parser.parse_args().work, Random(0)
    torch.manual_seed(0)
    model = adapted_judge()
    teach(model, [*of_terms(terms(), random)], 1e-3, random)
    second_lesson(model, work, random)
    save(model)


if __name__ == "__main__":
    main()
