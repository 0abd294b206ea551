"""Naming houses by their colours, and reading which way their prints face."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid, unit_from_pixels
from referee.vision.detect.find import Detection, Print
from referee.vision.naming.gallery import Gallery
from referee.vision.naming.identify import Identification, Limits
from referee.vision.naming.look import Style

PRINT_STYLE = Style(side_px=24, inset=0.1, corner=1.1, tint=0.3, slack=0.15, perspective=0.005)
_PRINT_LIMITS = Limits(overall=0.5, local=0.4, drift=0.5)
_FARTHEST_PAINT = 0.3


@dataclass(frozen=True)
class TaughtHouse:
    colour: str
    paint: Array


def paint_of(pyramid: Pyramid, sighting: Detection, light: Array) -> Array:
    """The house's colour as BGR from 0 to 1: the median of its more colourful half."""
    side = len(sighting.body)
    pixels = pyramid.patch(sighting.to_picture @ np.linalg.inv(unit_from_pixels(side)), side) / 255 / light
    inner = cv2.erode(sighting.body, np.ones((3, 3), np.uint8))
    body = pixels[inner >= min(0.5, float(inner.max()))]
    strength = np.ptp(body, axis=1)
    return np.median(body[strength >= np.median(strength)], axis=0)


def flat_paint(pyramid: Pyramid, outline: Outline, light: Array) -> Array | None:
    """The colour inside an outline, if it is one strong colour in different shades."""
    pixels = pyramid.patch(outline.matrix @ np.diag([0.7, 0.7, 1]), 8).reshape(-1, 3) / 255 / light
    paint = np.median(pixels, axis=0)
    is_even = np.mean([paint_distance(paint, pixel) < 0.22 for pixel in pixels]) > 0.6
    return paint if is_even and np.ptp(paint) > 0.35 * paint.max() else None


def paint_distance(one: Array, other: Array) -> float:
    """Mostly the hue. Glare pales a colour and shade darkens it, so those count little."""

    def polar(bgr: Array) -> tuple[complex, float]:
        chroma = complex(bgr[2] - (bgr[0] + bgr[1]) / 2, 0.866 * (bgr[1] - bgr[0]))
        return chroma / (bgr.max() + 0.02), float(np.log(bgr.max() + 0.05))

    (a, light_a), (b, light_b) = polar(one), polar(other)
    hue = np.sqrt(abs(a * b)) * abs(np.angle(a * b.conjugate()))
    return float(np.linalg.norm([hue, 0.45 * (abs(a) - abs(b)), 0.2 * (light_a - light_b)]))


def colours_of(paint: Array, taught: Sequence[TaughtHouse]) -> list[str]:
    """The taught colours that this paint may be, nearest first."""
    distances: dict[str, float] = {}
    for house in taught:
        distances[house.colour] = min(distances.get(house.colour, np.inf), paint_distance(paint, house.paint))
    nearest = min(distances.values(), default=np.inf)
    if nearest > _FARTHEST_PAINT:
        return []
    return sorted((c for c in distances if distances[c] < 1.5 * nearest + 0.06), key=distances.__getitem__)


def print_frame(outline: Outline) -> Outline:
    """A print's outline with some of its ground around it."""
    return Outline(outline.centre, outline.axes * 1.3, 0.0)


class Grey(Pyramid):
    """Prints are compared without colour, as each house has its own."""

    def __init__(self, colour: Pyramid) -> None:
        self._colour, self.size_wh = colour, colour.size_wh

    def patch(self, frame: Array, side_px: int, border: int = cv2.BORDER_CONSTANT) -> Array:
        return cv2.cvtColor(
            cv2.cvtColor(self._colour.patch(frame, side_px, border), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR
        )


def hand_way(pyramid: Pyramid, visible: Sequence[Print], prints: Gallery[str], mirrored: bool) -> Array | None:
    """The direction in the picture that the hand side faces, if the visible prints agree on it."""
    if {exemplar.label for exemplar in prints.exemplars} != {"hand", "foot"}:
        return None
    ways = []
    for seen in visible:
        if np.linalg.norm(seen.way) > 0.6 and seen.outline.side > 6:
            frame = print_frame(seen.outline).matrix * (-1 if mirrored else 1, 1, 1)
            labels = Identification(prints, Grey(pyramid), frame, 36).name(np.ones(3), _PRINT_LIMITS).labels
            if len(labels) == 1:
                ways.append(seen.way / np.linalg.norm(seen.way) * (1 if labels[0] == "hand" else -1))
    if not ways or np.linalg.norm(np.mean(ways, axis=0)) < 0.85:
        return None
    return np.mean(ways, axis=0)
