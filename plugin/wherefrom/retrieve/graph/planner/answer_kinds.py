"""Whether a draft shows the kind of value that "who", "when", "where" or "how many" asks for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from wherefrom.index.graph.summary import BOOLEAN, DATE, NUMBER, YEAR
from wherefrom.index.graph.terms import node_of
from wherefrom.model.plan import COUNT, Column
from wherefrom.retrieve.graph.planner.cues import Cue
from wherefrom.retrieve.graph.planner.drafts import PlanDraft, Ref
from wherefrom.retrieve.graph.planner.measures import Measures
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon, root
from wherefrom.retrieve.graph.planner.senses import CLASS
from wherefrom.retrieve.graph.planner.truths import is_truth
from wherefrom.retrieve.graph.planner.value_kinds import FIRM, PERSON
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS, UNITS, spellings_of
from wherefrom.vocab import RDF

CLASSLESS = "unmatched:a kind of thing, where the graph has no kinds"  # as in "which ship"
_PLACES = ENGLISH_WORDS["stand_ins"]["where"].split()
_ALIKE = 0.45
_AGENTS = ENGLISH_WORDS["stand_ins"]["who"].split()
_A_PERSON, _A_FIRM = 0.5, 0.6


class AnswerKinds:
    def __init__(self, measures: Measures, cues: Sequence[Cue], lexicon: Lexicon) -> None:
        self._measures, self._lexicon, self._schema = measures, lexicon, lexicon.schema
        self._wording = wording = measures.wording
        units = (unit for before, unit in pairwise(wording.tokens) if before in ("in", "many"))
        self._units = {each for unit in units for each in spellings_of(unit)}
        self._asks_how_many = any(
            cue.kind == COUNT and cue.start == wording.asking and wording.token(cue.start) == "how"
            for cue in cues
        )

    def features(self, draft: PlanDraft) -> Iterator[tuple[str, float]]:
        asks = self._wording.asks
        yield f"{asks}:of something unsaid", any(self._says_more(draft, ref) for ref in draft.refs)
        if asks == "what" and (self._wording.asking or 0) + 1 in draft.skipped:
            yield CLASSLESS, self._shows_no_class(draft)
        if self._asks_how_many and draft.columns:
            amounts = (
                each.aggregate or self._measures.profile(draft, each).literal for each in draft.columns
            )
            yield "wrong kind", not any(amounts)
        yield "another unit", bool(self._units) and self._has_another_unit(draft)
        if asks in ("what", "") and len(draft.columns) == 1 and not draft.columns[0].aggregate:
            shown = self._measures.profile(draft, draft.columns[0])
            look = BOOLEAN if is_truth(shown) else shown.look
            word = "" if self._wording.asking is None else self._wording.token(self._wording.asking)
            yield f"shown:{look} for {word or 'a request'}", look in (BOOLEAN, NUMBER, DATE)
        if asks not in ("who", "when", "where", "how") or not draft.columns:
            return
        looks = [self._measures.profile(draft, each).look for each in draft.columns]
        if asks == "when":
            yield "wrong kind", not {DATE, YEAR} & {*looks}
        elif asks == "how":
            holds = (
                not self._schema.is_named(draft.slots[draft.columns[0].thing].roles[0])
                if draft.slots[1:]
                else False
            )
            is_value = any(self._measures.profile(draft, each).literal for each in draft.columns)
            is_much = self._wording.token((self._wording.asking or 0) + 1) == "much"
            yield "wrong kind", {*looks} <= ({BOOLEAN, DATE} if is_much else {BOOLEAN})
            yield "wrong kind", is_much and all(self._is_in_words(draft, each) for each in draft.columns)
            yield "wrong kind", not (is_value or holds or NUMBER in looks or self._has_a_number(draft))
        elif {*looks} <= {NUMBER, YEAR, DATE, BOOLEAN}:
            yield "wrong kind", 1
        elif not self._lexicon.knows_meanings:  # so nothing tells people from places
            yield "who:a value", asks == "who" and self._measures.profile(draft, draft.columns[0]).literal
        elif asks == "where":
            yield "wrong kind", self._like_a_place(draft, draft.columns[0].thing) < _ALIKE
        else:
            yield "who:a value", self._measures.profile(draft, draft.columns[0]).literal
            person, firm = (self._like([each], draft, draft.columns[0].thing) for each in _AGENTS)
            yield "who:no agent", 1 - max(person, firm)
            yield "wrong kind", self._lexicon.is_one_table and person < _A_PERSON and firm < _A_FIRM

    def _has_another_unit(self, draft: PlanDraft) -> bool:
        """Nothing converts what is shown to the unit of "in dollars" or "how many miles"."""
        labels = (label for each in draft.columns for label in self._measures.labels(draft, each.thing))
        own = UNITS.intersection(" ".join(labels).split())
        return bool(own) and self._units.isdisjoint(own)

    def _is_in_words(self, draft: PlanDraft, column: Column) -> bool:
        profile = self._measures.profile(draft, column)
        values = (node_of(key).value for key in profile.examples)
        return profile.literal and not (profile.scale or any(map(str.isdigit, "".join(values))))

    def _shows_no_class(self, draft: PlanDraft) -> bool:
        """Whether it shows only nodes that are of no class, and words ask for all steps to those."""
        schema = self._schema
        said = {slot.step // 2 for slot in draft.slots[1:] if not slot.unsaid}
        is_said = all(slot.step // 2 in said for slot in draft.slots[1:])
        if len(draft.columns) != 1 or draft.columns[0].aggregate or not is_said:
            return False
        roles = draft.slots[draft.columns[0].thing].roles
        is_typed = any(
            each < 0 or schema.term(each) == RDF.type for role in roles for each in schema.beside(role)
        )
        return not (is_typed or any(map(schema.is_literal, roles)))

    def _says_more(self, draft: PlanDraft, ref: Ref) -> bool:
        """Whether "where" or "when" alone was taken for a property such as "birth place"."""
        if not ref.sense or ref.start != self._wording.asking or ref.kind == CLASS:
            return False
        if any(each.thing == ref.thing and each is not ref for each in draft.refs):
            return False
        plain = {
            root(each) for each in ENGLISH_WORDS["stand_ins"].get(self._wording.token(ref.start), "").split()
        }
        term = self._lexicon.term(ref.sense.role)
        return not any((plain | term.owners).issuperset(name) for name in term.names)

    def _has_a_number(self, draft: PlanDraft) -> bool:
        roles = draft.slots[draft.columns[0].thing].roles
        return bool(roles) and len(self._schema.properties(roles[0], NUMBER)) == 1

    def _like_a_place(self, draft: PlanDraft, thing: int) -> float:
        if any(label.endswith((" in", " at", " on")) for label in self._measures.labels(draft, thing)):
            return 1.0
        place = self._like(_PLACES, draft, thing)
        return place if place >= self._like(_AGENTS, draft, thing) else 0.0

    def _like(self, words: Sequence[str], draft: PlanDraft, thing: int) -> float:
        """By its class, by a predicate that leads to it or to things like it, or by its own name."""
        schema, lexicon, own = self._schema, self._lexicon, draft.slots[thing].roles
        beside = [each for role in own[:1] for each in schema.beside(role) if schema.share(role, each) > 0.5]
        roles = (
            role
            for role in (*own, *beside)
            if role < 0
            or role % 2
            or (
                lexicon.is_naming(role)
                and lexicon.kind_of(role) in (PERSON, FIRM)
                and schema.widest(role + 1) == 1
            )
        )
        return max((lexicon.nearness(words, role) for role in roles), default=0.0)
