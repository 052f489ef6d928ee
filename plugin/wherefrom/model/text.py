"""A document on its way from a file to facts. Every offset counts code points."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from pyoxigraph import Literal, NamedNode

from wherefrom.model.calls import Work


@dataclass(frozen=True, order=True)
class Span:
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True)
class Part:
    """A page, a section, or (with neither a page nor a heading) text that hangs on the document itself.

    In `text`, a blank line ends a paragraph, list item or table row, and only code has line breaks.
    docs/documents.md shows how lists, code, footnotes and a page's headings are marked.
    """

    text: str
    page: int | None = None
    heading: str | None = None
    continued: bool = False  # it begins in the middle of a sentence from the part before
    ocr: bool = False  # it was read from a picture, and so may be misread


@dataclass(frozen=True)
class Document:
    iri: str  # stable across versions
    title: str
    parts: tuple[Part, ...]
    media_type: str
    sha256: str  # of the file, or of a JSONL line's title and text
    location: str  # the file's absolute path
    titled: bool = True  # false when the title is only a file name or an id, and says nothing of the text
    page_count: int | None = None
    reader: str | None = None  # its name and version, such as "pdf 2"
    encoding: str | None = None  # of a text file, such as "utf-8" or "cp1252"
    unread_pages: tuple[int, ...] = ()  # scans for which there was no OCR


@dataclass(frozen=True)
class Chunk:
    """Whole sentences of one part. What is extracted from it depends on `identity` alone."""

    part: int  # a position in Document.parts
    offset: int  # of `text` in the part's text
    text: str
    title: str | None = None  # the document's, if it is `titled`
    heading: str | None = None
    continued: bool = False  # its first sentence began in the chunk before
    continues: bool = False  # its last sentence ends in the next chunk

    @property
    def identity(self) -> tuple[object, ...]:
        return self.text, self.title, self.heading, self.continued, self.continues

    @property
    def with_context(self) -> str:
        """What is embedded and indexed: a passage often names its subject only in the title."""
        return ". ".join(filter(None, (self.title, self.heading, self.text)))


@dataclass(frozen=True)
class Fact:
    subject: NamedNode
    predicate: NamedNode
    object: NamedNode | Literal
    span: Span  # in the chunk's text


@dataclass(frozen=True)
class Extraction:
    """What one extractor found in one chunk."""

    facts: tuple[Fact, ...]
    labels: Mapping[NamedNode, str] = field(default_factory=dict)  # for the nodes that the facts use
    work: Work = field(default_factory=Work)
    rejected: int = 0  # records that broke the schema or the ontology
    ungrounded: int = 0  # records that could not be located in the chunk
    ontology: NamedNode | None = None


class Extractor(Protocol):
    @property
    def name(self) -> str:
        """`local`, or a prompt's id."""

    @property
    def fingerprint(self) -> str:
        """Changes with whatever changes the result: the model, the prompt, the user's schema."""

    def extract(self, chunk: Chunk) -> Extraction:
        """May be called from several threads. Raises ModelError rather than return a false nothing."""
