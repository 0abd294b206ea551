"""The one camera behind the page, and what its frames are fed to: a game, or the grading of the view."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing

from referee.box.box import Box
from referee.calibrate.grader import ViewGrader
from referee.errors import RefereeError
from referee.play.demo import demo_source
from referee.play.screen import Screen
from referee.play.session import Session, Setup
from referee.sources.camera import Camera, CameraError, open_source
from referee.sources.frames import Fault, Frame, Source

_UNWATCHED_S = 15.0  # without a game, the camera is switched off this long after the last look at it


class Station:
    """`run` owns the camera; requests come from other threads and hold `lock` while they look or act."""

    def __init__(self, source: str) -> None:
        self.lock = threading.RLock()
        self.source_name = source
        self.device_name: str | None = None
        self.frame: Frame | None = None
        self.fault: str | None = None  # a key of the wording
        self.session: Session | None = None
        self.grader: ViewGrader | None = None
        self.screen = Screen(with_words=False)
        self.is_demo = self.has_ended = False
        self._surveyed: tuple[Box, bool] | None = None
        self._watched_at = -_UNWATCHED_S
        self._reopen, self._stop = threading.Event(), threading.Event()
        self._started = time.monotonic()

    def survey(self, box: Box, box_is_theirs: bool) -> None:
        """Grade the view for a while. A demo gives way; a game goes on."""
        if self.is_demo:
            self.end_game()
        self._watched_at = time.monotonic()
        if self._surveyed != (box, box_is_theirs):
            self._end_survey()
            self.grader, self._surveyed = ViewGrader(box, box_is_theirs, threaded=True), (box, box_is_theirs)

    def _end_survey(self) -> None:
        if self.grader:
            self.grader.close()
        self.grader = self._surveyed = None

    def use_source(self, name: str) -> None:
        self.source_name = name
        self._restart()

    def begin_game(self, setup: Setup, is_demo: bool = False) -> None:
        setup.is_live = setup.has_screen = True
        setup.camera = self.device_name
        session = Session(setup)
        self.end_game()
        self._end_survey()  # it would read the whole table beside the first round
        self.session, self.is_demo = session, is_demo
        if is_demo or not self.device_name:
            self._restart()

    def end_game(self) -> None:
        if self.session:
            self.session.close()
        if self.is_demo:
            self._restart()
        self.session, self.is_demo = None, False

    def _restart(self) -> None:
        self.frame, self.fault, self.has_ended, self._surveyed = None, None, False, None
        self._reopen.set()

    def stop(self) -> None:
        self._stop.set()

    def _is_surveying(self) -> bool:
        return time.monotonic() - self._watched_at < _UNWATCHED_S

    def _is_wanted(self) -> bool:
        return (self.session is not None or self._is_surveying()) and not self._stop.is_set()

    def run(self) -> None:
        """Until stopped. Call it on the main thread, where macOS lets a camera be opened."""
        try:
            while not self._stop.wait(0.05):
                if self._is_wanted():
                    self._reopen.clear()
                    self._follow(
                        lambda: demo_source(paced=True) if self.is_demo else open_source(self.source_name, paced=True)
                    )
        finally:
            with self.lock:
                self.end_game()
                self._end_survey()

    def _follow(self, opener: Callable[[], Source]) -> None:
        try:
            source = opener()
        except RefereeError as error:
            self._feed(Fault(0, error.cause if isinstance(error, CameraError) else "unplayable"), self._clock())
            self._reopen.wait(1.0)
            return
        self.device_name = source.name if isinstance(source, Camera) and source.is_device else None
        with closing(source):
            offset = self._clock()
            for item in self._endless(source):
                if self._reopen.is_set() or not self._is_wanted():
                    self.frame = None
                    return
                self._feed(item, offset)
                source.is_idle = bool(self.session and self.session.is_idle and not self._is_surveying())

    def _clock(self) -> float:
        return time.monotonic() - self._started

    def _endless(self, source: Source) -> Iterator[Frame | Fault]:
        """A file's last frame stays on the table."""
        last: Frame | Fault = Fault(0, "unplayable")
        for last in source:
            yield last
        self.has_ended = True
        while True:
            time.sleep(0.1)
            last = Frame(last.t + 0.1, last.picture) if isinstance(last, Frame) else last
            yield last

    def _feed(self, item: Frame | Fault, offset: float) -> None:
        """`offset` keeps time running forwards when the source is opened anew."""
        item = Frame(item.t + offset, item.picture) if isinstance(item, Frame) else Fault(item.t + offset, item.cause)
        with self.lock:
            if self._reopen.is_set():
                return
            self.fault = item.cause if isinstance(item, Fault) else None
            if isinstance(item, Frame):
                self.frame = item
                if self.grader and self._is_surveying():
                    self.grader.update(item)
            if self.session:
                self.session.update(item)
