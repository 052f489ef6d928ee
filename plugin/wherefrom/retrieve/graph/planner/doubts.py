"""The reasons for which the plan that fits a question best is yet not given as its answer."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from wherefrom.language.english import PREPOSITIONS
from wherefrom.model.plan import AVERAGE, COUNT, MAXIMUM, MINIMUM, SUM
from wherefrom.retrieve.graph.planner.answer_kinds import CLASSLESS
from wherefrom.retrieve.graph.planner.cues import BEYOND, COMPARISON, EXTREME, NOT, TEXT
from wherefrom.retrieve.graph.planner.fit import guesses
from wherefrom.retrieve.graph.planner.misreadings import misreadings
from wherefrom.retrieve.graph.planner.paths import PLAIN, TELLING, THROUGH, TO_NAME, TO_VALUE
from wherefrom.retrieve.graph.planner.periods import relative_day, unkept_period
from wherefrom.retrieve.graph.planner.quantifiers import is_an_alternative, said_of_all
from wherefrom.retrieve.graph.planner.remarks import asking_clause, background, conditions
from wherefrom.retrieve.graph.planner.search import ProposedPlan, Search
from wherefrom.retrieve.graph.planner.senses import (
    ATTRIBUTE,
    CATEGORY,
    CLASS,
    POOR_GUESS,
    RELATED_VERB,
    RELATION,
    VALUE,
    Sense,
)
from wherefrom.retrieve.graph.planner.subjects import LEFT_OUT
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS, MOST_WORDS, Word

_SURE = 2.0  # the judge's log odds from which a plan may leave common words unaccounted for
_SYNONYM = 0.62
_RELATED = 0.4  # the cosine from which a word may be about one of a plan's terms
_NEVER_IGNORED = (COMPARISON, EXTREME, NOT, TEXT, BEYOND)
_OF_WORDING = "detour", "loose:at a name"  # flaws that a judge who is sure overrules
_FLAWS = {
    "wrong kind": "the closest query gives the wrong kind of value",
    "another unit": "the closest query gives another unit than the one that is asked for",
    "loose:at a name": "the closest query makes no use of a property that the question speaks of",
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
    "counts:the owners of a guess": "the closest query counts other things than those that are asked about",
    "counts:amounts": "the closest query counts the numbers that it would have to add up",
    "true:of what is named": "the closest query only makes sure that what is asked about is so",
    "verb for a class": "the closest query has another relation than the one that is asked about",
    "sharing:with nothing": "the closest query has no other thing to compare with",
    LEFT_OUT: "the closest query answers only a part of the question",
    "loose:compared with": "the closest query does not compare one value with another",
    "not:of each that shares it": "the closest query finds what is not so of some row, and not of any",
    "true:a guess": "the closest query cannot tell whether the question wants what is true or what is false",
    "sum:of a rate": "the closest query adds up numbers that are each for one unit",
    "counts:rows that have a quantity": "the closest query counts rows, and not the quantities in them",
    "show:the kind for the thing": "the closest query gives the kinds of the things that are asked for",
    "sharing without a turn": "the closest query does not look for what is shared",
}


def doubts(search: Search, best: ProposedPlan) -> Iterator[str]:
    wording, features = search.wording, best.features
    if wording.is_cut:
        yield f"the question has over {MOST_WORDS} words, too many to make a query of"
    yield from _of_words(search, best)
    if unworked := _unworked(search, best, _NEVER_IGNORED):
        yield unworked
    if features.get("against:alike:before", 0) + features.get("against:alike:after", 0) > 0.8:
        yield "the closest query has a relation the other way round"
    waived = _OF_WORDING if _is_vouched_for(best) else ()
    yield from (flaw for name, flaw in _FLAWS.items() if features.get(name) and name not in waived)
    yield from _of_what_is_shown(search, best)
    yield from misreadings(search, best)
    yield from _of_other_sentences(search, best)
    yield from _of_what_no_plan_says(search, best)


def _is_vouched_for(best: ProposedPlan) -> bool:
    return best.verdict is not None and best.verdict >= _SURE


def may_pass_over(search: Search, best: ProposedPlan) -> bool:
    """A name is never idle, nor a word of a clause beside the question's own, which may be a condition."""
    if not _is_vouched_for(best):
        return False
    words = search.wording.words
    own = asking_clause(words)
    return all(place in own and not _is_a_name(search, words[place]) for place in best.draft.skipped)


def _of_words(search: Search, best: ProposedPlan) -> Iterator[str]:
    wording = search.wording
    if not may_pass_over(search, best) and (lacking := unaccounted(search, best)):
        yield f"nothing in the graph's closest query matches {quoted(lacking)}"
    loose = (
        word for word in wording.words if word.token in ("more", "less", "fewer") and not word.stands_out
    )
    if word := next(
        (word.written for word in loose if word.place not in search.cued and not word.is_aside), None
    ):
        yield f"the graph's closest query does not work out {quoted([word])}"
    for sense in (ref.sense for ref in best.draft.refs if ref.sense and ref.sense.mention):
        if sense.mention and not sense.mention.whole and len(sense.nodes) > 1:
            yield f"{quoted([wording.written(sense.start, sense.end)])} is a part of several names"


def unaccounted(search: Search, best: ProposedPlan) -> list[str]:
    """The words that the plan passes over, or else those that it takes for a term far from them."""
    wording, features = search.wording, best.features
    # A verb may stand for a step that has no meaning of its own: "the architects who built a bridge".
    has_step = any(slot.unsaid in (PLAIN, THROUGH, TO_VALUE) for slot in best.draft.slots)
    has_step |= any(ref.sense and ref.sense.is_key for ref in best.draft.refs)

    def is_lacking(word: Word) -> bool:
        if _is_a_name(search, word) or features.get("unmatched:the only word for what is asked"):
            return True
        is_added = any(cue.end == word.place and cue.kind in (SUM, AVERAGE) for cue in search.cues)
        if is_added and wording.token(word.place + 1) in PREPOSITIONS:  # "the total reserve on"
            return search.nearness(word.place, best.draft) < _SYNONYM
        if word.place - 1 == wording.asking and features.get(CLASSLESS):
            return False
        if search.names_a_relation(word):
            return search.nearness(word.place, best.draft) < 1
        if wording.is_verb(word.place) and not features.get("unsaid:beside an unmatched word"):
            return not has_step and search.nearness(word.place, best.draft) < RELATED_VERB
        return search.nearness(word.place, best.draft) < _RELATED

    words = (wording.words[place] for place in best.draft.skipped)
    poor = (each for each in guesses(search, best) if each.fit < _least_fit(search, best, each))
    lacking = [word.written for word in (*filter(is_lacking, words), *_unmet_deed(search, best))]
    return lacking or [wording.written(each.start, each.end) for each in poor]


def _is_a_name(search: Search, word: Word) -> bool:
    return word.stands_out or any(
        (word.place in each.places and each.whole and each.is_sure) or each.is_only(word.place)
        for each in search.mentions
    )


def _unmet_deed(search: Search, best: ProposedPlan) -> Iterator[Word]:
    """A light verb is no longer light where nothing else says which people are meant: "who owns it"."""
    wording, draft = search.wording, best.draft
    shown = [ref for ref in draft.refs if ref.column in draft.columns]
    if best.features.get("who:of something unsaid") and len(shown) == 1:
        after = wording.words[shown[0].end : shown[0].end + 1]
        yield from (word for word in after if not word.is_function and word.place not in draft.taken())


def _least_fit(search: Search, best: ProposedPlan, guess: Sense) -> float:
    """In a table, a word that is taken for its rows changes nothing, so it is as good as passed over."""
    is_focus = search.wording.token(guess.start - 1) in ("which", "what", "many")
    is_idle = guess.kind == CLASS and search.lexicon.is_one_table and not is_focus
    return _SYNONYM if is_idle else POOR_GUESS


def _of_other_sentences(search: Search, best: ProposedPlan) -> Iterator[str]:
    wording, draft = search.wording, best.draft
    stated = background(wording.words)
    names = (ref for ref in draft.refs if ref.start in stated and ref.kind in (VALUE, CATEGORY))
    if told := [wording.written(ref.start, ref.end) for ref in names]:
        yield f"{quoted(told)} may be no part of the question; ask the question alone"
    for places in conditions(wording.words):
        if not any(each.start in places for each in draft.clauses):
            yield f"the closest query makes no condition of “{wording.written(places.start, places.stop)}”"


def _of_what_no_plan_says(search: Search, best: ProposedPlan) -> Iterator[str]:
    wording, features = search.wording, best.features
    if word := said_of_all(wording, search.cues, best.draft, search.lexicon.schema):
        yield f"the closest query finds what is so of any, and cannot tell whether of {quoted([word])}"
    if is_an_alternative(wording, best.draft, search.lexicon.schema):
        yield "the closest query tells whether any of the alternatives is so, and not which"
    is_ranked = best.plan.top or any(each.aggregate in (MINIMUM, MAXIMUM) for each in best.draft.refs)
    if wording.asks == "whether" and is_ranked:
        yield "the closest query cannot tell whether a thing comes first; ask which does"
    if wording.asks == "whether" and features.get("loose:measure"):
        yield "the closest query does not test the total or average that is asked about"
    if word := unkept_period(wording, best.plan, search.lexicon.schema):
        yield f"the closest query does not group by {quoted([word])}"
    if word := relative_day(wording, best.plan, search.lexicon.schema):
        yield f"the graph's closest query does not work out {quoted([word])}"


def _of_what_is_shown(search: Search, best: ProposedPlan) -> Iterator[str]:
    wording, features = search.wording, best.features
    if _is_any_place_near(search, best):
        yield _FLAWS["where:of something unsaid"]
    if _shows_another_kind(search, best):
        yield _FLAWS["wrong kind"]
    first = best.draft.refs[0]
    if features.get("show:subject of attribute") and first.sense and first.sense.is_meant:
        opening = wording.tokens[wording.asking or 0 : first.start]
        if opening[:1] == ("what",) and opening[-1] == "the" and first.thing in best.draft.tested():
            yield f"the closest query does not give {quoted([wording.written(first.start, first.end)])}"
    is_another_deed = features.get("skip:light term") or features.get("loose:relation verb")
    is_unsaid = features.get("when:of something unsaid") and is_another_deed
    if is_unsaid or (
        wording.asks == "where"
        and features.get("meant:is a term")
        and features.get("meant:verb for attribute")
    ):
        yield "the closest query gives the time or place of something else"
    if word := _contradicted(search, best):
        yield f"the closest query takes {quoted([word])} of a property that is called the opposite"


def names_nobody(search: Search, best: ProposedPlan, labels: Sequence[str]) -> str | None:
    """Who paid INV-7 is not INV-7, nor any other code. `labels` are of the only column for a "who"."""
    wording = search.wording
    shown = best.plan.columns[0].thing
    is_said = any(ref.kind in (ATTRIBUTE, RELATION) and ref.thing == shown for ref in best.draft.refs)
    if not is_said and all(any(map(str.isdigit, label)) for label in labels):
        return "the closest query gives codes or numbers, and no names"
    names = {wording.written(min(each.places), max(each.places) + 1).casefold() for each in search.mentions}
    is_echo = not wording.offers_a_choice and {*map(str.casefold, labels)} <= names
    return "the closest query gives only the thing that is named" if is_echo else None


def left_apart(search: Search, best: ProposedPlan, rows: int) -> str | None:
    """A "total" is idle only before one value or a count, and an "average" only before one stored value."""
    aggregates = {each.aggregate for each in best.plan.columns} - {None}
    kinds = [SUM, AVERAGE] * (rows > 1 and not aggregates) + [AVERAGE] * (COUNT in aggregates)
    return _unworked(search, best, kinds)


def _is_any_place_near(search: Search, best: ProposedPlan) -> bool:
    """Where a firm is, is not a site that has it as a supplier."""
    draft = best.draft
    if search.wording.asks != "where" or len(draft.slots) != 2 or len(draft.columns) != 1:
        return False
    (step, _), *_ = draft.edges(draft.columns[0].thing)
    return step % 2 == 0 and draft.slots[1].unsaid in (TELLING, TO_NAME)


def _shows_another_kind(search: Search, best: ProposedPlan) -> bool:
    """Which books is not answered by authors."""
    draft, wording = best.draft, search.wording
    focus = next(
        (ref for ref in draft.refs if ref.kind == CLASS and wording.token(ref.start - 1) == "which"), None
    )
    if not (focus and focus.sense and focus.start - 1 == wording.asking and len(draft.columns) == 1):
        return False
    shown = draft.slots[draft.columns[0].thing]
    is_other = focus.sense.role not in shown.roles and draft.columns[0].thing != focus.thing
    return (
        is_other and not any(map(search.lexicon.schema.is_literal, shown.roles)) and not focus.sense.is_meant
    )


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
    return f"the graph's closest query does not work out {quoted(phrases)}" if phrases else None


def quoted(words: Sequence[str]) -> str:
    return ", ".join(f"“{word}”" for word in list(dict.fromkeys(words))[:4])
