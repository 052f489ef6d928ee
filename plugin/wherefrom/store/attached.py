"""An endpoint that others filled, and so may hold IRIs and language tags that RDF does not allow.

Each is read as a valid stand-in that spells it out, and is sent back as the server has it.
"""

import json
import logging
import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions

from wherefrom import iris
from wherefrom.settings import Settings
from wherefrom.store.base import Row
from wherefrom.store.endpoint import Endpoint
from wherefrom.store.transport import EndpointRefusedError, Reply

_IRI = iris.BASE + "iri:"
_STAND_IN = re.compile(rf'<{_IRI}([^<>"\s]*)>|(?<=["@])[a-z]{{2,3}}-x-wf((?:-[0-9a-f]{{2,8}})+)')
# What SPARQL's grammar can hold, which is more than is valid.
_WRITABLE_IRI = re.compile(r'[^<>"{}|^`\\\x00-\x20]+')
_WRITABLE_TAG = re.compile(r"[A-Za-z]+(-[A-Za-z0-9]+)*")

log = logging.getLogger(__name__)


class AttachedEndpoint(Endpoint):
    def __init__(self, url: str, settings: Settings, *, takes_credentials: bool) -> None:
        secrets = settings if takes_credentials else Settings()
        super().__init__(
            url,
            user=secrets.attach_user,
            password=secrets.attach_password,
            token=secrets.attach_token,
            timeout=settings.store_timeout,
            templates=settings.templates,
            contact=settings.contact,
        )

    def select(self, query: str) -> list[Row]:
        as_it_has_them = with_originals(query)
        try:
            return super().select(as_it_has_them)
        except EndpointRefusedError:
            if as_it_has_them == query:
                raise
        rows = super().select(query)
        log.warning(
            "%s holds an invalid IRI or tag that it refuses in a query; no path goes on from it", self.name
        )
        return rows

    def _results(self, reply: Reply) -> QuerySolutions | QueryBoolean:
        return super()._results(replace(reply, body=_with_stand_ins(reply.body)))


def _with_stand_ins(body: bytes) -> bytes:
    try:
        return json.dumps(json.loads(body, object_hook=_valid)).encode()
    except (ValueError, RecursionError):  # XML, or a fault that the parser of results will name
        return body


def _valid(term: dict[str, Any]) -> dict[str, Any]:
    for key in ("value", "datatype") if term.get("type") == "uri" else ("datatype",):
        if isinstance(term.get(key), str):
            term[key] = iri_or_stand_in(term[key])
    if isinstance(tag := term.get("xml:lang"), str) and tag:
        term["xml:lang"] = tag_or_stand_in(tag)
    return term


def iri_or_stand_in(iri: str) -> str:
    try:
        return NamedNode(iri).value
    except ValueError:
        return _IRI + quote(iri, safe="/:", errors="replace")


def tag_or_stand_in(tag: str) -> str:
    try:
        Literal("", language=tag)
    except ValueError:
        language = re.match(r"[a-z]{2,3}(?![a-z])", tag.lower())
        return "-".join(
            [language[0] if language else "und", "x-wf", *re.findall(".{1,8}", tag.encode().hex())]
        )
    return tag


def with_originals(query: str) -> str:
    return _STAND_IN.sub(_original, query)


def _original(found: re.Match[str]) -> str:
    if found[1] is not None:
        return f"<{iri}>" if _WRITABLE_IRI.fullmatch(iri := unquote(found[1])) else found[0]
    digits = found[2].replace("-", "")
    tag = "" if len(digits) % 2 else bytes.fromhex(digits).decode("ascii", "replace")
    return tag if _WRITABLE_TAG.fullmatch(tag) else found[0]
