"""The kit as a PDF. Every page fits both A4 and Letter; lengths are millimetres from the page's centre."""

from __future__ import annotations

import io
import math
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise

from PIL import Image
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from referee.arrays import Point
from referee.kit import art, deck
from referee.rules.pieces import Thief

PAPERS = {"a4": A4, "letter": LETTER}
_TITLES = {"en": "referee: print-and-play kit", "de": "referee: Bastelspiel"}
_COLUMNS, _ROWS, _TAB_MM = 3, 5, 6.0
_FOLD_DASH_MM = [1.2, 1.6]


def kit_pdf(paper: str = "a4", language: str = "en") -> bytes:
    """The instructions are in both languages, this one first."""
    buffer = io.BytesIO()
    pages = _Pages(Canvas(buffer, PAPERS[paper], invariant=True), PAPERS[paper])
    pages.canvas.setTitle(_TITLES[language])
    _instructions(pages, language)
    pages.begin()  # the back of the instructions, which keeps fronts and backs paired
    _tiles(pages)
    _houses(pages)
    pages.begin()
    _dice(pages)
    pages.canvas.save()
    return buffer.getvalue()


class _Pages:
    def __init__(self, canvas: Canvas, size: Point) -> None:
        self.canvas, self._size, self._begun = canvas, size, False
        self._edges = Counter[frozenset[Point]]()

    def begin(self) -> None:
        if self._begun:
            self.canvas.showPage()
        self._begun = True
        self.canvas.translate(self._size[0] / 2, self._size[1] / 2)
        self.canvas.scale(mm, mm)
        self.canvas.setLineWidth(0.15)

    def picture(self, image: Image.Image, left: float, bottom: float, side: float, framed: bool = True) -> None:
        self.canvas.drawImage(ImageReader(image), left, bottom, side, side)
        if framed:
            self.canvas.rect(left, bottom, side, side)

    def shape(self, corners: Sequence[Point], colour: str) -> None:
        path = self.canvas.beginPath()
        path.moveTo(*corners[0])
        for corner in corners[1:]:
            path.lineTo(*corner)
        path.close()
        self.canvas.setFillColor(colour)
        self.canvas.drawPath(path, fill=1, stroke=0)
        rounded = [(round(x, 3), round(y, 3)) for x, y in corners]
        self._edges.update(frozenset(edge) for edge in pairwise([*rounded, rounded[0]]))

    def cuts_and_folds(self) -> None:
        """Outline the shapes drawn so far. An edge that two of them share is a fold, and is dashed."""
        self.canvas.setLineWidth(0.35)
        for edge, count in self._edges.items():
            start, end = sorted(edge)
            self.canvas.setDash(_FOLD_DASH_MM if count > 1 else [])
            self.canvas.line(*start, *end)
        self._edges.clear()

    def panel(self, left: float, bottom: float, width: float, height: float, colour: str) -> None:
        right, top = left + width, bottom + height
        self.shape([(left, bottom), (right, bottom), (right, top), (left, top)], colour)

    def tab(self, start: Point, end: Point) -> None:
        """A glue tab on the left of the way from start to end."""
        x, y = ((b - a) * _TAB_MM / math.dist(start, end) for a, b in zip(start, end, strict=True))
        self.shape([start, (start[0] + x - y, start[1] + y + x), (end[0] - x - y, end[1] - y + x), end], "#dddddd")


def _instructions(pages: _Pages, language: str) -> None:
    pages.begin()
    tiles = deck.tiles()
    for i, number in enumerate((12, 1, 34, 37, 39)):
        pages.picture(art.tile_front(tiles[number], number), -85 + 35 * i, 92, 30)
    top = 90.0
    codes = sorted(_TITLES, key=lambda code: code != language)
    text = "\n".join(files("referee.kit").joinpath(f"instructions.{code}.txt").read_text("utf-8") for code in codes)
    for paragraph in text.split("\n\n"):
        font, size, gap = ("Helvetica-Bold", 7.0, 10) if paragraph.startswith("#") else ("Helvetica", 3.8, 3)
        pages.canvas.setFont(font, size)
        top -= gap
        for line in simpleSplit(" ".join(paragraph.lstrip("#").split()), font, size, 170):
            top -= 5.2
            pages.canvas.drawString(-85, top, line)


def _tiles(pages: _Pages) -> None:
    tiles, side = list(enumerate(deck.tiles())), deck.TILE_MM
    backs = {special: art.tile_back(special) for special in (False, True)}
    for first in range(0, len(tiles), _COLUMNS * _ROWS):
        for is_back in (False, True):
            pages.begin()
            for slot, (number, tile) in enumerate(tiles[first : first + _COLUMNS * _ROWS]):
                row, column = divmod(slot, _COLUMNS)
                column = _COLUMNS - 1 - column if is_back else column
                image = backs[not isinstance(tile, Thief)] if is_back else art.tile_front(tile, number)
                pages.picture(image, (column - _COLUMNS / 2) * side, (_ROWS / 2 - row - 1) * side, side, not is_back)


def _houses(pages: _Pages) -> None:
    """A strip of gable, wall, gable, wall; the roof hinges on the first wall."""
    pages.begin()
    length, across, wall, roof = deck.HOUSE_MM
    slope = math.hypot(length / 2, roof)
    for row, house in enumerate(deck.HOUSES):
        paint, bottom = art.PAINTS[house], 42 - 83.0 * row
        eaves = bottom + wall
        for left in (-88.0, -88 + length + across):
            right, peak = left + length, (left + length / 2, eaves + roof)
            pages.tab((left, eaves), peak)
            pages.tab(peak, (right, eaves))
            pages.shape([(left, bottom), (right, bottom), (right, eaves), peak, (left, eaves)], paint)
            pages.panel(right, bottom, across, wall, paint)
            pages.picture(art.house_window(house), peak[0] - 5, bottom + 10, 10)
        pages.tab((right + across, eaves), (right + across, bottom))
        left = -88 + length
        pages.tab((left, eaves + 2 * slope), (left + across, eaves + 2 * slope))
        for i, name in enumerate(("hand", "foot")):
            pages.panel(left, eaves + i * slope, across, slope, paint)
            side = 0.82 * slope
            image = art.house_print(name).rotate(180 * i)
            pages.picture(image, left + (across - side) / 2, eaves + (i + 0.09) * slope, side, framed=False)
    pages.cuts_and_folds()


def _dice(pages: _Pages) -> None:
    pages.begin()
    side = deck.DIE_MM
    for row, faces in enumerate(deck.dice()):
        left, low = -2 * side, 72 - 83.0 * row
        high = low + side
        for column in (0, 2, 3):
            x = left + column * side
            pages.tab((x, high), (x + side, high))
            pages.tab((x + side, low), (x, low))
        pages.tab((left + 4 * side, high), (left + 4 * side, low))
        for face, (column, level) in zip(faces, [(0, 0), (1, 0), (2, 0), (3, 0), (1, 1), (1, -1)], strict=True):
            pages.panel(left + column * side, low + level * side, side, side, "#ffffff")
            pages.picture(art.die_face(face), left + column * side, low + level * side, side, framed=False)
    pages.cuts_and_folds()
