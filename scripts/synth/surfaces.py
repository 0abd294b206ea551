"""What a table may be covered with."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from scripts.synth import glyphs, paint
from scripts.synth.paint import any_colour, clouds, pick
from scripts.synth.stock import Stock

SIDE_PX = 768
_SIZE = (SIDE_PX, SIDE_PX)


def surface(rng: Generator, stock: Stock, plain: bool) -> Array:
    if plain:
        return pick(rng, [_felt, _wood])(rng)
    if stock.photos and rng.random() < 0.25:
        return paint.photo_crop(rng, pick(rng, stock.photos), SIDE_PX, least=0.5)
    if rng.random() < 0.45:
        return _printed(rng, stock)
    return pick(rng, [_felt, _felt, _wood, _wood, _checks, _checks, _speckled])(rng)


def _shaded(colour: paint.Colour, shade: Array) -> Array:
    return cv2.merge([cv2.convertScaleAbs(np.maximum(shade, 0), alpha=part) for part in colour])


def _felt(rng: Generator) -> Array:
    grain = clouds(rng, _SIZE, (300, 300)) * rng.uniform(0, 0.05) + clouds(rng, _SIZE, (9, 9)) * 0.02
    return _shaded(pick(rng, [any_colour(rng), any_colour(rng), paint.pale(rng), paint.dark(rng)]), 1 + grain)


def _wood(rng: Generator) -> Array:
    grain = 1 + clouds(rng, _SIZE, (10, 220)) * rng.uniform(0.03, 0.13) + clouds(rng, _SIZE, (4, 20)) * 0.05
    grain[:: rng.integers(70, 300)] *= 0.6
    return _shaded(paint.hsv(rng.uniform(0.04, 0.11), rng.uniform(0.25, 0.7), rng.uniform(0.15, 0.9)), grain)


def _speckled(rng: Generator) -> Array:
    """Granite or a woven rug."""
    grain = clouds(rng, _SIZE, pick(rng, [(130, 130), (240, 240), (40, 260)])) * rng.uniform(0.1, 0.3)
    return _shaded(paint.hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.35, 0.8)), 1 + grain)


def _checks(rng: Generator) -> Array:
    period = rng.uniform(12, 90)
    bands = (np.arange(SIDE_PX) % period < period * pick(rng, [0.5, 0.5, 0.15, 0.06])).astype(np.uint8)
    rows, columns = bands[:, None], bands[None]
    levels = pick(rng, [rows + columns, rows + columns, 2 * (rows ^ columns), 2 * rows + 0 * columns])
    colours = np.linspace(pick(rng, [paint.pale(rng), any_colour(rng)]), any_colour(rng), 3)
    return colours.astype(np.uint8)[levels]


def _printed(rng: Generator, stock: Stock) -> Array:
    """Flowers, dots, squares and leaves. A motif with a heart of another colour looks much like a die with its gem."""
    cloth = paint.canvas(SIDE_PX, pick(rng, [paint.pale(rng), any_colour(rng)]))
    colours = [pick(rng, [any_colour(rng), paint.hsv(rng.random(), 0.85, 0.85)]) for _ in range(rng.integers(1, 7))]
    colours.append(paint.pale(rng))
    petals, reach = int(rng.integers(4, 9)), rng.uniform(0.22, 0.33)
    flower = [
        paint.oval(x, y, 0.5 - reach, rng.uniform(0.6, 0.8) * (0.5 - reach) * 7 / petals, np.arctan2(y - 0.5, x - 0.5))
        for x, y in paint.oval(0.5, 0.5, reach, reach, 0, petals)
    ]
    disc, leaf = [paint.oval(0.5, 0.5, 0.5, 0.5)], pick(rng, [glyphs.blob(rng), [paint.oval(0.5, 0.5, 0.5, 0.2)]])
    square = [paint.rounded_square(rng.uniform(0.01, 0.3))]
    motifs = pick(rng, [[flower, leaf], [flower, flower, leaf], [flower, disc], [disc], [leaf], [square, disc]])
    heart, heart_size = pick(rng, [disc, disc, disc, glyphs.gem(rng), flower]), rng.uniform(0.25, 0.5)
    has_hearts, side = flower is motifs[0] or rng.random() < 0.3, rng.uniform(0.015, 0.07)
    for x, y in rng.random((int(min(500, rng.uniform(0.1, 0.6) / side**2)), 2)):
        motif, size, turn = pick(rng, motifs), side * rng.uniform(0.6, 1.4), paint.turned(rng.uniform(0, 7))
        parts = [(part - 0.5) @ turn + 0.5 for part in motif]
        glyphs.stamp(cloth, glyphs.placed(parts, x, y, size), pick(rng, colours))
        if has_hearts and motif is not leaf:
            glyphs.stamp(cloth, glyphs.placed(heart, x, y, size * heart_size), colours[0])
    if stock.clip_art and rng.random() < 0.3:
        for left, top in rng.integers(0, SIDE_PX - 64, (60, 2)):
            paint.paste(cloth[top : top + 64, left : left + 64], pick(rng, stock.clip_art), 0.5, 0.5, 0.9)
    return cloth
