"""A new throw, told from dice that were nudged or only hidden for a while. No pictures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from referee.arrays import Array
from referee.rules.pieces import DICE, Face
from referee.table.reading import Observation

_FARTHEST_NUDGE = 2.5  # in die sides


def by_die(dice: Sequence[Observation]) -> dict[str, Observation]:
    return {seen.options[0].die: seen for seen in dice if seen.options and isinstance(seen.options[0], Face)}


@dataclass
class Throws:
    _lying: dict[str, Observation] = field(default_factory=dict)  # where the last throw's dice are
    _thrown: set[str] = field(default_factory=lambda: set(DICE))

    def see(self, dice: Sequence[Observation], is_hidden: Callable[[Observation], bool]) -> bool:
        """Take in the dice that lie still. True if all three have left their places since `accept`."""
        now = by_die(dice)
        for name, before in self._lying.items():
            seen = now.get(name)
            if seen is None:
                if not is_hidden(before) and not any(_apart(before, other) < 0.5 for other in dice):
                    self._thrown.add(name)
            elif _apart(before, seen) > _FARTHEST_NUDGE or not set(before.options) & set(seen.options):
                self._thrown.add(name)
            elif _apart(before, seen) < 0.12 and not is_hidden(seen):
                self._thrown.discard(name)  # it was only overlooked
            elif name not in self._thrown:
                self._lying[name] = seen
        return len(self._thrown) == len(DICE)

    def accept(self, dice: Sequence[Observation]) -> None:
        """These dice belong to the round that is being played."""
        self._lying = by_die(dice)
        self._thrown = set(DICE) - set(self._lying)

    def shift(self, affine: Array) -> None:
        self._lying = {name: seen.moved(affine) for name, seen in self._lying.items()}


def _apart(one: Observation, other: Observation) -> float:
    return float(np.hypot(*(one.outline.centre - other.outline.centre))) / (2 * one.outline.radius)
