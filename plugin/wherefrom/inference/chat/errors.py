"""The failures of a model call that a caller treats in a way of their own."""

from wherefrom.model.calls import ModelError

# How an extraction's note begins if it passed over a sentence. `status` and queries/failures.rq look for it.
STALLED = "nothing more from sentence"
_EXCERPT = 160


def excerpt(text: str) -> str:
    """One printable line, to name a piece of a reply in a message."""
    short = " ".join(text[: _EXCERPT * 4].split())
    short = short if len(short) <= _EXCERPT else short[:_EXCERPT] + "…"
    return short if short.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in short)


class ServerError(ModelError):
    """The server is unusable, whatever it is asked: unreachable, a bad key, no quota. A batch should stop."""


class ContextError(ModelError):
    """The prompt did not fit the model's context window. A shorter one may."""


class ReplyError(ModelError):
    """The server worked, but the model's reply holds nothing of use."""
