"""Houses of any build, and what is mistaken for them: toys, fists, shadows and a cloth's pattern."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Image
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid, mapped
from referee.rules.pieces import PRINTS
from scripts.synth import glyphs, layout, people
from scripts.synth.edition import Edition, house_style, invent
from scripts.synth.film import any_film
from scripts.synth.paint import Colour, any_colour, dark, pale, pick
from scripts.synth.stage import Stage
from scripts.synth.stock import Stock
from scripts.synth.things import Card, Cottage, Thing, Truth, draw_all
from scripts.training.lures import lures

CROP_PX, CROP_RADII = 160, 2.25  # leaves room for jitter
MASK_PX = CROP_PX // 2
_LEAST_IN_VIEW = 0.7  # of a thing or a print
_MORE_COLOURFUL = 70  # levels of spread between blue, green and red, by which painted walls exceed their roof
_REPAINTED = 25  # levels by which a pixel changes with the paint, even in shade
_WITH_NEIGHBOUR = 0.8  # of the houses, if there is room
_MOST_LURES, _MOST_SHADOWS = 5, 2  # of a scene
_HOUSE_RADIUS = 1 / 26  # of a scene's width


@dataclass
class Sample:
    picture: Image
    is_house: bool
    prints: list[tuple[Array, Array]]  # outlines in the crop, which runs from -1 to 1, and the ways they face
    masks: Image  # at half the size: the paint that names the house, and any thing's silhouette
    ground: Array | None = None  # the point of the table under a thing's centre; None if there is no silhouette


def _any_house(rng: Generator, edition: Edition, xy: Array) -> Cottage:
    paint = pick(rng, [*edition.houses.values(), any_colour(rng), pick(rng, [dark(rng), pale(rng)])])
    prints = {"hand": glyphs.hand(rng), "foot": glyphs.foot(rng)}
    if rng.random() < 0.25:
        prints = {name: pick(rng, [glyphs.blob(rng), glyphs.feature(rng, "boots")]) for name in PRINTS}
    style, build = house_style(rng, edition.tile_mm[0] * rng.uniform(0.8, 1.1), prints, [paint]), rng.random()
    if build < 0.12:
        style.walls = pale(rng)
    elif build < 0.2 and np.ptp(paint) > 2 * _MORE_COLOURFUL:
        style.walls, paint = paint, pick(rng, [dark(rng), pale(rng)])
    return Cottage(xy, rng.uniform(0, 7), replace(edition, house=style), paint)


def _any_thing(rng: Generator, edition: Edition, xy: Array) -> Thing:
    choice = rng.random()
    if choice < 0.55:
        return _any_house(rng, edition, xy)
    if choice < 0.8:
        return layout.toy(rng, xy, edition.tile_mm[0])
    if choice < 0.84:
        return layout.thrown_die(rng, edition, pick(rng, edition.dice), 0, xy)
    return Card(xy, rng.uniform(0, 7), edition, pick(rng, edition.tiles)[1], pile=pick(rng, [1, 1, 1, 9]))


def _neighbours(rng: Generator, edition: Edition, things: list[Thing]) -> list[Thing]:
    """In a ring, tiles lie close beside a house and behind it."""
    spots = [
        house.xy + turned(rng.uniform(0, 7))[0] * edition.tile_mm[0] * rng.uniform(1.0, 1.3)
        for house in things
        if isinstance(house, Cottage) and rng.random() < _WITH_NEIGHBOUR
    ]
    free = [xy for xy in spots if min(np.hypot(*(xy - thing.xy)) for thing in things) > 0.65 * edition.tile_mm[0]]
    return [Card(xy, rng.uniform(0, 7), edition, pick(rng, edition.tiles)[1]) for xy in free]


def _repainted(thing: Thing) -> Thing:
    """A house in quite another paint. What then changes in the picture is what was painted."""

    def other(colour: Colour) -> Colour:
        return tuple((level + 128) % 256 for level in colour)

    if not isinstance(thing, Cottage):
        return thing
    style = thing.edition.house
    if style.walls and np.ptp(style.walls) > np.ptp(thing.colour) + _MORE_COLOURFUL:
        return replace(thing, edition=replace(thing.edition, house=replace(style, walls=other(style.walls))))
    return replace(thing, colour=other(thing.colour))


def _owners(stage: Stage, outline_px: Array) -> Array:
    spots = np.vstack([outline_px.mean(0) + share * (outline_px - outline_px.mean(0)) for share in (0.3, 0.6, 0.85)])
    columns, rows = np.clip(spots.round().astype(int), 0, np.array(stage.camera.size_wh) - 1).T
    return stage.owner[rows, columns]


def _in_view(stage: Stage, outline_px: Array, number: int) -> bool:
    return bool(np.isin(_owners(stage, outline_px), (0, number)).mean() > _LEAST_IN_VIEW)


def _sample(image: Pyramid, stage: Stage, truth: Truth, is_painted: Array) -> Sample:
    frame = Outline.of_polygon(truth.outline_px).surroundings(CROP_RADII)
    to_crop = np.linalg.inv(frame)
    prints = [(mapped(to_crop, points), way) for points, way in truth.prints if _in_view(stage, points, truth.number)]
    own = cv2.inRange(stage.owner, truth.number, truth.number)  # with eaves and chimney, which the outline lacks
    whole = cv2.fillPoly(own.copy(), [np.round(truth.outline_px * 16).astype(np.int32)], (255,), cv2.LINE_8, 4)
    masks = np.dstack([Pyramid(mask).patch(frame, MASK_PX) for mask in (own & is_painted, whole)])
    return Sample(
        image.patch(frame, CROP_PX), truth.kind == "house", prints, masks, mapped(to_crop, truth.ground_px)[0]
    )


def _decoy(image: Pyramid, centre: Array, radius: float) -> Sample:
    picture = image.patch(Outline(centre, np.eye(2) * radius).surroundings(CROP_RADII), CROP_PX)
    return Sample(picture, False, [], np.zeros((MASK_PX, MASK_PX, 2), np.uint8))


def _fist(rng: Generator, stage: Stage, xy: Array) -> tuple[Array, float]:
    """Draws an arm that comes from outside, and gives where its hand is seen."""
    contact = np.r_[xy, rng.uniform(12, 30)]
    shoulder = np.r_[xy + 450 * turned(rng.normal(0, 0.4)) @ xy / np.hypot(*xy), rng.uniform(40, 160)]
    arm = people.Arm(people.Person.invent(rng), contact, shoulder, pick(rng, ["fist", "fist", "grab", "flat"]))
    people.draw_body(stage, arm.parts(), arm.person.seed)
    return stage.camera.project(contact), stage.camera.size_wh[0] * _HOUSE_RADIUS * rng.uniform(0.7, 1.5)


def _bare_spots(rng: Generator, stage: Stage, picture: Image, truths: list[Truth]) -> list[tuple[Array, float]]:
    def bare(spots: list[tuple[Array, float]]) -> list[tuple[Array, float]]:
        return [(at, r) for at, r in spots if _in_view(stage, Outline(at, np.eye(2) * 0.7 * r).polygon(), 0)]

    radius = stage.camera.size_wh[0] * _HOUSE_RADIUS
    houses = [Outline.of_polygon(truth.outline_px) for truth in truths if truth.kind == "house"]
    beside = [(one.centre + turned(rng.uniform(0, 7))[0] * 1.4 * one.radius, 0.8 * one.radius) for one in houses]
    tempting = [spot for spot in lures(picture, min(1.0, 18 / radius)) if spot[1] > 0.5 * radius]
    return bare(tempting)[:_MOST_LURES] + bare(beside)[:_MOST_SHADOWS]


def _scene(rng: Generator, stock: Stock, edition: Edition) -> list[Sample]:
    width, tilt = edition.tile_mm[0], pick(rng, [rng.uniform(0, 25), rng.uniform(10, 45), rng.uniform(40, 63)])
    grid = np.indices((7, 5)).reshape(2, -1).T
    spots = (grid - grid.mean(0) + rng.normal(0, 0.08, grid.shape)) * width * rng.uniform(1.3, 1.8)
    spots = spots[rng.permutation(len(spots))] * (1, 1 + tilt / 150)
    things = [_any_thing(rng, edition, xy) for xy in spots[:-8]]
    things += _neighbours(rng, edition, things)
    size = pick(rng, [(544, 384), (768, 544), (1024, 704), (1280, 896)])
    camera = layout.camera_on(rng, 1.12 * spots, size, tilt, rng.uniform(0.85, 1.05))
    like = pick(rng, list(edition.houses.values())) if rng.random() < 0.15 else None
    stage = layout.empty_stage(rng, stock, camera, plain=rng.random() < 0.35, like=like)
    second = Stage(camera, stage.light, stage.picture.copy())
    truths = draw_all(stage, things)
    draw_all(second, list(map(_repainted, things)))
    is_painted = 255 * (cv2.absdiff(stage.picture, second.picture).max(2) > _REPAINTED).astype(np.uint8)
    decoys = [_fist(rng, stage, max(spots[-8:], key=lambda xy: np.hypot(*xy)))] if rng.random() < 0.7 else []
    picture = any_film(rng, size, size[0] / 14).photograph(rng, stage.picture)
    decoys += _bare_spots(rng, stage, picture, truths)
    image = Pyramid(picture)
    seen = [truth for truth in truths[: len(spots) - 8] if _in_view(stage, truth.outline_px, truth.number)]
    return [_sample(image, stage, truth, is_painted) for truth in seen] + [_decoy(image, *spot) for spot in decoys]


def render_houses(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    editions = [invent(rng, stock, i % 2 > 0) for i in range(10)]
    return {"house": [sample for _ in range(100) for sample in _scene(rng, stock, pick(rng, editions))]}
