"""The one loop of page, window and headless run: a source's frames go through the tracker into the session."""

from __future__ import annotations

import logging
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from referee.calibrate.quality import assess, has_room_for_a_hand
from referee.play.announcer import Announcement
from referee.play.listening import Listening
from referee.play.session import Notice, Session
from referee.show.replay import Replay
from referee.sound.samples import Sound, SoundFile
from referee.sound.thuds import Heard, Thud, ThudFinder
from referee.sources.frames import Fault, Frame, Source
from referee.tracking.dice import Dice
from referee.tracking.events import TableRead
from referee.tracking.stabiliser import Stabiliser
from referee.tracking.tracker import Need, TableTracker

_IDLE_AFTER_S = 1.0
_BEHIND_S = 0.035  # that a frame has waited: the next one is there already
_FRAMES_TIMED = 10
_PATIENCE_S = 1.5  # for which a camera that was nudged must rest, until its new position becomes the view
_log = logging.getLogger(__name__)


class Observer:
    """Is told what goes into a game, in stream time. It runs on the game's thread, so it must never wait."""

    def begin(self, session: Session) -> None:
        """Another game is played from now on."""

    def frame(self, frame: Frame) -> None:
        """As it was captured, before the game takes it in."""

    def heard(self, heard: Heard) -> None:
        pass

    def sound(self, sound: Sound) -> None:
        pass


class Loop:
    """One thread runs it. Any thread may `play` another session, and read `frame`, `fault` and `replay`."""

    def __init__(self, session: Session | None = None, observers: Iterable[Observer] = ()) -> None:
        self.observers = list(observers)
        self.frame: Frame | None = None
        self.fault: Fault | None = None
        self.device_name: str | None = None
        self.needs_every_frame = False  # although the table is still
        self._following: _Following | None = None
        self._t = 0.0
        self._fed_at: float | None = None
        self.listening, self._stabiliser = Listening(), Stabiliser()
        self.play(session)

    @property
    def thuds(self) -> deque[Thud]:
        """The microphone's latest, on the clock of `time.monotonic`."""
        return self.listening.thuds

    def hear(self, sound: Sound) -> None:
        """Takes a microphone's sound, timed by `time.monotonic`, from any thread."""
        self.listening.hear(sound)

    def listen(self, heard: Heard) -> None:
        """Takes thuds that are timed like the frames."""
        for observer in self.observers:
            observer.heard(heard)
        if self._following:
            self._following.tracker.contacts.hear(heard)

    def _pass_on(self, sound: Sound, heard: Heard | None) -> None:
        for observer in self.observers:
            observer.sound(sound)
        if heard:
            self.listen(heard)

    def play(self, session: Session | None) -> None:
        self.replay = Replay()
        if session:
            session.listeners.append(_Replaying(self.replay, session.state.game.settings.has_seats))
            for observer in self.observers:
                observer.begin(session)
        self.session = session

    def run(
        self, source: Source, items: Iterable[Frame | Fault] | None = None, sound: SoundFile | None = None
    ) -> Iterator[Frame | Fault]:
        """Gives each item to show, once the game has taken it in. Time runs on from the last source."""
        self.device_name, offset, ear = source.device_name, self.now(), ThudFinder()
        try:
            for item in source if items is None else items:
                if sound:
                    chunk = sound.until(item.t)
                    chunk = replace(chunk, t=chunk.t + offset)
                    self._pass_on(chunk, ear.hear(chunk))
                item = replace(item, t=item.t + offset) if offset else item
                item = self.feed(item, source.is_live)
                source.is_idle = bool(self._following and self._following.is_idle and not self.needs_every_frame)
                yield item
        finally:
            self.frame, self._stabiliser = None, Stabiliser()
            if self._following and self._following.session is self.session:
                self._following.tracker.start_afresh()
            else:
                self._follow(None, False)

    @property
    def is_behind(self) -> bool:
        """Whether a live source's frames are waiting. Work that only serves the eye should then give way."""
        frame, fed_at = self.frame, self._fed_at
        return bool(frame and frame.arrived and fed_at and fed_at - frame.arrived > _BEHIND_S)

    def now(self) -> float:
        return 0.0 if self._fed_at is None else self._t + time.monotonic() - self._fed_at

    def feed(self, item: Frame | Fault, is_live: bool = False) -> Frame | Fault:
        """Gives the item back as the game saw it: a frame is registered to the table."""
        session, replay = self.session, self.replay
        self._t, self._fed_at = item.t, time.monotonic()
        self.fault = item if isinstance(item, Fault) else None
        if isinstance(item, Fault):
            if session:
                session.apply(item)
            return item
        following = self._follow(session, is_live)
        for sound, heard in self.listening.take(item.t, item.arrived or self._fed_at):
            self._pass_on(sound, heard)
        frame = item
        try:
            people, patience_s = (following.tracker.people, following.patience_s) if following else (None, _PATIENCE_S)
            self.frame = frame = self._stabiliser.register(item, people, patience_s)
            if following:
                for observer in self.observers:
                    observer.frame(item)
                if following.session.setup.has_screen:
                    replay.add(frame.t, frame.shrunk.preview, following.tracker.is_moving)
                following.update(frame, self.device_name)
                following.session.keep_films(replay)
        except Exception:  # one bad frame must not end a game
            _log.exception("the frame at %.1f s could not be followed", item.t)
            self.frame, self._stabiliser = item, Stabiliser()
            if following:
                following.tracker.start_afresh()
                following.session.apply(Notice("stumbled"))
        return frame

    def close(self) -> None:
        self._follow(None, False)
        if self.session:
            self.session.close()

    def _follow(self, session: Session | None, is_live: bool) -> _Following | None:
        following = self._following
        if following and (following.session is not session or following.is_live != is_live):
            following.tracker.close()
            following = None
        self._following = following or (_Following(session, is_live) if session else None)
        return self._following


class _Following:
    """A session with its tracker, and the advice on the view that is given once."""

    def __init__(self, session: Session, is_live: bool) -> None:
        self.session, self.is_live, self._box = session, is_live, session.setup.box
        game = session.state.game
        # With no players there is no turn to slip, and dice that lie there are what the user wants ruled.
        dice = Dice.UNSEEN if game.settings.players or game.rounds else Dice.LIFTED
        self.tracker = TableTracker(self._box, is_live, dice, session.learned, session.setup.call_at)
        self.is_idle, self._has_advised, self._moved_at = False, False, 0.0
        self._size_wh: tuple[int, int] | None = None
        self._times: deque[float] = deque(maxlen=_FRAMES_TIMED)

    @property
    def patience_s(self) -> float:
        """A new view costs a moment of blindness, so it waits until no round is open and nobody is in the picture."""
        people = self.tracker.people
        is_calm = self.session.need is Need.THROW and (people is None or not people.any())
        return _PATIENCE_S if is_calm else math.inf

    def update(self, frame: Frame, device_name: str | None) -> None:
        session = self.session
        if session.setup.box is not self._box:
            self._box = session.setup.box
            self.tracker.use(self._box)
        self.tracker.reads_prints = not set(self._box.house_colours) <= set(session.state.game.hands)
        events = self.tracker.update(frame, session.need)
        has_turned, self._size_wh = self._size_wh not in (None, frame.size_wh), frame.size_wh
        session.learned = self.tracker.contacts.learned
        session.apply(*events, *[Notice("view_changed")] * has_turned)
        is_timed = len(self._times) == _FRAMES_TIMED
        if not is_timed:
            self._times.append(frame.t)
        if self.tracker.is_moving or not is_timed:
            self._moved_at = frame.t
        self.is_idle = frame.t - self._moved_at > _IDLE_AFTER_S
        if is_timed and not self._has_advised and session.table and session.table.reading.ring:
            self._has_advised = True
            session.apply(*self._advice(session.table, device_name))

    def _advice(self, table: TableRead, device_name: str | None) -> list[Notice]:
        fps = 1 / max(min(b - a for a, b in pairwise(self._times)), 1e-3) if self.is_live else None
        quality, profile = (
            assess(table.picture, table.reading, box_is_theirs=False, fps=fps),
            self.session.setup.profile,
        )
        mismatch = profile and profile.mismatch(quality, device_name)
        spot = self.session.view().marks.call_spot
        at_edge = spot and not has_room_for_a_hand(np.array(spot), table.reading) and "stack_at_edge"
        unseen = spot is None and self.session.state.game.settings.has_seats and "stack_unseen"
        return [Notice(f"advice.{key}") for key in (mismatch, *quality.advice, at_edge, unseen) if key]


class _Replaying:
    """Keeps the seconds before each slap, and plays them if the players have to decide it."""

    def __init__(self, replay: Replay, has_seats: bool) -> None:
        self._replay, self._has_seats = replay, has_seats

    def __call__(self, told: Announcement) -> None:
        if told["event"] == "slap":
            self._replay.keep(play=told["correct"] is None or (self._has_seats and told["player"] is None))
        elif told["event"] == "roll":
            self._replay.forget()
        elif "scores" in told:
            self._replay.stop()
