"""An answer rests on the alias by which the question names a node, so it cites that too."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from pyoxigraph import NamedNode, Triple

from wherefrom.index.graph.terms import naming_rank
from wherefrom.language.words import stem, tokens
from wherefrom.model.chains import Chain
from wherefrom.model.edges import Question, Selected
from wherefrom.retrieve.graph.view import View

_REASON = "Gives the name by which the question calls it."


def with_aliases(chain: Chain, question: Question, nodes: Iterable[object], view: View) -> Chain:
    if not chain.values:
        return chain
    asked = _spaced(question.text)
    used = {
        (node, name.text)
        for node in nodes
        if isinstance(node, NamedNode) and _spaced(view.label(node)) not in asked
        for name in view.outlines[node].names
        if tokens(name.text) and _spaced(name.text) in asked
    }
    if not used:
        return chain
    named, names = map(set, zip(*used, strict=True))
    homes = {source: defaultdict[Triple, set[NamedNode | None]](set) for source in view.sources}
    for source, own in homes.items():
        for row in source.select("graph/aliases.rq", scope=source.scope, nodes=named, names=sorted(names)):
            if (row["thing"], row["value"].value) in used and naming_rank(row["property"]) is not None:
                own[Triple(row["thing"], row["property"], row["value"])].add(row["g"])
    edges, cited = view.edges(homes), {each.edge.triple for each in chain.facts}
    room = min(question.limits.edge_limit, question.limits.max_subgraph_size) - len(cited)
    added = sorted(edges.keys() - cited, key=str)[: max(room, 0)]
    first, *others = chain.values
    return replace(
        chain,
        facts=(*chain.facts, *(Selected(edges[each], _REASON) for each in added)),
        values=(replace(first, path=(*first.path, *added)), *others),
    )


def _spaced(text: str) -> str:
    return f" {' '.join(map(stem, tokens(text)))} "
