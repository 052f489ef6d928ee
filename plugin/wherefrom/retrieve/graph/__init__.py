"""Retrieval over graphs: link the names in a question, rank the paths that leave them."""

from collections.abc import Sequence

from wherefrom.catalog.collection import Collection, State
from wherefrom.inference.embedder import Embedder
from wherefrom.model.edges import Question, Retrieval
from wherefrom.model.tasks import FACTS
from wherefrom.retrieve.graph.choosing import choose
from wherefrom.retrieve.graph.current import Current
from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.fresh import FreshGraphs
from wherefrom.retrieve.graph.linking import link
from wherefrom.retrieve.graph.scoring import Reading
from wherefrom.retrieve.graph.search import Search
from wherefrom.retrieve.graph.verdict import Judge
from wherefrom.retrieve.graph.wording import words_of


class GraphRetriever:
    """Safe to call from several threads."""

    def __init__(self, collection: Collection) -> None:
        self._current = Current(collection)

    def __call__(self, question: Question, state: State, embedder: Embedder | None) -> Retrieval:
        graphs = self._current.for_question(question, state)
        if graphs is None:
            return Retrieval()
        words, meanings, limits = words_of(question.text), graphs.meanings(embedder), question.limits
        mentions = link(words, graphs.index, meanings, limits.entity_limit)
        if not mentions:
            return Retrieval()
        view = graphs.view()
        view.look_at(node for mention in mentions for node in mention.nodes)
        fits = Fits(words, mentions, view, meanings)
        readings = Search(mentions, view, fits).run(limits.max_path_length)
        if not readings:
            return Retrieval()
        answers = _alongside(readings)
        verdict = Judge(answers, mentions, fits, view).verdict()
        if len(answers) == 1:
            answers = _description(readings) if verdict.unworked == FACTS else _near_ties(readings)
        return choose(answers, [each for each in readings if each not in answers], verdict, view, limits)

    def warm(self, state: State, fresh: FreshGraphs | None) -> None:
        """Builds the index, so that the first question does not have to."""
        self._current.whole(state, fresh)


def _description(readings: Sequence[Reading]) -> list[Reading]:
    """All that the graph says of the thing named, if the question asks for nothing more exact."""
    best = readings[0]
    if not _is_one_step(best):
        return [best]
    own = [
        each for each in readings if each.walk.mentions == best.walk.mentions and len(each.walk.steps) == 1
    ]
    return sorted(own, key=lambda each: (not each.walk.steps[0].forward, len(each.walk.routes), each.order))


def _near_ties(readings: Sequence[Reading]) -> list[Reading]:
    """Where a word fits several predicates only loosely, the answer gives each of them, the best first."""
    best = readings[0]
    if (
        not (_is_one_step(best) and (best.asked.wants_a_kind or best.asked.wants_description))
        or not 0 < best.asks[0].support < 0.5
    ):
        return [best]
    return [
        each
        for each in readings
        if _is_one_step(each)
        and each.walk.mentions == best.walk.mentions
        and each.asks[0].support > 0.6 * best.asks[0].support
    ]


def _is_one_step(reading: Reading) -> bool:
    return len(reading.asks) == 1 and reading.asks[0].step.forward and not reading.walk.branches


def _alongside(readings: Sequence[Reading]) -> list[Reading]:
    """The best walk, and the same path from each name that "and" or "or" joins to its name."""
    best, *rivals = readings
    # "Films with X and Y" asks for what they share, and "the capitals of X and Y" for both.
    joiners = ("and", "or") if best.walk.steps[-1].forward else ("or",)
    found, named = [best], best.walk.named
    for rival in rivals:
        walk = rival.walk
        if (
            walk.steps == best.walk.steps
            and walk.mention.is_sure
            and not (walk.branches or named & walk.named)
        ):
            between = range(min(named | walk.named), max(named | walk.named))
            if any(best.asked.token(place) in joiners for place in between):
                found.append(rival)
                named |= walk.named
    return found
