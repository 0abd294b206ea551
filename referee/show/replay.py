"""The last few seconds, played slowly."""

from __future__ import annotations

import threading
from collections import deque

from referee.arrays import Image
from referee.files.photos import from_jpeg, jpeg

SECONDS, _MOST_FPS = 3.0, 31
_SPEED, _PAUSE_S = 0.3, 0.3  # and how long the last frame stays, in the replay's own time

Clip = list[tuple[float, bytes]]  # times and JPEGs, to save memory


class Replay:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: deque[tuple[float, bytes]] = deque()
        self.kept: Clip = []  # the seconds before the round's last slap
        self._playing: tuple[float, Clip] | None = None  # since when

    @property
    def is_playing(self) -> bool:
        return self._playing is not None

    def add(self, t: float, picture: Image, has_moved: bool) -> None:
        if self._recent and t - self._recent[-1][0] < 1 / _MOST_FPS:
            return
        content = jpeg(picture, 80) if has_moved or not self._recent else self._recent[-1][1]
        with self._lock:
            self._recent.append((t, content))
            while self._recent[0][0] < t - SECONDS:
                self._recent.popleft()

    def keep(self, play: bool) -> None:
        with self._lock:
            self.kept = list(self._recent)
        if play:
            self.play()

    def between(self, since: float, until: float) -> Clip:
        with self._lock:
            return [(t, content) for t, content in self._recent if since <= t <= until]

    def forget(self) -> None:
        self.kept, self._playing = [], None

    def play(self) -> None:
        """What was kept, or else what has just happened."""
        with self._lock:
            self._playing = (self._recent[-1][0], self.kept or list(self._recent)) if self._recent else None

    def stop(self) -> None:
        self._playing = None

    def picture(self, t: float) -> Image | None:
        if (playing := self._playing) is None:
            return None
        since, clip = playing
        start = clip[0][0]
        shown = start + (t - since) * _SPEED % (clip[-1][0] - start + _PAUSE_S)
        return from_jpeg([content for at, content in clip if at <= shown][-1])
