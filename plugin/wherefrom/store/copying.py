"""Copies one database into another, reading and writing at once, and without a Python object for any quad."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import IO, cast

_PIECE = 20_000_000  # bytes; larger pieces sort more slowly, and smaller ones leave more to compact
_LOADERS = 2


class _Pieces:
    def __init__(self, load: Callable[[bytes], Future[None]]) -> None:
        self._load, self._text, self._loading = load, bytearray(), deque[Future[None]]()

    def write(self, data: bytes) -> int:
        self._text += data
        if len(self._text) > _PIECE and b"\n" in data:
            self.pass_on(_LOADERS)
        return len(data)

    def flush(self) -> None:
        pass

    def pass_on(self, unfinished: int) -> None:
        """The whole lines. Then waits until no more than so many pieces are being loaded."""
        end = self._text.rfind(b"\n") + 1
        self._loading.append(self._load(bytes(self._text[:end])))
        del self._text[:end]
        while len(self._loading) > unfinished:
            self._loading[0].result()  # a failure stays, to be raised again at the end
            self._loading.popleft()


@contextmanager
def loading(load: Callable[[bytes], None]) -> Iterator[IO[bytes]]:
    """A file to dump lines to, which other threads `load` piece by piece."""
    with ThreadPoolExecutor(_LOADERS) as pool:
        pieces = _Pieces(lambda piece: pool.submit(load, piece))
        yield cast(IO[bytes], pieces)
        pieces.pass_on(0)
