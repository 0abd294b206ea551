"""Which places of a round's ring lack their tile. No pictures."""

from __future__ import annotations

import math

from referee.table.reading import Observation, Reading
from referee.tracking.events import TableRead
from referee.tracking.ring import SAME_PLACE, is_replaced


class Gaps:
    def __init__(self, awaited: int | None = None) -> None:
        self.awaited = awaited  # where the last round's thief lay, until a tile is seen there
        self.refilled: set[int] = set()
        self._bare_since: dict[int, float] = {}
        self._was_bare: set[int] = set()
        self._reached: set[int] = set()  # by a hand that brought a tile

    def at_next_throw(self, placed: Reading | None, thief: int | None, reading: Reading) -> Gaps:
        if placed is None or thief is None:
            return Gaps()
        place = reading.place_at(placed.ring[thief].outline.centre, SAME_PLACE)
        if place is None or reading.ring[place].options or (reading.ring[place].found and thief in self.refilled):
            return Gaps()
        return Gaps(place)

    def see(self, placed: Reading, event: TableRead) -> None:
        """A place is bare from when it is seen so until a tile is seen there."""
        for place, now in in_view(placed, event).items():
            if not now.found:
                self._bare_since.setdefault(place, -math.inf if place == self.awaited else event.seen_at)
                self._was_bare.add(place)
                continue
            self._bare_since.pop(place, None)
            if now.options or place in self._reached:  # or else it may be a pattern of the cloth
                self.awaited = None if place == self.awaited else self.awaited
                if placed.ring[place].found and (place in self._was_bare or is_replaced(placed.ring[place], now)):
                    self.refilled.add(place)  # perhaps with the old tile's twin

    def is_filled_by(self, place: int | None, landed: float) -> bool:
        """Takes note of a hand, and says whether it brings a tile."""
        if place is None or not (place == self.awaited or self.is_bare(place, landed)):
            return False
        self._reached.add(place)
        return True

    def is_bare(self, place: int | None, at: float = math.inf) -> bool:
        """A snatch is reported only after its tile has gone, so the time matters."""
        return place in self._bare_since and self._bare_since[place] < at


def in_view(placed: Reading, event: TableRead) -> dict[int, Observation]:
    """What now lies at the round's places, where nobody is in the way.

    A tile among fingers is outlined askew, which makes room for a gap beside it. Both are then at one place.
    """
    places = {seen: placed.place_at(seen.outline.centre, SAME_PLACE) for seen in event.reading.ring}
    hidden = {places[seen] for i, seen in enumerate(places) if i in event.hidden}
    gaps_first = sorted(places.items(), key=lambda entry: entry[0].found)
    return {place: seen for seen, place in gaps_first if place is not None and place not in hidden}
