"""The symbol on a die's face or a house's print: its colour and its silhouette."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.box.box import picture_pyramid
from referee.box.cutout import Cutout
from referee.box.propose.colours import lab
from referee.imaging.outline import Outline

_SIDE_PX, _RINGS, _SPOKES = 64, 12, 48
_RADII = np.hypot(*(np.indices((_SIDE_PX, _SIDE_PX)) / (_SIDE_PX - 1) * 2 - 1))
_DRAWN_SHARE = 0.7  # of a die's side
_SHADE = np.array([0.6, 1, 1], np.float32)  # shade changes lightness, so it counts less than colour


@dataclass(frozen=True, eq=False)
class Symbol:
    mask: Array
    colour: Array  # Lab

    def drawn(self, side_px: int) -> Image:
        """In its own colour on white or black, and at the usual size: without facets, stickers or shade."""
        (x, y), radius = cv2.minEnclosingCircle(cv2.findNonZero(self.mask.astype(np.uint8)))
        zoom = _DRAWN_SHARE * side_px / (2 * radius)
        move = np.array([(zoom, 0, side_px / 2 - zoom * x), (0, zoom, side_px / 2 - zoom * y)])
        ink = cv2.warpAffine(cv2.GaussianBlur(self.mask.astype(np.float32), (0, 0), 0.6), move, (side_px, side_px))
        ground = np.array([15 if self.colour[0] > 70 else 95, 0, 0])
        picture = (ground + ink[..., None] * (self.colour - ground)).astype(np.float32)
        return cv2.convertScaleAbs(cv2.cvtColor(picture, cv2.COLOR_LAB2BGR), alpha=255)

    @cached_property
    def _polar(self) -> Array:
        """Freed of size and squash."""
        frame = Outline.of_mask(self.mask.astype(float))
        angles, radii = np.linspace(0, 2 * np.pi, _SPOKES, endpoint=False), np.linspace(0.3, 1.6, _RINGS)[:, None]
        points = np.dstack([radii * np.cos(angles), radii * np.sin(angles)]) @ frame.axes.T + frame.centre
        soft = cv2.GaussianBlur(self.mask.astype(np.float32), (0, 0), 0.8)
        polar = cv2.remap(soft, points.astype(np.float32), None, cv2.INTER_LINEAR)
        polar -= polar.mean(axis=1, keepdims=True)
        return np.fft.rfft(polar / (np.linalg.norm(polar) + 1e-6))

    def likeness(self, other: Symbol) -> float:
        """1 for the same silhouette, however turned or mirrored."""
        products = (self._polar * other._polar.conj(), self._polar * other._polar)
        return float(max(np.fft.irfft(product.sum(axis=0)).max() for product in products))


def _symbol(patch: Array, grounds: Array, reach: float) -> Symbol | None:
    """What differs from all ground colours, and lies round the middle."""
    gaps = np.linalg.norm((patch[:, :, None] - grounds) * _SHADE, axis=-1).min(axis=-1)
    inked = gaps > max(9.0, 0.45 * float(np.quantile(gaps[_RADII < 0.6], 0.9)))
    count, parts = cv2.connectedComponents(inked.astype(np.uint8), connectivity=4)
    kept = [part for part in range(1, count) if np.median(_RADII[parts == part]) < reach]
    mask = np.isin(parts, kept)
    if mask.sum() < 20:
        return None
    strong = patch[mask & (gaps >= np.quantile(gaps[mask], 0.3))]
    return Symbol(mask, np.median(strong, axis=0))


def _patch(cutout: Cutout, outline: Outline, zoom: float) -> Array:
    frame = outline.matrix @ np.diag([zoom, zoom, 1])
    return lab(picture_pyramid(cutout.jpeg).patch(frame, _SIDE_PX, cv2.BORDER_REPLICATE))


def _rings(patch: Array, radii: Sequence[float]) -> Array:
    return np.array([np.median(patch[np.abs(_RADII - radius) < 0.05], axis=0) for radius in radii])


def face_symbols(dice: Sequence[Cutout]) -> list[Symbol | None]:
    """The ground is a face's rim, and a sticker or disc that most faces share further in."""
    patches = [_patch(die, die.outline, 1.0) for die in dice]
    shared = np.median([_rings(patch, (0.62, 0.72)) for patch in patches], axis=0) if patches else np.empty((0, 3))
    return [_symbol(patch, np.r_[_rings(patch, (0.8, 0.9)), shared], 0.72) for patch in patches]


def print_symbols(house: Cutout) -> list[tuple[Symbol, Array]]:
    """Each print in view, with the way that its side faces."""
    found = []
    for seen in house.prints:
        patch = _patch(house, seen.outline, 1.45)
        if symbol := _symbol(patch, _rings(patch, (0.85, 0.97)), 0.7):
            found.append((symbol, seen.way / (np.linalg.norm(seen.way) or 1)))
    return found
