"""Which taught pictures a piece may be, and at which turn, by learned features."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array, Image, Mask
from referee.imaging import nets

CELLS = 6  # along a face's side
# The ranker was trained so that these give log odds against "none of the taught pictures".
BIAS, MEAN_WEIGHT, WORST_WEIGHT = 14.0, 20.0, 25.0


def features(faces: Sequence[Image]) -> Array:
    """Cell, face, channel; each cell is a unit vector."""
    cells = nets.run_in_batches("ranker", faces).reshape(len(faces), -1, CELLS**2)
    return np.ascontiguousarray(cells.transpose(2, 0, 1))


def log_odds(seen: Array, taught: Array, visible: Mask | None = None) -> Array:
    """For each seen and each taught face. The worst cells count most, since twins differ in few."""
    apart = 1 - seen @ taught.transpose(0, 2, 1)
    if visible is not None:
        apart *= visible[..., None]
    return BIAS - MEAN_WEIGHT * apart.mean(0) - WORST_WEIGHT * np.square(np.square(apart)).mean(0) ** 0.25
