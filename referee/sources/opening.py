"""From what a user names to a source."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2

from referee.sources.camera import Camera, CameraError
from referee.sources.devices import Device, found_again, is_denied, list_cameras, open_device
from referee.sources.frames import Cause, Source
from referee.sources.video import VideoFile, has_ffmpeg

_STREAM_TIMEOUT_MS = 4000
_PERMISSION_TRIES, _PERMISSION_STEP_S = 60, 1.0


def open_source(source: str, paced: bool = False) -> Source:
    """A camera by index, device path or name; a stream's URL; or a video file."""
    return source_opener(source, paced)()


def source_opener(source: str, paced: bool = False) -> Callable[[], Source]:
    """However often it is called, it opens the camera that the name meant the first time."""
    choice = _CameraChoice(source)

    def opened() -> Source:
        if re.match(r"(https?|rtsps?|rtmp)://", source, re.IGNORECASE):
            return _stream(source)
        if not choice.is_camera():
            return VideoFile(Path(source), paced)
        known = choice.device()
        return Camera(known.name if known else source, choice.connect, choice.why_not)

    return opened


def open_when_allowed(source: str, paced: bool, on_waiting: Callable[[Cause], object]) -> Source:
    """On macOS OpenCV puts up the question of permission, and fails without waiting for the answer."""
    opener = source_opener(source, paced)
    for attempt in range(_PERMISSION_TRIES if sys.platform == "darwin" else 0):
        try:
            return opener()
        except CameraError as error:
            if error.cause != Cause.DENIED:
                raise
            if attempt == 0:
                on_waiting(error.cause)
        time.sleep(_PERMISSION_STEP_S)
    return opener()


def _stream(url: str) -> Camera:
    limits = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC)
    timeouts = [word for limit in limits for word in (limit, _STREAM_TIMEOUT_MS)]
    shown = re.sub(r"//[^/]*@", "//", url).split("?")[0]  # without passwords and tokens
    return Camera(
        shown,
        lambda: cv2.VideoCapture(url, cv2.CAP_FFMPEG, timeouts) if has_ffmpeg() else cv2.VideoCapture(url),
        lambda: Cause.UNREACHABLE,
        is_device=False,
    )


class _CameraChoice:
    """An index or a name picks a camera once. When that one is unplugged, the next in the list is not taken for it."""

    def __init__(self, source: str) -> None:
        self._source, self._is_index = source, bool(re.fullmatch(r"[0-9]{1,4}", source))
        self._chosen: Device | None = None
        self._others: list[Device] = []

    def is_camera(self) -> bool:
        is_plain = self._chosen or self._is_index or self._source.startswith("/dev/")
        return bool(is_plain or (not os.path.exists(self._source) and self.device()))

    def device(self) -> Device | None:
        now = list_cameras()
        if self._chosen:
            return found_again(self._chosen, self._others, now)
        path = os.path.realpath(self._source)
        self._chosen = next((d for d in now if self._source in (str(d.index), d.name) or d.path == path), None)
        self._others = [device for device in now if device is not self._chosen]
        return self._chosen

    def connect(self) -> Any:
        found = self.device()
        if found is None and self._chosen is None and self._is_index:  # a system that lists nothing may still open it
            found = Device(int(self._source), self._source, "")
        return open_device(found) if found else cv2.VideoCapture()

    def why_not(self) -> Cause:
        found = self.device()
        return Cause.MISSING if found is None else Cause.DENIED if is_denied(found) else Cause.BUSY
