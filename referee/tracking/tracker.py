"""From frames to events: every frame is searched for motion and hands, and the table is read when it has changed."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

import numpy as np

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.imaging.sharpness import picture_fault
from referee.sources.frames import Cause, Frame
from referee.table.reading import Reading
from referee.tracking.average import StillAverage
from referee.tracking.clock import FrameClock
from referee.tracking.contacts import Contacts
from referee.tracking.dice import Dice, DiceTracker
from referee.tracking.events import Contact, DiceRested, FrameSeen, TableEvent, TableRead, ViewChanged
from referee.tracking.learned import Learned
from referee.tracking.memory import TableMemory
from referee.tracking.motion import Moment, Motion
from referee.tracking.piles import Piles
from referee.tracking.places import SAME_PLACE, is_near
from referee.tracking.schedule import ReadSchedule
from referee.tracking.snapshot import Snapshot
from referee.vision.form import Form

_BLIND_S = 1.5  # without frames or a free reader; a throw and a slap fit into it
_LEISURE_STEP_S = 0.09  # between the frames that are followed while hands only take tiles and fill gaps
_FAULT_STEP_S = 0.5  # between looks at whether a blurred or colourless picture has recovered
_TILES_OF_A_GAME = 4  # named: the ring is of this box, or someone is laying it
_MAY_HAVE_SWAPPED = 0.3  # the chance of a touch from which the tile under it is read again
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
    """Takes frames from a `Stabiliser`.

    With `threaded`, the table is read on a worker while frames go on; otherwise results repeat exactly.
    """

    def __init__(
        self,
        box: Box,
        threaded: bool = False,
        dice: Dice = Dice.UNSEEN,
        learned: Learned | None = None,
        stack_px: Array | None = None,
    ) -> None:
        self._box, self._worker = box, ThreadPoolExecutor(1, "reader") if threaded else None
        self._clock, self._dice, self._piles = FrameClock(), DiceTracker(dice), Piles(stack_px)
        self.contacts = Contacts(learned or Learned())
        self._view: tuple[int, tuple[int, int]] | None = None
        self.is_moving, self.reads_prints = False, True
        self.people: Array | None = None  # their latest mask

    def _begin(self, frame: Frame) -> None:
        """Forget all that is in pixels."""
        self._piles = Piles() if self._view else self._piles
        self._view, self._schedule = (frame.steadying.view, frame.size_wh), ReadSchedule(frame.t)
        self._motion, self._memory, self._average = Motion(), TableMemory(self._box), StillAverage()
        self._dice = DiceTracker(Dice.LIFTED if self._dice.are_up else Dice.UNSEEN)
        self.contacts.begin_view()
        self._read: _Read | None = None
        self._table = Reading(frame.size_wh)  # the last one with a ring
        self._touched_px: dict[int, tuple[Array, Array]] = {}  # since the last read was asked for
        self._fault: Cause | None = None
        self._fault_at, self._followed_at, self._was_blind = -np.inf, -np.inf, False

    def update(self, frame: Frame, need: Need = Need.TOUCHES) -> list[TableEvent]:
        events: list[TableEvent] = []
        if (frame.steadying.view, frame.size_wh) != self._view:
            events += [ViewChanged()] if self._view else []
            self._begin(frame)
        if frame.steadying.is_held:
            events += self._follow(frame, need)
        fault = Cause.SHAKY if frame.steadying.is_shaky else self._fault
        return [FrameSeen(frame.t, fault, frame.steadying.to_camera), *events]

    def use(self, box: Box) -> None:
        """Read on with a box that has learnt something."""
        self._box = box
        if self._view:
            self._memory = TableMemory(box)
            self._schedule.at_once()

    def start_afresh(self) -> None:
        """From the next frame on, as if it came from another camera."""
        self._view = self._view and (-1, (0, 0))

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown(cancel_futures=True)

    def _follow(self, frame: Frame, need: Need) -> list[TableEvent]:
        events: list[TableEvent] = []
        if gap := self._clock.update(frame.t):
            events.append(gap)
            self._was_blind |= gap.until - gap.since > _BLIND_S
        if self._fault and frame.t > self._fault_at + _FAULT_STEP_S:
            self._look_for_a_fault(frame.picture, frame.t)
            if not self._fault:
                self._schedule.at_once()
        is_at_leisure = need is Need.THROW and self._dice.state is Dice.LYING
        if is_at_leisure and frame.t - self._followed_at < _LEISURE_STEP_S:
            return events
        self._followed_at = frame.t
        moment = self._motion.update(frame)
        self.is_moving, self.people = moment.is_moving, moment.people.mask
        events += [*self._contacts(moment, need), *self._piles.watch(moment)]
        if need is Need.READING and not moment.is_moving:
            self._average.add(frame.picture)
        else:
            self._average.clear()
        events += self._collect(frame.t)
        if self._read is None and self._is_read_due(moment, need, is_at_leisure):
            self._ask(moment)
            events += self._collect(frame.t)
        return events

    def _contacts(self, moment: Moment, need: Need) -> list[Contact]:
        contacts = self.contacts.update(moment, self._table, wants_fingers=need is not Need.THROW)
        self._touched_px |= {one.number: (one.knuckles, one.tip) for one in contacts if one.touch > _MAY_HAVE_SWAPPED}
        return contacts

    def _is_read_due(self, moment: Moment, need: Need, is_at_leisure: bool) -> bool:
        t, hands, table = moment.frame.t, moment.people.hands, self._table
        if need is Need.READING:
            self._schedule.retry(t)
        can_wait = (
            is_at_leisure and hands and all(table.place_at(at, SAME_PLACE) is not None for at in moment.settled_px)
        )
        is_urgent = need is Need.READING or self._dice.state is not Dice.LYING or not hands
        is_thrown = self._dice.are_up and not self._dice.has_landed
        may_roll = is_thrown and any(is_near(table, at) for at in moment.loose_px)
        return self._schedule.is_due(t, bool(moment.settled_px and not can_wait), is_urgent, may_roll)

    def _ask(self, moment: Moment) -> None:
        self._motion.looked()
        self._schedule.asked(moment.frame.t)
        self._memory.reads_prints = self.reads_prints
        touched, self._touched_px = [point for pair in self._touched_px.values() for point in pair], {}
        job = partial(self._memory.read, moment, self._average.picture(moment.frame.picture), touched)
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
        else:
            events = self._take(read.result.result(), now)
        self._was_blind |= now - read.asked_at > _BLIND_S
        return events

    def _take(self, snapshot: Snapshot, now: float) -> list[TableEvent]:
        reading, dice = snapshot.reading, self._dice.update(snapshot, now)
        dice = [replace(one, after_blindness=self._was_blind) if isinstance(one, DiceRested) else one for one in dice]
        self._was_blind &= self._dice.are_up or not reading.ring
        self._table = reading if reading.ring else self._table
        self._plan(snapshot, now)
        dice_lie = self._dice.state is Dice.LYING and not snapshot.dice_moving
        read = TableRead(snapshot.t, reading, snapshot.picture, snapshot.hidden, snapshot.is_clear, dice_lie)
        return [*dice, read, *self._piles.found(snapshot)]

    def _plan(self, snapshot: Snapshot, now: float) -> None:
        reading = snapshot.reading
        named = sum(bool(seen.options) for seen in (*reading.ring, *reading.loose) if seen.form == Form.TILE)
        knows_tiles = named >= _TILES_OF_A_GAME
        self._schedule.saw(now, bool(reading.ring) and knows_tiles, knows_tiles)  # another box's ring is none
        unread = sum(not seen.options for i, seen in enumerate(reading.ring) if i not in snapshot.hidden)
        has_houses = any(seen.form == Form.HOUSE and len(seen.options) == 1 for seen in reading.ring)
        if has_houses and unread < named / 3:
            self._fault = None
        else:
            self._look_for_a_fault(snapshot.picture, now)
        if snapshot.dice_moving:
            self._schedule.soon(now)
        elif self._dice.state is Dice.SHORT:
            self._schedule.die_lacks(now)
        elif not reading.ring:
            self._schedule.retry(now)

    def _look_for_a_fault(self, picture: Image, now: float) -> None:
        fault = picture_fault(picture)
        self._fault, self._fault_at = Cause(fault) if fault else None, now


def _done(job: Callable[[], Snapshot]) -> Future[Snapshot]:
    result: Future[Snapshot] = Future()
    try:
        result.set_result(job())
    except Exception as error:
        result.set_exception(error)
    return result
