"""What the referee finds out about a family and its room as they play."""

from __future__ import annotations

from dataclasses import dataclass, replace
from statistics import median

from referee.tracking.seats import hours_apart

_SAME_SEAT_H, _PALMS_KEPT = 0.9, 60


@dataclass(frozen=True)
class Learned:
    palms: tuple[tuple[float, float], ...] = ()  # a seat, and `cues.palm_of` a hand from there that lay on the table
    sound_lag_s: float | None = None  # behind the picture

    def palm_at(self, hour: float | None) -> float | None:
        widths = [width for seat, width in self.palms if hour is not None and hours_apart(seat, hour) < _SAME_SEAT_H]
        return median(widths) if widths else None

    def with_palm(self, hour: float, width: float) -> Learned:
        return replace(self, palms=(*self.palms, (hour, width))[-_PALMS_KEPT:])
