"""Dice as they are made: printed, engraved or with stickers, on bodies of any stuff."""

from __future__ import annotations

from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Image
from referee.rules.pieces import FEATURES, PRINTS, Face, FeatureFace, GemFace, StartFace
from scripts.synth import glyphs, paint
from scripts.synth.glyphs import Glyph
from scripts.synth.paint import Colour, any_colour, drowns, pick

FACE_PX = 64
Faces = list[tuple[Face, Image]]


class DieStyle:
    """One die's make. `inks` are the colours that must show on it."""

    def __init__(self, rng: Generator, inks: list[Colour], wild: bool) -> None:
        wood = paint.hsv(rng.uniform(0.08, 0.12), rng.uniform(0.25, 0.5), rng.uniform(0.75, 0.95))
        self._rng = rng
        self.body = pick(rng, [paint.pale(rng), paint.pale(rng), wood, paint.dark(rng), any_colour(rng)])
        if wild and rng.random() < 0.4:
            self.body = paint.hsv(rng.random(), rng.uniform(0.6, 1), rng.uniform(0.3, 1))
        needs_sticker = any(drowns(ink, self.body) for ink in inks)
        self._sticker = paint.pale(rng) if needs_sticker or rng.random() < 0.3 else None
        self._frame = paint.contrasting(rng, self._sticker or self.body) if rng.random() < 0.22 else None
        self._panel = (paint.rounded_square(pick(rng, [0.02, 0.12, 0.5, 0.5])) - 0.5) * rng.uniform(0.7, 0.92)
        has_panel = self._sticker or self._frame
        self._side = rng.uniform(0.5, 0.8) * np.ptp(self._panel) if has_panel else rng.uniform(0.42, 0.8)
        self.ink = paint.contrasting(rng, self._sticker or self.body)
        self._is_edged, self._is_engraved = rng.random() < 0.35, not has_panel and rng.random() < 0.3
        self._marbling = pick(rng, [0, 0.03, rng.uniform(0.05, 0.35) if wild else 0])
        self._marbling_cells = pick(rng, [(4, 4), (7, 7), (3, 24), (28, 28)])

    def face(self, glyph: Glyph, colour: Colour) -> Image:
        rng, size = self._rng, (FACE_PX, FACE_PX)
        shade = 1 + self._marbling * paint.clouds(rng, size, self._marbling_cells)
        picture = np.clip(np.array(self.body) * shade[..., None], 0, 255).astype(np.uint8)
        centre = 0.5 + rng.normal(0, 0.012 if self._sticker else 0.003, 2)
        if self._frame:
            paint.polygon(picture, self._panel * 1.06 + centre, self._frame)
        if self._sticker or self._frame:
            paint.polygon(picture, self._panel + centre, self._sticker or self.body)
        x, y = centre
        if self._is_engraved:
            glyphs.stamp(picture, glyphs.placed(glyph, x - 0.02, y - 0.02, self._side), _mixed(self.body, 0, 0.5))
        if drowns(colour, ground := self._sticker or self.body):  # a printer gives such a symbol an edge
            for across, down in paint.oval(x, y, 0.025, 0.025, corners=8):
                glyphs.stamp(picture, glyphs.placed(glyph, across, down, self._side), _mixed(ground, 30, 0.9))
        is_cut_gem = self._is_edged and len(glyph) == 1
        if is_cut_gem:
            glyphs.stamp(picture, glyphs.placed(glyph, x, y, self._side * 1.12), (35, 35, 35))
        glyphs.stamp(picture, glyphs.placed(glyph, x, y, self._side), colour)
        if is_cut_gem:
            facet = np.vstack([glyph[0][:2], (0.5, 0.5)])
            glyphs.stamp(picture, glyphs.placed([facet], x, y, self._side), _mixed(colour, 255, 0.3))
        return cv2.GaussianBlur(picture, (3, 3), 0.5)


def _mixed(colour: Colour, grey: float, share: float) -> Colour:
    return tuple(part + share * (grey - part) for part in colour)


def game_dice(
    rng: Generator, gems: dict[str, Colour], houses: dict[str, Colour], prints: dict[str, Glyph], gem: Glyph
) -> list[Faces]:
    """The start, gem and feature die, of one make or of two."""
    inks = [*gems.values(), *houses.values()]
    style = DieStyle(rng, inks, wild=False)
    gem_style = pick(rng, [style, DieStyle(rng, list(gems.values()), wild=False)])
    start: Faces = [(StartFace(h, name), style.face(prints[name], houses[h])) for h, name in product(houses, PRINTS)]
    gem_faces: Faces = [(GemFace(name), gem_style.face(gem, gems[name])) for name in (list(gems) * 3)[:6]]
    symbols = {name: glyphs.feature(rng, name) for name in FEATURES}
    features: Faces = [(FeatureFace(name), style.face(symbols[name], style.ink)) for name in FEATURES * 2]
    return [start, gem_faces, features]


def recut_dice(rng: Generator) -> list[Faces]:
    """The game's dice with any symbols, in colours that may lie close together."""
    hues = rng.random() + np.cumsum(rng.uniform(0.06, 0.25, 5))
    inks = [paint.hsv(hue, rng.uniform(0.6, 0.95), rng.uniform(0.6, 0.95)) for hue in hues]
    gems, houses = ({str(i): inks[i] for i in rng.permutation(len(inks))[:3]} for _ in range(2))
    prints: dict[str, Glyph] = {name: glyphs.any_glyph(rng) for name in PRINTS}
    return game_dice(rng, gems, houses, prints, pick(rng, [glyphs.gem, glyphs.any_glyph])(rng))


def _any_symbols(rng: Generator) -> list[Glyph]:
    radius, seed = rng.uniform(0.09, 0.16), rng.integers(1 << 30)
    return pick(
        rng,
        [
            [glyphs.pips(count, radius) for count in range(1, 7)],
            [glyphs.letters(rng, str(count)) for count in range(1, 7)],
            [glyphs.ornate(np.random.default_rng(seed), glyphs.letters(rng, str(count))) for count in range(1, 7)],
            [[], *(glyphs.letters(rng, str(sign)) for sign in rng.choice(list("+-*oILTV#=?"), 5, False))],
            [[], glyphs.hand(rng), glyphs.foot(rng), glyphs.gem(rng), glyphs.blob(rng), glyphs.blob(rng)],
        ],
    )


def resin_die(rng: Generator) -> Faces:
    """Of one vivid colour, perhaps swirled, with nothing on it that would tell where a face ends."""
    body = paint.hsv(rng.random(), rng.uniform(0.55, 1), rng.uniform(0.25, 1))
    ink, side = pick(rng, [paint.pale(rng), paint.contrasting(rng, body)]), rng.uniform(0.4, 0.85)
    swirl, cells = pick(rng, [0, 0, rng.uniform(0.1, 0.4)]), int(rng.integers(3, 12))
    faces: Faces = []
    for number, symbol in enumerate(_any_symbols(rng)):
        shade = 1 + swirl * paint.clouds(rng, (FACE_PX, FACE_PX), (cells, cells))
        picture = np.clip(np.array(body) * shade[..., None], 0, 255).astype(np.uint8)
        glyphs.stamp(picture, glyphs.placed(symbol, 0.5, 0.5, side), ink)
        faces.append((GemFace(str(number)), picture))
    return faces


def wild_dice(rng: Generator) -> list[Faces]:
    """Three dice of other games, with pips, numerals, signs or blank faces. Each picture has a label of its own."""
    symbols = _any_symbols(rng)
    dice: list[Faces] = []
    for number in range(3):
        style = DieStyle(rng, [], wild=True)
        ink = pick(rng, [style.ink, style.ink, any_colour(rng)])
        ink = ink if abs(np.mean(ink) - np.mean(style.ink)) < 90 else style.ink
        dice.append([(GemFace(f"{number}{i}"), style.face(symbol, ink)) for i, symbol in enumerate(symbols)])
    return dice
