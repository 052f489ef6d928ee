"""One request of the SPARQL Protocol: its credentials, its retries, and the ways in which it fails."""

import re
import urllib.request
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from email.message import Message
from http.client import HTTPException
from time import monotonic, sleep
from typing import TypeVar
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode, urljoin, urlsplit

from SPARQLWrapper import INSERT, SELECT, SPARQLWrapper

from wherefrom.errors import StoreError, UsageError
from wherefrom.hosts import LONGEST_PAUSE, is_loopback, retry_after, user_agent

T = TypeVar("T")

_PAUSES = (0.2, 0.6, 2.0)  # seconds before each retry
_PASSING = {408, 429, 500, 502, 503, 504}
# A 500 that would only come again, and as slowly: a query's time limit, or Virtuoso's failure to compile it.
_LASTING = re.compile(r"timed? ?out|Virtuoso (37000|42000|22...) ", re.IGNORECASE)
_UNSUPPORTED = re.compile(r"not supported|unsupported", re.IGNORECASE)  # Blazegraph gives that as a 500


class EndpointRefusedError(StoreError):
    """The server understood the request and will not run it, as with syntax that it lacks."""


class PassingError(StoreError):
    """A failure that may not happen again."""

    pause = 0.0  # what the server asked for


@dataclass(frozen=True)
class Reply:
    headers: Message
    body: bytes

    @property
    def is_page(self) -> bool:
        opening = self.body[:200].lstrip().lower()
        return "html" in self.headers.get_content_type() or opening.startswith((b"<!doctype html", b"<html"))


@dataclass(frozen=True)
class Credentials:
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not (self.token.isascii() and self.token.isprintable()):
            raise UsageError("the endpoint's token holds characters that an HTTP header cannot")
        if self.password and not self.user:
            raise UsageError("the endpoint's password is set, but not its user name")

    @property
    def secret(self) -> str:
        return self.token or (self.user and b64encode(f"{self.user}:{self.password}".encode()).decode())

    def hidden_in(self, text: str) -> str:
        for secret in filter(None, (self.secret, self.password)):
            text = text.replace(secret, "***")
        return text


def shown(url: str) -> str:
    """A URL without the parts that may hold a key."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def check_url(url: str) -> None:
    """No message repeats the URL, since a malformed one may hold a password anywhere."""
    try:
        parts = urlsplit(url)
        if "@" in parts.netloc:
            raise UsageError(
                "an endpoint's URL must not hold credentials; set WHEREFROM_STORE_USER and "
                "WHEREFROM_STORE_PASSWORD, or WHEREFROM_ATTACH_USER and WHEREFROM_ATTACH_PASSWORD"
            )
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not re.fullmatch(r"[!-~]+", url):
        raise UsageError(
            "an endpoint's URL must be http(s)://HOST[:PORT]/PATH, with other characters %-encoded"
        )


class _Wrapper(SPARQLWrapper):
    """SPARQLWrapper holds the request, and we send it. Its own `query` goes through the opener that the whole
    process shares, which follows a redirect with the credentials, and sends even loopback through a proxy."""

    def request(self, text: str, *, update: bool) -> urllib.request.Request:
        # Not setQuery: its guess at the form reads literals too, and could send a query to the update URL.
        self.queryString, self.queryType = text, INSERT if update else SELECT
        form = self.parameters | {"update" if self.isSparqlUpdateRequest() else "query": [self.queryString]}
        headers = {"User-Agent": self.agent, "Content-Type": "application/x-www-form-urlencoded"}
        body = urlencode(form, doseq=True, safe="/").encode()
        return urllib.request.Request(self.endpoint, body, headers | self.customHttpHeaders)


class _Stay(urllib.request.HTTPRedirectHandler):
    """Following a redirect would hand on the credentials, and turn an update into a GET that does nothing."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class _Digest(urllib.request.HTTPDigestAuthHandler):
    """Virtuoso's /sparql-auth takes no other scheme, and names it only to a request without credentials."""

    retried = 0

    def http_error_401(self, req, fp, code, msg, headers):  # type: ignore[no-untyped-def]
        challenge = headers.get("WWW-Authenticate", "")
        if not challenge and req.headers.get("Authorization", "").startswith("Basic"):
            req.remove_header("Authorization")
            return self.parent.open(req, timeout=req.timeout)
        if self.retried or not challenge.lower().startswith("digest"):
            return None
        return super().http_error_401(req, fp, code, msg, headers)


@dataclass
class Transport:
    url: str = field(repr=False)
    credentials: Credentials
    timeout: float
    contact: str = ""
    _takes_digest: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        check_url(self.url)

    def say(self, what: str) -> str:
        words = "".join(c if c.isprintable() else " " for c in self.credentials.hidden_in(what)).split()
        return f"the endpoint {shown(self.url)} {' '.join(words)[:400]}"

    def send(
        self,
        text: str,
        read: Callable[[Reply], T],
        *,
        accept: str,
        update: bool = False,
        parameters: Sequence[tuple[str, str]] = (),
    ) -> T:
        """Tries again after a PassingError, which `read` may raise too. So an update must be idempotent."""
        wrapper = _Wrapper(self.url, agent=user_agent(self.contact))
        wrapper.addCustomHttpHeader("Accept", accept)
        if self.credentials.secret and not self._takes_digest:
            scheme = "Bearer" if self.credentials.token else "Basic"
            wrapper.addCustomHttpHeader("Authorization", f"{scheme} {self.credentials.secret}")
        for name, value in parameters:
            wrapper.addParameter(name, value)
        for pause in _PAUSES:
            try:
                return read(self._exchange(wrapper.request(text, update=update)))
            except PassingError as error:
                sleep(max(pause, error.pause))
        return read(self._exchange(wrapper.request(text, update=update)))

    def _exchange(self, request: urllib.request.Request) -> Reply:
        passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        if self.credentials.user:
            passwords.add_password(None, self.url, self.credentials.user, self.credentials.password)
        proxies = urllib.request.ProxyHandler({} if is_loopback(urlsplit(self.url).hostname or "") else None)
        deadline = monotonic() + self.timeout
        try:
            try:
                response = urllib.request.build_opener(proxies, _Stay, _Digest(passwords)).open(
                    request, None, self.timeout
                )
            except HTTPError as error:
                with error:
                    raise self._refusal(
                        error.code, error.reason, Reply(error.headers, error.read(1 << 20))
                    ) from None
            self._takes_digest |= request.unredirected_hdrs.get("Authorization", "").startswith("Digest")
            with response:
                pieces = []
                while piece := response.read1(1 << 20):
                    pieces.append(piece)
                    if monotonic() > deadline:
                        raise TimeoutError
                if response.length:
                    raise HTTPException(f"{response.length} bytes are missing")
                return Reply(response.headers, b"".join(pieces))
        except (OSError, HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(cause, TimeoutError):  # not tried again: the server may still be at work on it
                waited = f"timed out after {self.timeout:g} s; WHEREFROM_STORE_TIMEOUT sets the limit"
                raise StoreError(self.say(waited)) from None
            what = "cannot be reached" if isinstance(error, URLError) else "cut its response short"
            raise PassingError(self.say(f"{what}: {getattr(cause, 'strerror', None) or cause}")) from None

    def _refusal(self, code: int, reason: str, reply: Reply) -> StoreError:
        status = f"HTTP {code} {reason}"
        if 300 <= code < 400:
            target = shown(urljoin(self.url, reply.headers.get("Location", "")))
            advice = "if that is the endpoint, give its URL, and if it is a login page, set credentials"
            return StoreError(self.say(f"redirects to {target} ({status}); {advice}"))
        if code in (401, 403):
            what = "refused the credentials" if self.credentials.secret else "needs credentials"
            if code == 403 and not (self.credentials.secret or self.contact):
                what += ", or as some public ones do, your address in WHEREFROM_CONTACT"
            return StoreError(self.say(f"{what} ({status})"))
        detail = "" if reply.is_page else _detail(reply.body.decode(errors="replace"))
        message = self.say(f"answered {status}: {detail}").removesuffix(":")
        if code == 400 or (code in (500, 501) and _UNSUPPORTED.search(detail)):
            return EndpointRefusedError(message)
        if code not in _PASSING or (code == 500 and _LASTING.search(detail)):
            return StoreError(message)
        error = PassingError(message)
        error.pause = retry_after(reply.headers.get("Retry-After", "")) or 0
        if error.pause > LONGEST_PAUSE:
            return StoreError(f"{message}; it asks to wait {error.pause:.0f} s")
        return error


def _detail(body: str) -> str:
    """Without the request, which Virtuoso repeats after its message and Blazegraph before its Java trace."""
    if body.startswith("SPARQL-") and (causes := re.findall(r"(?m)^java\.\S+Exception: (.*)", body)):
        return str(causes[0]).rpartition("Exception: ")[2]
    return body.partition("SPARQL query:")[0]
