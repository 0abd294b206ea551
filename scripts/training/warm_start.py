"""Going on from the first release's weights, which saves hours on two cores."""

from __future__ import annotations

import hashlib
import subprocess
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

FIRST_RELEASE = "1a85553"


def released(name: str, sha256: str) -> bytes:
    command = ["git", "show", f"{FIRST_RELEASE}:models/{name}.onnx"]
    content = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, check=False).stdout
    if hashlib.sha256(content).hexdigest() != sha256:
        raise SystemExit(f"training {name} needs a git clone that holds commit {FIRST_RELEASE}")
    return content


def start_from(network: nn.Module, content: bytes, example: Tensor) -> None:
    """The file has batch norm folded in. It is unfolded with the statistics of an example batch."""
    graph = onnx.load_from_string(content).graph
    values = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    layers = ([values[key] for key in node.input[1:]] for node in graph.node if node.op_type == "Conv")
    folded: list[Tensor] = []

    def load(convolution: nn.Conv2d, _: tuple[Tensor]) -> None:
        weight, bias = next(layers)
        if convolution.bias is not None:
            convolution.weight.copy_(weight)
            convolution.bias.copy_(bias)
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
