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
from referee.vision.naming.lighting import Lighting
from referee.vision.naming.odds import Label

# The log odds of a house's own paint against any other thing's: at no `paint_distance`, and their fall with it.
_SAME_PAINT, _FALL = 3.0, 22.0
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
    pixels = painted_pixels(image, house.outline) if house.painted is None else house.painted
    strength = np.ptp(pixels / light, axis=1)
    return np.median(pixels[strength >= np.quantile(strength, 1 - _LIT)], axis=0)


def paint_distance(one: Array, other: Array) -> float:
    """Mostly the hue; red and orange lie 0.4 apart. Glare pales a colour and shade darkens it, which count little."""
    return float(_distances(one, other))


def _distances(one: Array, other: Array) -> Array:
    a, b = (bgr @ _TO_CHROMA / (np.maximum(bgr.max(-1), _DARK) + 0.1) for bgr in (one, other))
    hue = 2 * np.sqrt(abs(a * b)) * np.sin(np.angle(a * b.conjugate()) / 2)
    lighter = np.log((one.max(-1) + 0.15) / (other.max(-1) + 0.15))
    return np.sqrt(hue**2 + (0.5 * (abs(a) - abs(b))) ** 2 + (0.3 * lighter) ** 2)


def expected_paints(taught: Array, lighting: Lighting) -> Array:
    """Dull tiles say little about a strong colour, and what they seem to say may turn red into purple."""
    expected = lighting.paint(taught)
    chroma = expected @ _TO_CHROMA
    turn = np.angle(chroma * (taught @ _TO_CHROMA).conj()) * (np.ptp(taught, axis=1) > _PAINTED)
    turned_back = chroma * np.exp(1j * (np.clip(turn, -_MOST_TURN, _MOST_TURN) - turn))
    return np.maximum(expected + 2 / 3 * np.outer(turned_back - chroma, _TO_CHROMA.conj()).real, 0)


def paint_odds(bgr: Array, taught: Sequence[Paint[Label]], lightings: dict[str | None, Lighting]) -> dict[Label, float]:
    """For each label, the likeliest first."""
    distances: list[tuple[Label, float]] = []
    for source in {paint.source for paint in taught}:
        lighting, paints = lightings.get(source, Lighting()), [paint for paint in taught if paint.source == source]
        apart = _distances(bgr / lighting.light, expected_paints(np.array([paint.bgr for paint in paints]), lighting))
        distances += zip((paint.label for paint in paints), apart.tolist(), strict=True)
    odds: dict[Label, float] = {}
    for label, distance in sorted(distances, key=lambda pair: pair[1]):
        odds.setdefault(label, float(np.exp(_SAME_PAINT - _FALL * distance)))
    return odds
