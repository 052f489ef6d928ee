"""The files in which indexes are kept between processes. Deleting one changes no result."""

import os
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

_NONCE, _TAG = 12, 16  # bytes


@dataclass(frozen=True)
class CacheFiles:
    """With a `key`, they are encrypted. A remote store keeps that key and `forget` deletes it, which puts an
    end to every copy of them, on whatever machine."""

    folder: Path
    key: bytes | None = None

    def read(self, name: str) -> memoryview | None:
        """None if it is missing or damaged, or its key has gone. It is not mapped, since Windows lets no
        other process replace or delete a mapped file."""
        try:
            content = memoryview((self.folder / name).read_bytes())
        except OSError:
            return None
        if self.key:
            return _decrypted(content, self.key)
        return content[:-4] if zlib.crc32(content[:-4]).to_bytes(4) == content[-4:] else None

    def write(self, name: str, pieces: Iterable[Any]) -> None:
        """Replaces the file in one step."""
        self.folder.mkdir(mode=0o700 if self.key else 0o777, parents=True, exist_ok=True)
        draft = (self.folder / name).with_suffix(f".{uuid4().hex}.draft")
        try:
            with draft.open("wb") as output:
                output.writelines(_encrypted(pieces, self.key) if self.key else _checked(pieces))
                output.flush()
                os.fsync(output.fileno())
            draft.replace(self.folder / name)
        finally:
            draft.unlink(missing_ok=True)


def _checked(pieces: Iterable[Any]) -> Iterator[Any]:
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
        yield piece
    yield checksum.to_bytes(4)


def _encrypted(pieces: Iterable[Any], key: bytes) -> Iterator[bytes]:
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

    nonce = os.urandom(_NONCE)
    cipher = Cipher(algorithms.AES(key), modes.GCM(nonce)).encryptor()
    yield nonce
    yield from map(cipher.update, pieces)
    yield cipher.finalize() + cipher.tag


def _decrypted(content: memoryview, key: bytes) -> memoryview | None:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

    try:
        mode = modes.GCM(bytes(content[:_NONCE]), bytes(content[-_TAG:]))
        cipher = Cipher(algorithms.AES(key), mode).decryptor()
        plain = cipher.update(content[_NONCE:-_TAG])
        cipher.finalize()
    except (InvalidTag, ValueError):
        return None
    return memoryview(plain)
