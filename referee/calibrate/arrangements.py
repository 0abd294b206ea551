"""Ways to put a camera over the table with what a home has. The page draws them, and the tests render each."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Arrangement:
    name: str
    height_cm: int  # of the lens above the table
    away_cm: int  # along the table, from under the lens to the ring's middle

    @property
    def tilt_deg(self) -> float:
        return math.degrees(math.atan2(self.away_cm, self.height_cm))


ARRANGEMENTS = (
    Arrangement("lamp", 70, 0),
    Arrangement("shelf", 65, 40),
    Arrangement("boxes", 50, 45),
    Arrangement("laptop", 50, 45),
)
