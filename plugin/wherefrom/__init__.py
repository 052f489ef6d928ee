"""Explainable GraphRAG that lives in a SPARQL 1.2 store."""
