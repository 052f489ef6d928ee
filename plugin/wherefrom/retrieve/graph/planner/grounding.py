"""Gives a draft a place for what the next words stand for."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import log

from wherefrom.index.graph.summary import Role
from wherefrom.model.plan import AMONG, Column, Condition
from wherefrom.retrieve.graph.planner.cues import NOT, Cue
from wherefrom.retrieve.graph.planner.drafts import ASIDE, Clause, Move, PlanDraft, Ref, Slot
from wherefrom.retrieve.graph.planner.paths import PLAIN, TO_NAME, TO_VALUE, Path, Paths
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.senses import (
    ATTRIBUTE,
    CATEGORY,
    CLASS,
    RELATION,
    VALUE,
    Features,
    Sense,
)
from wherefrom.retrieve.graph.planner.words import POSSESSIVES, QuestionWords
from wherefrom.vocab import RDF

MOST_THINGS = 10
_HERE = Path((), (), 0.0)
_MOST_CATEGORIES = 4
_SYNONYM = 0.65  # the cosine
_PREPOSITIONS = ("in", "at", "on", "to", "from", "with", "for", "into", "as", "under")
_BE = ("is", "are", "was", "were", "been", "be")


class Grounding:
    def __init__(self, wording: QuestionWords, cues: Sequence[Cue], lexicon: Lexicon, paths: Paths) -> None:
        self._wording, self._lexicon, self._schema, self._paths = wording, lexicon, lexicon.schema, paths
        self._after_than = {cue.than + gap for cue in cues if cue.than is not None for gap in range(4)}
        self.link, self.way, self._joined = cache(self._link), cache(self._way_of), cache(self._joined_by)
        self._turning = (
            "shared" if wording.places("sharing") else "added" if wording.places("adding") else "bare"
        )
        self._lacks = "lacks:whether" if wording.asks == "whether" else "lacks"  # where it only makes a "no"
        self._negates = any(cue.kind == NOT for cue in cues)
        self._same = wording.places("same")

    def moves(self, draft: PlanDraft, sense: Sense) -> Iterator[Move]:
        """The sense's own features are not among those of its moves."""
        if len(draft.slots) >= MOST_THINGS:
            return
        if sense.kind == VALUE and sense.start in self._after_than:
            yield (
                [("name:aside", 1)],
                partial(draft.with_ref, Ref(sense.start, sense.end, VALUE, ASIDE, None, sense)),
            )
        if not draft.slots:
            yield from self._first(draft, sense)
            return
        place = {CLASS: self._class, VALUE: self._value}.get(sense.kind, self._predicate)
        for at, slot in enumerate(draft.slots):
            yield from place(draft, sense, at, slot)

    def is_doer(self, sense: Sense) -> bool:
        """Whether the words are for a relation's subject, as "player" is for that of "plays for"."""
        is_noun = self._wording.token(sense.end - 1).removesuffix("s").endswith(("er", "or"))
        return is_noun and not (sense.is_meant or self._lexicon.term(sense.role).object_acts)

    def _first(self, draft: PlanDraft, sense: Sense) -> Iterator[Move]:
        draft = draft._replace(slots=(Slot(),))
        if sense.kind == CLASS:
            yield [], partial(_as_member, draft, sense, 0, _HERE)
        elif sense.kind != VALUE:
            # The root is what a negation is said of, so either end of a property may have to be it.
            is_name = self._negates and not self._schema.profile(sense.role + 1).scale
            for near in (sense.role, sense.role + 1)[: 1 + (sense.kind == RELATION or is_name)]:
                yield [("first:object", near % 2)], partial(_with_edge, draft, sense, 0, _HERE, near)
        else:
            yield [("first:name", 1)], partial(_as_named, draft, sense, 0, _HERE)
            for path, features in self._categories(sense):
                yield features, partial(_as_category, draft, sense, 0, _HERE, path)

    def _categories(self, sense: Sense) -> list[tuple[Path, Features]]:
        """A name may stand for all that has it as a value: "the cheapest encoder", "who is in Leeds"."""
        schema, found = self._schema, []
        is_proper = self._wording.words[sense.start].capital and not self._is_after_a_preposition(sense.start)
        if self._wording.token(sense.end) == "s":  # an owner is no category
            return []
        arriving = [role for role in sense.roles if role >= 0 and role % 2 and schema.term(role) != RDF.type]
        for role in sorted(arriving, key=lambda role: (-schema.nodes(role ^ 1), role))[:_MOST_CATEGORIES]:
            sorts_things = (
                self._lexicon.nearness(("category", "type", "instance", "class", "kind"), role) == 1
            )
            features: Features = [
                ("category", 1),
                ("category:by type", sorts_things),
                ("category:literal", schema.is_literal(role)),
                ("category:proper name", is_proper and not (sorts_things or schema.is_literal(role))),
            ]
            sort = PLAIN if sorts_things else TO_VALUE if schema.is_literal(role) else TO_NAME
            found.append((Path((role ^ 1,), (sort,), 0.0), features))
        return found

    def _is_had(self, sense: Sense) -> bool:
        """As the owner is in "has no owner" and "with an owner"."""
        before = [self._wording.token(sense.start - back) for back in (1, 2)]
        is_noun = before[0] in ("a", "an", "no", "any") and not self._wording.is_verb(sense.end - 1)
        return is_noun and before[1] in ("has", "have", "had", "with", "without") and not sense.is_key

    def _is_after_a_preposition(self, place: int) -> bool:
        return self._wording.token(place - 1 - (self._wording.token(place - 1) == "the")) in _PREPOSITIONS

    def _class(self, draft: PlanDraft, sense: Sense, at: int, slot: Slot) -> Iterator[Move]:
        fit, lacks = self._paths.fit(slot.roles, slot.named, sense.role)
        if fit and not lacks:
            how = "again" if slot.kind is not None else "of name" if slot.named else "same"
            features = [*self._joining(draft, sense, at, how), ("misfit", -log(fit))]
            yield features, partial(_as_member, draft, sense, at, _HERE)
        for path in self._paths.between(slot.roles, slot.named, sense.role):
            yield self._along(draft, sense, at, path), partial(_as_member, draft, sense, at, path)

    def _predicate(self, draft: PlanDraft, sense: Sense, at: int, slot: Slot) -> Iterator[Move]:
        paths = self._paths
        if slot.parent is not None and slot.step & ~1 == sense.role:
            last = draft.refs[-1]
            continues = {last.thing, last.other} == {at, slot.parent} and last.kind == sense.kind
            how = "confirms" if slot.unsaid else "continues" if continues else "again"
            features = self._joining(draft, sense, slot.parent if slot.unsaid else at, how)
            if any(ref.start == self._wording.asking and ref.thing == at for ref in draft.refs):
                features.append(("bears out what is asked", 1))
            if slot.unsaid:
                toward = draft.between(at, max(last.thing, 0))
                features += [
                    (f"unsaid:{slot.unsaid}", -1),
                    *self.way(sense, slot.step ^ (slot.parent not in toward), True),
                ]
            yield features, partial(_confirmed, draft, sense, at)
        for near in (sense.role, sense.role + 1):
            is_literal = self._schema.is_literal(near)
            fit, lacks = paths.fit(slot.roles, slot.named, near)
            if fit and not (is_literal and lacks):
                features = [
                    *self._joining(draft, sense, at, "same"),
                    ("misfit", -log(fit)),
                    (self._lacks, lacks),
                ]
                features += self._turn(draft, at, near, is_said=True) + self._entering(draft, sense, near)
                yield features, partial(_with_edge, draft, sense, at, _HERE, near)
            for path in () if is_literal else paths.between(slot.roles, slot.named, near):
                features = self._along(draft, sense, at, path) + self._entering(draft, sense, near)
                features += [("turn", 1), (f"turn:{self._turning}", 1)] * (path.steps[-1] ^ 1 == near)
                yield features, partial(_with_edge, draft, sense, at, path, near)

    def _value(self, draft: PlanDraft, sense: Sense, at: int, slot: Slot) -> Iterator[Move]:
        paths = self._paths
        fits = [paths.fit((), sense.roles, role) for role in slot.roles]
        lacking = sum(lacks for _, lacks in fits)
        is_literal = any(map(self._schema.is_literal, slot.roles))
        if fits and all(fit for fit, _ in fits) and not (lacking and is_literal):
            misfit = -log(min(fit for fit, _ in fits))
            how = "or" if slot.named else "same"
            features = [*self._joining(draft, sense, at, how), ("misfit", misfit), (self._lacks, lacking)]
            yield features, partial(_as_named, draft, sense, at, _HERE)
        elif slot.named and not fits and any(role < 0 for role in slot.named & sense.roles):
            # Names that come before all that is said of them: "what do A and B weigh".
            yield self._joining(draft, sense, at, "or"), partial(_as_named, draft, sense, at, _HERE)
        for path in paths.between(slot.roles, slot.named, sense.roles):
            features = self._along(draft, sense, at, path)
            features.append(("unsaid:named next", self._is_named_at(sense.end, path.steps[-1])))
            yield features, partial(_as_named, draft, sense, at, path)
            if path.steps[-1] % 2 == 0 and len(path.steps) > 1:
                features = [*features, ("category:later", 1)]
                yield features, partial(_as_category, draft, sense, at, _without_last(path), _last_of(path))

    def _is_named_at(self, place: int, step: Role) -> bool:
        """As in "the Vertigo director", where the word for a step comes after the name."""
        place += self._wording.token(place) == "s"
        likes = self._lexicon.like(self._wording.token(place)) if self._wording.token(place) else {}
        return any(each in likes for name in self._lexicon.term(step & ~1).names for each in name)

    def _entering(self, draft: PlanDraft, sense: Sense, near: Role) -> Features:
        """For the end of a predicate that lies towards the words before it."""
        features = self.way(sense, near, True)
        if sense.kind != RELATION:
            return features
        is_verb = self._wording.is_verb(sense.start)
        sort = "key" if self._lexicon.term(sense.role).is_plain else "verb" if is_verb else "noun"
        link = self.link(draft.refs[-1].end, sense.start)
        return [*features, (f"{sort} entered at its {'object' if near % 2 else 'subject'} by {link}", 1)]

    def _along(self, draft: PlanDraft, sense: Sense, at: int, path: Path) -> Features:
        features = self._joining(draft, sense, at, "new")
        features += ((f"unsaid:{sort}", 1) for sort in path.sorts)
        features += (
            ("misfit", path.misfit),
            ("unsaid:further", len(path.steps) - 1),
            ("unsaid:rare", path.rarity),
        )
        return features + self._turn(draft, at, path.steps[0], is_said=False)

    def _turn(self, draft: PlanDraft, at: int, step: Role, *, is_said: bool) -> Features:
        """For a step that the thing has already: "the other films of its director", "both A and B"."""
        others = [other for own, other in draft.edges(at) if own == step]
        if not others:
            return []
        both_named = draft.slots[others[0]].named is not None and not is_said
        if (shared := self._shared(draft)) and shared.thing == at:
            return [("turn:where it is shared", 1), ("turn:again", len(others) > 1)]
        if both_named or self._schema.is_literal(step ^ 1):
            return [("twice", 1), ("twice:single", self._schema.widest(step) == 1)]
        return [
            ("turn", 1),
            (f"turn:{'bare' if self._same else self._turning}", 1),
            ("turn:again", len(others) > 1),
            ("turn:said", is_said),
            ("turn:single", self._schema.widest(step) == 1),
        ]

    def _shared(self, draft: PlanDraft) -> Ref | None:
        """The words after "the same" or "share"."""
        return next((ref for ref in draft.refs for place in self._same if 0 < ref.start - place <= 3), None)

    def _joining(self, draft: PlanDraft, sense: Sense, at: int, how: str) -> Features:
        """What the words between this sense and the last say about how the two are joined."""
        last = draft.refs[-1]
        near = "it" if at == last.thing else "its other" if at == last.other else "earlier"
        link = self.link(last.end, sense.start)
        features = [*self._joined(last.sort, link, sense.sort, how, near)]
        if near == "earlier" and at == draft.refs[0].thing:
            features += (f"{sense.sort}:{how} at the first", 1), (f"{link} {sense.sort} at the first", 1)
        said = (ref for ref in draft.refs if ref.sense and self._is_same_word(ref.start, sense.start))
        if (before := next(said, None)) and before.sense and sense.kind != VALUE:
            is_same = self._lexicon.term(before.sense.role).label == self._lexicon.term(sense.role).label
            features.append((f"word again:{'same' if is_same else 'other'} term", 1))
        if (
            how != "new"
            and last is self._shared(draft)
            and sense.kind in (CLASS, VALUE)
            and link in ("with", "of", "as")
        ):
            features.append(("sharing:with itself", 1))
        kinds = {last.kind: last.sense, sense.kind: sense}
        if kinds.keys() == {CLASS, VALUE} and how in ("same", "of name") and link in ("of", "s"):
            noun = kinds[CLASS]  # "the daughter of Ann" is not Ann, though both are people
            features.append(("class for a relation", bool(noun and noun.fit < _SYNONYM)))
        asked = draft.refs[0].sense if draft.refs[0].start == self._wording.asking else None
        if asked and sense.kind != VALUE and not sense.is_meant and how in ("same", "new"):
            # In "where was she born", "born" is of the place of birth, and not of a date beside it.
            word = [self._wording.token(sense.start)]
            features.append(("passes what is asked", self._lexicon.nearness(word, asked.role) == 1))
        if sense.is_meant:
            features += (f"meant:{sense.sort} {how}", 1), (f"meant:{how} cosine", sense.fit)
        elif last.sense and last.sense.is_meant and how in ("again", "continues") and last.end == sense.start:
            features.append((f"meant:before its {sense.kind}", 1))
        if (
            last.kind == RELATION
            and last.sense
            and last.other is not None
            and how not in ("continues", "again")
        ):
            # It lies on the side of the object if the way to the subject leads through that.
            on_object_side = last.thing in draft.between(at, last.other)
            features += self.way(last.sense, last.sense.role + on_object_side, False)
        return features

    def _is_same_word(self, one: int, other: int) -> bool:
        return self._wording.words[one].stem == self._wording.words[other].stem

    def _joined_by(self, last: str, link: str, kind: str, how: str, near: str) -> Features:
        names = "", f" at {near}", f" by {link}"
        return [*((f"{kind}:{how}{name}", 1) for name in names), (f"{last} {link} {kind}:{how} at {near}", 1)]

    def _link(self, start: int, end: int) -> str:
        """The function word or mark that tells most about the words between two places."""
        words = self._wording.words
        between = [word.token for word in words[start:end]]
        gaps = "".join(word.gap for word in words[start : end + 1])
        if any(word.opens for word in words[start : end + 1]):
            return "."
        for telling in (
            "or",
            "and",
            "s",
            "whose",
            "of",
            "by",
            "with",
            "each",
            "who",
            "that",
            "which",
            *_PREPOSITIONS,
        ):
            if telling in between and len(between) <= 4:
                return telling
        if "," in gaps and len(between) <= 1:
            return ","
        if len(between) > 2:
            return "…"
        return "is" if any(each in _BE for each in between) else "word" if between else "nothing"

    def _way_of(self, sense: Sense, end: Role, is_before: bool) -> Features:
        """Whether the wording puts this end of a relation on that side of its word: before it, or after."""
        if sense.kind != RELATION:
            return []
        token, object_acts = self._wording.token, self._lexicon.term(sense.role).object_acts
        after, word = token(sense.end), self._wording.words[sense.end - 1]
        is_stative = after in _PREPOSITIONS or (
            not after and any(each in _BE for each in self._wording.tokens)
        )
        if after == "by":
            form, subject_first = "passive", object_acts
        elif token(sense.start - 1) in ("s", *POSSESSIVES) or self._is_had(sense):
            form, subject_first = "owned", object_acts
        elif after == "of":
            form, subject_first = "of", not object_acts
        elif is_stative and not word.token.endswith("s"):
            form, subject_first = "stative", True
        else:
            form, subject_first = "plain" if after else "last", not object_acts
        if (end == sense.role) == (subject_first == is_before):
            return []
        side = "before" if is_before else "after"
        alike = self._paths.are_alike(sense.role)
        return [
            (f"against:{'key ' * sense.is_key}{form}:{side}", 1),
            (f"against:alike:{side}", alike * sense.fit),
        ]


def _without_last(path: Path) -> Path:
    return Path(path.steps[:-1], path.sorts[:-1], 0.0)


def _last_of(path: Path) -> Path:
    return Path(path.steps[-1:], path.sorts[-1:], 0.0)


def _walked(draft: PlanDraft, at: int, path: Path) -> tuple[PlanDraft, int]:
    for step, sort in zip(path.steps, path.sorts, strict=True):
        draft, at = draft.grown(at, step, sort), len(draft.slots)
    return draft, at


def _as_member(draft: PlanDraft, sense: Sense, at: int, path: Path) -> PlanDraft:
    draft, at = _walked(draft, at, path)
    slot = draft.slots[at]
    if sense.role not in slot.roles:
        draft = draft.with_slot(
            at,
            slot._replace(
                kind=sense.role if slot.kind is None else slot.kind, roles=(*slot.roles, sense.role)
            ),
        )
    return draft.with_ref(Ref(sense.start, sense.end, CLASS, at, None, sense))


def _with_edge(draft: PlanDraft, sense: Sense, at: int, path: Path, near: Role) -> PlanDraft:
    draft, at = _walked(draft, at, path)
    return _confirmed(draft.grown(at, near), sense, len(draft.slots))


def _confirmed(draft: PlanDraft, sense: Sense, child: int) -> PlanDraft:
    slot = draft.slots[child]
    assert slot.parent is not None
    thing, other = (child, slot.parent) if slot.step == sense.role else (slot.parent, child)
    kind = ATTRIBUTE if sense.kind == ATTRIBUTE else RELATION
    said = draft.with_slot(child, slot._replace(unsaid=None)) if slot.unsaid else draft
    return said.with_ref(Ref(sense.start, sense.end, kind, thing, other, sense))


def _as_named(draft: PlanDraft, sense: Sense, at: int, path: Path, ref: Ref | None = None) -> PlanDraft:
    draft, at = _walked(draft, at, path)
    slot, column = draft.slots[at], Column(at)
    earlier = next((each for each in draft.clauses if each.alternatives[0].column == column), None)
    operand = earlier.alternatives[0].operand if earlier else ()
    assert isinstance(operand, tuple)
    clause = Clause(sense.start, (Condition(column, AMONG, tuple(dict.fromkeys((*operand, *sense.nodes)))),))
    draft = draft._replace(clauses=(*(each for each in draft.clauses if each is not earlier), clause))
    draft = draft.with_slot(at, slot._replace(named=sense.roles | (slot.named or frozenset())))
    return draft.with_ref(ref or Ref(sense.start, sense.end, VALUE, at, None, sense))


def _as_category(draft: PlanDraft, sense: Sense, at: int, path: Path, last: Path) -> PlanDraft:
    draft, at = _walked(draft, at, path)
    return _as_named(
        draft, sense, at, last, Ref(sense.start, sense.end, CATEGORY, at, len(draft.slots), sense)
    )
