"""The text of stored versions, as it was read."""

from collections import defaultdict
from collections.abc import Iterable

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.model.text import Part
from wherefrom.store.describe import number, text


def parts_of(collection: Collection, versions: Iterable[NamedNode]) -> dict[NamedNode, list[Part]]:
    """In reading order. The store does not keep which are `continued`."""
    found: dict[NamedNode, list[Part]] = defaultdict(list)
    rows = collection.select_each("catalog/parts.rq", versions)
    for row in sorted(rows, key=lambda row: number(row["position"]) or 0):
        part = Part(row["text"].value, number(row["page"]), text(row["heading"]), ocr=row["ocr"] is not None)
        found[row["version"]].append(part)
    return found
