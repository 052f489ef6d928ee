"""The whole store as N-Quads, and back."""

import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from pyoxigraph import Literal, NamedNode, Quad

from wherefrom import iris
from wherefrom.errors import InputError, StoreError
from wherefrom.store import format
from wherefrom.store.base import Store
from wherefrom.store.export_files import NQUADS, opened, replacing
from wherefrom.store.folder import FolderStore
from wherefrom.store.graphs import META
from wherefrom.store.nquads import quads_in
from wherefrom.vocab import WF

# N-Quads has no end mark, so a file that was cut at a line end would otherwise restore without complaint.
_OPENING = b"# wherefrom export\n"
_CLOSING = b"# end of export\n"

_DEEPEST = 250  # triple terms; above what `load` takes, since a reifier adds a level
_LITERAL = re.compile(rb'"(?:[^"\\]++|\\.)*+"')


def export(store: Store, path: Path) -> None:
    format.require(store)
    with replacing(path, NQUADS) as output:
        output.write(_OPENING)
        store.dump(output)
        output.write(_CLOSING)


def restore(store: Store, path: Path) -> int:
    """Returns the number of quads. The format version goes in last: until then the store counts as empty."""
    count, version = _check(path)
    store.create()
    with store.exclusive():
        if format.format_of(store) is not None and store.select("store/anything.rq"):
            raise StoreError(f"the store {store.name} is not empty; restore into a new one")
        _empty(store)
        store.update("store/begin-restore.ru")
        store.stage_all(quad for quad in _quads(path) if not _is_format(quad))
        store.update("store/end-restore.ru", format=version)
        store.flush()
    store.tidy()
    return count


def drop_all(store: Store) -> int:
    """Removes every graph that wherefrom wrote, and no other. Returns their number."""
    if not store.exists():
        return 0
    if isinstance(store, FolderStore):  # whose files would keep the text of what was merely deleted
        with store.folder_lock.alone(), store.rebuilding(without := set(store.own_graphs())):
            return len(without)
    with store.exclusive():
        count = _empty(store)
        store.flush()
    store.clear_caches()
    store.release()
    return count


def _empty(store: Store) -> int:
    graphs = store.own_graphs()
    # META first, so that what an interruption leaves is not taken for a whole store.
    for graph in sorted(graphs, key=lambda graph: graph != META):
        store.update("store/drop.ru", graph=graph)
    return len(graphs)


def _check(path: Path) -> tuple[int, int]:
    """Reads the whole file before anything is written. Returns the number of quads, and the format."""
    _check_lines(path)
    count, version = 0, None
    for quad in _quads(path):
        count += 1
        if not (isinstance(quad.graph_name, NamedNode) and quad.graph_name.value.startswith(iris.GRAPHS)):
            raise InputError(f"{path} is not a wherefrom export; to answer from RDF, use `wherefrom load`")
        if _is_format(quad):
            version = max(version or 0, int(cast(Literal, quad.object).value))
    if version is None:
        raise InputError(f"{path} is not a whole wherefrom export: it has no format version")
    format.check_known(version, str(path))
    return count, version


def _check_lines(path: Path) -> None:
    """Before the parser sees them: a deep triple term would overflow its stack and end the process."""
    with _reading(path) as file:
        marked, closed = False, False
        for number, line in enumerate(file, 1):
            if line.startswith(b"#"):
                marked |= number == 1 and line.strip() == _OPENING.strip()
                closed |= line.strip() == _CLOSING.strip()
            if line.count(b"<<(") > _DEEPEST and max(map(_depth, line.splitlines())) > _DEEPEST:
                raise InputError(f"{path}, line {number}: it is nested deeper than {_DEEPEST} levels")
    if marked and not closed:
        raise InputError(f"{path} is cut short: it lacks the last line of an export")


def _depth(quad: bytes) -> int:
    return _LITERAL.sub(b"", quad).count(b"<<(")


def _is_format(quad: Quad) -> bool:
    return quad.predicate == WF.formatVersion and quad.graph_name == META


def _quads(path: Path) -> Iterator[Quad]:
    with _reading(path) as file:
        yield from quads_in(file)


@contextmanager
def _reading(path: Path) -> Iterator[IO[bytes]]:
    try:
        with opened(path) as file:
            if file.read(len(BOM_UTF8)) != BOM_UTF8:
                file.seek(0)
            yield file
    except SyntaxError as error:
        raise InputError(f"{path} is not valid N-Quads: {error.msg}") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
