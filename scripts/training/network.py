"""One small U-shaped network, in three sizes."""

from __future__ import annotations

from itertools import pairwise

import torch
from torch import Tensor, nn


def block(before: int, after: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def stretched(pictures: Tensor) -> Tensor:
    """From bytes as OpenCV holds them. Dim and dull pictures are stretched, so that no net must learn exposure."""
    features = pictures.permute(0, 3, 1, 2).float()
    coarse = features[:, :, ::4, ::4]
    level = coarse.mean((1, 2, 3), keepdim=True)
    return (features - level) * (1 / ((coarse - level).abs().mean((1, 2, 3), keepdim=True) + 12))


class UNet(nn.Module):
    """Each level halves the picture. Maps come out at `out_level`, where 0 is half the input's size."""

    def __init__(self, inputs: int, levels: list[tuple[int, int]], out_level: int, biases: list[float]) -> None:
        super().__init__()
        widths = [inputs] + [width for width, _ in levels]
        self.down = nn.ModuleList(
            nn.Sequential(block(before, width, 2), *(block(width, width) for _ in range(depth)))
            for before, (width, depth) in zip(widths, levels, strict=False)
        )
        steps = list(pairwise(widths[out_level + 1 :]))[::-1]
        self.narrow = nn.ModuleList(block(deep, shallow, kernel=1) for shallow, deep in steps)
        self.up = nn.ModuleList(block(shallow, shallow) for shallow, _ in steps)
        self.head = nn.Conv2d(widths[out_level + 1], len(biases), 1)
        self.head.bias = nn.Parameter(torch.tensor(biases))

    def forward(self, pictures: Tensor) -> Tensor:
        features = stretched(pictures)
        skips = []
        for stage in self.down:
            features = stage(features)
            skips.append(features)
        for narrow, up, skip in zip(self.narrow, self.up, skips[-2::-1], strict=False):
            features = up(nn.functional.interpolate(narrow(features), scale_factor=2.0) + skip)
        return self.head(features)
