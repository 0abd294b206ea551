"""The house model: whether something is a house or a toy, where its paint and its prints are, and how these face."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from referee.arrays import Array
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import mapped, unit_from_pixels
from referee.vision.detect.house import HOUSE_PX, HOUSE_RADII, MAP_PX, MIDDLE
from scripts.synth.paint import pick
from scripts.training.house_samples import CROP_PX, CROP_RADII, Sample, render_houses
from scripts.training.maps import tone_curve, weighted_error
from scripts.training.network import UNet
from scripts.training.recipe import Recipe, batch_of
from scripts.training.shards import Source

_FINE = 4  # targets are drawn so many times finer, and shrunk


def _example(rng: Generator, sample: Sample) -> tuple[Array, Array]:
    turn = turned(pick(rng, [rng.normal(0, 0.2), rng.uniform(0, 7)])) * (pick(rng, [-1, 1]), 1)
    zoom = CROP_RADII / HOUSE_RADII * np.exp(rng.normal(0, 0.1))
    move = Outline(rng.normal(0, 0.07, 2), turn * zoom).matrix
    to_input = np.linalg.solve(unit_from_pixels(HOUSE_PX), move @ unit_from_pixels(CROP_PX))
    picture = cv2.warpAffine(sample.picture, to_input[:2], (HOUSE_PX, HOUSE_PX), borderMode=cv2.BORDER_REPLICATE)
    target = np.zeros((5, MAP_PX, MAP_PX), np.float32)  # prints, their way, everywhere whether it is a house, paint
    to_fine = np.linalg.solve(unit_from_pixels(_FINE * MAP_PX), move)
    for points, way in sample.prints:
        fine = np.zeros((_FINE * MAP_PX,) * 2, np.uint8)
        cv2.fillPoly(fine, [np.round(mapped(to_fine, points) * 16).astype(np.int32)], (255,), cv2.LINE_8, 4)
        mask = cv2.resize(fine, (MAP_PX, MAP_PX), interpolation=cv2.INTER_AREA) / 255
        target[0], target[1:3, mask > 0] = np.maximum(target[0], mask), (turn @ way)[:, None]
    painted = cv2.warpAffine(sample.painted, to_input[:2], (HOUSE_PX, HOUSE_PX))
    target[3], target[4] = sample.is_house, cv2.resize(painted, (MAP_PX, MAP_PX), interpolation=cv2.INTER_AREA) / 255
    return cv2.LUT(picture, tone_curve(rng)), target


def _house_odds(maps: Tensor) -> Tensor:
    return maps[:, 3, MIDDLE, MIDDLE].mean((1, 2))


def _loss(maps: Tensor, target: Tensor) -> Tensor:
    is_house = target[:, 3, 0, 0]
    prints, paint = (bce(maps[:, i], target[:, i], reduction="none").mean((1, 2)) for i in (0, 4))
    return (
        ((40 * prints + 8 * paint) * is_house).mean()
        + 0.5 * weighted_error(maps[:, 1:3], target[:, 1:3], target[:, :1])
        + 1.2 * bce(_house_odds(maps), is_house)
    )


def _figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    is_house, seems_one = target[:, 3, 0, 0] > 0.5, _house_odds(maps) > 0
    mask, truth = maps[:, 0] > 0, target[:, 0] > 0.5
    overlap = (mask & truth).sum((1, 2)) / (mask | truth).sum((1, 2)).clamp(min=1)
    return {
        "pixels taken for paint that are": target[is_house, 4][maps[is_house, 4] > 0] > 0.5,
        "houses known": seems_one[is_house],
        "other things taken for houses": seems_one[~is_house],
        "prints, intersection over union": overlap[truth.any(2).any(1)],
        "pixels of prints that face the wrong way": (maps[:, 1:3] * target[:, 1:3]).sum(1)[mask & truth] < 0,
    }


HOUSE = Recipe(
    "house",
    Source("painted_houses", render_houses, shards=17),
    lambda: UNet(3, [(16, 0), (24, 1), (48, 1), (64, 2)], 0, [-4.0, 0.0, 0.0, 0.0, -1.0]),
    batch_of(32, _example),
    _loss,
    _figures,
    steps=10000,
    learning_rate=3e-3,
)
