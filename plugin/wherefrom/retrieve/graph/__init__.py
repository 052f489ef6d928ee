"""Retrieval over loaded and attached graphs: link the names in a question, then rank the paths that leave them."""

from collections.abc import Sequence
from threading import Lock

from wherefrom import iris
from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.versions import in_scope
from wherefrom.embedder import Embedder
from wherefrom.model.edges import Question, Retrieval
from wherefrom.retrieve.graph.choosing import choose
from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.graphs import Graphs, key_of
from wherefrom.retrieve.graph.index import remove_indexes
from wherefrom.retrieve.graph.linking import link
from wherefrom.retrieve.graph.scoring import Reading, Scorer
from wherefrom.retrieve.graph.search import Search
from wherefrom.retrieve.graph.verdict import Judge
from wherefrom.retrieve.graph.wording import words_of
from wherefrom.store import Row


class GraphRetriever:
    """Safe to call from several threads."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._lock = Lock()
        self._revision: str | None = None
        self._current: Sequence[Row] = ()
        self._graphs: dict[
            bool, tuple[str, Graphs]
        ] = {}  # of the whole collection, and of the last part asked

    def __call__(self, question: Question, state: State, embedder: Embedder | None) -> Retrieval:
        graphs = self._in_scope(question, state)
        if graphs is None:
            return Retrieval()
        words, meanings, limits = words_of(question.text), graphs.meanings(embedder), question.limits
        mentions = link(words, graphs.index, meanings, limits.entity_limit)
        if not mentions:
            return Retrieval()
        view = graphs.view()
        view.look_at(node for mention in mentions for node in mention.nodes)
        scorer = Scorer(Fits(words, mentions, view, meanings), view)
        readings = Search(mentions, view, scorer).run(limits.max_path_length)
        if not readings:
            return Retrieval()
        best, *rivals = readings
        also = _alongside(best, rivals) or _rest_of_description(best, rivals)
        verdict = Judge(best, also, mentions, scorer, view).verdict()
        return choose([best, *also], [each for each in rivals if each not in also], verdict, view, limits)

    def warm(self, state: State) -> None:
        """Builds the index, so that the first question does not have to."""
        self._in_scope(None, state)

    def _in_scope(self, question: Question | None, state: State) -> Graphs | None:
        with self._lock:
            if state.revision != self._revision:
                self._current = self.collection.select("graph/sources.rq", current=True)
                self._revision = state.revision
                self._graphs.pop(False, None)
                if not self._current:
                    self._graphs.clear()
                    remove_indexes(self.collection.store.cache_folder, iris.digest(self.collection.name))
            rows = current = self._current
        if question and question.scoped:
            wanted = {version.iri for version in in_scope(self.collection, question)}
            if question.as_of:
                # An endpoint keeps no history, so only files can answer for a past time.
                rows = self.collection.select("graph/sources.rq", current=False)
            rows = [row for row in rows if row["version"] in wanted]
        if not rows:
            return None
        key = key_of(rows)
        whole = key == key_of(current)
        with self._lock:
            if (
                whole not in self._graphs
                or self._graphs[whole][0] != key
                or self._graphs[whole][1].is_stale()
            ):
                superseded = not {row["version"] for row in rows} <= {row["version"] for row in current}
                self._graphs[whole] = key, Graphs(self.collection, rows, whole=whole, superseded=superseded)
            return self._graphs[whole][1]


def _rest_of_description(best: Reading, rivals: Sequence[Reading]) -> list[Reading]:
    """All that the graph says of the thing named, if the question asks for nothing more exact."""
    if not best.asked.wants_description or any(ask.support > 0.5 for ask in best.asks):
        return []
    own = [
        each
        for each in (best, *rivals)
        if each.walk.mentions == (best.walk.mention,) and len(each.walk.steps) == 1
    ]
    own = [each for each in own if each.walk.steps[0].forward or not each.walk.cut]
    return sorted(own[1:], key=lambda each: not each.walk.steps[0].forward) if best in own else []


def _alongside(best: Reading, rivals: Sequence[Reading]) -> list[Reading]:
    """The same path from each name that is joined to the best one's by "and" or "or"."""
    found: list[Reading] = []
    named = set(best.walk.named)
    for rival in rivals:
        walk = rival.walk
        if (
            walk.steps == best.walk.steps
            and walk.mention.is_sure
            and not walk.branches
            and not named & walk.named
        ):
            between = range(min(named | walk.named), max(named | walk.named))
            # "Films with X and Y" asks for what they share, and "the capitals of X and Y" for both.
            joiners = ("and", "or") if walk.steps[-1].forward else ("or",)
            if any(best.asked.token(place) in joiners for place in between):
                found.append(rival)
                named |= walk.named
    return found
