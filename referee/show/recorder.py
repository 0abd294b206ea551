"""Writing the picture with its overlay to a video file."""

from __future__ import annotations

import secrets
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import cv2

from referee.arrays import Array
from referee.errors import RefereeError
from referee.files.disk import naming

_FPS, _MOST_WAITING, _LONGEST_GAP_S = 30, 4, 3
_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}


class Recorder:
    """Frames are repeated or skipped to keep the stream's own timing. An older file is replaced only at the end."""

    def __init__(self, path: Path, may_drop: bool) -> None:
        if path.suffix.lower() not in _CODECS:
            raise RefereeError(f"{path}: a recording's name must end in {', '.join(_CODECS)}")
        self._path, self._may_drop = path, may_drop
        self._unfinished = path.with_name(f"recording-{secrets.token_hex(4)}{path.suffix.lower()}")
        with naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._unfinished.touch()
        self._writer: cv2.VideoWriter | None = None
        self._worker, self._waiting = ThreadPoolExecutor(1, "recorder"), deque[Future[None]]()
        self._written = self._frames = 0

    def add(self, t: float, picture: Array) -> None:
        while self._waiting and (
            self._waiting[0].done() or (not self._may_drop and len(self._waiting) >= _MOST_WAITING)
        ):
            self._waiting.popleft().result()
        due = round(t * _FPS) + 1
        if due > self._written and len(self._waiting) < _MOST_WAITING:
            self._waiting.append(
                self._worker.submit(self._write, picture, min(due - self._written, _LONGEST_GAP_S * _FPS))
            )
            self._written = due

    def _write(self, picture: Array, times: int) -> None:
        if self._writer is None:
            self._size = (picture.shape[1] // 2 * 2, picture.shape[0] // 2 * 2)
            codec = cv2.VideoWriter.fourcc(*_CODECS[self._path.suffix.lower()])
            self._writer = cv2.VideoWriter(str(self._unfinished), codec, _FPS, self._size)
        sized = picture if picture.shape[1::-1] == self._size else cv2.resize(picture, self._size)
        for _ in range(times):
            self._writer.write(sized)
        self._frames += times

    def close(self) -> None:
        """OpenCV's writer reports no failure, so the file is opened again before it replaces anything."""
        self._worker.shutdown()
        if self._writer:
            self._writer.release()
        with naming(self._path):
            if self._frames and self._is_whole():
                self._unfinished.replace(self._path)
                return
            self._unfinished.unlink(missing_ok=True)
        if self._frames:
            english, german = (
                "the recording failed; is the disk full?",
                "die Aufnahme ist misslungen; ist die Platte voll?",
            )
            raise RefereeError(english, de=german).about(self._path)

    def _is_whole(self) -> bool:
        with self._unfinished.open("rb") as file:
            video = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
            is_whole = video.set(cv2.CAP_PROP_POS_FRAMES, max(0, self._frames - _FPS)) and video.grab()
            is_whole = is_whole and video.get(cv2.CAP_PROP_FRAME_COUNT) >= self._frames - 1
            video.release()
        return bool(is_whole)
