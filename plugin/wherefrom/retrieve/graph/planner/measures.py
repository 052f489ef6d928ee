"""What a cue such as "average", "cheapest" or "over 5" can be about."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wherefrom.index.graph.summary import DATE, NUMBER, NUMERIC, YEAR, Profile, Role
from wherefrom.model.plan import COUNT, SUM, Column
from wherefrom.retrieve.graph.planner.cues import DIMENSIONS, Cue
from wherefrom.retrieve.graph.planner.dates import A_YEAR
from wherefrom.retrieve.graph.planner.drafts import ASIDE, MEASURE, PlanDraft, Ref
from wherefrom.retrieve.graph.planner.paths import TELLING, Paths
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.senses import ATTRIBUTE, CATEGORY, CLASS, RELATION, VALUE, Features
from wherefrom.retrieve.graph.planner.truths import is_truth
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS, UNITS, QuestionWords, spellings_of

IMPLIED = "implied"  # the sort of an unsaid step to the value that a cue is about
_MONEY = DIMENSIONS["cheap"].of or ()
_QUANTITY = tuple(ENGLISH_WORDS["stand_ins"]["quantity"].split())
_KINDS = frozenset(ENGLISH_WORDS["kinds"])
_SCALES = {"000", "000s", *(each + end for each in ENGLISH_WORDS["multipliers"] for end in ("", "s"))}
_QUANTITIES = ("many", "most", "fewest", "more", "fewer")
_NEAR_REFS = 3
_COUNTED = Profile(True, NUMBER, NUMERIC)
_MOST_IMPLIED = 3
_FAIRLY_ABOUT = 0.5
_DATED = 0.7  # how near any date is to what "latest" measures


class Measure(NamedTuple):
    features: Features
    draft: PlanDraft  # with any steps that it needs
    column: Column
    profile: Profile
    ref: Ref | None


class Measures:
    def __init__(self, wording: QuestionWords, lexicon: Lexicon, paths: Paths) -> None:
        self.wording, self._lexicon, self._schema, self._paths = wording, lexicon, lexicon.schema, paths
        self._scaled = lru_cache(maxsize=None)(self._scaled_steps)

    def around(self, draft: PlanDraft, cue: Cue) -> Iterator[tuple[Ref, Features]]:
        """The words nearest to the cue on either side."""
        refs = [ref for ref in draft.refs if ref.thing != ASIDE]
        first = cue.start + 1 if cue.kind == SUM else cue.end  # "the total amount of" may name the amount
        after = [ref for ref in refs if ref.start >= first][:_NEAR_REFS]
        before = [ref for ref in refs if ref.end <= cue.start][::-1][:_NEAR_REFS]
        for side, listed in (("next", after), ("last", before)):
            for rank, ref in enumerate(listed, 1):
                start, end = (min(cue.end, ref.start), ref.start) if side == "next" else (ref.end, cue.start)
                apart = any(word.opens for word in self.wording.words[start : end + 1] if word.place)
                yield (
                    ref,
                    [
                        (f"{cue.kind}:{side} {rank}", 1),
                        (f"{cue.kind}:{side} {ref.sort}", 1),
                        (f"{cue.kind}:{side} adjacent", start == end),
                        (f"{cue.kind}:distance", min(end - start, 8)),
                        ("cue:in another sentence", apart),
                        (f"{cue.kind}:spent on {ref.spent}", bool(ref.spent)),
                        (f"{cue.kind}:of the first words", ref is refs[0]),
                    ],
                )

    def profile(self, draft: PlanDraft, column: Column) -> Profile:
        if column.aggregate == COUNT:
            return _COUNTED
        roles = (role for role in draft.slots[column.thing].roles if role >= 0 and role % 2)
        return next(map(self._schema.profile, roles), Profile())

    def labels(self, draft: PlanDraft, thing: int) -> Iterator[str]:
        """Of the predicates that lead to it."""
        roles = (role for role in draft.slots[thing].roles if role > 0 and role % 2)
        return (self._lexicon.term(role - 1).label for role in roles)

    def things(self, draft: PlanDraft, ref: Ref) -> Iterator[tuple[int, Features]]:
        """What can be counted for these words."""
        profile, role = self.profile(draft, ref.column), ref.sense.role if ref.sense else -1
        is_amount = profile.look == NUMBER and self.is_a_measure(role) and not self.wording.places("distinct")
        is_amount = is_amount and not self._is_made_plural(ref)
        is_amount |= bool(profile.scale and ref.sense and ref.sense.is_meant)  # "how many years"
        if ref.kind != MEASURE and draft.slots[ref.thing].named is None and not self.qualifies(draft, ref):
            features: Features = [(f"counts:{ref.sort}", 1), ("counts:numbers", bool(profile.scale))]
            yield ref.thing, [*features, ("counts:amounts", is_amount)]
        if (
            ref.kind in (ATTRIBUTE, RELATION)
            and ref.other is not None
            and draft.slots[ref.other].named is None
        ):
            is_asked = is_amount and self.wording.token(ref.start - 1) in _QUANTITIES
            is_guess = bool(ref.sense and ref.sense.is_meant) and self.wording.token(ref.start - 1) == "many"
            features = [("counts:amounts", is_asked), ("counts:the owners of a guess", is_guess)]
            yield ref.other, [(f"counts:subject of {ref.sort}", 1), *features]

    def quantities(self, draft: PlanDraft, place: int) -> Iterator[Measure]:
        """For the "chairs" at a place, where a chair is no row but a value of rows that have a quantity."""
        names = (each for each in draft.refs if each.kind in (VALUE, CATEGORY) and each.thing != ASIDE)
        ref = next((each for each in names if each.start == place), None)
        nouns = (
            each.start for each in draft.refs if each.kind == CLASS and not self.wording.is_verb(each.start)
        )
        if not ref or ref.end in nouns:  # "how many chair orders"
            return
        for owner in (ref.thing, *(far for _, far in draft.edges(ref.thing))):
            slot = draft.slots[owner]
            for step, *further in self._scaled(slot.roles, slot.named):
                if not further and self._lexicon.nearness(_QUANTITY, step) == 1:
                    said = next((far for own, far in draft.edges(owner) if own == step), None)
                    grown = draft if said else draft.grown(owner, step, IMPLIED)
                    yield Measure([], grown, Column(said or len(draft.slots), SUM), _COUNTED, None)

    def qualifies(self, draft: PlanDraft, ref: Ref) -> bool:
        """As "taxed" does in "the taxed vans", be that true or false or the "Taxed Date"."""
        own = [each for each in draft.refs if each.thing == ref.thing]
        owners = (each for each in draft.refs if each.kind == CLASS and each.thing == ref.other)
        return any(each.start == own[-1].end for each in owners) and (
            bool(ref.sense and not ref.sense.has_head) or is_truth(self.profile(draft, ref.column))
        )

    def is_only_its_kind(self, draft: PlanDraft, ref: Ref) -> bool:
        """Which businesses is not answered by a "Business Type"."""
        own = [each.sense for each in draft.refs if each.thing == ref.thing and each.sense]
        heads = (self._lexicon.term(each.role).label.rpartition(" ")[2] for each in own)
        is_asked = not _KINDS.isdisjoint(token.removesuffix("s") for token in self.wording.tokens)
        return not (is_asked or any(each.has_head for each in own) or _KINDS.isdisjoint(heads))

    def is_another(self, draft: PlanDraft, ref: Ref) -> bool:
        """Whether the number is not of what the words name: a "ticket price" is no number of tickets."""
        if self._is_made_plural(ref):
            return True
        own = [each.sense for each in draft.refs if each.thing == ref.thing and each.sense]
        is_money = any(self._lexicon.nearness(_MONEY, each.role) == 1 for each in own)
        return is_money and not any(each.has_head and not each.is_meant for each in own)

    def _is_made_plural(self, ref: Ref) -> bool:
        """A "price" is no number of prices, as "bays" is one of bays."""
        label = self._lexicon.term(ref.sense.role).label if ref.sense else ""
        return self.wording.written(ref.start, ref.end).lower() == f"{label}s"

    def of(self, draft: PlanDraft, cue: Cue, *, of_groups: bool) -> Iterator[Measure]:
        """Values that can be ordered. With `of_groups`, counts and sums too."""
        seen = set()
        for ref, near in self.around(draft, cue):
            profile = self.profile(draft, ref.column)
            if ref.kind == MEASURE:
                if of_groups:
                    yield Measure(near, draft, ref.column, profile, ref)
                continue
            if profile.scale and ref.kind == ATTRIBUTE and not self._has_other_unit(draft, ref.thing, cue):
                about = self._about(draft.slots[ref.thing].roles[0], cue)
                features = [
                    *near,
                    ("measure:named", draft.slots[ref.thing].named is not None),
                    ("measure:said about", about),
                ]
                yield Measure(features, draft, ref.column, profile, ref)
                if of_groups and profile.look == NUMBER:
                    yield Measure(
                        [*features, ("measure:summed", 1)], draft, Column(ref.thing, SUM), profile, ref
                    )
            if of_groups and not cue.dimension.of and not cue.unit:
                for thing, features in self.things(draft, ref):
                    features = [*near, *features, (f"measure:count for {cue.word}", 1), ("measure:count", 1)]
                    features += (
                        ("measure:how often", cue.dimension.of == ()),
                        ("counts:amounts", thing == ref.other and self._is_the_key(draft, ref)),
                        (f"measure:count of earlier words for {cue.word}", ref.end <= cue.start),
                    )
                    yield Measure(features, draft, Column(thing, COUNT), _COUNTED, ref)
            for owner in (
                (ref.thing, ref.other) if ref.kind != VALUE else (draft.slots[ref.thing].parent, ref.thing)
            ):
                if (
                    owner is not None
                    and owner not in seen
                    and not self._is_passed_over(draft, cue, ref, owner)
                ):
                    seen.add(owner)
                    yield from self._implied(draft, cue, owner, ref, near)

    def _is_passed_over(self, draft: PlanDraft, cue: Cue, ref: Ref, owner: int) -> bool:
        """What was "made on 3 June" has that date, and not whoever made it."""
        is_dated = cue.values and A_YEAR.match(cue.values[0]) and 0 <= cue.start - ref.end <= 1
        if not is_dated or ref.kind != RELATION or owner != max(ref.thing, ref.other or 0):
            return False
        is_verb = self.wording.is_verb(ref.start) or self.wording.words[ref.start].is_light
        return is_verb and any(map(self._schema.is_named, draft.slots[owner].roles))

    def _is_the_key(self, draft: PlanDraft, ref: Ref) -> bool:
        """The top customers "by balance" are not those who have a balance most often."""
        return self.profile(draft, ref.column).look == NUMBER and self.wording.token(ref.start - 1) == "by"

    def _implied(self, draft: PlanDraft, cue: Cue, owner: int, ref: Ref, near: Features) -> Iterator[Measure]:
        """A value that no word names: the price for "cheapest", a price's amount, the year for "in 2016"."""
        slot = draft.slots[owner]
        paths = self._scaled(slot.roles, slot.named)
        if self._counts_things(draft, cue):
            return
        taken = {step for step, _ in draft.edges(owner)}
        is_holder = ref.kind == RELATION and owner == ref.thing and sum(len(path) == 1 for path in paths) == 1
        is_holder = is_holder and ref.sense is not None and self._schema.fan_out(ref.sense.role + 1) < 1.5
        scored = [
            (max(self._about(step, cue) for step in path), path) for path in paths if path[0] not in taken
        ]
        if cue.dimension.of and "date" not in cue.dimension.of and cue.dimension.later == cue.dimension.more:
            # The smallest invoice is not the earliest.
            scored = [
                each for each in scored if self._schema.profile(each[1][-1] ^ 1).look not in (DATE, YEAR)
            ]
        is_said = any(
            each.kind == ATTRIBUTE and not each.spent and self.profile(draft, each.column).scale
            for each in draft.refs
            if each.end == cue.start and cue.values
        )
        scored.sort(key=lambda each: (-each[0], len(each[1]), each[1]))
        for about, path in scored[:_MOST_IMPLIED]:
            grown, at = draft, owner
            for step in path:
                grown, at = grown.grown(at, step, IMPLIED), len(grown.slots)
            holds = is_holder and len(path) == 1
            is_told = bool(cue.dimension.of or cue.unit) and not holds  # what kind of value it must be
            features: Features = [
                *(near if holds else [(f"implied {name}", value) for name, value in near[:1]]),
                ("implied:held", holds),
                ("implied:beside a said one", is_said),
                ("implied", not holds),
                ("implied:about", about * (not holds)),
                ("implied:unlike", max(_FAIRLY_ABOUT - about, 0) * is_told),
                ("implied:behind", scored[0][0] - about),
                ("implied:further", len(path) - 1),
            ]
            if not self._has_other_unit(grown, at, cue):
                yield Measure(
                    features, grown, Column(at), self._schema.profile(path[-1] ^ 1), ref if holds else None
                )

    def _counts_things(self, draft: PlanDraft, cue: Cue) -> bool:
        """The number of "more than 5 sites" is not any value that a site has, as that of "2016 sites" is."""
        is_count = cue.values and not (cue.dimension.of or cue.unit or A_YEAR.match(cue.values[0]))
        return bool(is_count) and any(
            ref.start == cue.end and ref.kind in (CLASS, RELATION) for ref in draft.refs
        )

    def _about(self, step: Role, cue: Cue) -> float:
        """How near a predicate is to what the cue's adjective or unit measures."""
        words = [*(cue.dimension.of or ()), *sorted(spellings_of(cue.unit))]
        is_dated = "date" in words and self._schema.profile(step | 1).look in (DATE, YEAR)
        return max(self._lexicon.nearness(words, step), _DATED * is_dated) if words else 0.0

    def _has_other_unit(self, draft: PlanDraft, thing: int, cue: Cue) -> bool:
        """Nothing converts 2 kg to the grams of "weight g", nor 80,000 to the 80 of "cost (£k)"."""
        role = draft.slots[thing].roles[0]
        words = self._lexicon.term(role & ~1).label.split()
        if any(re.fullmatch(r"\d{4,}", each) for each in cue.values) and not _SCALES.isdisjoint(words):
            return True
        units = UNITS.intersection(words)
        is_age = cue.unit in ("year", "years")
        return bool(cue.unit and units) and not is_age and units.isdisjoint(spellings_of(cue.unit))

    def is_a_measure(self, step: Role) -> bool:
        """Whether it leads to a value that can be ordered, and that is no mere identifier."""
        if step < 0 or step % 2 or not self._schema.profile(step + 1).scale:
            return False
        return "id" not in self._lexicon.term(step).label.split()

    def _scaled_steps(self, roles: tuple[Role, ...], named: frozenset[Role] | None) -> list[tuple[Role, ...]]:
        """To its own values that can be ordered, and to the only such value of a node that it has."""
        schema, found = self._schema, list[tuple[Role, ...]]()
        own = sorted(named) if named is not None else schema.beside(roles[0]) if roles else ()
        for step in own:
            if step < 0 or step % 2 or self._paths.fit(roles, named, step)[0] < 0.1:
                continue
            if self.is_a_measure(step):
                found += [(step,)] * (not self._lexicon.is_an_identifier(step))
            elif (
                not schema.is_literal(step + 1)
                and schema.fan_out(step) < 1.5
                and self._paths.sort(step) != TELLING
            ):
                held = [each for each in schema.beside(step + 1) if self.is_a_measure(each)]
                found += [(step, held[0])] if len(held) == 1 and schema.fan_out(step + 1) < 1.5 else []
        return found
