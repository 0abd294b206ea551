"""The table as last seen. Only what may have changed is read again, and what hands hide is remembered."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.arrays import Array
from referee.live.motion import Moment, difference, lies_still
from referee.vision.reader import read
from referee.vision.reading import Reading, Seen
from referee.vision.sampler import Sampler
from referee.vision.scene import Knowledge

_UNCHANGED = 0.13


@dataclass(frozen=True)
class Look:
    """One reading of the table. Its dice are those that lie still."""

    moment: Moment
    reading: Reading
    dice_moving: bool

    def hides(self, seen: Seen) -> bool:
        return _is_hidden(self.moment, seen)


def _is_hidden(moment: Moment, seen: Seen) -> bool:
    outline = seen.outline
    return bool(
        moment.covers(np.vstack([outline.centre, outline.centre + 1.15 * (outline.polygon() - outline.centre)])).any()
    )


class Memory:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._reading: Reading | None = None
        self._pieces: list[tuple[Seen, Array]] = []  # each with its picture when it was read

    def look(self, moment: Moment, touched_px: Sequence[Array], knock: Array | None, is_thorough: bool) -> Look:
        """`touched_px` is where hands have stopped since the last look: a tile there may have been swapped."""
        sampler = Sampler(moment.frame.picture)
        kept = []
        for earlier, patch in self._pieces:
            seen = earlier if knock is None else earlier.moved(knock)
            was_touched = seen.form == "tile" and any(seen.outline.reach(point) < 1.7 for point in touched_px)
            if was_touched:
                continue
            if difference(_patch(sampler, seen), patch) < _UNCHANGED or (
                seen.form != "die" and _is_hidden(moment, seen)
            ):
                kept.append((seen, patch))
        reading = read(moment.frame.picture, self._knowledge, self._reading, [seen for seen, _ in kept], is_thorough)
        dice = [seen for seen in reading.dice if seen.options or not _is_hidden(moment, seen)]
        still = tuple(seen for seen in dice if lies_still(moment, seen.outline.surroundings(1.1)))
        patches = {id(seen): patch for seen, patch in kept}
        self._pieces = [
            (seen, patches[id(seen)] if id(seen) in patches else _patch(sampler, seen))
            for seen in (*reading.ring, *reading.loose, *still)
            if id(seen) in patches
            or (len(seen.options) == 1 and not _is_hidden(moment, seen) and lies_still(moment, seen.outline.matrix))
        ]
        self._reading = reading
        return Look(moment, replace(reading, dice=still), len(still) < len(dice))


def _patch(sampler: Sampler, seen: Seen) -> Array:
    return sampler.patch(seen.outline.matrix, 32)
