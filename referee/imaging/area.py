"""A part of a picture, as a mask at a resolution of its own."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.arrays import Array, Homography, Mask
from referee.imaging.outline import Outline
from referee.imaging.pyramid import mapped, unit_from_pixels, warped


@dataclass(frozen=True, eq=False)
class Area:
    mask: Mask
    to_picture: Homography  # from the mask's pixels

    @cached_property
    def _from_picture(self) -> Homography:
        return cv2.invert(self.to_picture)[1]

    def within(self, frame: Homography, side_px: int) -> Mask:
        """The mask over what `frame` maps the square from -1 to 1 onto."""
        return warped(self.mask, self._from_picture @ frame @ unit_from_pixels(side_px), side_px)

    def holds(self, points_px: Array) -> Array:
        columns, rows = np.rint(mapped(self._from_picture, points_px)).astype(int).T
        is_inside = (columns >= 0) & (rows >= 0) & (columns < self.mask.shape[1]) & (rows < len(self.mask))
        return is_inside & (self.mask[rows * is_inside, columns * is_inside] > 0.5)

    def touches(self, outline: Outline) -> bool:
        """Whether it holds the piece's centre, or a point just beyond one of its corners."""
        return bool(self.holds(np.vstack([outline.centre, 1.15 * outline.polygon() - 0.15 * outline.centre])).any())
