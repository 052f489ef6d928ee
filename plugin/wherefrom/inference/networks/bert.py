"""BERT, RoBERTa and ELECTRA. The graph takes `input_ids` and `token_type_ids`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto

from wherefrom.inference.networks.network import RUNTIME, Network, Tensors, UnsupportedError

_OFFSET_POSITIONS = ("roberta", "xlm-roberta", "camembert")
_FAMILIES = ("bert", "electra", *_OFFSET_POSITIONS)


def build(config: Mapping[str, Any], safetensors: Path, head: str, adapter: Path | None) -> ModelProto:
    if config.get("model_type") not in _FAMILIES:
        raise UnsupportedError("is not a BERT or RoBERTa encoder")
    if (config.get("hidden_act"), config.get("position_embedding_type", "absolute")) != ("gelu", "absolute"):
        raise UnsupportedError("has an activation or a position encoding that is not BERT's")
    network = _Bert(config, Tensors(safetensors, _plain, adapter))
    states = network.embeddings()
    for layer in range(config["num_hidden_layers"]):
        # A class is read from the first token, so the last layer need work out no other.
        only_first = head == "classes" and layer == config["num_hidden_layers"] - 1
        states = network.layer(states, f"encoder.layer.{layer}", only_first)
    if head != "states":
        states = network.classes(states) if head == "classes" else network.span(states)
    return network.finished(states, "input_ids", "token_type_ids")


class _Bert(Network):
    def embeddings(self) -> str:
        (states,) = self._looked_up("embeddings.word_embeddings.weight", "input_ids")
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
            domain=RUNTIME,
            num_heads=self._config["num_attention_heads"],
        )
        mixed = self._quantised(attended, f"{name}.attention.output.dense")
        states = self._normed(queries, mixed, f"{name}.attention.output.LayerNorm")
        wide = self._add("Gelu", self._quantised(states, f"{name}.intermediate.dense"), domain=RUNTIME)
        narrow = self._by_token(wide, f"{name}.output.dense")
        narrow = self._add("Add", narrow, self._weights[f"{name}.output.dense.bias"])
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
        pooled = self._add("Gelu", pooled, domain=RUNTIME) if is_electra else self._add("Tanh", pooled)
        return self._dense(pooled, outer)

    def span(self, states: str) -> str:
        if "qa_outputs.weight" not in self._weights:
            raise UnsupportedError("is not made for extractive question answering")
        return self._dense(states, "qa_outputs")

    def _dense(self, states: str, name: str) -> str:
        product = self._add("MatMul", states, self._weights[f"{name}.weight"].T)
        return self._add("Add", product, self._weights[f"{name}.bias"])

    def _normed(self, states: str, change: str, name: str) -> str:
        return self._add(
            "LayerNormalization",
            self._add("Add", states, change),
            self._weights[f"{name}.weight"],
            self._weights[f"{name}.bias"],
            epsilon=self._config.get("layer_norm_eps", 1e-12),
        )


def _plain(name: str) -> str:
    """Without the family's prefix, and with today's names for a layer norm's parameters."""
    family, _, rest = name.partition(".")
    name = rest if family in _FAMILIES else name
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
