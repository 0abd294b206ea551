"""What a small network sees on a tile or a die. It knows only invented artwork, so it may propose but never decide."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array, Image
from referee.imaging import nets
from referee.rules.pieces import FEATURES, PRINTS

SIDE_PX = 48
KINDS = ("thief", "switch", "subway")
SHAPES = (*PRINTS, "gem", *FEATURES)
# The network's outputs: log odds of each feature and of lying upright, and logits of the kinds and of the shapes.
WORN, UPRIGHT, KIND, SHAPE = slice(0, 3), 3, slice(4, 7), slice(7, 13)


def motifs(pictures: Sequence[Image], mirrored: bool = True) -> Array:
    """One row of outputs for each picture: the mean for it and its mirror image."""
    views = [view for picture in pictures for view in (picture, picture[:, ::-1])[: 1 + mirrored]]
    return np.asarray(nets.run_in_batches("motifs", views).reshape(len(pictures), 1 + mirrored, -1).mean(axis=1))


def log_chances(logits: Array) -> Array:
    return np.asarray(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))


def shapes(symbols: Sequence[Image]) -> Array:
    """The logarithm of the chance of each of `SHAPES`, for each symbol."""
    turns = motifs([np.rot90(symbol, quarter) for symbol in symbols for quarter in range(4)])
    return log_chances(turns[:, SHAPE].reshape(len(symbols), 4, -1).mean(axis=1))
