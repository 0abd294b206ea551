"""The house model: whether something is a house or a toy, where it stands, and its shape, paint and prints."""

from __future__ import annotations

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from referee.arrays import Array
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import mapped, unit_from_pixels
from referee.vision.detect.house import HOUSE_PX, HOUSE_RADII, MAP_PX, MIDDLE
from scripts.synth.paint import pick
from scripts.training.house_samples import CROP_PX, CROP_RADII, MASK_PX, Sample, render_houses
from scripts.training.maps import intersection_over_union, peak, tone_curve, weighted_error
from scripts.training.network import UNet
from scripts.training.recipe import Recipe, batch_of
from scripts.training.shards import Source

_FINE = 4  # targets are drawn so many times finer, and shrunk
# Errors of the close-up's outline, in size as a logarithm and in radii. It may hold a roof alone, or a neighbour too.
_GOOD_START, _ROUGH_START, _ROUGH_SHARE, _FARTHEST_START = (0.08, 0.08), (0.2, 0.3), 0.3, 0.55
_GROUND_PX = 1.5  # the spread of the target round the point on which a thing stands


def _example(rng: Generator, sample: Sample) -> tuple[Array, Array]:
    turn = turned(pick(rng, [rng.normal(0, 0.2), rng.normal(0, 0.2), rng.uniform(0, 7)])) * (pick(rng, [-1, 1]), 1)
    size_error, place_error = _ROUGH_START if rng.random() < _ROUGH_SHARE else _GOOD_START
    zoom = CROP_RADII / HOUSE_RADII * np.exp(rng.normal(0, size_error))
    shift = rng.normal(0, place_error, 2).clip(-_FARTHEST_START, _FARTHEST_START) * zoom / CROP_RADII
    move = Outline(shift, turn * zoom).matrix
    to_input = np.linalg.solve(unit_from_pixels(HOUSE_PX), move @ unit_from_pixels(CROP_PX))
    picture = cv2.warpAffine(sample.picture, to_input[:2], (HOUSE_PX, HOUSE_PX), borderMode=cv2.BORDER_REPLICATE)
    target = np.zeros((7, MAP_PX, MAP_PX), np.float32)  # as the model's maps; the fourth is the same everywhere
    for points, way in sample.prints:
        mask = _filled(mapped(move, points))
        target[0], target[1:3, mask > 0] = np.maximum(target[0], mask), (turn @ way)[:, None]
    to_map = np.linalg.solve(unit_from_pixels(MAP_PX), move)
    masks = cv2.warpAffine(sample.masks, (to_map @ unit_from_pixels(MASK_PX))[:2], (MAP_PX, MAP_PX))
    target[3], target[4:6] = sample.is_house, masks.transpose(2, 0, 1) / 255
    if sample.ground is not None:
        x, y = mapped(to_map, sample.ground)[0]
        bump = peak((MAP_PX, MAP_PX), x, y, _GROUND_PX)[0]
        target[6] = bump / bump.sum()
    return cv2.LUT(picture, tone_curve(rng)), target


def _filled(polygon: Array) -> Array:
    points = mapped(np.linalg.inv(unit_from_pixels(_FINE * MAP_PX)), polygon)
    fine = np.zeros((_FINE * MAP_PX,) * 2, np.uint8)
    cv2.fillPoly(fine, [np.round(points * 16).astype(np.int32)], (255,), cv2.LINE_8, 4)
    return cv2.resize(fine, (MAP_PX, MAP_PX), interpolation=cv2.INTER_AREA) / 255


def _house_odds(maps: Tensor) -> Tensor:
    return maps[:, 3, MIDDLE, MIDDLE].mean((1, 2))


def _loss(maps: Tensor, target: Tensor) -> Tensor:
    is_house = target[:, 3, 0, 0]
    prints, paint, shape = (bce(maps[:, i], target[:, i], reduction="none").mean((1, 2)) for i in (0, 4, 5))
    ground = -(maps[:, 6].flatten(1).log_softmax(1) * target[:, 6].flatten(1)).sum(1)
    is_thing = target[:, 6].sum((1, 2))
    return (
        ((40 * prints + 8 * paint) * is_house).mean()
        + ((8 * shape + 0.25 * ground) * is_thing * (0.3 + 0.7 * is_house)).mean()
        + 0.5 * weighted_error(maps[:, 1:3], target[:, 1:3], target[:, :1])
        + 1.2 * bce(_house_odds(maps), is_house)
    )


def _figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    is_house, seems_one = target[:, 3, 0, 0] > 0.5, _house_odds(maps) > 0
    mask, truth = maps[:, 0] > 0, target[:, 0] > 0.5
    overlap = intersection_over_union(mask, truth)
    shape, whole = maps[is_house, 5] > 0, target[is_house, 5] > 0.5
    spots = torch.cartesian_prod(*[torch.arange(MAP_PX).float()] * 2)
    off_px = ((maps[is_house, 6].flatten(1).softmax(1) - target[is_house, 6].flatten(1)) @ spots).norm(dim=1)
    return {
        "silhouette, intersection over union": intersection_over_union(shape, whole),
        "error of the ground point, in radii": off_px * 2 * HOUSE_RADII / MAP_PX,
        "pixels taken for paint that are": target[is_house, 4][maps[is_house, 4] > 0] > 0.5,
        "houses known": seems_one[is_house],
        "other things taken for houses": seems_one[~is_house],
        "prints, intersection over union": overlap[truth.any(2).any(1)],
        "pixels of prints that face the wrong way": (maps[:, 1:3] * target[:, 1:3]).sum(1)[mask & truth] < 0,
    }


HOUSE = Recipe(
    "house",
    Source("standing_houses", render_houses, shards=27),
    lambda: UNet(3, [(16, 0), (24, 1), (48, 1), (64, 2)], 0, [-4.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0]),
    batch_of(32, _example),
    _loss,
    _figures,
    steps=30000,
    learning_rate=3e-3,
)
