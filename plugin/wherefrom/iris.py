"""Mints IRIs. Apart from a trace's, each is a function of content, so writing twice adds nothing."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import quote
from uuid import UUID, uuid4

from pyoxigraph import NamedNode

from wherefrom.errors import UsageError

BASE = "urn:wherefrom:"
GRAPHS = BASE + "graph:"
SESSIONS = "urn:trustgraph:session:"

_LONGEST_READABLE_NAME = 200
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


def digest(*parts: object) -> str:
    """128 bits of SHA-256 over the parts, each prefixed by its length so that no two lists collide."""
    text = "".join(f"{len(part)}:{part}" for part in map(str, parts))
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def minted(kind: str, *parts: object) -> NamedNode:
    return NamedNode(f"{BASE}{kind}:{digest(*parts)}")


def child(parent: NamedNode, *steps: object) -> NamedNode:
    return NamedNode(":".join([parent.value, *map(str, steps)]))


def chunk(version: NamedNode, index: int) -> NamedNode:
    return child(version, "chunk", index)


def normal_name(name: str) -> str:
    """One spelling for a name's composed, decomposed and full-width forms. Case is kept: US is not us."""
    return " ".join(unicodedata.normalize("NFKC", name).split())


def entity(name: str) -> NamedNode:
    """The node for a name found in text. Its label is always `normal_name(name)`."""
    return _named("entity", name)


def relation(name: str) -> NamedNode:
    """The predicate for a relation's wording. Its label is always `normal_name(name)`."""
    return _named("relation", name)


def _named(kind: str, name: str) -> NamedNode:
    name = normal_name(name)
    local = quote(name, safe=" ").replace("_", "%5F").replace(" ", "_")
    if len(local) > _LONGEST_READABLE_NAME:
        return minted(f"{kind}:long", name)
    return NamedNode(f"{BASE}{kind}:{local}")


@dataclass(frozen=True)
class TraceIris:
    """The IRIs of one question, which share one UUID."""

    uuid: UUID

    @classmethod
    def new(cls) -> "TraceIris":
        return cls(uuid4())

    @classmethod
    def parse(cls, session: str | NamedNode) -> "TraceIris":
        """From any IRI of the trace, or its bare UUID."""
        found = _UUID.search(str(session))
        if not found:
            raise UsageError(f"{session} is not a session; `wherefrom sessions` lists them")
        return cls(UUID(found.group()))

    @property
    def session(self) -> NamedNode:
        return NamedNode(f"{SESSIONS}{self.uuid}")

    @property
    def retrieval(self) -> NamedNode:
        return NamedNode(f"urn:trustgraph:prov:retrieval:{self.uuid}")

    @property
    def selection(self) -> NamedNode:
        return NamedNode(f"urn:trustgraph:prov:selection:{self.uuid}")

    @property
    def answer(self) -> NamedNode:
        return NamedNode(f"urn:trustgraph:prov:answer:{self.uuid}")

    @property
    def answer_text(self) -> NamedNode:
        return NamedNode(f"urn:trustgraph:answer:{self.uuid}")

    def edge(self, index: int) -> NamedNode:
        return NamedNode(f"urn:trustgraph:prov:edge:{self.uuid}:{index}")

    def own(self, kind: str, *steps: object) -> NamedNode:
        """A node of this trace for which the specification gives no IRI."""
        return child(NamedNode(f"{BASE}{kind}:{self.uuid}"), *steps)
