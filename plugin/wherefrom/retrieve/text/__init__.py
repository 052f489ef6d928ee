"""Retrieval over text. docs/retrieval-text.md describes the steps."""

from wherefrom.retrieve.text.retriever import TextRetriever

__all__ = ["TextRetriever"]
