"""Colours by their usual names."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.arrays import Array
from referee.rules.words import meaning

_USUAL_RGB = {
    "red": (210, 40, 40), "orange": (235, 130, 35), "yellow": (230, 205, 40), "green": (45, 165, 70),
    "blue": (40, 100, 205), "purple": (140, 55, 190), "pink": (240, 140, 185), "white": (235, 235, 235),
    "black": (30, 30, 30),
}  # fmt: skip
USUAL_NAMES = tuple(_USUAL_RGB)


def lab(bgr: Array) -> Array:
    """CIELAB of BGR values from 0 to 255, in any shape that ends in 3."""
    values = np.asarray(bgr, np.float32)
    return cv2.cvtColor(values.reshape(-1, 1, 3) / 255, cv2.COLOR_BGR2LAB).reshape(values.shape)


def usual_colour(name: str) -> Array | None:
    rgb = _USUAL_RGB.get(meaning(name))
    return None if rgb is None else lab(np.array(rgb[::-1]))


def colour_distance(one: Array, other: Array) -> Array:
    """About 1 between neighbours such as red and orange. Mostly the hue, since light changes the rest."""
    a, b = one[..., 1] + 1j * one[..., 2], other[..., 1] + 1j * other[..., 2]
    vividness_a, vividness_b = np.tanh(np.abs(a) / 28), np.tanh(np.abs(b) / 28)
    hue = np.sqrt(vividness_a * vividness_b) * np.angle(a * np.conj(b)) / np.radians(30)
    return np.sqrt(hue**2 + (2.5 * (vividness_a - vividness_b)) ** 2 + ((one[..., 0] - other[..., 0]) / 45) ** 2)


def colour_names(colours: Sequence[Array], taken: Sequence[str] = ()) -> list[str | None]:
    """A different name for each colour, the best fit first."""
    names = [name for name in _USUAL_RGB if name not in map(meaning, taken)]
    usual = [lab(np.array(_USUAL_RGB[name][::-1])) for name in names]
    pairs = [(float(colour_distance(c, u)), i, j) for i, c in enumerate(colours) for j, u in enumerate(usual)]
    chosen: list[str | None] = [None] * len(colours)
    for _, i, j in sorted(pairs):
        if chosen[i] is None and names[j] not in chosen:
            chosen[i] = names[j]
    return chosen
