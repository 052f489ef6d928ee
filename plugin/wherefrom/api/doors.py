"""SPARQL for users, in process and over HTTP."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

from wherefrom.api.base import Base

if TYPE_CHECKING:
    from wherefrom.api import Wherefrom
    from wherefrom.query.model import Result
    from wherefrom.query.named import NamedQuery


class Doors(Base):
    def sparql(
        self,
        query: str,
        *,
        format: str | Sequence[str] = ("json", "turtle"),
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
        **limits: int,
    ) -> Result:
        """Runs a read query over the union of all graphs, in a process that can be stopped.

        Of several formats, the first that fits the query's form is used. `limits` are those of QueryLimits.
        """
        from wherefrom.query.model import Query, QueryLimits
        from wherefrom.query.run import run

        formats = (format,) if isinstance(format, str) else tuple(format)
        dataset = tuple(default_graphs), tuple(named_graphs)
        return run(self.store, Query(query, formats, *dataset, QueryLimits(**limits)))

    def queries(self) -> list[NamedQuery]:
        """The ready-made queries."""
        from wherefrom.query.named import list_queries

        return list_queries(self.store)

    def query(self, name: str, /, **parameters: object) -> Result:
        """Runs a ready-made query. For another format or limit, pass its `query_text` to `sparql`."""
        return self.sparql(self.query_text(name, **parameters))

    def query_text(self, name: str, /, **parameters: object) -> str:
        """A ready-made query as SPARQL."""
        from wherefrom.query.named import render_query

        return render_query(self.collection(), name, parameters)

    def serve(
        self,
        *,
        host: str = "127.0.0.1",
        port: int = 8765,
        allow_hosts: Sequence[str] = (),
        ready: Callable[[str], object] = print,
        **limits: int,
    ) -> None:
        """Serves until interrupted. `ready` is given the URL; `limits` are those of QueryLimits."""
        from wherefrom.query.model import QueryLimits
        from wherefrom.serve.server import Server

        self._check()
        with Server(cast("Wherefrom", self), host, port, allow_hosts, QueryLimits(**limits)) as server:
            ready(server.url)
            server.run()
