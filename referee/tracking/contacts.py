"""For each stop of a hand: the chance that it touched the table, when, and where.

A small network reads the hand's motion, its size and its shadow. A thud, a jolt of the camera and a
trace on the table multiply its odds.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from statistics import median

import numpy as np

from referee.arrays import Array
from referee.imaging import nets
from referee.sound.acoustics import Acoustics, Landing, Match
from referee.sound.thuds import Heard
from referee.table.reading import Reading
from referee.tracking.arms import Arm, Arms
from referee.tracking.cues import FIRST_LOOK_S, LAST_LOOK_S, TIME_UNIT_S, Setting, cues_of, palm_of
from referee.tracking.events import BY_EAR_S, BY_EYE_S, Contact
from referee.tracking.fingers import FingerFinder
from referee.tracking.jolts import JoltFinder
from referee.tracking.learned import Learned
from referee.tracking.motion import Moment
from referee.tracking.seats import seat_of
from referee.tracking.traces import Spot
from referee.vision.hands.arms import SHARP_SCORE
from referee.vision.hands.landmarks import Pose

_POSSIBLE, _LIKELY, _SURE = 0.03, 0.4, 0.98  # chances of a touch: to follow up, to look at the fingers, to learn from
_SAME_STOP_S, _TIMED_BY_S, _PLACED_BY_S = 0.17, 0.25, 0.15
_SPREAD_S = 0.022  # the model's error in time
_RIVAL_PALMS, _RIVAL_SEEN_S, _RIVAL_HEARD_S = 2.0, 0.17, 0.4  # a race is told once both hands are known
_CROWDED_DOUBT = 0.15  # palm widths by which a hand's place is less certain beside another
_SEARCH_STEP_S, _REVIEW_STEP_S = 0.055, 0.16
_TOLD_AFTER_S, _SETTLED_S, _SHARES_THUDS_S = 0.075, 0.25, 1.2
_LEFT_PALMS, _WATCHED_S = 0.7, 4.0
_TRACED_S = 3.0  # under a hand that has stayed longer, the light may have changed
_STRAY_TRACES, _NO_TRACE_RATIO = 0.02, 0.7  # how often no known hand has made a trace; on the odds of a touch
_GHOST_TRACES = 0.3  # the same for a faint hand, which may be a sleeve that has shifted
_TRACE_PALMS = 0.45  # how near the fingers a trace lies
_TABLE_LAGS_S = 0.5  # how old the picture is that a trace shows against


@dataclass(eq=False)
class _Stop:
    arm: Arm
    contact: Contact  # as last told
    t: float  # by the picture
    odds: Array  # by the picture: of a gentle touch and of a slap, each against none
    palm_px: float
    spot: Spot | None  # until it has been seen again
    matches: dict[Acoustics, Match] = field(default_factory=dict)
    has_fingers: bool = False
    is_sharp: bool = False  # the hand model is sure of this hand
    judged_at: float = -math.inf

    def is_due(self, now: float) -> bool:
        """To be judged again. That is done at every frame only while it may soon be a sure slap."""
        is_urgent = now < self.t + 1.5 * _SETTLED_S and self.contact.slap > _POSSIBLE
        is_due = is_urgent or now > self.judged_at + _REVIEW_STEP_S or now >= self.t + LAST_LOOK_S
        return is_due and not self.contact.is_final

    def ratio(self, without: Acoustics | None = None) -> float:
        return math.prod(match.ratio for sense, match in self.matches.items() if sense is not without)

    def reaches(self, trace_px: Array) -> float:
        return math.exp(-0.5 * (math.dist(trace_px, self.contact.tip) / self.palm_px / _TRACE_PALMS) ** 2)


class Contacts:
    def __init__(self, learned: Learned) -> None:
        self._learned, self._acoustics = learned, Acoustics(learned.sound_lag_s)
        self._jolts, self._ringing = JoltFinder(), Acoustics(0.0, audible_share=0.2)
        self._numbers = count()
        self.begin_view()

    def begin_view(self) -> None:
        self._arms, self._fingers, self._stops = Arms(), FingerFinder(), list[_Stop]()
        self._searched_at, self._untold = -math.inf, list[_Stop]()
        self._times: deque[float] = deque(maxlen=7)

    @property
    def learned(self) -> Learned:
        return replace(self._learned, sound_lag_s=self._acoustics.lag_s)

    def hear(self, heard: Heard) -> None:
        self._acoustics.hear(heard)

    def update(self, moment: Moment, table: Reading, wants_fingers: bool = True) -> list[Contact]:
        """The contacts that are known better than a frame ago. `table` gives the plane, and the ring for the seats."""
        frame, now = moment.frame, moment.frame.t
        self._times.append(now)
        self._ringing.hear(self._jolts.feel(now, frame.steadying.jolt))
        self._arms.update(now, moment.people.hands)
        self._stops = [stop for stop in self._stops if now < stop.t + _WATCHED_S or not stop.contact.has_left]
        if table.plane is None or len(self._times) < 3 or not (self._arms.tracks or self._stops):
            return []
        self._fingers.see(frame, moment.people)
        setting = Setting(table.plane, frame.size_wh, float(np.median(np.diff(self._times))))
        fresh = self._look(moment, table, setting)
        if fresh:
            self._match(fresh, now, setting.frame_s)
        told = [stop for stop in self._stops if self._follow_up(stop, moment) or stop in fresh]
        for stop in told:
            self._restate(stop, now, table, setting, wants_fingers)
        self._untold += [stop for stop in told if stop not in self._untold]
        told = [stop for stop in self._untold if now > stop.t + _TOLD_AFTER_S and not self._is_racing(stop, now)]
        self._untold = [stop for stop in self._untold if stop not in told]
        return sorted((stop.contact for stop in told), key=lambda contact: contact.t)

    def _match(self, fresh: list[_Stop], now: float, frame_s: float) -> None:
        """Shares the thuds and the jolts out among the hands. Each of the two senses has the other's help."""
        recent = [stop for stop in self._stops if now < stop.t + _SHARES_THUDS_S or stop in fresh]
        for sense, spread_s in ((self._ringing, _SPREAD_S + 0.3 * frame_s), (self._acoustics, _SPREAD_S)):
            odds = (one.odds[1] / (1 + one.odds[0]) * one.ratio(without=sense) for one in recent)
            landings = [
                Landing(stop.t, max(spread_s, 0.4 * frame_s), one) for stop, one in zip(recent, odds, strict=True)
            ]
            for stop, landing, match in zip(recent, landings, sense.matches(landings), strict=True):
                if stop in fresh:
                    stop.matches[sense] = match
                    if now >= stop.t + LAST_LOOK_S:
                        sense.learn(landing)

    def _look(self, moment: Moment, table: Reading, setting: Setting) -> list[_Stop]:
        """Judges the recent stops again, and each moving hand for a new one. Gives the stops that were judged."""
        now = moment.frame.t
        recent = [stop for stop in self._stops if stop.is_due(now)]
        asked: list[tuple[Arm, float, _Stop | None]] = [
            (stop.arm, min(stop.t, now - FIRST_LOOK_S), stop) for stop in recent
        ]
        if now > self._searched_at + _SEARCH_STEP_S:
            self._searched_at = now
            asked += [(arm, now - FIRST_LOOK_S, None) for arm in self._arms.tracks if arm.has_moved(now)]
        cues = [cues_of(arm, t, now, setting, self._palm_of(arm, table)) for arm, t, _ in asked]
        seen = [one for one in cues if one is not None]
        answers: Iterator[Array] = iter(nets.run("contact", np.array(seen)) if seen else ())
        for arm, t, stop in (question for question, one in zip(asked, cues, strict=True) if one is not None):
            gentle, slap, later = next(answers).tolist()
            odds, landed = np.exp([gentle, slap]), t + min(later * TIME_UNIT_S, FIRST_LOOK_S)
            if stop:
                stop.odds, stop.t, stop.judged_at = odds, landed if now < t + _TIMED_BY_S else t, now
            elif odds.sum() > _POSSIBLE:
                same = next((one for one in self._stops if one.arm is arm and abs(one.t - landed) < _SAME_STOP_S), None)
                if same is None:
                    recent.append(self._new_stop(moment, arm, landed, odds))
                elif odds.sum() > 2 * same.odds.sum() and same in recent:
                    same.odds, same.t = odds, landed
        return recent

    def _palm_of(self, arm: Arm, table: Reading) -> float | None:
        if arm.hour is None or len(arm.times) % 8 == 0:
            arm.hour = seat_of(arm.hands[-1].knuckles, arm.hands[-1].way, table)
        return self._learned.palm_at(arm.hour)

    def _new_stop(self, moment: Moment, arm: Arm, t: float, odds: Array) -> _Stop:
        hand = arm.between(t, t + _PLACED_BY_S)[-1]
        contact = Contact(
            next(self._numbers), t, 0, 0, hand.knuckles, hand.tip, hand.way, arm.hour, t, is_settled=False
        )
        self._stops.append(stop := _Stop(arm, contact, t, odds, hand.palm_px, Spot.at(moment, hand.tip, hand.palm_px)))
        return stop

    def _follow_up(self, stop: _Stop, moment: Moment) -> bool:
        """Notes when the hand leaves, and what it has left behind. True if that is news."""
        arm, contact, now = stop.arm, stop.contact, moment.frame.t
        if not contact.has_left and now > stop.t + _PLACED_BY_S:
            is_there = math.dist(arm.hands[-1].knuckles, contact.knuckles) < _LEFT_PALMS * stop.palm_px
            has_left = not is_there or arm not in self._arms.tracks
            stop.contact = replace(contact, until=arm.times[-1] if is_there else contact.until, has_left=has_left)
            return has_left
        if not contact.has_left or stop.spot is None or contact.until > stop.t + _TRACED_S:
            return False
        if (changes := stop.spot.changes(moment)) is None:
            return False
        stop.spot, trace = None, max(changes, key=stop.reaches, default=None)
        ratio = _NO_TRACE_RATIO + (0 if trace is None else stop.reaches(trace) / self._other_causes(trace, stop))
        stop.contact = replace(contact.with_trace_ratio(ratio), trace=trace)
        if trace is not None and ratio > 1 and contact.slap < contact.touch / 2:  # a slap also pushes the neighbours
            stop.contact = replace(stop.contact, tip=trace, other_tip=contact.tip)
        return True

    def _other_causes(self, trace_px: Array, stop: _Stop) -> float:
        """The chance of this trace without this stop. A hand that only waited there gains little from another's."""
        others = (one for one in self._stops if one.arm is not stop.arm and one.contact.until > stop.t - _TABLE_LAGS_S)
        stray = _STRAY_TRACES + _GHOST_TRACES * (not stop.is_sharp)
        return stray + sum(one.contact.with_trace_ratio(1).touch * one.reaches(trace_px) for one in others)

    def _restate(self, stop: _Stop, now: float, table: Reading, setting: Setting, wants_fingers: bool) -> None:
        gentle, slap = stop.odds * (1, stop.ratio()) * stop.contact.trace_ratio
        touch, contact = (gentle + slap) / (1 + gentle + slap), stop.contact
        if not contact.is_final:
            hands = stop.arm.between(stop.t, stop.t + _PLACED_BY_S)
            stop.is_sharp = median(hand.score for hand in hands) > SHARP_SCORE
            if not (stop.has_fingers or contact.is_settled):
                contact = self._placed(stop, table)
            if wants_fingers and not stop.has_fingers and touch > _LIKELY and now > stop.t + FIRST_LOOK_S:
                contact, stop.has_fingers = self._fingers.refined(contact, setting.plane, stop.palm_px), True
            contact = replace(contact, is_settled=now >= stop.t + _SETTLED_S, is_final=now >= stop.t + LAST_LOOK_S)
            if (
                contact.is_final
                and (touch > _SURE or slap > _LIKELY * (1 + gentle + slap))
                and contact.hour is not None
            ):
                self._learned = self._learned.with_palm(
                    contact.hour, median(palm_of(one, setting.plane) for one in hands)
                )
        heard_at = stop.matches[self._acoustics].t
        t, within_s = (stop.t, max(BY_EYE_S, setting.frame_s)) if heard_at is None else (heard_at, BY_EAR_S)
        stop.contact = replace(contact, t=t, within_s=within_s, touch=touch, slap=slap / (1 + gentle + slap))

    def _placed(self, stop: _Stop, table: Reading) -> Contact:
        """A hand that lands under another is last seen on its way there."""
        arm, span = stop.arm, (stop.t, stop.t + _PLACED_BY_S)
        hands, onward = arm.between(*span), np.zeros(2) if arm.was_seen(*span) else arm.unseen_way(stop.t)
        knuckles, tip, way = np.median([(hand.knuckles, hand.tip, hand.way) for hand in hands], axis=0)
        pose = Pose.POINTING if np.mean([hand.pointing for hand in hands]) > 0.5 else None
        doubt_px = 0.6 * float(np.hypot(*onward)) + _CROWDED_DOUBT * stop.palm_px * bool(self._arms_near(stop))
        contact = replace(stop.contact, knuckles=knuckles + onward, tip=tip + onward, way=way, pose=pose)
        return replace(contact, hour=seat_of(knuckles, way, table), doubt_px=doubt_px)

    def _arms_near(self, stop: _Stop) -> list[Arm]:
        others = (arm for arm in self._arms.tracks if arm is not stop.arm)
        return [arm for arm in others if math.dist(arm.hands[-1].tip, stop.contact.tip) < _RIVAL_PALMS * stop.palm_px]

    def _is_racing(self, stop: _Stop, now: float) -> bool:
        """Whether another hand may turn out to have landed on the same spot at much the same time."""
        if now > stop.t + LAST_LOOK_S:
            return False
        near = self._arms_near(stop)
        level = (one for one in self._stops if one.arm in near and abs(one.t - stop.t) < _SAME_STOP_S)
        rivals = [one.t for one in level if one.contact.slap > _LIKELY]
        wait_s = _RIVAL_HEARD_S if rivals and self._acoustics.is_listening else _RIVAL_SEEN_S if near else 0
        return now < max([stop.t, *rivals]) + wait_s
