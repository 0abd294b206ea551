"""A new throw, told from dice that were nudged, only hidden for a while, or there from the start. No pictures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from referee.rules.pieces import DICE, Face
from referee.table.reading import Observation
from referee.tracking.events import DiceFound, DiceLifted, DiceRested
from referee.tracking.snapshot import Snapshot

# In die sides:
_FARTHEST_NUDGE = 2.5
_SAME_SPOT = 0.12  # no throw lands this exactly where the last did
_STILL_THERE = 0.5  # an unread die this near is the same one
_LOST_DIE_S = 0.6  # until two dice count as a throw whose third cannot be seen


class Dice(Enum):
    UNSEEN = auto()  # whatever lies there at the first look was not thrown for us
    LYING = auto()
    LIFTED = auto()
    SHORT = auto()  # thrown, and one is yet to be found


def by_die(dice: Sequence[Observation]) -> dict[str, Observation]:
    return {seen.options[0].die: seen for seen in dice if seen.options and isinstance(seen.options[0], Face)}


class DiceTracker:
    def __init__(self, state: Dice) -> None:
        self.state = state
        self._lying: dict[str, Observation] = {}  # where the last throw's dice are
        self._gone = set(DICE)
        self._short_since = 0.0
        self._landed: dict[str, tuple[float, Observation]] = {}  # of a throw in progress, each since when it lies
        self._was_read = False  # all of the last throw

    @property
    def are_up(self) -> bool:
        return self.state in (Dice.LIFTED, Dice.SHORT)

    def update(self, snapshot: Snapshot, now: float) -> list[DiceLifted | DiceFound | DiceRested]:
        reading, were_up = snapshot.reading, self.are_up
        if self.state is Dice.UNSEEN:
            if snapshot.dice_moving or not (reading.ring or reading.loose or reading.dice):
                return []  # a camera's first frames are often too dark to show anything
            self._accept(reading.dice)
        self._follow(snapshot)
        if len(self._gone) < len(DICE):
            self.state, self._landed = Dice.LYING, {}
            if not (self._was_read or snapshot.dice_moving) and len(by_die(reading.dice)) == len(DICE):
                self._accept(reading.dice)
            return [DiceFound()] if were_up else []
        lifted = [] if were_up else [DiceLifted()]
        snapshot = self._with_covered_dice(snapshot)
        if not self._has_rested(snapshot, now):
            return [*lifted]
        rested_at = [*sorted(since for since, _ in self._landed.values()), snapshot.still_since][:2][-1]
        self._accept(snapshot.reading.dice)
        return [*lifted, DiceRested(rested_at, snapshot.reading, snapshot.picture, snapshot.hidden)]

    @property
    def has_landed(self) -> bool:
        """At least one die of the throw in progress."""
        return bool(self._landed)

    def _with_covered_dice(self, snapshot: Snapshot) -> Snapshot:
        """Waiting hands may never let all three be seen at once. The throw dates from when two of them lay."""
        reading, now = snapshot.reading, by_die(snapshot.reading.dice)
        earlier = {} if snapshot.dice_moving else self._landed
        self._landed = {
            name: (since, seen)
            for name, (since, seen) in earlier.items()
            if (_apart(seen, now[name]) < _STILL_THERE if name in now else snapshot.hides(seen))
        }
        covered = [seen for name, (_, seen) in self._landed.items() if name not in now]
        for name, seen in now.items():
            self._landed[name] = (self._landed.get(name, (snapshot.still_since,))[0], seen)
        others = [seen for seen in reading.dice if all(_apart(one, seen) > _STILL_THERE for one in covered)]
        return replace(snapshot, reading=replace(reading, dice=(*others, *covered)))

    def _accept(self, dice: Sequence[Observation]) -> None:
        self.state, self._lying, self._landed = Dice.LYING, by_die(dice), {}
        self._gone = set(DICE) - set(self._lying)
        self._was_read = not self._gone and all(len(seen.options) == 1 for seen in self._lying.values())

    def _follow(self, snapshot: Snapshot) -> None:
        dice = snapshot.reading.dice
        now = by_die(dice)
        for name, before in self._lying.items():
            seen = now.get(name)
            if seen is None:
                if not snapshot.hides(before) and not any(_apart(before, other) < _STILL_THERE for other in dice):
                    self._gone.add(name)
            elif _apart(before, seen) > _FARTHEST_NUDGE or not set(before.options) & set(seen.options):
                self._gone.add(name)
            elif _apart(before, seen) < _SAME_SPOT and not snapshot.hides(seen):
                self._gone.discard(name)
            elif name not in self._gone:
                self._lying[name] = seen

    def _has_rested(self, snapshot: Snapshot, now: float) -> bool:
        dice = snapshot.reading.dice
        named = len(by_die(dice))
        if snapshot.dice_moving or not (named >= 2 or (named and len(dice) >= len(DICE))):
            self.state = Dice.LIFTED
            return False
        if self.state is not Dice.SHORT:
            self.state, self._short_since = Dice.SHORT, now
        return named == len(DICE) or (now - self._short_since >= _LOST_DIE_S and not snapshot.has_hands)


def _apart(one: Observation, other: Observation) -> float:
    return float(np.hypot(*(one.outline.centre - other.outline.centre))) / (2 * one.outline.radius)
