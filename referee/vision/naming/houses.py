"""Naming houses by their paint."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import Pyramid
from referee.vision.detect.detection import Detection
from referee.vision.detect.house import painted_pixels
from referee.vision.naming.gallery import Label
from referee.vision.naming.lighting import Lighting
from referee.vision.naming.naming import Reason

_FARTHEST_PAINT = 0.3  # in `paint_distance`, where red and orange lie 0.4 apart
_SAME_PAINT = 0.12  # nearer than this, it is hardly chance
_CLEAR_LEAD = (1.5, 0.06)  # a factor and a margin by which the nearest paint must beat another
_DARK = 0.35  # of white; below it a slight tint is the camera's, and no strong colour in the shade
_LIT = 0.2  # of its painted pixels; a gable in deep shade may fill most of the view
_PAINTED = 0.15  # the spread of blue, green and red from which something has a colour
_MOST_TURN = 0.25  # radians by which a camera turns a paint's hue, for 99 of 100 rendered houses
_TO_CHROMA = np.array([-0.5 - 0.866j, -0.5 + 0.866j, 1])  # from BGR; the angle is the hue


@dataclass(frozen=True)
class Paint(Generic[Label]):
    label: Label
    bgr: Array  # from 0 to 1
    source: str | None = None


def paint_of(image: Pyramid, house: Detection, light: Array | float = 1.0) -> Array:
    """The house's colour as BGR from 0 to 1: the median of its most colourful paint, as the `light` shows it."""
    pixels = painted_pixels(image, house.outline)
    strength = np.ptp(pixels / light, axis=1)
    return np.median(pixels[strength >= np.quantile(strength, 1 - _LIT)], axis=0)


def paint_distance(one: Array, other: Array) -> float:
    """Mostly the hue. Glare pales a colour and shade darkens it, so those count little."""

    def polar(bgr: Array) -> tuple[complex, float]:
        return complex(bgr @ _TO_CHROMA) / (max(bgr.max(), _DARK) + 0.1), float(np.log(bgr.max() + 0.15))

    (a, light_a), (b, light_b) = polar(one), polar(other)
    hue = 2 * np.sqrt(abs(a * b)) * np.sin(np.angle(a * b.conjugate()) / 2)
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
