"""Whether the gap that a caught thief leaves has been filled."""

from __future__ import annotations

from referee.rules.round import Round
from referee.table.reading import Observation, Reading
from referee.tracking.events import TableRead
from referee.tracking.ring import SAME_PLACE, is_replaced


class Refill:
    def __init__(self) -> None:
        self._bare_in = self._filled_in = 0  # rounds

    def see(self, current: Round | None, placed: Reading | None, table: TableRead) -> None:
        if current is None or (tile := self.gap(current, placed)) is None:
            return
        place = table.reading.place_at(tile.outline.centre, SAME_PLACE)
        if place is None or place in table.hidden:
            return
        now = table.reading.ring[place]
        if not now.found:
            self._bare_in = current.number
        elif self._bare_in == current.number or is_replaced(tile, now):  # the new tile may be the old one's twin
            self._filled_in = current.number

    def gap(self, current: Round | None, placed: Reading | None) -> Observation | None:
        """Where a tile from the stack is still to go."""
        if not (current and placed and current.winner) or current.is_past or current.number == self._filled_in:
            return None
        thief = current.answer.verdict.thief
        return None if thief is None else placed.ring[thief]
