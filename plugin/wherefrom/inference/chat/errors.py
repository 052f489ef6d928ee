"""The failures of a model call that a caller treats in a way of their own."""

from wherefrom.model.calls import ModelError

# How an extraction's note begins if it passed over a sentence. `status` and queries/failures.rq look for it.
STALLED = "nothing more from sentence"


class ServerError(ModelError):
    """The server is unusable, whatever it is asked: unreachable, a bad key, no quota. A batch should stop."""


class ContextError(ModelError):
    """The prompt did not fit the model's context window. A shorter one may."""


class ReplyError(ModelError):
    """The server worked, but the model's reply holds nothing of use."""
