"""Ways to put a camera over the table with what a home has. The page draws them, and the tests render each."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Arrangement:
    name: str
    height_cm: int  # of the lens above the table
    away_cm: int  # along the table, from under the lens to the ring's middle


ARRANGEMENTS = (
    Arrangement("lamp", 85, 0),
    Arrangement("shelf", 70, 40),
    Arrangement("boxes", 55, 50),
    Arrangement("laptop", 60, 45),
)
