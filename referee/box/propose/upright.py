"""Tiles turned the same way up, so that one spot means the same on all of them."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.box.cutout import Cutout
from referee.box.propose.colours import lab
from referee.box.propose.motifs import SIDE_PX, UPRIGHT, motifs
from referee.imaging import nets
from referee.imaging.outline import Outline, turned

_ROUND_BELOW = 0.5  # of an outline's squareness
_ROUND_TURNS = 36
_UPRIGHT_BONUS = 0.3  # of correlation, for a turn that the network is sure of
_AS_LAID_BONUS = 0.06  # of correlation: most people lay tiles upright, which settles those that look alike all round
_FULL_EDGE = 10.0  # Lab units per pixel at which an edge counts as fully there, whatever its colours


def edges(patches: Array) -> Array:
    """From Lab patches (tile, row, column, 3) to the strength of edges in four directions, each from 0 to 1."""
    down, right = np.gradient(patches, axis=(1, 2))
    slopes = [right, (right + down) / np.sqrt(2), down, (down - right) / np.sqrt(2)]
    strength = np.stack([np.linalg.norm(slope, axis=-1) for slope in slopes], axis=-1)
    whole = strength.max(axis=-1, keepdims=True) + 1e-6
    return np.asarray((strength / whole) ** 3 * np.tanh(whole / _FULL_EDGE) ** 2, np.float32)


def upright_outlines(tiles: Sequence[Cutout]) -> list[Outline]:
    """Each tile's outline, turned so that the figure stands on its feet and the tiles agree with each other."""
    is_round = np.median([tile.outline.squareness for tile in tiles]) < _ROUND_BELOW
    turns = _ROUND_TURNS if is_round else 4
    laid = [_as_laid(tile.outline, is_round) for tile in tiles]
    poses = [[Outline(one.centre, one.axes @ turned(2 * np.pi * k / turns)) for k in range(turns)] for one in laid]
    views = [patches([tile] * turns, some) for tile, some in zip(tiles, poses, strict=True)]
    looks = np.stack([_looks(lab(np.stack([cv2.resize(one, (32, 32)) for one in some]))) for some in views])
    looks -= looks.mean(axis=(0, 1))  # what every turn shares, such as the rim, tells nothing
    looks /= np.linalg.norm(looks, axis=-1, keepdims=True) + 1e-6
    seems_upright = np.array([nets.sigmoid(motifs(some, mirrored=False)[:, UPRIGHT]) for some in views])
    if is_round:  # the network takes a wide range of turns for upright, so the middle of that range is sought
        angles = 2 * np.pi * np.arange(turns) / turns
        seems_upright = seems_upright @ np.maximum(np.cos(angles[:, None] - angles), 0) * 4 / turns
    bonus = _UPRIGHT_BONUS * seems_upright + _AS_LAID_BONUS * np.cos(2 * np.pi * np.arange(turns) / turns)
    chosen = bonus.argmax(axis=1)
    for _ in range(4):
        for i in range(len(tiles)):
            others = looks[np.arange(len(tiles)), chosen].sum(axis=0) - looks[i, chosen[i]]
            chosen[i] = np.argmax(looks[i] @ others / (np.linalg.norm(others) + 1e-6) + bonus[i])
    return [some[turn] for some, turn in zip(poses, chosen, strict=True)]


def patches(pieces: Sequence[Cutout], outlines: Sequence[Outline]) -> list[Image]:
    """Each piece's face, square and as its outline is turned."""
    pyramids = {piece: piece.pyramid() for piece in set(pieces)}
    pairs = zip(pieces, outlines, strict=True)
    return [pyramids[piece].patch(outline.matrix, SIDE_PX, cv2.BORDER_REPLICATE) for piece, outline in pairs]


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
