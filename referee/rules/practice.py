"""Exercises: small rings dealt from a box, each laid so that one rule decides it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from random import Random

from referee.errors import RefereeError
from referee.rules.mistakes import Mistake, Topic, from_other_houses, mistake_of, next_thief, turned_round, without
from referee.rules.pieces import FeatureFace, GemFace, House, Piece, Place, StartFace, Subway, Switch, Thief, Way
from referee.rules.ring import HOUSES, STATIONS, Ring, Roll
from referee.rules.trail import Step, Verdict, solve

_THIEVES, _THIEVES_IN_LESSON, _FEWEST_THIEVES = 12, 9, 6  # few enough to be tapped on a phone
_LONGEST_IN_LESSON = 7  # steps of a trail
_DEALS = 400  # tries to find a ring that the topic decides
_WEIGHT_OF_A_MISTAKE = 3  # against 1 for each topic, so that one slip is practised and the rest is not forgotten


class Goal(StrEnum):
    """What is to be tapped. The lesson brings in one die after the other."""

    HOUSE = "house"
    FIRST_TILE = "first_tile"
    GEM = "gem"
    THIEF = "thief"


LESSON = (Topic.HOUSE, Topic.DIRECTION, Topic.GEM, Topic.FEATURE, Topic.VANISHED, Topic.SWITCH, Topic.SUBWAY)
_FIRST_GOALS = {Topic.HOUSE: Goal.HOUSE, Topic.DIRECTION: Goal.FIRST_TILE, Topic.GEM: Goal.GEM}


@dataclass(frozen=True)
class Exercise:
    topic: Topic
    goal: Goal
    ring: Ring
    roll: Roll

    @cached_property
    def _as_asked(self) -> Ring:
        """Every thief has whatever the goal does not ask about yet."""
        gems = {self.roll.gem} if self.goal == Goal.FIRST_TILE else set()
        features = set() if self.goal == Goal.THIEF else {self.roll.feature}
        places = (Thief(p.gems | gems, p.features | features) if isinstance(p, Thief) else p for p in self.ring.places)
        return Ring(tuple(places), self.ring.hands)

    @cached_property
    def verdict(self) -> Verdict:
        if self.goal == Goal.HOUSE:
            start = self.ring.places.index(House(self.roll.house))
            return Verdict("thief", start, (Step(start, "start", self.roll.gem),))
        return solve(self._as_asked, self.roll)

    def mistake(self, place: int | None) -> Mistake | None:
        """Of a tap on `place`, or with None of the call "Spurlos verschwunden!"."""
        if self.goal == Goal.HOUSE and place != self.verdict.thief:
            return Mistake(Topic.HOUSE, "not_the_house", self.roll.house)
        mistake = mistake_of(self._as_asked, self.roll, self.verdict, place)
        if mistake and self.goal == Goal.FIRST_TILE and mistake.topic not in (Topic.HOUSE, Topic.DIRECTION):
            return Mistake(Topic.DIRECTION, "not_the_first")
        return mistake

    def turns_on_its_topic(self) -> bool:
        """Whether someone who does not know the topic's rule would get it wrong."""
        ring, roll, verdict = self._as_asked, self.roll, self.verdict
        if verdict.status != "thief" or self.topic == Topic.VANISHED:
            return verdict.status == "vanished" and self.topic == Topic.VANISHED
        passed = [ring.places[step.place] for step in verdict.steps[:-1]]
        thieves = [place for place in passed if isinstance(place, Thief)]
        match self.topic:
            case Topic.HOUSE:
                return all(solve(ring, other).thief != verdict.thief for other in from_other_houses(ring, roll))
            case Topic.DIRECTION:
                return self._is_told_by(solve(ring, turned_round(roll)).thief)
            case Topic.GEM:
                return any(roll.feature in thief.features for thief in thieves)
            case Topic.FEATURE:
                return any(roll.gem in thief.gems for thief in thieves)
            case Topic.ORDER:
                return len(passed) > 2 and self._is_told_by(next_thief(ring, roll, verdict))
        kind = Switch if self.topic == Topic.SWITCH else Subway
        return solve(without(ring, kind), roll).thief != verdict.thief

    def _is_told_by(self, place: int | None) -> bool:
        """Whether a tap there is wrong for the exercise's topic and for no other reason."""
        mistake = None if place is None else mistake_of(self._as_asked, self.roll, self.verdict, place)
        return mistake is not None and mistake.topic == self.topic


class Deck:
    """The pieces of a box, twins included."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = pieces = list(pieces)
        faces = list(dict.fromkeys(pieces))
        self._thieves = [piece for piece in pieces if isinstance(piece, Thief)]
        self._houses = [piece for piece in faces if isinstance(piece, House)][:HOUSES]
        self._starts = [face for face in faces if isinstance(face, StartFace) and House(face.house) in self._houses]
        self._gems = [face.gem for face in faces if isinstance(face, GemFace)]
        self._features = [face.feature for face in faces if isinstance(face, FeatureFace)]
        self._special: dict[Topic, Sequence[Place]] = {
            Topic.SWITCH: [p for p in pieces if isinstance(p, Switch) and (p.to or len(self._gems) == 2)][:STATIONS],
            Topic.SUBWAY: [piece for piece in pieces if isinstance(piece, Subway)][:STATIONS],
        }
        if len(self._thieves) < _FEWEST_THIEVES or not (self._starts and self._gems and self._features):
            raise RefereeError(
                f"practice needs a box with {_FEWEST_THIEVES} thieves, a house and all three dice",
                de=f"zum Üben braucht das Spiel {_FEWEST_THIEVES} Diebe, ein Haus und alle drei Würfel",
            )

    @property
    def topics(self) -> list[Topic]:
        fewest = {Topic.SWITCH: 1, Topic.SUBWAY: 2}
        return [topic for topic in Topic if len(self._special.get(topic, ())) >= fewest.get(topic, 0)]

    @property
    def lesson(self) -> list[Topic]:
        return [topic for topic in LESSON if topic in self.topics]

    def deal(self, topic: Topic, rng: Random, in_lesson: bool = False) -> Exercise:
        """A box whose pieces allow no such ring gives an ordinary one."""
        goal = _FIRST_GOALS.get(topic, Goal.THIEF) if in_lesson else Goal.THIEF
        for _ in range(_DEALS):
            start = rng.choice(self._starts)
            roll = Roll(start.house, start.print, rng.choice(self._gems), rng.choice(self._features))
            ring = self._ring(topic, _THIEVES_IN_LESSON if in_lesson else _THIEVES, rng)
            exercise = Exercise(topic, goal, ring, roll)
            is_short = not in_lesson or topic == Topic.VANISHED or len(exercise.verdict.steps) <= _LONGEST_IN_LESSON
            if is_short and exercise.turns_on_its_topic():
                return exercise
        return replace(exercise, ring=self._ring(Topic.FEATURE, _THIEVES, rng))

    def _ring(self, topic: Topic, count: int, rng: Random) -> Ring:
        tiles: list[Place] = [*rng.sample(self._thieves, min(count, len(self._thieves))), *self._special.get(topic, ())]
        rng.shuffle(tiles)
        places: list[Place] = []
        for i, house in enumerate(houses := rng.sample(self._houses, len(self._houses))):
            places += [house, *tiles[i :: len(houses)]]
        ways: tuple[Way, ...] = ("cw", "ccw")
        return Ring(tuple(places), {house.colour: rng.choice(ways) for house in houses})


def next_topic(topics: Sequence[Topic], mistakes: Sequence[Topic], rng: Random) -> Topic:
    """Leans towards a child's recent mistakes."""
    return rng.choices(topics, [1 + _WEIGHT_OF_A_MISTAKE * mistakes.count(topic) for topic in topics])[0]
