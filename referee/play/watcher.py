"""From frames to what happens on the table: throws, and hands that land on the ring."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from referee.arrays import Array
from referee.box.box import Box
from referee.imaging.plane import Plane
from referee.play.match import Match
from referee.rules.pieces import DICE
from referee.sources.frames import Frame
from referee.tracking.dice import Throws, by_die
from referee.tracking.knuckles import KnuckleDetector, Touch
from referee.tracking.memory import Look, Memory
from referee.tracking.motion import STILL_S, Moment, Motion

_RETRIES_S = (0.15, 0.25, 0.4, 0.8, 1.0, 1.5)  # between looks while something is unread and nothing changes
_LOST_DIE_S = 0.6  # until two dice count as a throw whose third cannot be seen
_BUSY_GAP_S = 0.3  # between looks while no throw is awaited


class Watcher:
    """With `threaded`, the table is read on a worker while frames go on; otherwise results repeat exactly."""

    def __init__(self, box: Box, match: Match, threaded: bool = False) -> None:
        self._match, self._memory = match, Memory(box)
        self._motion, self._landings, self._throws = Motion(), KnuckleDetector(), Throws()
        self._worker = ThreadPoolExecutor(1, "reader") if threaded else None
        self._pending: Future[Look] | None = None
        self._knock: Array | None = None  # since the last look was asked for
        self._touched_px: list[Array] = []
        self._asked_at, self._due_at, self._retries = -np.inf, STILL_S, 0
        self._short_since: float | None = None
        self._awaits_throw = True
        self._dice_are_old = bool(match.game.rounds)  # in a resumed game they were played already
        self._plane: Plane | None = None
        self.look: Look | None = None

    def update(self, frame: Frame) -> Moment:
        moment = self._motion.update(frame)
        if moment.camera_shift is not None:
            self._knock = moment.camera_shift if self._knock is None else moment.camera_shift @ self._knock
            self._throws.shift(moment.camera_shift)
            self._match.shift(moment.camera_shift)
            self._plane = self._plane and self._plane.moved(moment.camera_shift)
        self._follow_hands(moment)
        if self._pending and self._pending.done():
            look, self._pending = self._pending.result(), None
            self._take(look, frame.t)
        if self._pending is None and self._wants_look(moment):
            self._ask(moment)
        return moment

    def ignore_lying_dice(self) -> None:
        self._dice_are_old = True

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown(cancel_futures=True)

    def _wants_look(self, moment: Moment) -> bool:
        t = moment.frame.t
        urgent = self._awaits_throw or self._match.is_unsure or not moment.hands
        if moment.settled_px and t - self._asked_at >= (0.06 if urgent else _BUSY_GAP_S):
            self._retries = 0
            return t >= STILL_S
        return t >= self._due_at

    def _ask(self, moment: Moment) -> None:
        self._motion.looked()
        job = (moment, self._touched_px, self._knock)
        self._knock, self._touched_px, self._asked_at, self._due_at = None, [], moment.frame.t, np.inf
        if self._worker:
            self._pending = self._worker.submit(self._memory.look, *job)
        else:
            self._take(self._memory.look(*job), moment.frame.t)

    def _take(self, look: Look, now: float) -> None:
        if self._knock is not None:
            self._due_at = now  # the camera moved while this was read
            return
        self.look, reading = look, look.reading
        if reading.ring and not (self._plane and self._landings.is_following):  # tracks are in the old plane's terms
            self._plane = reading.plane
        if self._dice_are_old and not look.dice_moving:
            self._throws.accept(reading.dice)
            self._dice_are_old = False
        self._awaits_throw = self._throws.see(reading.dice, look.hides)
        if look.dice_moving:
            self._due_at, self._short_since = now + 0.06, None
        elif self._awaits_throw:
            self._consider_throw(look, now)
        else:
            self._follow_up(look, now)
        if reading.ring:
            self._match.note_gaps(now, [seen for seen in reading.ring if not seen.found], look.hides)
            if not self._awaits_throw and not look.moment.person.any():
                self._match.note_taking(now, look.moment.frame.t, reading)
        if self._due_at == np.inf and (self._match.is_unsure or not reading.ring) and self._retries < len(_RETRIES_S):
            self._due_at, self._retries = now + _RETRIES_S[self._retries], self._retries + 1

    def _consider_throw(self, look: Look, now: float) -> None:
        dice = look.reading.dice
        if len(by_die(dice)) < len(DICE):
            self._short_since = (
                (self._short_since or now) if len(by_die(dice)) == 2 or (by_die(dice) and len(dice) > 2) else None
            )
            if self._short_since is None:
                return
            if now - self._short_since < _LOST_DIE_S or look.moment.hands:
                self._due_at = now + _LOST_DIE_S / 3
                return
        self._throws.accept(dice)
        self._awaits_throw, self._short_since = False, None
        self._match.throw(now, look.moment.before.t, look.reading, look.moment.frame.picture)

    def _follow_up(self, look: Look, now: float) -> None:
        if self._match.lacks_roll and len(by_die(look.reading.dice)) == len(DICE):
            self._throws.accept(look.reading.dice)
        self._match.see(now, look.reading, look.moment.frame.picture)

    def _follow_hands(self, moment: Moment) -> None:
        plane, t = self._plane, moment.frame.t
        if plane is None:
            return
        on_table = [
            replace(hand, contact=plane.on_table(hand.contact)[0], tip=plane.on_table(hand.tip)[0])
            for hand in moment.hands
        ]
        landed = self._landings.update(t, on_table)
        self._touched_px += [
            point for landing in landed for point in plane.in_picture(np.array([landing.contact, landing.tip]))
        ]
        if landed:
            self._match.touch(t, [_in_picture(landing, plane) for landing in landed], self._awaits_throw)


def _in_picture(landing: Touch, plane: Plane) -> Touch:
    contact, tip = plane.in_picture(np.array([landing.contact, landing.tip]))
    return replace(landing, contact=contact, tip=tip)
