"""How well a word of a question fits the name of a predicate or a class."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pyoxigraph import NamedNode

from wherefrom.catalog.labels import local_name
from wherefrom.embedder import Embedder, Vectors
from wherefrom.retrieve.graph.index import Index
from wherefrom.retrieve.graph.terms import Name, preferred
from wherefrom.retrieve.graph.wording import EMPTY, PREPOSITIONS
from wherefrom.retrieve.words import stem, tokens

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DOER = re.compile(r"(?<=\w{3})(?:er|or|ress|e)$")
_UNRELATED = 0.28  # the cosine of two words that have nothing to do with each other
_SYNONYM = 0.4  # how far above that a synonym lies


@dataclass(frozen=True)
class Term:
    """A predicate or a class, as words."""

    label: str
    roots: tuple[frozenset[str], ...]  # of each of its names
    object_acts: bool  # true of "has manager" and "managed by", false of "manages" and "member of"


class Meanings:
    """Safe to use from several threads. Only the labels that a walk meets are embedded, each once."""

    def __init__(self, index: Index, embedder: Embedder | None, languages: Sequence[str]) -> None:
        self._index = index
        self._embedder = embedder
        self._languages = languages
        self.term = lru_cache(maxsize=50_000)(self._term)
        self.vector = lru_cache(maxsize=20_000)(self._vector)
        self.spelling = lru_cache(maxsize=200_000)(self._spelling)
        self.cosine = lru_cache(maxsize=200_000)(self._cosine)
        known = (*index.predicates, *index.classes)
        self._roots = {root for node in known for roots in self.term(node).roots for root in roots}

    @property
    def embeds(self) -> bool:
        return self._embedder is not None

    def is_vocabulary(self, token: str) -> bool:
        """Whether some predicate or class is called by this word."""
        return root(token) in self._roots

    def fit(self, token: str, node: NamedNode, usual: float) -> float:
        """From 0 to 1. `usual` is the word's cosine with the other labels at hand: "film" is near every
        predicate of a film, and so picks none of them."""
        spelling = self.spelling(token, node)
        if spelling > 0.8 or not self.embeds:
            return spelling
        return max(spelling, min(0.8, (self.cosine(token, node) - usual) / _SYNONYM))

    def usual(self, token: str, nodes: Sequence[NamedNode]) -> float:
        if not self.embeds:
            return _UNRELATED
        cosines = sorted(self.cosine(token, node) for node in nodes)[:-1]
        return max(_UNRELATED, (sum(cosines) + 2 * _UNRELATED) / (len(cosines) + 2))

    def closeness(self, text: str, nodes: Iterable[NamedNode]) -> float:
        """The cosine of a text with several labels together."""
        vectors = [self.vector(self.term(node).label) for node in nodes] if self.embeds and text else []
        if not vectors:
            return 0.0
        together = np.sum(vectors, axis=0)
        return round(float(self.vector(text) @ together / np.linalg.norm(together)), 4)

    def _term(self, node: NamedNode) -> Term:
        names: Sequence[Name] = self._index.predicates.get(node) or self._index.classes.get(node, ())
        own = _HUMP.sub(" ", local_name(node))
        label = _HUMP.sub(" ", preferred(names, self._languages) or own)
        spellings = [tokens(_HUMP.sub(" ", text)) for text in (*(name.text for name in names), own)]
        roots = (frozenset(root(word) for word in words if word not in EMPTY) for words in spellings)
        words = tokens(label) or [""]
        subject_acts = words[-1] in PREPOSITIONS - {"by"} or (len(words) == 1 and words[0].endswith(("s", "ed")))
        plain = " ".join(words[1:] if words[0] in ("has", "is") and words[1:] else words)
        return Term(plain, tuple(dict.fromkeys(filter(None, roots))), not subject_acts)

    def _spelling(self, token: str, node: NamedNode) -> float:
        """A little less for a name that has other words too."""
        own = root(token)
        return max(
            (
                max(_alike(own, other) for other in roots) * (0.9 + 0.1 / len(roots))
                for roots in self.term(node).roots
            ),
            default=0.0,
        )

    def _cosine(self, token: str, node: NamedNode) -> float:
        return round(float(self.vector(token) @ self.vector(self.term(node).label)), 4)

    def _vector(self, text: str) -> Vectors:
        assert self._embedder is not None
        return self._embedder.embed_one(text)


@lru_cache(maxsize=50_000)
def root(token: str) -> str:
    """One form for a deed and its doer: "directed" and "director"."""
    return _DOER.sub("", stem(token))


def _alike(one: str, other: str) -> float:
    if one == other:
        return 1.0
    short, long = sorted((one, other), key=len)
    if short.isascii() and len(short) < 4:
        return 0.0
    # "expert" and "expertise", "writer" and "screenwriter"
    return 0.85 if long.startswith(short) or long.endswith(short) else 0.0
