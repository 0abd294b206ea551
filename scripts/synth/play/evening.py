"""A game by the rulebook as a script of movements, with the truth of every roll, slap and call. No pictures yet."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.rules.pieces import Thief
from referee.rules.players import Player
from referee.rules.ring import Roll
from referee.rules.trail import Verdict, solve
from scripts.synth.paint import pick
from scripts.synth.people import Person
from scripts.synth.play.children import SEARCHING, Child
from scripts.synth.play.limb import Limb
from scripts.synth.play.props import Carry, Flight, Props
from scripts.synth.scenes import Table
from scripts.synth.things import Card, Die

# A round's story is a set of these words, and each has this chance in a game that is left to chance.
# A story may also hold "Ben wins", and the name of the child who does the other things in it.
HAPPENINGS = {
    **{"wrong slap": 0.2, "neighbour": 0.07, "wrong call": 0.06, "straighten": 0.05, "nudge": 0.05, "head": 0.05},
    **{"snatch": 0.1, "fingertip": 0.08, "no slap": 0.08, "piled": 0.1, "race": 0.06, "push": 0.3},
    **{"vanished": 0.08, "gentle call": 0.6, "late fill": 0.1, "stray die": 0.12, "stack moved": 0.07},
    **{"stack moved in play": 0.02},
}
_STILL_OUT_S = 0.5  # between a wrong slap and whatever follows


@dataclass
class Slap:
    t: float
    player: str
    index: int | None  # None on the stack, which is the call
    correct: bool


@dataclass
class Round:
    story: set[str]
    begins: float  # the hand goes for the dice
    settled: float
    roll: Roll
    verdict: Verdict
    places_mm: Array
    filled: float = 0.0  # when the gap was filled and the hand gone, if the dice were thrown before that
    winner: str = ""
    slaps: list[Slap] = field(default_factory=list)
    calls: list[Slap] = field(default_factory=list)


class Evening:
    """`stories` has one for each round; with None the game is left to chance, and played until the stack is empty.

    `room` gives the distance, in tile sides, from a spot on the table to the picture's edge. A `tidy` family keeps its
    hands away between slaps.
    """

    def __init__(
        self,
        rng: Generator,
        table: Table,
        players: Sequence[Player],
        room: Callable[[Array], Array],
        stories: Sequence[set[str]] | None = None,
        tidy: bool = False,
    ) -> None:
        self._rng, self.table, self.players, self._room = rng, table, players, room
        self._side, ways = table.edition.tile_mm[1], SEARCHING[-1:] if tidy else SEARCHING[:1] + SEARCHING
        self.children = [
            Child.invent(rng, player, table.reach_mm, ways, not tidy, Person.invent(rng)) for player in players
        ]
        self.props, self.rounds, self.scores = Props(), list[Round](), {player.name: 0 for player in players}
        self.heads: list[tuple[float, float, Array]] = []  # from when until when, and where it leans over the table
        self.shouts: list[float] = []
        self._dice: list[Die] = []
        self._gap: int | None = None
        self._piles = {child.name: self._pile_spot(child) for child in self.children}
        self._lays_face_down = rng.random() < 0.3
        self._stack = Card(
            self._free_spot(), rng.uniform(0, 7), table.edition, table.edition.back, pile=len(table.stack)
        )
        self.first_stack = self._stack
        clutter = [one for one in table.extras if not isinstance(one, Card) and math.dist(one.xy, self._stack.xy) > 150]
        for thing in (*table.places, self._stack, *clutter):
            self.props.lay(thing, 0.0)
        self.seconds = 0.8
        for number in range(len(table.stack) if stories is None else len(stories)):
            story = stories[number] if stories else {word for word, p in HAPPENINGS.items() if rng.random() < p}
            self._round(self.children[number % len(players)], story)
        self.seconds += 1.2

    @property
    def limbs(self) -> list[Limb]:
        return [limb for child in self.children for limb in (child.limb, child.idle) if limb]

    def _round(self, thrower: Child, story: set[str]) -> None:
        rng, begins = self._rng, self.seconds
        for _ in range(200 if "vanished" in story else 1):
            roll, dice = self.table.throw(rng)
            if solve(self.table.ring(), roll).thief is None:
                break
        if "stray die" in story:
            dice[0].xy = self._free_spot(1.6, 2.2)
        settled = self._throw(thrower, dice)
        filled = 0.0 if self._gap is None else self._refill(pick(rng, self.children), settled + 0.1)
        places = np.array([place.xy for place in self.table.places])
        played = Round(story, begins, settled, roll, solve(self.table.ring(), roll), places, filled)
        self.rounds.append(played)
        drawn = (self.children[i] for i in rng.permutation(len(self.children)))
        winner, other, *rest = sorted(drawn, key=lambda one: -2 * (f"{one.name} wins" in story) - (one.name in story))
        for child in self.children:
            child.limb.wait_until(max(settled, filled) + pick(rng, [rng.uniform(-0.1, 0.3), rng.uniform(0, 1)]))
        busy_until = self._prelude(played, other, max(settled, filled) + rng.uniform(0.8, 2.2))
        t = max(busy_until + _STILL_OUT_S, winner.limb.t + 0.4) + rng.uniform(0.1, 1)
        rival = None if {"piled", "race"}.isdisjoint(story) or played.verdict.thief is None else [*rest, other][0]
        rival = None if {"wrong slap", "neighbour", "wrong call"} & story and rival is other else rival
        for child in (child for child in self.children if child not in (winner, rival)):
            self._search(played, child, t + rng.uniform(-0.4, 0.7))
            child.limb.leave()
        played.winner = winner.name
        self.scores[winner.name] += 1
        if played.verdict.thief is None:
            self._call(played, winner, t)
            self._to_pile(winner, self._draw(winner, is_there="gentle call" in story))
        else:
            self._win(played, winner, rival, played.verdict.thief, t)
        if self._gap is not None and "late fill" not in story:
            self._refill(pick(rng, [winner, winner, other]), winner.limb.t + rng.uniform(0, 0.4))
        if "stack moved" in story and self.table.stack:
            self._move_stack(other, max(limb.t for limb in self.limbs))
        self.seconds = max(limb.t for limb in self.limbs) + rng.uniform(-0.2, 0.5)

    def _search(self, played: Round, child: Child, until: float) -> None:
        child.search(until, played.places_mm[list(played.verdict.trail[:-1])], played.places_mm)

    def _prelude(self, played: Round, child: Child, t: float) -> float:
        """What someone does before the round is won. Gives the time when it is over."""
        rng, places, story, thief = self._rng, self.table.places, played.story, played.verdict.thief
        wrong = [i for i, place in enumerate(places) if isinstance(place.label, Thief) and i != thief]
        beside = [i for i in wrong if (i - (thief or 0)) % len(places) in (1, len(places) - 1)]
        if "head" in story:
            self.heads.append((played.settled - 0.5, t, child.seat * self.table.reach_mm))
        if {"wrong slap", "neighbour"} & story:
            self._slap(played, child, pick(rng, beside if "neighbour" in story and beside else wrong), t)
            child.limb.stay(rng.uniform(0.15, 0.9))
        elif "wrong call" in story and thief is not None:
            self._call(played, child, t)
        elif "straighten" in story:
            self._search(played, child, t - 0.5)
            child.limb.touch(places[index := pick(rng, wrong)].xy, rng.uniform(0.5, 0.8), "grab", 1)
            self._push(index, child.limb.t + 0.1)
            child.limb.slide(rng.normal(0, 4, 2), 0.4)
        elif "nudge" in story:
            child.limb.touch((die := self._dice[0]).xy, 0.5, "point", 1)
            self._dice[0] = replace(die, xy=die.xy + 9, turn=die.turn + 0.3)
            self.props.swap(die, self._dice[0], child.limb.t + 0.1)
            child.limb.slide(np.full(2, 8), 0.2)
        elif "stack moved in play" in story:
            self._move_stack(child, t - 0.5)
        else:
            return t - _STILL_OUT_S
        over = child.limb.t
        child.limb.leave()
        return over

    def _win(self, played: Round, winner: Child, rival: Child | None, thief: int, t: float) -> None:
        rng, story, limb = self._rng, played.story, winner.limb
        if "no slap" in story and not rival:
            self._search(played, winner, t - 0.5)
            winner.handle(self.table.places[thief].xy)
        else:
            self._slap(played, winner, thief, t, "point" if "fingertip" in story else "flat")
            limb.stay(0.04 if "snatch" in story and not rival else pick(rng, [0.25, 0.5, 1.1]) * rng.uniform(0.8, 1.2))
        if rival:
            after_s = rng.uniform(0.02, 0.12) if "race" in story else rng.uniform(0.15, 0.4)
            self._slap(played, rival, thief, played.slaps[-1].t + after_s, on_mm=20)
            rival.limb.stay(rng.uniform(0.2, 0.5))
            rival.limb.leave()
            limb.wait_until(rival.limb.t)
        card, self._gap = self.table.places[thief], thief
        assert isinstance(card, Card)
        self.props.lift(card, limb.t)
        self._to_pile(winner, card)

    def _slap(self, played: Round, child: Child, index: int, t: float, pose: str = "flat", on_mm: float = 0) -> None:
        rng, limb, seconds = self._rng, child.limb, child.pace * self._rng.uniform(0.17, 0.38)
        self._search(played, child, t - seconds)
        press = 1 if pose == "point" else rng.uniform(0.25, 0.95) * (rng.random() < child.by_fingers)
        limb.slap(self.table.places[index].xy + rng.normal(0, 3.5, 2), seconds, pose, press, on_mm)
        played.slaps.append(Slap(limb.t, child.name, index, index == played.verdict.thief))
        if "push" in played.story and not on_mm:
            pushed = (index + pick(rng, [-1, 0, 1])) % len(self.table.places)
            self._push(pushed, limb.t)
            limb.slide(rng.normal(0, 3, 2), 0.07)

    def _push(self, index: int, t: float) -> None:
        if isinstance(old := self.table.places[index], Card):
            new = replace(old, xy=old.xy * (1 + self._rng.normal(0, 0.025)), turn=old.turn + self._rng.normal(0, 0.12))
            self.table.places[index] = new
            self.props.swap(old, new, t)

    def _call(self, played: Round, child: Child, t: float) -> None:
        rng, limb, high = self._rng, child.limb, self._stack.pile * self.table.edition.tile_mm[2]
        self._search(played, child, t - 0.4)
        self.shouts.append(limb.t - rng.uniform(0, 1))
        if "gentle call" in played.story:
            child.handle(self._stack.xy, high)
        else:
            limb.slap(self._stack.xy + rng.normal(0, 5, 2), rng.uniform(0.2, 0.4), "flat", rng.uniform(0, 0.7), high)
        limb.stay(rng.uniform(0.15, 0.4))
        played.calls.append(Slap(limb.landings[-1].t, child.name, None, played.verdict.thief is None))

    def _throw(self, child: Child, dice: list[Die]) -> float:
        rng, limb = self._rng, child.limb
        limb.wait_until(self.seconds)
        for i, die in enumerate(self._dice):
            child.handle(die.xy, 10, rng.uniform(0.22, 0.4) + 0.2 * (i == 0))
            self.props.lift(die, limb.t)
        start, high = child.seat * self.table.reach_mm * rng.uniform(0.4, 0.9), rng.uniform(50, 120)
        limb.fly(start, high, 0.4, pick(rng, [child.grip, "fist"]))
        for _ in range(pick(rng, [0, 0, 2, 4])):
            limb.fly(start + rng.normal(0, 20, 2), high + rng.normal(0, 15), 0.11)
        limb.fly(start * 0.6, 0.7 * high, 0.15, "flat")
        flights = [Flight(die, start * 0.6, limb.t, limb.t + rng.uniform(0.5, 0.9)) for die in dice]
        limb.leave()
        for flight in flights:
            self.props.journeys.append(flight)
            self.props.lay(flight.die, flight.until)
        self._dice = dice
        return max(flight.until for flight in flights)

    def _draw(self, child: Child, is_there: bool = False) -> Card:
        if not is_there:
            child.handle(self._stack.xy, self._stack.pile * self.table.edition.tile_mm[2])
        old, card = self._stack, self.table.stack.pop()
        self._stack = replace(old, pile=old.pile - 1, turn=old.turn + self._rng.normal(0, 0.07))
        self.props.lift(old, child.limb.t)
        if self._stack.pile:
            self.props.lay(self._stack, child.limb.t)
        return card

    def _bring(self, child: Child, card: Card, seconds: float = 0.0) -> None:
        """The card is in the child's hand, and ends up where it says that it lies."""
        since = child.limb.t
        child.handle(card.xy, 0, seconds)
        self.props.journeys.append(Carry(card, child.limb, since, child.limb.landings[-1].t))
        self.props.lay(card, child.limb.landings[-1].t)
        child.limb.leave()

    def _to_pile(self, child: Child, card: Card) -> None:
        rng, edition = self._rng, self.table.edition
        xy, lift_mm = self._piles[child.name] + rng.normal(0, 5, 2), edition.tile_mm[2] * (self.scores[child.name] - 1)
        art = edition.back if self._lays_face_down else card.art
        self._bring(
            child, replace(card, art=art, xy=xy, turn=rng.uniform(0, 7), lift_mm=lift_mm), rng.uniform(0.35, 0.7)
        )

    def _refill(self, child: Child, t: float) -> float:
        assert self._gap is not None
        rng, old = self._rng, self.table.places[self._gap]
        child.limb.wait_until(t)
        xy, turn = old.xy + rng.normal(0, 2.5, 2), old.turn + rng.normal(0, 0.08)
        self.table.places[self._gap] = new = replace(self._draw(child), xy=xy, turn=turn)
        self._gap = None
        self._bring(child, new)
        return child.limb.t

    def _move_stack(self, child: Child, t: float) -> None:
        child.limb.wait_until(t)
        child.handle(self._stack.xy, self._stack.pile * self.table.edition.tile_mm[2])
        self.props.lift(self._stack, child.limb.t)
        self._stack = replace(self._stack, xy=self._free_spot(), turn=self._rng.uniform(0, 7))
        self._bring(child, self._stack)

    def _pile_spot(self, child: Child) -> Array:
        aside = np.array([-child.seat[1], child.seat[0]]) * self._rng.normal(0, 40)
        return child.seat * (self.table.reach_mm + self._side * self._rng.uniform(2, 5)) + aside

    def _free_spot(self, least: float = 1.9, most: float = 2.8) -> Array:
        """So many tile sides beside the ring: in view with room for a hand, and clear of piles and resting hands."""
        angles = self._rng.uniform(0, 2 * np.pi, 120)
        beside = self._side * self._rng.uniform(least, most, (len(angles), 1))
        spots = np.c_[np.cos(angles), np.sin(angles)] * (self.table.reach_mm + beside)
        taken = [*self._piles.values(), *(limb.home_mm[:2] for limb in self.limbs)]
        taken += [self._stack.xy] if self.props.stays else []
        clear = np.linalg.norm(spots[:, None] - taken, axis=2).min(1) / self._side
        off_ring = (
            np.linalg.norm(spots[:, None] - [place.xy for place in self.table.places], axis=2).min(1) / self._side
        )
        return spots[np.minimum.reduce([self._room(spots) / 1.5, clear / 3, off_ring / least]).clip(max=1).argmax()]
