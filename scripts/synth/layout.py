"""Where things, the camera and the lamp stand."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.rules.pieces import Face
from scripts.synth import paint
from scripts.synth.edition import Edition
from scripts.synth.paint import any_colour, pick
from scripts.synth.stage import Camera, Light, Stage
from scripts.synth.stock import Stock
from scripts.synth.surfaces import surface
from scripts.synth.things import Clutter, Die


def ring_spots(rng: Generator, count: int, pitch_mm: float, is_oblong: bool = False) -> tuple[Array, Array]:
    """Places round an uneven oval or an oblong, clockwise from above, and the heading at each."""
    angles = rng.uniform(0, 7) - np.linspace(0, 2 * np.pi, 720)
    radius = 1 + sum(rng.uniform(0, 0.07 / k) * np.sin(k * angles + rng.uniform(0, 7)) for k in (2, 3, 4))
    if is_oblong:
        radius = (np.cos(angles) ** 40 + np.sin(angles) ** 40) ** (-1 / 40)
    curve = np.c_[np.cos(angles) * radius * rng.uniform(1, 1.3), np.sin(angles) * radius]
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(curve, axis=0), axis=1))]
    index = np.searchsorted(along, (np.arange(count) + 0.5 + rng.normal(0, 0.025, count)) / count * along[-1])
    heading = curve[index + 1] - curve[index - 1]
    spots = curve[index] * count * pitch_mm / along[-1]
    return spots * (1 + rng.normal(0, 0.01, (count, 1))), np.arctan2(heading[:, 1], heading[:, 0])


def free_spot(rng: Generator, taken: list[Array], low_mm: Array, high_mm: Array, clear_mm: float) -> Array:
    """A spot between two ovals, clear of the taken ones if there is room. It is added to them."""
    for _ in range(60):
        angle = rng.uniform(0, 2 * np.pi)
        spot = np.array([np.cos(angle), np.sin(angle)]) * (low_mm + (high_mm - low_mm) * rng.random() ** 0.6)
        if not taken or np.linalg.norm(np.array(taken) - spot, axis=1).min() > clear_mm:
            break
    taken.append(spot)
    return spot


def thrown_die(rng: Generator, edition: Edition, faces: list[tuple[Face, Array]], top: int, xy: Array) -> Die:
    others = [faces[i][1] for i in rng.permutation(6) if i != top][:4]
    sides = [np.ascontiguousarray(np.rot90(art, int(rng.integers(4)))) for art in others]
    return Die(xy, rng.uniform(0, 7), edition, [faces[top][1], *sides], faces[top][0])


def clutter(rng: Generator, xy: Array) -> Clutter:
    def block(length: float, width: float) -> Array:
        return paint.rectangle(-length / 2, -width / 2, length / 2, width / 2)

    base, height, inside = pick(
        rng,
        [
            (paint.oval(0, 0, 38, 38), rng.uniform(50, 90), paint.dark(rng)),
            (block(rng.uniform(90, 150), 8), 8.0, None),
            (block(rng.uniform(14, 34), rng.uniform(12, 18)), rng.uniform(8, 14), None),
            (block(rng.uniform(14, 34), rng.uniform(12, 18)), rng.uniform(8, 14), None),
            (paint.oval(0, 0, 7, 7, corners=12), rng.uniform(2, 25), None),
        ],
    )
    return Clutter(xy, rng.uniform(0, 7), base, height, any_colour(rng), inside)


def toy(rng: Generator, xy: Array, size_mm: float) -> Clutter:
    """A building block, a brick or a bottle cap, about as large as a house."""
    length, width, height = size_mm * rng.uniform((0.55, 0.45, 0.25), (1.05, 0.95, 0.9))
    colour = pick(rng, [any_colour(rng), paint.hsv(rng.random(), rng.uniform(0.7, 0.95), rng.uniform(0.7, 0.95))])
    if rng.random() < 0.25:
        return Clutter(xy, 0, paint.oval(0, 0, width / 2, width / 2, corners=16), height, colour)
    base = paint.rectangle(-length / 2, -width / 2, length / 2, width / 2)
    return Clutter(xy, rng.uniform(0, 7), base, height, colour, studs=rng.random() < 0.3)


def camera_on(rng: Generator, spots_mm: Array, size_wh: tuple[int, int], tilt_deg: float, fill: float) -> Camera:
    """A camera whose picture the spots fill to the given share."""
    reach = float(np.linalg.norm(spots_mm, axis=1).max())
    camera = Camera(size_wh, reach * rng.uniform(2.3, 3.6), 1000.0, np.radians(tilt_deg), rng.normal(0, 0.07))
    seen = camera.project(np.c_[spots_mm, np.zeros(len(spots_mm))]) - np.array(size_wh) / 2
    zoom = fill * float((size_wh / np.ptp(seen, axis=0)).min())
    slack = (size_wh - np.ptp(seen, axis=0) * zoom) * rng.uniform(-0.2, 0.2, 2)
    shift = slack - zoom * (seen.max(0) + seen.min(0)) / 2
    camera.focal_px, camera.shift_px = 1000 * zoom, (shift[0], shift[1])
    return camera


def empty_stage(rng: Generator, stock: Stock, camera: Camera, plain: bool, like: paint.Colour | None = None) -> Stage:
    """`like` is a colour for the table to come close to, so that pieces hardly stand out."""
    azimuth, slant = rng.uniform(0, 7), rng.uniform(0.1, 0.65 if plain else 0.85)
    towards = np.array([np.cos(azimuth) * np.sin(slant), np.sin(azimuth) * np.sin(slant), np.cos(slant)])
    softness = rng.uniform(1.5 if plain else 0.5, 5) * camera.focal_px / camera.distance_mm
    light = Light(towards, rng.uniform(0.15, 0.35 if plain else 0.55), softness, rng.uniform(0.55, 1.1))
    cloth = surface(rng, stock, plain)
    if like:
        shift = np.array(like) * rng.uniform(0.75, 1.25) + rng.normal(0, 9, 3) - 0.6 * cloth.mean((0, 1))
        cloth = cv2.transform(cloth, np.c_[0.6 * np.eye(3), shift])
    return Stage.on(cloth, rng.uniform(600, 1200), rng.uniform(0, 7), camera, light)
