"""Reads what a chat server means when it refuses a request. Servers agree on little but the words."""

import json
import re
from dataclasses import dataclass
from typing import Any, Self

import requests

from wherefrom.hosts import retry_after
from wherefrom.inference.chat.frames import error_text

OVERFLOW = re.compile(r"(?i)context[ _](length|size|window)|maximum model length|(prompt|input) is too long")
LENGTH_FIELDS = ("max_tokens", "max_completion_tokens")

# Gemini and xAI answer 400, not 401.
_BAD_KEY = re.compile(
    r"(?i)api[ _-]?key\W+(is |was )?(not valid|invalid|expired)|(invalid|incorrect|a valid)[ _]api[ _-]?key"
)
# Google's RetryInfo; and the prose of Gemini, OpenAI, Groq and Azure, as in "try again in 1m7.5s".
_DELAY = re.compile(r"(?i)(?:retryDelay\W+|(?:retry|try again) (?:in|after) )((?:[\d.]+ ?(?:ms|[hms]))+)")
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(ms|[hms])")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_NUMBER = re.compile(r"(?<![\w.-])\d{3,}(?![\w-])")


@dataclass(frozen=True)
class Refusal:
    status: int
    message: str
    body: str
    headers: Any

    @classmethod
    def of(cls, response: requests.Response) -> Self:
        body = response.raw.read(65536, decode_content=True).decode("utf-8", "replace")
        try:
            message = error_text(json.loads(body))
        except (ValueError, RecursionError):
            message = str(body or response.reason)
        return cls(response.status_code, message, body, response.headers)

    @property
    def is_bad_key(self) -> bool:
        return self.status == 401 or (self.status == 400 and bool(_BAD_KEY.search(self.body)))

    @property
    def pause(self) -> float | None:
        """The seconds that the server asks for before another try: the longest, if it names several."""
        named = [
            sum(float(amount) * _SECONDS[unit] for amount, unit in _DURATION.findall(delay.lower()))
            for delay in _DELAY.findall(self.body)
        ]
        header = retry_after(self.headers.get("Retry-After", ""))
        return max(named + ([] if header is None else [header]), default=None)

    def longest_reply(self, asked: int) -> int | None:
        """The model's own limit, if this refuses a reply of `asked` tokens and names a smaller number."""
        if not any(name in self.message for name in LENGTH_FIELDS) or "context length" in self.message:
            return None
        smaller = [n for n in map(int, _NUMBER.findall(self.message)) if n < asked and n != self.status]
        return max(smaller, default=None)

    def adapted(self, options: dict[str, Any]) -> dict[str, Any]:
        """The options without those that the message names."""
        if OVERFLOW.search(self.message):
            return options
        words = set(re.findall(r"\w+", self.message))
        named = words & {"max_tokens", "temperature", "stream", "stream_options"}
        if "stream" in named:
            named |= {"stream_options"}
            if "stream_options" in words and "stream_options" in options:
                named.remove("stream")
        adapted = {name: value for name, value in options.items() if name not in named}
        if "max_tokens" in named and "max_tokens" in options:
            adapted["max_completion_tokens"] = options["max_tokens"]
        return adapted
