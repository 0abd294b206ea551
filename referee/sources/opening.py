"""From what a user names to a source."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from typing import Any

import cv2

from referee.sources.camera import Camera
from referee.sources.devices import Device, list_cameras, open_device
from referee.sources.frames import Cause, Source
from referee.sources.video import VideoFile

_STREAM_TIMEOUT_MS = 4000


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
            shown,
            lambda: cv2.VideoCapture(source, cv2.CAP_FFMPEG, timeouts),
            lambda: Cause.UNREACHABLE,
            is_device=False,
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

    def why_not() -> Cause:
        found = device()
        if found is None:
            return Cause.MISSING
        denied = sys.platform == "darwin" or (
            found.path.startswith("/dev/") and not os.access(found.path, os.R_OK | os.W_OK)
        )
        return Cause.DENIED if denied else Cause.BUSY

    known = device()
    return Camera(known.name if known else source, connect, why_not)
