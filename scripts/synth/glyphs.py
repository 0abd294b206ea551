"""Symbols for dice, gems and prints. A glyph is a list of polygons within the unit square."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import turned
from scripts.synth.paint import Colour, capsule, oval, pick, polygon, rectangle

Glyph = list[Array]
_PIPS = {1: [4], 2: [0, 8], 3: [0, 4, 8], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8]}


def placed(glyph: Glyph, x: float, y: float, side: float) -> Glyph:
    return [(part - 0.5) * side + (x, y) for part in glyph]


def stamp(picture: Array, glyph: Glyph, colour: Colour) -> None:
    for part in glyph:
        polygon(picture, part, colour)


def hand(rng: Generator) -> Glyph:
    spread, width = rng.uniform(0.2, 0.42), rng.uniform(0.04, 0.065)
    centre = np.array([0.5, 0.68])
    parts = [oval(0.5, 0.7, rng.uniform(0.19, 0.25), rng.uniform(0.2, 0.27))]
    angles = [-1.5 * spread - rng.uniform(0.5, 0.8), *(spread * (np.arange(4) - 1.3))]
    for angle, length in zip(angles, [0.43, 0.57, 0.62, 0.58, 0.48], strict=True):
        way = np.array([np.sin(angle), -np.cos(angle)])
        parts.append(capsule(centre + way * 0.2, centre + way * length, width, width))
    return parts


def foot(rng: Generator) -> Glyph:
    width = rng.uniform(0.16, 0.25)
    if rng.random() < 0.5:
        heel = pick(rng, [oval(0.5, 0.82, width * 0.75, 0.14), rectangle(0.36, 0.72, 0.64, 0.95)])
        return [oval(0.5, 0.34, width, 0.3, rng.uniform(-0.2, 0.2)), heel]
    toes = [
        oval(0.34 + 0.095 * i, 0.12 + 0.012 * i * i, r, r * 1.3)
        for i, r in enumerate([0.065, 0.045, 0.04, 0.035, 0.03])
    ]
    return [capsule(np.array([0.52, 0.44]), np.array([0.47, 0.83]), width, 0.13), *toes]


def gem(rng: Generator) -> Glyph:
    shoulder, table = rng.uniform(0.3, 0.45), rng.uniform(0.15, 0.3)
    cut = [(0.5 - table, 0.12), (0.5 + table, 0.12), (0.97, shoulder), (0.5, 0.95), (0.03, shoulder)]
    regular = oval(0.5, 0.5, 0.48, rng.uniform(0.36, 0.48), corners=pick(rng, [4, 5, 6, 8, 24]))
    return [pick(rng, [np.array(cut), regular])]


def blob(rng: Generator) -> Glyph:
    parts = []
    for _ in range(rng.integers(1, 4)):
        corners = int(rng.integers(3, 14))
        spokes = oval(0, 0, 1, 1, rng.uniform(0, 6), corners) * rng.uniform(0.12, 0.42, (corners, 1))
        parts.append(spokes + rng.uniform(0.42, 0.58, 2))
    return parts


def any_glyph(rng: Generator) -> Glyph:
    """Another maker's hand or foot may look like anything, and be a line drawing."""
    glyph = pick(rng, [hand, hand, foot, foot, blob, gem, lambda _: letters(rng, chr(rng.integers(65, 91)))])(rng)
    stretch = np.eye(2) * rng.uniform(0.75, 1, 2) + rng.normal(0, 0.08, (2, 2))
    glyph = [(part - 0.5) @ stretch + 0.5 for part in glyph]
    if len(glyph) > 6 or rng.random() < 0.8:
        return glyph
    width = rng.uniform(0.02, 0.04)
    return [capsule(a, b, width, width) for part in glyph for a, b in zip(part, np.roll(part, 1, 0), strict=True)]


def accented(rng: Generator, glyph: Glyph) -> Glyph:
    """With dots or a stroke above or below it."""
    y, size = pick(rng, [-0.14, -0.14, 1.14]), rng.uniform(0.06, 0.1)
    dots = [oval(x, y, size, size) for x in pick(rng, [(0.5,), (0.34, 0.66), (0.34, 0.66)])]
    return [*glyph, *pick(rng, [dots, dots, [rectangle(0.25, y - 0.6 * size, 0.75, y + 0.6 * size)]])]


def ornate(rng: Generator, glyph: Glyph) -> Glyph:
    """Small, inside a frame of tendrils that is the same for the same generator."""
    ends = rng.uniform((-0.1, -0.1), (1.1, 0.14), (rng.integers(4, 9), 2, 2))
    strokes = [rectangle(-0.2, -0.2, 1.2, -0.14), *(capsule(a, a + 0.5 * (b - a), 0.03, 0.03) for a, b in ends)]
    frame = [(stroke - 0.5) @ turned(quarter * np.pi / 2) + 0.5 for quarter in range(4) for stroke in strokes]
    return frame + placed(glyph, 0.5, 0.5, 0.55)


def pips(count: int, radius: float) -> Glyph:
    return [oval(0.17 + 0.33 * (i % 3), 0.17 + 0.33 * (i // 3), radius, radius) for i in _PIPS[count]]


def feature(rng: Generator, name: str) -> Glyph:
    if name == "cap":
        dome = oval(0.42, 0.62, 0.34, rng.uniform(0.3, 0.42))
        return [dome[dome[:, 1] <= 0.63], rectangle(0.08, 0.6, 0.97, rng.uniform(0.68, 0.74))]
    if name == "boots":
        shaft = rng.uniform(0.5, 0.62)
        return [rectangle(0.22, 0.08, shaft, 0.9), oval(0.55, 0.76, 0.36, 0.15)]
    count = int(rng.integers(3, 6))
    tops = np.linspace(0.1, 0.9, 2 * count)
    return [
        rectangle(0.05 if i == 0 else 0.2, tops[i], 0.95 if i == 0 else 0.8, tops[i + 1])
        for i in range(0, 2 * count, 2)
    ]


def letters(rng: Generator, text: str, weight: int | None = None) -> Glyph:
    """Text as upright strips, so that a letter keeps its holes."""
    sheet = np.zeros((64, 128, 3), np.uint8)
    cv2.putText(sheet, text, (8, 50), (255, 255, 255), cv2.FontFace("sans"), 44, weight or int(rng.integers(500, 900)))
    ink = sheet[..., 0] > 127
    left, top, width, height = cv2.boundingRect(ink.astype(np.uint8))
    ends = np.argwhere(np.diff(ink.T, axis=1, prepend=False, append=False)).reshape(-1, 4)
    middle, side = (left + width / 2, top + height / 2), max(width, height, 30)
    return [(rectangle(x, first, x + 1, last) - middle) / side + 0.5 for x, first, _, last in ends]
