"""Writes a BERT or RoBERTa encoder, from its safetensors, as an 8-bit ONNX graph that reads one text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, external_data_helper, helper, numpy_helper
from safetensors.numpy import load_file

Weights = NDArray[Any]

_OFFSET_POSITIONS = ("roberta", "xlm-roberta", "camembert")
_FAMILIES = ("bert", "electra", *_OFFSET_POSITIONS)
_RUNTIME = "com.microsoft"
_PAGE = 65_536  # bytes: the coarsest to which a system maps a file
_STEPS = 63  # not 127: without VNNI, x86 sums two products in 16 bits, which would overflow


class UnsupportedError(Exception):
    pass


def build(config: Mapping[str, Any], safetensors: Path, head: str) -> ModelProto:
    """`head` is `states`, `classes` or `span`. The graph takes `input_ids` and `token_type_ids`."""
    if config.get("model_type") not in _FAMILIES:
        raise UnsupportedError("is not a BERT or RoBERTa encoder")
    if (config.get("hidden_act"), config.get("position_embedding_type", "absolute")) != ("gelu", "absolute"):
        raise UnsupportedError("has an activation or a position encoding that is not BERT's")
    graph = _Graph(config, load_file(safetensors))
    states = graph.embeddings()
    for layer in range(config["num_hidden_layers"]):
        # A class is read from the first token, so the last layer need work out no other.
        only_first = head == "classes" and layer == config["num_hidden_layers"] - 1
        states = graph.layer(states, f"encoder.layer.{layer}", only_first)
    if head == "states":
        return graph.finished(states)
    return graph.finished(graph.classes(states) if head == "classes" else graph.span(states))


def take_weights(model: ModelProto, name: str) -> bytes:
    """Takes the large ones out, for a file of that name, which onnxruntime maps and need not copy."""
    taken = bytearray()
    for tensor in (each for each in model.graph.initializer if len(each.raw_data) >= _PAGE):
        taken += bytes(-len(taken) % _PAGE)
        external_data_helper.set_external_data(tensor, name, len(taken), len(tensor.raw_data))
        taken += tensor.raw_data
        tensor.ClearField("raw_data")
    return bytes(taken)


class _Graph:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Weights]) -> None:
        self._config = config
        self._weights = {
            _plain(name): array.astype(np.float32, copy=False) for name, array in weights.items()
        }
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self) -> str:
        words = self._weights["embeddings.word_embeddings.weight"]
        scale = np.abs(words).max(axis=1, keepdims=True).clip(1e-9) / 127
        rows = self._add("Gather", np.rint(words / scale).astype(np.int8), "input_ids")
        states = self._add(
            "Mul", self._add("Cast", rows, to=TensorProto.FLOAT), self._add("Gather", scale, "input_ids")
        )
        positions = self._weights["embeddings.position_embeddings.weight"]
        if self._config["model_type"] in _OFFSET_POSITIONS:
            positions = positions[self._config["pad_token_id"] + 1 :]
        length = self._add("Shape", "input_ids", start=1)
        states = self._add("Add", states, self._add("Slice", positions, np.array([0]), length))
        types = self._weights["embeddings.token_type_embeddings.weight"]
        typed = self._add("Gather", types[[0, min(1, len(types) - 1)]], "token_type_ids")
        states = self._normed(states, typed, "embeddings.LayerNorm")
        projected = "embeddings_project.weight" in self._weights
        return self._dense(states, "embeddings_project") if projected else states

    def layer(self, states: str, name: str, only_first: bool) -> str:
        queries = self._add("Slice", states, *np.array([[0], [1], [1]])) if only_first else states
        attended = self._add(
            "MultiHeadAttention",
            self._quantised(queries, f"{name}.attention.self.query"),
            self._quantised(states, f"{name}.attention.self.key"),
            self._quantised(states, f"{name}.attention.self.value"),
            domain=_RUNTIME,
            num_heads=self._config["num_attention_heads"],
        )
        mixed = self._quantised(attended, f"{name}.attention.output.dense")
        states = self._normed(queries, mixed, f"{name}.attention.output.LayerNorm")
        wide = self._add("Gelu", self._quantised(states, f"{name}.intermediate.dense"), domain=_RUNTIME)
        narrow = self._by_token(wide, f"{name}.output.dense")
        return self._normed(states, narrow, f"{name}.output.LayerNorm")

    def classes(self, states: str) -> str:
        if "classifier.out_proj.weight" in self._weights:
            inner, outer = "classifier.dense", "classifier.out_proj"
        elif "classifier.weight" in self._weights:
            inner, outer = "pooler.dense", "classifier"
        else:
            raise UnsupportedError("is not a cross-encoder, as it has no classifier")
        pooled = self._dense(states, inner)
        is_electra = self._config["model_type"] == "electra"
        pooled = self._add("Gelu", pooled, domain=_RUNTIME) if is_electra else self._add("Tanh", pooled)
        return self._dense(pooled, outer)

    def span(self, states: str) -> str:
        if "qa_outputs.weight" not in self._weights:
            raise UnsupportedError("is not made for extractive question answering")
        return self._dense(states, "qa_outputs")

    def finished(self, output: str) -> ModelProto:
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "token_type_ids")
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8)

    def _dense(self, states: str, name: str) -> str:
        product = self._add("MatMul", states, self._weights[f"{name}.weight"].T)
        return self._add("Add", product, self._weights[f"{name}.bias"])

    def _quantised(self, states: str, name: str, *, bias: bool = True) -> str:
        weight = self._weights[f"{name}.weight"].T
        scale = np.abs(weight).max(axis=0).clip(1e-9) / _STEPS
        rest = ("", self._weights[f"{name}.bias"]) if bias else ()
        steps = np.rint(weight / scale).astype(np.int8)
        return self._add("DynamicQuantizeMatMul", states, steps, scale, *rest, domain=_RUNTIME)

    def _by_token(self, states: str, name: str) -> str:
        """A few tokens have activations a hundred times the others', which one scale would round to zero."""
        peaks = self._add("Max", self._add("ReduceMax", states, axes=[-1]), np.array(1, np.float32))
        product = self._quantised(self._add("Div", states, peaks), name, bias=False)
        return self._add("Add", self._add("Mul", product, peaks), self._weights[f"{name}.bias"])

    def _normed(self, states: str, change: str, name: str) -> str:
        return self._add(
            "LayerNormalization",
            self._add("Add", states, change),
            self._weights[f"{name}.weight"],
            self._weights[f"{name}.bias"],
            epsilon=self._config.get("layer_norm_eps", 1e-12),
        )

    def _add(self, operator: str, *inputs: str | Weights, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, [f"n{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])

    def _constant(self, array: Weights) -> str:
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return str(self._constants[-1].name)


def _plain(name: str) -> str:
    """Without the family's prefix, and with today's names for a layer norm's parameters."""
    family, _, rest = name.partition(".")
    name = rest if family in _FAMILIES else name
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
