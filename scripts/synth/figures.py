"""Tiles and symbols by many different illustrators, for the network that proposes labels."""

from __future__ import annotations

from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import turned
from referee.rules.pieces import Subway, Switch, Thief, Tile
from scripts.synth import artwork, glyphs, paint
from scripts.synth.glyphs import Glyph
from scripts.synth.paint import Colour, any_colour, capsule, oval, pick, polygon, rectangle
from scripts.synth.stock import Stock

_SIDE_PX = 112
Parts = list[tuple[Array, Colour]]


def any_tile(rng: Generator, tile: Tile) -> Array:
    ground = pick(rng, [paint.pale(rng), any_colour(rng), paint.hsv(rng.random(), 0.25, 0.8), paint.dark(rng)])
    picture = cv2.resize(artwork.backdrop(rng, Stock(), ground), (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.4:
        _street(rng, picture, ground)
    match tile:
        case Thief():
            parts = _figure(rng, tile.features)
        case Switch():
            parts = _switch(rng)
        case Subway():
            parts = _station(rng)
    height = rng.uniform(0.58, 0.95)
    frame = turned(rng.normal(0, 0.08)) * (height * rng.uniform(0.8, 1.35), height)
    centre, ink = (rng.uniform(0.38, 0.58), 0.5 + rng.uniform(-0.4, 0.4) * (1 - height)), paint.dark(rng)
    line = pick(rng, [0, 1, 1])
    for points, colour in parts:
        polygon(picture, placed := (points - (0, 0.5)) @ frame.T + centre, colour)
        if line:
            cv2.polylines(picture, [(placed * _SIDE_PX * 16 - 8).astype(np.int32)], True, ink, 1, cv2.LINE_AA, 4)
    gem, side, step = glyphs.gem(rng), rng.uniform(0.1, 0.22), pick(rng, [(0, 1), (0, 1), (1, 0)])
    for i in range(pick(rng, [1, 1, 2])):
        x, y = 0.94 - side * (0.55 + 1.05 * i * np.array(step))
        glyphs.stamp(picture, glyphs.placed(gem, x, y, side), _vivid(rng))
    return picture


def _vivid(rng: Generator) -> Colour:
    return paint.hsv(rng.random(), rng.uniform(0.6, 1), rng.uniform(0.6, 1))


def _other_than(rng: Generator, colour: Colour) -> Colour:
    tries = [pick(rng, [any_colour, any_colour, paint.dark, paint.pale])(rng) for _ in range(2)]
    return max(tries, key=lambda other: float(np.linalg.norm(np.subtract(other, colour))))


def _street(rng: Generator, picture: Array, ground: Colour) -> None:
    window = pick(rng, [paint.hsv(0.14, 0.5, 0.9), paint.pale(rng), paint.dark(rng)])
    for left in np.arange(0, 1, width := rng.uniform(0.15, 0.35)):
        wall, top = tuple(np.array(ground) * rng.uniform(0.55, 1)), rng.uniform(0.2, 0.7)
        polygon(picture, rectangle(left, top, left + width, 1), wall)
        for x in np.arange(left + 0.03, left + width - 0.04, 0.08):
            for y in np.arange(top + 0.05, 0.8, 0.1):
                polygon(picture, rectangle(x, y, x + 0.03, y + 0.04), window)
    polygon(picture, rectangle(0, rng.uniform(0.78, 0.92), 1, 1), paint.hsv(rng.random(), 0.1, rng.uniform(0.2, 0.7)))


def _figure(rng: Generator, features: frozenset[str]) -> Parts:
    """From the top of a cap at y = 0 to the soles at y = 1, about x = 0."""
    radius, girth, waist = rng.uniform(0.085, 0.15), rng.uniform(0.09, 0.18), rng.uniform(0.58, 0.68)
    neck = 0.07 + 1.9 * radius
    skin, shirt = paint.hsv(0.07, rng.uniform(0.2, 0.6), rng.uniform(0.35, 1)), any_colour(rng)
    stripe = pick(rng, [paint.contrasting(rng, shirt), _other_than(rng, shirt)])
    sack = oval(-girth - rng.uniform(0.05, 0.14), rng.uniform(0.33, 0.55), *rng.uniform(0.09, 0.17, 2))
    parts: Parts = [(sack, pick(rng, [paint.hsv(0.1, 0.45, 0.7), any_colour(rng)]))] * (rng.random() < 0.75)
    parts += _legs(rng, waist, girth, "boots" in features)
    sleeve = pick(rng, [skin, shirt, shirt])
    for side in (-1, 1):
        wrist = np.array([side * (girth + rng.uniform(0.03, 0.2)), neck + rng.uniform(-0.08, 0.3)])
        parts += [(capsule(np.array([side * girth, neck + 0.04]), wrist, 0.035, 0.028), sleeve)]
        parts += [(oval(wrist[0], wrist[1], 0.035, 0.035), skin)]
    parts.append((rectangle(-girth, neck, girth, waist), shirt))
    if "stripes" in features:
        edges = np.linspace(neck, waist, 2 * int(rng.integers(2, 6)) + 2)
        parts += [(rectangle(-girth, top, girth, bottom), stripe) for top, bottom in list(pairwise(edges))[1::2]]
    elif rng.random() < 0.4:
        belt, zip_, badge = (-girth, waist - 0.03, girth, waist), (-0.015, neck, 0.015, waist), (0, 0.42, 0.06, 0.48)
        parts.append((rectangle(*pick(rng, [belt, zip_, badge])), stripe))
    return parts + _head(rng, radius, skin, "cap" in features)


def _legs(rng: Generator, waist: float, girth: float, has_boots: bool) -> Parts:
    trousers, width, parts = any_colour(rng), rng.uniform(0.035, 0.06), Parts()
    leather = pick(rng, [paint.dark(rng), paint.hsv(0.06, 0.6, 0.35), *[_other_than(rng, trousers)] * 2])
    shoe, shaft = pick(rng, [leather, paint.pale(rng), paint.dark(rng)]), rng.uniform(0.35, 0.62)
    for side in (-1, 1):
        hip, ankle = np.array([side * girth * 0.5, waist]), np.array([side * rng.uniform(0.05, 0.2), 0.95])
        toe = ankle + np.array([0.035 * pick(rng, [1, 1, side]), 0.02])
        parts.append((capsule(hip, ankle, width, 0.8 * width), trousers))
        if has_boots:
            top, half = ankle + shaft * (hip - ankle), np.array([width * rng.uniform(1, 1.35), 0])
            sole = ankle + np.array([0, 0.04])
            parts += [(np.array([top - half, top + half, sole + half, sole - half]), leather)]
            parts += [(oval(toe[0], toe[1] - 0.005, 0.08, 0.04), leather)]
        else:
            parts.append((oval(toe[0], toe[1], 0.07, rng.uniform(0.018, 0.032)), shoe))
    return parts


def _head(rng: Generator, radius: float, skin: Colour, has_cap: bool) -> Parts:
    parts: Parts = [(oval(0, 0, 1, 1.05), skin)]
    hair = pick(rng, [paint.dark(rng), paint.hsv(rng.uniform(0.04, 0.13), 0.7, rng.uniform(0.2, 0.9))])
    if not has_cap and (style := pick(rng, ["bald", "short", "spiky"])) != "bald":
        angles = np.linspace(np.pi + 0.25, 2 * np.pi - 0.25, 11)
        reach = 1.08 + (style == "spiky") * rng.uniform(0.15, 0.45) * (np.arange(11) % 2)
        parts.append((np.vstack([np.c_[np.cos(angles), np.sin(angles)] * reach[:, None], (0, -0.7)]), hair))
    if rng.random() < 0.75:
        parts.append((rectangle(-1, -0.3, 1, rng.uniform(0.05, 0.25)), paint.dark(rng)))
    parts += [(oval(x, -0.1, 0.16, 0.13, corners=6), paint.pale(rng)) for x in (-0.3, 0.45) if rng.random() < 0.7]
    if has_cap:
        cloth, brow = any_colour(rng), rng.uniform(-0.65, -0.35)
        dome = oval(0, brow, rng.uniform(1, 1.25), rng.uniform(0.6, 1.1))
        parts.append((dome[dome[:, 1] <= brow + 0.01], cloth))
        if rng.random() < 0.85:
            parts.append((rectangle(-1, brow - rng.uniform(0.15, 0.3), rng.uniform(1.5, 2.1), brow + 0.05), cloth))
        else:
            parts += [(rectangle(-1.15, brow - 0.3, 1.15, brow), cloth), (oval(0, brow - 1.1, 0.3, 0.3), cloth)]
    return [(points * radius + (0, 0.07 + radius), colour) for points, colour in parts]


def _switch(rng: Generator) -> Parts:
    radius = rng.uniform(0.3, 0.45)
    disc = (oval(0, 0.45, radius, radius), pick(rng, [paint.pale, paint.pale, any_colour])(rng))
    (gem,), side, colour = glyphs.gem(rng), rng.uniform(0.35, 0.65), _vivid(rng)
    arrow = np.array([(-3, -0.4), (1, -0.4), (1, -1), (3, 0), (1, 1), (1, 0.4), (-3, 0.4)]) * 0.1 + (0, 0.85)
    parts = [disc] * (rng.random() < 0.75) + [((gem - 0.5) * side + (0, 0.45), colour)]
    return parts + [(arrow, any_colour(rng))] * (rng.random() < 0.3)


def _station(rng: Generator) -> Parts:
    half, board = rng.uniform(0.22, 0.38), pick(rng, [paint.hsv(0.62, 0.8, 0.6), any_colour(rng)])
    sign = pick(rng, [glyphs.letters(rng, "U"), glyphs.letters(rng, pick(rng, "UUMS")), glyphs.blob(rng)])
    parts: Parts = [(rectangle(-0.025, 0.4, 0.025, 1), any_colour(rng))] * (rng.random() < 0.5)
    if rng.random() < 0.3:
        parts += [(rectangle(-0.3, y, 0.3, y + 0.04), paint.dark(rng)) for y in (0.75, 0.84, 0.93)]
    mask, ink = np.zeros((64, 64), np.uint8), paint.contrasting(rng, board)
    glyphs.stamp(mask, sign, (255,))
    contours = cv2.findContours((mask > 127).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    parts.append((rectangle(-half, 0.38 - half, half, 0.38 + half), board))
    return parts + [((contour[:, 0] / 64 - 0.5) * 1.6 * half + (0, 0.38), ink) for contour in contours]


def any_symbol(rng: Generator, shape: str) -> Glyph:
    """A hand, a foot, a gem or a piece of clothing, as a die may show it."""
    if shape in ("hand", "foot", "gem"):
        glyph = {"hand": glyphs.hand, "foot": glyphs.foot, "gem": glyphs.gem}[shape](rng)
    elif rng.random() < 0.5:
        glyph = glyphs.feature(rng, shape)
    elif shape == "cap":
        dome = oval(0.4, 0.6, rng.uniform(0.25, 0.38), rng.uniform(0.15, 0.4), corners=pick(rng, [6, 8, 24]))
        glyph = [
            dome[dome[:, 1] <= 0.61],
            np.array([(0.1, 0.52), (0.6, 0.52), (1, rng.uniform(0.58, 0.7)), (0.1, 0.63)]),
        ]
    elif shape == "boots":
        shaft, instep, toe = rng.uniform(0.4, 0.6), rng.uniform(0.45, 0.65), rng.uniform(0.6, 0.78)
        boot = np.array([(0.15, 0.08), (shaft, 0.08), (shaft, instep), (0.92, toe), (0.92, 0.92), (0.15, 0.92)])
        glyph = pick(rng, [[boot], [boot], [boot * (0.55, 0.9) + (x, 0.05) for x in (-0.05, 0.45)]])
    else:
        half, edges = rng.uniform(0.22, 0.32), np.linspace(0.12, 0.9, 2 * int(rng.integers(3, 6)))
        glyph = [rectangle(0.5 - half, top, 0.5 + half, bottom) for top, bottom in edges.reshape(-1, 2)]
        sleeve = np.array([(half, 0.12), (0.5, rng.uniform(0.25, 0.4)), (half, rng.uniform(0.4, 0.5))])
        seam = rectangle(half - 0.03, 0.12, half, 0.9)
        glyph += [part * (side, 1) + (0.5, 0) for side in (-1, 1) for part in (sleeve, seam)]
    stretch = np.eye(2) * rng.uniform(0.8, 1.05, 2) + rng.normal(0, 0.05, (2, 2))
    return [(part - 0.5) @ stretch + 0.5 for part in glyph]
