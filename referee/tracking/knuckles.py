"""A touch detector that goes by how the knuckles move. It looks at no picture; lengths are in tile sides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.sources.frames import Frame
from referee.tracking.events import Touch
from referee.tracking.people import People
from referee.tracking.touches import moved
from referee.vision.hands.arms import Hand

_REST_S, _REST_RADIUS = 0.095, 0.16  # a hand has landed if it stays this long this near one point
_APPROACH, _APPROACH_SPEED = 0.7, 2.5  # and came this far, at least this fast
_DRIFT_SPEED = 1.2
_BOUNCE_SPEED = 5.0  # or if it arrives and leaves again this fast
_GLANCE_S = 0.075
_PILE_RADIUS = 1.0
_FASTEST = 70.0
_CLEAR_SCORE, _SWOOP, _SWOOP_SPEED = 0.5, 1.5, 8.0
_LOST_S, _MEMORY_S = 0.35, 0.7
_SLOWEST_REPORT_S = 0.25  # a snatch is known only once the hand is well on its way back


@dataclass
class _Track:
    times: list[float] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)
    landed_at: Array | None = None

    def add(self, t: float, hand: Hand) -> None:
        self.times.append(t)
        self.hands.append(hand)
        while self.times[0] < t - _MEMORY_S:
            del self.times[0], self.hands[0]

    def landing(self) -> Touch | None:
        times, points = np.array(self.times), np.array([hand.contact for hand in self.hands])
        if self.landed_at is not None:
            if np.hypot(*(points[-1] - self.landed_at)) > 2 * _APPROACH:
                self.landed_at, self.times, self.hands = None, self.times[-2:], self.hands[-2:]
            return None
        rest = _rest(times, points)
        stay = rest or _bounce(times, points, self.hands[-1].way)
        if stay is None or not (self._is_clear() or _has_swooped(times, points, stay.start)):
            return None
        return replace(
            self._landed(times, points, stay), is_glancing=bool(not rest and np.ptp(times[stay]) < _GLANCE_S)
        )

    def _is_clear(self) -> bool:
        return bool(np.median([hand.score for hand in self.hands[-5:]]) > _CLEAR_SCORE)

    def landing_under(self, top: Touch) -> Touch | None:
        """A hand that got there no later may have been covered before it was seen to rest."""
        times, points = np.array(self.times), np.array([hand.contact for hand in self.hands])
        is_there = np.linalg.norm(points - top.contact, axis=1) < _PILE_RADIUS
        early = np.flatnonzero(is_there & (times < top.t + 0.5 * top.frame_s))
        is_same_arm = self.hands[-1].way @ top.way > 0.9 * np.hypot(*top.way)
        if self.landed_at is not None or is_same_arm or not len(early) or not is_there[-1] or len(times) < 2:
            return None
        return self._landed(times, points, slice(early[0], early[-1] + 1))

    def _landed(self, times: Array, points: Array, stay: slice) -> Touch:
        hands = self.hands[stay]
        self.landed_at = np.median(points[stay], axis=0)
        way = np.sum([hand.way * hand.score for hand in hands], axis=0)
        frame_s = float(np.median(np.diff(times)))
        tip = np.median([hand.tip for hand in hands], axis=0)
        contact = tip if np.mean([hand.pointing for hand in hands]) > 0.5 else self.landed_at
        return Touch(float(times[stay][0]), contact, tip, way, frame_s)


def _rest(times: Array, points: Array) -> slice | None:
    away = np.linalg.norm(points - points[-2:].mean(0), axis=1)
    first = int(np.flatnonzero(away > _REST_RADIUS).max(initial=-1)) + 1
    if first == len(times) or times[-1] - times[first] < _REST_S:
        return None
    if np.hypot(*(points[-1] - points[first])) > _DRIFT_SPEED * (times[-1] - times[first]):
        return None
    # A hand first seen at rest has come in between two frames, or from under another hand.
    away = np.linalg.norm(points - points[first], axis=1)
    speeds = away[:first] / (times[first] - times[:first])
    came_fast = away[:first].max(initial=0) < _APPROACH or np.any(
        (away[:first] > _APPROACH) & (speeds > _APPROACH_SPEED)
    )
    return slice(first, None) if came_fast else None


def _has_swooped(times: Array, points: Array, landed: int) -> bool:
    """The model sees faint knuckles on a leaning head too, but a head never comes this far this fast."""
    away = np.linalg.norm(points[:landed] - points[landed], axis=1)
    return bool(np.any((away > _SWOOP) & (away > _SWOOP_SPEED * (times[landed] - times[:landed]))))


def _bounce(times: Array, points: Array, to_shoulder: Array) -> slice | None:
    """A snatch: in and straight out again, with hardly a frame between."""
    for turn in range(max(1, len(times) - 12), len(times) - 1):
        leaving, arriving = points[-1] - points[turn], points[turn] - points[:turn]
        near = np.flatnonzero(np.linalg.norm(points - points[turn], axis=1) < _REST_RADIUS)
        # At the picture's edge little of the way is in view; a short stop must then make up for it.
        has_stopped = times[near[-1]] - times[near[0]] > 0.03 and times[-1] - times[0] < 0.3
        way_in, way_out = (0.4, 0.4) if has_stopped else (2 * _APPROACH, _APPROACH)
        out, since = np.hypot(*leaving), times[-1] - times[turn]
        if len(near) < 2 and times[turn + 1] - times[turn - 1] < 0.09:
            continue  # with frames this close a touch would show twice; this arm only swung
        if out < way_out or since > 0.21 or out / since < _BOUNCE_SPEED or leaving @ to_shoulder < 0.3 * out:
            continue
        came = -arriving @ leaving / out
        fast = (came > way_in) & (came / (times[turn] - times[:turn]) > _BOUNCE_SPEED)
        straight = came > 0.8 * np.linalg.norm(arriving, axis=1)
        if (-points @ leaving).argmax() == turn and (fast & straight).any():
            return slice(near[0], near[-1] + 1)
    return None


class KnuckleDetector:
    """Follows each hand from frame to frame."""

    def __init__(self) -> None:
        self._tracks: list[_Track] = []

    @property
    def delay_s(self) -> float:
        return _SLOWEST_REPORT_S if any(track.landed_at is None for track in self._tracks) else 0.0

    def update(self, frame: Frame, people: People, plane: Plane) -> list[Touch]:
        on_table = [
            replace(hand, contact=plane.on_table(hand.contact)[0], tip=plane.on_table(hand.tip)[0])
            for hand in people.hands
        ]
        return [moved(touch, np.linalg.inv(plane.to_table)) for touch in self._follow(frame.t, on_table)]

    def _follow(self, t: float, hands: Sequence[Hand]) -> list[Touch]:
        self._tracks = [
            track
            for track in self._tracks
            if t - track.times[-1] < (_LOST_S if track.landed_at is None else 3 * _LOST_S)
        ]
        pairs = sorted(
            (cost, i, j)
            for i, track in enumerate(self._tracks)
            for j, hand in enumerate(hands)
            if (cost := _mismatch(track, t, hand)) is not None
        )
        matched: dict[int, _Track] = {}
        for _, i, j in pairs:
            if j not in matched and all(track is not self._tracks[i] for track in matched.values()):
                matched[j] = self._tracks[i]
        landings = []
        for j, hand in enumerate(hands):
            if j not in matched:
                matched[j] = _Track()
                self._tracks.append(matched[j])
            matched[j].add(t, hand)
            if len(matched[j].times) > 1 and (landing := matched[j].landing()):
                landings.append(landing)
        landings += [under for top in landings for track in self._tracks if (under := track.landing_under(top))]
        return sorted(landings, key=lambda landing: landing.t)


def _mismatch(track: _Track, t: float, hand: Hand) -> float | None:
    last = track.hands[-1]
    distance, alike = float(np.hypot(*(hand.contact - last.contact))), float(hand.way @ last.way)
    if alike < 0.7 or distance > 1.5 + _FASTEST * (t - track.times[-1]):
        return None
    return distance + 25 * (1 - alike)
