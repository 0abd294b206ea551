"""An edition: every piece of one box, with its size, shape and artwork."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.rules.pieces import (
    FEATURES,
    PRINTS,
    Face,
    Subway,
    Switch,
    Thief,
    Tile,
)
from scripts.synth import artwork, glyphs, paint
from scripts.synth.decks import wild_deck
from scripts.synth.dice import FACE_PX, game_dice, wild_dice
from scripts.synth.paint import Colour, any_colour, pick
from scripts.synth.stock import Stock

_HUES = {"red": 0.99, "orange": 0.075, "yellow": 0.15, "green": 0.36, "blue": 0.61, "purple": 0.79}


@dataclass
class HouseStyle:
    size_mm: tuple[float, float, float, float]  # from hand to foot side, across, wall, roof
    ridge: float  # the ridge's share of the house's width: 1 is a gable roof, 0 a pyramid
    prints_on: tuple[str, ...]  # "roof", "wall" or both
    print_art: dict[str, Array]  # BGRA
    print_outline: dict[str, Array]
    walls: Colour | None = None  # None: like the roof
    overhang_mm: float = 0.0
    chimney: bool = False


@dataclass
class Edition:
    tiles: list[tuple[Tile, Array]]
    back: Array
    tile_mm: tuple[float, float, float]  # width, height, thickness
    tile_outline: Array
    dice: list[list[tuple[Face, Array]]]
    die_mm: float
    die_rounding: float
    houses: dict[str, Colour]
    house: HouseStyle
    tile_edge: Colour = (95, 105, 115)  # the colour of a tile's cut side
    tile_slopes: Array | None = None  # of a tile's relief, across and down its artwork


def invent(rng: Generator, stock: Stock, wild: bool = False) -> Edition:
    """A playable edition. A wild one has arbitrary pictures, for training alone."""
    palette = {
        name: paint.hsv(hue + rng.normal(0, 0.008), rng.uniform(0.7, 0.95), rng.uniform(0.7, 0.95))
        for name, hue in _HUES.items()
    }
    gems = {str(name): palette[name] for name in rng.choice(list(palette), pick(rng, [2, 2, 3, 4]), False)}
    houses = {str(name): palette[name] for name in rng.choice(list(palette), 3, False)}
    if rng.random() < 0.25:
        name, colour = pick(rng, [("white", paint.hsv(0.1, 0.03, 0.94)), ("black", paint.hsv(0, 0, 0.14))])
        houses = dict(list(houses.items())[:2]) | {name: colour}
    shape = pick(rng, ["square", "square", "oblong", "oblong", "round"])
    outline = paint.rounded_square(0.5 if shape == "round" else pick(rng, [0.005, *rng.uniform(0.02, 0.14, 3)]))
    width = rng.uniform(40, 56)
    height = width * (rng.uniform(1.15, 1.6) if shape == "oblong" else 1)
    style = artwork.ThiefStyle(rng, stock, gems, shape == "round")
    border, border_colour = pick(rng, [0, rng.uniform(0.02, 0.06)]), pick(rng, [paint.pale(rng), any_colour(rng)])
    deck = _deck(rng, list(gems))
    arts = wild_deck(rng, stock, len(deck)) if wild else [style.draw(tile) for tile in deck]
    tiles = list(zip(deck, arts, strict=True))
    if wild and rng.random() < 0.5:
        border = 0
    is_plastic = rng.random() < (0.4 if wild else 0.1)
    prints = {"hand": glyphs.hand(rng), "foot": glyphs.foot(rng)}
    if wild and rng.random() < 0.3:
        prints = {name: glyphs.blob(rng) for name in PRINTS}
    if wild and rng.random() < 0.4:
        houses = {name: any_colour(rng) for name in houses}
    return Edition(
        tiles=[(tile, artwork.framed(art, outline, border, border_colour)) for tile, art in tiles],
        back=artwork.wild_art(rng, stock, any_colour(rng)),
        tile_mm=(width, height, rng.uniform(3, 9) if is_plastic else pick(rng, [0.3, 1.5, 2.2, 3])),
        tile_outline=outline,
        dice=wild_dice(rng) if wild and rng.random() < 0.6 else game_dice(rng, gems, houses, prints, style.gem),
        die_mm=width * rng.uniform(0.34, 0.48),
        die_rounding=pick(rng, [0.04, 0.1, 0.12, 0.15, 0.2, 0.3]),
        houses=houses,
        house=house_style(rng, width, prints, list(houses.values())),
        tile_edge=tuple(tiles[0][1][2, 80] * 0.95)
        if is_plastic and not border
        else paint.hsv(0.1, 0.2, rng.uniform(0.3, 0.8)),
    )


def _deck(rng: Generator, gems: list[str]) -> list[Tile]:
    gem_sets = [frozenset([gem]) for gem in gems] * 2 + [frozenset(pair) for pair in combinations(gems, 2)]
    looks = [frozenset(some) for count in (1, 1, 2) for some in combinations(FEATURES, count)]
    kinds = list(product(gem_sets, looks))
    deck: list[Tile] = [Thief(*kinds[i]) for i in rng.permutation(len(kinds))[:36]]
    for i in range(3):
        gem, other = gems[i % len(gems)], gems[(i + 1) % len(gems)]
        deck += [Switch(frozenset([gem]), other), Subway(frozenset([other]))]
    return deck


def house_style(rng: Generator, tile_mm: float, prints: dict[str, glyphs.Glyph], paints: list[Colour]) -> HouseStyle:
    panel = paint.pale(rng) if rng.random() < 0.65 else None
    ink = paint.dark(rng) if panel else pick(rng, [paint.pale(rng), paint.dark(rng)])
    if not panel and any(paint.drowns(ink, colour) for colour in paints):
        panel, ink = (235, 235, 235), (35, 35, 35)
    panel_outline, side = paint.rounded_square(pick(rng, [0.01, 0.01, 0.15, 0.5])), rng.uniform(0.7, 0.9)
    art, outlines = {}, {}
    for name, glyph in prints.items():
        picture = np.full((FACE_PX, FACE_PX, 4), (*(panel or ink), 0), np.uint8)
        if panel:
            paint.polygon(picture, panel_outline, (*panel, 255))
        parts = glyphs.placed(glyph, 0.5, 0.5, side)
        glyphs.stamp(picture, parts, (*ink, 255))
        art[name], outlines[name] = picture, paint.hull(np.vstack(parts))
    length, across, wall, roof = tile_mm * rng.uniform([0.7, 0.65, 0.35, 0.18], [1.05, 1.05, 0.8, 0.5])
    prints_on = pick(rng, [("roof",), ("roof",), ("wall",), ("wall",), ("roof", "wall")])
    return HouseStyle(
        size_mm=(length, across, wall, roof),
        ridge=1.0 if "roof" in prints_on else pick(rng, [1.0, 1.0, 0.5, 0.0]),
        prints_on=prints_on,
        print_art=art,
        print_outline=outlines,
        walls=paint.pale(rng) if rng.random() < 0.15 else None,
        overhang_mm=pick(rng, [0, 0, 2.5]),
        chimney=rng.random() < 0.15,
    )
