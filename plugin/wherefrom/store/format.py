"""The store's format version: how an empty store is begun, and an unknown one refused."""

from pyoxigraph import NamedNode

from wherefrom import iris
from wherefrom.errors import StoreError
from wherefrom.store.base import Store
from wherefrom.store.describe import describe
from wherefrom.store.graphs import META
from wherefrom.vocab import RDF, WF

FORMAT = 2
_OLDEST = 1  # it is read as it is, and upgraded by the first command that writes
STORE = NamedNode(iris.BASE + "store")


def format_of(store: Store) -> int | None:
    """None for a store that wherefrom has not finished writing anything to."""
    found = max((int(row["format"].value) for row in store.select("store/format.rq")), default=None)
    if found is not None:
        check_known(found, f"the store {store.name}")
    return found


def check_known(found: int, what: str) -> None:
    if not _OLDEST <= found <= FORMAT:
        raise StoreError(
            f"{what} has format {found}, and this wherefrom reads up to {FORMAT}; upgrade wherefrom"
        )


def require(store: Store) -> None:
    if format_of(store) is None:
        raise StoreError(
            f"the store {store.name} holds nothing of wherefrom's; "
            "run `wherefrom ingest`, `load`, `attach` or `restore` first"
        )


def initialise(store: Store) -> None:
    store.create()
    with store.writing():
        if format_of(store) is not None:
            return
        if store.select("store/restoring.rq"):
            raise StoreError(f"a restore into {store.name} did not finish; run `wherefrom restore` again")
        store.add(describe(META, STORE, (RDF.type, WF.Store), (WF.formatVersion, FORMAT)))
