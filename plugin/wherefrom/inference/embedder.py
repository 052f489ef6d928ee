"""Turns text into unit vectors with an ONNX sentence encoder."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wherefrom.errors import EmbedderError

DEFAULT = "Xenova/all-MiniLM-L6-v2"
NONE = "none"

Vectors = NDArray[np.float32]

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_BY_WEIGHTS = "sha256:"
_MOST_TOKENS = 256
_ADVICE = "set WHEREFROM_EMBEDDER to a folder with tokenizer.json and model.onnx, or to 'none' for words only"


class Embedder:
    def __init__(self, name: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.name = name
        weights, vocabulary = _find(name, _WEIGHTS), _find(name, ("tokenizer.json",))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(vocabulary)
        except Exception as error:  # onnxruntime's errors have no narrower base class
            raise EmbedderError(f"the embedder {name} is damaged ({error}); {_ADVICE}") from error
        tokenizer.padding = None
        tokenizer.truncation = Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._inputs = [node.name for node in self._session.get_inputs()]

    def token_ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text).ids

    def embed_one(self, text: str) -> Vectors:
        # Never in a batch: a quantised model scales by the whole batch, so that a text's vector would
        # depend on its neighbours, and equal stores could rank differently.
        ids = np.array([self.token_ids(text)], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        vector: Vectors = states[0].mean(axis=0)
        return vector / np.linalg.norm(vector)


def canonical_name(setting: str) -> str:
    """The name under which a collection records its embedder."""
    if setting.lower() == NONE:
        return NONE
    if setting and Path(setting).is_dir():
        return _of_folder(setting)
    return DEFAULT if setting in ("", DEFAULT.partition("/")[2]) else setting


@cache
def _of_folder(folder: str) -> str:
    """By its weights, so that the folder can move, or the store go to another machine."""
    with Path(_find(folder, _WEIGHTS)).open("rb") as weights:
        return _BY_WEIGHTS + hashlib.file_digest(weights, "sha256").hexdigest()


@cache
def load(name: str, setting: str = "") -> Embedder | None:
    """`name` is canonical. For a folder's, the `setting` says where the folder is."""
    if not name.startswith(_BY_WEIGHTS):
        return None if name == NONE else Embedder(name)
    if not setting:
        raise EmbedderError("this collection's embedder is a folder; set WHEREFROM_EMBEDDER to it")
    return Embedder(setting)


def pack(vector: Vectors) -> str:
    """A vector as the store keeps it: little-endian 16-bit floats, in base64."""
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def unpack(text: str) -> Vectors:
    return np.frombuffer(base64.b64decode(text), dtype="<f2").astype(np.float32)


def _find(name: str, choices: Sequence[str]) -> str:
    if Path(name).is_dir():
        found = next((str(path) for choice in choices if (path := Path(name, choice)).is_file()), None)
    else:
        found = _from_hub(name, choices)
    if found is None:
        raise EmbedderError(f"the embedder {name} has no {choices[-1]}; {_ADVICE}")
    return found


def _from_hub(name: str, choices: Sequence[str]) -> str | None:
    """The cache is read first, so that no request leaves the machine once the model is there."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        for choice in choices:
            if isinstance(cached := try_to_load_from_cache(name, choice), str):
                return cached
        for choice in choices:
            try:
                return str(hf_hub_download(name, choice))
            except RemoteEntryNotFoundError:
                continue
    except (OSError, ValueError) as error:
        raise EmbedderError(
            f"cannot download the embedder {name} from Hugging Face; check the name and network, or {_ADVICE}"
        ) from error
    return None
