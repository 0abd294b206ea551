"""Naming houses by their paint, and reading which way their prints face."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import cv2
import numpy as np

from referee.arrays import Array, Homography, Image
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.vision.detect.detection import Detection, Print
from referee.vision.detect.house import painted_pixels
from referee.vision.naming.gallery import Gallery, Label
from referee.vision.naming.inquiry import Region
from referee.vision.naming.lighting import Lighting
from referee.vision.naming.matcher import Conditions, Matcher
from referee.vision.naming.naming import Reason

_FARTHEST_PAINT = 0.3  # in `paint_distance`, where red and orange lie 0.4 apart
_SAME_PAINT = 0.12  # nearer than this, it is hardly chance
_CLEAR_LEAD = (1.5, 0.06)  # a factor and a margin by which the nearest paint must beat another
_PAINTED = 0.15  # the spread of blue, green and red from which something has a colour
_MOST_TURN = 0.25  # radians by which a camera turns a paint's hue, for 99 of 100 rendered houses
_TO_CHROMA = np.array([-0.5 - 0.866j, -0.5 + 0.866j, 1])  # from BGR; the angle is the hue
_SMALLEST_PRINT_PX = 6
_PRINT_CONTRAST, _GRAIN = 40, 3  # standard deviations in grey levels: to stretch to, and not worth stretching
_FACING = 0.6  # the length of a print's way from which the model is sure of it
_AGREEING = 0.85  # the length of the mean of all prints' ways


@dataclass(frozen=True)
class Paint(Generic[Label]):
    label: Label
    bgr: Array  # from 0 to 1
    source: str | None = None


def paint_of(image: Pyramid, house: Detection, light: Array | float = 1.0) -> Array:
    """The house's colour as BGR from 0 to 1: the median of its paint's more colourful half, as the `light` shows it."""
    pixels = painted_pixels(image, house.outline)
    strength = np.ptp(pixels / light, axis=1)
    return np.median(pixels[strength >= np.median(strength)], axis=0)


def paint_distance(one: Array, other: Array) -> float:
    """Mostly the hue. Glare pales a colour and shade darkens it, so those count little."""

    def polar(bgr: Array) -> tuple[complex, float]:
        return complex(bgr @ _TO_CHROMA) / (bgr.max() + 0.1), float(np.log(bgr.max() + 0.15))

    (a, light_a), (b, light_b) = polar(one), polar(other)
    hue = np.sqrt(abs(a * b)) * abs(np.angle(a * b.conjugate()))
    return float(np.linalg.norm([hue, 0.5 * (abs(a) - abs(b)), 0.3 * (light_a - light_b)]))


def expected_paint(taught: Array, lighting: Lighting) -> Array:
    """Dull tiles say little about a strong colour, and what they seem to say may turn red into purple."""
    expected = lighting.paint(taught)
    if np.ptp(taught) < _PAINTED:
        return expected
    chroma = expected @ _TO_CHROMA
    turn = np.angle(chroma / (taught @ _TO_CHROMA))
    turned_back = chroma * np.exp(1j * (np.clip(turn, -_MOST_TURN, _MOST_TURN) - turn))
    return np.maximum(expected + 2 / 3 * ((turned_back - chroma) * _TO_CHROMA.conj()).real, 0)


def by_paint(
    bgr: Array, taught: Sequence[Paint[Label]], lightings: dict[str | None, Lighting]
) -> tuple[tuple[Label, ...], tuple[Label, ...], Reason]:
    """The labels that a house of this colour may have, and all labels; both nearest first."""
    distances: dict[Label, float] = {}
    for paint in taught:
        lighting = lightings.get(paint.source, Lighting())
        distance = paint_distance(bgr / lighting.light, expected_paint(paint.bgr, lighting))
        distances[paint.label] = min(distances.get(paint.label, np.inf), distance)
    ordered, nearest = tuple(sorted(distances, key=distances.__getitem__)), min(distances.values(), default=np.inf)
    reach = _CLEAR_LEAD[0] * nearest + _CLEAR_LEAD[1] if nearest < _FARTHEST_PAINT else 0
    labels = tuple(label for label in ordered if distances[label] < reach)
    return labels, ordered, Reason.NAMED if nearest < _SAME_PAINT else Reason.LOOK_ALIKES if labels else Reason.UNLIKE


def print_frame(outline: Outline) -> Outline:
    """A print's outline with some of its ground around it."""
    return Outline(outline.centre, outline.axes * 1.3, 0.0)


class Grey(Pyramid):
    """Prints are compared without colour and at one contrast, as each house has its own."""

    def __init__(self, colour: Pyramid) -> None:
        self._colour, self.size_wh = colour, colour.size_wh

    def patch(self, frame: Homography, side_px: int, border: int = cv2.BORDER_CONSTANT) -> Image:
        grey = cv2.cvtColor(self._colour.patch(frame, side_px, border), cv2.COLOR_BGR2GRAY)
        inner = grey[side_px // 4 : -side_px // 4, side_px // 4 : -side_px // 4]
        mean, spread = float(inner.mean()), float(inner.std())
        gain = _PRINT_CONTRAST / (spread + _GRAIN)
        return cv2.cvtColor(cv2.addWeighted(grey, gain, grey, 0, 128 - gain * mean), cv2.COLOR_GRAY2BGR)


def hand_ways(
    image: Pyramid, houses: Sequence[Sequence[Print]], is_hand: Gallery[bool], mirrored: bool = False
) -> list[Array | None]:
    """For each house, the direction in the picture that its hand side faces, if its visible prints agree on it."""
    legible = [
        (number, seen)
        for number, prints in enumerate(houses)
        for seen in prints
        if is_hand.is_complete and _is_legible(seen, image)
    ]
    regions = [Region(print_frame(seen.outline)) for _, seen in legible]
    ways: list[list[Array]] = [[] for _ in houses]
    for (number, seen), naming in zip(
        legible, Matcher(Grey(image), Conditions(mirrored)).name(is_hand, regions), strict=True
    ):
        if len(naming.labels) == 1:
            ways[number].append(seen.way / np.linalg.norm(seen.way) * (1 if naming.labels[0] else -1))
    means = (np.mean(some, axis=0) if some else np.zeros(2) for some in ways)
    return [mean if np.linalg.norm(mean) > _AGREEING else None for mean in means]


def _is_legible(seen: Print, image: Pyramid) -> bool:
    """A hand whose fingers are out of the picture looks like a foot."""
    corners = print_frame(seen.outline).polygon()
    is_whole = (corners > 0).all() and (corners < image.size_wh).all()
    return bool(is_whole and np.linalg.norm(seen.way) > _FACING and seen.outline.side > _SMALLEST_PRINT_PX)
