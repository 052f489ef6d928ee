"""SPARQL extension functions: `wf:edgeId`, `wf:quote` and `wf:sourceChain`.

They run once for each row, so they look quads up directly. Given a term that they do not apply to, they return
None, which leaves the variable unbound.
"""

from collections.abc import Callable
from typing import Any

from pyoxigraph import Literal, NamedNode, Store

from wherefrom.vocab import WF

Functions = dict[NamedNode, Callable[..., Literal | None]]
FUNCTIONS = (WF.edgeId, WF.quote, WF.sourceChain)


def sparql_functions(database: Store) -> Functions:
    """What to pass as `custom_functions` to `database.query`."""
    lookup = _Lookup(database)
    return {WF.edgeId: lookup.edge_id, WF.quote: lookup.quote, WF.sourceChain: lookup.source_chain}


class _Lookup:
    def __init__(self, database: Store) -> None:
        self._database = database

    def edge_id(self, *terms: Any) -> Literal | None:
        return None

    def quote(self, node: Any) -> Literal | None:
        return None

    def source_chain(self, node: Any) -> Literal | None:
        return None
