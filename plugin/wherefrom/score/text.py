"""Scores chains of text in rounds. Each round has a model read fewer chains, and more closely."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import exp, log

from wherefrom.inference.cross_encoders import Judge, Ranker, Reader
from wherefrom.inference.model_files import DEFAULTS
from wherefrom.language.layout import cells
from wherefrom.language.words import terms
from wherefrom.model.calls import Method
from wherefrom.model.chains import Chain, Wording
from wherefrom.model.edges import Value
from wherefrom.score.weights import TEXT_FILE, Table, odds, probability, read_tables
from wherefrom.settings import Settings

RANKED, JUDGED, READ = 24, 5, 3  # how many each model reads
_SET = {"out_of_force": -8.0, "in_numbered": 3.0}  # log odds; the sets have too few such texts to fit them
_MOST_WHEN_DOUBTED = 0.2
_VALUE_FROM = 0.7  # the probability from which the reader's span is given as the value
_LONGEST_VALUE = 12  # words
_NO_VALUE = ("asks_polar", "branches", "list", "any_absent")  # signs


@dataclass(eq=False)
class Contender:
    """A chain, and all that is known of it so far."""

    chain: Chain
    wording: Wording
    signs: dict[str, float]
    share: float = 0.0
    span: str = ""  # the reader's answer in it
    said: list[str] = field(default_factory=list)  # what the models made of it, for its reason


@dataclass(frozen=True)
class Round:
    name: str  # of its weights, which have the signs of the rounds before it too
    look: Callable[[list[Contender]], list[Contender]]  # gives more signs to the best, and returns those


class TextScorer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.tables = read_tables(TEXT_FILE)

    @cached_property
    def ranker(self) -> Ranker | None:
        return Ranker.load(self._settings.ranker)

    @cached_property
    def reader(self) -> Reader | None:
        return Reader.load(self._settings.reader)

    @cached_property
    def judge(self) -> Judge | None:
        """It stands between the other two, and is not used without them."""
        return Judge.load(self._settings.judge) if self.ranker and self.reader else None

    def __call__(self, chains: Sequence[Chain]) -> tuple[list[Chain], tuple[Method, ...]]:
        """The chains with their scores, best first, and the models that gave those."""
        if not chains:
            return [], ()
        entries = entries_of(chains)
        wording, left, dropped = entries[0].wording, entries, list[Contender]()
        for turn in self.rounds(entries[0]):
            kept = turn.look(left)
            dropped = [*(each for each in left if each not in kept), *dropped]
            left = ranked(kept, self.tables[turn.name])
        top = left[0]
        signs = leading_signs(left)
        confidence = probability(signs, self.tables[f"{turn.name}: confidence"])
        if top.span and confidence * probability(signs, self.tables[f"{turn.name}: value"]) >= _VALUE_FROM:
            top.chain = _with_value(top)
        models = self._models(wording)
        is_calibrated = wording.is_english and all(each.method.model in DEFAULTS.values() for each in models)
        for each in dropped:
            each.share = 0.0
        scored = [
            _scored(each, confidence * each.share / top.share, is_calibrated) for each in (*left, *dropped)
        ]
        return scored, (*(each.method for each in models), self._method)

    def rounds(self, entry: Contender) -> Iterator[Round]:
        models = self._models(entry.wording)
        yield Round("vectors" if "cosine" in entry.signs else "words", list)
        if self.ranker in models:
            yield Round("ranker", self._rank)
        if self.judge in models:
            yield Round("ranker, judge", self._judge)
        if self.reader in models:
            yield Round(", ".join(each.role for each in models), self._read)

    def _models(self, wording: Wording) -> list[Ranker | Reader]:
        """The default ones know only English."""
        known = [each for each in (self.ranker, self.judge, self.reader) if each]
        fit = [each for each in known if wording.is_english or each.method.model not in DEFAULTS.values()]
        return [each for each in fit if each is not self.judge or fit == known]

    @cached_property
    def _method(self) -> Method:
        return Method(
            "scorer", "wherefrom/text", hashlib.sha256(json.dumps(self.tables).encode()).hexdigest()
        )

    def _rank(self, entries: list[Contender]) -> list[Contender]:
        assert self.ranker
        kept = entries[:RANKED]
        pairs = [each.wording.unnamed or (each.wording.question, each.wording.text) for each in kept]
        scores: dict[tuple[str, str], float] = {}
        for question in dict.fromkeys(question for question, _ in pairs):
            own = [pair for pair in pairs if pair[0] == question]
            scores.update(zip(own, self.ranker.scores(question, [text for _, text in own]), strict=True))
        for each, score in zip(kept, map(scores.__getitem__, pairs), strict=True):
            each.signs |= {"ranker": score / 4, "ranker_over_0": max(score, 0) / 4}
            each.said.append(f"The ranker scored it {score:.1f} in its context.")
        return kept

    def _judge(self, entries: list[Contender]) -> list[Contender]:
        assert self.judge
        favourite = max(entries, key=lambda each: each.signs["ranker"])  # whatever the other signs say of it
        kept = sorted(entries, key=lambda each: each is not favourite)[:JUDGED]
        scores = self.judge.scores(kept[0].wording.question, [each.wording.text for each in kept])
        for each, score in zip(kept, scores, strict=True):
            each.signs |= {"judge": score / 4, "judge_over_0": max(score, 0) / 4}
            each.said.append(f"The judge gave log odds of {score:.1f} that it holds the answer.")
        return kept

    def _read(self, entries: list[Contender]) -> list[Contender]:
        assert self.reader
        kept, question = entries[:READ], entries[0].wording.question
        asked = set(terms(question))
        for each, found in zip(
            kept, self.reader.read(question, [each.wording.text for each in kept]), strict=True
        ):
            unit = each.wording
            span, score = found.best(unit.core) or (None, -20.0)
            each.span = span.of(unit.text) if span else ""
            own = set(terms(each.span))
            each.signs |= {
                "reader": score / 8,
                "reader_over_0": max(score, 0) / 8,
                "span_length": log(len(each.span.split()) + 1),
                "span_asked": len(own & asked) / max(len(own), 1),
            }
            if span:
                each.said.append(f"The reader gave log odds of {score:.1f} to “{each.span}” as the answer.")
        return kept


def entries_of(chains: Sequence[Chain]) -> list[Contender]:
    return [Contender(chain, chain.wording, dict(chain.features)) for chain in chains if chain.wording]


def with_far(signs: dict[str, float]) -> dict[str, float]:
    """Each sign again, as far as the question seems to take several steps. Most of such a question is about
    the steps before the last, and the models, which know one step, take the first for the answer."""
    far = signs["route_chance"] * (signs["route_length"] > 0)
    return signs | {f"far: {name}": far * value for name, value in signs.items()} if far else signs


def ranked(entries: list[Contender], table: Table) -> list[Contender]:
    """The best first, each with its share."""
    scores = [odds(with_far(each.signs), table) + odds(each.signs, _SET) for each in entries]
    top = max(scores)
    total = sum(exp(score - top) for score in scores)
    for each, score in zip(entries, scores, strict=True):
        each.share = exp(score - top) / total
    return sorted(entries, key=lambda each: -each.share)


def leading_signs(entries: list[Contender]) -> dict[str, float]:
    """Those of the best entry, and how it stands among the others."""
    top, *others = entries
    answer = set(terms(top.span))
    agreeing = sum(each.share for each in others if answer and answer == set(terms(each.span)))
    return with_far(top.signs | {"bias": 1.0, "share": log(top.share), "agreeing": agreeing})


def _with_value(entry: Contender) -> Chain:
    """A span that is most of its sentence would only repeat it, and none answers by yes or no. Asked for
    something that no document has a word for, the reader gives the nearest thing of another kind."""
    chain, size = entry.chain, len(entry.span.split())
    pieces = [each for each in chain.units[-1].pieces if entry.span in " ".join(each.edge.quotes[0].split())]
    is_short = size <= _LONGEST_VALUE and 3 * size <= 2 * len(
        entry.wording.core.of(entry.wording.text).split()
    )
    if not (pieces and is_short) or any(entry.signs.get(name) for name in _NO_VALUE):
        return chain
    core = chain.units[-1].pieces[chain.units[-1].core]
    if entry.signs.get("row") and not _is_asked_cell(entry.span, core.edge.quotes[0], entry.wording.question):
        return chain
    source = core if core in pieces else pieces[0]
    return replace(chain, values=(Value(entry.span, (source.edge.triple,)),))


def _is_asked_cell(span: str, row: str, question: str) -> bool:
    """The reader never learnt tables, so its cell must be the one whose heading is most like the question."""
    asked = set(terms(question))
    fits = sorted((len(asked.intersection(terms(heading))), span in value) for heading, value in cells(row))
    return bool(fits) and fits[-1][1] and (len(fits) == 1 or fits[-2][0] < fits[-1][0])


def _scored(entry: Contender, confidence: float, is_calibrated: bool) -> Chain:
    chain = entry.chain
    *bridges, unit = chain.units
    if entry.said:
        unit = unit.with_reason(" ".join([unit.pieces[unit.core].reason, *entry.said]))
    return replace(
        chain,
        units=(*bridges, unit),
        share=round(entry.share, 4),
        confidence=round(confidence * (_MOST_WHEN_DOUBTED if chain.doubt else 1), 4),
        is_calibrated=is_calibrated,
    )
