"""Habits and surroundings that change what a camera sees: a lid for the dice, a screen, a second game."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Image
from scripts.synth import paint
from scripts.synth.stage import Stage
from scripts.synth.things import Clutter, Die


def throw_into_lid(rng: Generator, stage: Stage, dice: list[Die], centre_mm: Array, side_mm: float) -> None:
    """Paints an open lid and moves the dice into it, close together."""
    floor, colour = paint.rectangle(-side_mm / 2, -side_mm / 2, side_mm / 2, side_mm / 2), paint.pale(rng)
    colour = paint.pick(rng, [colour, colour, paint.hsv(0.09, 0.3, 0.6), paint.any_colour(rng)])
    lid = Clutter(centre_mm, rng.uniform(0, 7), floor, rng.uniform(15, 30), colour)
    stage.shadow([lid.body()])
    brim, bottom = (stage.camera.project(lid.world(np.c_[floor, np.full(4, z)])) for z in (lid.height_mm, 0))
    stage.fill(paint.hull(np.vstack([brim, bottom])), np.array(colour) * 0.72, 0)
    stage.fill(cv2.intersectConvexConvex(brim.astype(np.float32), bottom.astype(np.float32))[1][:, 0], colour, 0)
    way = paint.turned(rng.uniform(0, 7))
    for i, die in enumerate(dice):
        die.xy = centre_mm + way @ ((i - 1) * rng.uniform(1.42, 1.7), rng.uniform(-0.5, 0.5)) * die.edition.die_mm


def with_screen(rng: Generator, picture: Image) -> Image:
    """The picture grows to the right, where a screen shows it smaller."""
    shown = cv2.resize(picture, None, fx=(scale := rng.uniform(0.3, 0.55)), fy=scale, interpolation=cv2.INTER_AREA)
    below = len(picture) - len(shown)
    return np.hstack([picture, cv2.copyMakeBorder(shown, below // 2, below - below // 2, 20, 20, cv2.BORDER_CONSTANT)])


def side_by_side(one: Image, one_px: Array, other: Image, other_px: Array) -> Image:
    """Two games, each cut off beside its ring, whose places are given."""
    margin = 0.14 * np.ptp(one_px[:, 0])
    right, left = int(one_px[:, 0].max() + margin), max(0, int(other_px[:, 0].min() - margin))
    return np.hstack([one[:, :right], other[:, left:]])
