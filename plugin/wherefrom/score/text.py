"""Scores chains of text in rounds. Each round has a model read fewer chains, and more closely."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import exp, log

from wherefrom.inference.checker import Checker
from wherefrom.inference.cross_encoders import Comparer, CrossEncoder, Judge, Ranker, Reader, has_a_judge
from wherefrom.inference.encoder import on_all_cores
from wherefrom.language.words import terms
from wherefrom.model.calls import Method
from wherefrom.model.chains import Chain, Wording
from wherefrom.model.edges import Retrieval
from wherefrom.score.changes import CHANGES_FILE, weighed
from wherefrom.score.overtaking import MOST_WHEN_DOUBTED, with_change
from wherefrom.score.values import VALUE_FROM, with_value
from wherefrom.score.verdicts import is_open, with_agreement, with_verdict
from wherefrom.score.weights import TEXT_FILE, Table, odds, probability, read_tables
from wherefrom.settings import Settings

_MOST = {"ranked": 24, "read": 4}  # chains
# Of the best chain's share. One with less is not worth a model's time.
_LEAST = {"ranked": 0.01, "read": 0.15}
# Log odds; the sets have too few such texts to fit them. A reply often corrects the message that it quotes.
_SET = {
    "out_of_force": -8.0,
    "in_numbered": 3.0,
    "other_band": -4.0,
    "namesake": -4.0,
    "other_party": -4.0,
    "restated": -4.0,
    "quoted": -3.0,
    "tentative": -2.0,
}
_WORTH_CHANGING = 0.25  # the confidence from which later texts are searched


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
        self.tables, self.change_tables = read_tables(TEXT_FILE), read_tables(CHANGES_FILE)
        self.exits_early = True  # weights are fitted without, since they must learn what to pass over

    @property
    def ranker(self) -> Ranker | None:
        return Ranker.load(self._settings.ranker)

    @property
    def reader(self) -> Reader | None:
        return Reader.load(self._settings.reader)

    @property
    def judge(self) -> Judge | None:
        return Judge.load(self._settings.judge) if has_a_judge(self._settings) else None

    @cached_property
    def models(self) -> list[Ranker | Reader]:
        """Loaded side by side."""
        return list(filter(None, on_all_cores(partial(getattr, self), ("ranker", "judge", "reader"))))

    def __call__(self, retrieval: Retrieval, most: int) -> tuple[list[Chain], tuple[Method, ...]]:
        """The `most` best chains with their scores and units, and the models that gave the scores."""
        if not (entries := entries_of(retrieval.chains)):
            return [], ()
        wording, left, dropped = entries[0].wording, entries, list[Contender]()
        for turn in self.rounds(entries[0]):
            kept = turn.look(left)
            dropped = [*(each for each in left if each not in kept), *dropped]
            left = ranked(kept, self.tables[turn.name])
        models: list[CrossEncoder] = [*self._models(wording)]
        kept = _best_and_other_sides([*left, *dropped], most)
        for each, chain in zip(kept, retrieval.quoted([each.chain for each in kept]), strict=True):
            each.chain = chain
        top = left[0]
        signs, value = leading_signs(left), "value"
        confidence = probability(signs, self.tables[f"{turn.name}: confidence"])
        checked = self.tables.get(f"{turn.name}: checked")  # there is one only if all three models have read
        is_checked = wording.is_english and is_open(confidence) and not top.chain.doubt
        if checked and is_checked and (checker := Checker.chosen(self._settings)):
            (verdict,) = checker.verdicts(wording.question, [(top.wording.text, top.span)])
            confidence = probability(with_verdict(signs, verdict.odds), checked)
            signs, value = with_agreement(signs, verdict), "checked value"
            top.said.append(
                f"The checker gave log odds of {verdict.odds:.1f} that it answers this very question."
            )
            models.append(checker)
        if top.span and confidence * probability(signs, self.tables[f"{turn.name}: {value}"]) >= VALUE_FROM:
            top.chain = with_value(top.chain, top.span, {**top.chain.features, **top.signs})
        is_calibrated = wording.is_english and all(each.is_default for each in models)
        for each in dropped:
            each.share = 0.0
        scored = [_scored(each, confidence * each.share / top.share, is_calibrated) for each in kept]
        if scored[0].confidence >= _WORTH_CHANGING and (sequels := retrieval.sequels(top.wording, top.span)):
            comparer = partial(self._comparer, wording, models)
            scored = with_change(scored, weighed(wording.question, sequels, self.change_tables, comparer))
        return scored, (*dict.fromkeys(each.method for each in models), self._method)

    def rounds(self, entry: Contender) -> Iterator[Round]:
        models = self._models(entry.wording)
        yield Round("vectors" if "cosine" in entry.signs else "words", list)
        if self.ranker in models:
            yield Round("ranker", self._rank)
        if self.reader in models:
            yield Round(", ".join(each.role for each in models), self._read)

    def _comparer(self, wording: Wording, used: list[CrossEncoder]) -> Comparer | None:
        """It is added to those that are `used`."""
        if not (wording.is_english and (comparer := Comparer.chosen(self._settings))):
            return None
        used.append(comparer)
        return comparer

    def _models(self, wording: Wording) -> list[Ranker | Reader]:
        """The default ones know only English."""
        known = self.models
        fit = [each for each in known if wording.is_english or not each.is_default]
        return [each for each in fit if each is not self.judge or fit == known]

    @cached_property
    def _method(self) -> Method:
        weights = json.dumps([self.tables, self.change_tables]).encode()
        return Method("scorer", "wherefrom/text", hashlib.sha256(weights).hexdigest())

    def _contending(self, entries: list[Contender], turn: str) -> list[Contender]:
        """Two cores read two texts in the time of one, so the runner-up always contends."""
        least = _LEAST[turn] * entries[0].share * self.exits_early
        return entries[:2] + [each for each in entries[2 : _MOST[turn]] if each.share >= least]

    def _rank(self, entries: list[Contender]) -> list[Contender]:
        assert self.ranker
        kept = self._contending(entries, "ranked")
        pairs = [each.wording.unnamed or (each.wording.question, each.wording.text) for each in kept]
        scores: dict[tuple[str, str], float] = {}
        for question in dict.fromkeys(question for question, _ in pairs):
            own = [pair for pair in pairs if pair[0] == question]
            scores.update(zip(own, self.ranker.scores(question, [text for _, text in own]), strict=True))
        for each, score in zip(kept, map(scores.__getitem__, pairs), strict=True):
            each.signs |= {"ranker": score / 4, "ranker_over_0": max(score, 0) / 4}
            each.said.append(f"The ranker scored it {score:.1f} in its context.")
        return kept

    def _read(self, entries: list[Contender]) -> list[Contender]:
        """The judge and the reader read side by side, which leaves no core idle."""
        assert self.reader
        kept, question = self._contending(entries, "read"), entries[0].wording.question
        judge = self.judge if self.judge in self._models(entries[0].wording) else None
        if judge:
            favourite = max(entries, key=lambda each: each.signs["ranker"])  # whatever its other signs
            kept = list(dict.fromkeys([favourite, *kept]))[: _MOST["read"]]
        texts, asked = [each.wording.text for each in kept], set(terms(question))
        with ThreadPoolExecutor(1) as pool:
            judged = pool.submit(judge.scores, question, texts) if judge else None
            read = self.reader.read(question, texts)
        for each, score in zip(kept, judged.result() if judged else (), strict=False):
            each.signs |= {"judge": score / 4, "judge_over_0": max(score, 0) / 4}
            each.said.append(f"The judge gave log odds of {score:.1f} that it holds the answer.")
        for each, found in zip(kept, read, strict=True):
            unit = each.wording
            span, score = found.best(unit.core) or (None, -20.0)
            each.span = span.of(unit.text) if span else ""
            own = set(terms(each.span))
            each.signs |= {
                "reader": score / 8,
                "reader_over_0": max(score, 0) / 8,
                "span_length": log(len(each.span.split()) + 1),
                "span_asked": len(own & asked) / max(len(own), 1),
                "span_only_asked": own <= asked and " or " not in question,
            }
            if span:
                each.said.append(f"The reader gave log odds of {score:.1f} to “{each.span}” as the answer.")
        return kept


def entries_of(chains: Sequence[Chain]) -> list[Contender]:
    return [Contender(chain, chain.wording, dict(chain.features)) for chain in chains if chain.wording]


def _best_and_other_sides(entries: list[Contender], most: int) -> list[Contender]:
    """A comparison needs a chain for each thing compared, however low that ranks."""
    sides = {each.chain.branch: each for each in reversed(entries) if not each.chain.doubt}
    return list(dict.fromkeys([*entries[:most], *(each for each in entries if each in sides.values())]))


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


def _scored(entry: Contender, confidence: float, is_calibrated: bool) -> Chain:
    chain = entry.chain
    *bridges, unit = chain.units
    if entry.said:
        unit = unit.with_reason(" ".join([unit.pieces[unit.core].reason, *entry.said]))
    return replace(
        chain,
        units=(*bridges, unit),
        share=round(entry.share, 4),
        confidence=round(confidence * (MOST_WHEN_DOUBTED if chain.doubt else 1), 4),
        is_calibrated=is_calibrated,
    )
