"""Following the thief's trail, also past places that were not read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from referee.rules.pieces import House, Piece, Place, Subway, Switch, Thief, Unknown, Way, opposite
from referee.rules.ring import STATIONS, Ring, Roll

Status = Literal["thief", "vanished", "unsure"]
_MOST_READINGS = 200


@dataclass(frozen=True)
class Step:
    """A place on the trail, what happened there, and the gem sought on leaving it."""

    place: int
    action: Literal["start", "pass", "switch", "board", "surface", "caught"]
    gem: str


@dataclass(frozen=True)
class Doubt:
    """Why there is no verdict. `cause` is a key of the wording; `places` are to be marked."""

    cause: str
    places: tuple[int, ...] = ()
    name: str = ""


@dataclass(frozen=True)
class Verdict:
    status: Status
    thief: int | None = None
    steps: tuple[Step, ...] = ()
    way: Way | None = None
    doubt: Doubt | None = None
    either: tuple[Verdict, ...] = ()  # both answers, where only the start house's direction is missing

    @property
    def trail(self) -> list[int]:
        return [step.place for step in self.steps]


def unsure(cause: str, places: tuple[int, ...] = (), name: str = "") -> Verdict:
    return Verdict("unsure", doubt=Doubt(cause, places, name))


def solve(ring: Ring, roll: Roll, gem_colours: frozenset[str] = frozenset()) -> Verdict:
    """Rule if every reading of the unknown places gives the same answer.

    `gem_colours` are the box's, for switches that leave out their new colour.
    """
    starts = [i for i, place in enumerate(ring.places) if place == House(roll.house)]
    if len(starts) != 1:
        unread = tuple(i for i, place in enumerate(ring.places) if isinstance(place, Unknown))
        return unsure("house_twice" if starts else "house_missing", tuple(starts) or unread, roll.house)
    colours = gem_colours or frozenset(ring.gem_colours() | {roll.gem})
    hand = ring.hands.get(roll.house)
    ways: list[Way] = ["cw", "ccw"] if hand is None else [hand if roll.print == "hand" else opposite(hand)]
    answers = [_Walk(ring, roll, colours, starts[0], way).verdict() for way in ways]
    if len({(answer.status, answer.thief) for answer in answers}) == 1:
        return answers[0]
    return replace(unsure("direction", (starts[0],), roll.house), either=tuple(answers))


def fits(place: Place, gem: str, feature: str) -> bool:
    return isinstance(place, Thief) and gem in place.gems and feature in place.features


class _Unread(Exception):
    def __init__(self, place: int) -> None:
        self.place = place


@dataclass
class _Walk:
    ring: Ring
    roll: Roll
    colours: frozenset[str]
    start: int
    way: Way

    def verdict(self) -> Verdict:
        self._doubted: list[int] = []
        answers = list(islice(self._answers({}), _MOST_READINGS))
        first = answers[0]
        agreed = all((a.status, a.thief) == (first.status, first.thief) for a in answers)
        if agreed and len(answers) < _MOST_READINGS:
            return first
        blocked = [place for a in answers if a.doubt for place in a.doubt.places]
        return unsure("place", tuple(dict.fromkeys(blocked or self._doubted)))

    def _answers(self, assumed: Mapping[int, Piece]) -> Iterator[Verdict]:
        """One answer for each way to read the unknown places that make a difference on this trail."""
        try:
            yield self._follow(assumed)
        except _Unread as unread:
            place = self.ring.places[unread.place]
            assert isinstance(place, Unknown)
            self._doubted.append(unread.place)
            if not place.options:
                yield unsure("place", (unread.place,))
            for option in sorted(place.options, key=repr):
                yield from self._answers({**assumed, unread.place: option})

    def _readings(self, index: int, assumed: Mapping[int, Piece]) -> frozenset[Piece]:
        place = assumed.get(index, self.ring.places[index])
        return place.options if isinstance(place, Unknown) else frozenset([place])

    def _next(self, index: int) -> int:
        return (index + (1 if self.way == "cw" else -1)) % len(self.ring.places)

    def _follow(self, assumed: Mapping[int, Piece]) -> Verdict:
        index, gem = self.start, self.roll.gem
        steps, walked = [Step(index, "start", gem)], set()
        while (index := self._next(index), gem) not in walked:
            walked.add((index, gem))
            outcomes = {self._step(index, piece, gem) for piece in self._readings(index, assumed)}
            if len(outcomes) != 1:
                raise _Unread(index)
            step = outcomes.pop()
            if step is None:
                return unsure("switch_colour", (index,))
            steps.append(step)
            gem = step.gem
            if step.action == "caught":
                return Verdict("thief", index, tuple(steps), self.way)
            if step.action == "board":
                index = self._exit(index, assumed)
                steps.append(Step(index, "surface", gem))
        return Verdict("vanished", None, tuple(steps), self.way)

    def _step(self, index: int, piece: Piece, gem: str) -> Step | None:
        if isinstance(piece, Thief) and fits(piece, gem, self.roll.feature):
            return Step(index, "caught", gem)
        if isinstance(piece, Subway) and gem in piece.gems:
            return Step(index, "board", gem)
        if isinstance(piece, Switch) and gem in piece.gems:
            others = [piece.to] if piece.to else list(self.colours - {gem})
            return Step(index, "switch", others[0]) if len(others) == 1 else None
        return Step(index, "pass", gem)

    def _exit(self, index: int, assumed: Mapping[int, Piece]) -> int:
        all_seen = sum(isinstance(place, Subway) for place in self.ring.places) == STATIONS
        while True:
            index = self._next(index)
            is_station = {isinstance(piece, Subway) for piece in self._readings(index, assumed)}
            if is_station == {True}:
                return index
            if is_station != {False} and not all_seen:
                raise _Unread(index)
