"""Scores the sentences of the best chunks: how likely is each to hold the answer?"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wherefrom.catalog.edges import Source
from wherefrom.extract.sentences import trimmed
from wherefrom.model.text import Span
from wherefrom.retrieve.text.arrays import Array, find
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.chains import Found
from wherefrom.retrieve.text.index import Index
from wherefrom.retrieve.text.kinds import definition_wanted, kind_wanted
from wherefrom.retrieve.text.passages import Role
from wherefrom.retrieve.text.weights import Features

_SIBLINGS = 8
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
    listed: list[Sentence] = []
    blocks: list[tuple[Array, Features]] = []
    for row, source in sources.items():
        own = sentences_in(asked.index, row, source)
        listed += own
        blocks.append(_by_words(asked, found, row, _paragraphs(own, source.text)))
    features = {name: np.concatenate([block[name] for _, block in blocks]) for name in blocks[0][1]}
    wanted = kind_wanted(asked)

    def matching(pattern: re.Pattern[str] | None) -> Array:
        return np.array([bool(pattern and pattern.search(sentence.text)) for sentence in listed])

    back = np.array([bool(REFERS_BACK.match(sentence.text)) for sentence in listed])
    kind = matching(wanted)
    features |= {
        "kind": kind,
        "kind_with_terms": kind * (features["plain_terms"] > 0.05),
        "defines": matching(definition_wanted(asked)),
        "states": matching(_STATES),
        "carried_terms": back * features.pop("terms_before"),
    }
    if len(found.chains[0].steps) == 1:
        # A question that one passage answers is wholly about the sentence, which changes what counts.
        features |= {f"lone_{name}": values for name, values in features.items()}
    return Sentences(
        listed, np.concatenate([terms for terms, _ in blocks]), kind | (wanted is None), features
    )


def _paragraphs(sentences: list[Sentence], text: str) -> Array:
    return np.array([text.count("\n\n", 0, sentence.span.start) for sentence in sentences])


def _by_words(asked: Asked, found: Found, row: int, paragraph: Array) -> tuple[Array, Features]:
    passages, count = asked.index.passages, len(paragraph)
    words = slice(*passages.word_starts[row : row + 2])
    sentence, stems = passages.word_sentence[words], passages.word_term[words]
    term = find(asked.terms, stems)
    hits = np.flatnonzero(term >= 0)
    present = np.zeros((count + 1, len(asked.terms)))
    present[sentence[hits], term[hits]] = 1
    head, terms = present[0], present[1:]

    def total(where: Array) -> Array:
        return np.bincount(sentence[where], minlength=count + 1)[1:]

    path = found.path_to(row)
    earlier = (asked.strength[:, [step.row for step in path[:-1]]] > 0).any(axis=1)
    # A word tells the chunk's sentences apart only if few of them have it.
    telling = asked.weight * (1 - 0.7 * head) / np.sqrt(np.maximum(terms.sum(axis=0), 1))
    before = np.vstack((np.zeros_like(head), terms))[:-1]
    ends, document = found.ends.get(row, 0.0), asked.index.document
    siblings = [other for other in list(found.ends)[:_SIBLINGS] if document[other] == document[row]]
    role, arrival = found.arrival(asked.index, row)
    linked = np.arange(1, count + 1) == arrival
    # Where a chunk is not about the link, its other paragraphs or rows are about other things.
    elsewhere = paragraph != paragraph[arrival - 1] if arrival and role <= Role.TOPIC else np.zeros(count)
    ones, first = np.ones(count), np.arange(count) == 0
    return terms, {
        "ends_chain": ones * np.log(ends + 1e-3),
        "document_ends": ones * np.log(max([ends, *(found.ends[other] for other in siblings)]) + 1e-3),
        "terms": np.maximum(terms, head) @ asked.weight,
        "telling_terms": terms @ (telling * ~earlier),
        "plain_terms": terms @ (telling * (1 - asked.named)),
        "terms_before": (before * (1 - terms)) @ telling,
        "leads": first * (passages.number[row] == 1) * (len(path) > 1 or asked.is_anchored(row)),
        "position": np.log1p(np.arange(count)),
        "length": np.log1p(total(stems != 0)),
        "scrap": total(~passages.word_capital[words] & (stems != 0)) < 2,
        "new_names": np.log1p(total(passages.word_capital[words] & (stems != 0) & (term < 0))),
        "linked": linked,
        "linked_as_topic": linked * (role == Role.TOPIC),
        "elsewhere": elsewhere,
    }
