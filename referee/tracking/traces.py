"""What a hand has left behind: where the table looks different once the hand has gone."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import mapped
from referee.sources.shrunk import detail_of
from referee.tracking.background import FAINT_CHANGE, differs, grown
from referee.tracking.motion import Moment

_REACH_PALMS = 0.9  # round the fingers
_MOSTLY_FREE = 0.8  # of that area, before it is looked at
_NEW_DETAIL, _LEAST_PX = 16, 6  # grey levels, and pixels of the small frame


def redrawn(before: Array, now: Array) -> Array:
    """Where edges have come or gone between two small frames. Soft shadows and a shift by a pixel do not count."""
    one, other, near = detail_of(before), detail_of(now), np.ones((3, 3), np.uint8)
    nearest = [
        (a, cv2.min(cv2.max(a, cv2.erode(b, near)), cv2.dilate(b, near))) for a, b in ((one, other), (other, one))
    ]
    return np.asarray(
        cv2.bitwise_or(*(differs(*pair, _NEW_DETAIL) for pair in nearest)) & differs(now, before, FAINT_CHANGE)
    )


@dataclass(frozen=True)
class Spot:
    """The bare table round a hand's fingers, as it was before they came."""

    area: tuple[slice, slice]
    before: Array

    @classmethod
    def at(cls, moment: Moment, fingers_px: Array, palm_px: float) -> Spot:
        from_picture = np.linalg.inv(moment.people.to_picture)
        reach = max(6, round(_REACH_PALMS * palm_px * from_picture[0, 0]))
        x, y = np.clip(mapped(from_picture, fingers_px)[0], 0, moment.table.shape[1::-1]).astype(int).tolist()
        area = np.s_[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]
        return cls(area, moment.table[area].copy())

    def changes(self, moment: Moment) -> list[Array] | None:
        """The middles of what has changed, in the picture's pixels. None while the spot is not in plain view."""
        free: Array = cv2.bitwise_not(cv2.bitwise_or(grown(moment.people.mask[self.area], 2), moment.moved[self.area]))
        if cv2.countNonZero(free) < _MOSTLY_FREE * free.size:
            return None
        changed = redrawn(self.before, np.ascontiguousarray(moment.frame.shrunk.small[self.area]))
        count, labels, _, middles = cv2.connectedComponentsWithStats(grown(changed & free, 2))
        is_large = np.bincount(labels[(changed & free) > 0], minlength=count) >= _LEAST_PX
        corner = (self.area[1].start, self.area[0].start)
        return [mapped(moment.people.to_picture, middle + corner)[0] for middle in middles[is_large]]
