"""Tiles turned the same way up, so that one spot means the same on all of them."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.arrays import Array
from referee.box.box import picture_pyramid
from referee.box.cutout import Cutout
from referee.box.propose.colours import lab
from referee.imaging.outline import Outline, turned

SIDE_PX = 48
_ROUND_BELOW = 0.5  # of an outline's squareness
_ROUND_TURNS = 48
_AS_LAID_BONUS = 0.06  # of correlation: most people lay tiles upright, which settles those that look alike all round
_FULL_EDGE = 10.0  # Lab units per pixel at which an edge counts as fully there, whatever its colours


def edges(patches: Array) -> Array:
    """From Lab patches (tile, row, column, 3) to the strength of edges in four directions, each from 0 to 1."""
    down, right = np.gradient(patches, axis=(1, 2))
    slopes = [right, (right + down) / np.sqrt(2), down, (down - right) / np.sqrt(2)]
    strength = np.stack([np.linalg.norm(slope, axis=-1) for slope in slopes], axis=-1)
    whole = strength.max(axis=-1, keepdims=True) + 1e-6
    return np.asarray((strength / whole) ** 3 * np.tanh(whole / _FULL_EDGE) ** 2, np.float32)


def upright_patches(tiles: Sequence[Cutout]) -> Array:
    """Lab, (tile, row, column, 3). Up is the way that most of them lay in their photos."""
    is_round = np.median([tile.outline.squareness for tile in tiles]) < _ROUND_BELOW
    turns = _ROUND_TURNS if is_round else 4
    frames = [_as_laid(tile.outline, is_round) for tile in tiles]
    pyramids = [picture_pyramid(tile.jpeg) for tile in tiles]

    def patch(i: int, turn: int, side_px: int) -> Array:
        frame = Outline(frames[i].centre, frames[i].axes @ turned(2 * np.pi * turn / turns))
        return pyramids[i].patch(frame.matrix, side_px, cv2.BORDER_REPLICATE)

    looks = np.stack([_looks(lab(np.stack([patch(i, k, 32) for k in range(turns)]))) for i in range(len(tiles))])
    looks -= looks.mean(axis=(0, 1))  # what every turn shares, such as the rim, tells nothing
    looks /= np.linalg.norm(looks, axis=-1, keepdims=True) + 1e-6
    chosen, bonus = np.zeros(len(tiles), int), _AS_LAID_BONUS * np.cos(2 * np.pi * np.arange(turns) / turns)
    for _ in range(4):
        for i in range(len(tiles)):
            others = looks[np.arange(len(tiles)), chosen].sum(axis=0) - looks[i, chosen[i]]
            chosen[i] = np.argmax(looks[i] @ others / (np.linalg.norm(others) + 1e-6) + bonus)
    return lab(np.stack([patch(i, turn, SIDE_PX) for i, turn in enumerate(chosen)]))


def _as_laid(outline: Outline, is_round: bool) -> Outline:
    (a, b), (c, d) = outline.axes
    angle = np.arctan2(c - b, a + d)
    if is_round:
        return Outline(outline.centre, 1.1 * outline.axes @ turned(-angle))
    return Outline(outline.centre, outline.axes @ turned(-np.round(angle / (np.pi / 2)) * np.pi / 2))


def _looks(patches: Array) -> Array:
    rows, columns = np.indices(patches.shape[1:3]) / (patches.shape[1] - 1) * 2 - 1
    inner = np.clip((1.0 - np.hypot(rows, columns)) * 8, 0, 1)[..., None]
    return np.stack([(inner * cv2.GaussianBlur(one, (0, 0), 1.0)).ravel() for one in edges(patches)])
