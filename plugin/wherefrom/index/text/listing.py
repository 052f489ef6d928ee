"""Which versions an index is of. From that and what has changed, it follows which are current now or were
once, so a large collection is not listed again after a small change."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import source_counts, text_versions, versions_by
from wherefrom.index.arrays import Array
from wherefrom.store.describe import term


@dataclass(frozen=True)
class Listing:
    times: list[datetime]  # of the changes that it takes account of
    versions: dict[str, str]  # with their documents, in the order of those

    @classmethod
    def of(cls, collection: Collection, times: list[datetime], earlier: "Listing | None") -> "Listing":
        """Read `times` first, so that a commit in between is taken up next time."""
        if earlier and earlier.versions and set(earlier.times) <= set(times):
            first = min(set(times) - set(earlier.times), default=None)
            versions = earlier.moved(collection, first) if first else earlier.versions
            if len(versions) == source_counts(collection).get("text", 0):  # an erasure leaves no time
                return cls(times, versions)
        return cls(times, in_order((each.value, of.value) for each, of in text_versions(collection).items()))

    @classmethod
    def from_array(cls, array: Array) -> "Listing":
        times, versions = json.loads(array.tobytes())
        return cls(list(map(datetime.fromisoformat, times)), versions)

    def to_array(self) -> Array:
        times = [time.isoformat() for time in self.times]
        return np.frombuffer(json.dumps([times, self.versions]).encode(), np.uint8)

    def moved(self, collection: Collection, first: datetime, *, back: bool = False) -> dict[str, str]:
        """Its versions once the changes from that time on are made, or else are taken back."""
        rows = collection.select("text/changed.rq", time=term(first))
        gone = {version.value for version, began in rows if bool(began) == back}
        come = versions_by(collection, "version", {each for each, _ in rows if each.value not in gone})
        kept = [pair for pair in self.versions.items() if pair[0] not in gone]
        return in_order(
            [*kept, *((each.iri.value, each.document.value) for each in come if each.kind == "text")]
        )


def in_order(versions: Iterable[tuple[str, str]]) -> dict[str, str]:
    return dict(sorted(versions, key=lambda pair: pair[::-1]))
