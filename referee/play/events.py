"""Hands a game's events to other programs. None of them can make the game wait."""

from __future__ import annotations

import json
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from referee.errors import RefereeError
from referee.files.disk import naming
from referee.play.announcer import Announcement
from referee.play.loop import Observer
from referee.play.session import Session

_EVENTS_KEPT = 500  # several games' worth
_CLOSING_S = 5.0  # for a pipe that nobody reads


class EventFile(Observer):
    """One line of JSON for each event, written on a thread of its own: the file may be a pipe to a slow program."""

    def __init__(self, path: Path, on_trouble: Callable[[RefereeError], object]) -> None:
        with naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("wb", buffering=0)
        self._path, self._on_trouble = path, on_trouble
        self._lines: SimpleQueue[bytes | None] = SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="events", daemon=True)
        self._writer.start()

    def begin(self, session: Session) -> None:
        session.listeners.append(self._add)

    def close(self) -> None:
        self._lines.put(None)
        self._writer.join(_CLOSING_S)

    def _add(self, event: Announcement) -> None:
        if self._writer.is_alive():
            self._lines.put(json.dumps(event).encode() + b"\n")

    def _write(self) -> None:
        try:
            with naming(self._path), self._file:
                for line in iter(self._lines.get, None):
                    self._file.write(line)
        except RefereeError as error:
            english, german = "the game goes on without it", "das Spiel geht ohne diese Datei weiter"
            self._on_trouble(RefereeError(f"{error}; {english}", de=f"{error.worded('de')}; {german}"))


class Broadcast(Observer):
    """The latest events, numbered from 1. Each listener keeps its own place in them."""

    def __init__(self) -> None:
        self.count = 0
        self._latest: deque[tuple[int, str]] = deque(maxlen=_EVENTS_KEPT)
        self._news = threading.Condition()

    def begin(self, session: Session) -> None:
        session.listeners.append(self.add)

    def add(self, event: Announcement) -> None:
        with self._news:
            self.count += 1
            self._latest.append((self.count, json.dumps(event)))
            self._news.notify_all()

    def after(self, number: int, wait_s: float) -> list[tuple[int, str]]:
        """Those that are still kept, as JSON. It is empty if none came within `wait_s`."""
        with self._news:
            self._news.wait_for(lambda: self.count > number, wait_s)
            return [entry for entry in self._latest if entry[0] > number]
