"""What has become of a loaded triple in another version of its file."""

from collections import defaultdict

from pyoxigraph import NamedNode, Triple

from wherefrom.audit.context import CONTEXT, GONE, MOVED, NONE, Fate
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.labels import is_blank, local_name
from wherefrom.catalog.versions import Version
from wherefrom.model.edges import Edge, Evidence
from wherefrom.store.base import batches
from wherefrom.store.describe import text

_TRIPLES_AT_ONCE = 200
_MOST_SHOWN = 6


def triple_fate(collection: Collection, version: Version, edge: Edge, item: Evidence) -> Fate:
    rows = collection.select("audit/states.rq", version=version.iri, triples=[edge.triple])
    graphs = {text(row["name"]) for row in rows}
    if not graphs:
        return Fate(GONE, "no longer says this")
    if item.graph not in graphs:
        was, now = (
            f"the graph {name}" if name else "the default graph"
            for name in (item.graph, min(graphs, key=str))
        )
        return Fate(MOVED, f"this was moved from {was} to {now}")
    return Fate(NONE, "still says this")


def renaming(collection: Collection, edge: Edge) -> Fate | None:
    """If a node has lost the name that the answer showed, its triple is another fact."""
    from wherefrom.index.graph.terms import Name, naming_rank, whole_names

    ends = {edge.triple.subject: edge.labels[0], edge.triple.object: edge.labels[2]}
    shown = {node: label for node, label in ends.items() if isinstance(node, NamedNode)}
    found = defaultdict(list)
    for row in collection.select_each("audit/literals.rq", shown):
        if (rank := naming_rank(row["p"])) is not None:
            found[row["node"]].append(Name(rank, "", row["text"].value))
    for node, label in shown.items():
        names = [name.text for name in whole_names(found[node])] or [local_name(node)]
        if label not in names and (found[node] or not is_blank(node)):
            return Fate(CONTEXT, "one end of this has another name now", (label,), tuple(names[:_MOST_SHOWN]))
    return None


def new_values(collection: Collection, current: Version, edge: Edge, item: Evidence) -> Fate | None:
    """If the file now gives the same subject and predicate a further value, such as a second price."""
    subject, predicate, _ = edge.triple
    rows = collection.select("audit/values.rq", version=current.iri, subject=subject, predicate=predicate)
    values = {row["value"] for row in rows} - {edge.triple.object}
    for some in batches([Triple(subject, predicate, value) for value in values], _TRIPLES_AT_ONCE):
        values -= {
            row["o"] for row in collection.select("audit/states.rq", version=item.version, triples=some)
        }
    if not values:
        return None
    shown = sorted(
        local_name(each) if isinstance(each, NamedNode) else getattr(each, "value", str(each))
        for each in values
    )
    return Fate(
        CONTEXT, "still says this, but gives a further value beside it", (), tuple(shown[:_MOST_SHOWN])
    )
