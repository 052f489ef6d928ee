"""FLAN-T5. The graph takes `input_ids` and the start of a reply as `reply_ids`, and gives the log odds of the
token that follows each of those."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto

from wherefrom.inference.networks.network import RUNTIME, Network, Tensors, UnsupportedError

_LONGEST = {"encoder": 512, "decoder": 8}  # tokens


def build(config: Mapping[str, Any], safetensors: Path) -> ModelProto:
    if (config.get("model_type"), config.get("feed_forward_proj")) != ("t5", "gated-gelu"):
        raise UnsupportedError("is not a FLAN-T5 model")
    network = _T5(config, Tensors(safetensors))
    return network.finished(network.odds(), "input_ids", "reply_ids")


class _T5(Network):
    def odds(self) -> str:
        text, reply = self._looked_up("shared.weight", "input_ids", "reply_ids")
        read = self._stack("encoder", text, self._distances("encoder", "input_ids"))
        states = self._stack("decoder", reply, self._distances("decoder", "reply_ids"), read)
        return self._quantised(states, "lm_head")

    def _stack(self, side: str, states: str, distances: str, read: str = "") -> str:
        for block in range(self._config["num_decoder_layers" if read else "num_layers"]):
            name = f"{side}.block.{block}.layer"
            states = self._attended(states, f"{name}.0", "SelfAttention", distances=distances)
            if read:
                states = self._attended(states, f"{name}.1", "EncDecAttention", read=read)
            states = self._fed_forward(states, f"{name}.{2 if read else 1}")
        return self._normed(states, f"{side}.final_layer_norm")

    def _attended(self, states: str, layer: str, kind: str, *, distances: str = "", read: str = "") -> str:
        normed, name = self._normed(states, f"{layer}.layer_norm"), f"{layer}.{kind}"
        attended = self._add(
            "MultiHeadAttention",
            self._quantised(normed, f"{name}.q"),
            self._quantised(read or normed, f"{name}.k"),
            self._quantised(read or normed, f"{name}.v"),
            *("", "", distances),
            domain=RUNTIME,
            num_heads=self._config["num_heads"],
            scale=1.0,
        )
        return self._add("Add", states, self._quantised(attended, f"{name}.o"))

    def _fed_forward(self, states: str, layer: str) -> str:
        normed, name = self._normed(states, f"{layer}.layer_norm"), f"{layer}.DenseReluDense"
        gate = self._add("FastGelu", self._quantised(normed, f"{name}.wi_0"), domain=RUNTIME)
        wide = self._add("Mul", gate, self._quantised(normed, f"{name}.wi_1"))
        return self._add("Add", states, self._by_token(wide, f"{name}.wo"))

    def _distances(self, side: str, ids: str) -> str:
        """What each head adds to a token's attention to another, by how far apart they are."""
        places = np.arange(_LONGEST[side])
        ahead = places - places[:, None]
        buckets = self._config["relative_attention_num_buckets"] // (2 if side == "encoder" else 1)
        exact, farthest = buckets // 2, self._config["relative_attention_max_distance"]
        coarse = np.log(np.abs(ahead).clip(1) / exact) / np.log(farthest / exact) * (buckets - exact)
        bucket = np.where(np.abs(ahead) < exact, np.abs(ahead), exact + (coarse + 1e-6).astype(int))
        bucket = bucket.clip(max=buckets - 1) + (buckets * (ahead > 0) if side == "encoder" else 0)
        table = self._weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        added = table.T[None, :, bucket]
        if side == "decoder":  # a token of the reply does not see those after it
            added = np.where(ahead > 0, np.float32(-1e9), added)
        length = self._add("Shape", ids, start=1)
        ends = self._add("Concat", length, length, axis=0)
        return self._add("Slice", added, np.array([0, 0]), ends, np.array([2, 3]))

    def _normed(self, states: str, name: str) -> str:
        epsilon = self._config["layer_norm_epsilon"]
        return self._add(
            "SimplifiedLayerNormalization", states, self._weights[f"{name}.weight"], epsilon=epsilon
        )
