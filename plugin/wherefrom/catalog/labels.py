"""Labels for terms, fetched in batches and kept."""

import re
from collections.abc import Callable, Iterable, Mapping
from threading import Lock
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.language.tables import CAMEL_HUMP
from wherefrom.vocab import PREDICATE_LABELS

BLANK = iris.BASE + "genid:"
UNNAMED = "(unnamed "  # how the label of a blank node begins, if the graph gives it none

_MOST_KEPT = 200_000


class Labels:
    """Make a new one when the collection's revision changes."""

    def __init__(self, fetch: Callable[[list[NamedNode]], Mapping[NamedNode, str]]) -> None:
        self._fetch = fetch
        self._known: dict[NamedNode, str] = {}
        self._lock = Lock()

    def of(self, terms: Iterable[object]) -> dict[object, str]:
        """A label for every term: a literal's text, a node's stored label, or else its local name."""
        wanted = set(terms)
        nodes = {term for term in wanted if isinstance(term, NamedNode)}
        with self._lock:
            found = {node: self._known[node] for node in nodes if node in self._known}
        if missing := sorted(nodes - found.keys(), key=str):
            fetched = self._fetch(missing)
            found |= {
                node: fetched.get(node) or PREDICATE_LABELS.get(node) or local_name(node) for node in missing
            }
            with self._lock:
                if len(self._known) > _MOST_KEPT:
                    self._known.clear()
                self._known |= found
        return {term: found[term] if isinstance(term, NamedNode) else _plain(term) for term in wanted}


def extracted_labels(collection: Collection) -> Labels:
    def fetch(nodes: list[NamedNode]) -> dict[NamedNode, str]:
        rows = collection.select_each("catalog/labels.rq", nodes)
        return {row["node"]: row["label"].value for row in sorted(rows, key=lambda row: row["label"].value)}

    return Labels(fetch)


def is_blank(term: object) -> bool:
    """Whether it stands for a blank node."""
    return isinstance(term, NamedNode) and term.value.startswith(BLANK)


def local_name(node: NamedNode) -> str:
    """The end of an IRI, as words: `…#birthPlace` and `…/birth_place` read as two words."""
    name = unquote(re.split(r"[#/:]", node.value.rstrip("#/:"))[-1]).replace("_", " ")
    if name[:1].islower() and " " not in name:
        return CAMEL_HUMP.sub(" ", name).lower()
    return name.strip() or node.value


def _plain(term: object) -> str:
    if isinstance(term, Triple):
        return f"({', '.join(map(_plain, term))})"
    if isinstance(term, NamedNode):
        return local_name(term)
    return term.value if isinstance(term, Literal) else str(term)
