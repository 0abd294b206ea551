"""What lies, rolls or is carried on the table at any moment."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np

from referee.arrays import Array
from scripts.synth.play.limb import Limb
from scripts.synth.play.puppet import DOWN_MM
from scripts.synth.things import Card, Die, Thing


@dataclass
class Stay:
    thing: Thing
    since: float
    until: float = math.inf


@dataclass(frozen=True)
class Flight:
    die: Die
    start: Array
    since: float
    until: float

    def at(self, t: float) -> Die:
        left = (self.until - t) / (self.until - self.since)
        shown = int(left * 9) % 5
        faces = self.die.faces[shown:] + self.die.faces[:shown]
        xy = self.die.xy + (self.start - self.die.xy) * left**1.6
        return replace(
            self.die, xy=xy, turn=self.die.turn + 9 * left**1.4, faces=faces, lift_mm=25 * left * abs(np.sin(9 * left))
        )


@dataclass(frozen=True)
class Carry:
    card: Card
    limb: Limb
    since: float
    until: float

    def at(self, t: float) -> Card:
        under = (self.limb.fingertips_at(t) + self.limb.at(t).knuckles_mm) / 2
        return replace(self.card, xy=under[:2], lift_mm=max(0.0, under[2] - DOWN_MM))


@dataclass
class Props:
    stays: list[Stay] = field(default_factory=list)
    journeys: list[Flight | Carry] = field(default_factory=list)

    def lay(self, thing: Thing, t: float) -> None:
        self.stays.append(Stay(thing, t))

    def lift(self, thing: Thing, t: float) -> None:
        next(stay for stay in self.stays if stay.thing is thing).until = t

    def swap(self, old: Thing, new: Thing, t: float) -> None:
        self.lift(old, t)
        self.lay(new, t)

    def lying_at(self, t: float) -> tuple[int, ...]:
        """The numbers of the stays."""
        return tuple(i for i, stay in enumerate(self.stays) if stay.since <= t < stay.until)

    def moving_at(self, t: float) -> list[Thing]:
        return [journey.at(t) for journey in self.journeys if journey.since <= t < journey.until]
