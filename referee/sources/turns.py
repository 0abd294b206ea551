"""A phone that is turned in mid-stream. OpenCV squeezes every frame into the size of the first, and does not say so."""

from __future__ import annotations

import io
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np

from referee.arrays import Image

_UNRELATED = 0.5  # correlation; a lamp or an arm leaves neighbouring frames far more alike
_FLAT = 6.0  # grey levels of spread, below which a picture is mostly noise
_KEY_FRAME = ord("I")


def is_cut(before: Image, now: Image) -> bool:
    """Whether two samples of neighbouring frames show wholly different pictures."""
    if before.shape != now.shape:
        return False
    one, other = (sample.mean(2).ravel() for sample in (before, now))
    return min(one.std(), other.std()) > _FLAT and float(np.corrcoef(one, other)[0, 1]) < _UNRELATED


class TrueSize:
    """At a cut, the file's key frame is decoded by itself, which tells its size."""

    def __init__(self, path: Path) -> None:
        self._path, self._closing = path, ExitStack()
        self._packets: cv2.VideoCapture | None = None
        self._frames = self._packets_read = 0
        self._last: Image | None = None
        self._size_wh: tuple[int, int] | None = None

    def restored(self, picture: Image, capture: cv2.VideoCapture) -> Image:
        """Give it every frame, with the capture that has just decoded it."""
        last, self._last = self._last, picture
        self._frames += 1
        is_key = capture.get(cv2.CAP_PROP_FRAME_TYPE) == _KEY_FRAME
        if is_key and last is not None and is_cut(last[::16, ::16], picture[::16, ::16]):
            size = self._size_of_key_frame()
            is_turned = capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
            self._size_wh = (size[::-1] if is_turned else size) if size else self._size_wh
        if self._size_wh in (None, picture.shape[1::-1]):
            return picture
        return cv2.resize(picture, self._size_wh, interpolation=cv2.INTER_CUBIC)

    def _size_of_key_frame(self) -> tuple[int, int] | None:
        if self._packets is None:
            file = self._closing.enter_context(self._path.open("rb"))
            self._packets = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])  # type: ignore[call-overload]
            self._closing.callback(self._packets.release)
        key = b""
        while self._packets_read < self._frames and self._packets.grab():
            self._packets_read += 1
            if self._packets.get(cv2.CAP_PROP_LRF_HAS_KEY_FRAME):
                key = self._packets.retrieve()[1].tobytes()
        stream = io.BytesIO(key * 3)  # FFmpeg knows a bare stream only by several frames
        alone = cv2.VideoCapture(stream, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        width, height = int(alone.get(cv2.CAP_PROP_FRAME_WIDTH)), int(alone.get(cv2.CAP_PROP_FRAME_HEIGHT))
        alone.release()
        return (width, height) if width > 0 and height > 0 else None

    def close(self) -> None:
        self._closing.close()
