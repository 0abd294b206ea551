"""The one camera behind the page, and what its frames are fed to: a game, or a screen's observers."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar, cast

from referee.arrays import Image
from referee.box.box import Box
from referee.calibrate.grader import ViewGrader
from referee.errors import RefereeError
from referee.play.demo import demo_source
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.show.screen import Screen
from referee.sources.camera import CameraError
from referee.sources.frames import Cause, Fault, Frame, Source
from referee.sources.opening import source_opener
from referee.sources.phone import PhoneLink
from referee.web.guide import Guide

_UNWATCHED_S = 15.0  # without a game, the camera is switched off this long after the last look at it
_GIVE_WAY_S = 0.15
_RETRY_S, _STILL_STEP_S = 1.0, 1 / 15
_log = logging.getLogger(__name__)


class Observer(Protocol):
    """Something that a screen wants the frames for. It is fed on the camera's thread, so it must be quick."""

    def update(self, frame: Frame) -> object: ...

    def close(self) -> None: ...


_Observer = TypeVar("_Observer", bound=Observer)


class Station:
    """`run` owns the camera and the loop. Requests come from other threads, and only a picture waits for the frames."""

    def __init__(self, source: str) -> None:
        self.loop = Loop()
        self.guide: Guide | None = None  # of the next game
        self._observers: dict[str, Observer] = {}
        self._asked_at: dict[str, float] = {}  # for each observer
        self.is_demo = self.has_ended = False
        self.phone, self.uses_phone = PhoneLink(), False
        self._open = source_opener(source, paced=True)  # unless a phone is the camera
        self._is_camera = False  # or else a file, which begins anew with each game
        self._changing, self._drawing = threading.RLock(), threading.Lock()
        self._screens: dict[str, Screen] = {}  # by language
        self._reopen, self._stop = threading.Event(), threading.Event()

    @property
    def session(self) -> Session | None:
        return self.loop.session

    @property
    def frame(self) -> Frame | None:
        return None if self._reopen.is_set() else self.loop.frame

    @property
    def fault(self) -> Cause | None:
        fault = self.loop.fault
        return fault.cause if fault and not self._reopen.is_set() else None

    def picture(self, session: Session, language: str) -> Image | None:
        """The newest frame with the game's marks. On a slow computer the picture stutters before a slap is missed."""
        if self.loop.is_behind:
            time.sleep(_GIVE_WAY_S)
        if (frame := self.frame) is None:
            return None
        with self._drawing:
            screen = self._screens.setdefault(language, Screen(with_words=False))
            return screen.picture(
                session.view(language), session.setup.box, frame.picture, self.loop.replay.picture(frame.t)
            )

    @property
    def grader(self) -> ViewGrader | None:
        return cast(ViewGrader | None, self._observers.get("grader"))

    def observe(self, name: str, make: Callable[[], _Observer]) -> _Observer:
        """Feed the frames to the observer of this name for a while. A demo gives way; a game goes on.

        It is closed once nobody asks for it, when the camera changes and when a game begins.
        """
        with self._changing:
            if self.is_demo:
                self.end_game()
            self._asked_at[name] = time.monotonic()
            if name not in self._observers:
                self._observers[name] = make()
            return cast(_Observer, self._observers[name])

    def stop_observing(self, *names: str) -> None:
        with self._changing:
            for name in names:
                if observer := self._observers.pop(name, None):
                    observer.close()

    def survey(self, box: Box, box_is_theirs: bool) -> ViewGrader:
        """Grade the view for a while."""
        with self._changing:
            if self.grader and (self.grader.box, self.grader.box_is_theirs) != (box, box_is_theirs):
                self.stop_observing("grader")
            return self.observe("grader", partial(ViewGrader, box, box_is_theirs, threaded=True))

    def use_source(self, opener: Callable[[], Source]) -> None:
        """From now on, and for a running game too. `opener` is called on the main thread whenever frames are wanted."""
        with self._changing:
            self._open = opener
            self._forget_picture()
            self.leave_phone()
            self._restart()

    def use_phone(self) -> None:
        with self._changing:
            if not self.uses_phone:
                self.uses_phone = True
                self._forget_picture()
                self._restart()

    def leave_phone(self) -> None:
        with self._changing:
            self.phone.claim(None, by_force=True)
            if self.uses_phone:
                self.uses_phone = False
                self._forget_picture()
                self._restart()

    def begin_game(self, setup: Setup, is_demo: bool = False) -> None:
        _ = setup.box.knowledge  # built here, not while the first round waits
        with self._changing:
            running = self.session
            if running and running.log and running.log.folder == setup.resume:
                return
            session = Session(replace(setup, has_screen=True))  # if this fails, the running game goes on
            self.end_game()
            self._end_survey()  # it would read the whole table beside the first round
            self.is_demo, self.guide = is_demo, self.guide if is_demo else None
            if is_demo or not self._is_camera:
                self._restart()
            self.loop.play(session)

    def end_game(self) -> None:
        with self._changing:
            session, was_demo, self.is_demo = self.session, self.is_demo, False
            self.loop.play(None)
            if session:
                session.close()
            if was_demo:
                self._restart()

    def stop(self) -> None:
        self._stop.set()

    def run(self) -> None:
        """Until stopped. Call it on the main thread, where macOS lets a camera be opened."""
        try:
            while not self._stop.wait(0.05):
                self._drop_unasked()
                if self._is_wanted():
                    self._try_source()
        finally:
            self.end_game()
            self._end_survey()
            self.loop.close()

    def _forget_picture(self) -> None:
        if self.guide:
            self.guide.forget_picture()

    def _end_survey(self) -> None:
        self.stop_observing(*self._observers)

    def _restart(self) -> None:
        self.has_ended = False
        self._end_survey()
        self._reopen.set()

    def _is_surveying(self) -> bool:
        return any(map(self._is_asked_for, list(self._asked_at)))

    def _is_asked_for(self, name: str) -> bool:
        return time.monotonic() - self._asked_at[name] < _UNWATCHED_S

    def _is_wanted(self) -> bool:
        return (self.session is not None or self._is_surveying()) and not self._stop.is_set()

    def _try_source(self) -> None:
        with self._changing:
            self._reopen.clear()
            self.has_ended, self.loop.fault = False, None if self.is_demo else self.loop.fault
            camera = self.phone.open if self.uses_phone else self._open
            opener = partial(demo_source, paced=True) if self.is_demo else camera
        try:
            with closing(opener()) as source:
                self._follow(source)
            return
        except RefereeError as error:
            cause = error.cause if isinstance(error, CameraError) else Cause.UNPLAYABLE
        except Exception:  # whatever a driver does, the page and the score outlive it
            _log.exception("the source failed")
            cause = Cause.LOST
        self.loop.feed(Fault(self.loop.now(), cause))
        self._reopen.wait(_RETRY_S)

    def _follow(self, source: Source) -> None:
        self._is_camera = source.is_live
        for item in self.loop.run(source, self._while_wanted(source)):
            self.loop.needs_every_frame = self._is_surveying()
            if isinstance(item, Frame) and self._observers:
                self._feed_observers(item)

    def _feed_observers(self, frame: Frame) -> None:
        with self._changing:
            self._drop_unasked()
            for name, observer in [] if self._reopen.is_set() else list(self._observers.items()):
                try:
                    observer.update(frame)
                except Exception:  # it begins anew with the next request, and the camera stays on
                    _log.exception("the %s could not follow the frame at %.1f s", name, frame.t)
                    self.stop_observing(name)

    def _drop_unasked(self) -> None:
        with self._changing:
            self.stop_observing(*(name for name in self._observers if not self._is_asked_for(name)))

    def _while_wanted(self, source: Source) -> Iterator[Frame | Fault]:
        for item in self._endless(source):
            if self._reopen.is_set() or not self._is_wanted():
                return
            yield item

    def _endless(self, source: Source) -> Iterator[Frame | Fault]:
        """A file's last frame stays on the table."""
        last: Frame | Fault = Fault(0, Cause.UNPLAYABLE)
        for last in source:
            yield last
        self.has_ended = True
        while True:
            time.sleep(_STILL_STEP_S)
            yield (last := replace(last, t=last.t + _STILL_STEP_S))
