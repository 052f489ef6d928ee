"""Decides who may ask anything at all, before any route sees the request."""

import re
import socket
from dataclasses import dataclass, field
from hmac import compare_digest
from ipaddress import IPv4Address, IPv6Address, ip_address

from anyio import move_on_after
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wherefrom.api.protocol import TooLongError
from wherefrom.api.uploads import LARGEST_UPLOAD
from wherefrom.errors import UsageError
from wherefrom.serve.failures import failure
from wherefrom.serve.uploads import PATH as UPLOADS

LARGEST_BODY = 4 << 20
LONGEST_STALL = 30  # seconds in which a client sends none of its body, or reads none of ours

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_DATA = ("api", "sparql", "mcp")
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",  # a browser's cache is beyond the reach of `forget`
}


@dataclass(frozen=True)
class Access:
    address: str
    names: tuple[str, ...]
    token: str = field(repr=False)

    def __post_init__(self) -> None:
        for name in self.names:
            if _name_in(name) is None:
                raise UsageError(f"--allow-host takes a host name such as graph.example.org, not {name}")
        for name in (self.address, *filter(None, map(_name_in, self.names))):
            if not self.token and not _is_loopback(name):
                raise UsageError(
                    f"serving on {name or 'every address'} would let other machines read the store; "
                    "set WHEREFROM_SERVE_TOKEN to a long random secret first"
                )
        if not (self.token.isascii() and self.token.isprintable()):
            raise UsageError("WHEREFROM_SERVE_TOKEN must be printable ASCII, to fit in a header")

    @property
    def is_local(self) -> bool:
        """Whether only this machine is meant to reach it."""
        return all(map(_is_loopback, (self.address, *filter(None, map(_name_in, self.names)))))

    def knows(self, host: str) -> bool:
        """Any other name may be one that a web site has pointed at this machine (DNS rebinding)."""
        name = _name_in(host)
        if name is None:
            return False
        if _is_loopback(name) or name in map(_name_in, self.names):
            return True
        own = self.address.lower(), socket.gethostname().lower()
        return not _is_loopback(self.address) and (name in own or _address(name) is not None)

    def admits(self, authorization: str) -> bool:
        scheme, _, token = authorization.partition(" ")
        right = scheme.lower() == "bearer" and compare_digest(token.strip().encode(), self.token.encode())
        return right or not self.token


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, _Body(scope, receive), send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self._access.knows(host):
            return failure(403, "foreign-host", "this server does not answer to that name; see --allow-host")
        if not self._is_own(headers.get("origin"), host):
            return failure(403, "foreign-origin", "requests from other web sites are refused")
        # The page's own files hold no data, and a link from anywhere may open them.
        if scope["method"] in ("GET", "HEAD") and not is_data(scope):
            return None
        # A link, a form or an image on another site sends a GET with no Origin.
        if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return failure(403, "foreign-origin", "requests from other web sites are refused")
        if not self._access.admits(headers.get("authorization", "")):
            message = "send the server's token in the header `Authorization: Bearer TOKEN`"
            return failure(401, "unauthorized", message, {"www-authenticate": "Bearer"})
        return None

    def _is_own(self, origin: str | None, host: str) -> bool:
        """A proxy may rewrite Host, so the names that were allowed count too."""
        own = (
            f"{scheme}://{name.lower()}"
            for scheme in ("http", "https")
            for name in (host, *self._access.names)
        )
        return origin is None or origin.lower() in own


class _Body:
    """Receives a request's body, unless it is too large or stops coming."""

    def __init__(self, scope: Scope, receive: Receive) -> None:
        self._receive, self._received, self._whole = receive, 0, False
        is_upload = (scope["method"], _path(scope)) == ("PUT", UPLOADS)
        self._most, self._megabyte = (LARGEST_UPLOAD, 10**6) if is_upload else (LARGEST_BODY, 1 << 20)
        declared = Headers(scope=scope).get("content-length", "")
        self._declared = int(declared) if is_upload and declared.isdecimal() else 0

    async def __call__(self) -> Message:
        self._check(self._declared)
        with move_on_after(None if self._whole else LONGEST_STALL):
            message = await self._receive()
            self._received += len(message.get("body", b""))
            self._whole = not message.get("more_body")
            self._check(self._received)
            return message
        raise HTTPException(408, f"nothing came for {LONGEST_STALL} s", {"connection": "close"})

    def _check(self, size: int) -> None:
        if size > self._most:
            raise TooLongError(f"the request is larger than the limit of {self._most // self._megabyte} MB")


def is_data(scope: Scope) -> bool:
    """Whether the request is for anything but the page's own files."""
    return _path(scope).lstrip("/").startswith(_DATA)


def _path(scope: Scope) -> str:
    return str(scope["path"]).removeprefix(scope.get("root_path", ""))


def _name_in(host: str) -> str | None:
    found = _HOST.fullmatch(host.lower())
    return (found[1] or found[2]) if found else None


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"
