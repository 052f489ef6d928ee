"""Finds the candidate edges for a question, in text and in graphs."""

from wherefrom import embedder
from wherefrom.catalog.collection import Collection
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

    def embedder_name(self) -> str:
        """Loads the embedder, so that a question that cannot be asked at all leaves no session."""
        state = self.collection.state()
        if state.revision is None:
            raise NotFoundError(
                f"the collection '{self.collection.name}' is empty; `wherefrom status` lists the collections"
            )
        name = self.collection.embedder_name(state)
        embedder.load(name)
        return name

    def __call__(self, question: Question) -> Retrieval:
        with self.collection.store.reading():
            state = self.collection.state()
            model = embedder.load(self.collection.embedder_name(state))
            found = (self.graph(question, state, model), self.text(question, state, model))
        return max(found, key=lambda retrieval: (bool(retrieval.candidates), retrieval.confidence))
