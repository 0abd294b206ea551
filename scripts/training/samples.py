"""Training samples, cut from scenes that are busier and wilder than any game."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.vision.detect.detection import FORMS
from scripts.synth import layout, paint, people
from scripts.synth.edition import Edition, invent
from scripts.synth.film import any_film
from scripts.synth.materials import glassy, of_any_stuff
from scripts.synth.paint import pick
from scripts.synth.stage import Stage
from scripts.synth.stock import Stock
from scripts.synth.things import Card, Cottage, Die, Thing, Truth, draw_all
from scripts.training.lures import lures

KINDS = tuple(form.value for form in FORMS)
SCENE_WH = (1120, 704)
OVERVIEW_SCALE = 0.6
CROP_PX, CROP_RADII = 88, 2.4  # a stored crop reaches this many radii, which leaves room for jitter
_MOST_DECOYS = 20  # of a scene, which has about 25 pieces
_DETAIL_BELOW = 0.45  # of a piece's radius; a sticker is larger, and stands for its die


@dataclass
class Overview:
    picture: Array
    pieces: Array  # rows of kind, x, y, radius, visible share


@dataclass
class CloseUp:
    picture: Array
    masks: Array  # the whole outline, its visible part, the prints, and the two parts of their way
    kind: int  # len(KINDS) for no piece
    ground: Array  # from the crop's centre, in its pixels
    upright: bool  # seen so much from the side that "up" matters


def any_things(rng: Generator, editions: list[Edition]) -> tuple[list[Thing], Array]:
    edition = pick(rng, editions)
    width, height, _ = edition.tile_mm
    if rng.random() < 0.6:
        count, pitch_mm = int(rng.integers(18, 28)), width * rng.uniform(1.0, 1.5)
        spots, turns = layout.ring_spots(rng, count, pitch_mm, rng.random() < 0.15)
        turns += rng.normal(0, 0.1, len(turns))
    else:
        grid = np.indices((int(rng.integers(2, 8)), int(rng.integers(2, 5)))).reshape(2, -1).T
        space = pick(rng, [rng.uniform(0.005, 0.04), rng.uniform(0.02, 0.5), rng.uniform(0.3, 0.8)])
        spots = (grid - grid.mean(0) + rng.normal(0, 0.12 * space, grid.shape)) * (width, height) * (1 + space)
        turn = pick(rng, [0, np.pi / 2, rng.uniform(0, 7)])
        spots, turns = (
            spots @ paint.turned(turn).T,
            turn + rng.normal(0, pick(rng, [0.25, 0.25, 2 * (space > 0.3)]) * space, len(spots)),
        )
    things: list[Thing] = []
    for spot, turn in zip(spots, turns, strict=True):
        choice, art = rng.random(), edition.back if rng.random() < 0.1 else pick(rng, edition.tiles)[1]
        if choice < 0.13:
            other = pick(rng, editions)
            things.append(Cottage(spot, turn + pick(rng, [0, np.pi]), other, pick(rng, list(other.houses.values()))))
        elif choice < 0.17:
            things.append(layout.toy(rng, spot, width))
        elif choice < 0.22 and things:
            over = things[-1].xy + (spot - things[-1].xy) * rng.uniform(0.35, 0.8) + rng.normal(0, 3, 2)
            things.append(Card(over, turn + rng.normal(0, 0.2), edition, art, lift_mm=edition.tile_mm[2]))
        elif choice < 0.95:
            things.append(Card(spot, turn, edition, art))
    taken, reach = list(spots), np.abs(spots).max(0) + width
    for _ in range(rng.integers(12, 24)):
        other, choice = pick(rng, editions), rng.random()
        spot = layout.free_spot(rng, taken, 0 * reach, 1.35 * reach, width * pick(rng, [0.5, 0.65, 1.0, 1.1]))
        if choice < 0.66:
            things.append(layout.thrown_die(rng, other, pick(rng, other.dice), int(rng.integers(6)), spot))
        elif choice < 0.76:
            things.append(Cottage(spot, rng.uniform(0, 7), other, pick(rng, list(other.houses.values()))))
        elif choice < 0.81:
            things.append(Card(spot, rng.uniform(0, 7), edition, edition.back, pile=pick(rng, [1, 9])))
        else:
            things.append(pick(rng, [layout.clutter(rng, spot), layout.toy(rng, spot, width)]))
    return things, np.vstack([spots + width * 0.7, spots - width * 0.7])


def any_arm(rng: Generator, reach: Array) -> people.Arm:
    angle = rng.uniform(0, 7)
    way = np.array([np.cos(angle), np.sin(angle)])
    contact = np.r_[rng.uniform(-1.15, 1.15, 2) * reach, pick(rng, [12, rng.uniform(10, 110)])]
    shoulder = np.r_[contact[:2] + way * (2.6 * reach.max() + 200), rng.uniform(40, 160)]
    pose = pick(rng, ["flat", "flat", "flat", "point", "grab", "fist"])
    return people.Arm(people.Person.invent(rng), contact, shoulder, pose, rng.normal(0, 0.15))


def piece_samples(
    rng: Generator, stock: Stock, editions: list[Edition], is_harsh: bool = False
) -> tuple[Overview, list[CloseUp]]:
    """Harsh scenes have deeper shadows, and more often a table in the colour of the pieces."""
    things, spots = any_things(rng, editions)
    fill = rng.uniform(0.6, 1.15)
    tilt = pick(rng, [rng.uniform(0, 25), rng.uniform(10, 45), rng.uniform(35, 63)])
    camera = layout.camera_on(rng, spots, SCENE_WH, tilt, fill)
    arts = [
        thing.art if isinstance(thing, Card) else thing.faces[0] for thing in things if isinstance(thing, Card | Die)
    ]
    like = tuple(np.median(pick(rng, arts)[2], axis=0)) if arts and rng.random() < (0.4 if is_harsh else 0.22) else None
    stage = layout.empty_stage(rng, stock, camera, plain=False, like=like)
    stage.light.shadow *= rng.uniform(1, 1.6) if is_harsh else 1
    if rng.random() < 0.15:  # a sheet of card under some of the pieces
        sheet = paint.rectangle(*(-rng.uniform(40, 160, 2)), *rng.uniform(40, 160, 2)) @ paint.turned(rng.random())
        stage.fill(camera.project(np.c_[sheet, np.zeros(4)]), pick(rng, [paint.pale(rng), paint.any_colour(rng)]), 0)
    truths = draw_all(stage, things)
    for _ in range(pick(rng, [0, 0, 0, 1, 1])):
        arm = any_arm(rng, spots.max(0))
        people.draw_body(stage, arm.parts(), arm.person.seed)
    picture = any_film(rng, SCENE_WH, 50).photograph(rng, stage.picture)
    rows, close_ups = [], []
    for truth, thing in zip(truths, things, strict=True):
        outline = Outline.of_polygon(truth.outline_px)
        if not (np.all(outline.centre > 0) and np.all(outline.centre < SCENE_WH)) or outline.radius < 5:
            continue
        view = camera.position - (*thing.xy, 0)
        crop = close_up(picture, stage, truth, outline.centre, outline.radius, view[2] < 0.92 * np.linalg.norm(view))
        visible = 1.0 if truth.kind == "clutter" else crop.masks[..., 1].sum() / max(1, crop.masks[..., 0].sum())
        if truth.kind != "clutter":
            rows.append([crop.kind, *(outline.centre * OVERVIEW_SCALE), outline.radius * OVERVIEW_SCALE, visible])
        kept_share = {"tile": 0.55 if visible > 0.97 else 1, "clutter": 0.7}.get(truth.kind, 1)
        if visible > 0.3 and rng.random() < kept_share:
            close_ups.append(crop)
    small = cv2.resize(picture, None, fx=OVERVIEW_SCALE, fy=OVERVIEW_SCALE, interpolation=cv2.INTER_AREA)
    anywhere = [(rng.random(2) * SCENE_WH, 9 * 5 ** rng.random()) for _ in range(2)]
    pieces = [Outline.of_polygon(truth.outline_px) for truth in truths]
    decoys = [spot for spot in (*anywhere, *lures(picture, pick(rng, [OVERVIEW_SCALE, 1]))) if _is_bare(*spot, pieces)]
    close_ups += [close_up(picture, stage, None, centre, radius, False) for centre, radius in decoys[:_MOST_DECOYS]]
    return Overview(small, np.array(rows, np.float32).reshape(-1, 5)), close_ups


def _is_bare(centre: Array, radius: float, pieces: list[Outline]) -> bool:
    """Whether a spot is clear of all things and their sides, or shows only a detail, such as a gem or a pip."""
    return all(one.reach(centre) > 1.9 or radius < _DETAIL_BELOW * one.radius for one in pieces)


def close_up(
    picture: Array,
    stage: Stage,
    truth: Truth | None,
    centre: Array,
    radius: float,
    upright: bool,
    size: tuple[int, float] = (CROP_PX, CROP_RADII),
) -> CloseUp:
    """`size` is the crop's side in pixels, and how many radii it reaches."""
    side_px, radii = size
    fine, scale = 2 * side_px, side_px / (radii * radius)
    to_fine = np.c_[np.eye(2) * scale, (fine - 1) / 2 - centre * scale]

    def shrunk(layer: Array) -> Array:
        return cv2.resize(layer, (side_px, side_px), interpolation=cv2.INTER_AREA)

    def fill(layer: Array, outline_px: Array, value: float) -> None:
        # fillPoly paints every pixel that an edge touches, so the outline is drawn a little small.
        points = outline_px * scale + to_fine[:, 2]
        spokes = points - points.mean(0)
        points -= 0.5 * spokes / np.linalg.norm(spokes, axis=1, keepdims=True)
        cv2.fillPoly(layer, [np.round(points * 16).astype(np.int32)], (value,), cv2.LINE_8, 4)

    crop = shrunk(cv2.warpAffine(picture, to_fine, (fine, fine)))
    masks = np.zeros((5, fine, fine), np.uint8)
    kind, ground = len(KINDS), np.zeros(2)
    if truth and truth.kind in KINDS:
        kind, ground = KINDS.index(truth.kind), (truth.ground_px - centre) * scale / 2
        fill(masks[0], truth.outline_px, 255)
        owner = cv2.warpAffine(stage.owner, to_fine, (fine, fine), flags=cv2.INTER_NEAREST, borderValue=(254,))
        masks[1] = masks[0] * np.isin(owner, (0, truth.number))
        for outline_px, way in truth.prints:
            fill(masks[2], outline_px, 255)
            fill(masks[3], outline_px, 127.5 * (1 + way[0]))
            fill(masks[4], outline_px, 127.5 * (1 + way[1]))
        masks[2:] *= masks[1] > 0
    return CloseUp(crop, np.dstack([shrunk(mask) for mask in masks]), kind, ground, bool(upright))


def render_pieces(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    editions = [glassy(rng, *of_any_stuff(rng, invent(rng, stock, i % 5 > 1), i % 5 > 1)) for i in range(30)]
    scenes = [piece_samples(rng, stock, editions, is_harsh=i % 3 == 0) for i in range(100)]
    return {"finder": [whole for whole, _ in scenes], "close_up": [crop for _, crops in scenes for crop in crops]}
