"""What each model is shown and what it is asked for. models/README.md lists the output channels."""

from __future__ import annotations

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as bce
from torch.nn.functional import cross_entropy, logsigmoid, max_pool2d

from referee.arrays import Array
from referee.imaging.outline import turned
from referee.vision.detect.close_up import CLOSE_UP_PX, CLOSE_UP_RADII
from referee.vision.detect.finder import FINDER_STRIDE, LEAST_PROPOSAL
from scripts.synth.paint import clouds, pick
from scripts.training.network import UNet
from scripts.training.recipe import Recipe, batch_of
from scripts.training.samples import (
    CROP_PX,
    CROP_RADII,
    KINDS,
    CloseUp,
    HandsPair,
    Overview,
    render_hands,
    render_pieces,
)
from scripts.training.shards import Source

_FINDER_PX, _HANDS_WH, _HANDS_STRIDE = 224, (160, 160), 4


def _tone_curve(rng: Generator) -> Array:
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.2))
    curve = levels * np.exp(rng.normal(0.05, 0.17) + rng.normal(0, 0.05, 3)) + rng.normal(0, 0.03)
    return (255 * np.clip(curve, 0, 1)).astype(np.uint8)[None]


def _peak(shape: tuple[int, ...], x: float, y: float, sigma: float) -> tuple[Array, Array, Array]:
    """A bump that is 1 in the cell of x, y, and each cell's offset to that point."""
    across, down = x - np.arange(shape[1])[None], y - np.arange(shape[0])[:, None]
    squared = across**2 + down**2
    bump = np.exp(-(squared - squared.min()) / (2 * sigma**2))
    return bump, np.broadcast_to(across, shape), np.broadcast_to(down, shape)


def _focal(logits: Tensor, heat: Tensor, weight: Tensor | float = 1.0) -> Tensor:
    chance, centre = logits.sigmoid(), heat > 0.999
    hit = (1 - chance) ** 2 * logsigmoid(logits)
    miss = (1 - heat) ** 4 * chance**2 * logsigmoid(-logits) * weight
    return -torch.where(centre, hit, miss).sum() / centre.sum().clamp(min=1)


def _weighted_error(guess: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
    return ((guess - truth).abs() * weight).sum() / weight.sum().clamp(min=1)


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
        bump, across, down = _peak((cells, cells), at[0], at[1], max(0.55, 0.3 * size))
        if visible < 0.35 or size < 0.45 or at.min() < -0.5 or at.max() > cells - 0.5:
            target[7] = np.maximum(target[7], bump > 0.1)
            continue
        target[int(kind)] = np.maximum(target[int(kind)], bump)
        near = bump > np.maximum(0.3, target[6])
        target[3:7, near] = across[near], down[near], np.full(near.sum(), np.log(size)), bump[near]
    return cv2.LUT(picture, _tone_curve(rng)), target


def _finder_loss(maps: Tensor, target: Tensor) -> Tensor:
    weight = target[:, 6:7]
    return (
        _focal(maps[:, :3], target[:, :3], 1 - target[:, 7:])
        + 0.5 * _weighted_error(maps[:, 3:5], target[:, 3:5], weight)
        + 2 * _weighted_error(maps[:, 5:], target[:, 5:6], weight)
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
    return cv2.LUT(picture, _tone_curve(rng)), target


def _close_up_loss(maps: Tensor, target: Tensor) -> Tensor:
    kind, ground = target[:, 5, 0, 0].long(), target[:, 6:, 0, 0]
    middle = maps[:, 5:, 12:20, 12:20].mean((2, 3))
    piece = (kind < len(KINDS)).float()[:, None]
    masks = bce(maps[:, :3], target[:, :3], reduction="none").mean((2, 3)) * torch.tensor([14, 6, 12])
    return (
        (masks * piece).sum(1).mean()
        + 0.25 * _weighted_error(maps[:, 3:5], target[:, 3:5], target[:, 2:3])
        + 0.7 * cross_entropy(middle[:, :4], kind)
        + 0.4 * _weighted_error(middle[:, 4:], ground, piece)
    )


def _hands_example(rng: Generator, sample: HandsPair) -> tuple[Array, Array]:
    zoom = pick(rng, [1, 1, 1, rng.uniform(0.85, 1.3), rng.uniform(1, 1.7)])
    turn = turned(pick(rng, [0, 0, np.pi / 2, np.pi])) * (pick(rng, [-1, 1]), 1)
    linear, size, whole = turn * zoom, np.array(_HANDS_WH), np.array(sample.mask.shape[::-1])
    aim = pick(rng, list(sample.hands))[:2] if len(sample.hands) and rng.random() < 0.85 else rng.random(2) * whole
    slack = np.maximum(0, np.abs(linear) @ whole - size) / 2
    off_centre = np.clip(linear @ (aim - whole / 2) + rng.uniform(-0.35, 0.35, 2) * size, -slack, slack)
    shift = np.round(size / 2 - off_centre - linear @ whole / 2)
    frame, cues, mask = (
        cv2.warpAffine(np.ascontiguousarray(layer), np.c_[linear, shift], _HANDS_WH, borderMode=cv2.BORDER_REPLICATE)
        for layer in (sample.evidence[..., :3], sample.evidence[..., 3:], sample.mask)
    )
    cells = (size[1] // _HANDS_STRIDE, size[0] // _HANDS_STRIDE)
    target = np.zeros((10, *cells), np.float32)  # mask, knuckles, offset, tip, way, pointing, their weight
    target[0] = cv2.resize(mask, cells[::-1], interpolation=cv2.INTER_AREA) / 255
    for row in sample.hands:
        knuckles, tip, way = row[:6].reshape(3, 2)
        at = (linear @ knuckles + shift + 0.5) / _HANDS_STRIDE - 0.5
        if at.min() < -0.5 or np.any(at > np.array(cells[::-1]) - 0.5):
            continue
        bump, across, down = _peak(cells, at[0], at[1], 1.6 * zoom)
        near = bump > np.maximum(0.3, target[1])
        target[1] = np.maximum(target[1], bump)
        target[2:4, near] = across[near], down[near]
        target[4:9, near] = np.r_[linear @ (tip - knuckles) / 16, turn @ way, row[6]][:, None]
        target[9, near] = bump[near]
    if rng.random() < 0.6:
        _add_tinted_shade(rng, frame, cues, mask)
    return np.dstack([cv2.LUT(frame, _tone_curve(rng)), cues]), target


def _add_tinted_shade(rng: Generator, frame: Array, cues: Array, person: Array) -> None:
    """Real shadows, and a camera that adjusts itself, change a strong colour's hue; rendered ones do not."""
    shape = np.clip(clouds(rng, _HANDS_WH, (4, 4)) * rng.uniform(0.7, 4) - rng.uniform(0, 1.5), 0, 1)
    if rng.random() < 0.5:
        cast = cv2.warpAffine(person, np.c_[np.eye(2), rng.normal(0, 25, 2)], _HANDS_WH)
        shape = cv2.blur(cast, (int(rng.integers(3, 22)),) * 2).astype(np.float32) / 255
    shape *= 1 - person / np.float32(255)
    gain = shape * rng.uniform(-0.7, 0.2)
    frame[:] = np.clip(frame * np.exp(gain)[..., None], 0, 255)
    cues[..., 0] = np.clip(cues[..., 0] + 160 * gain, 0, 255)
    cues[..., 1] = np.minimum(np.hypot(cues[..., 1], 300 * np.sqrt(shape * rng.uniform(0, 0.45))), 255)


def _hands_loss(maps: Tensor, target: Tensor) -> Tensor:
    weight = target[:, 9:]
    return (
        12 * bce(maps[:, 0], target[:, 0])
        + 0.6 * _focal(maps[:, 1], target[:, 1])
        + 0.6 * _weighted_error(maps[:, 2:8], target[:, 2:8], weight)
        + 0.5 * bce(maps[:, 8:], target[:, 8:9], weight, reduction="sum") / weight.sum().clamp(min=1)
    )


def _finder_figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    heat, truth = maps[:, :3].sigmoid(), target[:, :3]
    near, is_piece = max_pool2d(heat, 3, 1, 1), truth > 0.999
    is_peak = (heat == near) & (heat > 0.5) & (target[:, 7:] == 0)
    found = {f"{kind}s found": near[:, i][is_piece[:, i]] > LEAST_PROPOSAL for i, kind in enumerate(KINDS)}
    return found | {"sure proposals that are such a piece": max_pool2d(truth, 3, 1, 1)[is_peak] > 0.5}


def _close_up_figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    kind, mask, truth = target[:, 5, 0, 0].long(), maps[:, 0].sigmoid() > 0.5, target[:, 0] > 0.5
    overlap = (mask & truth).sum((1, 2)) / (mask | truth).sum((1, 2)).clamp(min=1)
    outlines = {f"{name} outline, intersection over union": overlap[kind == i] for i, name in enumerate(KINDS)}
    return outlines | {"kind right": maps[:, 5:9, 12:20, 12:20].mean((2, 3)).argmax(1) == kind}


def _hands_figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    found = max_pool2d(maps[:, 1:2].sigmoid(), 5, 1, 2)[target[:, 1:2] > 0.999] > 0.2
    return {"hands found": found, "pixels told rightly": (maps[:, 0] > 0) == (target[:, 0] > 0.5)}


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
HANDS = Recipe(
    "hands",
    Source("hands", render_hands, shards=1),
    lambda: UNet(6, [(16, 0), (16, 1), (48, 1), (64, 2), (64, 1)], 1, [-2.0, -4.0] + [0.0] * 7),
    batch_of(16, _hands_example),
    _hands_loss,
    _hands_figures,
    steps=0,  # the thresholds of tracking are set for the released weights; more steps need more shards
    learning_rate=3e-4,
)
