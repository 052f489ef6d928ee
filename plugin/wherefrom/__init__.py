"""Explainable GraphRAG that lives in a SPARQL 1.2 store. Start with `Wherefrom`."""

from importlib import import_module
from typing import TYPE_CHECKING

from wherefrom.errors import WherefromError
from wherefrom.version import __version__

if TYPE_CHECKING:
    from wherefrom.application import Wherefrom
    from wherefrom.model.trace import QuestionError, Trace
    from wherefrom.trace.messages import GraphRagResponse

__all__ = ["GraphRagResponse", "QuestionError", "Trace", "Wherefrom", "WherefromError", "__version__"]

# Imported on first use, so that `wherefrom --help` loads no heavy library.
_HOMES = {
    "GraphRagResponse": "trace.messages",
    "QuestionError": "model.trace",
    "Trace": "model.trace",
    "Wherefrom": "application",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'wherefrom' has no attribute {name!r}")
    return getattr(import_module(f"wherefrom.{_HOMES[name]}"), name)
