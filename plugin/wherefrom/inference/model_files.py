"""Finds a model's files, in a folder or on Hugging Face, and checks them."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from wherefrom.errors import EmbedderError, EncoderError

NONE = "none"

_PINS: dict[str, dict[str, Any]] = json.loads(Path(__file__).with_name("pins.json").read_bytes())
DEFAULTS = {pin["default"]: name for name, pin in _PINS.items()}


@dataclass(frozen=True)
class ModelFiles:
    role: str  # the name of the setting that chose it
    name: str  # a folder, or a repository

    def find(self, *choices: str) -> Path | None:
        """The first that the model has. Once it is in the cache, no request leaves the machine."""
        if self._is_folder:
            return next((path for choice in choices if (path := Path(self.name, choice)).is_file()), None)
        try:
            return self._from_hub(choices)
        except Exception as error:  # the hub's HTTP client has errors with no narrower base class
            raise self.error(
                f"cannot download the {self.role} {self.name} from Hugging Face",
                "check the name, the network and the free disk space",
            ) from error

    def require(self, *choices: str) -> Path:
        if found := self.find(*choices):
            return found
        raise self.error(f"the {self.role} {self.name} has no {' or '.join(choices[:2])}")

    def read_json(self, choice: str) -> Any:
        """An empty object if the model has no such file."""
        path = self.find(choice)
        try:
            return json.loads(path.read_bytes()) if path else {}
        except ValueError as error:
            raise self.damaged(f"{choice}: {error}") from error

    def digest(self, path: Path) -> str:
        """The file's SHA-256, which must be the one that is pinned, or that the hub gave as its name."""
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        pinned = {Path(name).name: known for name, known in _PINS.get(self.name, {}).get("files", {}).items()}
        expected = pinned.get(path.name, path.resolve().name)
        if re.fullmatch("[0-9a-f]{64}", expected) and expected != digest:
            raise self.damaged(f"{path.name} has the wrong checksum")
        return digest

    def damaged(self, cause: object) -> EncoderError:
        mend = "copy it again" if self._is_folder else f"delete {self._cached_at} to download it again"
        return self.error(f"the {self.role} {self.name} is damaged ({' '.join(str(cause).split())})", mend)

    def error(self, cause: str, mend: str = "") -> EncoderError:
        advice = f"set WHEREFROM_{self.role.upper()} to another model, to a model's folder, or to '{NONE}'"
        kind = EmbedderError if self.role == "embedder" else EncoderError
        return kind(f"{cause}; {mend}, or {advice}" if mend else f"{cause}; {advice}")

    @cached_property
    def _is_folder(self) -> bool:
        return Path(self.name).is_dir()

    @property
    def _cached_at(self) -> Path:
        from huggingface_hub.constants import HF_HUB_CACHE

        return Path(HF_HUB_CACHE, "--".join(["models", *self.name.split("/")]))

    def _from_hub(self, choices: Sequence[str]) -> Path | None:
        # Any other model is pinned by its first use, so that a change on the hub changes no result.
        noted = kept_file(self.name, ".json")
        pin = _PINS.get(self.name) or (json.loads(noted.read_bytes()) if noted.is_file() else None)
        main = self._cached_at / "refs" / "main"
        if revision := pin["revision"] if pin else main.is_file() and main.read_text():
            snapshot = self._cached_at / "snapshots" / revision
            if found := next((snapshot / each for each in choices if (snapshot / each).is_file()), None):
                return found
        if pin and set(choices).isdisjoint(pin["files"]):
            return None

        from huggingface_hub import hf_hub_download, model_info  # which takes longer than most questions

        if pin is None:
            info = model_info(self.name)
            pin = {"revision": info.sha, "files": [each.rfilename for each in info.siblings or ()]}
            keep(noted, json.dumps(pin).encode())
        wanted = next((choice for choice in choices if choice in pin["files"]), None)
        return Path(hf_hub_download(self.name, wanted, revision=pin["revision"])) if wanted else None


def kept_file(key: str, suffix: str) -> Path:
    """Where something that is derived from a model is kept, beside the hub's cache."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE, "wherefrom", hashlib.sha256(os.fsencode(key)).hexdigest()[:32] + suffix)


def keep(file: Path, content: bytes) -> bool:
    """With a read-only home nothing is kept, and each process derives it again."""
    draft = file.with_suffix(f".{uuid4().hex}.draft")
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(file)
            return True
        finally:
            draft.unlink(missing_ok=True)
    return False
