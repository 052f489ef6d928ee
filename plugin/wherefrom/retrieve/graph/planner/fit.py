"""How closely the best plan fits the question's words. The scorer's weights say what each sign is worth."""

import re
from collections.abc import Iterator

from wherefrom.language.words import STOP_WORDS
from wherefrom.model.plan import ABSENT
from wherefrom.retrieve.graph.planner.drafts import Ref
from wherefrom.retrieve.graph.planner.predicate_match import root
from wherefrom.retrieve.graph.planner.search import ProposedPlan, Search
from wherefrom.retrieve.graph.planner.senses import ATTRIBUTE, CATEGORY, FAIR_GUESS, RELATION, Sense
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS, UNITS, Word

# These tell one plan from another, but are too rare to say how far the best can be trusted.
_OF_ONE_WORD = re.compile(r"=| at (?!a name)| by (?!an? (?:value|amount))| after | before (?!its)")


def guesses(search: Search, best: ProposedPlan) -> Iterator[Sense]:
    """The words that are only near a term in meaning, and without which the plan would not have it."""

    def names_it(ref: Ref) -> bool:  # as "when" does not, nor a value that the thing has
        return ref.kind != CATEGORY and not search.wording.words[ref.start].is_function

    refs = [(ref.thing, ref.sense) for ref in best.draft.refs if ref.sense and names_it(ref)]
    for thing, sense in refs:
        if sense.is_meant and not any(other == thing and each.fit > sense.fit for other, each in refs):
            yield sense


def signs_of_fit(search: Search, best: ProposedPlan) -> dict[str, float]:
    draft, guessed = best.draft, [*guesses(search, best)]
    senses, skipped = [ref.sense for ref in draft.refs if ref.sense], len(draft.skipped)
    weakest = min((each.fit for each in guessed), default=1)
    spelt = {place for each in senses if not each.is_meant for place in range(each.start, each.end)}
    spelt |= search.wording.places("sharing")
    loose = [
        word
        for word in search.wording.words
        if not (word.is_function or word.is_aside or word.place in spelt or word.place in search.cued)
        if word.token not in ENGLISH_WORDS["the_graph"]
    ]
    idle = [word for word in loose if all(each.start != word.place for each in guessed)]
    asked = {each.role for each in senses if each.start == search.wording.asking}
    is_free = not (draft.clauses or draft.order or any(each.presence == ABSENT for each in draft.slots))
    return {
        **{name: value for name, value in best.features.items() if not _OF_ONE_WORD.search(name)},
        "loose words": min(len(loose), 3) / 2,
        "any loose word": bool(loose),
        "unused words, and no condition": is_free and bool(idle),
        "a loose word for what is spelt": max(
            (1 - search.nearness(each.place, draft) for each in idle if not each.is_light), default=0
        ),
        "a label's word against a loose one": max(_rival_words(search, best, loose), default=0),
        "columns": len(draft.columns),
        "weakest guess": 1 - weakest,
        "guessed relation": max((1 - each.fit for each in guessed if each.sort == RELATION), default=0),
        "a guess for what is asked": max((1 - each.fit for each in guessed if each.role in asked), default=0),
        "weak guess": max(FAIR_GUESS - weakest, 0),
        "weakest word": 1 - min(each.fit for each in senses),
        "strongest word": max((each.fit for each in senses if not each.mention), default=0),
        "unmatched": skipped,
        "unmatched share": skipped / (skipped + len(senses)),
        "unmatched far": max((1 - search.nearness(place, draft) for place in draft.skipped), default=0),
        "weakest meaning": max((1 - each.fit for each in senses if each.is_meant), default=0),
        "words spelt": min(sum(not each.is_meant for each in senses), 5),
        "counted or summed": any(each.aggregate for each in best.plan.columns),
        "no asking word": search.wording.asking is None,
        "things": len(draft.slots),
    }


def _rival_words(search: Search, best: ProposedPlan, loose: list[Word]) -> Iterator[float]:
    """How unlike "offered" is to the "expected" of "expected salary", which the question does not say."""
    lexicon, said = search.lexicon, {root(token) for token in search.wording.tokens}
    others = [word.token for word in loose if not word.is_light]
    for ref in best.draft.refs if others else ():
        if ref.kind == ATTRIBUTE and ref.sense:
            term = lexicon.term(ref.sense.role)
            words = [each for each in term.label.split() if each not in STOP_WORDS | UNITS]
            if any(root(each) in said for each in words):
                unsaid = (each for each in words if root(each) not in said | term.owners)
                yield from (1 - max(lexicon.between(each, other) for other in others) for each in unsaid)
