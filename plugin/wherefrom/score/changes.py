"""The chance that a later text changes an answer. Each round looks at fewer sentences, and more closely."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import exp
from pathlib import Path

from wherefrom.inference.cross_encoders import Comparer
from wherefrom.inference.encoder import on_all_cores
from wherefrom.language.words import stem, tokens
from wherefrom.model.chains import Sequel
from wherefrom.score.weights import Table, odds

CHANGES_FILE = Path(__file__).with_name("change_weights.json")
NEWS = "announces"  # the table that tells, by its wording alone, whether a sentence announces a change
MOST = {"vectors": 10, "compared": 4}  # sentences
_LEAST = {"vectors": 0.004, "compared": 0.025}  # the chance of one that is worth a model's time
# Log odds; the sets have too few series to fit it. Minutes take up an item again without saying what it was.
SET = {"same_item": 3.0}
_DULLEST = -3  # log odds, below which one sentence is no less news than another


def weighed(
    question: str, sequels: list[Sequel], tables: Mapping[str, Table], comparer: Callable[[], Comparer | None]
) -> list[Sequel]:
    """The likeliest first. The `comparer` is not loaded unless it is needed."""
    add_news(sequels, tables[NEWS])
    left = ranked(sequels, tables["words"])
    if citing := [each for each in left if each.signs["cites"]]:
        return citing
    if (close := _contending(left, "vectors")) and close[0].by_meaning:
        add_meaning(close)
        left = ranked(close, tables["vectors"])
        if (close := _contending(left, "compared")) and (model := comparer()):
            add_comparison(question, close, model)
            left = ranked(close, tables["compared"])
    return left


def ranked(sequels: Sequence[Sequel], table: Table) -> list[Sequel]:
    """Their chances leave room for that of no change."""
    weights = [
        exp(min(odds(each.signs, table) + odds(each.signs, SET) + table["bias"], 50)) for each in sequels
    ]
    total = 1 + sum(weights)
    for each, weight in zip(sequels, weights, strict=True):
        each.chance = weight / total
    return sorted(sequels, key=lambda each: -each.chance)


def _contending(sequels: Sequence[Sequel], turn: str) -> list[Sequel]:
    """Two cores read two texts in the time of one, so the runner-up contends if the best does."""
    likely = sum(each.chance >= _LEAST[turn] for each in sequels[: MOST[turn]])
    return list(sequels[: likely and max(likely, 2)])


def add_news(sequels: Sequence[Sequel], table: Table) -> None:
    for each in sequels:
        for name, text in (("news", each.text), ("news_before", each.lead)):
            each.signs[name] = max(odds(phrasing(text), table), _DULLEST) / 2


def add_meaning(sequels: Sequence[Sequel]) -> None:
    found = on_all_cores(lambda each: each.by_meaning() if each.by_meaning else {}, sequels)
    for each, signs in zip(sequels, found, strict=True):
        each.signs |= signs


def add_comparison(question: str, sequels: Sequence[Sequel], comparer: Comparer) -> None:
    pairs = [as_compared(question, each.earlier, each.lead, each.text) for each in sequels]
    scores = comparer.scores(pairs[0][0], [later for _, later in pairs])
    for each, score in zip(sequels, scores, strict=True):
        each.signs["compared"] = score / 2


def as_compared(question: str, earlier: str, lead: str, later: str) -> tuple[str, str]:
    """The two texts that the comparer reads."""
    return f"{question} {earlier}", f"{lead[-200:]} » {later}"


def phrasing(text: str) -> dict[str, float]:
    """Its stems and their pairs, and those again with any verb in the place of one that has an ending."""
    return dict.fromkeys(["bias", *_phrases(text)], 1.0)


def _phrases(text: str) -> Iterator[str]:
    words = tokens(text)
    stems = ["0" if each[0].isdigit() else stem(each) for each in words]
    shapes = [_ending(each) or own for each, own in zip(words, stems, strict=True)]
    yield from (f"{each} " for each in (*stems, *(each for each in words if each.endswith("ed"))))
    for row in (stems, shapes):
        yield from map(" ".join, pairwise(["^", *row]))


def _ending(word: str) -> str:
    return "-ed" if word.endswith("ed") else "-ing" if word.endswith("ing") else ""
