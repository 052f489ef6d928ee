"""How an RDF term is written."""

from pyoxigraph import Triple


def written(term: object) -> str:
    """In N-Triples. pyoxigraph's own `str` leaves a triple term without its brackets."""
    return f"<<( {term} )>>" if isinstance(term, Triple) else str(term)
