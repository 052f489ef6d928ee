"""Decides which document a file is a version of."""

from collections.abc import Sequence
from operator import attrgetter

from pyoxigraph import NamedNode

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import documents_named, versions_by
from wherefrom.errors import UsageError
from wherefrom.ingest.commit import latest


def documents_at(collection: Collection, locations: Sequence[NamedNode]) -> dict[NamedNode, NamedNode]:
    """A file's document is named by its URI, unless a document has moved here, or away from here."""
    stored = versions_by(collection, "location", locations)
    last = latest(collection, [*{version.document for version in stored if version.until}])
    retired = sorted((each for each in stored if last.get(each.document) == each), key=attrgetter("since"))
    current = (version for version in stored if version.until is None)
    here = {version.location: version.document for version in (*retired, *current)}
    found = {location: here[location.value] for location in locations if location.value in here}
    taken = latest(collection, [location for location in locations if location not in found])
    for location in locations:
        document = found.get(location, location)
        while document in taken and taken[document].location != location.value:
            document = NamedNode(f"{location.value}#{iris.digest(document)[:8]}")
            taken |= latest(collection, [document])
        found[location] = document
    return found


def replaced(collection: Collection, name: str, location: NamedNode) -> NamedNode:
    """The document that `--replaces` names, which the file at `location` is to become a version of."""
    documents = documents_named(collection, name)
    if len(documents) > 1:
        raise UsageError(f"{name} holds several documents; give the IRI of the one to replace")
    for version in versions_by(collection, "location", [location]):
        if version.until is None and version.document != documents[0]:
            raise UsageError(f"this file is already the document {version.document.value}; forget that first")
    return documents[0]
