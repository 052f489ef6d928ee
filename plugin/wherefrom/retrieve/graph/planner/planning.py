"""Chooses a plan for a question, and notes all that speaks for and against it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import exp, log

from pyoxigraph import NamedNode

from wherefrom.index.graph.index import Index
from wherefrom.inference.embedder import Embedder
from wherefrom.model.edges import Limits
from wherefrom.model.plan import AVERAGE, SUM, Plan
from wherefrom.retrieve.graph.checking import anchors
from wherefrom.retrieve.graph.crossing_sources import StoppedError
from wherefrom.retrieve.graph.planner.cues import BEYOND, COMPARISON, EXTREME, NOT, TEXT
from wherefrom.retrieve.graph.planner.finishing import CLASSLESS
from wherefrom.retrieve.graph.planner.paths import PLAIN, THROUGH, TO_VALUE, Paths
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.search import ProposedPlan, Search, Weights, fitted_weights
from wherefrom.retrieve.graph.planner.senses import FAIR_GUESS, RELATION, Sense
from wherefrom.retrieve.graph.planner.subjects import LEFT_OUT
from wherefrom.retrieve.graph.planner.words import MOST_WORDS, Word
from wherefrom.retrieve.graph.running import MOST_MATCHES, Run
from wherefrom.retrieve.graph.view import View

_MOST_RIVALS = 4  # that are run, to see whether they agree
_FEW_MATCHES = 50_000  # are gone through for a plan that will not be the answer
_MOST_COMPARED = 20  # rows that one result may have over another, and yet show the same values
_AGREES, _DIFFERS, _EMPTY = "agrees", "differs", "empty"
_TIED = 0.9  # the odds of a rival with another result, from which neither is given
_POOR_GUESS = 0.38  # the cosine between a word and a term
_RELATED = 0.4  # the cosine from which a word may be about one of a plan's terms
_RELATED_VERB = 0.3  # where other words name every step
_LIKELY = 0.04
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
    LEFT_OUT: "the closest query answers only a part of the question",
    "sharing without a turn": "the closest query does not look for what is shared",
}


@dataclass(frozen=True)
class Planned:
    """A plan that was run, or why there is none."""

    run: Run | None
    features: Mapping[str, float] = field(default_factory=dict)
    doubt: str | None = None
    unmatched: tuple[str, ...] = ()
    named: tuple[NamedNode, ...] = ()  # the nodes that the question seems to name
    words: Mapping[NamedNode, str] = field(default_factory=dict)  # that stand for each predicate or class
    is_cut: bool = False  # a name stands for more nodes than the plan has
    guessed: tuple[tuple[str, NamedNode], ...] = ()  # words that are only near a term in meaning


class LocalPlanner:
    """For one index. Safe to use from several threads."""

    def __init__(self, index: Index, embedder: Embedder | None, languages: Sequence[str]) -> None:
        self.lexicon = Lexicon(index, embedder, languages)
        self._paths = Paths(self.lexicon)

    def search(self, question: str, view: View, limits: Limits, weights: Weights | None = None) -> Search:
        return Search(
            question, view, self._paths, self.lexicon, limits.entity_limit, weights or fitted_weights()
        )


def choose(search: Search, proposals: Sequence[ProposedPlan], view: View, limits: Limits) -> Planned:
    """The plan that fits the words best, even with no result: one that has a result may be a wrong guess."""
    named = named_in(search)
    if not proposals:
        return Planned(None, named=named)
    best, wording = proposals[0], search.wording
    unmatched = tuple(wording.words[place].written for place in best.draft.skipped)
    if _hops(best.plan) > limits.max_path_length:
        return Planned(
            None, doubt="the closest query has more hops than --max-path-length allows", named=named
        )
    doubt = next(_doubts(search, best), None)
    senses = [ref.sense for ref in best.draft.refs if ref.sense]
    if doubt and len(unmatched) > sum(not each.is_meant for each in senses):  # too far off to be shown
        return Planned(None, doubt=doubt, unmatched=unmatched, named=named)
    try:
        run = Run(best.plan, view, limits.max_rows, _FEW_MATCHES if doubt else MOST_MATCHES)
    except StoppedError as cause:
        return Planned(None, doubt=doubt or f"the query was stopped: {cause}", named=named)
    if not doubt and len(run.rows) > 1 and not any(each.aggregate for each in best.plan.columns):
        doubt = _unworked(search, best, (SUM, AVERAGE))  # "total" is idle only before one value
    odds = [exp(each.score - best.score) for each in proposals]
    rivals: dict[str, list[float]] = {_AGREES: [1.0], _DIFFERS: [], _EMPTY: []}
    for rival, own in list(zip(proposals, odds, strict=True))[1 : 1 + _MOST_RIVALS]:
        if own > _LIKELY and run.rows and not doubt:
            rivals[_compared(rival.plan, run, view, limits)].append(own)
    agreeing, nearest = sum(rivals[_AGREES]), max(rivals[_DIFFERS], default=0.0)
    if nearest > _TIED * agreeing:
        doubt = "the question can be read as several queries of the graph, with different results"
    guess = min(_guesses(search, best), key=lambda each: each.fit, default=None)
    features = {
        **{name: value for name, value in best.features.items() if "=" not in name and " at " not in name},
        "rivals": log(sum(odds) / agreeing),
        "close rivals": 1 - agreeing / sum(odds),
        "nearest rival": nearest / agreeing,
        "empty rivals": sum(rivals[_EMPTY]) / sum(odds),
        "ties": bool(best.plan.top and len(run.rows) > best.plan.top),
        "gaps": any(None in row for row in run.rows),
        "columns": len(best.draft.columns),
        "weakest guess": 1 - guess.fit if guess else 0,
        "guessed relation": max(
            (1 - each.fit for each in _guesses(search, best) if each.sort == RELATION), default=0
        ),
        "weak guess": max(FAIR_GUESS - guess.fit, 0) if guess else 0,
        "weakest word": 1 - min(sense.fit for sense in senses),
        "strongest word": max((each.fit for each in senses if not each.mention), default=0),
        "unmatched": len(unmatched),
        "unmatched share": len(unmatched) / (len(unmatched) + len(senses)),
        "unmatched far": max(
            (1 - search.nearness(place, best.draft) for place in best.draft.skipped), default=0
        ),
        "weakest meaning": max((1 - each.fit for each in senses if each.is_meant), default=0),
        "words spelt": min(sum(not each.is_meant for each in senses), 5),
        "things": len(best.draft.slots),
        "zero or no": len(run.rows) == 1 and [cell and cell.value for cell in run.rows[0]] in (["0"], ["no"]),
    }
    terms = sorted(
        (each for each in senses if not each.mention),
        key=lambda each: (each.start != wording.asking, each.fit),
    )
    words = {view.index.schema.term(each.role): wording.written(each.start, each.end) for each in terms}
    guessed = tuple(
        (wording.written(each.start, each.end), view.index.schema.term(each.role))
        for each in _guesses(search, best)
    )
    # A word that is far from its term, and without which the plan would be the same, is not accounted for.
    idle = (
        each for each in senses if each.is_meant and each.fit < FAIR_GUESS and each.start != wording.asking
    )
    written = (
        wording.written(each.start, each.end) for each in idle if not wording.words[each.start].is_light
    )
    unmatched += tuple(word for word in written if word not in dict(guessed))
    is_cut = any(sense.mention and sense.mention.cut for sense in senses)
    return Planned(run, features, doubt, unmatched, named, words, is_cut, guessed)


def named_in(search: Search) -> tuple[NamedNode, ...]:
    return tuple(
        node for each in search.mentions if each.is_sure for node in each.nodes if isinstance(node, NamedNode)
    )


def _compared(plan: Plan, run: Run, view: View, limits: Limits) -> str:
    """It agrees if it shows the same, be that as nodes or as their names."""
    try:
        other = Run(plan, view, limits.max_rows, _FEW_MATCHES)
    except StoppedError:
        return _DIFFERS
    if not other.rows:
        return _EMPTY
    if abs(len(other.rows) - len(run.rows)) > _MOST_COMPARED:
        return _DIFFERS
    cells = [{cell for row in each.rows for cell in row if cell} for each in (run, other)]
    view.look_at(cells[0] | cells[1] if cells[0] != cells[1] else ())
    own, others = ({view.label(cell) for cell in each} for each in cells)
    return _AGREES if own == others else _DIFFERS


def _guesses(search: Search, best: ProposedPlan) -> Iterator[Sense]:
    """The words that are only near a term in meaning, and without which the plan would not have it."""
    refs = best.draft.refs
    for ref in refs:
        if ref.sense and ref.sense.is_meant and ref.start != search.wording.asking:
            others = (each.sense for each in refs if each.thing == ref.thing and each is not ref)
            if not any(each and each.fit > ref.sense.fit for each in others):
                yield ref.sense


def _doubts(search: Search, best: ProposedPlan) -> Iterator[str]:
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
        yield f"nothing in the graph's closest query matches {quoted(lacking)}"
    if poor := [
        wording.written(each.start, each.end) for each in _guesses(search, best) if each.fit < _POOR_GUESS
    ]:
        yield f"nothing in the graph's closest query matches {quoted(poor)}"
    for sense in (ref.sense for ref in best.draft.refs if ref.sense and ref.sense.mention):
        if sense.mention and not sense.mention.whole and len(sense.nodes) > 1:
            yield f"{quoted([wording.written(sense.start, sense.end)])} is a part of several names"
    if unworked := _unworked(search, best, _NEVER_IGNORED):
        yield unworked
    if features.get("against:alike:before", 0) + features.get("against:alike:after", 0) > 0.8:
        yield "the closest query has a relation the other way round"
    yield from (flaw for name, flaw in _FLAWS.items() if features.get(name))


def _unworked(search: Search, best: ProposedPlan, kinds: Sequence[str]) -> str | None:
    ignored = (cue for cue in search.cues if cue.start in best.draft.ignored and cue.kind in kinds)
    phrases = [search.wording.written(cue.start, cue.end) for cue in ignored]
    return f"the graph's closest query does not work out {quoted(phrases)}" if phrases else None


def _hops(plan: Plan) -> int:
    """The most steps from a thing to the nearest name or, with no name, to the middle."""
    lineages = [set(plan.lineage(thing)) for thing in range(len(plan.things))]
    if named := [lineages[thing] for thing in anchors(plan)]:
        return max(min(len(one ^ other) for other in named) for one in lineages)
    return min(max(len(one ^ other) for other in lineages) for one in lineages)


def quoted(words: Sequence[str]) -> str:
    return ", ".join(f"“{word}”" for word in list(dict.fromkeys(words))[:4])
