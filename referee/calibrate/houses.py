"""The ring's houses while a game is being set up, and what has been said about them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from referee.calibrate.directions import Directions, houses_in
from referee.table.reading import Reading


@dataclass
class StandingHouses:
    """`reading` changes only when a house has moved, so that what is drawn on it stays under the finger."""

    directions: Directions = field(default_factory=Directions)
    reading: Reading | None = None

    def see(self, now: Reading) -> None:
        """What was said about a house that has moved since is forgotten. A hand may hide a house for a while."""
        before, houses = self.reading, houses_in(now)
        stood = {colour: before.ring[i].outline for colour, i in houses_in(before).items()} if before else {}
        stayed = {c for c, i in houses.items() if c in stood and stood[c].reach(now.ring[i].outline.centre) < 1}
        if stayed != houses.keys():
            self.reading = now
            self.directions.given = {c: way for c, way in self.directions.given.items() if c in stayed}
        elif before and stayed == stood.keys():  # a print that is read only now and then is asked for too
            self.reading = replace(before, hands={c: way for c, way in now.hands.items() if c in before.hands})

    @property
    def unanswered(self) -> list[str]:
        return list(self.directions.to_ask(self.reading)) if self.reading else []
