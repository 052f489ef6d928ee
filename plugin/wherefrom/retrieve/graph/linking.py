"""Finds the nodes that a question names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pyoxigraph import Literal

from wherefrom.language.words import written_words
from wherefrom.retrieve.graph.index import Index, Spelling
from wherefrom.retrieve.graph.indexing import name_tokens, spelt_out
from wherefrom.retrieve.graph.predicate_match import Meanings
from wherefrom.retrieve.graph.terms import Node
from wherefrom.retrieve.graph.wording import EMPTY, Word

_LONGEST = 20  # words in a name
_MOST_MENTIONS = 4
_MOST_PARTIAL_SEARCHES = 30
_SURE = 0.75
_STRAY = 0.35  # in a large graph, most small words are something's name


@dataclass(frozen=True, eq=False)
class Mention:
    words: tuple[Word, ...]
    nodes: tuple[Node, ...]
    quality: float  # from 0 to 1: how likely it is that these words are meant as this name
    whole: bool  # false for a part of a name, such as a surname
    is_class: bool = False
    cut: bool = False  # more nodes have this name

    @cached_property
    def places(self) -> frozenset[int]:
        return frozenset(word.place for word in self.words)

    @cached_property
    def worth(self) -> float:
        return self.quality * sum(2.0 if w.capital else 0.4 if w.token in EMPTY else 1.5 for w in self.words)

    @property
    def is_sure(self) -> bool:
        return self.quality >= _SURE

    @property
    def text(self) -> str:
        return " ".join(word.written for word in self.words)


def link(words: Sequence[Word], index: Index, meanings: Meanings, most: int) -> list[Mention]:
    """The likeliest mentions, best first, with at most `most` nodes between them. Two may overlap."""
    linker = _Linker(words, index, meanings, most)
    found = list(linker.whole_names())
    found += linker.parts_of_names([mention for mention in found if mention.is_sure])
    found.sort(key=lambda mention: (-mention.worth, mention.words[0].place))
    kept: list[Mention] = []
    for mention in found:
        beaten = any(mention.places & other.places and mention.worth < 0.8 * other.worth for other in kept)
        room = most - sum(len(other.nodes) for other in kept)
        stray = mention.quality < _STRAY and any(other.is_sure for other in kept)
        if not beaten and not stray and len(mention.nodes) <= room and len(kept) < _MOST_MENTIONS:
            kept.append(mention)
    return kept


class _Linker:
    def __init__(self, words: Sequence[Word], index: Index, meanings: Meanings, most: int) -> None:
        self._words = tuple(words)
        self._index = index
        self._meanings = meanings
        self._most = most
        self._has_capitals = any(word.capital for word in words)

    def whole_names(self) -> Iterator[Mention]:
        spans = defaultdict(list)
        for start in range(len(self._words)):
            for end in range(start + 1, min(start + _LONGEST, len(self._words)) + 1):
                span = self._words[start:end]
                spans[" ".join(word.stem for word in span)].append(span)
        names = defaultdict(list)
        for spelling in self._index.spelt(spans, 4 * self._most):
            names[spelling.stems].append(spelling)
        for stems, spellings in names.items():
            for span in spans[stems][:2]:
                yield from self._mention(
                    span, [(self._likeness(span, each), each) for each in spellings], True
                )

    def parts_of_names(self, sure: Sequence[Mention]) -> Iterator[Mention]:
        """From each word that no sure name takes, the longest run of words that one name holds."""
        taken = {place for mention in sure for place in mention.places}
        searches = 0
        for start, first in enumerate(self._words):
            if first.token in EMPTY or (self._has_capitals and start and not self._stands_out(first)):
                continue
            if start and self._words[start - 1].token in ("which", "what") and not self._stands_out(first):
                continue  # "which mill" asks for a mill, and names none
            best = None
            for end in range(start + 1, len(self._words) + 1):
                span = self._words[start:end]
                places = {word.place for word in span}
                if span[-1].token in EMPTY or any(places <= mention.places for mention in sure):
                    continue
                searches += 1
                if searches > _MOST_PARTIAL_SEARCHES or end - start > _LONGEST:
                    break
                if not (found := self._index.containing([word.stem for word in span], self._most + 1)):
                    break
                best = span, found
            if best and any(word.place not in taken and self._is_rare(word) for word in best[0]):
                span, found = best
                yield from self._mention(
                    span, [(self._share(span, each, len(found)), each) for each in found], False
                )

    def _mention(
        self, span: tuple[Word, ...], scored: list[tuple[float, Spelling]], whole: bool
    ) -> Iterator[Mention]:
        best = max(score for score, _ in scored)
        nodes = list(
            dict.fromkeys(each.node for score, each in scored if score >= best - (0.11 if whole else 0.06))
        )
        things = [node for node in nodes if node not in self._index.classes]
        quality = best * self._plausibility(span, is_class=not things)
        if quality > 0.1:
            nodes = things or nodes
            yield Mention(
                span, tuple(nodes[: self._most]), quality, whole, not things, len(nodes) > self._most
            )

    def _likeness(self, span: tuple[Word, ...], name: Spelling) -> float:
        written = written_words(spelt_out(name.text))
        if written == [word.written for word in span]:
            return 1.0
        tokens = name_tokens(name.text)
        if name.text.isupper() and len(name.text) <= 3 and not span[0].written.isupper():
            return 0.0 if span[0].token in EMPTY else 0.6
        if tokens == [word.token for word in span]:
            return 0.9 if self._has_capitals else 0.95
        plural = all(
            w.token.startswith(t[:-1]) and w.token[-1] in ("s", t[-1])
            for w, t in zip(span, tokens, strict=False)
        )
        return 0.8 if plural else 0.4

    def _share(self, span: tuple[Word, ...], name: Spelling, rivals: int) -> float:
        tokens = name_tokens(name.text)
        if not any(word.token in tokens for word in span if word.token not in EMPTY):
            return 0.0
        share = min(1.0, len(span) / len(tokens))
        sure = all(self._stands_out(word) or word.is_empty for word in span)
        quality = (0.7 if sure else 0.45) + 0.15 * share
        return (
            quality * (0.6 if rivals > self._most else 1.0) * (0.8 if isinstance(name.node, Literal) else 1.0)
        )

    def _plausibility(self, span: tuple[Word, ...], is_class: bool) -> float:
        if is_class:
            return 0.3
        if any(word.capital for word in span):
            ends = span[0].place - 1, span[-1].place + 1
            beside = [self._words[place] for place in ends if 0 <= place < len(self._words)]
            # "Paris" in "Paris Hilton" is a piece of another name, unless the other word says what it is.
            inside = any(word.capital and self._is_rare(word) for word in beside)
            return 0.7 if inside else 1.0
        if all(word.token in EMPTY for word in span):
            return 0.0 if self._has_capitals and span[0].place else 0.3
        if not any(map(self._is_rare, span)):
            return 0.2
        opens = span[0].place == 0 and span[0].written[0].isupper()
        return 0.6 if self._has_capitals and not opens and not any(map(self._stands_out, span)) else 1.0

    def _is_rare(self, word: Word) -> bool:
        if word.is_empty or word.is_vague or word.is_stand_in or self._meanings.is_vocabulary(word.token):
            return False
        return word.capital or not self._meanings.is_background(word.token)

    def _stands_out(self, word: Word) -> bool:
        return word.capital or not word.written.islower()
