"""What differs between two versions of a document, by paragraphs, or of a graph, by triples."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from pyoxigraph import Triple

from wherefrom.browse.passages import parts_of
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version
from wherefrom.errors import UsageError


@dataclass(frozen=True)
class Difference:
    place: str | None  # the page or section
    was: str
    now: str


def differences(collection: Collection, old: Version, new: Version) -> list[Difference]:
    if old.kind == new.kind == "text":
        return _of_texts(_blocks(collection, old), _blocks(collection, new))
    if old.kind == new.kind == "rdf":
        return _of_graphs(_triples(collection, old), _triples(collection, new))
    raise UsageError("an endpoint keeps no history, so its versions cannot be compared")


def _blocks(collection: Collection, version: Version) -> list[tuple[str | None, str]]:
    """A section's name is a block too, since the same words under another heading say something else."""
    return [
        (name, block)
        for _, name, whole in parts_of(collection, version.iri)
        for block in [*([name] if name and version.page_count is None else []), *whole.split("\n\n")]
    ]


def _of_texts(old: list[tuple[str | None, str]], new: list[tuple[str | None, str]]) -> list[Difference]:
    was, now = ([block for _, block in blocks] for blocks in (old, new))
    return [
        Difference((new[c:d] or old[a:b])[0][0], "\n\n".join(was[a:b]), "\n\n".join(now[c:d]))
        for change, a, b, c, d in SequenceMatcher(None, was, now).get_opcodes()
        if change != "equal"
    ]


def _triples(collection: Collection, version: Version) -> set[Triple]:
    rows = collection.select("page/triples.rq", version=version.iri)
    return {Triple(row["s"], row["p"], row["o"]) for row in rows}


def _of_graphs(old: set[Triple], new: set[Triple]) -> list[Difference]:
    changed: dict[str, tuple[list[str], list[str]]] = {}
    for triple in sorted(old ^ new, key=str):
        sides = changed.setdefault(str(triple.subject), ([], []))
        sides[triple in new].append(str(triple).partition(" ")[2])
    return [Difference(subject, "\n".join(was), "\n".join(now)) for subject, (was, now) in changed.items()]
