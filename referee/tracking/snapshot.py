"""One reading of the table, with what the trackers of dice and ring need to know of its frame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from referee.arrays import Image
from referee.table.reading import Observation, Reading


@dataclass(frozen=True)
class Snapshot:
    t: float
    still_since: float  # the dice of the reading have not moved since then
    reading: Reading
    picture: Image
    hides: Callable[[Observation], bool]  # whether a person is over a piece
    dice_moving: bool = False
    has_hands: bool = False
    is_clear: bool = True  # of people

    @cached_property
    def hidden(self) -> frozenset[int]:
        """The places of the ring that are under a person."""
        return frozenset(i for i, seen in enumerate(self.reading.ring) if self.hides(seen))
