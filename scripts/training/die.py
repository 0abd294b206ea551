"""The die model: whether something is a die, and where its top is, even if a side or the symbol was outlined."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from referee.arrays import Array
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import unit_from_pixels
from referee.vision.detect.die import DIE_PX, DIE_RADII
from scripts.synth.paint import pick
from scripts.training.die_samples import CROP_PX, CROP_RADII, render_dice
from scripts.training.maps import intersection_over_union, tone_curve
from scripts.training.recipe import Recipe, batch_of
from scripts.training.resnet import RESNET, ResUNet
from scripts.training.samples import KINDS, CloseUp
from scripts.training.shards import Source

_FAR_OFF_SHARE = 0.3


def _example(rng: Generator, sample: CloseUp) -> tuple[Array, Array]:
    turn = turned(rng.normal(0, 0.27) if sample.upright else rng.uniform(0, 7)) * (pick(rng, [-1, 1]), 1)
    size, centre = np.exp(rng.normal(0, 0.1)), rng.normal(0, 0.1, 2)  # of the outline to start from, in radii
    if sample.kind == KINDS.index("die") and rng.random() < _FAR_OFF_SHARE:
        down = 0.5 * sample.ground * CROP_RADII / (CROP_PX / 2)  # to the middle of the cube
        symbol, cube, side = (rng.uniform(0.5, 0.9), 0), (rng.uniform(1.1, 1.6), rng.uniform(0, 1)), (1, 1.3)
        scale, depth = pick(rng, [symbol, symbol, cube, cube, cube, side])
        size, centre = size * scale, 2 * centre + depth * down
    frame = Outline(centre / CROP_RADII, turn * size * DIE_RADII / CROP_RADII).matrix
    to_input = np.linalg.solve(frame @ unit_from_pixels(DIE_PX), unit_from_pixels(CROP_PX))[:2]
    picture = cv2.warpAffine(sample.picture, to_input, (DIE_PX, DIE_PX), borderMode=cv2.BORDER_REPLICATE)
    top = cv2.warpAffine(np.ascontiguousarray(sample.masks[..., 0]), to_input, (DIE_PX, DIE_PX))
    top = cv2.resize(top, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) / np.float32(255)
    return cv2.LUT(picture, tone_curve(rng)), np.stack([top, np.full_like(top, sample.kind == KINDS.index("die"))])


def _loss(maps: Tensor, target: Tensor) -> Tensor:
    is_die = target[:, 1, 0, 0]
    top = bce(maps[:, 0], target[:, 0], reduction="none").mean((1, 2))
    return 20 * (top * is_die).mean() + 0.5 * bce(maps[:, 1, 0, 0], is_die)


def _figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    is_die, seems_one = target[:, 1, 0, 0] > 0.5, maps[:, 1, 0, 0] > 0
    mask, truth = maps[:, 0] > 0, target[:, 0] > 0.5
    overlap = intersection_over_union(mask, truth)
    return {
        "tops, intersection over union": overlap[is_die],
        "dice known": seems_one[is_die],
        "other things taken for dice": seems_one[~is_die],
    }


DIE = Recipe(
    "die",
    Source("dice", render_dice, shards=19),
    lambda: ResUNet(1, 1),
    batch_of(32, _example),
    _loss,
    _figures,
    12000,
    1.3e-3,
    first_weights=RESNET,
)
