"""The tiles of one photo are of one size. An outline that is larger has taken in a shadow, or a gap like a frame."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid, mapped, unit_from_pixels

_FEWEST_TILES = 6  # that tell a usual size, although some are off
_SOUND_SHARE = 0.15  # of the outlines, at least, have taken in nothing
_MORE_ALIKE = 0.75  # of the spread of their sizes is left at most, if the edges are the tiles' own
_SIZE_SPREAD = 0.04  # as a logarithm: how far the sides of sound outlines differ
# In half sides from the middle: where a side is looked for, along which stretch, and what is still the same line.
_OFFSETS, _STRETCH, _SAME_LINE = np.arange(0.7, 1.06, 0.0125), 0.7, 0.03
_CLEARER = 1.3  # times the edge under the outline's side
_PATCH_PX, _PATCH_REACH = 160, 1.25
_CORNERS = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)], np.float32)
_QUARTER = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])


def trimmed(image: Pyramid, tiles: Sequence[Outline]) -> list[Outline]:
    """A printed frame is an edge too, so trimming must make the tiles alike, and no smaller than some were."""
    if len(tiles) < _FEWEST_TILES:
        return list(tiles)
    tight = [_on_its_edges(image, tile) if tile.has_corners else tile for tile in tiles]
    plane = Plane.fit(tight)
    before, after = np.log([[plane.shape(tile).side for tile in some] for some in (tiles, tight)])
    if after.std() > _MORE_ALIKE * before.std():
        return list(tiles)
    is_mended = np.abs(after - np.quantile(before, _SOUND_SHARE)) < _SIZE_SPREAD
    return [new if is_better else old for old, new, is_better in zip(tiles, tight, is_mended, strict=True)]


def _on_its_edges(image: Pyramid, tile: Outline) -> Outline:
    turns = [np.linalg.matrix_power(_QUARTER, quarters) for quarters in range(4)]
    sides = [turn @ _right_side(image, tile.matrix @ turn) for turn in turns]
    corners = np.cross(np.roll(sides, 1, axis=0), sides)
    to_corners = cv2.getPerspectiveTransform(_CORNERS, (corners[:, :2] / corners[:, 2:]).astype(np.float32))
    return Outline.of_frame(tile.matrix @ to_corners, tile.squareness)


def _right_side(image: Pyramid, frame: Array) -> Array:
    """As a line's coefficients: the frame's own side, unless a straight edge inside is far clearer."""
    frame = frame @ np.diag([_PATCH_REACH, _PATCH_REACH, 1])
    patch = cv2.GaussianBlur(image.patch(frame, _PATCH_PX, cv2.BORDER_REPLICATE).astype(np.float32), (0, 0), 1)
    # The root lets a faint edge all along count for more than a strong piece of artwork.
    edges = np.sqrt(np.abs(cv2.Sobel(patch, -1, 1, 0)).max(2))
    ends = np.stack(np.meshgrid(_OFFSETS, _OFFSETS), -1).reshape(-1, 2)
    starts, stops = (np.c_[ends[:, i], np.full(len(ends), y)] for i, y in enumerate((-_STRETCH, _STRETCH)))
    points = np.linspace(starts, stops, 32, axis=1)
    in_patch = mapped(np.linalg.inv(unit_from_pixels(_PATCH_PX)), points / _PATCH_REACH).reshape(points.shape)
    clearness = cv2.remap(edges, in_patch.astype(np.float32), None, cv2.INTER_LINEAR).mean(1)
    best, is_own = clearness.argmax(), np.abs(ends - 1).max(1) < _SAME_LINE
    if clearness[best] < _CLEARER * clearness[is_own].max():
        return np.array([1.0, 0, -1])
    return np.cross((*starts[best], 1), (*stops[best], 1))
