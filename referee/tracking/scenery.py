"""An earlier picture of the ring. What has not changed since then and was no piece is the cloth's pattern."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from referee.arrays import Homography
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.table.dice import kinds_of
from referee.table.reading import Observation
from referee.tracking.motion import UNCHANGED, difference
from referee.vision.detect.detection import Detection

_PATCH_PX, _SLACK_PX = 24, 4  # a knocked camera is followed only so exactly
_SAME_PATTERN = 0.93  # a correlation, which another lamp or a shadow hardly lowers


@dataclass(frozen=True)
class Scenery:
    pyramid: Pyramid
    pieces: Sequence[Observation | Detection]
    from_now: Homography = field(default_factory=lambda: np.eye(3))

    def moved(self, camera_shift: Homography) -> Scenery:
        return replace(self, from_now=self.from_now @ np.linalg.inv(camera_shift))

    def explains(self, now: Pyramid, outline: Outline) -> bool:
        return not self._pieces_at(outline) and self._shows(now, outline)

    def false_dice(self, now: Pyramid, dice: Sequence[Observation]) -> list[Observation]:
        """A flower may have passed for a die from the start. It is found out when the real die is thrown beside it."""
        old = [seen for seen in dice if self._shows(now, seen.outline)]
        thrown = [kinds_of(seen) for seen in dice if seen.options and seen not in old]
        return [seen for seen in old if kinds_of(seen) in thrown]

    def without(self, patterns: Sequence[Observation]) -> Scenery:
        false = [piece for seen in patterns for piece in self._pieces_at(seen.outline)]
        return replace(self, pieces=[piece for piece in self.pieces if piece not in false])

    def _pieces_at(self, outline: Outline) -> list[Observation | Detection]:
        centre = outline.moved(self.from_now).centre.tolist()
        return [seen for seen in self.pieces if math.dist(seen.outline.centre.tolist(), centre) < seen.outline.radius]

    def _shows(self, now: Pyramid, outline: Outline) -> bool:
        wide_px = _PATCH_PX + 2 * _SLACK_PX
        wide = replace(outline, axes=outline.axes * wide_px / _PATCH_PX).moved(self.from_now)
        patch, then = now.patch(outline.matrix, _PATCH_PX), self.pyramid.patch(wide.matrix, wide_px)
        if difference(patch, then[_SLACK_PX:-_SLACK_PX, _SLACK_PX:-_SLACK_PX]) < UNCHANGED:
            return True
        return bool(cv2.matchTemplate(then, patch, cv2.TM_CCOEFF_NORMED).max() > _SAME_PATTERN)
