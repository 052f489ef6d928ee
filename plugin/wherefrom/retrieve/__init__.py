"""Proposes the chains that could answer a question, from text and from graphs."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.versions import Timeline
from wherefrom.errors import NotFoundError
from wherefrom.index.text.fresh import FreshPassages
from wherefrom.model.edges import Question, Retrieval
from wherefrom.retrieve.crossing import Retrieve, joined
from wherefrom.retrieve.graph import GraphRetriever
from wherefrom.retrieve.graph.fresh import FreshGraphs
from wherefrom.retrieve.graph.links import TextChange
from wherefrom.retrieve.text import TextRetriever

if TYPE_CHECKING:
    from wherefrom.inference.chat.model import Model

Score = Callable[[Retrieval], Retrieval]


class Retriever:
    """Keeps one collection's indexes warm between questions. Safe to call from several threads."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.timeline = Timeline(collection)
        self.text = TextRetriever(collection, self.timeline)
        self.graph = GraphRetriever(collection)
        self._last = State(None, None)

    def prepare(self) -> tuple[str, bool]:
        """Loads the embedder, so that a question that cannot be asked at all leaves no session. Returns its
        name, and whether the collection has text."""
        # Once a collection has an embedder it keeps it, so the last question's state saves a query.
        state = self._last if self._last.embedder else self.collection.state()
        if state.revision is None:
            raise NotFoundError(
                f"the collection '{self.collection.name}' is empty; `wherefrom status` lists the collections"
            )
        name = self.collection.embedder_name(state)
        self.collection.load_embedder(name)
        return name, state.embedder is not None

    def warm(
        self,
        graphs: FreshGraphs | None = None,
        passages: FreshPassages | None = None,
        change: TextChange | None = None,
    ) -> None:
        """Builds the indexes' files now, so that the first question does not have to."""
        with self.collection.store.reading():
            state = self.collection.state()
            if state.revision and (state.embedder or self.collection.store.cache_folder):
                self.graph.warm(state, graphs, change)
            # For a few chunks, a large index is not written again: the next question takes in all such.
            if passages and passages.are_many(state.embedder):
                self.text.warm(state, passages)  # last: saving it waits for the store to finish compacting

    def __call__(
        self, question: Question, score: Score = lambda found: found, planner: "Model | None" = None
    ) -> Retrieval:
        """`score` is needed here because a crossing from text to graph starts from the best chains. A
        `planner` writes the graph's plan, though not those of a crossing."""
        with self.collection.store.reading():
            in_graph, in_text = self._sides(score)
            linked = partial(self.graph.linked, self._last)
            return joined(question, in_graph(question, planner), in_graph, in_text, linked)

    def separately(self, question: Question, score: Score) -> list[Retrieval]:
        """What the graphs give, and what the text does."""
        with self.collection.store.reading():
            return [side(question) for side in self._sides(score)]

    def _sides(self, score: Score) -> tuple[Callable[..., Retrieval], Retrieve]:
        state = self._last = self.collection.state()
        model = self.collection.load_embedder(self.collection.embedder_name(state))
        return (
            lambda question, planner=None: score(self.graph(question, state, model, planner)),
            lambda question: score(self.text(question, state, model)),
        )
