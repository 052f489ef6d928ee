"""The named graphs that wherefrom writes. They all start with `iris.GRAPHS`, and it writes to no other."""

from dataclasses import dataclass
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.errors import UsageError
from wherefrom.store.describe import describe
from wherefrom.vocab import RDF, RDFS, WF

META = NamedNode(iris.GRAPHS + "meta")  # the format version, and the list of collections
SERVER = NamedNode(iris.GRAPHS + "server")  # a remote store's dialect and locks, which no export holds


def is_loaded(graph: object) -> bool:
    """Whether the graph holds a user's own triples, in which our terms mean nothing to us."""
    return isinstance(graph, NamedNode) and graph.value.removeprefix(iris.GRAPHS).split(":")[1:2] == [
        "loaded"
    ]


@dataclass(frozen=True)
class Graphs:
    """The graphs of one collection."""

    name: str

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.name.isprintable():
            raise UsageError("a collection's name must be printable and not empty")

    @classmethod
    def holding(cls, graph: NamedNode) -> "Graphs":
        return cls(unquote(graph.value.removeprefix(iris.GRAPHS).partition(":")[0]))

    def _graph(self, role: str) -> NamedNode:
        return NamedNode(f"{iris.GRAPHS}{quote(self.name, safe='')}:{role}")

    @property
    def collection(self) -> NamedNode:
        """The collection itself, as META describes it."""
        return NamedNode(f"{iris.BASE}collection:{quote(self.name, safe='')}")

    @property
    def listing(self) -> list[Quad]:
        return describe(META, self.collection, (RDF.type, WF.Collection), (RDFS.label, self.name))

    @property
    def facts(self) -> NamedNode:
        """Extracted edges that a current version supports. Older ones live on only in their reifiers."""
        return self._graph("facts")

    def loaded(self, subgraph: NamedNode) -> NamedNode:
        """The triples of one graph of a loaded file, for as long as its version is current."""
        return self._graph(f"loaded:{iris.digest(subgraph)}")

    @property
    def labels(self) -> NamedNode:
        """The names of extracted entities and relations, of every version."""
        return self._graph("labels")

    @property
    def links(self) -> NamedNode:
        return self._graph("links")

    @property
    def provenance(self) -> NamedNode:
        return self._graph("provenance")

    @property
    def content(self) -> NamedNode:
        """Text: of pages, chunks, answers, prompts and replies."""
        return self._graph("content")

    @property
    def index(self) -> NamedNode:
        return self._graph("index")

    @property
    def traces(self) -> NamedNode:
        return self._graph("traces")
