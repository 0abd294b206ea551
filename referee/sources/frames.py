"""Frames, and video files as a source of them."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

import cv2

from referee.arrays import Array
from referee.errors import RefereeError
from referee.files.disk import naming
from referee.sources.shrunk import Shrunk

MOST_FRAME_PIXELS = 36_000_000  # 8K video has 33 million
_PIXELS_AHEAD = 6_500_000


@dataclass(frozen=True)
class Frame:
    t: float  # seconds since the stream began
    picture: Array
    arrived: float = 0.0  # by time.monotonic(), for a live source

    @cached_property
    def shrunk(self) -> Shrunk:
        return Shrunk.of(self.picture)


@dataclass(frozen=True)
class Fault:
    """Comes in place of a frame while a camera gives none. `cause` is a key of the wording."""

    t: float
    cause: str


class Source(Protocol):
    name: str
    is_live: bool  # frames come at their own pace and cannot wait
    is_idle: bool  # set by the reader: fewer frames will do for now

    def __iter__(self) -> Iterator[Frame | Fault]: ...

    def close(self) -> None: ...


class VideoFile:
    """Upright frames with the file's own timestamps. A paced file behaves like a camera."""

    def __init__(self, path: Path, paced: bool = False) -> None:
        self.name, self.is_live, self.is_idle = str(path), paced, False
        self._decoder = ThreadPoolExecutor(1, "decoder")
        with naming(path):
            if not path.is_file() and path.exists():
                raise RefereeError(f"{path}: expected a video, found a folder or a device")
            self._file = path.open("rb")
        # OpenCV gets the open file, not its name: it fails on umlauts on Windows and reads "%d" as a pattern.
        self._capture = cv2.VideoCapture(self._file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        pixels = self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if pixels > MOST_FRAME_PIXELS or not self._capture.grab():
            self.close()
            cause = (
                "its frames are larger than the limit of 8K"
                if pixels > MOST_FRAME_PIXELS
                else "not a video, or cut off before it can be played"
            )
            raise RefereeError(f"{path}: {'the file is empty' if not path.stat().st_size else cause}")
        self._ahead = 1 if paced else int(min(max(_PIXELS_AHEAD / max(pixels, 1), 1), 8))
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._step = 1 / rate if 1 <= rate <= 1000 else 1 / 30
        self.seconds = max(0.0, self._capture.get(cv2.CAP_PROP_FRAME_COUNT) * self._step)

    def __iter__(self) -> Iterator[Frame]:
        """The next frames are decoded while the caller works on this one."""
        frames = self._frames()
        coming = deque(self._decoder.submit(next, frames, None) for _ in range(self._ahead))
        while (frame := coming.popleft().result()) is not None:
            coming.append(self._decoder.submit(next, frames, None))
            yield frame

    def _frames(self) -> Iterator[Frame]:
        started, t = time.monotonic(), -self._step
        first = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        while True:
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 - first
            t = stamp if stamp > t else t + self._step
            late = time.monotonic() - started - t
            if not self.is_live or late < 2 * self._step:
                is_read, picture = self._capture.retrieve()
                if self.is_live:
                    time.sleep(max(0.0, started + t - time.monotonic()))
                if is_read:
                    frame = Frame(t, picture, started + t)
                    if not self.is_live:
                        _ = frame.shrunk  # on this thread, while the caller's is busy
                    yield frame
            if not self._capture.grab():
                return

    def close(self) -> None:
        self._decoder.shutdown()
        self._capture.release()
        self._file.close()
