"""A hand that lies on the thief and beside him shows what it meant by the tile that it takes. No pictures."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from referee.judging.slaps import Landing
from referee.rules.moves import Attempt
from referee.table.reading import Observation

_PATIENCE_S = 0.8  # from the landing; players expect a ruling within a second


@dataclass(frozen=True)
class HeldSlap:
    landing: Landing  # its attempt is judged as it is, if nothing more is seen
    thief: int
    landed: float  # in the stream's time

    @classmethod
    def of(cls, landing: Landing, thief: int | None, landed: float) -> HeldSlap | None:
        """None for a slap that is plainly right or plainly wrong."""
        if thief is None or thief not in (*landing.under, *landing.beside) or landing.under == (thief,):
            return None
        return cls(landing, thief, landed)

    def is_overdue(self, t: float) -> bool:
        return t > self.landed + _PATIENCE_S

    def settled_by(self, seen_at: float, visible: Mapping[int, Observation]) -> Attempt | None:
        """The slap on the one tile that is gone; or, if the hand has left them all lying, on all that it lay on."""
        attempt, under = self.landing.attempt, self.landing.under
        watched = {*under, self.thief}
        in_view = watched & set(visible) if seen_at > self.landed else set()
        taken = tuple(place for place in in_view if not visible[place].found)
        if len(taken) == 1 and self.thief in in_view:  # a tile that is carried off may hide its neighbour
            return replace(attempt, places=taken)
        if in_view != watched or not visible[self.thief].options:  # a finger may still lie on him
            return None
        return replace(attempt, places=under) if self.thief in attempt.places else attempt

    def goes_on_as(self, later: Attempt) -> bool:
        """The same hand, closing on its tile."""
        is_same_player = later.player is not None and later.player == self.landing.attempt.player
        return is_same_player and bool({*later.places} & {*self.landing.under})
