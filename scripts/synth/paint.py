"""Small drawing helpers on square canvases with coordinates from 0 to 1."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import turned

Colour = tuple[float, ...]
T = TypeVar("T")


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def hsv(hue: float, saturation: float, value: float) -> Colour:
    return tuple(255 * part for part in colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1])


def any_colour(rng: Generator) -> Colour:
    saturation = pick(rng, [rng.uniform(0, 0.25), rng.uniform(0.2, 1), rng.uniform(0.5, 1)])
    return hsv(rng.random(), saturation, rng.uniform(0.1, 1) ** 0.7)


def pale(rng: Generator) -> Colour:
    return hsv(rng.random(), rng.uniform(0, 0.12), rng.uniform(0.85, 1))


def dark(rng: Generator) -> Colour:
    return hsv(rng.random(), rng.uniform(0, 0.6), rng.uniform(0.05, 0.3))


def contrasting(rng: Generator, colour: Colour) -> Colour:
    return dark(rng) if np.mean(colour) > 110 else pale(rng)


def drowns(ink: Colour, ground: Colour) -> bool:
    """Whether no maker would print this ink on this ground."""
    return bool(np.linalg.norm(np.subtract(ink, ground)) < 110)


def canvas(side_px: int, colour: Colour) -> Array:
    row = np.full((1, side_px, 3), colour, np.uint8)
    return np.repeat(row, side_px, axis=0)


def polygon(picture: Array, points: Array | Sequence[Sequence[float]], colour: Colour) -> None:
    fixed = (np.asarray(points) * picture.shape[1::-1] - 0.5) * 16
    cv2.fillPoly(picture, [fixed.astype(np.int32)], colour, cv2.LINE_AA, 4)


def oval(x: float, y: float, rx: float, ry: float, turn: float = 0.0, corners: int = 24) -> Array:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.c_[rx * np.cos(angles), ry * np.sin(angles)] @ turned(turn).T + (x, y)


def rectangle(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def capsule(start: Array, end: Array, start_radius: float, end_radius: float) -> Array:
    both = np.vstack(
        [
            oval(start[0], start[1], start_radius, start_radius, corners=14),
            oval(end[0], end[1], end_radius, end_radius, corners=14),
        ]
    )
    return hull(both)


def hull(points: Array) -> Array:
    return cv2.convexHull(points.astype(np.float32))[:, 0].astype(float)


@lru_cache(64)
def rounded_square(radius: float) -> Array:
    """The unit square's outline; a radius of 0.5 makes it a circle."""
    arcs = []
    for quarter, (x, y) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        angles = (quarter + np.linspace(0, 1, 7)) * np.pi / 2
        centre = 0.5 + np.array([x, y]) * (0.5 - radius)
        arcs.append(centre + radius * np.c_[np.cos(angles), np.sin(angles)])
    return np.vstack(arcs)


def clouds(rng: Generator, size_wh: tuple[int, int], cells_wh: tuple[int, int]) -> Array:
    """Smooth noise with a standard deviation of about 1."""
    seeds = rng.standard_normal(cells_wh[::-1], dtype=np.float32)
    return cv2.resize(seeds, size_wh, interpolation=cv2.INTER_CUBIC)


def paste(picture: Array, cutout: Array, x: float, y: float, side: float) -> None:
    """Lay a BGRA cutout with its centre at x, y."""
    height, width = picture.shape[:2]
    scale = side * width / max(cutout.shape)
    left = x * width - scale * cutout.shape[1] / 2
    top = y * height - scale * cutout.shape[0] / 2
    layer = cv2.warpAffine(cutout, np.array([[scale, 0, left], [0, scale, top]]), (width, height))
    alpha = layer[..., 3].astype(np.float32) / 255
    picture[:] = cv2.blendLinear(np.ascontiguousarray(layer[..., :3]), picture, alpha, 1 - alpha)


def photo_crop(rng: Generator, photo: Array, side_px: int, least: float = 0.25) -> Array:
    side = int(min(photo.shape[:2]) * rng.uniform(least, 1))
    top, left = (rng.integers(length - side + 1) for length in photo.shape[:2])
    crop = cv2.resize(photo[top : top + side, left : left + side], (side_px, side_px))
    return np.ascontiguousarray(crop[..., rng.permutation(3)]) if rng.random() < 0.3 else crop
