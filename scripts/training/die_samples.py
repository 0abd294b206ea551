"""Dice of any stuff under any lamp, and what is mistaken for them: a cloth's flowers, a tile's gem, a shadow."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import Outline
from scripts.synth import layout, people
from scripts.synth.cubes import Cube, Stuff
from scripts.synth.dice import Faces, recut_dice, resin_die, wild_dice
from scripts.synth.edition import Edition, invent
from scripts.synth.film import any_film
from scripts.synth.materials import glassy
from scripts.synth.paint import pick
from scripts.synth.stage import Stage
from scripts.synth.stock import Stock
from scripts.synth.things import Card, Die, Thing, draw_all
from scripts.training.lures import lures
from scripts.training.samples import CloseUp, any_arm, close_up

CROP_PX, CROP_RADII = 112, 3.5  # leaves room for outlines that are far off
_DICE, _MOST_DECOYS = 14, 6  # of a scene
_LEAST_IN_VIEW = 0.6  # of a die's top
_UPRIGHT_BELOW = 0.92  # the cosine of the view from which only "up" tells the top


def _any_die(rng: Generator, edition: Edition, xy: Array, windows: Array) -> Die:
    edition = replace(
        edition, dice=[pick(rng, edition.dice)], die_rounding=pick(rng, [0.04, *rng.uniform(0.06, 0.3, 3)])
    )
    edition = glassy(rng, edition, rng.uniform(0.05, 0.3) * (rng.random() < 0.25))
    die = layout.thrown_die(rng, edition, edition.dice[0], int(rng.integers(6)), xy)
    return die if rng.random() < 0.25 else Cube(**vars(die), stuff=Stuff.invent(rng), windows=windows)


def _things(rng: Generator, edition: Edition, reach_mm: Array) -> list[Thing]:
    windows = rng.normal((0, 0, 0.8), 0.7, (rng.integers(3), 3))
    windows /= np.linalg.norm(windows, axis=1, keepdims=True)
    taken: list[Array] = []
    things: list[Thing] = []
    for _ in range(pick(rng, [0, 1, 3])):
        spot = layout.free_spot(rng, taken, 0 * reach_mm, reach_mm, 2 * edition.tile_mm[0])
        things.append(Card(spot, rng.uniform(0, 7), edition, pick(rng, edition.tiles)[1]))
    for _ in range(_DICE):
        spot = layout.free_spot(rng, taken, 0 * reach_mm, reach_mm, edition.die_mm * pick(rng, [1.3, 2, 2.5]))
        things.append(_any_die(rng, edition, spot, windows))
    return things


def _lit(rng: Generator, stage: Stage) -> None:
    """Now and then by one bare lamp, whose shadows are as dark and sharp as a die."""
    if rng.random() < 0.35:
        stage.light.shadow = rng.uniform(0.45, 0.85)
        stage.light.softness_px *= rng.uniform(0.15, 0.7)


def _scene(rng: Generator, stock: Stock, edition: Edition) -> list[CloseUp]:
    tilt = pick(rng, [rng.uniform(0, 25), rng.uniform(10, 42), rng.uniform(25, 62)])
    reach_mm, side_px = edition.die_mm * np.array([7.5, 5.5 + tilt / 30]), 17 * 3.6 ** rng.random()
    things, size = _things(rng, edition, reach_mm), (int(21 * side_px), int(16 * side_px))
    camera = layout.camera_on(rng, reach_mm * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]), size, tilt, 0.88)
    like = tuple(things[-1].faces[0][2, 2]) if isinstance(things[-1], Die) and rng.random() < 0.2 else None
    stage = layout.empty_stage(rng, stock, camera, plain=rng.random() < 0.3, like=like)
    _lit(rng, stage)
    truths = draw_all(stage, things)
    if rng.random() < 0.15:
        arm = any_arm(rng, reach_mm)
        people.draw_body(stage, arm.parts(), arm.person.seed)
    picture = any_film(rng, size, 2.4 * side_px, pick(rng, [0.4, 1])).photograph(rng, stage.picture)
    outlines, crops = [Outline.of_polygon(truth.outline_px) for truth in truths], []
    for thing, truth, outline in zip(things, truths, outlines, strict=True):
        view = camera.position - (*thing.xy, 0)
        is_upright = view[2] < _UPRIGHT_BELOW * np.linalg.norm(view)
        if truth.kind == "die":
            crop = close_up(picture, stage, truth, outline.centre, outline.radius, is_upright, (CROP_PX, CROP_RADII))
            crops += [crop] * bool(crop.masks[..., 1].sum() > _LEAST_IN_VIEW * crop.masks[..., 0].sum())
    dice = [outline for outline, truth in zip(outlines, truths, strict=True) if truth.kind == "die"]
    spots = [*lures(picture, 15 / side_px), (rng.random(2) * size, side_px / 2)]
    bare = [(at, r) for at, r in spots if 0.25 < r / side_px < 1.1 and all(one.reach(at) > 3 for one in dice)]
    crops += [close_up(picture, stage, None, *spot, False, (CROP_PX, CROP_RADII)) for spot in bare[:_MOST_DECOYS]]
    return [replace(crop, masks=crop.masks[..., :2].copy()) for crop in crops]


def _other_dice(rng: Generator) -> list[Faces]:
    return [*recut_dice(rng), *recut_dice(rng), *wild_dice(rng), *wild_dice(rng), *(resin_die(rng) for _ in range(8))]


def render_dice(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    editions = [invent(rng, stock) for _ in range(10)]
    dice = [die for edition in editions for die in (*edition.dice, *_other_dice(rng))]
    editions = [replace(edition, dice=dice) for edition in editions]
    return {"die": [crop for _ in range(150) for crop in _scene(rng, stock, pick(rng, editions))]}
