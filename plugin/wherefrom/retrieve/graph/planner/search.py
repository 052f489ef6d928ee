"""A beam search over a question's words, then its cues, then what is to be shown."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode

from wherefrom.language.english import PREPOSITIONS
from wherefrom.model.plan import Column, Plan
from wherefrom.retrieve.graph.planner.cues import EACH, Cue, cues_of
from wherefrom.retrieve.graph.planner.drafts import Move, PlanDraft
from wherefrom.retrieve.graph.planner.finishing import Finishing
from wherefrom.retrieve.graph.planner.grounding import Grounding
from wherefrom.retrieve.graph.planner.linking import Mention, link
from wherefrom.retrieve.graph.planner.measures import Measures
from wherefrom.retrieve.graph.planner.operators import KINDS, Operators
from wherefrom.retrieve.graph.planner.outputs import Outputs
from wherefrom.retrieve.graph.planner.paths import Paths
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.remarks import remarks
from wherefrom.retrieve.graph.planner.senses import Features, Sense, Senses
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS, REQUESTS, QuestionWords, Word
from wherefrom.retrieve.graph.view import View

Weights = Mapping[str, float]

WEIGHTS = Path(__file__).with_name("weights.json")
_OVERVIEW = REQUESTS | {*ENGLISH_WORDS["the_graph"], "detail", "details", "info", "information"}
_AS_WRITTEN = 0.9  # the quality of a mention
_BEAM = 24
_SENSES_OF_A_WORD = 10
_HOPELESS = 5.5  # how far behind the best a draft is given up
_ALIKE = 2  # drafts in the beam that have the same things


@cache
def fitted_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights


@dataclass(frozen=True)
class ProposedPlan:
    plan: Plan
    score: float
    features: Mapping[str, float]
    draft: PlanDraft
    verdict: float | None = None  # the judge's log odds that it is what is asked for, if that has read it


class _Scored(NamedTuple):
    score: float
    draft: PlanDraft
    trail: tuple[Features, ...]


_Offer = tuple[float, _Scored, tuple[Features, ...], Callable[[], PlanDraft]]


class Search:
    """Of one question. It reads the index, and the outlines of the nodes that the question names."""

    def __init__(
        self, question: str, view: View, paths: Paths, lexicon: Lexicon, most_nodes: int, weights: Weights
    ) -> None:
        self.wording = wording = QuestionWords(question, partial(remarks, is_occasion=lexicon.is_occasion))
        self.cues: list[Cue] = cues_of(wording)
        self.mentions: list[Mention] = link(wording.words, view.index, lexicon, most_nodes)
        view.look_at(node for mention in self.mentions for node in mention.nodes)
        self._weights, self._view, self.lexicon = weights, view, lexicon
        self._senses = Senses(wording, self.cues, lexicon)
        self.cued = self._senses.cued
        self._grounding = Grounding(wording, self.cues, lexicon, paths)
        measures = Measures(wording, lexicon, paths)
        self._operators = Operators(measures, lexicon.schema)
        self._outputs = Outputs(wording, self._grounding, measures)
        self._finishing = Finishing(wording, self.cues, lexicon, measures, paths)

    @property
    def touches_the_graph(self) -> bool:
        """Whether the question has one of its names, or a word of one of its terms."""
        words = (word.token for word in self.wording.words if not word.is_function)
        return any(each.is_sure for each in self.mentions) or any(map(self.lexicon.like, words))

    @property
    def asks_what_is_there(self) -> bool:
        """As "what is in this dataset" does, but not "which datasets" of a graph that has such a class."""
        wording, about = self.wording, ENGLISH_WORDS["the_graph"]
        content = [word for word in wording.words if not word.is_function]
        is_general = all(word.is_light or word.token.removesuffix("s") in about for word in content)
        has_a_term = any(
            self.lexicon.is_whole_name(word.token) and wording.token(word.place - 1) not in ("this", "the")
            for word in content
            if word.token.removesuffix("s") in about
        )
        is_open = wording.asks in ("what", "") and "many" not in wording.tokens
        return is_general and is_open and not has_a_term and any(each in about for each in wording.tokens)

    def only_named(self) -> tuple[NamedNode, ...]:
        """The nodes of a question that asks for nothing in particular: "tell me about the firm Acme"."""
        wording = self.wording
        for mention in self.mentions if wording.asks in ("", "what", "who") else ():
            # A plural stands for all that has it as a value, and so does a name after "in".
            is_meant = (
                mention.quality >= _AS_WRITTEN if mention.whole else mention.is_sure and not mention.nodes[1:]
            )
            others = [word for word in wording.words if word.place not in mention.places]
            if is_meant and all(map(self._asks_nothing, others)):
                return tuple(node for node in mention.nodes if isinstance(node, NamedNode))
        return ()

    def _asks_nothing(self, word: Word) -> bool:
        if word.is_function:
            return word.token in ("about", "on") or word.token not in PREPOSITIONS
        is_class = self.lexicon.names_a_class(word.token) and self.wording.token(word.place - 1) == "the"
        return word.is_aside or word.token in _OVERVIEW or is_class

    def names_a_relation(self, word: Word) -> bool:
        return self.lexicon.names_a_relation(word.token)

    def nearness(self, place: int, draft: PlanDraft) -> float:
        """Of a word to the nearest of the draft's terms; of a verb, to the nearest of its predicates."""
        is_verb = self.wording.is_verb(place)
        roles = {role for slot in draft.slots for role in slot.roles if role >= 0 or not is_verb}
        return max((self.lexicon.nearness([self.wording.token(place)], role) for role in roles), default=0.0)

    def proposals(self) -> list[ProposedPlan]:
        """Best first, and no plan twice."""
        beam = [each for each in self._grounded() if each.draft.slots]
        for cue in sorted(
            (cue for cue in self.cues if cue.kind != EACH), key=lambda cue: KINDS.index(cue.kind)
        ):
            beam = self._best(
                offer for each in beam for offer in self._offers(each, self._operators.moves(each.draft, cue))
            )
        for number in range(max((len(each.draft.refs) for each in beam), default=0)):
            offers = (
                offer
                for each in beam
                for offer in self._offers(each, self._outputs.moves(each.draft, number))
            )
            beam = self._best(offers, 2 * _BEAM)
        found: dict[object, ProposedPlan] = {}
        for score, draft, trail in beam:
            for features, plan in self._finishing.plans(draft):
                total, shape = score + self._score(features), _shape(plan)
                if shape not in found or total > found[shape].score:
                    found[shape] = ProposedPlan(plan, total, _summed((*trail, features)), draft)
        return sorted(found.values(), key=lambda each: -each.score)

    def _grounded(self) -> list[_Scored]:
        words = self.wording.words
        waiting: list[list[_Offer]] = [[] for _ in range(len(words) + 1)]
        beam = [_Scored(0.0, PlanDraft(), ())]
        for word in words:
            skip = self._senses.skipping(word, self.mentions)
            is_content = bool(skip) and skip[0][0] == "skip"
            for each in beam:
                skipped = (*each.draft.skipped, word.place) if is_content else each.draft.skipped
                move = skip, lambda draft=each.draft, skipped=skipped: draft._replace(skipped=skipped)
                waiting[word.place + 1] += self._offers(each, [move])
            senses = self._senses_at(word.place)
            best = max([self._score(skip), *(score for score, _ in senses)])
            for score, sense in senses:
                for each in beam:
                    if each.score + score < beam[0].score + best - _HOPELESS:
                        break
                    start = each._replace(score=each.score + score, trail=(*each.trail, sense.features))
                    waiting[sense.end] += self._offers(start, self._grounding.moves(each.draft, sense))
            beam = self._best(waiting[word.place + 1], alike=_ALIKE)
        return beam

    def _senses_at(self, place: int) -> list[tuple[float, Sense]]:
        names = (
            each
            for mention in self.mentions
            if mention.words[0].place == place
            for each in self._senses.of_names(mention, self._view)
        )
        terms = sorted(
            (
                (self._score(each.features), each)
                for each in self._senses.of_terms(self.wording.words[place], self.mentions)
            ),
            key=itemgetter(0),
            reverse=True,
        )
        kept = [each for each in terms[:_SENSES_OF_A_WORD] if each[0] > terms[0][0] - 0.7 * _HOPELESS]
        return [*((self._score(each.features), each) for each in names), *kept]

    def _offers(self, before: _Scored, moves: Iterable[Move]) -> Iterator[_Offer]:
        for features, make in moves:
            yield before.score + self._score(features), before, (features,), make

    def _best(self, offers: Iterable[_Offer], most: int = _BEAM, alike: int = 1000) -> list[_Scored]:
        ranked = sorted(offers, key=itemgetter(0), reverse=True)
        kept: list[_Scored] = []
        seen: Counter[object] = Counter()
        for score, before, features, make in ranked:
            if len(kept) == most or score < ranked[0][0] - _HOPELESS:
                break
            draft = make()
            seen[draft.slots] += 1
            if seen[draft.slots] <= alike:
                kept.append(_Scored(score, draft, (*before.trail, *features)))
        return kept

    def _score(self, features: Features) -> float:
        weight = self._weights.get
        return sum([weight(name, 0.0) * value for name, value in features if value])


def _shape(plan: Plan) -> object:
    """The same for two plans that differ only in the order of their things."""

    def around(thing: int, came_from: int | None) -> object:
        own = plan.things[thing]
        edges = [(each.step, number) for number, each in enumerate(plan.things) if each.parent == thing]
        edges += [(own.step.back, own.parent)] if own.step and own.parent is not None else []
        tests = frozenset(
            (len(alternatives), column.aggregate, operator, None if isinstance(operand, Column) else operand)
            for alternatives in plan.conditions
            for column, operator, operand in alternatives
            if column.thing == thing
        )
        shown = frozenset(
            (each.aggregate, each in plan.columns, each == plan.order)
            for each in plan.all_columns()
            if each.thing == thing
        )
        further = Counter((step, around(far, thing)) for step, far in edges if far != came_from)
        return own.kind, own.presence, tests, shown, thing in plan.per, frozenset(further.items())

    first = plan.columns[0].thing if plan.columns else 0
    return around(next(filter(plan.is_required, plan.lineage(first))), None), plan.descending, plan.top


def _summed(trail: Sequence[Features]) -> dict[str, float]:
    total: dict[str, float] = {}
    for features in trail:
        for name, value in features:
            if value:
                total[name] = total.get(name, 0.0) + value
    return {name: value for name, value in total.items() if value}
