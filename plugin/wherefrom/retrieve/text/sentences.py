"""Scores the sentences of the best chunks: how likely is each to hold the answer?"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wherefrom.catalog.edges import Source
from wherefrom.extract import english
from wherefrom.extract.sentences import trimmed
from wherefrom.model.text import Span
from wherefrom.retrieve.text.arrays import Array, find
from wherefrom.retrieve.text.asked import SURE, Asked
from wherefrom.retrieve.text.chains import Found
from wherefrom.retrieve.text.index import Index
from wherefrom.retrieve.text.weights import Features

_SIBLINGS = 8
_NUMBER = r"\d|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|\w+teen|\w+ty|dozen|hundred)\b"
# What a question word asks for, and how that looks in a sentence.
_KINDS = {
    "time": (
        r"^\W*when\b|\bwhen\W*$|\b(?:what|which) (?:year|date|day|month|time|decade|century)\b",
        rf"\b\d{{3,4}}s?\b|\d(?:th|:\d\d| ?[ap]\.?m)\b|\b(?i:{english.any_of(english.MONTHS - {'may'})})"
        r"|\b(?:within|before|until|hours|days|weeks)\b",
    ),
    "amount": (r"\bhow (?:many|much|long|often|old|far|large|big|high|tall)\b|\bwhat percent", _NUMBER),
    "place": (r"^\W*where\b|\bwhere\W*$|\bplace\b", r"\b(?:in|at|near|from) (?:the )?[A-Z]"),
    "agent": (r"^\W*(?:\w+ )?whom?\b|\bwhom?\W*$", r"\b[A-Z][\w.]+ (?:[a-z]{2,3} )?[A-Z]\w"),
    "cause": (r"^\W*why\b", r"\b(?:because|caused?|due to|reason|so that|in order to)\b"),
}
_PATTERNS = [(re.compile(f"(?i){asks}"), re.compile(gives)) for asks, gives in _KINDS.values()]
_DEFINES = re.compile(r"\b(?:(?:is|was|are|were) (?:an?|the)|means|refers to|called|known as)\b")
_WHAT_IS = re.compile(r"(?i)\W*(?:(?:what|who)\W+(?:is|was|are|were|s|does)|define)\b")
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
        blocks.append(_by_words(asked, found, row, len(own)))
    features = {name: np.concatenate([block[name] for _, block in blocks]) for name in blocks[0][1]}
    wanted = next((gives for asks, gives in _PATTERNS if asks.search(asked.text)), None)

    def matching(pattern: re.Pattern[str] | None) -> Array:
        return np.array([bool(pattern and pattern.search(sentence.text)) for sentence in listed])

    back = np.array([bool(REFERS_BACK.match(sentence.text)) for sentence in listed])
    kind = matching(wanted)
    features |= {
        "kind": kind,
        "kind_with_terms": kind * (features["plain_terms"] > 0.05),
        "defines": matching(_DEFINES if _WHAT_IS.match(asked.text) and len(asked.terms) <= 3 else None),
        "states": matching(_STATES),
        "carried_terms": back * features["terms_before"],
    }
    return Sentences(
        listed, np.concatenate([terms for terms, _ in blocks]), kind | (wanted is None), features
    )


def _by_words(asked: Asked, found: Found, row: int, count: int) -> tuple[Array, Features]:
    passages = asked.index.passages
    words = slice(*passages.word_starts[row : row + 2])
    sentence, stems = passages.word_sentence[words], passages.word_term[words]
    term = find(asked.terms, stems)
    hits = np.flatnonzero(term >= 0)
    present = np.zeros((count + 1, len(asked.terms)))
    present[sentence[hits], term[hits]] = 1
    head, terms = present[0], present[1:]
    follows = hits[1:][(np.diff(hits) <= 2) & asked.neighbours[term[hits[:-1]], term[hits[1:]]]]

    def total(where: Array, weights: Array | None = None) -> Array:
        return np.bincount(sentence[where], weights, count + 1)[1:]

    path = found.path_to(row)
    earlier = (asked.strength[:, [step.row for step in path[:-1]]] > 0).any(axis=1)
    # A word tells the chunk's sentences apart only if few of them have it.
    telling = asked.weight * (1 - 0.7 * head) / np.sqrt(np.maximum(terms.sum(axis=0), 1))
    before = np.vstack((np.zeros_like(head), terms))[:-1]
    ends, document = found.ends.get(row, 0.0), asked.index.document
    siblings = [other for other in list(found.ends)[:_SIBLINGS] if document[other] == document[row]]
    sure = any(anchor.sureness > SURE for anchor in asked.anchors)
    arrival = found.arrival(asked, row)
    ones, first = np.ones(count), np.arange(count) == 0
    return terms, {
        "chance": ones * np.log(found.chances[row] + 1e-4),
        "ends_chain": ones * np.log(ends + 1e-3),
        "document_ends": ones * np.log(max([ends, *(found.ends[other] for other in siblings)]) + 1e-3),
        "adrift": ones * (sure and not asked.is_anchored(path[0].row)),
        "terms": terms @ asked.weight,
        "telling_terms": terms @ (telling * ~earlier),
        "plain_terms": terms @ (telling * (1 - asked.named)),
        "pairs": total(follows, asked.weight[term[follows]]).clip(0, 1),
        "terms_before": (before * (1 - terms)) @ telling,
        "leads": first * (passages.number[row] == 1) * (len(path) > 1 or asked.is_anchored(row)),
        "position": np.log1p(np.arange(count)),
        "length": np.log1p(total(stems != 0)),
        "new_names": np.log1p(total(passages.word_capital[words] & (stems != 0) & (term < 0))),
        "linked": np.arange(1, count + 1) == arrival,
    }
