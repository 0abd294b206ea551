"""From frames to events: every frame is searched for motion and hands, and the table is read when it has changed."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

import numpy as np

from referee.arrays import Array, Homography
from referee.box.box import Box
from referee.imaging.plane import Plane
from referee.sources.frames import Frame
from referee.tracking.average import StillAverage
from referee.tracking.clock import FrameClock
from referee.tracking.dice import Dice, DiceTracker
from referee.tracking.events import CameraMoved, DiceRested, FrameSeen, TableEvent, TableRead, TileGone, Touch
from referee.tracking.fingers import FingerFinder
from referee.tracking.knuckles import KnuckleDetector
from referee.tracking.memory import TableMemory
from referee.tracking.motion import Moment, Motion
from referee.tracking.ring import RingTracker
from referee.tracking.schedule import ReadSchedule
from referee.tracking.snapshot import Snapshot
from referee.tracking.touches import LandingOrder, TouchDetector
from referee.vision.form import Form

_BLIND_S = 1.5  # without frames or a free reader; a throw and a slap fit into it
_PLANE_HOLDS_S = 1.05  # after the last hand, since a detector's tracks are in that plane's terms
_LEISURE_STEP_S = 0.09  # between the frames that are followed while hands only take tiles and fill gaps
_TILES_OF_A_GAME = 4  # named: the ring is of this box, or someone is laying it
_log = logging.getLogger(__name__)


class Need(Enum):
    """What the events' consumer is waiting for; the tracker spares the work that this does not need."""

    THROW = auto()  # and nothing else
    TOUCHES = auto()
    READING = auto()  # and touches: what is unread is tried again, although nothing has changed


@dataclass
class _Read:
    asked_at: float
    result: Future[Snapshot]


class TableTracker:
    """With `threaded`, the table is read on a worker while frames go on; otherwise results repeat exactly."""

    def __init__(
        self,
        box: Box,
        threaded: bool = False,
        dice: Dice = Dice.UNSEEN,
        detector: Callable[[], TouchDetector] = KnuckleDetector,
    ) -> None:
        self._box, self._new_detector = box, detector
        self._worker = ThreadPoolExecutor(1, "reader") if threaded else None
        self._clock, self._dice = FrameClock(), DiceTracker(dice)
        self._shape: tuple[int, ...] | None = None
        self.is_moving = False

    def _begin(self, frame: Frame) -> None:
        """Forget all that is in pixels."""
        self._shape, self._schedule = frame.picture.shape, ReadSchedule(frame.t)
        self._motion, self._memory, self._average = Motion(), TableMemory(self._box), StillAverage()
        self._dice = DiceTracker(Dice.LIFTED if self._dice.are_up else Dice.UNSEEN)
        self._ring, self._detector, self._order = RingTracker(), self._new_detector(), LandingOrder()
        self._fingers = FingerFinder()
        self._read: _Read | None = None
        self._plane: Plane | None = None
        self._shift: Homography | None = None  # since the last read was asked for
        self._touched_px: list[Array] = []  # likewise
        self._hands_at, self._followed_at, self._was_blind = -np.inf, -np.inf, False

    def update(self, frame: Frame, need: Need = Need.TOUCHES) -> list[TableEvent]:
        events: list[TableEvent] = [FrameSeen(frame.t)]
        if frame.picture.shape != self._shape:
            events += [CameraMoved(None)] if self._shape else []
            self._begin(frame)
        if gap := self._clock.update(frame.t):
            events.append(gap)
            self._was_blind |= gap.until - gap.since > _BLIND_S
        wants_more, is_at_leisure = need is Need.READING, need is Need.THROW and self._dice.state is Dice.LYING
        if is_at_leisure and frame.t - self._followed_at < _LEISURE_STEP_S:
            return events
        self._followed_at = frame.t
        moment = self._motion.update(frame)
        self.is_moving = moment.is_moving
        if moment.camera_shift is not None:
            events.append(self._follow_camera(moment.camera_shift))
        events += self._touches(moment, need)
        if wants_more and not moment.is_moving:
            self._average.add(frame.picture)
        else:
            self._average.clear()
        events += self._collect(frame.t)
        is_urgent = wants_more or self._dice.state is not Dice.LYING or not moment.people.hands
        if self._read is None and wants_more:
            self._schedule.retry(frame.t)
        can_wait = is_at_leisure and moment.people.hands and all(map(self._ring.has_place_at, moment.settled_px))
        has_changed = bool(moment.settled_px and not can_wait)
        may_roll = self._dice.are_up and any(map(self._ring.is_near, moment.loose_px))
        if self._read is None and self._schedule.is_due(frame.t, has_changed, is_urgent, may_roll):
            self._ask(moment)
            events += self._collect(frame.t)
        return events

    def use(self, box: Box) -> None:
        """Read on with a box that has learnt something."""
        self._box = box
        if self._shape:
            self._memory = TableMemory(box)
            self._schedule.at_once()

    def start_afresh(self) -> None:
        """From the next frame on, as if it came from another camera."""
        self._shape = self._shape and (0,)

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown(cancel_futures=True)

    def _follow_camera(self, shift: Homography) -> CameraMoved:
        self._shift = shift if self._shift is None else shift @ self._shift
        self._plane = self._plane and self._plane.moved(shift)
        for part in (self._dice, self._ring, self._order):
            part.shift(shift)
        return CameraMoved(shift)

    def _touches(self, moment: Moment, need: Need) -> list[Touch]:
        if self._plane is None:
            return []
        if moment.people.hands:
            self._hands_at = moment.frame.t
        touches = self._detector.update(moment.frame, moment.people, self._plane)
        if need is not Need.THROW:
            self._fingers.see(moment.frame, moment.people)
            touches = [self._fingers.refined(touch, self._plane) for touch in touches]
        self._touched_px += [point for touch in touches for point in (touch.knuckles, touch.tip)]
        return self._order.update(moment.frame.t, touches, self._detector.delay_s)

    def _ask(self, moment: Moment) -> None:
        self._motion.looked()
        self._schedule.asked(moment.frame.t)
        picture = self._average.picture(moment.frame.picture)
        job = partial(self._memory.read, moment, picture, self._touched_px, self._shift)
        self._shift, self._touched_px = None, []
        self._read = _Read(moment.frame.t, self._worker.submit(job) if self._worker else _done(job))

    def _collect(self, now: float) -> list[TableEvent]:
        if self._read is None or not self._read.result.done():
            return []
        read, self._read = self._read, None
        events: list[TableEvent] = []
        if error := read.result.exception():
            _log.error("the table could not be read at %.1f s", read.asked_at, exc_info=error)
            self._memory = TableMemory(self._box)
            self._schedule.saw(now, has_ring=False, knows_tiles=True)
            self._schedule.soon(now)
        elif self._shift is not None:
            self._schedule.at_once()  # the camera moved while this was read
        else:
            events = self._take(read.result.result(), now)
        self._was_blind |= now - read.asked_at > _BLIND_S
        return events

    def _take(self, snapshot: Snapshot, now: float) -> list[TableEvent]:
        reading = snapshot.reading
        if reading.ring and (self._plane is None or now - self._hands_at > _PLANE_HOLDS_S):
            self._plane = reading.plane
        dice = self._dice.update(snapshot, now)
        self._plan(snapshot, now)
        is_throw = any(isinstance(event, DiceRested) for event in dice)
        gone: list[TileGone] = []
        if reading.ring and (is_throw or (snapshot.is_clear and not snapshot.dice_moving)):
            gone = [TileGone(snapshot.t, tile, self._was_blind) for tile in self._ring.gone(snapshot)]
            self._was_blind = False
        dice_lie = self._dice.state is Dice.LYING and not snapshot.dice_moving
        read = TableRead(snapshot.t, reading, snapshot.picture, snapshot.hidden, snapshot.is_clear, dice_lie)
        return [*gone, *dice, read] if is_throw else [*dice, read, *gone]

    def _plan(self, snapshot: Snapshot, now: float) -> None:
        reading = snapshot.reading
        tiles = (seen for seen in (*reading.ring, *reading.loose) if seen.form == Form.TILE)
        knows_tiles = sum(bool(seen.options) for seen in tiles) >= _TILES_OF_A_GAME
        self._schedule.saw(now, bool(reading.ring) and knows_tiles, knows_tiles)  # another box's ring is none
        if snapshot.dice_moving:
            self._schedule.soon(now)
        elif self._dice.state is Dice.SHORT:
            self._schedule.die_lacks(now)
        elif not reading.ring:
            self._schedule.retry(now)


def _done(job: Callable[[], Snapshot]) -> Future[Snapshot]:
    result: Future[Snapshot] = Future()
    try:
        result.set_result(job())
    except Exception as error:
        result.set_exception(error)
    return result
