"""Where a chat server is, and the secret that goes only there."""

import json
import re
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import requests
from requests.auth import AuthBase, HTTPBasicAuth

from wherefrom.errors import UsageError
from wherefrom.hosts import is_loopback

_HIDDEN = "[key]"
_PATH = "/chat/completions"
_NAMES_A_SECRET = re.compile("(?i)key|token|code|sig|auth|secret|cookie")


class ChatEndpoint(AuthBase):
    """As the request's `auth`, it also keeps requests from looking in .netrc."""

    def __init__(self, url: str, key: str, headers: str = "") -> None:
        if not url:
            raise UsageError("no model is set; set WHEREFROM_LLM_URL, such as to http://127.0.0.1:8080/v1")
        try:
            parts = urlsplit(url)
            requests.Request("POST", url).prepare()
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError
        except ValueError:
            raise UsageError("WHEREFROM_LLM_URL must be a URL such as http://127.0.0.1:8080/v1") from None
        if not _fits_a_header(key := key.strip()):
            raise UsageError("WHEREFROM_LLM_KEY holds a line break or a character that is not ASCII")
        query = dict(parse_qsl(parts.query))
        self.name = (
            f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/').removesuffix(_PATH)}"
        )
        self.url = self.name + _PATH
        self._query = f"?{parts.query}" if parts.query else ""
        self._headers = _headers(headers)
        # A proxy from the environment must not carry text off the machine when the server is on it.
        self._proxies = {"http": "", "https": "", "all": ""} if is_loopback(parts.hostname) else None
        self._key = key
        self._azure = "api-version" in query or ".azure" in parts.hostname
        self._login = (unquote(parts.username or ""), unquote(parts.password or ""))
        secrets = {
            key,
            self._login[1],
            *(value for name, value in query.items() if _NAMES_A_SECRET.search(name)),
            *(
                re.sub("(?i)^(bearer|basic) +", "", value)
                for name, value in self._headers.items()
                if _NAMES_A_SECRET.search(name)
            ),
        }
        forms = {form for s in secrets if s for form in (s, quote(s, safe=""), s.replace("/", "\\/"))}
        self._secrets = sorted(forms, key=len, reverse=True)
        # A stand-in such as `none` or `ollama` is also a word, which a reply must be free to use.
        self._real = [secret for secret in self._secrets if len(secret) >= (8 if secret.isalpha() else 6)]

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
            if self._azure:
                request.headers["api-key"] = self._key
        elif any(self._login):
            HTTPBasicAuth(self._login[0].encode(), self._login[1].encode())(request)
        request.headers.update(self._headers)
        return request

    def request(self, method: str, url: str, **options: Any) -> requests.Response:
        """`url` is on this server. A redirect is not followed, since it would hand on the key."""
        proxies = self._proxies and dict(self._proxies)
        return requests.request(
            method, url + self._query, auth=self, proxies=proxies, allow_redirects=False, **options
        )

    def hide(self, text: str) -> str:
        """A reply without the key, which a server may echo."""
        for secret in self._real:
            text = text.replace(secret, _HIDDEN)
        return text

    def hide_in_message(self, text: str) -> str:
        text = self.hide(text)
        for secret in self._secrets:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _HIDDEN, text)
        return text

    def undecided(self, text: str) -> int:
        """How many characters at the end of a streamed reply may be the start of the key."""
        sizes = (n for secret in self._real for n in range(len(secret)) if text.endswith(secret[:n]))
        return max(sizes, default=0)


def json_object(text: str, variable: str) -> dict[str, Any]:
    """No message repeats the text, which may hold a key."""
    try:
        value = json.loads(text or "{}")
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise UsageError(f'{variable} must be a JSON object, such as {{"name": "value"}}')
    return value


def _headers(text: str) -> dict[str, str]:
    headers = json_object(text, "WHEREFROM_LLM_HEADERS")
    for name, value in headers.items():
        if not (re.fullmatch(r"[\w-]+", name, re.ASCII) and isinstance(value, str) and _fits_a_header(value)):
            raise UsageError(
                "each of WHEREFROM_LLM_HEADERS must be a header's name with a line of ASCII text"
            )
    return {name: value.strip() for name, value in headers.items()}


def _fits_a_header(text: str) -> bool:
    return text.isascii() and text.isprintable()
