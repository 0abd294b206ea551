"""Webcams and stream URLs: fresh frames, and a named cause when there is none."""

from __future__ import annotations

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from referee.errors import RefereeError
from referee.show.wording import Wording
from referee.sources.frames import Cause, Fault, Frame, is_black
from referee.sources.turns import is_cut

_IDLE_FPS = 8
_MOST_WAITING = 6  # frames: a stall of a fifth of a second loses none, and no picture is older
_BREATH_S = 0.005  # after a frame that was not decoded: under DirectShow `grab` never waits
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Patience:
    """Seconds until a camera counts as lost or frozen, and between attempts to open it."""

    silent: float = 2.5
    frozen: float = 6.0
    retry: float = 1.0
    cut: float = 5.0  # before a stream is opened anew for a wholly new picture


class Camera:
    """A thread drains the device, since frames left in its buffer would be seconds old."""

    is_live = True

    def __init__(
        self,
        name: str,
        connect: Callable[[], Any],
        why_not: Callable[[], Cause],
        is_device: bool = True,
        patience: Patience | None = None,
    ) -> None:
        self.name, self.device_name, self.is_idle = name, name if is_device else None, False
        self._connect, self._why_not, self._patience = connect, why_not, patience or Patience()
        self._news = threading.Condition()
        self._items: deque[Frame | Fault] = deque(maxlen=_MOST_WAITING)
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
                item = self._items.popleft() if self._items else Fault(self._now(), Cause.LOST)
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
            try:
                cause = self._use(self._connect() if capture is None else capture)
            except Exception:  # drivers raise what they like, and the next attempt may well succeed
                _log.exception("camera %s failed", self.name)
                cause = Cause.LOST
            capture = None
            if cause and not self._closed.is_set():
                self._offer(Fault(self._now(), Cause.LOST if cause == Cause.MISSING else cause))
                self._closed.wait(self._patience.retry)
        if capture is not None:
            capture.release()

    def _use(self, capture: Any) -> Cause | None:
        try:
            return self._drain(capture) if capture.isOpened() else self._why_not()
        finally:
            capture.release()

    def _drain(self, capture: Any) -> Cause | None:
        """Hand on frames until the camera fails, and say how it did; None if it is only to be opened anew."""
        last, opened_at, changed_at, decoded_at = np.zeros(0), self._now(), self._now(), -1.0
        while not self._closed.is_set() and capture.grab():
            t = self._now()
            is_spare = self.is_idle and t - decoded_at < 1 / _IDLE_FPS
            is_read, picture = (False, None) if is_spare else capture.retrieve()
            if not is_read or picture is None:
                if not is_spare and t - max(decoded_at, opened_at) > self._patience.silent:
                    break  # nor does it fail when the camera stalls
                self._closed.wait(_BREATH_S)
                continue
            sample, decoded_at = picture[::16, ::16].copy(), t
            is_dark, is_stream = is_black(sample), self.device_name is None
            if is_stream and t - opened_at > self._patience.cut and is_cut(last, sample):
                return None  # the phone may have been turned, and only a new connection has the new size
            # A sensor's noise never repeats, but a stream's encoder may send a still table unchanged.
            if is_stream or is_dark or not np.array_equal(sample, last):
                last, changed_at = sample, t
            if t - changed_at > self._patience.frozen:
                return Cause.FROZEN
            self._offer(Fault(t, Cause.BLACK) if is_dark else Frame(t, picture, self._started + t))
        return Cause.LOST if decoded_at >= 0 else self._why_not()


class CameraError(RefereeError):
    """A camera that cannot be opened."""

    def __init__(self, name: str, cause: Cause) -> None:
        english, german = (Wording(language)(f"camera.{cause}") for language in ("en", "de"))
        super().__init__(f"camera {name}: {english}", de=f"Kamera {name}: {german}")
        self.cause = cause
