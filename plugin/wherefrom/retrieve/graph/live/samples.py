"""Sums up an attached graph from a bounded sample of each predicate. See index/graph/summary.py."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from pyoxigraph import Literal, NamedNode

from wherefrom.index.graph.indexing import IndexBuilder
from wherefrom.index.graph.terms import LABEL_NODES, is_telling, key_of, naming_rank
from wherefrom.retrieve.graph.live.reader import AttachedReader
from wherefrom.retrieve.graph.source import MOST_ROWS
from wherefrom.store.dialect import canonical
from wherefrom.vocab import OWL, RDF

_NODES, _TYPED_NODES, _EDGES, _VALUES = 2_000, 20_000, 200_000, 200


def sample_values(predicate: NamedNode) -> dict[str, object]:
    """For graph/roles.rq. The edges that arrive at a class are all its members, so those are not read."""
    is_type = predicate == RDF.type
    return {
        "predicate": predicate,
        "sides": [0] if is_type else [0, 1],
        "type": RDF.type,
        "nodes": _TYPED_NODES if is_type else _NODES,
        "edges": _EDGES,
        "values": _VALUES,
    }


def read_sample(reader: AttachedReader, predicate: NamedNode) -> dict[str, Any]:
    """`roles` has rows of: the end that was sampled, what else it is, its nodes, their edges, and whether
    their IRIs name them."""
    scope, values, roles = reader.attachment.scope, set(), []
    for row in reader.select("graph/roles.rq", scope=scope, limit=MOST_ROWS, **sample_values(predicate)):
        value = row["value"]
        if row["side"] is None:
            values |= {key_of(canonical(value))} if isinstance(value, NamedNode | Literal) else set()
        elif how := next((each for each in ("out", "in", "class") if isinstance(row[each], NamedNode)), None):
            numbers = [int(row[name].value) for name in ("side", "nodes", "edges")]
            roles.append(
                [how, row[how].value, *numbers, isinstance(value, NamedNode) and is_telling(value.value)]
            )
    return {"sampled": predicate.value, "roles": sorted(roles), "values": sorted(values)}


def add_sample(builder: IndexBuilder, page: Mapping[str, Any], edges: int, holder: str) -> None:
    summary, own = builder.summary, builder.role(page["sampled"])
    summary.is_exact = False
    if page["values"]:
        summary.add_values(own + 1, page["values"])
    if page["sampled"] == OWL.onProperty.value:  # whose subjects are blank, and so in no page of pairs
        builder.add_pairs(OWL.onProperty, [("", value) for value in page["values"]])
    for side in (0, 1):
        role, seen, named, fan_out = own + side, Counter[int](), 0, 1.0
        for how, iri, end, nodes, their_edges, is_named in page["roles"]:
            if end != side:
                continue
            other, term = builder.class_role(iri) if how == "class" else builder.role(iri), NamedNode(iri)
            if how == "out" and (naming_rank(term) is not None or term in LABEL_NODES):
                named = max(named, nodes)
            seen[other + (how == "in")] = nodes
            if other + (how == "in") == role:
                named, fan_out = max(named, nodes * is_named), their_edges / nodes
        summary.holders[role].add(holder)
        summary.edges[role] += edges
        summary.nodes[role] += max(round(edges / fan_out), 1)
        summary.squares[role] += round(edges * fan_out)
        summary.widest.pop(role, None)
        summary.depths.pop(role, None)
        summary.seen[role] += seen[role]
        summary.named[role] += named
        summary.together[role].update(seen)
        for kind in (other for other in seen if other < 0):
            summary.holders[kind].add(holder)
            summary.nodes[kind] = summary.seen[kind] = max(summary.seen[kind], seen[kind])
            summary.named[kind] = max(summary.named[kind], seen[kind] * (2 * named >= seen[role]))
            summary.together[kind][kind] = summary.seen[kind]
