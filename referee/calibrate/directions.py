"""Asking which way the houses' hands face, where their prints cannot be seen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.arrays import Array
from referee.rules.pieces import House, Way, opposite
from referee.rules.words import meaning
from referee.table.reading import Reading


@dataclass
class Directions:
    """Given ones come first, then visible prints. A suggestion counts only once it is confirmed."""

    given: dict[str, Way] = field(default_factory=dict)
    suggested: dict[str, Way] = field(default_factory=dict)

    def shown(self, reading: Reading) -> dict[str, Way]:
        colours = [seen.piece.colour for seen in reading.ring if isinstance(seen.piece, House)]
        stored = {meaning(colour): way for colour, way in self.suggested.items()}
        known = reading.hands | self.given
        return {colour: known.get(colour, stored.get(meaning(colour), "cw")) for colour in colours}

    def to_ask(self, reading: Reading) -> dict[str, Way]:
        return {c: way for c, way in self.shown(reading).items() if c not in self.given and c not in reading.hands}

    def turn(self, reading: Reading, point: Array) -> None:
        """Turn round the hand side of the house at a pixel, if there is one."""
        index = reading.place_at(point)
        if index is not None and isinstance(house := reading.ring[index].piece, House):
            kept = self.suggested if house.colour in self.to_ask(reading) else self.given
            kept[house.colour] = opposite(self.shown(reading)[house.colour])

    def confirm(self, reading: Reading) -> None:
        self.given |= self.to_ask(reading)

    def for_next_game(self) -> Directions:
        return Directions({}, self.suggested | self.given)

    @classmethod
    def of(cls, given: Mapping[str, Way] | None, stored: Mapping[str, Way] | None) -> Directions:
        return cls(dict(given or {}), dict(stored or {}))
