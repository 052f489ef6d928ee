"""Retrieval over text: find routes through chunks, and propose each of their sentences as a chain."""

from wherefrom.retrieve.text.retriever import TextRetriever

__all__ = ["TextRetriever"]
