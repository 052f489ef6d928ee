"""The reasons for which the plan that fits a question best is yet not given as its answer."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from wherefrom.model.plan import AVERAGE, COUNT, MAXIMUM, MINIMUM, SUM
from wherefrom.retrieve.graph.planner.cues import BEYOND, COMPARISON, EXTREME, NOT, TEXT
from wherefrom.retrieve.graph.planner.finishing import CLASSLESS
from wherefrom.retrieve.graph.planner.paths import PLAIN, THROUGH, TO_VALUE
from wherefrom.retrieve.graph.planner.periods import relative_day, unkept_period
from wherefrom.retrieve.graph.planner.quantifiers import is_an_alternative, said_of_all
from wherefrom.retrieve.graph.planner.search import ProposedPlan, Search
from wherefrom.retrieve.graph.planner.senses import ATTRIBUTE, FAIR_GUESS, Sense
from wherefrom.retrieve.graph.planner.subjects import LEFT_OUT
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS, MOST_WORDS, Word

_POOR_GUESS = 0.38  # the cosine between a word and a term
_RELATED = 0.4  # the cosine from which a word may be about one of a plan's terms
_RELATED_VERB = 0.3  # where other words name every step
_NEVER_IGNORED = (COMPARISON, EXTREME, NOT, TEXT, BEYOND)
_FLAWS = {
    "wrong kind": "the closest query gives the wrong kind of value",
    "loose:at a name": "the closest query makes no use of a property that the question speaks of",
    "category:proper name": "the closest query leads from the thing named by a step that no word asks for",
    "owns itself": "the closest query has a relation the other way round",
    "against:owned:before": "the closest query has a relation the other way round",
    "detour": "the closest query gives the facts of another thing than the one named",
    "groups:each is lost": "the closest query does not work out a result for each",
    "loose:name": "the closest query does not compare with the thing named",
    "comparison:names after its operand": "the closest query does not restrict what is compared with",
    "class for a relation": "the closest query does not lead from the thing named to another",
    "where:of something unsaid": "the closest query gives a place that may not be the one asked for",
    "count:joined to another": "the closest query counts only those of each kind that meet the other",
    "unsaid:a meeting": "the closest query joins two things only by something that they have in common",
    "joined by an amount": "the closest query joins two things only by a number that they have in common",
    "counts:amounts": "the closest query counts the numbers that it would have to add up",
    "true:of what is named": "the closest query only makes sure that what is asked about is so",
    "verb for a class": "the closest query has another relation than the one that is asked about",
    "sharing:with nothing": "the closest query has no other thing to compare with",
    LEFT_OUT: "the closest query answers only a part of the question",
    "sharing without a turn": "the closest query does not look for what is shared",
}


def guesses(search: Search, best: ProposedPlan) -> Iterator[Sense]:
    """The words that are only near a term in meaning, and without which the plan would not have it."""
    refs = best.draft.refs
    for ref in refs:
        if ref.sense and ref.sense.is_meant and ref.start != search.wording.asking:
            others = (each.sense for each in refs if each.thing == ref.thing and each is not ref)
            if not any(each and each.fit > ref.sense.fit for each in others):
                yield ref.sense


def doubts(search: Search, best: ProposedPlan) -> Iterator[str]:
    wording, features = search.wording, best.features
    if wording.is_cut:
        yield f"the question has over {MOST_WORDS} words, too many to make a query of"
    words = [wording.words[place] for place in best.draft.skipped]
    # A verb may stand for a step that has no meaning of its own: "the architects who built a bridge".
    has_step = any(slot.unsaid in (PLAIN, THROUGH, TO_VALUE) for slot in best.draft.slots)
    has_step |= any(ref.sense and ref.sense.is_key for ref in best.draft.refs)

    def is_lacking(word: Word) -> bool:
        is_name = any(word.place in each.places and each.whole and each.is_sure for each in search.mentions)
        if word.stands_out or is_name or features.get("unmatched:the only word for what is asked"):
            return True
        if word.place - 1 == wording.asking and features.get(CLASSLESS):
            return False
        if search.names_a_relation(word):
            return search.nearness(word.place, best.draft) < 1
        if wording.is_verb(word.place) and not features.get("unsaid:beside an unmatched word"):
            return not has_step and search.nearness(word.place, best.draft) < _RELATED_VERB
        return search.nearness(word.place, best.draft) < _RELATED

    if lacking := [word.written for word in words if is_lacking(word)]:
        yield f"nothing in the graph's closest query matches {_quoted(lacking)}"
    loose = (
        word for word in wording.words if word.token in ("more", "less", "fewer") and not word.stands_out
    )
    cued = {place for cue in search.cues for place in (*range(cue.start, cue.end), cue.adjective)}
    if word := next((word.written for word in loose if word.place not in cued and not word.is_aside), None):
        yield f"the graph's closest query does not work out {_quoted([word])}"
    if word := _in_place_of_a_head(search, best):
        yield f"nothing in the graph's closest query matches {_quoted([word])}"
    if poor := [
        wording.written(each.start, each.end) for each in guesses(search, best) if each.fit < _POOR_GUESS
    ]:
        yield f"nothing in the graph's closest query matches {_quoted(poor)}"
    for sense in (ref.sense for ref in best.draft.refs if ref.sense and ref.sense.mention):
        if sense.mention and not sense.mention.whole and len(sense.nodes) > 1:
            yield f"{_quoted([wording.written(sense.start, sense.end)])} is a part of several names"
    if unworked := _unworked(search, best, _NEVER_IGNORED):
        yield unworked
    if features.get("against:alike:before", 0) + features.get("against:alike:after", 0) > 0.8:
        yield "the closest query has a relation the other way round"
    yield from (flaw for name, flaw in _FLAWS.items() if features.get(name))
    if word := said_of_all(wording, search.cues, best.draft, search.lexicon.schema):
        yield f"the closest query finds what is so of any, and cannot tell whether of {_quoted([word])}"
    if is_an_alternative(wording, best.draft, search.lexicon.schema):
        yield "the closest query tells whether any of the alternatives is so, and not which"
    is_ranked = best.plan.top or any(each.aggregate in (MINIMUM, MAXIMUM) for each in best.draft.refs)
    if wording.asks == "whether" and is_ranked:
        yield "the closest query cannot tell whether a thing comes first; ask which does"
    if wording.asks == "whether" and features.get("loose:measure"):
        yield "the closest query does not test the total or average that is asked about"
    if word := unkept_period(wording, best.plan, search.lexicon.schema):
        yield f"the closest query does not group by {_quoted([word])}"
    if word := relative_day(wording, best.plan, search.lexicon.schema):
        yield f"the graph's closest query does not work out {_quoted([word])}"
    if word := _contradicted(search, best):
        yield f"the closest query takes {_quoted([word])} of a property that is called the opposite"


def echoed(search: Search, label: str) -> str | None:
    """Who paid INV-7 is not INV-7. `label` is that of a result's only cell."""
    wording = search.wording
    names = {wording.written(min(each.places), max(each.places) + 1).casefold() for each in search.mentions}
    is_echo = wording.asks == "who" and not wording.offers_a_choice and label.casefold() in names
    return "the closest query gives only the thing that is named" if is_echo else None


def left_apart(search: Search, best: ProposedPlan, rows: int) -> str | None:
    """A "total" is idle only before one value or a count, and an "average" only before one stored value."""
    aggregates = {each.aggregate for each in best.plan.columns} - {None}
    kinds = [SUM, AVERAGE] * (rows > 1 and not aggregates) + [AVERAGE] * (COUNT in aggregates)
    return _unworked(search, best, kinds)


def _in_place_of_a_head(search: Search, best: ProposedPlan) -> str | None:
    """The "revenue" of "ticket revenue", where the graph has a ticket price."""
    for ref in best.draft.refs:
        if ref.kind == ATTRIBUTE and ref.sense and not ref.sense.has_head and ref.end in best.draft.skipped:
            is_noun = not (search.wording.is_verb(ref.start) or search.wording.is_verb(ref.end))
            if is_noun and search.nearness(ref.end, best.draft) < FAIR_GUESS:
                return search.wording.words[ref.end].written
    return None


def _contradicted(search: Search, best: ProposedPlan) -> str | None:
    """The "minimum" of "the minimum depth" of a thing that has only a maximum depth."""
    operators = ENGLISH_WORDS["operators"]
    for extreme, ref in pairwise(best.draft.refs if best.features.get("ranks:what is named") else ()):
        if extreme.aggregate in (MINIMUM, MAXIMUM) and ref.sense and ref.kind == ATTRIBUTE:
            opposites = {*operators["most" if extreme.aggregate == MINIMUM else "least"]}
            if opposites.intersection(search.lexicon.term(ref.sense.role).label.split()):
                return search.wording.written(extreme.start, extreme.end)
    return None


def _unworked(search: Search, best: ProposedPlan, kinds: Sequence[str]) -> str | None:
    ignored = (cue for cue in search.cues if cue.start in best.draft.ignored and cue.kind in kinds)
    phrases = [search.wording.written(cue.start, cue.end) for cue in ignored]
    return f"the graph's closest query does not work out {_quoted(phrases)}" if phrases else None


def _quoted(words: Sequence[str]) -> str:
    return ", ".join(f"“{word}”" for word in list(dict.fromkeys(words))[:4])
