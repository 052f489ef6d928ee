"""Finds the revisions whose changed chunks lack what a model had extracted from the version before."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.extract.local import LocalExtractor
from wherefrom.model.report import MissingExtraction


def missing_extractions(
    collection: Collection, revised: Sequence[str], running: Sequence[str]
) -> Iterator[MissingExtraction]:
    """`running` names this batch's extractors, which either read those chunks or report a failure."""
    history: dict[NamedNode, list[Version]] = defaultdict(list)
    for version in versions_by(collection, "document", map(NamedNode, revised)):
        history[version.document].append(version)
    pairs = [versions[-2:] for versions in history.values() if len(versions) > 1]
    read: dict[NamedNode, dict[str, set[NamedNode]]] = defaultdict(lambda: defaultdict(set))
    for row in collection.select_each("audit/extractors.rq", [each.iri for pair in pairs for each in pair]):
        read[row["version"]][row["extractor"].value].add(row["chunk"])
    for old, new in pairs:
        chunks = read[new.iri][LocalExtractor.name]
        for extractor in sorted(read[old.iri].keys() - set(running)):
            if unread := chunks - read[new.iri][extractor]:
                yield MissingExtraction(
                    new.document.value, new.title, extractor, len(unread), _flag(extractor)
                )


def _flag(extractor: str) -> str:
    from wherefrom.extract.llm import flag_for

    return flag_for(extractor)
