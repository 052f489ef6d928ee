"""Proposes the chains that could answer a question, from text and from graphs."""

from collections.abc import Callable
from dataclasses import replace

from wherefrom.catalog.collection import Collection, State
from wherefrom.errors import NotFoundError
from wherefrom.index.text.fresh import FreshPassages
from wherefrom.model.chains import Chain
from wherefrom.model.edges import Question, Retrieval, Selected
from wherefrom.retrieve.crossing import Retrieve, joined
from wherefrom.retrieve.graph import GraphRetriever
from wherefrom.retrieve.graph.fresh import FreshGraphs
from wherefrom.retrieve.text import TextRetriever

Score = Callable[[Retrieval], Retrieval]


class Retriever:
    """Keeps one collection's indexes warm between questions. Safe to call from several threads."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.text = TextRetriever(collection)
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

    def warm(self, graphs: FreshGraphs | None = None, passages: FreshPassages | None = None) -> None:
        """Builds the indexes' files now, so that the first question does not have to."""
        with self.collection.store.reading():
            state = self.collection.state()
            if state.revision and self.collection.store.cache_folder:
                self.graph.warm(state, graphs)
                self.text.warm(state, passages)  # last: saving it waits for the store to finish compacting

    def __call__(self, question: Question, score: Score = lambda found: found) -> Retrieval:
        """`score` is needed here because a crossing from text to graph starts from the best chains."""
        with self.collection.store.reading():
            return joined(question, *self._sides(score))

    def separately(self, question: Question, score: Score) -> list[Retrieval]:
        """What the graphs give, and what the text does."""
        with self.collection.store.reading():
            return [side(question) for side in self._sides(score)]

    def _sides(self, score: Score) -> tuple[Retrieve, Retrieve]:
        state = self._last = self.collection.state()
        model = self.collection.load_embedder(self.collection.embedder_name(state))
        return (
            lambda question: score(_as_chain(self.graph(question, state, model))),
            lambda question: score(self.text(question, state, model)),
        )


def _as_chain(found: Retrieval) -> Retrieval:
    """The graph retriever gives one reading, and no probability."""
    if not found.candidates:
        return found
    placed = sorted(
        (each for each in found.candidates if each.place is not None), key=lambda each: each.place or 0
    )
    chain = Chain(
        facts=tuple(Selected(each.edge, each.reason) for each in placed),
        beside=tuple(each.edge for each in found.candidates if each.place is None),
        values=found.values,
        complete=not found.cut,
        unworked=found.unworked,
        doubt=None if placed else found.candidates[0].reason.rpartition("question: ")[2].rstrip("."),
        share=1.0,
        confidence=0.9 if placed else 0.0,
        is_calibrated=False,
    )
    return replace(found, chains=(chain,))
