"""When the table is worth reading again. No pictures."""

from __future__ import annotations

import math

from referee.tracking.motion import STILL_S

_URGENT_S, _BUSY_S = 0.06, 0.3  # between reads of a changing table: while a throw is awaited, and among moving hands
_ROLLING_S = 0.3  # between reads while dice seem to roll; it may be a shadow that moves
_SHORT_THROW_S = 0.2  # while the third die is sought
# While something is unread and nothing changes. Three fall into the second within which players expect an answer.
_RETRIES_S = (0.15, 0.25, 0.3, 0.8, 1.0, 1.5)
_RINGLESS_READS = 2  # in a row are put down to arms; with no ring to remember, each read costs as much as a photo
_RINGLESS_S, _LONGEST_LAYING_S, _LONGEST_FOREIGN_S = 1.0, 2.0, 8.0  # the first pause, and where doubling it stops


class ReadSchedule:
    def __init__(self, t: float) -> None:
        self._asked_at, self._due_at, self._not_before = -math.inf, t + STILL_S, t + STILL_S
        self._retries = self._ringless = 0

    def is_due(self, t: float, has_changed: bool, is_urgent: bool, may_roll: bool = False) -> bool:
        """A read of rolling dice tells nothing, and would still be under way when they come to rest."""
        if t < self._not_before or (may_roll and t - self._asked_at < _ROLLING_S):
            return False
        if has_changed and t - self._asked_at >= (_URGENT_S if is_urgent else _BUSY_S):
            self._retries = 0
            return True
        return t >= self._due_at

    def asked(self, t: float) -> None:
        self._asked_at, self._due_at = t, math.inf

    def at_once(self) -> None:
        self._due_at, self._not_before, self._retries = -math.inf, -math.inf, 0

    def soon(self, t: float) -> None:
        self._due_at = t + _URGENT_S

    def die_lacks(self, t: float) -> None:
        self._due_at = t + _SHORT_THROW_S

    def retry(self, t: float) -> None:
        """Plans another read of the same table, unless one is planned or they have all been in vain."""
        if self._due_at == math.inf and self._retries < len(_RETRIES_S):
            self._due_at, self._retries = t + _RETRIES_S[self._retries], self._retries + 1

    def saw(self, t: float, has_ring: bool, knows_tiles: bool) -> None:
        """A ring that is being laid is looked for more often than one in a picture of something else."""
        self._ringless = 0 if has_ring else self._ringless + 1
        if (misses := self._ringless - _RINGLESS_READS) >= 0:
            longest = _LONGEST_LAYING_S if knows_tiles else _LONGEST_FOREIGN_S
            self._not_before = t + min(_RINGLESS_S * 2 ** min(misses, 8), longest)
