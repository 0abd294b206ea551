"""Going on from an exported model."""

from __future__ import annotations

import onnx
import torch
from torch import Tensor, nn


def start_from(network: nn.Module, content: bytes, example: Tensor) -> None:
    """The file has batch norm folded in. It is unfolded with the statistics of an example batch."""
    stored = _convolution_weights(onnx.load_from_string(content).graph)
    values = (torch.tensor(onnx.numpy_helper.to_array(one)) for one in stored)
    folded: list[Tensor] = []

    def load(convolution: nn.Conv2d, _: tuple[Tensor]) -> None:
        weight, bias = next(values), next(values)
        if convolution.bias is not None:  # a head, which may have gained outputs
            convolution.weight[: len(bias)] = weight
            convolution.bias[: len(bias)] = bias
            return
        length = weight.flatten(1).norm(dim=1) + 1e-8
        convolution.weight.copy_(2 * weight / length[:, None, None, None])
        folded[:] = length / 2, bias

    def unfold(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        (scale, bias), (variance, mean) = folded, torch.var_mean(inputs[0], (0, 2, 3))
        norm.weight.copy_(scale * (variance + norm.eps).sqrt())
        norm.bias.copy_(scale * mean + bias)

    hooks = [m.register_forward_pre_hook(load) for m in network.modules() if isinstance(m, nn.Conv2d)]
    hooks += [m.register_forward_pre_hook(unfold) for m in network.modules() if isinstance(m, nn.BatchNorm2d)]
    with torch.no_grad():
        network(example)
    for hook in hooks:
        hook.remove()


def blended(start: bytes, end: bytes, share_of_start: float) -> bytes:
    """A weighted mean of two models' weights, one trained on from the other. It forgets less."""
    models = [onnx.load_from_string(content) for content in (start, end)]
    for before, after in zip(*(_convolution_weights(model.graph) for model in models), strict=True):
        first, last = map(onnx.numpy_helper.to_array, (before, after))
        mean = last + share_of_start * (first - last)
        after.CopyFrom(onnx.numpy_helper.from_array(mean, after.name))
    return bytes(models[1].SerializeToString())


def _convolution_weights(graph: onnx.GraphProto) -> list[onnx.TensorProto]:
    by_name = {one.name: one for one in graph.initializer}
    return [by_name[key] for node in graph.node if node.op_type == "Conv" for key in node.input[1:]]
