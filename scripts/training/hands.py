"""What the hand model is shown and asked for. models/README.md lists the output channels."""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as bce
from torch.nn.functional import max_pool2d

from referee.arrays import Array
from referee.imaging.outline import turned
from referee.vision.hands.arms import PALM_GAIN, USUAL_PALM_PX
from scripts.synth.paint import clouds, pick
from scripts.training.hand_samples import HandsPair, render_hands
from scripts.training.maps import focal, peak, tone_curve, weighted_error
from scripts.training.network import UNet
from scripts.training.recipe import Recipe, batch_of
from scripts.training.shards import Source

_CROP_WH, _STRIDE = (160, 160), 4
_LAST_IN_VIEW = 12  # of 16 points from the knuckles to the tip; less than the rest is too little of a hand
_PEAK_WIDTH = 1.6  # in cells; a larger hand has a wider peak, and may be further off
_OUTSIDE_DISCOUNT = 0.3  # for each cell; knuckles out of view can only be guessed, and must not rule the loss


def _example(rng: Generator, sample: HandsPair) -> tuple[Array, Array]:
    zoom = pick(rng, [1, 1, rng.uniform(0.85, 1.3)])
    turn = turned(pick(rng, [0, 0, 0, 0, np.pi / 2, np.pi])) * (pick(rng, [-1, 1]), 1)
    linear, size, whole = turn * zoom, np.array(_CROP_WH), np.array(sample.mask.shape[::-1])
    aim = pick(rng, list(sample.hands))[:2] if len(sample.hands) and rng.random() < 0.85 else rng.random(2) * whole
    slack = np.maximum(0, np.abs(linear) @ whole - size) / 2
    off_centre = np.clip(linear @ (aim - whole / 2) + rng.uniform(-0.35, 0.35, 2) * size, -slack, slack)
    shift = np.round(size / 2 - off_centre - linear @ whole / 2)
    planes, [mask] = (
        list(cv2.split(cv2.warpAffine(layer, np.c_[linear, shift], _CROP_WH, borderMode=cv2.BORDER_REPLICATE)))
        for layer in (sample.evidence, sample.mask)
    )
    cells = (size[1] // _STRIDE, size[0] // _STRIDE)
    target = np.zeros((12, *cells), np.float32)  # as the outputs, and last the weight of a hand's channels
    target[0] = cv2.resize(mask, cells[::-1], interpolation=cv2.INTER_AREA) / 255
    for row in sample.hands:
        knuckles, tip = (row[:4].reshape(2, 2) @ linear.T + shift + 0.5) / _STRIDE - 0.5
        if (at := _anchor(knuckles, tip, target[0])) is None:
            continue
        size_ratio = max(1.0, zoom * row[7] / USUAL_PALM_PX)
        bump, across, down = peak(cells, at[0], at[1], _PEAK_WIDTH * size_ratio)
        near = bump > np.maximum(0.3, target[1])
        target[1] = np.maximum(target[1], bump)
        target[2:4, near] = np.array([across[near], down[near]]) + (knuckles - at)[:, None]
        palm = PALM_GAIN * math.log(zoom * row[7] / USUAL_PALM_PX)
        target[4:11, near] = np.r_[(tip - knuckles) * _STRIDE / 16, turn @ row[4:6], row[6], palm, row[8]][:, None]
        target[11, near] = bump[near] / size_ratio / (1 + _OUTSIDE_DISCOUNT * math.dist(knuckles, at))
    if rng.random() < 0.4:
        planes = _with_tinted_shade(rng, planes, mask)
    frame = cv2.LUT(cv2.merge(planes[:3]), tone_curve(rng))
    return cv2.merge([*cv2.split(frame), *planes[3:]]), target


def _anchor(knuckles: Array, tip: Array, person: Array) -> Array | None:
    """Where a hand has its peak, in cells: the knuckles, or where its fingers enter the picture."""
    line = np.linspace(knuckles, tip, 16)[:_LAST_IN_VIEW]
    inside = np.clip(line, 0, np.array(person.shape[::-1]) - 1)
    outside_by = np.linalg.norm(line - inside, axis=1)
    nearest = int(outside_by.argmin())
    x, y = inside[nearest].round().astype(int)
    return inside[nearest] if outside_by[nearest] < 0.5 or (outside_by[nearest] < 2 and person[y, x] > 0.5) else None


def _with_tinted_shade(rng: Generator, planes: list[Array], person: Array) -> list[Array]:
    """Real shadows, and a camera that adjusts itself, change a strong colour's hue; rendered ones do not."""
    shape = np.clip(clouds(rng, _CROP_WH, (4, 4)) * rng.uniform(0.7, 4) - rng.uniform(0, 1.5), 0, 1)
    *frame, brightness, colour, pattern = planes
    gain = shape * rng.uniform(-0.7, 0.2)
    if rng.random() < 0.5:  # tint the shadows that are there; another one would belie the hand's height
        shape, gain = np.clip((124 - brightness.astype(np.float32)) / 40, 0, 1), 0 * gain
    shape, gain = (field * (1 - person / np.float32(255)) for field in (shape, gain))
    factor, tint = np.exp(gain), 300**2 * rng.uniform(0, 0.45) * shape
    changed = (*(plane * factor for plane in frame), brightness + 160 * gain, np.sqrt(np.float32(colour) ** 2 + tint))
    return [*(cv2.convertScaleAbs(np.maximum(plane, 0)) for plane in changed), pattern]


def _loss(maps: Tensor, target: Tensor) -> Tensor:
    weight = target[:, 11:]
    return (
        12 * bce(maps[:, 0], target[:, 0])
        + 1.2 * focal(maps[:, 1], target[:, 1])
        + 0.6 * weighted_error(maps[:, 2:8], target[:, 2:8], weight)
        + 0.6 * weighted_error(maps[:, 4:6], target[:, 4:6], weight)  # the fingertip chooses the tile
        + 0.8 * weighted_error(maps[:, 9:10], target[:, 9:10], weight)
        + bce(maps[:, [8, 10]], target[:, [8, 10]], weight, reduction="sum") / weight.sum().clamp(min=1)
    )


def _figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    found = max_pool2d(maps[:, 1:2].sigmoid(), 5, 1, 2)[target[:, 1:2] > 0.999] > 0.2
    is_peak = target[:, 1] > 0.999
    errors = {
        f"{name} off by, in pixels": scale * (maps[:, i : i + 2] - target[:, i : i + 2]).norm(dim=1)[is_peak]
        for name, i, scale in (("knuckles", 2, _STRIDE), ("fingers", 4, 16))
    }
    errors["palm off by, as a share"] = (maps[:, 9] - target[:, 9]).abs()[is_peak] / PALM_GAIN
    errors["lift told rightly"] = ((maps[:, 10] > 0) == (target[:, 10] > 0.5))[is_peak]
    return errors | {"hands found": found, "pixels told rightly": (maps[:, 0] > 0) == (target[:, 0] > 0.5)}


HANDS = Recipe(
    "hands",
    Source("hands", render_hands, shards=24),
    lambda: UNet(6, [(16, 0), (16, 1), (48, 1), (64, 2), (64, 1)], 1, [-2.0, -4.0] + [0.0] * 9),
    batch_of(20, _example),
    _loss,
    _figures,
    steps=5000,
    learning_rate=1e-3,
    may_use_bfloat16=True,
)
