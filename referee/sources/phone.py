"""A phone's browser as the camera: it posts JPEG frames, stamped by its own clock."""

from __future__ import annotations

import logging
import math
import struct
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import simplejpeg

from referee.errors import RefereeError
from referee.files.disk import MB
from referee.files.photos import from_jpeg
from referee.sources.frames import Cause, Fault, Frame, is_black

MOST_BATCH_BYTES = 16 * MB
_MOST_SIDE_PX, _LEAST_SIDE_PX = 4096, 64
_MOST_QUEUED = 64
_HEADER = struct.Struct("<dI")  # before each JPEG: its time of capture in seconds, and its length
_SILENT_S = 2.5  # until the phone counts as gone
_FAULT_EVERY_S = 0.5
_THINNED_AFTER_S, _THINNED_STEP_S = 0.4, 0.09  # frames that have waited this long are taken at 10 a second
_DROPPED_AFTER_S = 1.0  # and older ones not at all
_SIZES_PX = (1920, 2560, 3200)  # of the long side. Each step costs frames on a home's Wi-Fi, so it is taken on request
_RESIZE_S = 4.0  # for a phone to change its size, and for the view to be judged again
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Shot:
    captured: float  # by the phone's clock
    jpeg: bytes
    size_wh: tuple[int, int]  # of the camera; a slow network gets smaller JPEGs
    stream: str = ""  # "PHONE.PAGE"; a page's clock began when it was loaded


def unpacked(batch: bytes, size_wh: tuple[int, int]) -> list[Shot]:
    """Only the headers are read, so that a hostile size is refused before any memory is taken."""
    shots, at = list[Shot](), 0
    try:
        while at < len(batch):
            captured, length = _HEADER.unpack_from(batch, at)
            at += _HEADER.size + length
            shots.append(Shot(captured, batch[at - length : at], size_wh))
            sides = (*size_wh, *simplejpeg.decode_jpeg_header(shots[-1].jpeg)[:2])
            if not all(_LEAST_SIDE_PX <= side <= _MOST_SIDE_PX for side in sides):
                raise RefereeError(f"a frame's sides must be {_LEAST_SIDE_PX} to {_MOST_SIDE_PX} pixels")
            if at > len(batch) or len(shots) > _MOST_QUEUED or not (math.isfinite(captured) and abs(captured) < 1e8):
                raise ValueError
    except (struct.error, ValueError, KeyError):
        raise RefereeError("these are no frames of a camera") from None
    return shots


def packed(shots: Sequence[tuple[float, bytes]]) -> bytes:
    """As the page does it."""
    return b"".join(_HEADER.pack(captured, len(jpeg)) + jpeg for captured, jpeg in shots)


class PhoneLink:
    """Where the phone's requests and the loop meet. It outlives the sources that are opened on it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self.source: PhoneCamera | None = None
        self._news = threading.Condition()
        self._shots: deque[Shot] = deque(maxlen=_MOST_QUEUED)
        self._stream: str | None = None
        self._heard_at, self._newest, self._is_paused = -math.inf, -math.inf, False
        self.longest_px = _SIZES_PX[0]  # that the phone is asked for
        self._sent_px, self._most_px, self._asked_at = 0, 0, -math.inf

    @property
    def is_streaming(self) -> bool:
        return not self._is_paused and self.clock() - self._heard_at < _SILENT_S

    @property
    def backlog_s(self) -> float:
        with self._news:
            return self._newest - self._shots[0].captured if self._shots else 0.0

    @property
    def can_give_more(self) -> bool:
        is_met = self._sent_px >= 0.9 * self.longest_px
        has_more = self.longest_px < _SIZES_PX[-1] and self._most_px > 1.1 * self._sent_px
        return self.clock() - self._asked_at < _RESIZE_S or (is_met and has_more)

    def ask_for_more(self) -> bool:
        """One step more pixels, unless the last one is still under way. False if the phone has no more."""
        with self._news:
            if not self.can_give_more:
                return False
            if self.clock() - self._asked_at >= _RESIZE_S:
                self.longest_px, self._asked_at = _SIZES_PX[_SIZES_PX.index(self.longest_px) + 1], self.clock()
            return True

    def is_from(self, stream: str | None) -> bool:
        """Whether the camera is the phone of this stream, although its page may have been loaded again."""
        return bool(stream and self._stream and stream.partition(".")[0] == self._stream.partition(".")[0])

    def claim(self, stream: str | None, by_force: bool = False) -> bool:
        """A phone that is streaming gives way only by force."""
        with self._news:
            if stream != self._stream:
                if not self.is_from(stream):
                    if self.is_streaming and not by_force:
                        return False
                    self.longest_px, self._most_px, self._asked_at = _SIZES_PX[0], 0, -math.inf
                self._stream, self._newest = stream, -math.inf
                self._shots.clear()
            self._heard_at, self._is_paused = self.clock() if stream else -math.inf, False
            return True

    def offer(self, stream: str, shots: Sequence[Shot], most_px: int = 0) -> bool:
        """`most_px` is the longest side that its camera can give. False if another phone is the camera."""
        with self._news:
            if stream != self._stream:
                return False
            self._heard_at, self._most_px = self.clock(), most_px
            for shot in shots:
                self._sent_px = max(shot.size_wh)
                if shot.captured > self._newest:  # or else a request that was given up has arrived after all
                    self._newest = shot.captured
                    if self.source:
                        self._shots.append(replace(shot, stream=stream))
            self._news.notify_all()
            return True

    def pause(self, stream: str) -> None:
        """Until the phone claims the camera again."""
        with self._news:
            self._is_paused |= stream == self._stream

    def open(self) -> PhoneCamera:
        with self._news:
            self._shots.clear()
            self.source = PhoneCamera(self)
            return self.source

    def take(self, after: float) -> Shot | Cause | None:
        """The next frame that is worth the time, given when the last one was captured; None if it is only late."""
        with self._news:
            self._news.wait_for(lambda: self._shots, _FAULT_EVERY_S)
            while self._shots:
                shot = self._shots.popleft()
                waited = self._newest - shot.captured
                is_spare = waited > _THINNED_AFTER_S and 0 < shot.captured - after < _THINNED_STEP_S
                if not is_spare and waited <= _DROPPED_AFTER_S:
                    return shot
            return None if self.is_streaming else Cause.PHONE_LOCKED if self._is_paused else Cause.PHONE_GONE


class PhoneCamera:
    """Frames keep the spacing of their capture, however unevenly they arrive."""

    name = "phone"
    is_live = True
    device_name: str | None = None

    def __init__(self, link: PhoneLink) -> None:
        self.is_idle, self._link = False, link

    def __iter__(self) -> Iterator[Frame | Fault]:
        link, stream, captured = self._link, None, -math.inf
        t, given_at, lead = 0.0, link.clock(), 0.0
        while link.source is self:
            shot = link.take(captured)
            now = t + max(link.clock() - given_at, 1e-3)
            if isinstance(shot, Cause):
                t, given_at, stream = now, link.clock(), None  # a locked phone's clock may stand still
                yield Fault(t, shot)
            elif shot:
                if shot.stream != stream:
                    stream, lead = shot.stream, now - shot.captured
                t, given_at, captured = shot.captured + lead, link.clock(), shot.captured
                if item := _decoded(shot, t, given_at):
                    yield item

    def close(self) -> None:
        if self._link.source is self:
            self._link.source = None


def _decoded(shot: Shot, t: float, arrived: float) -> Frame | Fault | None:
    try:
        picture = from_jpeg(shot.jpeg)
    except ValueError as error:
        _log.warning("the phone's frame at %.1f s is damaged: %s", t, error)
        return None
    if is_black(picture[::16, ::16]):
        return Fault(t, Cause.BLACK)
    if picture.shape[1::-1] != shot.size_wh:  # a new size would count as a new camera
        picture = cv2.resize(picture, shot.size_wh)
    return Frame(t, picture, arrived)
