"""A user's query with its limits, and its result."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from threading import Event
from typing import Any

from pyoxigraph import NamedNode, QueryBoolean, RdfFormat, parse, parse_query_results

from wherefrom.errors import UsageError, require_unicode
from wherefrom.query.errors import FormatError, QueryError, TooLongError
from wherefrom.query.formats import DEFAULTS, FORMATS

LONGEST_QUERY = 1_000_000


@dataclass(frozen=True)
class QueryLimits:
    timeout: int = 30  # seconds
    max_memory: int = 1024  # megabytes
    max_result: int = 64  # megabytes

    def __post_init__(self) -> None:
        for limit in fields(self):
            if not 0 < getattr(self, limit.name) <= 1_000_000:
                raise UsageError(f"{limit.name.replace('_', '-')} must be between 1 and 1,000,000")


@dataclass(frozen=True)
class Query:
    text: str
    formats: tuple[str, ...] = DEFAULTS  # best first; the first that fits the query's form is used
    default_graphs: tuple[str, ...] = ()  # with `named_graphs`, the protocol's dataset, which overrides FROM
    named_graphs: tuple[str, ...] = ()
    limits: QueryLimits = QueryLimits()
    base: str | None = None  # of relative IRIs, which are otherwise a mistake
    rdf_1_2: bool = True  # whether the result may hold triple terms
    abandoned: Event = field(default_factory=Event, compare=False)  # any thread may set it, to stop the query

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise QueryError("the query is empty")
        if len(self.text) > LONGEST_QUERY:
            raise TooLongError(f"the query is longer than the limit of {LONGEST_QUERY:,} characters")
        require_unicode(self.text, "the query", "send it as UTF-8", QueryError)
        if not self.formats or not FORMATS.keys() >= set(self.formats):
            raise FormatError(f"a result can be given only as {', '.join(FORMATS)}")
        for graph in (*self.default_graphs, *self.named_graphs, *filter(None, [self.base])):
            try:
                NamedNode(graph)
            except ValueError:
                raise QueryError(f"the name {graph!r} is not an IRI") from None


@dataclass(frozen=True)
class Result:
    """A whole result. Iterate over it for the rows of a SELECT or the triples of a CONSTRUCT or DESCRIBE."""

    format: str
    body: bytes = field(repr=False)

    @property
    def media_type(self) -> str:
        return FORMATS[self.format].media_type

    @property
    def variables(self) -> list[str]:
        return [variable.value for variable in getattr(self._parsed(), "variables", ())]

    @property
    def boolean(self) -> bool | None:
        """The answer of an ASK, and None for the other forms."""
        parsed = self._parsed()
        return bool(parsed) if isinstance(parsed, QueryBoolean) else None

    def __iter__(self) -> Iterator[Any]:
        # A list, because an iterator that another thread touches aborts the process.
        if isinstance(FORMATS[self.format], RdfFormat):
            return iter([quad.triple for quad in self._parsed()])
        return iter(list(self._parsed()) if self.boolean is None else [])

    def __bool__(self) -> bool:
        """The answer of an ASK; otherwise, whether anything was found."""
        return self.boolean or any(True for _ in self)

    def to_json(self) -> Any:
        """SPARQL results JSON, or JSON-LD."""
        if not self.format.startswith("json"):
            raise UsageError(f"this result is {self.format}, not JSON; read its `body`")
        return json.loads(self.body)

    def _parsed(self) -> Any:
        format = FORMATS[self.format]
        if isinstance(format, RdfFormat):
            return parse(self.body, format)
        if self.format.endswith("csv"):
            raise UsageError("CSV does not keep terms, so it cannot be read back; read its `body`")
        return parse_query_results(self.body, format)
