"""Finds the nodes that a question names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

from pyoxigraph import Literal

from wherefrom.index.graph.index import Index, Spelling
from wherefrom.index.graph.indexing import name_tokens, spelt_out
from wherefrom.language.english import PREPOSITIONS
from wherefrom.language.tables import ROW
from wherefrom.language.words import written_words
from wherefrom.model.plan import Node
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.words import Word

_LONGEST = 20  # words in a name
_MOST_MENTIONS = 10
_MOST_PARTIAL_SEARCHES = 30
_MOST_SLIPS = 3
_SURE = 0.75
_STRAY = 0.35  # in a large graph, most small words are something's name
_A_VALUE_OF = 0.45  # the cosine
_SLIP = 0.85  # what is left of a name's quality if it was misspelt


@dataclass(frozen=True, eq=False)
class Mention:
    words: tuple[Word, ...]
    nodes: tuple[Node, ...]
    quality: float  # from 0 to 1: how likely it is that these words are meant as this name
    whole: bool  # false for a part of a name, such as a surname
    cut: bool = False  # more nodes have this name

    @cached_property
    def places(self) -> frozenset[int]:
        return frozenset(word.place for word in self.words)

    @cached_property
    def worth(self) -> float:
        return self.quality * sum(2.0 if w.stands_out else 0.4 if w.is_function else 1.5 for w in self.words)

    def is_only(self, place: int) -> bool:
        """Whether the word at this place is by itself a whole value, as "cancelled" is of a status."""
        return self.whole and self.places == {place} and all(isinstance(each, Literal) for each in self.nodes)

    @property
    def is_sure(self) -> bool:
        return self.quality >= _SURE


def link(words: Sequence[Word], index: Index, lexicon: Lexicon, most: int) -> list[Mention]:
    """The likeliest mentions, best first, with at most `most` nodes between them. Two may overlap."""
    found = _Linker(words, index, lexicon, most).mentions()
    taken = {place for mention in found for place in mention.places if mention.quality > _STRAY}
    unknown = [word for word in words if word.place not in taken or not _is_whole(word, found)]
    if mended := _mended(unknown, words, index, lexicon):
        again = _Linker([mended.get(word.place, word) for word in words], index, lexicon, most).mentions()
        found += (
            replace(each, words=tuple(words[word.place] for word in each.words), quality=each.quality * _SLIP)
            for each in again
            if each.places & mended.keys() and (each.whole or len(each.words) > 1)
        )
    found += (each for word in words if word.place not in taken for each in _initials(word, lexicon))
    found.sort(key=lambda mention: (-mention.worth, mention.words[0].place))
    kept: list[Mention] = []
    for mention in found:
        beaten = any(
            mention.places < other.places
            and other.whole
            and mention.worth < 0.6 * other.worth
            and not mention.whole
            for other in kept
        )
        # A row's given name and surname say no more than its whole name.
        beaten |= all(isinstance(each, Literal) for each in mention.nodes) and any(
            mention.places < other.places and other.whole and other.is_sure and _are_rows(other)
            for other in kept
        )
        room = most - sum(len(other.nodes) for other in kept)
        stray = mention.quality < _STRAY and any(other.is_sure for other in kept)
        if not beaten and not stray and len(mention.nodes) <= room and len(kept) < _MOST_MENTIONS:
            kept.append(mention)
    return kept


def _initials(word: Word, lexicon: Lexicon) -> Iterator[Mention]:
    """The "F" of "female", where a property that the word is near has only such letters."""
    if word.is_function or word.is_light or word.stands_out or lexicon.like(word.token):
        return
    for role, values in lexicon.lettered.items():
        own = tuple(each for each in values if each.value.lower() == word.token[0])
        if own and lexicon.nearness([word.token], role) >= _A_VALUE_OF:
            yield Mention((word,), own, _SURE, True)


def _are_rows(mention: Mention) -> bool:
    return all(ROW.fullmatch(each.value) for each in mention.nodes)


def _is_whole(word: Word, found: Sequence[Mention]) -> bool:
    return any(word.place in mention.places and mention.whole for mention in found)


def _mended(
    unknown: Sequence[Word], words: Sequence[Word], index: Index, lexicon: Lexicon
) -> dict[int, Word]:
    """For a word that no name has, the one word of a name that is a slip away. A number is never a slip."""
    mended = {}
    plain = not any(word.stands_out for word in words)
    suspects = [
        word
        for word in unknown
        if word.token.isalpha() and len(word.token) > 4 and (word.stands_out or plain)
        if not (word.is_function or word.is_light or lexicon.like(word.token))
        if word.stands_out or not lexicon.is_a_word(word.token)
    ]
    for word in suspects[:_MOST_SLIPS]:
        stems = index.stems_like(word.stem)
        near = [each for each in get_close_matches(word.stem, stems, 3, 0.75) if _one_slip(word.stem, each)]
        if len(near) == 1 and word.stem not in stems:
            spelt = index.containing(near, 1)[0]
            token = name_tokens(spelt.text)[spelt.stems.split().index(near[0])]
            mended[word.place] = replace(word, written=token.title(), token=token, stem=near[0])
    return mended


def _one_slip(one: str, other: str) -> bool:
    """A letter more, less or changed, or two that are swapped."""
    at = next((place for place, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return abs(len(one) - len(other)) == 1
    one, other = one[at:], other[at:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one[1::-1] + one[2:] == other


class _Linker:
    def __init__(self, words: Sequence[Word], index: Index, lexicon: Lexicon, most: int) -> None:
        self._words = tuple(words)
        self._index = index
        self._lexicon = lexicon
        self._most = most
        self._has_capitals = any(word.capital for word in words)

    def mentions(self) -> list[Mention]:
        found = list(self._whole_names())
        return found + list(self._parts_of_names([mention for mention in found if mention.is_sure]))

    def _whole_names(self) -> Iterator[Mention]:
        spans = defaultdict(list)
        for start in range(len(self._words)):
            for end in range(start + 1, min(start + _LONGEST, len(self._words)) + 1):
                span = self._words[start:end]
                spans[" ".join(word.stem for word in span)].append(span)
        names = defaultdict(list)
        for spelling in self._index.spelt(spans, 4 * self._most):
            names[spelling.stems].append(spelling)
        for stems, spellings in names.items():
            for span in spans[stems][:3]:
                yield from self._mention(
                    span, [(self._likeness(span, each), each) for each in spellings], True
                )

    def _parts_of_names(self, sure: Sequence[Mention]) -> Iterator[Mention]:
        """From each word that no sure name takes, the longest run of words that one name holds."""
        taken = {place for mention in sure for place in mention.places}
        searches = 0
        for start, first in enumerate(self._words):
            is_kind = start and self._words[start - 1].token in ("which", "what", "many")
            if first.is_function or (self._has_capitals and start and not (first.stands_out or is_kind)):
                continue
            best = None
            for end in range(start + 1, len(self._words) + 1):
                span = self._words[start:end]
                places = {word.place for word in span}
                if span[-1].is_function or any(places <= mention.places for mention in sure):
                    continue
                searches += 1
                if searches > _MOST_PARTIAL_SEARCHES or end - start > _LONGEST:
                    break
                if not (found := self._index.containing([word.stem for word in span], self._most + 1)):
                    break
                best = span, found
            if best and any(
                word.place not in taken and self._is_rare(word) and not word.token.isdigit()
                for word in best[0]
            ):
                span, found = best
                yield from self._mention(
                    span, [(self._share(span, each, len(found)), each) for each in found], False
                )

    def _mention(
        self, span: tuple[Word, ...], scored: list[tuple[float, Spelling]], whole: bool
    ) -> Iterator[Mention]:
        schema = self._index.schema
        # A class that has members is asked for as a class.
        scored = [each for each in scored if not schema.has_members(each[1].node)]
        best = max((score for score, _ in scored), default=0)
        nodes = list(
            dict.fromkeys(each.node for score, each in scored if score >= best - (0.11 if whole else 0.2))
        )
        is_a_value = whole and all(isinstance(each, Literal) for each in nodes) and self._is_no_verb(span)
        if (quality := best * (1.0 if is_a_value else self._plausibility(span))) > 0.1:
            yield Mention(span, tuple(nodes[: self._most]), quality, whole, len(nodes) > self._most)

    def _likeness(self, span: tuple[Word, ...], name: Spelling) -> float:
        written = written_words(spelt_out(name.text))
        if written == [word.written for word in span]:
            return 1.0
        tokens = name_tokens(name.text)
        if name.text.isupper() and len(name.text) <= 3 and not span[0].written.isupper():
            return 0.0 if span[0].is_function else 0.6
        if tokens == [word.token for word in span]:
            return 0.9 if self._has_capitals else 0.95
        plural = all(
            w.token.startswith(t[:-1]) and w.token[-1] in ("s", t[-1])
            for w, t in zip(span, tokens, strict=False)
        )
        is_state = isinstance(name.node, Literal) and span[-1].token.startswith(tokens[-1])  # "failed"
        return 0.8 if plural else 0.7 if is_state else 0.4

    def _share(self, span: tuple[Word, ...], name: Spelling, rivals: int) -> float:
        tokens = name_tokens(name.text)
        if not any(word.token in tokens for word in span if not word.is_function):
            return 0.0
        share = min(1.0, len(span) / len(tokens))
        sure = all(word.stands_out or word.is_function for word in span)
        quality = (0.7 if sure else 0.45) + 0.15 * share
        return (
            quality * (0.6 if rivals > self._most else 1.0) * (0.8 if isinstance(name.node, Literal) else 1.0)
        )

    def _plausibility(self, span: tuple[Word, ...]) -> float:
        ends = span[0].place - 1, span[-1].place + 1
        beside = [self._words[place] for place in ends if 0 <= place < len(self._words)]
        if quote := span[0].quote:
            return 0.5 if any(word.quote == quote for word in beside) else 1.0
        if any(word.capital for word in span):
            # "Paris" in "Paris Hilton" is a piece of another name, unless the other word says what it is.
            joined = [word for word in beside if "," not in self._words[max(word.place, span[0].place)].gap]
            return 0.7 if any(word.capital and self._is_rare(word) for word in joined) else 1.0
        if all(word.is_function for word in span):
            return 0.0 if self._has_capitals and span[0].place else 0.3
        if not any(map(self._is_rare, span)):
            return 0.4 if len(span) == 1 else 0.7
        opens = span[0].opens and span[0].written[0].isupper()
        return 0.6 if self._has_capitals and not opens and not any(w.stands_out for w in span) else 1.0

    def _is_no_verb(self, span: tuple[Word, ...]) -> bool:
        """A light verb is a noun after a preposition: "paid by check", "on hold"."""
        word, *others = span
        is_governed = word.place > 0 and self._words[word.place - 1].token in PREPOSITIONS - {"to"}
        is_light = word.is_light and not (others or word.is_aside or self._lexicon.is_vocabulary(word.token))
        return is_governed and is_light

    def _is_rare(self, word: Word) -> bool:
        if word.is_function or word.is_light or self._lexicon.is_vocabulary(word.token):
            return False
        return word.stands_out or not self._lexicon.is_general(word.token)
