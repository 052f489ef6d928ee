"""What the index holds about each chunk. It depends on that chunk alone, so it outlives a revision."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import count, pairwise, starmap
from typing import Any

import numpy as np
from pyoxigraph import NamedNode

from wherefrom.catalog.chunks import StoredChunk, chunks_of
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.edges import spelled_name
from wherefrom.index.arrays import Array, firsts, starts_of
from wherefrom.index.text.names import NameForm, division_key, index_words, keys_of, word
from wherefrom.inference import embedder
from wherefrom.language.closed_classes import number_of
from wherefrom.language.layout import NOTE_MARK, Kind, blocks
from wherefrom.language.words import hashed
from wherefrom.model.text import Fact
from wherefrom.vocab import WF

# Vectors are whole numbers whose dot products a 32-bit float holds exactly, in any order of summing.
SCALE = 2048

_LONGEST_CONTEXT = 100  # words
_OPENING = re.compile(r"(.{2,90}?) ?(?:[(（]|,|\b(?:is|was|are|were|es|fue)\b|是)")


class Role(IntEnum):
    """What a name is to a chunk."""

    MENTION = 0
    TOPIC = 1  # of one of its sentences
    CONTEXT = 2  # of the document or section that it is further down in
    SUBJECT = 3  # of the document or section that it opens


@dataclass(frozen=True)
class SentenceNames:
    topic: str
    names: list[str]


Extracted = Mapping[NamedNode, Sequence[Fact]]  # the local extractor's, by chunk
_Sentences = dict[NamedNode, dict[int, SentenceNames]]  # by chunk, then by offset

_OF_A_CHUNK = ("identity", "version", "number", "part", "start", "continues", "level", "vector")
_COLUMNS: dict[str, dict[str, Any]] = {
    "word": {"form": np.uint32, "term": np.uint32, "capital": np.bool_, "sentence": np.uint16},
    "name": {"key": np.uint64, "form": np.uint8, "term": np.uint32, "role": np.uint8, "place": np.int16},
    "sentence": {"offset": np.uint16},
}


@dataclass(frozen=True)
class Passages:
    """One row for each chunk. Sentence 0 of a chunk is its title and heading."""

    identity: Array  # a hash of all that its analysis depends on
    version: Array
    number: Array  # the chunk's, in its version
    part: Array  # the position of its page or section
    start: Array  # in that part's text
    continues: Array
    level: Array  # the lowest of its blocks'
    vector: Array  # has no columns without an embedder
    word_starts: Array
    word_form: Array
    word_term: Array
    word_capital: Array
    word_sentence: Array
    name_starts: Array
    name_key: Array
    name_form: Array
    name_term: Array
    name_role: Array
    name_place: Array  # the word of the chunk at which it is first written
    sentence_starts: Array
    sentence_offset: Array  # in the chunk's text, from sentence 1 on

    def __len__(self) -> int:
        return len(self.version)

    @cached_property
    def rows(self) -> dict[bytes, range]:
        """Those of each version: the last run of them, if it is there twice."""
        starts = np.union1d(firsts(self.version), np.flatnonzero(self.number == 1))
        bounds = pairwise([*starts.tolist(), len(self)])
        return dict(zip(self.version[starts].tolist(), starmap(range, bounds), strict=True))


def gathered(runs: Iterable[tuple[Passages, range]]) -> Passages:
    """These rows of each, end to end. Neighbours are copied as one."""
    spans: list[tuple[Passages, int, int]] = []
    for part, rows in runs:
        follows = spans and spans[-1][0] is part and spans[-1][2] == rows.start
        spans.append((part, spans.pop()[1] if follows else rows.start, rows.stop))

    def column(name: str, spans: Iterable[tuple[Passages, int, int]]) -> Array:
        return np.concatenate([getattr(part, name)[start:stop] for part, start, stop in spans])

    arrays = {name: column(name, spans) for name in _OF_A_CHUNK}
    for group, columns in _COLUMNS.items():
        starts = [getattr(part, f"{group}_starts")[start : stop + 1] for part, start, stop in spans]
        arrays[f"{group}_starts"] = starts_of(np.concatenate([each[1:] - each[:-1] for each in starts]))
        within = [(span[0], int(each[0]), int(each[-1])) for span, each in zip(spans, starts, strict=True)]
        arrays |= {f"{group}_{name}": column(f"{group}_{name}", within) for name in columns}
    return Passages(**arrays)


def read_passages(
    collection: Collection,
    versions: Sequence[NamedNode],
    earlier: Passages | None = None,
    *,
    extracted: Extracted | None = None,
) -> Passages:
    """A chunk that `earlier` has from another version of its document is not analysed again."""
    chunks = chunks_of(collection, versions)
    sections = [(stored.version, stored.chunk.heading) for stored in chunks]
    opens = [section != before for before, section in pairwise([None, *sections])]
    pairs = zip(chunks, opens, strict=True)
    identities = hashed(f"{stored.key} {first} {stored.index == 1}" for stored, first in pairs)
    known = {identity: row for row, identity in enumerate(earlier.identity.tolist())} if earlier else {}
    rows = [known.get(identity) for identity in identities.tolist()]
    new = [at for at, row in enumerate(rows) if row is None]
    unread = [chunks[at] for at in new]
    sentences = _sentences(collection, [stored.iri for stored in unread], extracted or {})
    found = _read(unread, sentences, [opens[at] for at in new], identities[new])
    if earlier is None or len(new) == len(rows):
        return found
    counter = count()
    homes = ((found, next(counter)) if row is None else (earlier, row) for row in rows)
    return replace(gathered((part, range(row, row + 1)) for part, row in homes), **_places(chunks))


def _places(chunks: Sequence[StoredChunk]) -> dict[str, Array]:
    """All that differs between one chunk's rows in two versions."""
    return {
        "version": np.array([stored.version.value for stored in chunks], dtype=np.bytes_),
        "number": np.array([stored.index for stored in chunks], dtype=np.int32),
        "part": np.array([stored.chunk.part for stored in chunks], dtype=np.int32),
        "start": np.array([stored.chunk.offset for stored in chunks], dtype=np.int32),
    }


def _sentences(collection: Collection, chunks: Sequence[NamedNode], extracted: Extracted) -> _Sentences:
    found: _Sentences = defaultdict(dict)

    def add(chunk: NamedNode, offset: int, topic: NamedNode, name: Any) -> None:
        if offset not in found[chunk]:
            found[chunk][offset] = SentenceNames(spelled_name(topic) or "", [])
        found[chunk][offset].names.append(spelled_name(name) or "")

    stored = (chunk for chunk in chunks if chunk not in extracted)
    for chunk, offset, topic, name in collection.select_each("text/names.rq", stored):
        add(chunk, int(offset.value), topic, name)
    for chunk in chunks:
        for fact in extracted.get(chunk, ()):
            if fact.predicate == WF.statement:
                add(chunk, fact.span.start, fact.subject, fact.subject)
            elif fact.predicate == WF.mentions:
                add(chunk, fact.span.start, fact.subject, fact.object)
    return found


def _read(
    chunks: Sequence[StoredChunk], sentences: _Sentences, openers: Sequence[bool], identities: Array
) -> Passages:
    tables: dict[str, list[list[tuple[int, ...]]]] = {group: [] for group in _COLUMNS}
    for stored, opens in zip(chunks, openers, strict=True):
        for group, rows in zip(_COLUMNS, _analysed(stored, sentences[stored.iri], opens), strict=True):
            tables[group].append(rows)
    arrays: dict[str, Array] = {}
    for group, columns in _COLUMNS.items():
        table = np.array([row for rows in tables[group] for row in rows], dtype=[*columns.items()])
        arrays[f"{group}_starts"] = starts_of([len(rows) for rows in tables[group]])
        arrays |= {f"{group}_{name}": table[name].copy() for name in columns}
    vectors = [whole(embedder.unpack(stored.vector)) for stored in chunks if stored.vector]
    return Passages(
        identity=identities,
        **_places(chunks),
        level=np.array(
            [min(each.level for each in blocks(stored.chunk.text)) for stored in chunks], np.uint8
        ),
        continues=np.array([stored.chunk.continues for stored in chunks], dtype=np.bool_),
        vector=np.array(vectors) if vectors else np.zeros((len(chunks), 0), np.float32),
        **arrays,
    )


def whole(vector: embedder.Vectors) -> Array:
    return np.rint(vector * SCALE)


def _analysed(
    stored: StoredChunk, sentences: dict[int, SentenceNames], opens: bool
) -> tuple[list[tuple[int, ...]], ...]:
    chunk, offsets = stored.chunk, sorted(sentences)
    context = index_words(f"{chunk.title or ''} {chunk.heading or ''}")[:_LONGEST_CONTEXT]
    words: list[tuple[int, ...]] = [(*word(each), 0) for each in context]
    named = [(name, role, 0) for name, role in _subjects(stored, sentences.get(0), opens)]
    for number, (start, end) in enumerate(pairwise([*offsets, len(chunk.text)]), 1):
        sentence, written = sentences[start], index_words(NOTE_MARK.sub(" ", chunk.text[start:end]))
        for name in sorted(set(sentence.names)):
            first = next(iter(index_words(name)), "")
            place = len(words) + written.index(first) if first in written else 0
            named.append((name, Role.TOPIC if name == sentence.topic else Role.MENTION, place))
        words += [(*word(each), number) for each in written]
    entries: dict[int, tuple[int, ...]] = {}
    for name, role, place in named:
        for key, form, term in keys_of(name):
            if form == NameForm.WORD and role == Role.MENTION:
                continue
            entry = (key, form, term, min(role, Role.TOPIC) if form == NameForm.PART else role, place)
            entries[key] = max(entries.get(key, entry), entry, key=_strength)
    own = (each.body.of(chunk.text) for each in blocks(chunk.text) if each.kind in (Kind.HEADING, Kind.ITEM))
    for label in filter(None, map(number_of, (*(chunk.heading or "").split(" › "), *own))):
        entries[division_key(label)] = division_key(label), NameForm.PART, 0, Role.MENTION, 0
    return words, [entries[key] for key in sorted(entries)], [(offset,) for offset in offsets]


def _strength(entry: tuple[int, ...]) -> tuple[object, ...]:
    _, form, _, role, _ = entry
    return role >= Role.CONTEXT and form <= NameForm.SHORT, -form, role


def _subjects(stored: StoredChunk, first: SentenceNames | None, opens: bool) -> Iterator[tuple[str, Role]]:
    chunk = stored.chunk
    if chunk.title:
        yield chunk.title, Role.SUBJECT if stored.index == 1 else Role.CONTEXT
    if chunk.heading:
        yield section_name(chunk.heading), Role.SUBJECT if opens else Role.CONTEXT
    if stored.index == 1 and first:
        role = Role.TOPIC if chunk.title else Role.SUBJECT
        if opening := _OPENING.match(chunk.text):
            yield opening[1], role
        yield first.topic, role


def section_name(heading: str) -> str:
    return heading.rpartition(" › ")[2].lstrip("0123456789. ")
