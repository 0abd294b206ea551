"""The kit as a PDF. Every page fits both A4 and Letter; lengths are millimetres from the page's centre."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence

from PIL import Image
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from referee.arrays import Point
from referee.kit import art, deck
from referee.rules.pieces import Thief

PAPERS = {"a4": A4, "letter": LETTER}
_COLUMNS, _ROWS, _TAB_MM = 3, 5, 6.0
_INSTRUCTIONS = (
    (
        "Print and play",
        (
            "Print at actual size on thick, matt paper. Pages 3 to 8 are fronts and backs: print them on both sides "
            "(flip on the long edge), or glue them together. Cut along the thin lines. Fold the houses and dice along "
            "their edges and glue the grey tabs.",
            "Lay 18 thieves and the 3 houses in a ring, each house with its prints facing along the ring. The other "
            "thieves are the stack. Throw the dice: start at the house shown, on the side with that print, and slap the "
            "first thief who has both the gem and the cap, stripes or boots. Right: keep the tile and fill the gap. "
            'Wrong: sit out this round. If no thief fits, call "Spurlos verschwunden!" and take a tile from the stack. '
            "When the stack is gone, the most tiles win.",
            "Add the star-backed tiles later. They count when their corner shows the gem you seek. A switch changes it "
            "to the large gem. A subway (U) skips to the next station.",
            "This kit has its own artwork. The referee project has no tie to Ravensburger.",
        ),
    ),
    (
        "Drucken und spielen",
        (
            "In Originalgröße auf festes, mattes Papier drucken. Die Seiten 3 bis 8 sind Vorder- und Rückseiten: "
            "beidseitig drucken (lange Kante) oder zusammenkleben. An den dünnen Linien schneiden. Häuser und Würfel an "
            "den Kanten falten und die grauen Laschen kleben.",
            "Legt 18 Diebe und die 3 Häuser in einen Kreis; die Abdrücke der Häuser zeigen den Kreis entlang. Die übrigen "
            "Diebe sind der Stapel. Würfelt: Startet am gezeigten Haus auf der Seite mit diesem Abdruck und schlagt auf den "
            "ersten Dieb, der den Edelstein und dazu Mütze, Streifen oder Stiefel hat. Richtig: Kärtchen behalten und die "
            'Lücke füllen. Falsch: diese Runde aussetzen. Passt kein Dieb, ruft "Spurlos verschwunden!" und nehmt ein '
            "Kärtchen vom Stapel. Ist der Stapel leer, gewinnt, wer die meisten Kärtchen hat.",
            "Die Kärtchen mit Stern kommen später dazu. Sie gelten, wenn ihre Ecke den gesuchten Edelstein zeigt. Nach "
            "einem Spur-Wechsel zählt der große Edelstein. Die U-Bahn fährt zur nächsten Station.",
            "Dieses Spiel hat eigene Bilder. Das Projekt referee hat keine Verbindung zu Ravensburger.",
        ),
    ),
)


def kit_pdf(paper: str = "a4") -> bytes:
    buffer = io.BytesIO()
    pages = _Pages(Canvas(buffer, PAPERS[paper], invariant=True), PAPERS[paper])
    pages.canvas.setTitle("referee: print-and-play kit")
    _instructions(pages)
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
        self.canvas.drawPath(path, fill=1)

    def panel(self, left: float, bottom: float, width: float, height: float, colour: str) -> None:
        right, top = left + width, bottom + height
        self.shape([(left, bottom), (right, bottom), (right, top), (left, top)], colour)

    def tab(self, start: Point, end: Point) -> None:
        """A glue tab on the left of the way from start to end."""
        x, y = ((b - a) * _TAB_MM / math.dist(start, end) for a, b in zip(start, end, strict=True))
        self.shape([start, (start[0] + x - y, start[1] + y + x), (end[0] - x - y, end[1] - y + x), end], "#dddddd")


def _instructions(pages: _Pages) -> None:
    pages.begin()
    tiles = deck.tiles()
    for i, number in enumerate((12, 1, 34, 37, 39)):
        pages.picture(art.tile_front(tiles[number], number), -85 + 35 * i, 92, 30)
    top = 78.0
    for title, paragraphs in _INSTRUCTIONS:
        pages.canvas.setFont("Helvetica-Bold", 7)
        pages.canvas.drawString(-85, top, title)
        pages.canvas.setFont("Helvetica", 3.8)
        for paragraph in paragraphs:
            top -= 3
            for line in simpleSplit(paragraph, "Helvetica", 3.8, 170):
                top -= 5.2
                pages.canvas.drawString(-85, top, line)
        top -= 16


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
            pages.picture(art.die_face(face), left + column * side, low + level * side, side)
