"""Ready-made queries: the templates in sparql/queries/, and in the `queries` folder of a user's templates."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from pyoxigraph import Literal, NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import documents_named
from wherefrom.errors import NotFoundError, UsageError, require_unicode
from wherefrom.iris import TraceIris
from wherefrom.query.prefixes import with_prefixes
from wherefrom.store import Store
from wherefrom.store.templates import PROLOGUE
from wherefrom.trace.read import read_trace
from wherefrom.vocab import PREFIXES

_FILE = re.compile(r"queries/([^/.][^/]*)\.rq", re.IGNORECASE)
_PARAMETER = re.compile(r"#\s*\?(\w+)\s*\((\w+)\)\s*:?\s*(.*)")
_KINDS = ("iri", "session", "document", "text")


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    meaning: str


@dataclass(frozen=True)
class NamedQuery:
    name: str
    question: str
    parameters: tuple[Parameter, ...]
    template: str

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "question": self.question,
            "parameters": list(map(asdict, self.parameters)),
        }

    @property
    def usage(self) -> str:
        return " ".join([self.name, *(f"{item.name}={item.kind.upper()}" for item in self.parameters)])


def list_queries(store: Store) -> list[NamedQuery]:
    return [_read(store, name, template) for name, template in sorted(_templates(store).items())]


def find_query(store: Store, name: str) -> NamedQuery:
    template = _templates(store).get(name.removesuffix(".rq"))
    if template is None:
        raise NotFoundError(f"there is no ready-made query {name!r}; `wherefrom query` lists them")
    return _read(store, name.removesuffix(".rq"), template)


def render_query(collection: Collection, name: str, values: Mapping[str, object]) -> str:
    """SPARQL that stands alone: it declares the prefixes that it uses."""
    query = find_query(collection.store, name)
    if values.keys() != {parameter.name for parameter in query.parameters}:
        raise UsageError(f"the query is run as: {query.usage}")
    terms = {item.name: _term(collection, item, values[item.name]) for item in query.parameters}
    text = collection.store.templates.render(query.template, **{"g": collection.graphs} | terms)
    return with_prefixes(text.removeprefix(PROLOGUE))


def _templates(store: Store) -> dict[str, str]:
    matches = map(_FILE.fullmatch, store.templates.environment.list_templates())
    return {found[1]: found[0] for found in matches if found}


def _read(store: Store, name: str, template: str) -> NamedQuery:
    environment = store.templates.environment
    assert environment.loader is not None
    try:
        source = environment.loader.get_source(environment, template)[0]
    except UnicodeDecodeError:
        raise UsageError(f"the SPARQL template {template} is not UTF-8; save it as UTF-8") from None
    lines = [line.strip() for line in source.strip().splitlines()]
    parameters = tuple(Parameter(*found.groups()) for found in map(_PARAMETER.fullmatch, lines) if found)
    for parameter in parameters:
        if parameter.kind not in _KINDS:
            raise UsageError(
                f"in {template}, the kind of ?{parameter.name} must be one of {', '.join(_KINDS)}"
            )
    titled = lines and lines[0].startswith("#") and not _PARAMETER.fullmatch(lines[0])
    return NamedQuery(name, lines[0].lstrip("# ") if titled else "", parameters, template)


def _term(collection: Collection, parameter: Parameter, value: object) -> NamedNode | Literal:
    """A session or document that does not exist is an error: no rows would read as "nothing used it"."""
    text = value.value if isinstance(value, NamedNode | Literal) else str(value)
    require_unicode(text, parameter.name)
    if parameter.kind == "text":
        return Literal(text)
    text = text.strip().removeprefix("<").removesuffix(">")
    if parameter.kind == "session":
        trace = TraceIris.parse(text)
        read_trace(collection.store, trace)
        return trace.session
    if parameter.kind == "document":
        documents = documents_named(collection, text)
        if len(documents) > 1:
            raise UsageError(f"{text} holds several documents; give the IRI of one")
        return documents[0]
    prefix, _, local = text.partition(":")
    try:
        return NamedNode(PREFIXES[prefix] + local if prefix in PREFIXES and local else text)
    except ValueError:
        raise UsageError(f"{parameter.name} must be an IRI, and {text!r} is not one") from None
