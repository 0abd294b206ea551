"""All pieces of an edition side by side under one camera: many views of each picture for little rendering."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Homography, Image
from referee.imaging.outline import Outline
from referee.vision.form import Form
from scripts.synth import layout, paint
from scripts.synth.cubes import Cube, Stuff
from scripts.synth.edition import Edition
from scripts.synth.film import any_film
from scripts.synth.paint import pick
from scripts.synth.stock import Stock
from scripts.synth.things import Card, Cottage, Thing, Truth, draw_all

_FROM_SQUARE = np.array([[0.5, 0, 0.5], [0, 0.5, 0.5], [0, 0, 1]])
_TILES, _COLUMNS, _ROWS = 24, 6, 6


@dataclass
class Shown:
    form: Form
    label: object  # equal for pieces with the same picture; None for a back
    art: Image
    truth: Truth

    @property
    def frame(self) -> Homography:
        """From the square of side 2 to the picture, with the artwork upright."""
        assert self.truth.to_px is not None
        frame = self.truth.to_px @ _FROM_SQUARE
        return frame / frame[2, 2]

    @cached_property
    def outline(self) -> Outline:
        return Outline.of_polygon(self.truth.outline_px)


@dataclass
class Sheet:
    picture: Image
    pieces: list[Shown]
    tilt_deg: float
    houses: list[Outline]


def sheet(
    rng: Generator,
    stock: Stock,
    edition: Edition,
    is_lesson: bool,
    home: int | None = None,
    is_rough: bool = False,
    mildest: float = 0.0,
) -> Sheet:
    """A lesson is taken from above and with care. In play, pieces may be small, far, shaded or partly covered.

    Sheets with the same `home`, a seed, share their table, lamp and camera. `mildest` is their least harshness.
    """
    setting = rng if home is None else np.random.default_rng(home)
    width, height, thickness = edition.tile_mm
    pitch = max(width, height) * pick(setting, [1.08, 1.3, 1.45])
    cells = (np.indices((_COLUMNS, _ROWS)).reshape(2, -1).T - 2.5) * pitch
    spots = iter(rng.permutation(cells))
    things: list[Thing] = []
    shown: list[tuple[Form, object, Image]] = []
    for label, art in [*((crc32(art.tobytes()), art) for _, art in edition.tiles[:_TILES]), (None, edition.back)]:
        turn = rng.uniform(0, 7) if pitch > 1.2 * height else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.04)
        things.append(Card(next(spots), turn, edition, art))
        shown.append((Form.TILE, label, art))
    for index, faces in enumerate(edition.dice * 3):
        centre = next(spots)
        for side in (-1, 1):
            top = 2 * (index // 3) + (side > 0)
            things.append(layout.thrown_die(rng, edition, faces, top, centre + side * 0.24 * pitch))
            shown.append((Form.DIE, *faces[top]))
    tile_px = setting.uniform(50, 115) if is_lesson else 42 * 2.6 ** setting.random()
    tilt = setting.uniform(*((0, 22) if is_lesson else pick(setting, [(0, 25), (0, 42), (35, 60)])))
    for under in [] if is_lesson else rng.choice(len(edition.tiles[:_TILES]), pick(rng, [0, 2, 4]), False):
        at = things[under].xy + paint.turned(rng.uniform(0, 7))[0] * width * rng.uniform(0.3, 0.9)
        card = Card(at * 1.02, rng.uniform(0, 7), edition, pick(rng, edition.tiles)[1], lift_mm=thickness)
        before = things[under].xy + (rng.uniform(-0.6, 0.6) * width, -1.1 * width)
        house = Cottage(before, rng.uniform(0, 7), edition, pick(rng, list(edition.houses.values())))
        things.append(house if tilt > 35 else pick(rng, [card, card, layout.toy(rng, at, 0.5 * width)]))
    side = int(7 * tile_px * pitch / width)
    size = (side, int(side * (0.1 + 0.9 * np.cos(np.radians(tilt)))))
    corners = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * 3.2 * pitch
    camera = layout.camera_on(setting, corners, size, tilt, 1.0)
    stage = layout.empty_stage(setting, stock, camera, plain=setting.random() < 0.55)
    truths = draw_all(stage, things)
    film = any_film(setting, size, tile_px, 0.45 if is_lesson else pick(setting, [0.5, 1]), mildest)
    worn = _worn(rng, stage.picture, tile_px)
    picture = film.photograph(rng, _roughened(setting, worn, tile_px) if is_rough else worn)
    return Sheet(
        picture, [Shown(*one, truth) for one, truth in zip(shown, truths, strict=False)], tilt, _houses(truths)
    )


def close_sheet(rng: Generator, stock: Stock, edition: Edition, form: Form, is_lesson: bool, stuff: int = 0) -> Sheet:
    """Each face of the first die, ray-traced in the stuff of this seed; or houses, whose prints are the pieces."""
    side_mm, side_px = (edition.die_mm, 30) if form == Form.DIE else (edition.tile_mm[0], 45)
    side_px = int(side_px * 2.5 ** rng.uniform(0.4 * is_lesson, 1))
    tilt = rng.uniform(0, 30 if form == Form.DIE else 60)
    spots = 2.4 * side_mm * (np.indices((3, 2 if form == Form.DIE else 3)).reshape(2, -1).T - (1, 0.8))
    things: list[Thing] = [
        Cottage(xy, rng.uniform(0, 7), edition, pick(rng, [*edition.houses.values()])) for xy in spots
    ]
    if form == Form.DIE:
        dice = (layout.thrown_die(rng, edition, edition.dice[0], top, xy) for top, xy in enumerate(spots))
        things = [Cube(**vars(die), stuff=Stuff.invent(np.random.default_rng(stuff))) for die in dice]
    size = (9 * side_px, 9 * side_px)
    stage = layout.empty_stage(rng, stock, layout.camera_on(rng, 1.7 * spots, size, tilt, 1.0), rng.random() < 0.6)
    truths = draw_all(stage, things)
    film = any_film(rng, size, side_px, 0.4 if is_lesson else pick(rng, [0.4, 1]))
    picture = film.photograph(rng, _roughened(rng, stage.picture, side_px))
    pieces = [Shown(form, truth.label, picture, truth) for truth in truths if form == Form.DIE]
    for house in truths:
        for outline, way in house.prints:
            pieces.append(Shown(form, bool(way @ house.hand_way_px > 0), picture, replace(house, outline_px=outline)))
    return Sheet(picture, pieces, tilt, _houses(truths))


def _houses(truths: list[Truth]) -> list[Outline]:
    return [Outline.of_polygon(truth.outline_px) for truth in truths if truth.kind == "house"]


def _worn(rng: Generator, picture: Image, tile_px: float) -> Image:
    """Real cards bend, shine and are soiled, and no two prints are alike."""
    size = picture.shape[1::-1]

    def clouds(per_tile: float) -> Array:
        return paint.clouds(rng, size, (int(size[0] / tile_px * per_tile), int(size[1] / tile_px * per_tile)))

    bend = tile_px * rng.uniform(0, 0.009)
    across = np.arange(size[0], dtype=np.float32) + clouds(2) * bend
    down = np.arange(size[1], dtype=np.float32)[:, None] + clouds(2) * bend
    bent = cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    soil = clouds(rng.uniform(3, 12)) * rng.uniform(0, 0.035)
    if rng.random() < 0.25:
        soil += np.clip(clouds(rng.uniform(4, 10)) - 2.0, 0, 0.5) * rng.uniform(-0.4, 1.2)
    tints = [cv2.convertScaleAbs(1 + soil + clouds(1.5) * rng.uniform(0, 0.02), alpha=128) for _ in range(3)]
    return cv2.multiply(bent, cv2.merge(tints), scale=1 / 128)


def _roughened(rng: Generator, picture: Image, tile_px: float) -> Image:
    """Light eats thin dark lines and sharpening feeds them; phones raise local contrast, and burn out pale cards."""
    spread = pick(rng, [0, rng.uniform(-0.35, 0.55)]) * min(1, tile_px / 80)
    moved = (cv2.dilate if spread > 0 else cv2.erode)(picture, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    picture = cv2.addWeighted(picture, 1 - abs(spread), moved, abs(spread), 0)
    clarity, exposure = pick(rng, [0, 0, rng.uniform(-0.15, 0.45)]), pick(rng, [1, 1, 1, rng.uniform(1, 1.3)])
    around = cv2.blur(picture, (int(tile_px * rng.uniform(0.15, 0.5)),) * 2)
    return cv2.addWeighted(picture, exposure * (1 + clarity), around, -exposure * clarity, 0)


def slip(rng: Generator, size: float) -> Homography:
    """An error of an outline, as a pose; `size` is in half sides."""
    error = np.eye(3)
    error[:2] += rng.normal(0, size, (2, 3)) * (0.6, 0.6, 1)
    error[:2, :2] *= np.exp(rng.normal(0, 0.7 * size))
    return error
