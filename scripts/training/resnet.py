"""A U-shaped network whose way down starts from a ResNet-18 that has seen real photos (ImageNet)."""

from __future__ import annotations

import hashlib
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load
from torch import Tensor, nn

from scripts.training.network import block, stretched

RESNET = "timm/resnet18.a1_in1k"
_SHA256 = "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"


class _Residual(nn.Module):
    """Its parts are named as in the published weights."""

    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        self.conv1, self.bn1, _ = block(before, after, after // before)
        self.conv2, self.bn2, _ = block(after, after)
        self.downsample = block(before, after, 2, 1)[:2] if after > before else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        return (self.downsample(features) + self.bn2(self.conv2(self.bn1(self.conv1(features)).relu()))).relu()


class ResNet(nn.Module):
    """Its first layer, which stays as it is, and the first block of three stages."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1, _ = block(3, 64, 2, 7)
        self.layer1, self.layer2, self.layer3 = (
            nn.Sequential(_Residual(*widths)) for widths in ((64, 64), (64, 128), (128, 256))
        )
        weights = Path(hf_hub_download(RESNET, "model.safetensors")).read_bytes()
        if hashlib.sha256(weights).hexdigest() != _SHA256:
            raise SystemExit(f"the weights of {RESNET} are not the pinned ones")
        published = load(weights)
        self.load_state_dict({name: published[name] for name in self.state_dict()})
        self.conv1.requires_grad_(False)

    def stages(self, pictures: Tensor) -> list[Tensor]:
        """With 64, 64, 128 and 256 channels, each at half the size of the last."""
        stem = self.bn1(self.conv1(stretched(pictures).flip(1))).relu()  # it knows colours as RGB
        first = self.layer1(nn.functional.max_pool2d(stem, 3, 2, 1))
        return [stem, first, second := self.layer2(first), self.layer3(second)]


class ResUNet(ResNet):
    """Maps come out at half the input's size: masks first, then values that hold for the whole picture."""

    def __init__(self, masks: int, values: int) -> None:
        super().__init__()
        self.deepest = nn.Sequential(block(256, 64, kernel=1), block(64, 64), block(64, 64))
        self.skips = nn.ModuleList(block(*widths, kernel=1) for widths in ((128, 64), (64, 32), (64, 12)))
        self.up = nn.ModuleList(block(*widths) for widths in ((64, 32), (32, 12), (12, 12)))
        self.masks, self.values = nn.Conv2d(12, masks, 1), nn.Conv2d(64, values, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        *stages, last = self.stages(pictures)
        features = self.deepest(last)
        values = self.values(features.mean((2, 3), keepdim=True))
        for skip, up, stage in zip(self.skips, self.up, stages[::-1], strict=True):
            features = up(nn.functional.interpolate(features, scale_factor=2.0) + skip(stage))
        masks = 3 * self.masks(features)
        return torch.cat([masks, values + 0 * masks[:, :1]], 1)
