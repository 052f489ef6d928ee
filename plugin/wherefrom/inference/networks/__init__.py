"""Writes a model, from its safetensors, as an 8-bit ONNX graph that reads one text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from onnx import ModelProto, external_data_helper

from wherefrom.inference.networks import bert, t5
from wherefrom.inference.networks.network import UnsupportedError as UnsupportedError

_PAGE = 65_536  # bytes: the coarsest to which a system maps a file


def build(config: Mapping[str, Any], safetensors: Path, head: str, adapter: Path | None) -> ModelProto:
    """`head` is `states`, `classes` or `span` for an encoder, and `reply` for T5."""
    return (
        t5.build(config, safetensors) if head == "reply" else bert.build(config, safetensors, head, adapter)
    )


def take_weights(model: ModelProto, name: str) -> bytes:
    """Takes the large ones out, for a file of that name, which onnxruntime maps and need not copy."""
    taken = bytearray()
    for tensor in (each for each in model.graph.initializer if len(each.raw_data) >= _PAGE):
        taken += bytes(-len(taken) % _PAGE)
        external_data_helper.set_external_data(tensor, name, len(taken), len(tensor.raw_data))
        taken += tensor.raw_data
        tensor.ClearField("raw_data")
    return bytes(taken)
