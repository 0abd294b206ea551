"""The slap test: whether the game would see a slap at this table, and hear it."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from referee.calibrate.seating import HandWatch
from referee.sound.thuds import Thud
from referee.tracking.cues import LAST_LOOK_S
from referee.tracking.events import Contact

CLEAR_S = 0.3  # without a hand in the ring, after which the next one is meant
THUD_WITHIN_S = 1.5  # of the moment at which the slap was noticed; a phone's picture and sound both come late
_TOUCHED, _LOUD_DB = 0.5, 12.0


@dataclass
class Slap:
    contact: Contact
    at: float  # by `time.monotonic`
    is_heard: bool = False


@dataclass
class TrialSlaps:
    slaps: list[Slap] = field(default_factory=list)
    missed: int = 0  # hands that came and went, and were not seen to land
    _clear_since: float | None = None  # in the camera's time
    _visited_at: float | None = None

    @property
    def best(self) -> Slap | None:
        return next((one for one in self.slaps if one.is_heard), self.slaps[-1] if self.slaps else None)

    def follow(self, watch: HandWatch, thuds: Iterable[Thud]) -> None:
        """`thuds` are timed by `time.monotonic`."""
        if self._clear_since is None:
            self._clear_since = watch.t if watch.t and not watch.visits(watch.t - CLEAR_S) else None
        elif landed := [one for one in watch.contacts if one.t > self._clear_since and one.touch > _TOUCHED]:
            self.slaps.append(Slap(landed[0], time.monotonic() - (watch.t - landed[0].t)))
            self._clear_since = self._visited_at = None
        elif len(visits := watch.visits(self._clear_since)) > 1 and visits[-1].t != self._visited_at:
            self._visited_at = visits[-1].t
        elif self._visited_at is not None and watch.t > self._visited_at + LAST_LOOK_S:
            self.missed += 1
            self._clear_since = self._visited_at = None
        loud = [thud.t for thud in thuds if thud.strength_db > _LOUD_DB]
        for slap in self.slaps:
            slap.is_heard |= any(abs(t - slap.at) < THUD_WITHIN_S for t in loud)
