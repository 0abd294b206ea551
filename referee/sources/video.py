"""Video files as a source of frames."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2

from referee.errors import RefereeError
from referee.files.disk import naming
from referee.sources.frames import Frame
from referee.sources.turns import TrueSize

MOST_FRAME_PIXELS = 36_000_000  # 8K video has 33 million
_PIXELS_AHEAD = 10_500_000  # five frames of 1080p, which the decoder gets on with while the table is read
_MOST_DAMAGED = 300  # packets in a row; OpenCV reports damage and the file's end alike
_MOST_LATE_S = 0.25  # a paced file catches up this much, and goes on from where it is after a longer stall
_log = logging.getLogger(__name__)


def has_ffmpeg() -> bool:
    """OpenCV's wheels for Windows on ARM and for Intel Macs have only the system's own decoder."""
    return cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)


class VideoFile:
    """Upright frames with the file's own timestamps. A paced file plays at its own speed, and still drops none."""

    is_live = False
    device_name: str | None = None

    def __init__(self, path: Path, paced: bool = False) -> None:
        self.name, self.is_idle, self._paced = str(path), False, paced
        self._decoder, self._size = ThreadPoolExecutor(1, "decoder"), TrueSize(path)
        with naming(path):
            if not path.is_file() and path.exists():
                raise RefereeError("expected a video, found a folder or a device", de="das ist kein Video").about(path)
            self._file = path.open("rb")
        # OpenCV gets the open file, not its name: it fails on umlauts on Windows and reads "%d" as a pattern.
        opened: tuple[Any, ...] = (self._file, cv2.CAP_FFMPEG, []) if has_ffmpeg() else (str(path),)
        self._capture: cv2.VideoCapture = cv2.VideoCapture(*opened)
        pixels = self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if pixels > MOST_FRAME_PIXELS or not self._grab():
            self.close()
            raise _unplayable(path, pixels).about(path)
        self._ahead = int(min(max(_PIXELS_AHEAD / max(pixels, 1), 1), 8))
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._step = 1 / rate if 1 <= rate <= 1000 else 1 / 30
        self.seconds = max(0.0, self._capture.get(cv2.CAP_PROP_FRAME_COUNT) * self._step)

    def __iter__(self) -> Iterator[Frame]:
        """The next frames are decoded while the caller works on this one."""
        frames, started = self._frames(), time.monotonic()
        coming = deque(self._decoder.submit(next, frames, None) for _ in range(self._ahead))
        while (frame := coming.popleft().result()) is not None:
            coming.append(self._decoder.submit(next, frames, None))
            if self._paced:
                started = max(started, time.monotonic() - frame.t - _MOST_LATE_S)
                time.sleep(max(0.0, started + frame.t - time.monotonic()))
            yield frame

    def _frames(self) -> Iterator[Frame]:
        t, first = -self._step, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        while True:
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 - first
            t = stamp if stamp > t else t + self._step
            is_read, picture = self._capture.retrieve()
            if is_read:
                frame = Frame(t, self._size.restored(picture, self._capture))
                _ = frame.shrunk  # on this thread, while the caller's is busy
                yield frame
            if not self._grab():
                return

    def _grab(self) -> bool:
        for damaged in range(_MOST_DAMAGED):
            if self._capture.grab():
                if damaged:
                    _log.warning("%s: skipped %d damaged packets", self.name, damaged)
                return True
        return False

    def close(self) -> None:
        self._decoder.shutdown()
        self._capture.release()
        self._file.close()
        self._size.close()


def _unplayable(path: Path, pixels: float) -> RefereeError:
    if pixels > MOST_FRAME_PIXELS:
        return RefereeError("its frames are larger than the limit of 8K", de="die Bilder sind größer als 8K")
    if not path.stat().st_size:
        return RefereeError("the file is empty", de="die Datei ist leer")
    return RefereeError("not a video, or cut off before it can be played", de="kein Video, oder zu früh abgebrochen")
