"""Turns text into unit vectors, with the pooling and the prefixes that the model's own files ask for."""

import base64
import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wherefrom.errors import EmbedderError
from wherefrom.inference.encoder import ONNX, SAFETENSORS, Encoder
from wherefrom.inference.model_files import DEFAULTS, ModelFiles
from wherefrom.inference.model_files import NONE as NONE

DEFAULT = DEFAULTS["embedder"]

Vectors = NDArray[np.float32]

_BY_WEIGHTS = "sha256:"
# Store format 1 has collections in which an ONNX model was averaged and given no prefix, whatever its files
# ask for. Their vectors are comparable only with more of the same, so the other use has a name of its own.
_AS_ITS_FILES_ASK = " (own pooling and prefixes)"
_MOST_TOKENS = 256
# The default's mean cosine between the probes' unrelated texts, and between each question and its answer.
_UNRELATED, _RELATED = 0.034, 0.459


@dataclass(frozen=True)
class _Usage:
    pooling: str = "mean"
    question_prefix: str = ""
    text_prefix: str = ""


class Embedder:
    def __init__(self, name: str, *, plainly: bool = False) -> None:
        self.name = name
        files = ModelFiles("embedder", name)
        weights = _weights(files)
        self._usage = _Usage() if plainly and weights.name != SAFETENSORS else _usage(files)
        self._encoder = Encoder(files, weights, "states")
        self.method = self._encoder.method

    def knows(self, word: str) -> bool:
        """Whether its vocabulary has the word whole."""
        return len(self.token_ids(word)) <= len(self.token_ids("a"))

    def token_ids(self, text: str) -> list[int]:
        from tokenizers import Truncation

        return list(self._encoder.tokenizer.encode(text, truncation=Truncation(_MOST_TOKENS)).ids)

    def embed_one(self, text: str) -> Vectors:
        return self._embed(self._usage.text_prefix + text)

    def embed_question(self, text: str) -> Vectors:
        return self._embed(self._usage.question_prefix + text)

    def comparable(self, cosines: Vectors) -> Vectors:
        """Cosines on the default embedder's scale. To E5, for one, unrelated texts have 0.7."""
        if self.name == DEFAULT:
            return cosines
        unrelated, related = self.scale
        stretch = (_RELATED - _UNRELATED) / max(related - unrelated, 1e-3)
        return (_UNRELATED + (cosines - unrelated) * stretch).astype(np.float32)

    @cached_property
    def scale(self) -> tuple[float, float]:
        """Its mean cosine between unrelated texts, and between a question and its answer."""
        probes = json.loads(Path(__file__).with_name("probes.json").read_bytes())
        questions = np.array([self.embed_question(question) for question in probes])
        cosines = questions @ np.array([self.embed_one(answer) for answer in probes.values()]).T
        own = np.eye(len(probes), dtype=bool)
        return round(float(cosines[~own].mean()), 3), round(float(cosines[own].mean()), 3)

    def _embed(self, text: str) -> Vectors:
        states, pooling = self._encoder.run(self.token_ids(text)), self._usage.pooling
        vector: Vectors = (
            states[0] if pooling == "cls" else states.max(axis=0) if pooling == "max" else states.mean(axis=0)
        )
        return vector / np.linalg.norm(vector)


def canonical_name(setting: str, recorded: str | None = None) -> str:
    """The name under which a collection records its embedder, given the one that it has, if any."""
    if setting.lower() == NONE:
        return NONE
    if setting in ("", DEFAULT, DEFAULT.partition("/")[2]) and not (setting and Path(setting).is_dir()):
        return DEFAULT
    name = _of_folder(setting) if Path(setting).is_dir() else setting
    if recorded:
        return recorded if recorded.removesuffix(_AS_ITS_FILES_ASK) == name else name
    files = ModelFiles("embedder", setting)
    return name + _AS_ITS_FILES_ASK * (_weights(files).name != SAFETENSORS and _usage(files) != _Usage())


@cache
def _of_folder(folder: str) -> str:
    """By its weights, so that the folder can move, or the store go to another machine."""
    files = ModelFiles("embedder", folder)
    return _BY_WEIGHTS + files.digest(_weights(files))


@cache
def load(name: str, setting: str = "") -> Embedder | None:
    """`name` is canonical. For a folder's, the `setting` says where the folder is."""
    if name == NONE:
        return None
    if name.startswith(_BY_WEIGHTS) and not setting:
        raise EmbedderError("this collection's embedder is a folder; set WHEREFROM_EMBEDDER to it")
    model = name.removesuffix(_AS_ITS_FILES_ASK)
    return Embedder(setting if name.startswith(_BY_WEIGHTS) else model, plainly=model == name)


def pack(vector: Vectors) -> str:
    """A vector as the store keeps it: little-endian 16-bit floats, in base64."""
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def unpack(text: str) -> Vectors:
    return np.frombuffer(base64.b64decode(text), dtype="<f2").astype(np.float32)


def _weights(files: ModelFiles) -> Path:
    return files.find(*ONNX) or files.require(SAFETENSORS, ONNX[-1])


def _usage(files: ModelFiles) -> _Usage:
    modes = files.read_json("1_Pooling/config.json")
    chosen = (name.removeprefix("pooling_mode_") for name, on in modes.items() if on is True)
    pooling = str(modes.get("pooling_mode") or next(chosen, "mean")).partition("_")[0]
    if pooling not in ("mean", "cls", "max"):
        raise files.error(f"the embedder {files.name} pools by {pooling}, which is not supported")
    prompts = files.read_json("config_sentence_transformers.json").get("prompts") or {}
    if not any(prompts.values()) and (card := files.find("README.md")):  # E5 has them only in its card
        text = card.read_text("utf-8", "replace")
        prompts = {"query": "query: ", "passage": "passage: "} if '"query: "' in text else {}
    return _Usage(
        pooling, prompts.get("query") or "", prompts.get("passage") or prompts.get("document") or ""
    )
