"""The house model: whether something is a house or a toy, where its prints are, and which way they face."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from referee.arrays import Array, Image
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid, mapped, unit_from_pixels
from referee.rules.pieces import PRINTS
from referee.vision.detect.house import HOUSE_PX, HOUSE_RADII, MAP_PX, MIDDLE
from scripts.synth import glyphs, layout
from scripts.synth.edition import Edition, house_style, invent
from scripts.synth.film import any_film
from scripts.synth.paint import any_colour, pick
from scripts.synth.stage import Stage
from scripts.synth.stock import Stock
from scripts.synth.things import Card, Cottage, Thing, Truth, draw_all
from scripts.training.maps import tone_curve, weighted_error
from scripts.training.network import UNet
from scripts.training.recipe import Recipe, batch_of
from scripts.training.shards import Source

_CROP_PX, _CROP_RADII = 128, 1.8  # leaves room for jitter
_FINE = 4  # targets are drawn so many times finer, and shrunk
_LEAST_IN_VIEW = 0.7  # of a thing or a print


@dataclass
class Sample:
    picture: Image
    is_house: bool
    prints: list[tuple[Array, Array]]  # outlines in the crop, which runs from -1 to 1, and the ways they face


def _any_house(rng: Generator, edition: Edition, xy: Array) -> Cottage:
    paint = pick(rng, [*edition.houses.values(), any_colour(rng)])
    prints = {"hand": glyphs.hand(rng), "foot": glyphs.foot(rng)}
    if rng.random() < 0.25:
        prints = {name: pick(rng, [glyphs.blob(rng), glyphs.feature(rng, "boots")]) for name in PRINTS}
    style = house_style(rng, edition.tile_mm[0] * rng.uniform(0.8, 1.1), prints, [paint])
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


def _in_view(stage: Stage, outline_px: Array, number: int) -> bool:
    spots = np.vstack([outline_px.mean(0) + share * (outline_px - outline_px.mean(0)) for share in (0.3, 0.6, 0.85)])
    columns, rows = np.clip(spots.round().astype(int), 0, np.array(stage.camera.size_wh) - 1).T
    return bool(np.isin(stage.owner[rows, columns], (0, number)).mean() > _LEAST_IN_VIEW)


def _sample(image: Pyramid, stage: Stage, outline: Outline, truth: Truth | None) -> Sample:
    frame = outline.surroundings(_CROP_RADII)
    prints = [
        (mapped(np.linalg.inv(frame), points), way)
        for points, way in (truth.prints if truth else ())
        if truth and _in_view(stage, points, truth.number)
    ]
    return Sample(image.patch(frame, _CROP_PX), truth is not None and truth.kind == "house", prints)


def _scene(rng: Generator, stock: Stock, edition: Edition) -> list[Sample]:
    width, tilt = edition.tile_mm[0], pick(rng, [rng.uniform(0, 25), rng.uniform(10, 45), rng.uniform(40, 63)])
    grid = np.indices((7, 5)).reshape(2, -1).T
    spots = (grid - grid.mean(0) + rng.normal(0, 0.08, grid.shape)) * width * rng.uniform(1.4, 1.8)
    spots = spots[rng.permutation(len(spots))] * (1, 1 + tilt / 150)
    things = [_any_thing(rng, edition, xy) for xy in spots[:-2]]
    size = pick(rng, [(544, 384), (768, 544), (1024, 704), (1280, 896)])
    camera = layout.camera_on(rng, 1.12 * spots, size, tilt, rng.uniform(0.85, 1.05))
    like = pick(rng, list(edition.houses.values())) if rng.random() < 0.15 else None
    stage = layout.empty_stage(rng, stock, camera, plain=rng.random() < 0.4, like=like)
    truths = draw_all(stage, things)
    image = Pyramid(any_film(rng, size, size[0] / 14).photograph(rng, stage.picture))
    samples = [
        _sample(image, stage, Outline.of_polygon(truth.outline_px), truth)
        for truth in truths
        if _in_view(stage, truth.outline_px, truth.number)
    ]
    gaps = camera.project(np.c_[spots[-2:], np.zeros(2)])
    return samples + [_sample(image, stage, Outline(at, np.eye(2) * size[0] / 30), None) for at in gaps]


def render_houses(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    editions = [invent(rng, stock, i % 2 > 0) for i in range(10)]
    return {"house": [sample for _ in range(100) for sample in _scene(rng, stock, pick(rng, editions))]}


def _example(rng: Generator, sample: Sample) -> tuple[Array, Array]:
    turn = turned(pick(rng, [rng.normal(0, 0.2), rng.uniform(0, 7)])) * (pick(rng, [-1, 1]), 1)
    zoom = _CROP_RADII / HOUSE_RADII * np.exp(rng.normal(0, 0.1))
    move = Outline(rng.normal(0, 0.07, 2), turn * zoom).matrix
    to_input = np.linalg.solve(unit_from_pixels(HOUSE_PX), move @ unit_from_pixels(_CROP_PX))
    picture = cv2.warpAffine(sample.picture, to_input[:2], (HOUSE_PX, HOUSE_PX), borderMode=cv2.BORDER_REPLICATE)
    target = np.zeros((4, MAP_PX, MAP_PX), np.float32)  # prints, their way, and everywhere whether it is a house
    to_fine = np.linalg.solve(unit_from_pixels(_FINE * MAP_PX), move)
    for points, way in sample.prints:
        fine = np.zeros((_FINE * MAP_PX,) * 2, np.uint8)
        cv2.fillPoly(fine, [np.round(mapped(to_fine, points) * 16).astype(np.int32)], (255,), cv2.LINE_8, 4)
        mask = cv2.resize(fine, (MAP_PX, MAP_PX), interpolation=cv2.INTER_AREA) / 255
        target[0], target[1:3, mask > 0] = np.maximum(target[0], mask), (turn @ way)[:, None]
    target[3] = sample.is_house
    return cv2.LUT(picture, tone_curve(rng)), target


def _house_odds(maps: Tensor) -> Tensor:
    return maps[:, 3, MIDDLE, MIDDLE].mean((1, 2))


def _loss(maps: Tensor, target: Tensor) -> Tensor:
    is_house = target[:, 3, 0, 0]
    return (
        40 * (bce(maps[:, 0], target[:, 0], reduction="none").mean((1, 2)) * is_house).mean()
        + 0.5 * weighted_error(maps[:, 1:3], target[:, 1:3], target[:, :1])
        + 0.7 * bce(_house_odds(maps), is_house)
    )


def _figures(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    is_house, seems_one = target[:, 3, 0, 0] > 0.5, _house_odds(maps) > 0
    mask, truth = maps[:, 0] > 0, target[:, 0] > 0.5
    overlap = (mask & truth).sum((1, 2)) / (mask | truth).sum((1, 2)).clamp(min=1)
    return {
        "houses known": seems_one[is_house],
        "other things taken for houses": seems_one[~is_house],
        "prints, intersection over union": overlap[truth.any(2).any(1)],
        "pixels of prints that face the wrong way": (maps[:, 1:3] * target[:, 1:3]).sum(1)[mask & truth] < 0,
    }


HOUSE = Recipe(
    "house",
    Source("houses", render_houses, shards=11),
    lambda: UNet(3, [(16, 0), (24, 1), (48, 1), (64, 2)], 0, [-4.0, 0.0, 0.0, 0.0]),
    batch_of(32, _example),
    _loss,
    _figures,
    steps=8000,
    learning_rate=4e-3,
)
