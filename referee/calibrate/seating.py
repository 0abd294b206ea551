"""The players' hands before a game: where each comes from, how large it is, and when it comes down."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from referee.arrays import Array
from referee.sources.frames import Frame
from referee.table.reading import Reading
from referee.tracking.contacts import Contacts
from referee.tracking.cues import palm_of
from referee.tracking.events import Contact
from referee.tracking.learned import Learned
from referee.tracking.motion import Motion
from referee.tracking.seats import hours_apart, seat_of
from referee.vision.hands.arms import Hand

SEAT_WIDTH_H = 0.9  # hours; arms from seats that are nearer cannot be told apart
_REST_S, _REST_SHARE = 0.8, 0.7  # for so long a hand lies still, and is seen in this share of the frames
_STILL = 0.4  # tile sides
_RIM = 0.6  # tile sides beyond the middles of the ring's places; elbows and waiting hands lie farther out
_KEPT_S = 3.0


@dataclass(frozen=True)
class Visit:
    """A hand that is seen in the ring."""

    t: float
    hour: float
    palm: float  # its width in tile sides
    knuckles: Array  # on the table


class HandWatch:
    """Follows the hands with the game's own stages, on the camera's thread. Any thread may ask about them."""

    def __init__(self) -> None:
        self.table: Reading | None = None  # with a ring; nothing is told until it is given
        self.contacts: tuple[Contact, ...] = ()  # the latest in the ring
        self._history: tuple[tuple[float, list[Visit]], ...] = ()
        self._view: tuple[int, tuple[int, int]] | None = None
        self._motion, self._contacts = Motion(), Contacts(Learned())

    @property
    def t(self) -> float:
        return self._history[-1][0] if self._history else 0.0

    def update(self, frame: Frame) -> None:
        if (view := (frame.steadying.view, frame.size_wh)) != self._view:
            self._view, self._motion = view, Motion()
            self._contacts.begin_view()
        if not frame.steadying.is_held or (table := self.table) is None:
            return
        moment, since = self._motion.update(frame), frame.t - _KEPT_S
        told = (*self.contacts, *self._contacts.update(moment, table, wants_fingers=False))
        latest = {one.number: one for one in told}.values()
        self.contacts = tuple(one for one in latest if one.t > since and _is_in_ring(one.tip, table))
        visits = [visit for hand in moment.people.hands if (visit := _visit(frame.t, hand, table))]
        self._history = (*(seen for seen in self._history if seen[0] > since), (frame.t, visits))

    def close(self) -> None:
        """Nothing is held open."""

    def visits(self, since: float) -> list[Visit]:
        return [visit for t, visits in self._history if t >= since for visit in visits]

    def resting(self, taken: Collection[float] = ()) -> Visit | None:
        """The hand that lies still in the ring, if it is the only one there that comes from none of these seats."""
        times = [t for t, _ in self._history]
        if not (earlier := [t for t in times if t <= times[-1] - _REST_S]):
            return None
        visits = self.visits(earlier[-1])
        visits = [one for one in visits if all(hours_apart(one.hour, hour) >= SEAT_WIDTH_H for hour in taken)]
        if len(visits) < _REST_SHARE * (len(times) - len(earlier) + 1):
            return None
        places = np.array([one.knuckles for one in visits])
        if np.linalg.norm(places - np.median(places, axis=0), axis=1).max() > _STILL:
            return None
        usual = min(visits, key=lambda one: sum(hours_apart(one.hour, other.hour) for other in visits))
        return replace(usual, hour=round(usual.hour, 1) or 12.0, palm=median(one.palm for one in visits))


def _visit(t: float, hand: Hand, table: Reading) -> Visit | None:
    hour = seat_of(hand.knuckles, hand.way, table)
    if hour is None or table.plane is None or not _is_in_ring(hand.tip, table):
        return None
    return Visit(t, hour, palm_of(hand, table.plane), table.plane.on_table(hand.knuckles)[0])


def _is_in_ring(point_px: Array, table: Reading) -> bool:
    if table.plane is None:
        return False
    places = table.plane.on_table(np.array([seen.standing_at for seen in table.ring])).astype(np.float32)
    x, y = table.plane.on_table(point_px)[0].tolist()
    return cv2.pointPolygonTest(places, (x, y), measureDist=True) > -_RIM
