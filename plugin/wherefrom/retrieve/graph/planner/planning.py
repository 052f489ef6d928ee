"""Chooses a plan for a question, and notes all that speaks for and against it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import exp, log

from pyoxigraph import NamedNode

from wherefrom.index.graph.index import Index
from wherefrom.index.graph.summary import NUMBER
from wherefrom.inference.embedder import Embedder
from wherefrom.model.edges import Limits
from wherefrom.model.plan import Column, Plan
from wherefrom.retrieve.graph.checking import anchors, fault
from wherefrom.retrieve.graph.crossing_sources import StoppedError
from wherefrom.retrieve.graph.planner.doubts import (
    doubts,
    left_apart,
    may_pass_over,
    names_nobody,
    quoted,
    unaccounted,
)
from wherefrom.retrieve.graph.planner.fit import guesses, signs_of_fit
from wherefrom.retrieve.graph.planner.misreadings import one_for_all, rules_nothing_out
from wherefrom.retrieve.graph.planner.mixed_units import in_one_unit
from wherefrom.retrieve.graph.planner.narrower import with_narrower
from wherefrom.retrieve.graph.planner.paths import Paths
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.search import ProposedPlan, Search, Weights, fitted_weights
from wherefrom.retrieve.graph.planner.senses import FAIR_GUESS
from wherefrom.retrieve.graph.running import MOST_MATCHES, Run
from wherefrom.retrieve.graph.view import View

_MOST_RIVALS = 4  # that are run, to see whether they agree
_FEW_MATCHES = 50_000  # are gone through for a plan that will not be the answer
_MOST_COMPARED = 20  # rows that one result may have over another, and yet show the same values
_AGREES, _DIFFERS, _EMPTY = "agrees", "differs", "empty"
_TIED = 0.9  # the odds of a rival with another result, from which neither is given
_LIKELY = 0.04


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
    notes: tuple[str, ...] = ()  # what else its reading must say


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
    doubt = next(doubts(search, best), None)
    senses = [ref.sense for ref in best.draft.refs if ref.sense]
    if doubt and len(unmatched) > sum(not each.is_meant for each in senses):  # too far off to be shown
        return Planned(None, doubt=doubt, unmatched=unmatched, named=named)
    try:
        run = Run(best.plan, view, limits.max_rows, _FEW_MATCHES if doubt else MOST_MATCHES)
    except StoppedError as cause:
        return Planned(None, doubt=doubt or f"the query was stopped: {cause}", named=named)
    doubt = doubt or left_apart(search, best, len(run.rows)) or rules_nothing_out(best.plan, view)
    asks_who = not doubt and wording.asks == "who" and len(best.plan.columns) == 1
    if asks_who and (cells := [cell for (cell,) in run.rows[:_MOST_COMPARED] if cell]):
        view.look_at(cells)
        doubt = names_nobody(search, best, [*map(view.label, cells)])
    odds = [exp(each.score - best.score) for each in proposals]
    rivals: dict[str, list[float]] = {_AGREES: [1.0], _DIFFERS: [], _EMPTY: []}
    for rival, own in list(zip(proposals, odds, strict=True))[1 : 1 + _MOST_RIVALS]:
        if own > _LIKELY and run.rows and not doubt:
            rivals[verdict := _compared(rival.plan, run, view, limits)].append(own)
            if verdict == _DIFFERS and one_for_all(best, rival):
                doubt = "the question may mean the total of each, or the single highest or lowest; say which"
    agreeing, nearest = sum(rivals[_AGREES]), max(rivals[_DIFFERS], default=0.0)
    if nearest > _TIED * agreeing:
        doubt = "the question can be read as several queries of the graph, with different results"
    features = {
        **signs_of_fit(search, best),
        "rivals": log(sum(odds) / agreeing),
        "close rivals": 1 - agreeing / sum(odds),
        "nearest rival": nearest / agreeing,
        "empty rivals": sum(rivals[_EMPTY]) / sum(odds),
        "ties": bool(best.plan.top and len(run.rows) > best.plan.top),
        "gaps": any(None in row for row in run.rows),
        "zero or no": len(run.rows) == 1 and [cell and cell.value for cell in run.rows[0]] in (["0"], ["no"]),
    }
    if best.verdict is not None:
        features["judge"] = best.verdict
    terms = sorted(
        (each for each in senses if not each.mention),
        key=lambda each: (each.start != wording.asking, each.fit),
    )
    words = {view.index.schema.term(each.role): wording.written(each.start, each.end) for each in terms}
    guessed = tuple(
        (wording.written(each.start, each.end), view.index.schema.term(each.role))
        for each in guesses(search, best)
    )
    # A word that is far from its term, and without which the plan would be the same, is not accounted for.
    idle = (
        each for each in senses if each.is_meant and each.fit < FAIR_GUESS and each.start != wording.asking
    )
    written = (
        wording.written(each.start, each.end) for each in idle if not wording.words[each.start].is_light
    )
    unmatched += tuple(word for word in written if word not in dict(guessed))
    taken = best.draft.taken()
    aside = tuple(
        word.written
        for word in wording.words
        if word.is_aside and not word.is_function and word.place not in taken
    )
    notes = [f"passing over the remark with {', '.join(f'“{word}”' for word in aside)}"] * bool(aside)
    lacking = unaccounted(search, best) if not doubt and may_pass_over(search, best) else []
    if passed := [word for word in lacking if word not in dict(guessed)]:
        notes.append(f"no part of the query stands for {quoted(passed)}")
    if not doubt:
        try:
            if (wider := with_narrower(run.plan, view)) != run.plan:
                run = Run(wider, view, limits.max_rows)
                notes.append("the narrower concepts of what is named are taken in")
        except StoppedError as cause:
            return Planned(None, doubt=f"the query was stopped: {cause}", named=named)
        run = _with_owners(run, search, view, limits)
        run, doubt = in_one_unit(run, search.lexicon, view, limits.max_rows)
    is_cut = any(sense.mention and sense.mention.cut for sense in senses)
    return Planned(run, features, doubt, unmatched, named, words, is_cut, guessed, tuple(notes))


def named_in(search: Search) -> tuple[NamedNode, ...]:
    return tuple(
        node for each in search.mentions if each.is_sure for node in each.nodes if isinstance(node, NamedNode)
    )


def _with_owners(run: Run, search: Search, view: View, limits: Limits) -> Run:
    """A list of amounts in which equal ones fall together would not add up, so it then says whose each is."""
    plan, lexicon = run.plan, search.lexicon
    if len(plan.columns) != 1 or plan.top or any(each.aggregate for each in plan.all_columns()):
        return run
    own = plan.things[plan.columns[0].thing]
    if own.parent is None or not own.step or search.wording.places("distinct") or len(run.rows) < 2:
        return run
    role = lexicon.schema.role(own.step)
    is_amount = lexicon.schema.profile(role ^ 1).look == NUMBER and not lexicon.is_an_identifier(role)
    whole = replace(plan, columns=(Column(own.parent), *plan.columns))
    if not (is_amount and lexicon.schema.is_named(role)) or fault(whole, lexicon.schema):
        return run
    other = Run(whole, view, limits.max_rows)
    return other if len(other.rows) > len(run.rows) else run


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


def _hops(plan: Plan) -> int:
    """The most steps from a thing to the nearest name or, with no name, to the middle."""
    lineages = [set(plan.lineage(thing)) for thing in range(len(plan.things))]
    if named := [lineages[thing] for thing in anchors(plan)]:
        return max(min(len(one ^ other) for other in named) for one in lineages)
    return min(max(len(one ^ other) for other in lineages) for one in lineages)
