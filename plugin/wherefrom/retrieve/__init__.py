"""Finds the candidate edges for a question, in text and in graphs."""

from wherefrom import embedder
from wherefrom.catalog.collection import Collection, State
from wherefrom.errors import NotFoundError
from wherefrom.model.edges import Question, Retrieval
from wherefrom.retrieve.graph import GraphRetriever
from wherefrom.retrieve.text import TextRetriever


class Retriever:
    """Keeps one collection's indexes warm between questions. Safe to call from several threads."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.text = TextRetriever(collection)
        self.graph = GraphRetriever(collection)
        self._last = State(None, None)

    def embedder_name(self) -> str:
        """Loads the embedder, so that a question that cannot be asked at all leaves no session."""
        # Once a collection has an embedder it keeps it, so the last question's state saves a query.
        state = self._last if self._last.embedder else self.collection.state()
        if state.revision is None:
            raise NotFoundError(
                f"the collection '{self.collection.name}' is empty; `wherefrom status` lists the collections"
            )
        name = self.collection.embedder_name(state)
        embedder.load(name)
        return name

    def warm(self) -> None:
        """Builds the indexes' files now, so that the first question does not have to."""
        with self.collection.store.reading():
            state = self.collection.state()
            if state.revision and self.collection.store.cache_folder:
                self.text.warm(state)
                self.graph.warm(state)

    def __call__(self, question: Question) -> Retrieval:
        found = self.separately(question)
        return max(found, key=lambda retrieval: (bool(retrieval.candidates), retrieval.confidence))

    def separately(self, question: Question) -> tuple[Retrieval, Retrieval]:
        """What the graphs give, and what the text does."""
        with self.collection.store.reading():
            state = self._last = self.collection.state()
            model = embedder.load(self.collection.embedder_name(state))
            return self.graph(question, state, model), self.text(question, state, model)
