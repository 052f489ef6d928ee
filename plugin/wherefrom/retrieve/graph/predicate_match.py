"""How well a word of a question fits the name of a predicate or a class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pyoxigraph import NamedNode

from wherefrom.catalog.labels import CAMEL_HUMP, local_name
from wherefrom.inference.embedder import Embedder, Vectors
from wherefrom.language.words import stem, tokens
from wherefrom.retrieve.graph.index import Index
from wherefrom.retrieve.graph.terms import Name, naming_rank, preferred
from wherefrom.retrieve.graph.wording import EMPTY, PREPOSITIONS

_DOER = re.compile(r"(?<=\w{3})(?:er|or|ress|e)$")
_PARTICIPLE = re.compile(r"ed$")
_VERB = re.compile(r"(?:[^su]s|ed)$")
_MUTUAL = re.compile(
    r"\b(?:with$|spouse|married|sibling|partner|friend|knows|border|adjacent|neighbo|related|similar|same|compatible|twin)"
)
_UNRELATED = 0.28  # the cosine of two words that have nothing to do with each other
_ABOUT_THE_GRAPH = 0.45  # a word this near several predicates names what they all describe
_PART = 0.1  # taken off the cosine with one word of a longer label
_SAMPLE = 32  # predicates against which a word's nearness is measured
_SYNONYM = 0.35  # how far above that a synonym lies


@dataclass(frozen=True)
class Term:
    """A predicate or a class, as words."""

    label: str
    roots: tuple[frozenset[str], ...]  # of each of its names
    object_acts: bool  # true of "has manager" and "managed by", false of "manages" and "member of"
    is_mutual: bool  # graphs often state such a relation in one direction only


class Meanings:
    """Safe to use from several threads. Only the labels that a walk meets are embedded, each once."""

    def __init__(self, index: Index, embedder: Embedder | None, languages: Sequence[str]) -> None:
        self._index = index
        self._embedder = embedder
        self._languages = languages
        self.term = lru_cache(maxsize=50_000)(self._term)
        self.vector = lru_cache(maxsize=20_000)(self._vector)
        self.spelling = lru_cache(maxsize=200_000)(self._spelling)
        self.usual = lru_cache(maxsize=20_000)(self._usual)
        self._between = lru_cache(maxsize=200_000)(self._cosine)
        self._cosines = lru_cache(maxsize=2_000)(self._sorted_cosines)
        relations = sorted((node for node in index.predicates if naming_rank(node) is None), key=str)
        self._sample = relations[:: len(relations) // _SAMPLE + 1]
        known = (*index.predicates, *index.classes)
        self._names = {roots for node in known for roots in self.term(node).roots}
        self._roots = frozenset().union(*self._names)

    @property
    def embeds(self) -> bool:
        return self._embedder is not None

    def is_vocabulary(self, token: str) -> bool:
        """Whether some predicate or class is called by this word."""
        return root(token) in self._roots

    def is_whole_name(self, token: str) -> bool:
        """Whether some predicate or class is called by this word alone."""
        return frozenset([root(token)]) in self._names

    def fit(self, token: str, node: NamedNode, *, general: bool = False) -> float:
        """By meaning alone, from 0 to 0.8: measured against the word's other near predicates, unless it is a
        `general` word, which is bound to be near many."""
        if not self.embeds:
            return 0.0
        label = self.term(node).label
        words = [word for word in label.split() if word not in EMPTY]
        parts = (self._between(token, word) - _PART for word in words[:4] if words[1:])
        cosine = max([self.cosine(token, node), *parts])
        return max(0.0, min(0.8, (cosine - (_UNRELATED if general else self.usual(token))) / _SYNONYM))

    def is_background(self, token: str) -> bool:
        """True of "film" in a graph of films: it is near every predicate, and asks for none."""
        return not self.is_vocabulary(token) and self.usual(token) > _ABOUT_THE_GRAPH

    def lead(self, text: str, node: NamedNode) -> float:
        """How much nearer a text is to this predicate than to most."""
        return (
            self.cosine(text, node) - self._cosines(text)[len(self._sample) // 2]
            if self.embeds and self._sample
            else 0.0
        )

    def cosine(self, text: str, node: NamedNode) -> float:
        return self._between(text, self.term(node).label)

    def _usual(self, token: str) -> float:
        rivals = self._cosines(token)[1 : max(4, len(self._sample) // 3)] if self.embeds else []
        return max(_UNRELATED, (sum(rivals) + _UNRELATED / 2) / (len(rivals) + 0.5))

    def _sorted_cosines(self, text: str) -> list[float]:
        return sorted((self.cosine(text, node) for node in self._sample), reverse=True)

    def _term(self, node: NamedNode) -> Term:
        names: Sequence[Name] = self._index.predicates.get(node) or self._index.classes.get(node, ())
        own = CAMEL_HUMP.sub(" ", local_name(node))
        label = CAMEL_HUMP.sub(" ", preferred(names, self._languages) or own)
        spellings = [tokens(CAMEL_HUMP.sub(" ", text)) for text in (*(name.text for name in names), own)]
        roots = (frozenset(root(word) for word in words if word not in EMPTY) for words in spellings)
        words = tokens(label) or [""]
        subject_acts = words[-1] in PREPOSITIONS - {"by"} or bool(
            (_PARTICIPLE if words[1:] else _VERB).search(words[-1])
        )
        plain = " ".join(words[1:] if words[0] in ("has", "is") and words[1:] else words)
        return Term(
            plain, tuple(dict.fromkeys(filter(None, roots))), not subject_acts, bool(_MUTUAL.search(plain))
        )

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

    def _cosine(self, one: str, other: str) -> float:
        return round(float(self.vector(one) @ self.vector(other)), 4)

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
