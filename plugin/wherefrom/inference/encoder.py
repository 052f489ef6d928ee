"""Runs a model on the CPU: one that comes as ONNX, or one built from its safetensors."""

import os
import sys
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from wherefrom.errors import EncoderError
from wherefrom.inference.model_files import ModelFiles, keep, kept_file
from wherefrom.inference.vocabulary import load_tokenizer, vocabulary_files
from wherefrom.model.calls import Method

T = TypeVar("T")
U = TypeVar("U")

SAFETENSORS = "model.safetensors"
ONNX = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")

_GRAPH_VERSION = 4  # raise it with any change to what networks/ builds
_WEIGHTS_FOLDER = "session.model_external_initializers_file_folder_path"
LONGEST_QUESTION = 96  # tokens of a pair's first text
_CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


class Encoder:
    """Reads one text at a time: a quantised model scales by the whole batch, so that a text's result would
    depend on its neighbours, and equal stores could rank differently."""

    def __init__(self, files: ModelFiles, weights: Path, head: str, adapter: Path | None = None) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # The others read several texts side by side. The checker reads only one, and to rearrange its weights
        # would take as long as that saves in forty questions.
        options.intra_op_num_threads = _CORES if head == "reply" else 1
        options.add_session_config_entry("session.disable_prepacking", "1" if head == "reply" else "0")
        options.add_session_config_entry("session.force_spinning_stop", "1")
        if weights.name == SAFETENSORS:  # networks/ leaves nothing to fuse, and looking takes time
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4  # what goes wrong is raised
        onnxruntime.disable_telemetry_events()
        try:
            vocabulary = vocabulary_files(files)
            for path in vocabulary:
                files.digest(path)
            self.tokenizer = load_tokenizer(files, vocabulary)
            graph: bytes | str
            if weights.name == SAFETENSORS:
                digest, graph, folder = _built(files, weights, head, adapter)
                options.add_session_config_entry(_WEIGHTS_FOLDER, str(folder))
            else:
                digest, graph = files.digest(weights), str(weights)
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except EncoderError:
            raise
        except Exception as error:  # the errors of onnxruntime and tokenizers have no narrower base class
            raise files.damaged(error) from error
        self._inputs = [node.name for node in self._session.get_inputs()]
        name = Path(files.name).resolve().name if Path(files.name).is_dir() else files.name
        if adapter:
            name, digest = f"wherefrom/{adapter.stem} on {name}", files.digest(adapter)
        self.method = Method(files.role, name, digest)

    def pair(self, first: str, second: Sequence[int], most: int) -> tuple[list[int], list[int], int]:
        """The ids and types of a text and of tokens that follow it, and the place where those begin."""
        from tokenizers import Truncation

        frame = self.tokenizer.encode(
            (first, ""), truncation=Truncation(LONGEST_QUESTION), encode_special_tokens=True
        )
        *ids, last = frame.ids
        second = second[: most - len(frame.ids)]
        return [*ids, *second, last], [0] * len(ids) + [1] * (len(second) + 1), len(ids)

    def ids(self, text: str) -> list[int]:
        """A document's own "[SEP]" is text like any other."""
        return list(self.tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids)

    def run(
        self, ids: Sequence[int], types: Sequence[int] | None = None, reply: Sequence[int] = ()
    ) -> NDArray[np.float32]:
        """A row for each token, for the first alone, or for each of the `reply`."""
        given = {
            "input_ids": ids,
            "attention_mask": [1] * len(ids),
            "token_type_ids": types or [0] * len(ids),
            "reply_ids": reply,
        }
        feed = {name: np.array([given[name]], dtype=np.int64) for name in self._inputs}
        found: NDArray[np.float32] = self._session.run(None, feed)[0][0]
        return found


def on_all_cores(work: Callable[[T], U], items: Iterable[T]) -> list[U]:
    listed = list(items)
    if len(listed) < 2:
        return [work(item) for item in listed]
    with ThreadPoolExecutor(_CORES) as pool:
        return list(pool.map(work, listed))


def background_pool() -> ThreadPoolExecutor:
    """For a model's work beside a thread that everything waits for. It takes the time which that leaves."""
    return ThreadPoolExecutor(_CORES, initializer=_give_way)


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere it would slow the whole process
        os.nice(10)


def _built(files: ModelFiles, weights: Path, head: str, adapter: Path | None) -> tuple[str, bytes, Path]:
    """The weights' digest, their graph, and the folder in which both are kept with a checksum."""
    stat, config = weights.stat(), files.digest(files.require("config.json"))
    key = f"{weights.resolve()} {stat.st_size} {stat.st_mtime_ns} {config} {head} {_GRAPH_VERSION}"
    key += files.digest(adapter) if adapter else ""
    kept, beside = kept_file(key, ".graph"), kept_file(key, ".weights")
    with suppress(OSError), kept.open("rb") as file:
        digest, checksum, graph = file.read(64), file.read(4), file.read()
        if checksum == _checksum(digest + graph, beside):
            return digest.decode(), graph, kept.parent

    from wherefrom.inference.networks import UnsupportedError, build, take_weights

    digest = files.digest(weights).encode()
    try:
        model = build(files.read_json("config.json"), weights, head, adapter)
    except UnsupportedError as cause:
        raise files.error(f"the {files.role} {files.name} {cause}") from None
    graph = model.SerializeToString()
    if keep(beside, take_weights(model, beside.name)):
        graph = model.SerializeToString()
        keep(kept, digest + _checksum(digest + graph, beside) + graph)
    return digest.decode(), graph, kept.parent


def _checksum(start: bytes, rest: Path) -> bytes:
    checksum = zlib.crc32(start)
    with rest.open("rb") as file:
        while piece := file.read(1 << 22):
            checksum = zlib.crc32(piece, checksum)
    return checksum.to_bytes(4)
