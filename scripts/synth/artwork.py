"""Pictures for tiles: thieves in an invented style, and wild art that no model can memorise."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.rules.pieces import Subway, Switch, Thief, Tile
from scripts.synth import glyphs, paint
from scripts.synth.paint import Colour, any_colour, capsule, oval, pick, polygon, rectangle
from scripts.synth.stock import Stock

SIDE_PX = 160


def backdrop(rng: Generator, stock: Stock, colour: Colour) -> Array:
    picture = paint.canvas(SIDE_PX, colour)
    style = rng.random()
    if style < 0.15 and stock.photos:
        return paint.photo_crop(rng, pick(rng, stock.photos), SIDE_PX)
    if style < 0.7:
        for _ in range(rng.integers(2, 9)):
            shade = tuple(np.clip(np.array(colour) + rng.normal(0, 22, 3), 0, 255))
            x, y, width = rng.random(), rng.uniform(0.2, 0.9), rng.uniform(0.05, 0.4)
            polygon(picture, pick(rng, [rectangle(x - width, y, x + width, 1), oval(x, y, width, width)]), shade)
    if rng.random() < 0.3:
        floor = tuple(np.clip(np.array(colour) + rng.normal(0, 30), 0, 255))
        polygon(picture, rectangle(0, rng.uniform(0.75, 0.9), 1, 1), floor)
    if rng.random() < 0.4:
        dots = any_colour(rng)
        for x, y in rng.random((rng.integers(5, 45), 2)):
            polygon(picture, oval(x, y, 0.015, 0.02, corners=6), dots)
    return picture


def wild_art(rng: Generator, stock: Stock, ground: Colour) -> Array:
    """Anything that might be printed on a card or a tile."""
    style = rng.random()
    if style < 0.25:
        picture, glyph, ink = paint.canvas(SIDE_PX, ground), glyphs.blob(rng), any_colour(rng)
        count, side, hollow = int(rng.integers(1, 4)), rng.uniform(0.25, 0.5), rng.random() < 0.5
        for y in 0.5 + (np.arange(count) - (count - 1) / 2) * 0.28:
            glyphs.stamp(picture, glyphs.placed(glyph, 0.5, y, side), ink)
            if hollow:
                glyphs.stamp(picture, glyphs.placed(glyph, 0.5, y, side * 0.8), ground)
        return picture
    if style < 0.37:
        waves = np.indices((SIDE_PX, SIDE_PX)) * rng.uniform(0.3, 1.6)
        fine = np.sin(waves[0] + rng.uniform(0, 3) * np.sin(waves[1])) > 0
        return np.where(fine[..., None], ground, any_colour(rng)).astype(np.uint8)
    picture = backdrop(rng, stock, ground if rng.random() < 0.6 else any_colour(rng))
    if rng.random() < 0.3:
        radius = rng.uniform(0.25, 0.45)
        polygon(picture, oval(0.5, 0.5, radius, radius, 0.785, pick(rng, [4, 24, 24])), any_colour(rng))
    if stock.clip_art and rng.random() < 0.75:
        paint.paste(picture, pick(rng, stock.clip_art), 0.5, 0.5, rng.uniform(0.5, 1))
    else:
        for _ in range(rng.integers(1, 6)):
            x, y = rng.uniform(0.25, 0.75, 2)
            glyphs.stamp(picture, glyphs.placed(glyphs.blob(rng), x, y, rng.uniform(0.2, 0.7)), any_colour(rng))
    return picture


def framed(picture: Array, outline: Array, width: float, colour: Colour) -> Array:
    if not width:
        return picture
    inside = np.zeros(picture.shape[:2], np.uint8)
    polygon(inside, (outline - 0.5) * (1 - 2 * width) + 0.5, (255,))
    alpha = inside.astype(np.float32) / 255
    return cv2.blendLinear(picture, paint.canvas(len(picture), colour), alpha, 1 - alpha)


class ThiefStyle:
    """One edition's way to draw its tiles. In a uniform style, only the labelled details differ."""

    def __init__(self, rng: Generator, stock: Stock, gems: dict[str, Colour], is_round: bool) -> None:
        self._rng, self._stock, self._gems = rng, stock, gems
        self.gem = glyphs.gem(rng)
        self._uniform = rng.random() < 0.5
        self._seed = int(rng.integers(1 << 30))
        self._ground = pick(rng, [paint.pale(rng), paint.dark(rng), any_colour(rng)])
        self._gem_side = rng.uniform(0.14, 0.21)
        self._corner = (0.77, 0.75) if is_round else (0.83, 0.84)

    def draw(self, tile: Tile) -> Array:
        rng = np.random.default_rng(self._seed) if self._uniform else self._rng
        picture = backdrop(rng, self._stock, self._ground)
        ink = paint.contrasting(rng, self._ground)
        match tile:
            case Thief():
                self._figure(picture, rng, tile.features, ink)
            case Switch():
                polygon(picture, oval(0.45, 0.42, 0.27, 0.27), paint.pale(rng))
                self._stamp_gem(picture, str(tile.to), 0.45, 0.42, 0.36)
            case Subway():
                polygon(picture, rectangle(0.22, 0.16, 0.68, 0.62), ink)
                glyphs.stamp(picture, glyphs.placed(glyphs.blob(rng), 0.45, 0.4, 0.4), self._ground)
        x, y = self._corner
        for i, name in enumerate(sorted(tile.gems)):
            self._stamp_gem(picture, name, x, y - i * self._gem_side * 1.05, self._gem_side)
        return picture

    def _stamp_gem(self, picture: Array, name: str, x: float, y: float, side: float) -> None:
        colour = self._gems[name]
        glyphs.stamp(picture, glyphs.placed(self.gem, x, y, side), tuple(0.6 * c for c in colour))
        glyphs.stamp(picture, glyphs.placed(self.gem, x, y, side * 0.85), colour)

    def _figure(self, picture: Array, rng: Generator, features: frozenset[str], ink: Colour) -> None:
        x, girth = rng.uniform(0.4, 0.48), rng.uniform(0.1, 0.15)
        value = (0.25, 0.6) if np.mean(self._ground) > 110 else (0.65, 0.95)
        shirt, cap, boots = (paint.hsv(rng.random(), rng.uniform(0.5, 0.9), rng.uniform(*value)) for _ in range(3))
        trousers, skin = any_colour(rng), paint.hsv(0.07, rng.uniform(0.3, 0.6), rng.uniform(0.45, 0.95))
        polygon(picture, oval(x - 0.17, 0.4, 0.11, 0.13), any_colour(rng))
        for side in (-1, 1):
            ankle = np.array([x + side * rng.uniform(0.06, 0.14), 0.84])
            wrist = np.array([x + side * 0.24, rng.uniform(0.3, 0.55)])
            polygon(picture, capsule(np.array([x + side * 0.05, 0.6]), ankle, 0.045, 0.03), trousers)
            polygon(picture, capsule(np.array([x + side * girth, 0.38]), wrist, 0.03, 0.025), skin)
            polygon(picture, oval(ankle[0] + 0.02, 0.86, 0.055, 0.02), ink)
            if "boots" in features:
                polygon(picture, rectangle(ankle[0] - 0.05, 0.73, ankle[0] + 0.045, 0.88), boots)
                polygon(picture, oval(ankle[0] + 0.03, 0.855, 0.07, 0.035), boots)
        polygon(picture, rectangle(x - girth, 0.34, x + girth, 0.61), shirt)
        if "stripes" in features:
            for top in (0.37, 0.45, 0.53):
                polygon(picture, rectangle(x - girth, top, x + girth, top + 0.04), (245, 245, 245))
        polygon(picture, oval(x, 0.25, 0.09, 0.095), skin)
        polygon(picture, rectangle(x - 0.09, 0.215, x + 0.09, 0.255), (25, 25, 25))
        if "cap" in features:
            polygon(picture, oval(x, 0.15, 0.1, 0.06), cap)
            polygon(picture, rectangle(x - 0.1, 0.165, x + 0.18, 0.2), cap)
