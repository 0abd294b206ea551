"""A made-up table in tile sides, and a session that is told of it by events. No pictures."""

from dataclasses import replace
from itertools import count

import numpy as np

from referee import Ring, Roll
from referee.box.box import Box
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.play.session import Session, Setup
from referee.rules.moves import Choice, Undo
from referee.rules.pieces import Unknown
from referee.rules.players import Player
from referee.table.reading import Observation, Reading
from referee.table.ruling import faces_of
from referee.tracking.events import Contact, DiceRested, FrameSeen, TableRead
from referee.vision.form import Form

DOWN, UP, LEFT = np.array([0.0, 1]), np.array([0.0, -1]), np.array([-1.0, 0])
ANNA, BEN = DOWN, UP  # the ways to their shoulders
PLAYERS = [Player("Anna", 6), Player("Ben", 12)]
_NUMBERS = count()
GENTLE, IN_DOUBT, IN_THE_AIR = (
    {"slap": 0.01},
    {"touch": 0.9, "slap": 0.9, "has_left": True},
    {"touch": 0.1, "slap": 0.1},
)


def contact(t, knuckles, tip, way, **more):
    """A sure slap, unless said otherwise."""
    hour = np.arctan2(way[0], -way[1]) * 6 / np.pi % 12
    sure = Contact(next(_NUMBERS), t, 1.0, 1.0, np.array(knuckles), np.array(tip), way, hour, t + 0.1, is_final=True)
    return replace(sure, **{"within_s": 1 / 30} | more)


def without(reading, index):
    return reading.with_place(index, replace(reading.ring[index], piece=Unknown(), form=Form.GAP))


def dice(roll="green,hand,red,cap", shift=(0, 0, 0)):
    faces = faces_of(Roll.parse(roll))
    return tuple(
        Observation(face, Outline(np.array([i - 1.0, shift[i]]), np.eye(2) * 0.2), Form.DIE)
        for i, face in enumerate(faces)
    )


def table(places="thief:blue:cap thief:red:cap", roll="green,hand,red,cap"):
    """A ring of twelve, with place 0 the house. Unless given otherwise, the thief is at place 2."""
    pieces = Ring.parse(f"house:green {places}" + " thief:blue" * 9).places
    angles = np.arange(12) * np.pi / 6
    centres = np.c_[np.cos(angles), np.sin(angles)] * 2.4
    forms = [{"house": Form.HOUSE, "unknown": Form.GAP}.get(piece.kind, Form.TILE) for piece in pieces]
    ring = tuple(
        Observation(p, Outline(at, np.eye(2) / 2), form) for p, at, form in zip(pieces, centres, forms, strict=True)
    )
    return Reading((10, 10), ring, dice(roll), hands={"green": "cw"}, plane=Plane(np.eye(3), np.zeros(2)))


class Sitting:
    """Each action takes a second, unless it is given a time."""

    def __init__(self, players=PLAYERS, **setup):
        self.events, self.reading = [], table()
        self._open(Setup(Box(()), "en", players, **setup))

    def _open(self, setup):
        self.session, self.t = Session(setup), 0.0
        self.session.listeners.append(self.events.append)

    def restart(self):
        self.session.close()
        self._open(Setup(Box(()), "en", resume=self.session.log.folder))

    def do(self, *items, t=None):
        self.t = self.t + 1 if t is None else t
        self.session.apply(FrameSeen(self.t), *items)
        return self

    def throw(self, reading=None):
        self.reading = reading or table()
        return self.do(DiceRested(self.t + 0.9, self.reading, None), TableRead(self.t + 1, self.reading, None))

    def see(self, reading, **more):
        return self.do(TableRead(self.t + 1, reading, None, **more))

    def touch(self, t, place, way, **more):
        at = np.mean([self.reading.ring[i].outline.centre for i in np.atleast_1d(place)], axis=0)
        return contact(t, at, at, way, **more)

    def slap(self, place, way, **more):
        return self.do(self.touch(self.t + 0.9, place, way, **more))

    def tie(self, place):
        return self.do(self.touch(self.t + 0.9, place, ANNA), self.touch(self.t + 0.9, place, BEN))

    def lose(self, place):
        """Its tile is seen to have gone, twice."""
        return self.see(without(self.reading, place)).see(without(self.reading, place))

    def carry_off(self, place, way):
        return self.slap(place, way, **GENTLE, has_left=True).lose(place)

    def undo(self):
        return self.do(Undo(self.view.undo.number))

    def choose(self, player, correct=True):
        return self.do(Choice(self.view.question.round, self.view.question.step, player, correct))

    @property
    def view(self):
        return self.session.view()

    @property
    def scores(self):
        return tuple(self.view.scores.values())

    @property
    def out(self):
        return [player.name for player in self.view.players if player.is_out]

    @property
    def thrower(self):
        return next(player.name for player in self.view.players if player.throws)

    def said(self, name):
        return [
            (e["player"], e["correct"]) if "player" in e else e["status"] for e in self.events if e["event"] == name
        ]
