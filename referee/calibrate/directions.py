"""Asking which way the houses' hands face, where their prints cannot be seen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.arrays import Array
from referee.rules.pieces import House, Way, opposite
from referee.rules.words import meaning
from referee.table.reading import Reading

_STEPS: dict[Way, int] = {"cw": 1, "ccw": -1}


@dataclass
class Directions:
    """Given ones come first, then visible prints. No direction is ever guessed.

    A suggestion is what a person said before an earlier game. It counts only once it is confirmed.
    """

    given: dict[str, Way] = field(default_factory=dict)
    suggested: dict[str, Way] = field(default_factory=dict)

    def shown(self, reading: Reading) -> dict[str, Way | None]:
        """Each house of the ring, with None where its direction has to be asked for."""
        stored = {meaning(colour): way for colour, way in self.suggested.items()}
        known = reading.hands | self.given
        return {colour: known.get(colour, stored.get(meaning(colour))) for colour in houses_in(reading)}

    def to_ask(self, reading: Reading) -> dict[str, Way | None]:
        return {c: way for c, way in self.shown(reading).items() if c not in self.given and c not in reading.hands}

    def can_confirm(self, reading: Reading) -> bool:
        return any(self.to_ask(reading).values())

    def confirm(self, reading: Reading) -> None:
        self.given |= {colour: way for colour, way in self.to_ask(reading).items() if way}

    def meant(self, reading: Reading, point: Array) -> tuple[str, Way] | None:
        """A tap beside a house names the side of its hand. A tap on a house turns its arrow, if it has one."""
        index, houses = reading.place_at(point), houses_in(reading)
        for colour, place in houses.items():
            if place == index:
                way = self.shown(reading)[colour]
                return (colour, opposite(way)) if way else None
        beside = [
            (colour, way)
            for colour, place in houses.items()
            for way, step in _STEPS.items()
            if (place + step) % len(reading.ring) == index
        ]
        return beside[0] if len(beside) == 1 else None

    def turn(self, reading: Reading, point: Array) -> None:
        if meant := self.meant(reading, point):
            self.given[meant[0]] = meant[1]

    @staticmethod
    def sides(reading: Reading) -> dict[str, dict[Way, Array]]:
        """The pixels of each house's two neighbours."""
        ring = reading.ring
        return {
            colour: {way: ring[(place + step) % len(ring)].outline.centre for way, step in _STEPS.items()}
            for colour, place in houses_in(reading).items()
        }

    def for_next_game(self) -> Directions:
        return Directions({}, self.suggested | self.given)

    @classmethod
    def of(cls, given: Mapping[str, Way] | None, stored: Mapping[str, Way] | None) -> Directions:
        return cls(dict(given or {}), dict(stored or {}))


def houses_in(reading: Reading) -> dict[str, int]:
    """The place of each colour's house in the ring."""
    return {seen.piece.colour: i for i, seen in enumerate(reading.ring) if isinstance(seen.piece, House)}
