"""Reads a chat completion's body, whether it is an event stream or one JSON object."""

import codecs
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import requests

# Other servers' words for OpenAI's two good endings. Any reason that is not here is a failure.
_ENDINGS = {
    **dict.fromkeys(("stop", "eos", "eos_token", "end_turn", "stop_sequence"), "stop"),
    **dict.fromkeys(("length", "max_tokens", "model_length"), "length"),
}


class BrokenReply(Exception):
    """The body is not a whole chat completion. The message is the server's, and may hold the key."""


@dataclass
class Completion:
    """What the frames have said so far, apart from the text."""

    model: str | None = None
    in_token: int | None = None
    out_token: int | None = None
    finish_reason: str | None = None
    refusal: str = ""


def read(
    response: requests.Response, completion: Completion, *, patience: float, limit: int
) -> Iterator[str]:
    """Yields the text in pieces, and fills in `completion`."""
    # Joins a surrogate pair that is split between frames, and replaces a lone half.
    mend = codecs.getincrementaldecoder("utf-16-le")("replace")
    for frame in _frames(response, patience, limit):
        if text := mend.decode(_take(frame, completion).encode("utf-16-le", "surrogatepass")):
            yield text
    if completion.finish_reason is None:
        raise BrokenReply("the reply stopped with no finish reason")


def error_text(body: Any) -> str:
    """The message in any server's error object, with its code."""
    if isinstance(body, list) and body:
        return error_text(body[0])
    if not isinstance(body, dict):
        return str(body)
    if body.get("error"):
        return error_text(body["error"])
    codes = dict.fromkeys(body[key] for key in ("code", "type", "param") if isinstance(body.get(key), str))
    return str(body.get("message") or body.get("detail") or body) + (
        f" ({', '.join(codes)})" if codes else ""
    )


def _frames(response: requests.Response, patience: float, limit: int) -> Iterator[Any]:
    other: list[bytes] = []
    streamed = False
    for line in _lines(response, patience, limit):
        name, _, data = line.partition(b":")
        if name not in (b"data", b"error"):
            other.append(line)
        elif data.strip() == b"[DONE]":
            return
        elif data.strip():
            streamed = True
            yield _json(data) if name == b"data" else {"error": _json(data)}
    body = b"\n".join(other).strip()
    if not streamed or body.startswith(b"{"):
        yield _json(body)


def _lines(response: requests.Response, patience: float, limit: int) -> Iterator[bytes]:
    """Split as bytes: a stream names no charset, and its text may hold Unicode line separators."""
    rest, size, heard = b"", 0, time.monotonic()
    while block := response.raw.read1(65536, decode_content=True):
        if (size := size + len(block)) > limit:
            raise BrokenReply("the reply does not end")
        # A gateway's keep-alive comments would otherwise put the time-out off for ever.
        if any(line.strip() and not line.startswith(b":") for line in block.splitlines()):
            heard = time.monotonic()
        elif time.monotonic() - heard > patience:
            raise TimeoutError
        *lines, rest = (rest + block).split(b"\n")
        yield from lines
    yield rest


def _json(data: bytes) -> Any:
    text = data.decode("utf-8-sig", "replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise BrokenReply(f"this is not a chat completion: {text.strip() or 'an empty body'}") from None


def _take(frame: Any, completion: Completion) -> str:
    if not isinstance(frame, dict) or frame.get("error") or frame.get("object") == "error":
        raise BrokenReply(error_text(frame))
    completion.model = _field(frame, "model", str) or completion.model
    if usage := _field(frame, "usage", dict):
        # Some servers write zero for a count that they do not know.
        completion.in_token = _field(usage, "prompt_tokens", int) or None
        completion.out_token = _field(usage, "completion_tokens", int) or None
    choice = (_field(frame, "choices", list) or [None])[0]
    whole = _field(choice, "message", dict)
    message = whole or _field(choice, "delta", dict)
    reason = _field(choice, "finish_reason", str) or ("stop" if whole else "")
    if reason and completion.finish_reason in (None, "stop"):  # a gateway may add `stop` after a filter
        completion.finish_reason = _ENDINGS.get(reason.lower(), reason)
    completion.refusal += _field(message, "refusal", str) or ""
    parts = _field(message, "content", list) or ()
    return _field(message, "content", str) or "".join(_field(part, "text", str) or "" for part in parts)


def _field(holder: Any, name: str, kind: type) -> Any:
    """Any field of a frame may be missing, null or of another type."""
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if type(value) is kind else None
