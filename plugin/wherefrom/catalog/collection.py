"""One collection of one store."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wherefrom import iris
from wherefrom.errors import EmbedderError
from wherefrom.inference import embedder
from wherefrom.store import Row, Store
from wherefrom.store.graphs import Graphs


@dataclass(frozen=True)
class State:
    """What a collection is like at one moment."""

    revision: str | None  # changes whenever a version is committed or erased; None before the first
    embedder: str | None  # that its vectors were made with; None until it holds a document's text


class Collection:
    """Runs templates with `g` bound to the collection's graphs."""

    def __init__(self, store: Store, name: str) -> None:
        self.store = store
        self.name = name
        self.graphs = Graphs(name)

    def select(self, template: str, /, **values: object) -> list[Row]:
        return self.store.select(template, g=self.graphs, **values)

    def select_each(self, template: str, items: Iterable[object], /, **values: object) -> Iterator[Row]:
        return self.store.select_each(template, items, g=self.graphs, **values)

    def update(self, template: str, /, **values: object) -> None:
        self.store.update(template, g=self.graphs, **values)

    def state(self) -> State:
        rows = self.select("catalog/state.rq")
        # Two processes that commit at once to a remote store can each leave a token.
        tokens = sorted({row["revision"].value for row in rows if row["revision"]})
        models = sorted({row["embedder"].value for row in rows if row["embedder"]})
        return State(iris.digest(*tokens) if tokens else None, models[0] if models else None)

    def load_embedder(self, name: str) -> embedder.Embedder | None:
        return embedder.load(name, self.store.settings.embedder)

    def embedder_name(self, state: State, *, writing: bool = False) -> str:
        """Vectors of two models cannot be compared, so a collection keeps the embedder that it began with.
        A question may still be asked by words alone."""
        setting = self.store.settings.embedder
        wanted = embedder.canonical_name(setting, state.embedder)
        if state.embedder in (None, wanted) or (wanted == embedder.NONE and not writing):
            return wanted
        if setting:
            raise EmbedderError(
                f"the collection '{self.name}' was built with the embedder {state.embedder}, not {wanted}; "
                "unset WHEREFROM_EMBEDDER, or ingest into another collection"
            )
        return str(state.embedder)


def collections_of(store: Store) -> list[Collection]:
    """Those with sources. This goes by the graphs, since one is not listed until its first commit."""
    graphs = (graph for graph in store.own_graphs() if graph.value.endswith(":provenance"))
    return [Collection(store, Graphs.holding(graph).name) for graph in graphs]
