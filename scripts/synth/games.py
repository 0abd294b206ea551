"""Whole games as a script of movements, with the truth of every roll and slap. No pictures yet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.judging.seats import seat_direction
from referee.rules.pieces import Thief
from referee.rules.players import Player
from referee.rules.ring import Roll
from referee.rules.trail import Verdict, solve
from scripts.synth.paint import pick
from scripts.synth.people import Arm, Person
from scripts.synth.scenes import Table
from scripts.synth.things import Card, Die, Thing

STORIES = (
    *("clean", "wrong first", "snatch", "fingertip", "piled", "reach across", "head", "nudge", "early throw"),
    *("vanished", "wrong call", "neighbour", "slow pass"),
)
_LOW_MM, _HIGH_MM = 12.0, 75.0


@dataclass
class Reach:
    """An arm's way through timed points."""

    arm: Arm
    times: list[float]
    points: list[Array]
    is_slap: bool = False  # it arrives at its first stop without braking

    def at(self, t: float) -> Arm | None:
        if not self.times[0] <= t < self.times[-1]:
            return None
        i = int(np.searchsorted(self.times, t, side="right")) - 1
        share = (t - self.times[i]) / (self.times[i + 1] - self.times[i])
        is_slap = i == 0 and self.is_slap
        eased = share * (1.3 - 0.3 * share) if is_slap else share * share * (3 - 2 * share)
        return replace(self.arm, contact_mm=self.points[i] + (self.points[i + 1] - self.points[i]) * eased)


@dataclass
class Flight:
    die: Die
    start: Array
    thrown: float
    rests: float

    def at(self, t: float) -> Die:
        left = max(0.0, (self.rests - t) / (self.rests - self.thrown))
        shown = int(left * 9) % 5
        faces = self.die.faces[shown:] + self.die.faces[:shown]
        xy = self.die.xy + (self.start - self.die.xy) * left**1.6
        return replace(
            self.die, xy=xy, turn=self.die.turn + 9 * left**1.4, faces=faces, lift_mm=25 * left * abs(np.sin(9 * left))
        )


@dataclass
class Slap:
    t: float
    player: str
    index: int | None  # None on the stack, which is the call
    correct: bool


@dataclass
class Round:
    story: str
    begins: float  # nobody is in the picture then
    settled: float
    roll: Roll
    verdict: Verdict
    filled: float = 0.0  # when the gap was filled and the hand gone, if the dice were thrown before that
    slaps: list[Slap] = field(default_factory=list)
    calls: list[Slap] = field(default_factory=list)


class Script:
    def __init__(
        self, rng: Generator, table: Table, players: Sequence[Player], stories: Sequence[str], by_fingers: float = 0.0
    ) -> None:
        """`by_fingers` is the share of flat slaps that aim with the fingers and not with the palm."""
        self._rng, self.table, self.players, self._by_fingers = rng, table, players, by_fingers
        self._people = {player.name: Person.invent(rng) for player in players}
        self._dice: list[Die] = []
        self._gap: int | None = None
        self.layouts: list[tuple[float, list[Thing]]] = []  # what lies still, from each time on
        self.reaches: list[Reach] = []
        self.flights: list[Flight] = []
        self.heads: list[tuple[float, float, Array]] = []
        self.rounds: list[Round] = []
        self.scores = {player.name: 0 for player in players}
        self.seconds = 0.6
        self._lay(0.0)
        for number, story in enumerate(stories):
            self._round(players[number % len(players)], story)
        self.seconds += 0.8

    def touch_stack(self, player: Player, is_slap: bool) -> float:
        """After all else, and at any pace. Gives the time when the hand is there."""
        seconds, height = self._rng.uniform(*(0.28, 0.4) if is_slap else (0.6, 1)), _LOW_MM + self.table.stack_mm
        xy, start = self.table.extras[0].xy + self._rng.normal(0, 5, 2), self.seconds
        stops = [(seconds, xy, height), (self._rng.uniform(0.2, 0.5), xy, height)]
        self.seconds = self._reach(player, start, stops, "flat" if is_slap else "grab", 0.5, is_slap) + 0.35
        return start + seconds

    def _lay(self, t: float) -> None:
        places = [place for i, place in enumerate(self.table.places) if i != self._gap]
        self.layouts.append((t, [*places, *self._dice, *self.table.extras]))

    def _reach(
        self,
        player: Player,
        start: float,
        stops: list[tuple[float, Array, float]],
        pose: str = "flat",
        back_s: float = 0.4,
        is_slap: bool = False,
    ) -> float:
        """Each stop is the seconds since the last one, a point and a height. Gives the time when the arm is gone."""
        x, y = seat_direction(player.hour or 0)
        seat = np.array([x, -y]) * self.table.reach_mm.mean()
        side = np.array([y, x]) * self._rng.normal(0, 70)
        arm = Arm(self._people[player.name], np.zeros(3), np.r_[seat * 3.6 + side, 130], pose, self._rng.normal(0, 0.1))
        if is_slap and self._rng.random() < self._by_fingers:
            arm.press = self._rng.uniform(0.2, 0.75)
        rest = np.r_[seat * (2.9 if abs(x) > 0.7 else 2.3), _HIGH_MM]
        times = start + np.cumsum([0, *(seconds for seconds, _, _ in stops), back_s])
        self.reaches.append(Reach(arm, times.tolist(), [rest, *(np.r_[xy, z] for _, xy, z in stops), rest], is_slap))
        return float(times[-1])

    def _round(self, thrower: Player, story: str) -> None:
        rng = self._rng
        for _ in range(200 if story == "vanished" else 1):
            roll, dice = self.table.throw(rng)
            if solve(self.table.ring(), roll).thief is None:
                break
        begins, settled = self.seconds, self._throw(thrower, dice)
        t = settled + rng.uniform(0.7, 1.3)
        filled = 0.0 if self._gap is None else self._refill(settled + 0.2)
        t = max(t, filled + 0.5)
        played = Round(story, begins, settled, roll, solve(self.table.ring(), roll), filled)
        self.rounds.append(played)
        winner, other = (self.players[i] for i in rng.permutation(len(self.players))[:2])
        t = self._prelude(played, other, t)
        self.scores[winner.name] += 1
        if played.verdict.thief is None:
            self.seconds = self._reach(winner, self._call(played, winner, t) + 0.3, self._drawing(), "grab") + 0.2
            self.table.stack.pop()
            return
        dwell = 0.04 if story == "snatch" else 0.6 if story == "piled" else rng.uniform(0.2, 0.5)
        gone = self._slap(played, winner, played.verdict.thief, t, dwell, "point" if story == "fingertip" else "flat")
        if story == "piled":
            gone = max(gone, self._slap(played, other, played.verdict.thief, t + rng.uniform(0.2, 0.3), 0.25))
        self._gap = played.verdict.thief
        self._lay(played.slaps[-1 - (story == "piled")].t + dwell)
        self.seconds = gone + 0.2 if story == "early throw" else self._refill(gone + 0.3)

    def _prelude(self, played: Round, other: Player, t: float) -> float:
        """What happens before the round is won. Gives the time when it is over."""
        rng, places = self._rng, self.table.places
        wrong = [i for i, place in enumerate(places) if isinstance(place.label, Thief) and i != played.verdict.thief]
        if played.story == "wrong first":
            return self._slap(played, other, pick(rng, wrong), t, 0.3) + 0.1
        if played.story == "wrong call" and played.verdict.thief is not None:
            return self._call(played, other, t) + 0.1
        beside = [i for i in wrong if (i - (played.verdict.thief or 0)) % len(places) in (1, len(places) - 1)]
        if played.story == "neighbour" and beside:
            return self._slap(played, other, pick(rng, beside), t, 0.3) + 0.1
        if played.story == "slow pass":
            first = int(rng.integers(len(places)))
            start, end = (places[(first + i) % len(places)].xy for i in (0, 3))
            return self._reach(other, t, [(1.2, start * 0.45, 60), (1.5, end * 0.45, 60)], "point", 0.8)
        if played.story == "reach across":
            return self._reach(
                other, t, [(0.8, self.table.extras[0].xy, 40), (0.3, self.table.extras[0].xy, 40)], "grab", 0.7
            )
        if played.story == "head":
            x, y = seat_direction(other.hour or 0)
            self.heads.append((played.settled - 0.5, t + 0.2, np.array([x, -y]) * self.table.reach_mm))
        if played.story == "nudge":
            die, index = self._dice[0], pick(rng, wrong)
            gone = self._reach(other, t, [(0.5, die.xy, 20), (0.2, die.xy + 8, 20)], "point")
            self._dice[0] = replace(die, xy=die.xy + 9, turn=die.turn + 0.3)
            places[index] = replace(places[index], xy=places[index].xy * 1.03, turn=places[index].turn + 0.12)
            self._lay(t + 0.6)
            return gone + 0.3
        return t

    def _throw(self, player: Player, dice: list[Die]) -> float:
        x, y = seat_direction(player.hour or 0)
        start, t = np.array([x, -y]) * self.table.reach_mm * 0.6, self.seconds
        pickups = [stop for die in self._dice for stop in ((0.3, die.xy, 25.0), (0.08, die.xy, 25.0))]
        released = (
            self._reach(player, t, [*pickups, (0.4, start, _HIGH_MM), (0.15, start * 0.8, _HIGH_MM)], "grab") - 0.45
        )
        while self._dice:
            self._dice, t = self._dice[1:], t + 0.38
            self._lay(t - 0.04)
        flights = [Flight(die, start, released, released + self._rng.uniform(0.5, 0.9)) for die in dice]
        self.flights += flights
        for flight in sorted(flights, key=lambda flight: flight.rests):
            self._dice = [*self._dice, flight.die]
            self._lay(flight.rests)
        return max(flight.rests for flight in flights)

    def _slap(self, played: Round, player: Player, index: int, start: float, dwell: float, pose: str = "flat") -> float:
        xy, approach = self.table.places[index].xy + self._rng.normal(0, 3.5, 2), 0.33
        played.slaps.append(Slap(start + approach, player.name, index, index == played.verdict.thief))
        stops = [(approach, xy, _LOW_MM), (dwell, xy, _LOW_MM)]
        return self._reach(player, start, stops, pose, 0.3 if dwell < 0.1 else 0.45, is_slap=True)

    def _call(self, played: Round, player: Player, start: float) -> float:
        xy, height = self.table.extras[0].xy + self._rng.normal(0, 5, 2), _LOW_MM + self.table.stack_mm
        played.calls.append(Slap(start + 0.33, player.name, None, played.verdict.thief is None))
        stops = [(0.33, xy, height), (self._rng.uniform(0.2, 0.5), xy, height)]
        return self._reach(player, start, stops, back_s=0.45, is_slap=True)

    def _drawing(self) -> list[tuple[float, Array, float]]:
        return [(seconds, self.table.extras[0].xy, 16 + self.table.stack_mm) for seconds in (0.55, 0.2)]

    def _refill(self, start: float) -> float:
        assert self._gap is not None
        old = self.table.places[self._gap]
        new: Card = replace(
            self.table.stack.pop(), xy=old.xy + self._rng.normal(0, 1.5, 2), turn=old.turn + self._rng.normal(0, 0.06)
        )
        self.table.places[self._gap], self._gap = new, None
        self._lay(start + 1.4)
        stops = [*self._drawing(), (0.5, old.xy, 16), (0.3, old.xy, 16)]
        return self._reach(pick(self._rng, self.players), start, stops, "grab")
