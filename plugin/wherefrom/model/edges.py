"""A question on its way to an answer: what is retrieved, selected and said."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import TYPE_CHECKING, Protocol
from urllib.parse import unquote

from pyoxigraph import NamedNode, Triple

from wherefrom.errors import UsageError, require_unicode
from wherefrom.model.calls import Method, Work
from wherefrom.model.text import Span

if TYPE_CHECKING:
    from wherefrom.model.chains import Chain, Sequel, Wording
    from wherefrom.model.plan import Computation

LONGEST_QUESTION = 10_000
RANKED_DOCUMENTS = 10  # in a trace's `ranking`


@dataclass(frozen=True)
class Limits:
    entity_limit: int = 50  # starting points: entities linked in a graph, chunks in text
    triple_limit: int = 30  # edges taken from one starting point, or along one predicate of one node
    max_subgraph_size: int = 100  # candidate edges
    max_path_length: int = 4  # hops in a chain
    edge_limit: int = 25  # selected edges
    max_words: int = 120  # of a local answer
    max_rows: int = 1000  # of a graph's table

    def __post_init__(self) -> None:
        for limit in fields(self):
            value = getattr(self, limit.name)
            if not isinstance(value, int) or value < 1:
                raise UsageError(f"{limit.name.replace('_', '-')} must be a whole number, at least 1")


def askable(text: str) -> str:
    """Checks a user's question. One that is read from a trace may have grown by redaction."""
    if not text.strip():
        raise UsageError("the question is empty")
    if len(text) > LONGEST_QUESTION:
        raise UsageError(f"the question is longer than the limit of {LONGEST_QUESTION:,} characters")
    require_unicode(text, "the question")
    return text


@dataclass(frozen=True)
class Question:
    text: str
    limits: Limits = Limits()
    as_of: datetime | None = None
    documents: tuple[NamedNode, ...] = ()  # empty means all

    @property
    def scoped(self) -> bool:
        """Whether it draws on anything but the current version of every document."""
        return self.as_of is not None or bool(self.documents)


@dataclass(frozen=True)
class Evidence:
    """One source's assertion of an edge."""

    node: NamedNode | None  # the reifier; None for an attached graph, which wherefrom did not write
    found_in: NamedNode | None  # the chunk, or a loaded file's subgraph; None for an attached graph
    version: NamedNode
    document: NamedNode
    title: str
    sha256: str | None = None
    page: int | None = None
    section: str | None = None
    chunk_index: int | None = None
    span: Span | None = None  # in the chunk's text
    quote: str | None = None
    graph: str | None = None  # the named graph in the loaded file or at the endpoint
    clause: str | None = None  # the headings within its page, and its number: "Fees › 8.1 › (a)"
    ocr: bool = False
    # Of its document, if others have the same title. An answer gives it, but a citation does not keep it.
    date: str = field(default="", compare=False)

    @property
    def dated_title(self) -> str:
        return f"{self.title}, {self.date}" if self.date else self.title

    @property
    def file_name(self) -> str:
        return unquote(re.split("[/:]", self.document.value)[-1])

    @property
    def source_chain(self) -> str:
        steps = (
            self.chunk_index is not None and f"Chunk {self.chunk_index}",
            self.page is not None and f"Page {self.page}",
            self.section,
            self.clause,
            self.ocr and "read by OCR",
            self.graph and f"Graph {self.graph}",
            self.title,
        )
        return " → ".join(step for step in steps if step)


@dataclass(frozen=True)
class Edge:
    triple: Triple
    labels: tuple[str, str, str]
    evidence: tuple[Evidence, ...]  # never empty

    @property
    def quotes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item.quote for item in self.evidence if item.quote))

    @property
    def place(self) -> object:
        """The same for every edge of one sentence."""
        item = self.evidence[0]
        return (item.found_in, item.span) if item.span else self.triple

    def dated(self, date: str) -> "Edge":
        first, *others = self.evidence
        return replace(self, evidence=(replace(first, date=date), *others))


@dataclass(frozen=True)
class Candidate:
    edge: Edge
    score: float
    reason: str  # what really decided: the entity matched, the link followed, the words covered


@dataclass(frozen=True)
class Value:
    """A short answer, and the edges that lead to it."""

    label: str
    path: tuple[Triple, ...]


@dataclass(frozen=True)
class Retrieval:
    candidates: tuple[Candidate, ...] = ()  # best first; no triple twice
    methods: tuple[Method, ...] = ()  # the models that found and scored the candidates
    chains: tuple["Chain", ...] = ()  # best first, once they are scored
    ranking: tuple[NamedNode, ...] = ()  # the best documents
    slips: tuple[tuple[str, str], ...] = ()  # words of the question, each with what it was read as
    why: str | None = None  # there is no chain, if so
    # Chains of text are scored by their wording. This gives their units to the few that are kept.
    quoted: Callable[[Sequence["Chain"]], list["Chain"]] = field(default=list, compare=False)
    # The sentences that could change what a chain of text says, given the reader's answer in it.
    sequels: Callable[["Wording", str], list["Sequel"]] = field(default=lambda *_: [], compare=False)


@dataclass(frozen=True)
class Selected:
    edge: Edge
    reasoning: str


@dataclass(frozen=True)
class Selection:
    edges: tuple[Selected, ...] = ()  # `[n]` in an answer cites edges[n - 1]
    work: Work = field(default_factory=Work)
    confidence: float | None = None  # that the answer is right, where it is calibrated
    why: str | None = None  # what keeps the question from being answered
    chains: tuple["Chain", ...] = ()  # that the edges are of; a trace does not keep these
    computation: "Computation | None" = None

    @property
    def is_empty(self) -> bool:
        """A count of zero has no edge, and is an answer all the same."""
        return not (self.edges or self.computation)


@dataclass(frozen=True)
class Answer:
    text: str
    cited: tuple[int, ...] = ()  # the numbers that the text cites
    values: tuple[str, ...] = ()
    unsupported: tuple[str, ...] = ()  # sentences with no valid citation
    work: Work = field(default_factory=Work)
    complete: bool | None = True  # whether no limit cut its list; None in a trace that does not say
    why: str | None = None  # set if the answerer, and not the selector, finds that the evidence does not tell


class Selector(Protocol):
    def __call__(self, question: Question, retrieval: Retrieval) -> Selection: ...


class Answerer(Protocol):
    def __call__(
        self, question: Question, retrieval: Retrieval, selection: Selection
    ) -> Generator[str, None, Answer]:
        """Yields pieces that add up to the answer's text, and returns the answer. It is not called with an
        empty selection, and may say only what the selected edges do."""
