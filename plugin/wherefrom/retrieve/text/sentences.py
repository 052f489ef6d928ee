"""Scores the sentences of the best chunks: how likely is each to hold the answer?"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise
from math import log

import numpy as np

from wherefrom.catalog.edges import Source
from wherefrom.language.sentences import trimmed
from wherefrom.model.text import Span
from wherefrom.retrieve.text.arrays import Array, find, members, ranges, starts_of
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.chains import Found
from wherefrom.retrieve.text.index import Index
from wherefrom.retrieve.text.kinds import definition_wanted, kind_wanted
from wherefrom.retrieve.text.passages import Role
from wherefrom.retrieve.text.weights import Features

_SIBLINGS = 8  # the best chunks, among which others of the same document are looked for
_CHAIN_SIGNS = ("ends_chain", "document_ends", "leads", "position", "linked", "linked_as_topic", "elsewhere")
_STATES = re.compile(r"[.!。！][^\w?]*$|: \w")  # a sentence or a table's row, but no caption or question
REFERS_BACK = re.compile(
    r"\W*(?:He|She|It|They|His|Her|Its|Their|This|These|That|Such)\b"
    r"|The [a-z]+ (?:is|was|has|had|[a-z]+ed)\b"
)


@dataclass(frozen=True)
class Sentence:
    row: int
    number: int  # from 1, in its chunk
    span: Span
    text: str


@dataclass(frozen=True)
class Sentences:
    """Those of several chunks, each chunk's in order."""

    listed: list[Sentence]
    terms: Array  # 1 where a sentence has a term of the question
    fits: Array  # whether it has the kind of thing that is asked for, if any is
    features: Features


def sentences_in(index: Index, row: int, source: Source) -> list[Sentence]:
    offsets = index.passages.sentence_offset[slice(*index.passages.sentence_starts[row : row + 2])].tolist()
    spans = [trimmed(source.text, *ends) for ends in pairwise([*offsets, len(source.text)])]
    return [Sentence(row, number, span, span.of(source.text)) for number, span in enumerate(spans, 1)]


def sentences_of(asked: Asked, found: Found, sources: Mapping[int, Source]) -> Sentences:
    chunks = [sentences_in(asked.index, row, source) for row, source in sources.items()]
    listed = [sentence for chunk in chunks for sentence in chunk]
    sizes = np.array([len(chunk) for chunk in chunks])
    terms, by_words = _by_words(asked, found, np.array(list(sources)), sizes)
    wanted = kind_wanted(asked)

    def matching(pattern: re.Pattern[str] | None) -> Array:
        return np.array([bool(pattern and pattern.search(sentence.text)) for sentence in listed])

    kind = matching(wanted)
    by_chain = [
        values
        for chunk, source in zip(chunks, sources.values(), strict=True)
        for values in _by_chain(asked, found, chunk, source)
    ]
    features = by_words | dict(zip(_CHAIN_SIGNS, np.array(by_chain, float).T, strict=True))
    features |= {
        "kind": kind,
        "kind_with_terms": kind * (features["plain_terms"] > 0.05),
        "defines": matching(definition_wanted(asked)),
        "states": matching(_STATES),
    }
    if len(found.chains[0].steps) == 1:
        # A question that one passage answers is wholly about the sentence, which changes what counts.
        features |= {f"lone_{name}": values for name, values in features.items()}
    return Sentences(listed, terms, kind | (wanted is None), features)


def _by_chain(
    asked: Asked, found: Found, chunk: list[Sentence], source: Source
) -> Iterator[tuple[float, ...]]:
    """The values of _CHAIN_SIGNS for each sentence of a chunk."""
    row, document = chunk[0].row, asked.index.document
    siblings = (
        found.ends[other] for other in islice(found.ends, _SIBLINGS) if document[other] == document[row]
    )
    ends = log(found.ends[row] + 1e-3), log(max([found.ends[row], *siblings]) + 1e-3)
    role, arrival = found.arrival(asked.index, row)
    opens = asked.index.passages.number[row] == 1 and (len(found.path_to(row)) > 1 or asked.is_anchored(row))
    paragraphs = [source.text.count("\n\n", 0, sentence.span.start) for sentence in chunk]
    for place, paragraph in enumerate(paragraphs):
        linked = place + 1 == arrival
        # Where a chunk is not about the link, its other paragraphs or rows are about other things.
        elsewhere = arrival > 0 and role <= Role.TOPIC and paragraph != paragraphs[arrival - 1]
        yield *ends, opens and place == 0, log(place + 1), linked, linked and role == Role.TOPIC, elsewhere


def _by_words(asked: Asked, found: Found, rows: Array, sizes: Array) -> tuple[Array, Features]:
    passages = asked.index.passages
    words, owner = members(passages.word_starts, rows)
    starts = starts_of(sizes + 1)[:-1]  # each chunk's title and heading count as a first sentence
    sentence, stems = starts[owner] + passages.word_sentence[words], passages.word_term[words]
    term, capital = find(asked.terms, stems), passages.word_capital[words]
    present = np.zeros((int(sizes.sum()) + len(rows), len(asked.terms)))
    present[sentence[term >= 0], term[term >= 0]] = 1
    body, chunk = ranges(starts + 1, sizes)
    head, terms = present[starts], present[body]

    def total(where: Array) -> Array:
        return np.bincount(sentence[where & (stems != 0)], minlength=len(present))[body]

    before = ([step.row for step in found.path_to(row)[:-1]] for row in rows.tolist())
    earlier = np.array([asked.strength[:, path].any(axis=1) for path in before])
    # A word tells a chunk's sentences apart only if few of them have it.
    spread = np.maximum(np.add.reduceat(present, starts) - head, 1)
    telling = terms * (asked.weight * (1 - 0.7 * head) / np.sqrt(spread))[chunk]
    return terms, {
        "telling_terms": (telling * ~earlier[chunk]).sum(axis=1),
        "plain_terms": telling @ (1 - asked.named),
        "length": np.log1p(total(np.ones_like(capital))),
        "scrap": total(~capital) < 2,
        "new_names": np.log1p(total(capital & (term < 0))),
    }
