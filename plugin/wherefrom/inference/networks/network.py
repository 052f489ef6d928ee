"""An ONNX graph that is being written, and the 8-bit operations that every family of models uses."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

Weights = NDArray[Any]

RUNTIME = "com.microsoft"
_STEPS = 63  # not 127: without VNNI, x86 sums two products in 16 bits, which would overflow


class UnsupportedError(Exception):
    pass


class Tensors:
    """Read one at a time, since all at once would take gigabytes."""

    def __init__(self, file: Path, renamed: Callable[[str], str] = str, adapter: Path | None = None) -> None:
        """An `adapter` has, for some matrices, two narrow ones whose product is added."""
        self._file, self._added = file, Tensors(adapter, renamed) if adapter else None
        with safe_open(file, "numpy") as opened:
            self._names = {renamed(name): name for name in opened.keys()}  # noqa: SIM118

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Weights:
        with safe_open(self._file, "numpy") as opened:
            own = np.asarray(opened.get_tensor(self._names[name]), np.float32)
        added = self._added
        return own + added[f"{name}.up"] @ added[f"{name}.down"] if added and f"{name}.up" in added else own


class Network:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, config: Mapping[str, Any], weights: Tensors) -> None:
        self._config, self._weights = config, weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def finished(self, output: str, *inputs: str) -> ModelProto:
        takes = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, name]) for name in inputs]
        gives = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", takes, gives, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8)

    def _looked_up(self, name: str, *inputs: str) -> list[str]:
        """The rows of one table, for each input's ids."""
        words = self._weights[name]
        scale = np.abs(words).max(axis=1, keepdims=True).clip(1e-9) / 127
        table, scales = self._constant(np.rint(words / scale).astype(np.int8)), self._constant(scale)
        rows = (self._add("Cast", self._add("Gather", table, ids), to=TensorProto.FLOAT) for ids in inputs)
        return [
            self._add("Mul", own, self._add("Gather", scales, ids))
            for own, ids in zip(rows, inputs, strict=True)
        ]

    def _quantised(self, states: str, name: str, *, bias: bool = True) -> str:
        weight = self._weights[f"{name}.weight"].T
        scale = np.abs(weight).max(axis=0).clip(1e-9) / _STEPS
        rest = ("", self._weights[f"{name}.bias"]) if bias and f"{name}.bias" in self._weights else ()
        steps = np.rint(weight / scale).astype(np.int8)
        return self._add("DynamicQuantizeMatMul", states, steps, scale, *rest, domain=RUNTIME)

    def _by_token(self, states: str, name: str) -> str:
        """A few tokens have activations a hundred times the others', which one scale would round to zero.
        It adds no bias."""
        peaks = self._add("ReduceMax", self._add("Abs", states), axes=[-1])
        peaks = self._add("Max", peaks, np.array(1, np.float32))
        return self._add("Mul", self._quantised(self._add("Div", states, peaks), name, bias=False), peaks)

    def _add(self, operator: str, *inputs: str | Weights, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, [f"n{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])

    def _constant(self, array: Weights) -> str:
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return str(self._constants[-1].name)
