"""Webcams and stream URLs: always the newest frame, and a named cause when there is none."""

from __future__ import annotations

import os
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from referee.errors import RefereeError
from referee.show.wording import Wording
from referee.sources.devices import Device, list_cameras, open_device
from referee.sources.frames import Fault, Frame, Source, VideoFile

_IDLE_FPS = 8
_STREAM_TIMEOUT_MS = 4000


@dataclass(frozen=True)
class Patience:
    """Seconds until a camera counts as lost or frozen, and between attempts to open it."""

    silent: float = 2.5
    frozen: float = 6.0
    retry: float = 1.0


def open_source(source: str, paced: bool = False) -> Source:
    """A camera by index, device path or name; a stream's URL; or a video file."""
    if re.match(r"(https?|rtsps?|rtmp)://", source, re.IGNORECASE):
        timeouts = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            _STREAM_TIMEOUT_MS,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            _STREAM_TIMEOUT_MS,
        ]
        shown = re.sub(r"//[^/]*@", "//", source).split("?")[0]  # without passwords and tokens
        return Camera(
            shown, lambda: cv2.VideoCapture(source, cv2.CAP_FFMPEG, timeouts), lambda: "unreachable", is_device=False
        )
    is_index = bool(re.fullmatch(r"[0-9]{1,4}", source))
    is_named = not os.path.exists(source) and any(device.name == source for device in list_cameras())
    if not (is_index or is_named or source.startswith("/dev/")):
        return VideoFile(Path(source), paced)

    def device() -> Device | None:
        # Looked up at every attempt: a camera that is plugged in again may get another index.
        return next(
            (d for d in list_cameras() if source in (str(d.index), d.name) or d.path == os.path.realpath(source)), None
        )

    def connect() -> Any:
        found = device() or (Device(int(source), source, "") if is_index else None)
        return open_device(found) if found else cv2.VideoCapture()

    def why_not() -> str:
        found = device()
        if found is None:
            return "missing"
        denied = sys.platform == "darwin" or (
            found.path.startswith("/dev/") and not os.access(found.path, os.R_OK | os.W_OK)
        )
        return "denied" if denied else "busy"

    known = device()
    return Camera(known.name if known else source, connect, why_not)


class Camera:
    """A thread drains the device, since frames left in its buffer would be seconds old."""

    is_live = True

    def __init__(
        self,
        name: str,
        connect: Callable[[], Any],
        why_not: Callable[[], str],
        is_device: bool = True,
        patience: Patience | None = None,
    ) -> None:
        self.name, self.is_device, self.is_idle = name, is_device, False
        self._connect, self._why_not, self._patience = connect, why_not, patience or Patience()
        self._news = threading.Condition()
        self._items: deque[Frame | Fault] = deque(maxlen=2)
        self._closed = threading.Event()
        self._started = time.monotonic()
        # macOS asks for permission only if the first opening is on the main thread.
        capture = connect()
        if not capture.isOpened():
            raise CameraError(name, why_not())
        self._thread = threading.Thread(target=self._run, args=(capture,), daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Frame | Fault]:
        while not self._closed.is_set():
            with self._news:
                self._news.wait_for(lambda: self._items or self._closed.is_set(), self._patience.silent)
                item = self._items.popleft() if self._items else Fault(self._now(), "lost")
            if not self._closed.is_set():
                yield item

    def close(self) -> None:
        self._closed.set()
        with self._news:
            self._news.notify_all()
        self._thread.join(1.0)

    def _now(self) -> float:
        return time.monotonic() - self._started

    def _offer(self, item: Frame | Fault) -> None:
        with self._news:
            self._items.append(item)
            self._news.notify_all()

    def _run(self, capture: Any) -> None:
        while not self._closed.is_set():
            cause = self._drain(capture) if capture.isOpened() else self._why_not()
            capture.release()
            self._offer(Fault(self._now(), "lost" if cause == "missing" else cause))
            if not self._closed.wait(self._patience.retry):
                capture = self._connect()
        capture.release()

    def _drain(self, capture: Any) -> str:
        """Hand on frames until the camera fails, and say how it did."""
        last, changed_at, decoded_at = np.zeros(0), self._now(), -1.0
        try:
            while not self._closed.is_set() and capture.grab():
                t = self._now()
                if self.is_idle and t - decoded_at < 1 / _IDLE_FPS:
                    continue
                is_read, picture = capture.retrieve()
                if not is_read or picture is None:
                    continue
                sample, decoded_at = picture[::16, ::16].copy(), t
                is_black = sample.mean() < 5 and sample.max() < 40
                # A sensor's noise never repeats, but a stream's encoder may send a still table unchanged.
                if not self.is_device or is_black or not np.array_equal(sample, last):
                    last, changed_at = sample, t
                if t - changed_at > self._patience.frozen:
                    return "frozen"
                self._offer(Fault(t, "black") if is_black else Frame(t, picture, self._started + t))
        except cv2.error:
            return "lost"
        return "lost" if decoded_at >= 0 else self._why_not()


class CameraError(RefereeError):
    """A camera that cannot be opened. `cause` is a key of the wording."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"camera {name}: {Wording('en')('camera.' + cause)}")
        self.cause = cause
