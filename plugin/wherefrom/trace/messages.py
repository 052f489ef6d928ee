"""The messages of one question, as the explainability specification gives them."""

from dataclasses import dataclass, field
from typing import Any

from pyoxigraph import Literal, Triple

from wherefrom.model.trace import Error
from wherefrom.vocab import XSD


@dataclass(frozen=True)
class GraphRagResponse:
    error: Error | None = None
    response: str = ""
    end_of_stream: bool = False
    explain_id: str | None = None
    explain_collection: str | None = None
    message_type: str = ""  # "chunk" or "explain"
    end_of_session: bool = False
    explain_triples: tuple[Triple, ...] = field(default=(), repr=False)
    sources: list[dict[str, str]] | None = None
    in_token: int | None = None
    out_token: int | None = None
    model: str | None = None
    status: str | None = None  # in the last message

    def to_json(self) -> dict[str, Any]:
        """The specification's fields always, and the others where they are known."""
        extra = {
            "status": self.status,
            "explain_triples": [_triple_json(triple) for triple in self.explain_triples] or None,
            "sources": self.sources,
            "in_token": self.in_token,
            "out_token": self.out_token,
            "model": self.model,
        }
        return {
            "message_type": self.message_type,
            "error": vars(self.error) if self.error else None,
            "response": self.response,
            "end_of_stream": self.end_of_stream,
            "explain_id": self.explain_id,
            "explain_collection": self.explain_collection,
            "end_of_session": self.end_of_session,
            **{key: value for key, value in extra.items() if value is not None},
        }


def _triple_json(triple: Triple) -> dict[str, Any]:
    return dict(zip("spo", map(_term_json, triple), strict=True))


def _term_json(term: Any) -> dict[str, Any]:
    if isinstance(term, Triple):
        return {"t": "t", "tr": _triple_json(term)}
    if not isinstance(term, Literal):
        return {"t": "i", "i": term.value}
    if term.language:
        return {"t": "l", "v": term.value, "ln": term.language}
    return {"t": "l", "v": term.value} | ({} if term.datatype == XSD.string else {"dt": term.datatype.value})
