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
        if not houses or (before and len(houses) < len(houses_in(before))):
            return
        stayed = {
            colour
            for colour, place in (houses_in(before) if before else {}).items()
            if before
            and colour in houses
            and before.ring[place].outline.reach(now.ring[houses[colour]].outline.centre) < 1
        }
        self.directions.given = {colour: way for colour, way in self.directions.given.items() if colour in stayed}
        if before is None or stayed != houses.keys():
            self.reading = now
        else:  # a print that is read only now and then would be asked for in mid-game
            self.reading = replace(before, hands={c: way for c, way in now.hands.items() if c in before.hands})

    @property
    def unanswered(self) -> list[str]:
        return list(self.directions.to_ask(self.reading)) if self.reading else []
