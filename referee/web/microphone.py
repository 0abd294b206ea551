"""The table's sound, as a page's microphone sends it. It goes to the loop, and is not stored here."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from flask import Blueprint, current_app, request
from numpy.typing import NDArray

from referee.errors import RefereeError
from referee.sound.samples import Sound
from referee.web.exchange import Json, given

routes = Blueprint("microphone", __name__)
_RATES = range(8_000, 48_001)
MOST_SOUND_BYTES = 200_000  # two seconds at the highest rate
_CHUNK_S = 0.05
_SILENT_S = 1.5  # until another device may listen
_WARM_UP_S = 0.5  # The first requests are slow, so they only serve to set the clock.
_EARLY_S, _LATE_S, _LATE_FOR_S = 0.1, 0.3, 3.0  # how far the clock may be off before it is set again
_ECHO_S = 0.35  # for the speaker's and the microphone's latency, and the room
_LONGEST_OWN_S, _MOST_OWN = 30.0, 64


@dataclass
class _Stream:
    """One run of a microphone. Its samples are counted from zero, and `start` is the time of that first one."""

    name: str
    is_camera: bool
    rate: int
    opened_at: float
    heard_at: float = -math.inf
    start: float = math.inf
    count: int = 0
    starts: deque[tuple[float, float]] = field(default_factory=deque)  # (arrival, the start that it implies)

    def arrive(self, count: int, now: float) -> None:
        """The quickest request tells the start best. It is kept fixed, since the loop learns its offset."""
        self.count, self.heard_at = count, now
        self.starts.append((now, now - count / self.rate))
        while len(self.starts) > 1 and now - self.starts[1][0] > _LATE_FOR_S:
            self.starts.popleft()
        best = min(start for _, start in self.starts)
        if now - self.opened_at < _WARM_UP_S or not -_EARLY_S < best - self.start < _LATE_S:
            self.start = best


@dataclass
class _Own:
    page: str
    begins: float
    ends: float


class Microphone:
    """One device listens at a time. The phone that is the camera lies nearest to the table, so others give way."""

    def __init__(self, hear: Callable[[Sound], None], clock: Callable[[], float] = time.monotonic) -> None:
        self._hear, self._clock, self._lock = hear, clock, threading.Lock()
        self._stream: _Stream | None = None
        self._own: deque[_Own] = deque(maxlen=_MOST_OWN)

    @property
    def listener(self) -> str | None:
        stream = self._stream
        if stream is None or self._clock() - stream.heard_at > _SILENT_S:
            return None
        return "camera" if stream.is_camera else "page"

    def offer(self, name: str, is_camera: bool, rate: int, first: int, samples: NDArray[np.int16]) -> bool:
        """`first` is the number of samples that came before these. False if another device listens."""
        with self._lock:
            now, stream = self._clock(), self._stream
            if stream is None or (stream.name, stream.rate) != (name, rate):
                if self.listener == "camera" or (self.listener and not is_camera):
                    return False
                stream = self._stream = _Stream(name, is_camera, rate, now)
            if first < stream.count:  # a request that was given up has arrived after all
                return True
            stream.arrive(first + len(samples), now)
            if now - stream.opened_at >= _WARM_UP_S:
                for chunk in np.array_split(samples, max(1, round(len(samples) / rate / _CHUNK_S))):
                    t, first = stream.start + first / rate, first + len(chunk)
                    self._hear(Sound(t, chunk, rate, self._is_own(t, t + len(chunk) / rate)))
            return True

    def sounding(self, page: str, seconds: float) -> None:
        """The page chimes or speaks for this long from now, whatever it said before."""
        with self._lock:
            now = self._clock()
            for own in self._own:
                if own.page == page:
                    own.ends = min(own.ends, now)
            if seconds > 0:
                self._own.append(_Own(page, now, now + min(seconds, _LONGEST_OWN_S)))

    def _is_own(self, begins: float, ends: float) -> bool:
        return any(own.begins < ends and begins < own.ends + _ECHO_S for own in self._own)


def _microphone() -> Microphone:
    microphone: Microphone = current_app.extensions["microphone"]
    return microphone


@routes.get("/sound")
def state() -> Json:
    return {"listener": _microphone().listener}


@routes.post("/sound")
def samples() -> Json:
    """The body is mono 16-bit little-endian PCM."""
    request.max_content_length = MOST_SOUND_BYTES
    rate, first = request.args.get("rate", 0, int), request.args.get("first", -1, int)
    body = request.get_data(cache=False)
    if not body or len(body) % 2 or rate not in _RATES or not 0 <= first < 2**40:
        raise RefereeError("this is no sound of a microphone")
    name, is_camera = request.args.get("stream", ""), "camera" in request.args
    return {"is_listener": _microphone().offer(name, is_camera, rate, first, np.frombuffer(body, "<i2"))}


@routes.put("/sound/own")
def own() -> Json:
    """Without echo cancellation the referee hears itself, so every page says when it makes a sound."""
    _microphone().sounding(given("page", str), min(max(given("ms", int), 0), 10**6) / 1000)
    return {}
