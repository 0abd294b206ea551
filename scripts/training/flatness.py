"""The flatness model: a flat hand against a closed one, a pointing one, or an arm that leaves the picture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from referee.arrays import Array, Image
from referee.imaging.outline import turned
from referee.vision.hands.flatness import SURELY_FLAT, hand_crop
from scripts.synth import layout, people
from scripts.synth.edition import Edition, invent
from scripts.synth.film import any_film
from scripts.synth.jointed import JointedArm
from scripts.synth.paint import pick
from scripts.synth.stage import Camera, Stage
from scripts.synth.stock import Stock
from scripts.synth.things import Card, Thing, draw_all
from scripts.training.maps import tone_curve
from scripts.training.network import block, stretched
from scripts.training.recipe import Recipe, batch_of
from scripts.training.shards import Source

_STAGE_PX, _STAGE_MM, _REACH_MM = 160, 420, 125
_POSES = ("flat",) * 5 + ("grab",) * 4 + ("point", "fist")
_JOINTED_SHARE, _ARM_SHARE, _CUT_SHARE = 0.5, 0.08, 0.3


@dataclass
class Sample:
    picture: Image
    knuckles: Array
    way: Array
    is_flat: bool
    table_axes: Array


def _landed(rng: Generator, table: Stage) -> tuple[Stage, Array, Array, bool]:
    """The stage with a hand on it, its knuckles, the way to its shoulder, and whether it is a flat hand."""
    stage, way = Stage(table.camera, table.light, table.picture.copy()), turned(rng.uniform(0, 7))[0]
    shoulder = np.r_[way * rng.uniform(350, 800), rng.uniform(60, 200)]
    arm = people.Arm(people.Person.invent(rng), np.array([0, 0, 12.0]), shoulder, pick(rng, _POSES), rng.normal(0, 0.1))
    arm.contact_mm[:2] -= arm.knuckles_mm()[:2]
    if is_arm := rng.random() < _ARM_SHARE:
        arm.contact_mm[:2] -= way * rng.uniform(130, 250)
    smear, knuckles = rng.normal(0, pick(rng, [0, 0, 2, 5]), 2), arm.knuckles_mm()
    if rng.random() < _JOINTED_SHARE:
        (jointed := JointedArm.like(rng, arm)).draw(rng, stage, smear)
        knuckles = jointed.knuckles_mm
    else:
        people.draw_body(stage, arm.parts(), arm.person.seed, smear)
    knuckles = knuckles * (not is_arm, not is_arm, 1)
    at, towards = stage.camera.project(np.array([knuckles, knuckles + 0.1 * (shoulder - knuckles)]))
    return stage, at, towards - at, arm.pose == "flat" and not is_arm


def _at_one_table(rng: Generator, stock: Stock, edition: Edition) -> list[Sample]:
    size, distance_mm = (_STAGE_PX, _STAGE_PX), rng.uniform(500, 1200)
    camera = Camera(size, distance_mm, _STAGE_PX * distance_mm / _STAGE_MM, np.radians(rng.uniform(0, 64)))
    table = layout.empty_stage(rng, stock, camera, plain=rng.random() < 0.5)
    things: list[Thing] = [
        Card(rng.normal(0, 90, 2), rng.uniform(0, 7), edition, pick(rng, edition.tiles)[1])
        for _ in range(rng.integers(10))
    ]
    draw_all(table, [*things, Card(rng.normal(0, 30, 2), rng.uniform(0, 7), edition, edition.back, pile=10)])
    film = any_film(rng, size, 20, 0.7)
    landings = (_landed(rng, table) for _ in range(8))
    origin, *steps = camera.project(np.diag([_REACH_MM, -_REACH_MM, 0])[[2, 0, 1]])
    axes = np.transpose(steps - origin)
    return [Sample(film.photograph(rng, stage.picture), at, way, is_flat, axes) for stage, at, way, is_flat in landings]


def render_landings(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    editions = [invent(rng, stock, i % 2 > 0) for i in range(6)]
    return {"flatness": [sample for _ in range(400) for sample in _at_one_table(rng, stock, pick(rng, editions))]}


def _example(rng: Generator, sample: Sample) -> tuple[Array, Array]:
    axes = sample.table_axes @ (np.eye(2) + rng.normal(0, 0.04, (2, 2))) * np.exp(rng.uniform(-0.45, 0.4))
    knuckles, way = sample.knuckles + axes @ rng.normal(0, 0.09, 2), turned(rng.normal(0, 0.15)) @ sample.way
    crop = cv2.LUT(hand_crop(sample.picture, knuckles, way, axes), tone_curve(rng))
    if rng.random() < _CUT_SHARE:  # by the picture's edge
        x, y = np.indices(crop.shape[:2]) / len(crop) * 2 - 1
        across, down = turned(rng.uniform(0, 7))[0]
        crop[x * across + y * down > rng.uniform(0.15, 0.9)] = 0
    return crop[:, :: pick(rng, [-1, 1])], np.array(sample.is_flat, np.float32)


class Flatness(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        widths = [(3, 16, 2), (16, 24, 1), (24, 40, 2), (40, 40, 1), (40, 64, 2), (64, 64, 1), (64, 64, 2)]
        self.layers, self.head = nn.Sequential(*(block(*one) for one in widths)), nn.Linear(64, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.head(self.layers(stretched(pictures)).mean((2, 3)))[:, 0]


def _figures(odds: Tensor, is_flat: Tensor) -> dict[str, Tensor]:
    is_sure = odds.sigmoid() > SURELY_FLAT
    return {"flat hands surely flat": is_sure[is_flat > 0], "others surely flat": is_sure[is_flat == 0]}


_LANDINGS = Source("landings", render_landings, shards=10)
FLATNESS = Recipe("flatness", _LANDINGS, Flatness, batch_of(48, _example), bce, _figures, 10000, 4e-3)
