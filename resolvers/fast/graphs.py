"""Tracing a step of a torch module into an ONNX graph, and making the graph small."""

import io
import logging
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from ..neural.features import Array

_OPSET = 18
# In numbers. Smaller weights are left as they are.
_LARGE_WEIGHT = 4096
_HALF = "_half"


class _Step(nn.Module):
    def __init__(self, owner: nn.Module, step: Callable[..., Sequence[Tensor]]) -> None:
        super().__init__()
        # The exporter finds the weights through the module.
        self.owner, self._step = owner, step

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self._step(*inputs))


def traced(
    owner: nn.Module, step: Callable[..., Sequence[Tensor]], inputs: Sequence[Array]
) -> onnx.ModelProto:
    """Return the graph of a step that uses `owner`'s weights. Its inputs can have any sizes."""
    device, file = next(owner.parameters()).device, io.BytesIO()
    example = tuple(torch.tensor(array, device=device) for array in inputs)
    axes = {f"input_{at}": list(range(array.ndim)) for at, array in enumerate(inputs)}
    # The tracer warns of whatever might not hold for other inputs. `exporting` tries some.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Step(owner, step).eval(),
            example,
            file,  # type: ignore[arg-type]
            input_names=list(axes),
            dynamic_axes=axes,
            opset_version=_OPSET,
            # The newer exporter fixes the length of an LSTM's input.
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def in_int8(model: onnx.ModelProto) -> onnx.ModelProto:
    """Multiply by the weights in int8, with a scale for each output channel."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "int8.onnx")
        # It logs advice on preparing the model, which does not apply to a traced one.
        logging.disable(logging.WARNING)
        try:
            # With all 8 bits, sums overflow on processors that lack the VNNI instructions.
            quantize_dynamic(
                model,
                path,
                ["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(path)


def stored_in_half(model: onnx.ModelProto) -> onnx.ModelProto:
    """Store large weights in half precision, as a model folder does. The graph widens them."""
    nodes = model.graph.node
    for weight in model.graph.initializer:
        if weight.data_type != TensorProto.FLOAT or np.prod(weight.dims) < _LARGE_WEIGHT:
            continue
        name, half = weight.name, numpy_helper.to_array(weight).astype(np.float16)
        weight.CopyFrom(numpy_helper.from_array(half, name + _HALF))
        first, *others = (at for at, node in enumerate(nodes) if name in node.input)
        if nodes[first].op_type == "Gather" and not others:
            # Widening only the rows that are looked up saves most of a small encoder's memory.
            lookup = nodes[first]
            rows = lookup.output[0]
            lookup.input[0], lookup.output[0] = weight.name, rows + _HALF
            nodes.insert(first + 1, _widening(rows))
        else:
            nodes.insert(first, _widening(name))
    return model


def _widening(name: str) -> onnx.NodeProto:
    return helper.make_node("Cast", [name + _HALF], [name], to=TensorProto.FLOAT)
