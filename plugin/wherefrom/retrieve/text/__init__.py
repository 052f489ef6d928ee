"""Retrieval over text."""

from wherefrom.catalog.collection import Collection, State
from wherefrom.embedder import Embedder
from wherefrom.model.edges import Question, Retrieval


class TextRetriever:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection

    def __call__(self, question: Question, state: State, embedder: Embedder | None) -> Retrieval:
        return Retrieval()
