"""Reads the parameters of the page's requests."""

from pyoxigraph import NamedNode
from starlette.requests import Request

from wherefrom.errors import UsageError

_MOST_DIGITS = 12


def text(request: Request, name: str) -> str:
    return request.query_params.get(name, "")


def collection(request: Request) -> str | None:
    return text(request, "collection") or None


def count(request: Request, name: str, default: int = 0) -> int:
    value = text(request, name) or str(default)
    if not value.isdecimal() or len(value) > _MOST_DIGITS:
        raise UsageError(f"{name} must be a whole number")
    return int(value)


def iri(request: Request, name: str) -> NamedNode:
    try:
        return NamedNode(text(request, name))
    except ValueError:
        raise UsageError(f"{name} must be an IRI") from None
