"""What the finder and the close-up are shown and asked for. models/README.md lists the output channels."""

from __future__ import annotations

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as bce
from torch.nn.functional import cross_entropy, max_pool2d

from referee.arrays import Array
from referee.imaging.outline import turned
from referee.vision.detect.close_up import CLOSE_UP_PX, CLOSE_UP_RADII
from referee.vision.detect.finder import FINDER_STRIDE, LEAST_PROPOSAL
from scripts.synth.paint import pick
from scripts.training.maps import focal, intersection_over_union, peak, tone_curve, weighted_error
from scripts.training.network import UNet
from scripts.training.recipe import Recipe, batch_of
from scripts.training.samples import CROP_PX, CROP_RADII, KINDS, CloseUp, Overview, render_pieces
from scripts.training.shards import Source

_FINDER_PX = 224


def _finder_example(rng: Generator, sample: Overview) -> tuple[Array, Array]:
    scale = float(np.exp(rng.uniform(-0.35, 0.35)))
    linear = scale * turned(pick(rng, [0, 0, 0, np.pi / 2, -np.pi / 2, np.pi]) + rng.normal(0, 0.1))
    linear[0] *= pick(rng, [-1, 1])
    centre = rng.uniform(0.17, 0.83, 2) * sample.picture.shape[1::-1]
    shift = _FINDER_PX / 2 - linear @ centre
    picture = cv2.warpAffine(sample.picture, np.c_[linear, shift], (_FINDER_PX, _FINDER_PX))
    cells = _FINDER_PX // FINDER_STRIDE
    target = np.zeros((8, cells, cells), np.float32)  # 3 kinds, offset, radius, their weight, spared
    for kind, x, y, radius, visible in sample.pieces:
        at = (linear @ (x, y) + shift + 0.5) / FINDER_STRIDE - 0.5
        if at.min() < -2 or at.max() > cells + 1:
            continue
        size = radius * scale / FINDER_STRIDE
        bump, across, down = peak((cells, cells), at[0], at[1], max(0.55, 0.3 * size))
        if visible < 0.35 or size < 0.45 or at.min() < -0.5 or at.max() > cells - 0.5:
            target[7] = np.maximum(target[7], bump > 0.1)
            continue
        target[int(kind)] = np.maximum(target[int(kind)], bump)
        near = bump > np.maximum(0.3, target[6])
        target[3:7, near] = across[near], down[near], np.full(near.sum(), np.log(size)), bump[near]
    return cv2.LUT(picture, tone_curve(rng)), target


def _finder_loss(maps: Tensor, target: Tensor) -> Tensor:
    weight = target[:, 6:7]
    return (
        focal(maps[:, :3], target[:, :3], 1 - target[:, 7:])
        + 0.5 * weighted_error(maps[:, 3:5], target[:, 3:5], weight)
        + 2 * weighted_error(maps[:, 5:], target[:, 5:6], weight)
    )


def _close_up_example(rng: Generator, sample: CloseUp) -> tuple[Array, Array]:
    # Seen from the side, only "up" tells a die's top from its other faces.
    keep_up = sample.upright and sample.kind != KINDS.index("tile")
    turn = turned(rng.normal(0, 0.2) if keep_up else rng.uniform(0, 7)) * (pick(rng, [-1, 1]), 1)
    linear = turn * CLOSE_UP_PX / CROP_PX * CROP_RADII / CLOSE_UP_RADII * np.exp(rng.normal(0, 0.13))
    linear *= rng.uniform(1, 1.4) if sample.kind == KINDS.index("die") and rng.random() < 0.25 else 1  # a sticker
    jitter = rng.normal(0, 2.4, 2)
    affine = np.c_[linear, (CLOSE_UP_PX - 1) / 2 + jitter - linear @ np.full(2, (CROP_PX - 1) / 2)]
    size, half = (CLOSE_UP_PX, CLOSE_UP_PX), (CLOSE_UP_PX // 2, CLOSE_UP_PX // 2)
    picture = cv2.warpAffine(sample.picture, affine, size, borderMode=cv2.BORDER_REPLICATE)
    target = np.zeros((8, *half), np.float32)  # the five masks, then kind and ground everywhere
    for channel in range(5 if sample.kind == KINDS.index("house") else 2):
        warped = cv2.warpAffine(np.ascontiguousarray(sample.masks[..., channel]), affine, size)
        target[channel] = cv2.resize(warped, half, interpolation=cv2.INTER_AREA) / 255
    ways = (2 * target[3:5] - target[2]) / np.maximum(target[2], 0.05)
    target[3:5] = np.tensordot(turn, ways, 1)
    target[5:] = np.r_[sample.kind, (linear @ sample.ground + jitter) / 8][:, None, None]
    return cv2.LUT(picture, tone_curve(rng)), target


def _close_up_loss(maps: Tensor, target: Tensor) -> Tensor:
    kind, ground = target[:, 5, 0, 0].long(), target[:, 6:, 0, 0]
    middle = maps[:, 5:, 12:20, 12:20].mean((2, 3))
    piece = (kind < len(KINDS)).float()[:, None]
    masks = bce(maps[:, :3], target[:, :3], reduction="none").mean((2, 3)) * torch.tensor([14, 6, 12])
    return (
        (masks * piece).sum(1).mean()
        + 0.25 * weighted_error(maps[:, 3:5], target[:, 3:5], target[:, 2:3])
        + 0.7 * cross_entropy(middle[:, :4], kind)
        + 0.4 * weighted_error(middle[:, 4:], ground, piece)
    )


def _finder_figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    heat, truth = maps[:, :3].sigmoid(), target[:, :3]
    near, is_piece = max_pool2d(heat, 3, 1, 1), truth > 0.999
    is_peak = (heat == near) & (heat > 0.5) & (target[:, 7:] == 0)
    found = {f"{kind}s found": near[:, i][is_piece[:, i]] > LEAST_PROPOSAL for i, kind in enumerate(KINDS)}
    return found | {"sure proposals that are such a piece": max_pool2d(truth, 3, 1, 1)[is_peak] > 0.5}


def _close_up_figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    kind, mask, truth = target[:, 5, 0, 0].long(), maps[:, 0].sigmoid() > 0.5, target[:, 0] > 0.5
    overlap = intersection_over_union(mask, truth)
    outlines = {f"{name} outline, intersection over union": overlap[kind == i] for i, name in enumerate(KINDS)}
    return outlines | {"kind right": maps[:, 5:9, 12:20, 12:20].mean((2, 3)).argmax(1) == kind}


_PIECES = Source("pieces", render_pieces, shards=20)
FINDER = Recipe(
    "finder",
    _PIECES,
    lambda: UNet(3, [(16, 0), (32, 0), (48, 2), (64, 2), (96, 1)], 2, [-4.0] * 3 + [0.0] * 3),
    batch_of(16, _finder_example),
    _finder_loss,
    _finder_figures,
    steps=3000,
    learning_rate=1.5e-3,
)
CLOSE_UP = Recipe(
    "close_up",
    _PIECES,
    lambda: UNet(3, [(16, 1), (32, 1), (64, 1), (96, 2)], 0, [-1.0, -1.0, -4.0] + [0.0] * 8),
    batch_of(48, _close_up_example),
    _close_up_loss,
    _close_up_figures,
    steps=11000,
    learning_rate=2e-3,
    share_of_start=0.25,
)
