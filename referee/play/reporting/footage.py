"""Frames in little memory. The camera stands still, so only the blocks of a picture that have changed are stored.

OpenCV's video writers cannot do this job: they write to files only, and their codecs differ from system to system.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np
import simplejpeg

from referee.arrays import Array, Image
from referee.files.photos import from_jpeg, jpeg

BLOCK_PX = 40  # it divides the usual frame sizes, and JPEG's own blocks of 8 divide it
_CELL_PX = 4  # pixels are compared in cells, whose means have less noise
_LEAST_CHANGE, _ABOVE_NOISE = 6, 1.5  # in grey levels, and as a multiple of what the quiet blocks differ by
_NOISE_FRAMES = 31
_QUALITY, _QUALITY_IN_A_SHAKE, _SHAKE_SHARE = 85, 65, 0.4
_SCENE_S = 2.0


@dataclass(frozen=True)
class Change:
    t: float
    blocks: bytes = b""  # one bit for each block, row by row; empty if none has changed
    picture: bytes = b""  # those blocks in their order, as a JPEG that is as wide as the frame


@dataclass(frozen=True)
class Scene:
    """A whole picture, and the frames from that one on. It can be played without any other scene."""

    size_wh: tuple[int, ...]
    picture: bytes
    changes: tuple[Change, ...]
    follows: float | None = None  # the time of the frame before. Its first change applies to that frame too

    @property
    def since(self) -> float:
        return self.changes[0].t

    @property
    def until(self) -> float:
        return self.changes[-1].t

    @property
    def byte_count(self) -> int:
        return len(self.picture) + sum(len(change.picture) + 2 * len(change.blocks) + 100 for change in self.changes)


class Encoder:
    def __init__(self) -> None:
        self._scene: Scene | None = None
        self._noise: deque[float] = deque(maxlen=_NOISE_FRAMES)
        self._stored: Array = np.zeros(0)  # the cells as they would be played back
        self._last: Array = np.zeros(0)  # those of the last frame

    def add(self, t: float, picture: Image) -> Scene:
        """Gives the scene that now ends with this frame."""
        scene, size_wh, padded = self._scene, picture.shape[1::-1], _padded(picture)
        cells = _halved(_halved(padded))
        if scene is None or scene.size_wh != size_wh:
            self._stored, self._scene = cells.copy(), Scene(size_wh, jpeg(padded, _QUALITY), (Change(t),))
        elif t - scene.since < _SCENE_S:
            self._scene = replace(scene, changes=(*scene.changes, self._change(t, padded, cells)))
        else:
            self._scene = Scene(size_wh, jpeg(padded, _QUALITY), (self._change(t, padded, cells),), scene.until)
        self._last = cells
        return self._scene

    def _change(self, t: float, padded: Image, cells: Image) -> Change:
        self._noise.append(float(np.percentile(_differences(cells, self._last), 25)))
        changed = _differences(cells, self._stored) > max(_LEAST_CHANGE, _ABOVE_NOISE * median(self._noise))
        if not changed.any():
            return Change(t)
        side = BLOCK_PX // _CELL_PX
        _blocks(self._stored, side)[changed] = _blocks(cells, side)[changed]
        columns, count = changed.shape[1], int(changed.sum())
        sheet = np.zeros((-(-count // columns) * BLOCK_PX, columns * BLOCK_PX, 3), np.uint8)
        _blocks(sheet)[np.divmod(np.arange(count), columns)] = _blocks(padded)[changed]
        quality = _QUALITY_IN_A_SHAKE if changed.mean() > _SHAKE_SHARE else _QUALITY
        return Change(t, np.packbits(changed).tobytes(), jpeg(sheet, quality))


def _padded(picture: Image) -> Image:
    below, right = (-side % BLOCK_PX for side in picture.shape[:2])
    return cv2.copyMakeBorder(picture, 0, below, 0, right, cv2.BORDER_REPLICATE) if below or right else picture


def _halved(picture: Image) -> Image:
    """OpenCV halves twice in a quarter of the time that it takes to quarter."""
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _blocks(picture: Image, side: int = BLOCK_PX) -> Array:
    """A view of shape (rows, columns, side, side, 3)."""
    return picture.reshape(picture.shape[0] // side, side, picture.shape[1] // side, side, 3).swapaxes(1, 2)


def _differences(cells: Image, others: Image) -> Array:
    """The largest in each block."""
    side, apart = BLOCK_PX // _CELL_PX, cv2.absdiff(cells, others)
    rows = len(apart) // side
    return np.asarray(apart.reshape(rows, side, -1).max(1).reshape(rows, -1, 3 * side).max(2))


def frames_of(scene: Scene) -> Iterator[tuple[float, Image]]:
    """Raises ValueError if the scene is damaged."""
    width, height = scene.size_wh
    rows, columns = -(-height // BLOCK_PX), -(-width // BLOCK_PX)
    picture = _decoded(scene.picture, rows, columns)
    for change in scene.changes:
        if change.blocks:
            changed = np.unpackbits(np.frombuffer(change.blocks, np.uint8), count=rows * columns).astype(bool)
            count = int(changed.sum())
            sheet = _decoded(change.picture, -(-count // columns), columns)
            _blocks(picture)[changed.reshape(rows, columns)] = _blocks(sheet)[np.divmod(np.arange(count), columns)]
        yield change.t, picture[:height, :width].copy()


def _decoded(content: bytes, rows: int, columns: int) -> Image:
    if simplejpeg.decode_jpeg_header(content)[:2] != (rows * BLOCK_PX, columns * BLOCK_PX):
        raise ValueError("a picture has another size than its frame")
    return from_jpeg(content)


def between(scenes: Iterable[Scene], since: float, until: float) -> list[Scene]:
    cut = []
    for scene in scenes:
        changes = tuple(change for change in scene.changes if since <= change.t <= until)
        if changes and scene.since < since:
            first = next(picture for t, picture in frames_of(scene) if t >= since)
            cut.append(Scene(scene.size_wh, jpeg(_padded(first), _QUALITY), (Change(changes[0].t), *changes[1:])))
        elif changes:
            cut.append(replace(scene, changes=changes))
    return cut


def joined(scenes: Iterable[Scene]) -> list[Scene]:
    """A scene that follows on from the one before needs no whole picture of its own."""
    whole: list[Scene] = []
    for scene in scenes:
        if whole and scene.follows == whole[-1].until:
            whole[-1] = replace(whole[-1], changes=(*whole[-1].changes, *scene.changes))
        else:
            whole.append(scene)
    return whole


def without_dullest(scenes: Sequence[Scene], moments: Sequence[float]) -> list[Scene]:
    """Without the scene that lies farthest from all these moments, or the oldest of several."""
    dullest = max(scenes, key=lambda scene: min(max(scene.since - t, t - scene.until, 0) for t in moments))
    return [scene for scene in scenes if scene is not dullest]
