"""Errors whose message is one line that names the cause, fit to show a user."""


class WherefromError(Exception):
    """Something that the user can mend. Anything else that is raised is a bug."""

    kind = "error"


class UsageError(WherefromError):
    """An argument or a setting makes no sense."""

    kind = "usage"


class InputError(WherefromError):
    """A file cannot be read, or is past a limit."""

    kind = "input"


class NotFoundError(WherefromError):
    """The store has no such session, document or query."""

    kind = "not-found"


class StoreError(WherefromError):
    """The store is missing, locked, unreachable or refused a request."""

    kind = "store"


class EncoderError(WherefromError):
    """A model that runs on this machine cannot be downloaded, is damaged, or is not made for its job."""

    kind = "model"


class EmbedderError(EncoderError):
    """The embedder cannot be loaded, or is not the one that the collection was built with."""

    kind = "embedder"


def require_unicode(
    text: str,
    what: str,
    advice: str = "check the terminal's encoding",
    error: type[WherefromError] = UsageError,
) -> None:
    """Python reads a byte that is not UTF-8 as half of a surrogate pair, which RDF cannot hold."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise error(f"{what} is not valid Unicode; {advice}") from None
