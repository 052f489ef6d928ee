"""Which predicates and classes the words of a question may stand for, by spelling and by meaning."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import chain

import numpy as np
from pyoxigraph import Literal

from wherefrom.catalog.labels import local_name
from wherefrom.index.graph.index import Index
from wherefrom.index.graph.summary import TEXT, Profile, Role
from wherefrom.index.graph.terms import (
    ALIAS,
    Node,
    is_label,
    is_telling,
    key_of,
    naming_rank,
    node_of,
    preferred,
)
from wherefrom.index.graph.vocabularies import NAMES
from wherefrom.inference.embedder import Embedder, Vectors
from wherefrom.language.english import PREPOSITIONS
from wherefrom.language.tables import CAMEL_HUMP, TABLE, identified
from wherefrom.language.words import STOP_WORDS, stem, tokens
from wherefrom.retrieve.graph.planner.truths import is_truth
from wherefrom.retrieve.graph.planner.value_kinds import kind_of
from wherefrom.retrieve.graph.planner.words import CURRENCIES, DENYING, ENGLISH_WORDS, UNITS
from wherefrom.vocab import RDF

_DOER = re.compile(r"(?<=\w{3})(?:er|or|ress|e)$")
_DIGITS = re.compile(r"(?<=[a-z]{3})\d+(?=[A-Za-z]{3})")  # "open24Hours"
_SHORTENED = re.compile("[a-z][b-df-hj-np-tv-z]{2,4}")  # no vowel after its first letter
_PARTICIPLE = re.compile(r"ed$")
_VERB = re.compile(r"(?:[^su]s|ed)$")
_MOST_EMBEDDED = 600  # terms, the commonest first; the others are matched by spelling alone
_MOST_KINDS = 40  # properties, the commonest first, whose values are looked at
_LONGEST_INITIALS = 4  # with an "s", which the stemmer leaves on them
_OCCASION = 0.5
_GENERAL = 0.4
_PEAK = 0.15  # by which a word is nearer to one predicate than to the others, if it means that one
_PART = 0.1  # taken off the cosine with one word of a longer label


@dataclass(frozen=True)
class GraphTerm:
    """A predicate, by the role of its subjects, or a class."""

    role: Role
    label: str
    names: tuple[tuple[str, ...], ...]  # the roots of the words of each
    owners: frozenset[str]  # the roots in the names of the classes at either end
    object_acts: bool  # true of "has manager" and "managed by", false of "manages" and "member of"

    @cached_property
    def is_plain(self) -> bool:
        """Whether it says no more than which classes it joins, as the key of a table does."""
        is_noun = self.object_acts and not self.label.endswith(" by")
        return is_noun and any(self.owners.issuperset(set(name) - {"id"}) for name in self.names)


class Lexicon:
    """Safe to use from several threads."""

    def __init__(self, index: Index, embedder: Embedder | None, languages: Sequence[str]) -> None:
        self._index, self._embedder, self._languages = index, embedder, languages
        self.knows_meanings = embedder is not None
        self.schema = schema = index.schema
        roles = [role for role in sorted(schema.askable) if role < 0 or role % 2 == 0]
        self.term = lru_cache(maxsize=None)(self._term)
        # In tables, a row's class says only which table it is in.
        unasked = [RDF.type] * all(TABLE.fullmatch(schema.term(role).value) for role in roles if role < 0)
        self.terms = [
            self.term(role)
            for role in roles
            if not (is_label(schema.term(role)) or schema.term(role) in unasked)
        ]
        self._by_root: dict[str, set[Role]] = defaultdict(set)
        for term in self.terms:
            for each in {each for name in term.names for each in name}:
                self._by_root[each].add(term.role)
        self._shortened = {
            *filter(_SHORTENED.fullmatch, " ".join(each.label for each in self.terms).split())
        } - UNITS
        self._whole = {name[0] for term in self.terms for name in term.names if len(name) == 1}
        self._has_classes = any(role < 0 for role in roles)
        leads_on = any(
            role >= 0 and not schema.is_literal(role + 1) and schema.term(role) != RDF.type for role in roles
        )
        self.is_one_table = sum(role < 0 for role in roles) == 1 and not leads_on
        self.like = lru_cache(maxsize=20_000)(self._like)
        self.cosines = lru_cache(maxsize=5_000)(self._cosines)

    def is_vocabulary(self, token: str) -> bool:
        """Whether some predicate or class is called by this word."""
        return root(token) in self._by_root

    def is_whole_name(self, token: str) -> bool:
        """Whether some predicate or class is called by this word alone."""
        return root(token) in self._whole

    def is_label(self, token: str) -> bool:
        """Whether some predicate or class is called by this very word, or its singular."""
        return any(term.label == token.removesuffix("s") for term in self.with_root(root(token)))

    def is_naming(self, role: Role) -> bool:
        """Whether its label says that it names a thing, as "branch name" does."""
        return self.term(role).label.endswith(("name", "title"))

    def is_basic(self, role: Role) -> bool:
        """Whether it only gives a class or a name, as it may to things of every kind."""
        term = self.schema.term(role)
        return term == RDF.type or naming_rank(term) is not None

    def is_an_identifier(self, role: Role) -> bool:
        return identified(self._names(role)[0]) is not None

    def kind_of(self, role: Role) -> str | None:
        """Of the values of a predicate, by the role of either end: see value_kinds.py."""
        return self._kinds.get(role & ~1) if role >= 0 else None

    def is_occasion(self, token: str) -> bool:
        """Whether it is a word for what an answer may be needed for, and not for anything in the graph."""
        occasions = ENGLISH_WORDS["stand_ins"]["occasion"].split()
        return not self.like(token) and any(self.between(token, each) >= _OCCASION for each in occasions)

    def denies(self, token: str, role: Role) -> bool:
        """Whether the word is one of the term's with a denying prefix, or the other way round: "unpaid"."""
        words = self.term(role).label.split()
        return root(token) not in map(root, words) and any(
            long.startswith(prefix) and prefix not in words and root(long[len(prefix) :]) == root(short)
            for word in words
            for long, short in ((token, word), (word, token))
            for prefix in DENYING
        )

    def with_root(self, found: str) -> Iterator[GraphTerm]:
        return (self.term(role) for role in sorted(self._by_root.get(found, ())))

    def nearness(self, words: Sequence[str], role: Role) -> float:
        """Of the nearest of the words to a term: 1 if its name has the word."""
        term = self.term(role if role < 0 else role & ~1)
        if any(root(word) in name for word in words for name in term.names):
            return 1.0
        return max((self.cosines(word).get(term.role, 0.0) for word in words), default=0.0)

    def generality(self, token: str) -> float:
        """High for "film" in a graph of films, which is near many predicates and asks for none."""
        found = sorted((cosine for role, cosine in self.cosines(token).items() if role >= 0), reverse=True)
        rivals = found[1 : max(4, len(found) // 3)]
        return sum(rivals) / len(rivals) if len(rivals) > 2 else 0.0

    def is_general(self, token: str) -> bool:
        """Only a graph without classes leaves a word to say what all of its nodes are."""
        if self._has_classes or self.like(token) or (usual := self.generality(token)) <= _GENERAL:
            return False
        return max(self.cosines(token).values()) - usual < _PEAK

    def names_a_class(self, token: str) -> bool:
        return any(term.role < 0 and (root(token),) in term.names for term in self.with_root(root(token)))

    def names_a_relation(self, token: str) -> bool:
        """Whether a predicate that is no mere key, and that leads to nodes, has this word."""
        terms = (term for found in self.like(token) for term in self.with_root(found) if term.role >= 0)
        return any(not (term.is_plain or self.schema.is_literal(term.role + 1)) for term in terms)

    @cached_property
    def lettered(self) -> dict[Role, list[Node]]:
        """The values of each property whose values are single letters, but for truths."""
        profiles = {term.role: self.schema.profile(term.role + 1) for term in self.terms if term.role >= 0}
        values = {
            role: [*map(node_of, each.examples)] for role, each in profiles.items() if not is_truth(each)
        }
        return {
            role: own for role, own in values.items() if own and all(len(each.value) == 1 for each in own)
        }

    @cached_property
    def has_untyped_nodes(self) -> bool:
        roles = (term.role for term in self.terms if term.role >= 0)
        return any(all(each >= 0 for each in self.schema.beside(role)) for role in roles)

    @cached_property
    def main_role(self) -> Role:
        """That of the nodes with the most properties, which a general word is taken to stand for."""
        schema, roles = self.schema, [term.role for term in self.terms]
        return max(roles, key=lambda role: sum(schema.beside(role).get(other, 0) for other in roles))

    def is_a_word(self, token: str) -> bool:
        """Whether the embedder's vocabulary has it whole. Without an embedder, any word may be one."""
        return self._embedder is None or self._embedder.knows(token)

    def between(self, one: str, other: str) -> float:
        embedder = self._embedder
        if embedder is None:
            return 0.0
        return round(
            float(embedder.comparable(np.array([_vector(embedder, one) @ _vector(embedder, other)]))[0]), 3
        )

    def _like(self, token: str) -> dict[str, float]:
        """The roots of the graph's words that are this word, or a longer or shorter form of it."""
        own = root(token)
        found = {other: 0.85 for other in self._by_root if _overlap(own, other)}
        if own not in self._by_root:
            found |= {root(short): 0.85 for short in self._shortened if _shortens(short, token)}
        if len(token) <= _LONGEST_INITIALS and token[-1] == "s" and token[:-1] in self._whole:  # "VMs"
            own = token[:-1]
        rests = (root(token.removeprefix(prefix)) for prefix in DENYING if token.startswith(prefix))
        found |= {rest: 0.85 for rest in rests if rest in self._by_root}
        return found | ({own: 1.0} if own in self._by_root else {})

    def _cosines(self, text: str) -> dict[Role, float]:
        if self._embedder is None or not self.terms:
            return {}
        roles, starts, vectors, discounts = self._embedded
        cosines = self._embedder.comparable(vectors @ _vector(self._embedder, text)) - discounts
        return dict(
            zip(roles, np.maximum.reduceat(cosines, starts).astype(float).round(3).tolist(), strict=True)
        )

    @cached_property
    def _kinds(self) -> dict[Role, str | None]:
        if self._embedder is None:
            return {}
        schema, vector = self.schema, partial(_vector, self._embedder)
        roles = (term.role for term in self.terms if term.role >= 0 and not self.is_basic(term.role))
        valued = [
            each for each in roles if schema.is_literal(each + 1) or schema.term(each) in schema.references
        ]
        common = sorted(valued, key=lambda role: -schema.nodes(role))[:_MOST_KINDS]
        return {
            role: kind_of(self._names(role), self._values(role), vector, self.is_a_word) for role in common
        }

    def _values(self, role: Role) -> Profile:
        """Of a column that refers to rows, their names."""
        if (profile := self.schema.profile(role + 1)).literal:
            return profile
        rows = self._index.outlines(map(node_of, profile.examples)).values()
        names = filter(None, (preferred(each.names, self._languages) for each in rows))
        return Profile(True, TEXT, None, tuple(key_of(Literal(each)) for each in names))

    @cached_property
    def _embedded(self) -> tuple[list[Role], list[int], Vectors, Vectors]:
        """For each term, a run of vectors: of its label, of its words if it has several, and of its kind."""
        assert self._embedder is not None
        terms = sorted(self.terms, key=lambda term: -self.schema.nodes(term.role))[:_MOST_EMBEDDED]
        starts, texts, discounts = [], list[str](), list[float]()
        for term in terms:
            words = [word for word in term.label.split() if word not in STOP_WORDS][:4]
            starts.append(len(texts))
            parts = [*words * (len(words) > 1), *filter(None, [self.kind_of(term.role)])]
            texts += [term.label, *parts]
            discounts += [0, *[_PART] * len(parts)]
        vectors = np.array([_vector(self._embedder, text) for text in texts])
        return [term.role for term in terms], starts, vectors, np.array(discounts, np.float32)

    def _names(self, role: Role) -> list[str]:
        """The preferred one first."""
        node, index = self.schema.term(role), self._index
        names = index.classes.get(node, ()) if role < 0 else index.predicates.get(node, ())
        public = NAMES.get(node, [])
        own = preferred(names, self._languages) or local_name(node)
        first = [] if names else [name.text for name in public if name.rank < ALIAS]
        texts = [*first, own, *(name.text for name in (*names, *public))]
        return [_DIGITS.sub(r" \g<0> ", CAMEL_HUMP.sub(" ", text)) for text in texts]

    def _term(self, role: Role) -> GraphTerm:
        spellings = [*map(tokens, self._names(role))]
        spellings += filter(None, map(_without_unit, self._names(role)))
        if is_telling((node := self.schema.term(role)).value):  # the "ramGB" that is labelled "memory"
            coded = [each for each in tokens(CAMEL_HUMP.sub(" ", local_name(node))) if each not in UNITS]
            spellings += [coded] * {*map(root, coded)}.isdisjoint(map(root, chain(*spellings)))
        words = spellings[0] or [""]
        subject_acts = words[-1] in PREPOSITIONS - {"by"} or bool(
            (_PARTICIPLE if words[1:] else _VERB).search(words[-1])
        )
        label = " ".join(words[1:] if words[0] in ("has", "is") and words[1:] else words)
        kinds = [
            kind for end in (role, role + 1) if role >= 0 for kind in self.schema.beside(end) if kind < 0
        ]
        owners = frozenset(each for kind in kinds[:20] for name in self.term(kind).names for each in name)
        names = (
            tuple(dict.fromkeys(root(word) for word in each if word not in STOP_WORDS)) for each in spellings
        )
        return GraphTerm(role, label, tuple(dict.fromkeys(filter(None, names))), owners, not subject_acts)


@lru_cache(maxsize=20_000)
def _vector(embedder: Embedder, text: str) -> Vectors:
    return embedder.embed_one(text)


@lru_cache(maxsize=50_000)
def root(token: str) -> str:
    """One form for a deed and its doer: "directed" and "director"."""
    return _DOER.sub("", stem(token))


def _without_unit(name: str) -> list[str]:
    """The words of "Fare (EUR)" or "fare eur" that a question needs, if those are not all."""
    rest, _, unit = name.rpartition("(" if name.endswith(")") else " ")
    words = {*tokens(unit)}
    return tokens(rest) if words and words <= (UNITS if name.endswith(")") else CURRENCIES) else []


def _shortens(short: str, word: str) -> bool:
    """As "amt" does "amount": by its vowels, and no more than two other letters."""
    singular = word if short[-1] == "s" else re.sub("ies$", "y", word).removesuffix("s")
    left_out = len(re.sub(r"\B[aeiou]", "", singular)) - len(short)
    return left_out <= 2 and bool(re.fullmatch(".*".join(short) + "e?", singular))


def _overlap(word: str, label: str) -> bool:
    """Of two roots, as "expert" has with "expertise", "writer" with "screenwriter", "address" with "addr",
    and "name" with "fname"."""
    short, long = sorted((word, label), key=len)
    if not short.isascii():
        return short != long and short in long
    starts = long.startswith(short) and len(short) >= 3 + (short == word)
    return short != long and (starts or (long.endswith(short) and (len(short) > 3 or word == root("name"))))
