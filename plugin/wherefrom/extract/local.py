"""The extractor that needs no model. A fact's span is its whole sentence, so no condition is lost."""

import re
from collections.abc import Iterator
from functools import lru_cache

from pyoxigraph import Literal, NamedNode

from wherefrom import iris
from wherefrom.extract.claims import claims
from wherefrom.extract.subjects import subject
from wherefrom.extract.topics import Topics, spelling
from wherefrom.language.names import mentions
from wherefrom.language.sentences import TAKES_BACK, plainly_spaced, sentences
from wherefrom.model.text import Chunk, Extraction, Fact, Span
from wherefrom.vocab import SKOS, WF

_CURLY_QUOTE = re.compile("[“”]")
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_SUPPOSES = re.compile(
    r"(?i)\b(?:if|unless|when|except|suppose|assume|example|false|myths?|said|says|wrote)\b"
)


class LocalExtractor:
    """Gives each sentence a statement edge, links to the names in it, and what it clearly claims."""

    name = "local"
    fingerprint = "2"  # raise it when a change to the rules changes the facts

    def extract(self, chunk: Chunk) -> Extraction:
        labels: dict[NamedNode, str] = {}
        facts = tuple(dict.fromkeys(_facts(chunk, labels)))
        return Extraction(facts, labels)


def _facts(chunk: Chunk, labels: dict[NamedNode, str]) -> Iterator[Fact]:
    def entity(name: str) -> NamedNode:
        node, label = _entity(name)
        labels[node] = label
        return node

    topics = Topics(chunk)
    spans = sentences(chunk.text)
    asserted = set(_asserted(chunk, spans))
    for span in spans:
        text = span.of(chunk.text)
        plain = plainly_spaced(text)
        found = mentions(plain, topics.known)
        names = [spelling(name.of(plain)) for name in found]
        topics.meet(names)
        actor = subject(plain, found)
        topic = entity(topics.of(plain, actor, names))
        yield Fact(topic, WF.statement, Literal(text), span)
        for other in (entity(topics.in_full(name)) for name in names):
            if other != topic:
                yield Fact(topic, WF.mentions, other, span)
        if actor is None or span not in asserted:
            continue
        written = spelling(actor.span.of(plain))
        for claim in claims(plain, actor, found):
            predicate = SKOS.definition
            if claim.relation:
                predicate = iris.relation(claim.relation)
                labels[predicate] = iris.normal_name(claim.relation)
            value = entity(spelling(claim.value)) if claim.named else Literal(claim.value)
            yield Fact(entity(topics.in_full(written)), predicate, value, span)


@lru_cache(maxsize=4096)
def _entity(name: str) -> tuple[NamedNode, str]:
    return iris.entity(name), iris.normal_name(name)


def _asserted(chunk: Chunk, spans: list[Span]) -> Iterator[Span]:
    """The sentences that the author states outright: no fragment, speech, or item under an "if...:"."""
    for index, span in enumerate(spans):
        text = span.of(chunk.text)
        fragment = (chunk.continued and index == 0) or (chunk.continues and index == len(spans) - 1)
        if text.endswith(":") and _SUPPOSES.search(text):
            return
        if not fragment and not TAKES_BACK.match(chunk.text, span.end) and not _is_spoken(chunk.text, span):
            yield span


def _is_spoken(text: str, span: Span) -> bool:
    if not any(mark in text for mark in "\"“”‘'«"):
        return False
    before = _PARAGRAPH_END.split(text[: span.start])[-1]
    after = _PARAGRAPH_END.split(text[span.start :], maxsplit=1)[0]
    if (
        before.count('"') % 2
        or after.count('"') % 2
        or _CURLY_QUOTE.findall(before)[-1:] == ["“"]
        or _CURLY_QUOTE.findall(after)[:1] == ["”"]
    ):
        return True
    # A quotation that opens the sentence is a title or a term only if it closes before the sentence does.
    return after[0] in "\"“‘'«" and not re.search(r"\w\s?[\"”’'»][ (]", span.of(text))
