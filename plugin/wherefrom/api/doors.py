"""Users' own SPARQL and prompts."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wherefrom.api.browsing import Browsing
from wherefrom.api.uploads import Uploads

if TYPE_CHECKING:
    from wherefrom.inference.chat.model import PromptResult
    from wherefrom.inference.chat.prompts import Request
    from wherefrom.query.model import Query, Result
    from wherefrom.query.named import NamedQuery


class Doors(Browsing, Uploads):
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

        formats = (format,) if isinstance(format, str) else tuple(format)
        dataset = tuple(default_graphs), tuple(named_graphs)
        return self.run_query(Query(query, formats, *dataset, QueryLimits(**limits)))

    def run_query(self, query: Query) -> Result:
        from wherefrom.query.run import run

        return run(self.store, query)

    def queries(self) -> list[NamedQuery]:
        """The ready-made queries."""
        from wherefrom.query.named import list_queries

        return list_queries(self.store)

    def query(self, name: str, /, **parameters: object) -> Result:
        """Runs a ready-made query. For another format or limit, pass its `query_text` to `sparql`."""
        return self.sparql(self.query_text(name, **parameters))

    def query_text(self, name: str, /, **parameters: object) -> str:
        """A ready-made query as SPARQL."""
        return self.written_query(name, parameters)

    def written_query(
        self, name: str, parameters: Mapping[str, object], collection: str | None = None
    ) -> str:
        """`query_text`, for any collection."""
        from wherefrom.query.named import render_query

        return render_query(self.collection(collection), name, parameters)

    def named_query(self, name: str) -> NamedQuery:
        from wherefrom.query.named import find_query

        return find_query(self.store, name)

    def filled_prompt(self, prompt_id: str, variables: Mapping[str, object]) -> Request:
        """`prompt --show`. It needs no model."""
        from wherefrom.inference.chat.prompts import Prompts

        return Prompts(self.settings.prompts).render(prompt_id, variables)

    def run_prompt(self, request: Request, on_record: Callable[[Any], object]) -> tuple[PromptResult, str]:
        """The whole result, and what would allow a longer one."""
        return self._model.run(request, on_record), self._model.client.window.for_longer_reply

    @staticmethod
    def read_text(path: Path) -> str:
        """A query or a prompt's variable, from a file as an editor saved it."""
        from wherefrom.language.text import read_text

        return read_text(path)
