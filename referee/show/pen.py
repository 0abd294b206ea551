"""Drawing with a contrasting edge, so that marks show on any table."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from referee.arrays import Array

Colour = tuple[int, int, int]
INK, WHITE, PAPER = (40, 28, 22), (255, 255, 255), (238, 248, 253)
YELLOW, GREEN, RED, SKY = (40, 215, 255), (110, 215, 70), (70, 70, 225), (255, 205, 110)


class _Fonts(threading.local):
    """One for each thread: OpenCV corrupts its memory when two threads write with the same font."""

    def __init__(self) -> None:
        self.sans = cv2.FontFace("sans")


_FONTS = _Fonts()


class Pen:
    """Sizes are in units of a thousandth of the picture's height or so."""

    def __init__(self, picture: Array) -> None:
        self.picture = picture
        self.unit = float(np.sqrt(picture.shape[0] * picture.shape[1])) / 1440
        self.taken: list[tuple[Array, Array | float]] = []  # the middle and half size of what no tag should hide

    def px(self, units: float) -> int:
        return max(1, round(units * self.unit))

    def line(self, points: Array, colour: Colour, width: float = 6, closed: bool = False) -> None:
        path = [np.round(points).astype(np.int32)]
        for shade, thickness in ((INK, width + 5), (colour, width)):
            cv2.polylines(self.picture, path, closed, shade, self.px(thickness), cv2.LINE_AA)

    def shape(self, points: Array, colour: Colour) -> None:
        path = [np.round(points).astype(np.int32)]
        cv2.fillPoly(self.picture, path, colour, cv2.LINE_AA)
        cv2.polylines(self.picture, path, True, INK, self.px(2.5), cv2.LINE_AA)

    def dot(self, at: Array, radius: float, colour: Colour) -> None:
        for shade, size in ((INK, radius + 2.5), (colour, radius)):
            cv2.circle(self.picture, (round(at[0]), round(at[1])), self.px(size), shade, -1, cv2.LINE_AA)

    def arrowhead(self, at: Array, way: Array, colour: Colour) -> None:
        along = way / max(float(np.linalg.norm(way)), 1e-6) * self.px(13)
        across = along[::-1] * (-1, 1)
        self.shape(np.array([at + along, at - along + across, at - along - across]), colour)

    def star(self, at: Array, radius: float, colour: Colour) -> None:
        angles = np.arange(10) * np.pi / 5
        reach = np.where(np.arange(10) % 2, 0.45, 1) * self.px(radius)
        self.shape(at + np.c_[np.sin(angles) * reach, -np.cos(angles) * reach], colour)

    def cross(self, at: Array, radius: float, colour: Colour) -> None:
        for slope in (1, -1):
            self.line(at + np.array([(-1, -slope), (1, slope)]) * self.px(radius), colour, 9)

    def box(self, corner: Sequence[float], size_wh: Sequence[float], colour: Colour) -> None:
        (x, y), (width, height) = corner, size_wh
        self.shape(np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)]), colour)

    def width(self, text: str, size: float) -> int:
        return int(cv2.getTextSize((0, 0), (drawable(text) or " "), (0, 0), _FONTS.sans, self.px(size), 600)[2])

    def text(self, text: str, centre: Sequence[float] | Array, size: float, colour: Colour = INK) -> None:
        origin = (round(centre[0] - self.width(text, size) / 2), round(centre[1] + 0.36 * self.px(size)))
        cv2.putText(self.picture, (drawable(text) or " "), origin, colour, _FONTS.sans, self.px(size), 600)

    def tag(self, text: str, centre: Array, size: float, colour: Colour) -> None:
        """Text on a plate, kept inside the picture."""
        half = self._half_plate(text, size)
        centre = np.maximum(half, np.minimum(centre, self.picture.shape[1::-1] - half))
        self.box((centre - half).tolist(), (2 * half).tolist(), colour)
        self.text(text, centre, size, WHITE if colour in (RED, INK) else INK)
        self.taken.append((centre, half))

    def free_spot(self, text: str, size: float, spots: Sequence[Array]) -> Array:
        """The first of the spots at which this tag hides least."""
        half = self._half_plate(text, size)
        return min(spots, key=lambda at: sum(bool((abs(at - there) < half + room).all()) for there, room in self.taken))

    def _half_plate(self, text: str, size: float) -> Array:
        return np.array([self.width(text, size) / 2 + self.px(9), self.px(size * 0.75)])

    def wrapped(self, text: str, size: float, width_px: int) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and self.width(f"{lines[-1]} {word}", size) <= width_px:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines


def drawable(text: str) -> str:
    """Without what the font lacks, such as emoji, which it would draw as question marks."""
    return "".join(letter if _has_glyph(letter) else " " * letter.isspace() for letter in text).strip()


@lru_cache(maxsize=1024)
def _has_glyph(letter: str) -> bool:
    def drawn(text: str) -> bytes:
        sheet = np.zeros((32, 32, 3), np.uint8)
        cv2.putText(sheet, text, (2, 24), WHITE, _FONTS.sans, 20, 600)
        return sheet.tobytes()

    return letter.isprintable() and (letter.isascii() or drawn(letter) != drawn("?"))
