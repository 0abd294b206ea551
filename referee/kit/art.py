"""The kit's pictures: a gang of masked animals. Colours are RGB, coordinates run from 0 to 100."""

from __future__ import annotations

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from referee.rules.pieces import Face, FeatureFace, GemFace, StartFace, Subway, Switch, Thief, Tile

PAINTS = {"red": "#d8322f", "green": "#2c9a4b", "blue": "#2463d1"}
_INK, _CREAM, _GOLD, _LEATHER = "#2b2438", "#fffaf0", "#f5b921", "#7a3f1d"
_SKIES = ("#fde9b8", "#d5efd0", "#d6e9fa", "#f9dbe0", "#e6dcf7")
_SHIRTS = ("#f08a3c", "#3aa6a0", "#9166c9", "#e46fa1", "#86b53c", "#5b7c99", "#c9a227")
_ANIMALS = (("raccoon", "#9aa0ab"), ("fox", "#ec8a3a"), ("rabbit", "#e9dccb"), ("bear", "#b98355"))
_FINE_PX = 1200


class _Sheet:
    """A square that is drawn large and shrunk, for smooth edges."""

    def __init__(self, ground: str) -> None:
        self._image = Image.new("RGB", (_FINE_PX, _FINE_PX), ground)
        self._draw = ImageDraw.Draw(self._image)

    def shape(self, points: Sequence[float], fill: str, edge: str | None = _INK) -> None:
        """`points` are x, y, x, y and so on."""
        self._draw.polygon([value * _FINE_PX / 100 for value in points], fill)
        if edge:
            self.line([*points, *points[:4]], edge, 0.8)

    def oval(self, x: float, y: float, rx: float, ry: float, fill: str, edge: str | None = _INK) -> None:
        self.shape(_ring(x, y, rx, ry, 48), fill, edge)

    def block(self, left: float, top: float, right: float, bottom: float, fill: str, edge: str | None = _INK) -> None:
        self.shape([left, top, right, top, right, bottom, left, bottom], fill, edge)

    def line(self, points: Sequence[float], colour: str, width: float) -> None:
        self._draw.line([value * _FINE_PX / 100 for value in points], colour, round(width * _FINE_PX / 100), "curve")
        for x, y in (points[:2], points[-2:]):
            self.oval(x, y, width / 2, width / 2, colour, None)

    def limb(self, points: Sequence[float], colour: str, width: float) -> None:
        self.line(points, _INK, width + 1.6)
        self.line(points, colour, width)

    def done(self) -> Image.Image:
        return self._image.reduce(2)


def _ring(x: float, y: float, rx: float, ry: float, corners: int, start: float = 0, sweep: float = 360) -> list[float]:
    angles = [math.radians(start + sweep * i / corners) for i in range(corners + (sweep < 360))]
    return [value for angle in angles for value in (x + rx * math.cos(angle), y + ry * math.sin(angle))]


def _placed(points: Sequence[float], x: float, y: float, scale: float) -> list[float]:
    return [(y if i % 2 else x) + value * scale for i, value in enumerate(points)]


def _gem(sheet: _Sheet, colour: str, x: float, y: float, radius: float) -> None:
    """Each colour has its own cut, for players who cannot tell them apart."""
    cut = [-0.55, -0.8, 0.55, -0.8, 1, -0.2, 0, 1, -1, -0.2] if colour == "red" else _ring(0, 0, 0.95, 0.95, 8, 22.5)
    sheet.shape(_placed(cut, x, y, radius), PAINTS[colour])
    sheet.shape(_placed(cut, x, y - radius * 0.12, radius * 0.42), "#f58f86" if colour == "red" else "#8dbbf7", None)


def _cap(sheet: _Sheet, x: float, y: float, radius: float, colour: str) -> None:
    sheet.shape(_ring(x, y, radius, radius * 0.85, 20, 180, 180), colour)
    sheet.limb([x - radius * 0.9, y, x + radius * 1.5, y], colour, radius * 0.22)
    sheet.oval(x, y - radius * 0.88, radius * 0.14, radius * 0.14, _GOLD)


def _boot(sheet: _Sheet, x: float, y: float, size: float, facing: int) -> None:
    outline = [-0.4, -1, 0.4, -1, 0.4, 0.2, 0.9, 0.4, 1.05, 0.65, 1.05, 1, -0.4, 1]
    sheet.shape(_placed([v * (1 if i % 2 else facing) for i, v in enumerate(outline)], x, y, size), _LEATHER)
    sheet.block(x - size * 0.5, y - size * 1.1, x + size * 0.5, y - size * 0.7, _GOLD)


def _shirt(sheet: _Sheet, x: float, top: float, half: float, height: float, colour: str | None) -> None:
    """Without a colour it is striped."""
    sheet.block(x - half, top, x + half, top + height, colour or "white")
    for band in () if colour else (0, 2, 4, 6):
        sheet.block(x - half, top + height * band / 7, x + half, top + height * (band + 1) / 7, _INK, None)


def _head(sheet: _Sheet, animal: str, fur: str) -> None:
    for side in (-1, 1):
        if animal == "rabbit":
            sheet.limb([42 + side * 11, 24, 42 + side * 21, 13], fur, 6)
        elif animal == "bear":
            sheet.oval(42 + side * 13, 21, 5.5, 5.5, fur)
        else:
            sheet.shape([42 + side * 15, 29, 42 + side * 18, 13, 42 + side * 5, 20], fur)
    sheet.oval(42, 31, 15.5, 13, fur)
    sheet.oval(42, 37.5, 7.5, 5.3, _CREAM, None)
    sheet.line([31, 29, 53, 29], _INK, 7.5)
    for x in (36, 48):
        sheet.oval(x, 29, 2.7, 2.7, "white", None)
        sheet.oval(x + 0.8, 29.2, 1.3, 1.3, _INK, None)
    sheet.oval(42, 35, 1.9, 1.4, _INK, None)
    sheet.line(_ring(42, 37.3, 3.8, 3, 10, 20, 140), _INK, 0.8)


def _thief(sheet: _Sheet, thief: Thief, number: int) -> None:
    (animal, fur), shirt = _ANIMALS[number % 4], _SHIRTS[number % 7]
    sheet.oval(18, 54, 11, 12.5, "#dcc08a")
    sheet.shape([19, 43, 16, 37, 25, 38, 23, 44], "#dcc08a")
    sheet.limb([32, 48, 23, 44], fur, 4.5)
    sheet.limb([52, 48, 61, 51, 67, 41] if number % 3 else [52, 48, 61, 55, 63, 62], fur, 4.5)
    for side in (-1, 1):
        x = 42 + side * 8
        sheet.limb([42 + side * 6, 66, x, 86], fur, 5.5)
        if "boots" in thief.features:
            _boot(sheet, x, 83, 9, side)
        else:
            sheet.oval(x + side * 2, 88.5, 5.5, 3, fur)
    _shirt(sheet, 42, 44, 12.5, 24, None if "stripes" in thief.features else shirt)
    _head(sheet, animal, fur)
    if "cap" in thief.features:
        _cap(sheet, 42, 21.5, 14, "#17795e")


def tile_front(tile: Tile, number: int) -> Image.Image:
    sheet = _Sheet(_CREAM)
    sheet.block(4, 4, 96, 96, _SKIES[number % 5], None)
    sheet.block(4, 86, 96, 96, "#c9bfae", None)
    match tile:
        case Thief():
            for i in range(1 + number // 4 % 3):
                sheet.oval(82 - 9 * i, 16 + 7 * (i % 2), 7, 4.5, "white", None)
            _thief(sheet, tile, number)
        case Switch():
            sheet.oval(43, 43, 33, 33, "white")
            sheet.line(_ring(43, 43, 26, 26, 30, 40, 275), _INK, 4)
            sheet.shape([55, 31, 70, 33, 68, 17], _INK)
            _gem(sheet, str(tile.to), 43, 44, 16)
        case Subway():
            sheet.block(40, 60, 46, 90, "#8a8f99")
            sheet.block(17, 11, 69, 63, _INK)
            sheet.line([31, 22, *_ring(43, 41, 12, 12, 16, 180, -180), 55, 22], _GOLD, 8)
    for i, colour in enumerate(sorted(tile.gems)):
        sheet.oval(81, 81 - 24 * i, 12, 12, "white", None)
        _gem(sheet, colour, 81, 81.5 - 24 * i, 10.5)
    return sheet.done()


def tile_back(special: bool) -> Image.Image:
    """Plain towards the edge, as printers shift the back against the front."""
    sheet = _Sheet(_GOLD if special else "#3b3566")
    if special:
        tips, dips = _ring(50, 52, 30, 30, 5, -90), _ring(50, 52, 13, 13, 5, -54)
        sheet.shape([v for i in range(0, 10, 2) for v in (*tips[i : i + 2], *dips[i : i + 2])], _CREAM)
    else:
        for x, y in ((33, 72), (58, 57), (42, 38), (68, 26)):
            sheet.oval(x, y, 6, 5, _CREAM, None)
            for dx, dy in ((-6.5, -6), (0, -9), (6.5, -6)):
                sheet.oval(x + dx, y + dy, 2.4, 2.8, _CREAM, None)
    return sheet.done()


def _print(sheet: _Sheet, name: str, colour: str) -> None:
    if name == "hand":
        sheet.oval(52, 66, 19, 19, colour, None)
        for finger in ([42, 72, 19, 56], [41, 58, 32, 26], [50, 55, 49, 18], [58, 56, 65, 22], [64, 63, 79, 37]):
            sheet.line(finger, colour, 10)
    else:
        sheet.oval(50, 47, 17, 16, colour, None)
        sheet.line([53, 52, 49, 77], colour, 21)
        for i, radius in enumerate((6.5, 4.4, 4, 3.5, 3)):
            sheet.oval(35 + 11 * i - 0.6 * i * i, 21 + i * i * 0.9, radius, radius * 1.2, colour, None)


def _badge(sheet: _Sheet, house: str, centre: float = 83, radius: float = 7.5) -> None:
    """A shape for each house, in its windows and on the die, so that colour is not the only clue."""
    corners, start = {"red": (3, -90), "green": (24, 0), "blue": (4, 45)}[house]
    sheet.shape(_ring(centre, centre, radius, radius, corners, start), PAINTS[house], None)


def house_window(house: str) -> Image.Image:
    sheet = _Sheet("white")
    _badge(sheet, house, 50, 38)
    return sheet.done()


def house_print(name: str) -> Image.Image:
    sheet = _Sheet("white")
    _print(sheet, name, _INK)
    return sheet.done()


def die_face(face: Face) -> Image.Image:
    sheet = _Sheet("white")
    match face:
        case StartFace():
            _print(sheet, face.print, PAINTS[face.house])
            _badge(sheet, face.house)
        case GemFace():
            _gem(sheet, face.gem, 50, 50, 36)
        case FeatureFace(feature="cap"):
            _cap(sheet, 43, 62, 28, "#17795e")
        case FeatureFace(feature="boots"):
            _boot(sheet, 41, 52, 31, 1)
        case FeatureFace():
            sheet.shape([30, 22, 70, 22, 88, 38, 79, 49, 70, 42, 30, 42, 21, 49, 12, 38], _INK)
            _shirt(sheet, 50, 22, 21, 60, None)
    return sheet.done()
