"""Retrieval over graphs: make a plan of the question, and have the store compute it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection, State
from wherefrom.index.graph.references import Reference
from wherefrom.inference.cross_encoders import PlanJudge
from wherefrom.inference.embedder import Embedder
from wherefrom.model.calls import Method, Work
from wherefrom.model.chains import Chain
from wherefrom.model.edges import Limits, Question, Retrieval
from wherefrom.model.plan import Computation, Plan, ResultTable
from wherefrom.retrieve.graph.aliases import with_aliases
from wherefrom.retrieve.graph.answers import chain_of, in_order, named_by, table_of
from wherefrom.retrieve.graph.checking import anchors, fault
from wherefrom.retrieve.graph.crossing_sources import StoppedError
from wherefrom.retrieve.graph.current import Current
from wherefrom.retrieve.graph.fresh import FreshGraphs
from wherefrom.retrieve.graph.graphs import IndexedGraphs
from wherefrom.retrieve.graph.links import TextChange, linked_names, write_links
from wherefrom.retrieve.graph.overviews import contents, facts_of
from wherefrom.retrieve.graph.planner.judging import judged
from wherefrom.retrieve.graph.planner.planning import Planned, choose
from wherefrom.retrieve.graph.planner.search import Search
from wherefrom.retrieve.graph.running import Run
from wherefrom.retrieve.graph.view import View

if TYPE_CHECKING:
    from wherefrom.inference.chat.model import Model

_MOST_BESIDE = 40
_HUB = 2000  # edges, which take too long to put in order for the sake of a few


class GraphRetriever:
    """Safe to call from several threads."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._current = Current(collection)

    def __call__(
        self, question: Question, state: State, embedder: Embedder | None, model: "Model | None" = None
    ) -> Retrieval:
        """With a `model`, that writes the plan."""
        graphs = self.graphs(question, state)
        if graphs is None:
            return Retrieval()
        view, limits = graphs.view(), question.limits
        try:
            search = graphs.planner(embedder).search(question.text, view, limits)
            if search.asks_what_is_there:
                return Retrieval(chains=(contents(view, limits),))
            if named := search.only_named():
                return Retrieval(chains=(facts_of(named, view, limits),))
            methods = [embedder.method] if embedder else []
            local = partial(self._plan_locally, question, search, view, methods)
            # Beside text, a question that has nothing of the graph is not worth a call.
            if model and (not state.embedder or search.touches_the_graph):
                from wherefrom.retrieve.graph.llm.planning import plan_by_model

                planned, work = plan_by_model(model, question.text, search, view, limits, local)
            else:
                planned, work = local(), Work()
            chain = replace(_chain(planned, view, limits), work=work)
            if planned.run:
                chain = with_aliases(chain, question, named_by(planned.run.plan), view)
        except StoppedError as cause:
            return Retrieval(why=f"the query was stopped: {cause}")
        is_empty = not (chain.computation or chain.beside or work.calls)
        return (
            Retrieval(why=planned.doubt) if is_empty else Retrieval(chains=(chain,), methods=tuple(methods))
        )

    def _plan_locally(self, question: Question, search: Search, view: View, used: list[Method]) -> Planned:
        """The judge is added to the models that are `used`. With no embedder there is none."""
        proposals = search.proposals()
        is_readable = proposals and search.lexicon.knows_meanings and search.wording.is_english
        if is_readable and (judge := PlanJudge.chosen(self._collection.store.settings)):
            proposals = judged(question.text, proposals, view, judge)
            used.append(judge.method)
        return choose(search, proposals, view, question.limits)

    def graphs(self, question: Question, state: State) -> IndexedGraphs | None:
        """Those that the question may draw on."""
        return self._current.for_question(question, state)

    def warm(self, state: State, fresh: FreshGraphs | None, change: TextChange | None) -> None:
        """Builds the index before the first question, and links the texts to the graphs."""
        graphs = self._current.whole(state, fresh)
        if state.embedder is not None:  # it has had text
            write_links(self._collection, graphs.index if graphs else None, state, change)

    def joins(self, state: State) -> list[Reference]:
        graphs = self._current.whole(state)
        return [*graphs.index.schema.references.values()] if graphs else []

    def linked(self, state: State, names: Iterable[str]) -> list[str]:
        """Those of a text's names that stand for a node."""
        graphs = self._current.whole(state)
        return linked_names(self._collection, names, graphs.index) if graphs else []

    def result_now(self, computation: Computation, question: Question) -> ResultTable | None:
        """What the same plan gives from the graphs as they are, if it can be run. No model is loaded."""
        if computation.plan is None or computation.table is None:
            return None
        plan = Plan.from_json(computation.plan)
        with self._collection.store.reading():
            graphs = self.graphs(replace(question, as_of=None), self._collection.state())
            if not (graphs and graphs.index.schema.has_terms_of(plan)) or fault(plan, graphs.index.schema):
                return None
            view = graphs.view()
            try:
                run = Run(plan, view, question.limits.max_rows)
            except StoppedError:
                return None
            return table_of(computation.table.columns, in_order(run, view), view)


def _chain(planned: Planned, view: View, limits: Limits) -> Chain:
    run = planned.run
    if run is None:
        chain = Chain(doubt=planned.doubt or "no query of the graph's own terms fits the question")
    elif len(run.plan.things) == 1 and (named := anchors(run.plan).get(0)) and run.plan.columns:
        assert isinstance(named.operand, tuple)
        chain = facts_of([each for each in named.operand if isinstance(each, NamedNode)], view, limits)
    else:
        chain = chain_of(run, view, limits, planned.words, planned.guessed, planned.notes)
    chain = replace(
        chain,
        features=planned.features,
        complete=chain.complete and not planned.is_cut,
        doubt=planned.doubt or chain.doubt,
        unmatched=planned.unmatched,
    )
    small = [node for node in planned.named if sum(view.outlines[node].steps.values()) <= _HUB]
    if (chain.doubt or chain.unmatched) and small:  # for a model that selects, or a text that goes on
        few = replace(limits, max_rows=_MOST_BESIDE, edge_limit=_MOST_BESIDE)
        near = facts_of(small, view, few, both_ways=False)
        chain = replace(chain, beside=tuple(each.edge for each in near.facts))
    return chain
