"""What a hand that came down was aimed at. No pictures; lengths are in tile sides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.table.reading import Reading
from referee.tracking.events import Contact
from referee.tracking.seats import under
from referee.vision.form import Form
from referee.vision.hands.landmarks import Pose

_ALONG = np.linspace(0, 1, 9)  # shares of the way from the knuckles to the fingertips
_FLAT_HAND = np.array([0.42, *[0.58 / 8] * 8])  # how often it aims with each of them
_CURLED_REACH = 1.3  # a hand that reaches farther from its knuckles lies flat, whatever its pose seemed
_SCATTER, _SLIP_SCATTER, _SLIPS = 0.25, 0.55, 0.02  # of a hand round its aim: as a rule, and for this share of hands
_STACK_SCATTER = 1.6  # times as much: a stack is tall, and has no neighbour to keep clear of
_KNUCKLE_HEIGHT, _TIP_HEIGHT = 0.3, 0.22
_THIEF_ODDS = 7.0  # players aim at the thief far more often than at his neighbour
_BARE_TABLE = (0.012, 0.001)  # how well the bare table explains a gentle touch, and a slap
_HOUSE = (0.1, 0.01)  # the odds that a gentle touch, and a slap, is meant for a house and not for a tile


@dataclass(frozen=True)
class Aim:
    """How well each thing explains where the hand lies."""

    places: Array  # of the ring; 0 for a house
    stack: float
    rest: float  # a die, a house or the bare table

    def chances(self, thief: int | None) -> tuple[Array, float]:
        """For each place, and for the stack."""
        odds = np.where(np.arange(len(self.places)) == thief, _THIEF_ODDS, 1.0) * self.places
        total = odds.sum() + self.stack + self.rest
        return odds / total, float(self.stack / total)


def aim_of(contact: Contact, reading: Reading, stack_px: Sequence[Array] = ()) -> Aim | None:
    """`stack_px` are the spots where the stack may lie."""
    plane = reading.plane
    if plane is None or not reading.ring:
        return None
    slap = contact.slap / max(contact.touch, 1e-6)
    things = plane.on_table(np.array([seen.standing_at for seen in (*reading.ring, *reading.dice)]))
    places, dice = np.split(_fit(contact, plane, things, 1), [len(reading.ring)])
    is_tile = np.array([seen.form != Form.HOUSE for seen in reading.ring])
    stack = _fit(contact, plane, plane.on_table(np.array(stack_px)), _STACK_SCATTER).max() if stack_px else 0
    houses = np.interp(slap, (0, 1), _HOUSE) * places[~is_tile].sum()
    rest = np.interp(slap, (0, 1), _BARE_TABLE) + (1 - slap) * dice.sum() + houses
    return Aim(places * is_tile, float(stack), float(rest))


def _fit(contact: Contact, plane: Plane, targets: Array, looseness: float) -> Array:
    """Where the two hand models disagree on the fingertips, either may be right."""
    knuckles, fits = under(plane, contact.knuckles, _KNUCKLE_HEIGHT), []
    looseness = math.hypot(looseness, contact.doubt_px / plane.tile_px(contact.knuckles)[0] / _SCATTER)
    for tip in (under(plane, at, _TIP_HEIGHT) for at in (contact.tip, contact.other_tip) if at is not None):
        palm = tip if contact.pose is Pose.POINTING else knuckles
        is_curled = contact.pose is Pose.GRIPPING and np.hypot(*(tip - knuckles)) < _CURLED_REACH
        away = np.linalg.norm(targets[:, None] - (palm + _ALONG[:, None] * (tip - palm)), axis=2) / looseness
        fit = np.exp(-0.5 * (away / _SCATTER) ** 2) + _SLIPS * np.exp(-0.5 * (away / _SLIP_SCATTER) ** 2)
        fits.append(fit @ ((_FLAT_HAND + _FLAT_HAND[::-1]) / 2 if is_curled else _FLAT_HAND))
    return np.asarray(np.mean(fits, axis=0))
