"""Decks of other games, in which many pictures are nearly the same. They keep the models from knowing any artwork."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Image
from scripts.synth import glyphs, paint
from scripts.synth.artwork import SIDE_PX, wild_art
from scripts.synth.paint import Colour, any_colour, pick
from scripts.synth.stock import Stock


def wild_deck(rng: Generator, stock: Stock, count: int) -> list[Image]:
    deck = pick(rng, [_shapes, _numerals, _numerals, _collages, _landscapes, _variants, _variants])
    return list(islice(deck(rng, stock), count))


def _inks(rng: Generator, count: int) -> list[Colour]:
    """Hues as far apart as red and orange, at least; one ink may be black."""
    hues = rng.random() + rng.choice(13, count, False) / 13
    inks = [paint.hsv(hue, rng.uniform(0.65, 1), rng.uniform(0.5, 0.95)) for hue in hues]
    return inks[1:] + [pick(rng, [inks[0], paint.hsv(0, 0, 0.1)])]


def _card(rng: Generator) -> Colour:
    return pick(rng, [paint.pale(rng), paint.pale(rng), paint.hsv(0.11, rng.uniform(0.1, 0.4), 0.92)])


def _shapes(rng: Generator, stock: Stock) -> Iterator[Image]:
    """Rows of symbols, which are solid, hatched or thinly outlined."""
    ground, side, line = _card(rng), rng.uniform(0.2, 0.3), int(rng.integers(2, 5))
    stretch, hatch = (rng.uniform(1, 2.6), 1), int(rng.integers(3, 7))
    shapes = [glyphs.gem(rng)[0], paint.rounded_square(rng.uniform(0.1, 0.5)), glyphs.blob(rng)[0]]
    cards = list(product(shapes, _inks(rng, 3), (1, 2, 3), ("solid", "hatched", "hollow")))
    for index in rng.permutation(len(cards)):
        shape, ink, count, fill = cards[index]
        picture, inside = paint.canvas(SIDE_PX, ground), np.zeros((SIDE_PX, SIDE_PX), np.uint8)
        for y in 0.5 + (np.arange(count) - (count - 1) / 2) * 0.29:
            corners = (((shape - 0.5) * side * stretch + (0.5, y)) * SIDE_PX).astype(np.int32)
            cv2.fillPoly(inside, [corners], (int(fill != "hollow"),))
            cv2.polylines(picture, [corners], True, ink, line, cv2.LINE_AA)
        if fill == "hatched":
            inside[:, np.arange(SIDE_PX) % hatch > 0] = 0
        picture[inside > 0] = ink
        yield picture


def _numerals(rng: Generator, stock: Stock) -> Iterator[Image]:
    """A number, a letter or pips, in several inks."""
    ground, side, y, weight = _card(rng), rng.uniform(0.35, 0.75), rng.uniform(0.36, 0.52), int(rng.integers(400, 900))
    texts = pick(rng, [[str(i) for i in (*range(1, 9), *range(10, 15))], list("ABCDEFGHKOPRS")])
    symbols = [glyphs.letters(rng, text, weight) for text in texts]
    if rng.random() < 0.2:
        symbols[:6] = [glyphs.pips(count, 0.11) for count in range(1, 7)]
    inks = _inks(rng, 4)
    if rng.random() < 0.5:  # as a letter with and without its accent
        symbols, inks = [*symbols, *(glyphs.accented(rng, one) for one in symbols)], inks[-2:]
    cards, mark = list(product(symbols, inks)), pick(rng, [[], glyphs.blob(rng)])
    for index in rng.permutation(len(cards)):
        picture = paint.canvas(SIDE_PX, ground)
        glyphs.stamp(picture, glyphs.placed(mark, 0.5, 0.85, 0.25), tuple(0.88 * part for part in ground))
        glyphs.stamp(picture, glyphs.placed(cards[index][0], 0.5, y, side), cards[index][1])
        yield picture


def _collages(rng: Generator, stock: Stock) -> Iterator[Image]:
    """Many small pictures on one ground."""
    ground = pick(rng, [_card(rng), _card(rng), any_colour(rng)])
    while True:
        picture = paint.canvas(SIDE_PX, ground)
        for x, y in paint.oval(0.5, 0.5, 0.29, 0.29, rng.random(), int(rng.integers(4, 8))).tolist() + [[0.5, 0.5]]:
            _decorate(rng, stock, picture, x, y, rng.uniform(0.14, 0.33))
        yield picture


def _landscapes(rng: Generator, stock: Stock) -> Iterator[Image]:
    """Fields, towns and paths that run to the edge, and on into the next tile."""
    size, colours = (SIDE_PX, SIDE_PX), [any_colour(rng) for _ in range(3)]
    middles = np.array([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)])

    def mottled(colour: Colour, depth: float, cells: int) -> Image:
        shade = 1 + depth * paint.clouds(rng, size, (cells, cells))
        return np.clip(np.array(colour) * shade[..., None], 0, 255).astype(np.uint8)

    while True:
        picture, town = mottled(colours[0], 0.07, 14), np.zeros(size, np.uint8)
        for middle in middles:
            if (use := rng.random()) < 0.35:
                path = np.linspace(middle, (0.5, 0.5), 5) + np.r_[[(0, 0)], rng.normal(0, 0.03, (3, 2)), [(0, 0)]]
                cv2.polylines(picture, [(path * SIDE_PX).astype(np.int32)], False, colours[1], 8, cv2.LINE_AA)
            elif use < 0.65:
                paint.polygon(town, paint.oval(*middle, *rng.uniform(0.25, 0.55, 2)), (255,))
        cv2.copyTo(mottled(colours[2], 0.25, 24), town, picture)
        if rng.random() < 0.5:
            x, y = rng.uniform(0.25, 0.75, 2)
            _decorate(rng, stock, picture, x, y, rng.uniform(0.15, 0.3))
        yield picture


def _variants(rng: Generator, stock: Stock) -> Iterator[Image]:
    """Any picture, then the same with one small detail more, or with that detail in another colour."""
    ground = pick(rng, [paint.pale(rng), paint.dark(rng), any_colour(rng)])
    while True:
        yield (base := wild_art(rng, stock, ground))
        for _ in range(rng.integers(3)):
            x, y = rng.uniform(0.15, 0.85, 2)
            detail = glyphs.placed(glyphs.gem(rng), x, y, rng.uniform(0.12, 0.25))
            under = base[int(y * SIDE_PX), int(x * SIDE_PX)].astype(float)
            for ink in _inks(rng, 2):
                if np.linalg.norm(under - ink) > 90:
                    glyphs.stamp(picture := base.copy(), detail, ink)
                    yield picture


def _decorate(rng: Generator, stock: Stock, picture: Image, x: float, y: float, side: float) -> None:
    if stock.clip_art:
        paint.paste(picture, pick(rng, stock.clip_art), x, y, side)
    else:
        glyphs.stamp(picture, glyphs.placed(glyphs.blob(rng), x, y, 1.3 * side), any_colour(rng))
