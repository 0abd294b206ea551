"""A touch detector that goes by how a hand moves and stops. It looks at no picture; lengths are in tile sides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.sources.frames import Frame
from referee.tracking.events import Touch
from referee.tracking.people import People
from referee.tracking.piles import PILE_RADIUS, RecentHands, is_same_arm, overlap
from referee.tracking.touches import moved
from referee.vision.hands.arms import CLEAR_SCORE, SHARP_SCORE, Hand
from referee.vision.hands.landmarks import Pose

_REST_S, _REST_RADIUS = 0.095, 0.16  # a hand has landed if it stays this long this near one point
_APPROACH, _APPROACH_SPEED = 0.7, 2.5  # and came this far, at least this fast
# A landing is a sudden loss of speed. So after a slap some sliding is allowed, and after creeping up next to none.
_DRIFT_SHARE, _DRIFT_SPEEDS, _ARRIVAL_S = 0.25, (0.2, 1.2), 0.25
_PAUSE_SHARE, _PAUSE_SPEED = 0.3, 4.0  # fingers that pick something up slow down to this, and never quite stop
_BOUNCE_SPEED = 5.0  # a snatch arrives and leaves again this fast
_GLANCE_S = 0.075
_IMPACT_S, _REACH_S = 0.09, 0.6  # before landing: where a hand brakes if it does, and where it is fastest
_HOVERING_SHARE = 0.1  # of its top speed
_BRAKING_S = 0.067  # a frame of a slow camera; over less, a fast one would measure its jitter
_SLAP_SPEED = 25.0  # about a metre a second; a hand that was never this fast has little to brake
_MOST_JITTER = 1.0  # knuckles that are seen sharply do not jump this far by mistake
_MOST_REPEATED_JITTER = 0.4  # nor this far after a jump in much the same way
_ALIKE_SHARE, _SAME_WAY = 0.5, 0.87  # that one is at least this share as long, and this is the cosine between them
_EDGE = 0.2  # of the picture, from the fingertips; a hand that reaches out of it seems to stop dead there
_SHORTEST_FINGER = 0.5  # of a child's flat hand, as the model sees it
_FASTEST = 70.0
_SWOOP, _SWOOP_SPEED = 1.5, 8.0
_LOST_S, _MEMORY_S = 0.35, 1.5
_SLOWEST_REPORT_S = 0.25  # a snatch is known only once the hand is well on its way back


@dataclass
class _Track:
    times: list[float] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)
    path: list[Array] = field(default_factory=list)  # the sum of its steps, which is steadier than the knuckles
    landed_at: Array | None = None  # on the path
    _landed_t: float | None = None  # when it last did
    entry: tuple[float, Array] | None = None  # the frame before its first, and the least step that it has made since

    def add(self, t: float, hand: Hand, was_just_seen: bool) -> None:
        if self.hands:
            self.path.append(self.path[-1] + self._step_to(hand, was_just_seen))
        else:
            self.path.append(hand.contact)
        self.times.append(t)
        self.hands.append(hand)
        self._forget(int(np.searchsorted(self.times, t - _MEMORY_S)))

    def _step_to(self, hand: Hand, was_just_seen: bool) -> Array:
        """The flow is steadier than the knuckles, but under a fast hand or beside a finger it may follow the table."""
        before = self.hands[-1]
        jump = hand.contact - before.contact
        if hand.step is None or not was_just_seen:
            return jump
        is_flying = self.landed_at is None and min(before.score, hand.score) > SHARP_SCORE
        last_jump = before.contact - self.hands[-2].contact if len(self.hands) > 1 else np.zeros(2)
        length, last_length = np.hypot(*jump), np.hypot(*last_jump)
        is_repeated = last_length > _ALIKE_SHARE * length and jump @ last_jump > _SAME_WAY * length * last_length
        jitter = _MOST_REPEATED_JITTER if is_repeated else _MOST_JITTER
        return jump if is_flying and np.hypot(*(hand.step - jump)) > jitter else hand.step

    def _forget(self, count: int) -> None:
        del self.times[:count], self.hands[:count], self.path[:count]
        self.entry = None if count else self.entry

    def landing(self) -> Touch | None:
        times, points = np.array(self.times), np.array(self.path)
        if self.landed_at is not None:
            away = np.linalg.norm(points - self.landed_at, axis=1)
            if away[-1] <= _APPROACH:
                return None
            self.landed_at = None
            self._forget(int(np.flatnonzero(away < 2 * _REST_RADIUS).max(initial=0)))
            return None
        is_clear = self._is_clear()
        rest = _rest(times, points, self._landed_t is None and self._shows_fingers())
        if rest and _glides(self.hands[rest]):
            return None
        stay = rest or _bounce(times, points, self.hands[-1].way) or (_pause(times, points) if is_clear else None)
        if stay is None or not (is_clear or _has_swooped(times, points, stay.start)):
            return None
        was_still = np.linalg.norm(points[stay] - points[stay][-1], axis=1) < _REST_RADIUS
        return replace(self._landed(stay), is_glancing=bool(not rest and np.ptp(times[stay][was_still]) < _GLANCE_S))

    def snatch_out_of_view(self, t: float) -> Touch | None:
        """At the picture's edge a hand is seen for a frame or two. Before and after, even its fingers were away."""
        if self._landed_t is not None or len(self.times) < 2 or not self._is_clear():
            return None
        first, last = self.hands[0], self.hands[-1]
        times = np.array([2 * self.times[0] - self.times[1], *self.times, t])
        points = np.array(
            [self.path[0] + first.contact - first.tip, *self.path, self.path[-1] + last.contact - last.tip]
        )
        stay = _bounce(times, points, last.way)
        if stay is None or stay.start == 0:
            return None
        return replace(self._landed(slice(stay.start - 1, stay.stop - 1)), is_glancing=True)

    def _shows_fingers(self) -> bool:
        return bool(np.median([np.hypot(*(hand.tip - hand.contact)) for hand in self.hands[-4:]]) > _SHORTEST_FINGER)

    def _is_clear(self) -> bool:
        return bool(np.median([hand.score for hand in self.hands[-8:]]) > CLEAR_SCORE)

    def landing_under(self, top: Touch) -> Touch | None:
        """A hand that got there no later may have been covered before it was seen to rest."""
        times, points = np.array(self.times), np.array([hand.contact for hand in self.hands])
        is_there = np.array([overlap(hand, top) for hand in self.hands])
        is_there &= np.linalg.norm(points - points[-1], axis=1) < PILE_RADIUS
        early = np.flatnonzero(is_there & (times < top.t + 0.5 * top.frame_s) & (times > top.t - _LOST_S))
        has_landed = self.landed_at is not None or (self._landed_t is not None and top.t - self._landed_t < _LOST_S)
        if (
            has_landed
            or is_same_arm(self.hands[-1].way, top.way)
            or not len(early)
            or not is_there[-1]
            or len(times) < 2
        ):
            return None
        return self._landed(slice(early[0], early[-1] + 1))

    def _landed(self, stay: slice) -> Touch:
        hands, times, points = self.hands[stay], np.array(self.times), np.array(self.path)
        self.landed_at, self._landed_t = np.median(points[stay], axis=0), self.times[stay.start]
        knuckles, tip = np.median([(hand.contact, hand.tip) for hand in hands], axis=0)
        way = np.sum([hand.way * hand.score for hand in hands], axis=0)
        pose = Pose.POINTING if np.mean([hand.pointing for hand in hands]) > 0.5 else None
        frame_s = float(np.median(np.diff(times)))
        touch = Touch(self._landed_t, knuckles, tip, way, frame_s, pose=pose, impact=self._impact_at(stay.start))
        braking = _braking(*self._since_entry(), self._landed_t)
        return replace(touch, braking=braking, approach_s=_approach_s(times, points, stay.start))

    def _since_entry(self) -> tuple[Array, Array]:
        """Near the picture's edge a slap comes in between two frames."""
        if self.entry is None:
            return np.array(self.times), np.array(self.path)
        t, step = self.entry
        return np.array([t, *self.times]), np.array([self.path[0] - step, *self.path])

    def _impact_at(self, landed: int) -> float:
        """Steps that were seen are more exact than the entry."""
        if self.entry is None or self.times[landed] - self.times[0] >= _IMPACT_S:
            return _impact(np.array(self.times), np.array(self.path), landed)
        return _impact(*self._since_entry(), landed + 1)


def _glides(hands: Sequence[Hand]) -> bool:
    """The flow may stick to the tiles under a hand that comes in. Jitter does not go on in a straight line."""
    middles = np.array([(hand.contact + hand.tip) / 2 for hand in hands])
    steps, way = np.linalg.norm(np.diff(middles, axis=0), axis=1), float(np.hypot(*(middles[-1] - middles[0])))
    is_steady = len(steps) > 1 and steps.min() > _ALIKE_SHARE * steps.max() and way > _SAME_WAY * steps.sum()
    return bool(is_steady and way > _MOST_REPEATED_JITTER and min(hand.score for hand in hands) > SHARP_SCORE)


def _speeds(times: Array, points: Array) -> Array:
    """Of the step after each point."""
    return np.linalg.norm(np.diff(points, axis=0), axis=1) / np.diff(times)


def _impact(times: Array, points: Array, landed: int) -> float:
    """Its speed over the last moment, as a share of its top speed. The last step is partly spent at rest."""
    speeds, before_s = _speeds(times, points)[:landed], times[landed] - times[1 : landed + 1]
    lost = max(0, -np.diff(speeds[-2:]).sum())  # in that step, which after a dropped frame is all of the last moment
    return float(speeds[before_s < _IMPACT_S].max(initial=lost) / speeds[before_s < _REACH_S].max(initial=_SLAP_SPEED))


def _braking(times: Array, points: Array, landed_t: float) -> float:
    """The most speed that it lost in a short while round its landing, over that while."""
    speeds, middles = _speeds(times, points), (times[1:] + times[:-1]) / 2
    apart_s = middles - middles[:, None]
    is_pair = (apart_s > 0) & (np.abs(middles - landed_t) < _IMPACT_S)
    return float(((speeds[:, None] - speeds) / np.maximum(apart_s, _BRAKING_S))[is_pair].max(initial=0))


def _approach_s(times: Array, points: Array, landed: int) -> float:
    """Since it set out: a hand may hover in view for long, and then slap."""
    if not landed:
        return 0.0
    speeds = _speeds(times, points)[:landed]
    hovering = np.flatnonzero(speeds[: speeds.argmax()] < _HOVERING_SHARE * speeds.max())
    return float(times[landed] - times[hovering.max(initial=-1) + 1])


def _arrival_speed(times: Array, points: Array, landed: int) -> float:
    """The fastest that it has closed in on a point, from some moment shortly before."""
    since = times[landed] - times[:landed]
    speeds = np.linalg.norm(points[:landed] - points[landed], axis=1) / since
    return float(speeds[since <= max(_ARRIVAL_S, since[-1])].max()) if landed else np.inf


def _has_come(times: Array, points: Array, landed: int) -> bool:
    """Over a distance and at some speed, which a slow pass lacks."""
    away = np.linalg.norm(points[:landed] - points[landed], axis=1)
    later = np.searchsorted(-np.maximum.accumulate(away[::-1])[::-1], _APPROACH - away)
    later = np.minimum(later, landed)  # for each point, when the hand had closed in by _APPROACH
    came = np.linalg.norm(points[:landed] - points[later], axis=1)
    return bool(np.any((away > _APPROACH) & (came > _APPROACH_SPEED * (times[later] - times[:landed]))))


def _rest(times: Array, points: Array, may_appear: bool) -> slice | None:
    away = np.linalg.norm(points - points[-2:].mean(0), axis=1)
    near = int(np.flatnonzero(away > _REST_RADIUS).max(initial=-1)) + 1
    first = int(np.searchsorted(times, times[-1] - _REST_S, side="right")) - 1
    if first < near:
        return None
    drift = np.clip(_DRIFT_SHARE * _arrival_speed(times, points, first), *_DRIFT_SPEEDS)
    if np.hypot(*(points[-1] - points[first])) > drift * (times[-1] - times[first]):
        return None
    # A hand first seen at rest has come in between two frames, or from under another hand. Or it is a sleeve.
    has_appeared = may_appear and away.max() < _APPROACH and times[first] - times[0] < _LOST_S
    if not (has_appeared or _has_come(times, points, first)):
        return None
    return slice(first - 1 if first > near and away[first - 1] < _REST_RADIUS / 2 else first, None)


def _pause(times: Array, points: Array) -> slice | None:
    """A moment at a fraction of the speed before or after it. It is known only once the hand has sped up again."""
    last = len(times) - 2
    first = int(np.searchsorted(times, times[last] - _REST_S, side="right")) - 1
    if first < 1:
        return None
    speeds = _speeds(times, points)
    speed = float(np.average(speeds[first:last], weights=np.diff(times)[first:last]))
    after_arriving = min(_PAUSE_SPEED, _PAUSE_SHARE * _arrival_speed(times, points, first))
    is_slow = speed < max(after_arriving, min(_DRIFT_SPEEDS[1], _PAUSE_SHARE * speeds[-1]))
    has_left = speeds[-1] > max(_APPROACH_SPEED, speed, speeds[first])
    return slice(first, last + 1) if is_slow and has_left and _has_come(times, points, first) else None


def _has_swooped(times: Array, points: Array, landed: int) -> bool:
    """The model sees faint knuckles on a leaning head too, but a head never comes this far this fast."""
    away = np.linalg.norm(points[:landed] - points[landed], axis=1)
    starts = np.flatnonzero((away > _SWOOP) & (away > _SWOOP_SPEED * (times[landed] - times[:landed])))
    # Faint knuckles also jump from one end of a sleeve to the other. A hand is seen on its way.
    return any(np.any(np.abs(away[start + 1 :] / away[start] - 0.5) < 0.35) for start in starts)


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
        if (-points @ leaving).argmax() in near and (fast & straight).any():
            return slice(near[0], near[-1] + 1)
    return None


class KnuckleDetector:
    """Follows each hand from frame to frame."""

    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._recent = RecentHands()
        self._seen_at = -np.inf
        self._people: People | None = None  # as seen then

    @property
    def delay_s(self) -> float:
        return _SLOWEST_REPORT_S if any(track.landed_at is None for track in self._tracks) else 0.0

    def update(self, frame: Frame, people: People, plane: Plane) -> list[Touch]:
        self._recent.see(frame.t, hands := [_on_table(hand, plane) for hand in people.hands])
        touches = self._follow(frame.t, hands, plane)
        for track in (track for track in self._tracks if track.times[-1] == self._seen_at):
            has_left = not people.cover(plane.in_picture(track.hands[-1].contact))[0]
            touches += [snatch] if has_left and (snatch := track.snatch_out_of_view(frame.t)) else []
        self._seen_at, self._people = frame.t, people
        touches = [replace(one, way_under=self._recent.way_under(one)) for one in touches]
        touches = [moved(touch, np.linalg.inv(plane.to_table)) for touch in touches]
        return [replace(one, may_be_an_arm=_is_at_the_edge(one, frame, plane)) for one in touches]

    def _follow(self, t: float, hands: Sequence[Hand], plane: Plane) -> list[Touch]:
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
                matched[j] = _Track(entry=self._entry_of(hand, plane))
                self._tracks.append(matched[j])
            matched[j].add(t, hand, was_just_seen=matched[j].times[-1:] == [self._seen_at])
            if len(matched[j].times) > 1 and (landing := matched[j].landing()):
                landings.append(landing)
        landings += [under for top in landings for track in self._tracks if (under := track.landing_under(top))]
        return sorted(landings, key=lambda landing: landing.t)

    def _entry_of(self, hand: Hand, plane: Plane) -> tuple[float, Array] | None:
        """A frame ago its fingertips were no nearer than the nearest person, or the picture's edge."""
        if self._people is None:
            return None
        were_at_px = self._people.nearest_to(plane.in_picture(hand.tip)[0], hand.way)
        return self._seen_at, hand.tip - plane.on_table(were_at_px)[0]


def _is_at_the_edge(touch: Touch, frame: Frame, plane: Plane) -> bool:
    room_px = np.minimum(touch.tip, frame.picture.shape[1::-1] - touch.tip).min()
    return bool(room_px < _EDGE * plane.tile_px(touch.tip)[1])


def _on_table(hand: Hand, plane: Plane) -> Hand:
    was_at = hand.contact if hand.step is None else hand.contact - hand.step
    contact, tip, before = plane.on_table(np.array([hand.contact, hand.tip, was_at]))
    return replace(hand, contact=contact, tip=tip, step=None if hand.step is None else contact - before)


def _mismatch(track: _Track, t: float, hand: Hand) -> float | None:
    last = track.hands[-1]
    distance, alike = float(np.hypot(*(hand.contact - last.contact))), float(hand.way @ last.way)
    if alike < 0.7 or distance > 1.5 + _FASTEST * (t - track.times[-1]):
        return None
    return distance + 25 * (1 - alike)
