"""Moving a piece's outline until its taught picture lies on it."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from referee.arrays import Array, Homography, Mask
from referee.vision.naming.patch import UNMOVED, Patch, contrast, depth, face_mask, grid, rim, sample

# Coarse to fine: the side in pixels, the blur in pixels of the face, the rim left out, and the most rounds.
_LEVELS = ((16, 2.2, 0.17, 10), (24, 1.1, 0.1, 6))
_NOISE, _NOISE_PER_CONTRAST = 0.015, 0.3  # the residual that is worth one standard deviation of an outline's error
_SYMBOL_DEPTH = 0.5  # half sides; nearer the edge lies a sticker's frame, which would outweigh the symbol
_SETTLED = 0.012  # half sides; a smaller step ends a level
_LONGEST_STEP = 0.15  # half sides; beyond it the picture's gradients say little
# How a pose may err, with the standard deviation of each way: shift, scale, turn, squash, shear and perspective.
_MOTIONS = np.array(
    [
        [[0, 0, 1], [0, 0, 0], [0, 0, 0]],
        [[0, 0, 0], [0, 0, 1], [0, 0, 0]],
        [[1, 0, 0], [0, 1, 0], [0, 0, 0]],
        [[0, -1, 0], [1, 0, 0], [0, 0, 0]],
        [[1, 0, 0], [0, -1, 0], [0, 0, 0]],
        [[0, 1, 0], [1, 0, 0], [0, 0, 0]],
        [[0, 0, 0], [0, 0, 0], [1, 0, 0]],
        [[0, 0, 0], [0, 0, 0], [0, 1, 0]],
    ],
    float,
).reshape(8, 9)
_SPREADS = np.array([0.1, 0.1, 0.07, 0.09, 0.05, 0.04, 0.025, 0.025])
_FARTHEST = 3.5 * _SPREADS  # beyond it a wrong picture would bend into place, or shrink onto a blank spot


class Aligner:
    """Gauss-Newton with the taught picture's gradients. Light, colour and the table's shine are projected out."""

    def __init__(self, taught: Patch, is_round: bool, is_symbol: bool, visible: Mask | None = None) -> None:
        self._levels = []
        for side, sigma, inset, _ in _LEVELS:
            weights = face_mask(side, is_round, inset)
            if is_symbol:
                weights = weights * np.clip(depth(side, is_round) / _SYMBOL_DEPTH, 0, 1).astype(np.float32) ** 4
            if visible is not None:
                weights = weights * cv2.resize(visible, (side, side), interpolation=cv2.INTER_AREA) ** 2
            self._levels.append(_solver(sample(taught.blurred(sigma), UNMOVED, side), weights, is_round))

    def align(self, seen: Patch, start: Homography) -> tuple[Homography, Array]:
        """The pose, and how far it has moved in each way, in standard deviations."""
        pose, moved = start, np.zeros(8)
        for (side, sigma, _, rounds), (reader, pull) in zip(_LEVELS, self._levels, strict=True):
            around = seen.blurred(sigma)
            for _ in range(rounds):
                terms = reader @ sample(around, pose, side).ravel()
                step = -terms[1:] / max(terms[0], 0.2) - pull @ moved
                length = max(map(abs, step.tolist()))
                if length > _LONGEST_STEP:
                    step *= _LONGEST_STEP / length
                step = np.minimum(np.maximum(step, -_FARTHEST - moved), _FARTHEST - moved)
                moved += step
                pose = pose @ (UNMOVED + (step @ _MOTIONS).reshape(3, 3))
                if length < _SETTLED:
                    break
        return pose / pose[2, 2], moved / _SPREADS


def _solver(face: Array, weights: Mask, is_round: bool) -> tuple[Array, Array]:
    """The matrix that reads gain and motion off a seen face, and the one that pulls the pose back to its outline."""
    side = len(face)
    flows, lighting = _fields(side, is_round)
    dx, dy = (cv2.Sobel(face, cv2.CV_32F, *order, ksize=1, scale=side / 4) for order in ((1, 0), (0, 1)))
    mixes = np.zeros((7, side, side, 3), np.float32)
    for term, (source, target) in enumerate([(0, 1), (0, 2), (1, 2), (2, 1), (1, 1), (2, 2)]):
        mixes[term, ..., target] = face[..., source]
    mixes[6] = cv2.Laplacian(face, cv2.CV_32F)
    basis = np.concatenate([face[None], flows[0] * dx + flows[1] * dy, mixes, lighting]).reshape(-1, 3 * side * side)
    weighted = basis * np.repeat(weights.ravel(), 3)
    variance = (_NOISE + _NOISE_PER_CONTRAST * contrast(face)) ** 2
    stiffness = variance * np.r_[1, 1 / _SPREADS**2, [6] * (len(basis) - 9)]
    inverse = cv2.invert((weighted @ basis.T) + np.diag(stiffness))[1]
    return inverse[:9].astype(np.float32) @ weighted, inverse[1:9, 1:9] * stiffness[1:9]


@cache
def _fields(side: int, is_round: bool) -> tuple[Array, Array]:
    """How each motion shifts each pixel, and the smooth patterns that light adds."""
    x, y = grid(side)
    points = np.stack([x, y, np.ones_like(x)])
    shifts = np.tensordot(_MOTIONS.reshape(8, 3, 3), points, 1)
    flows = np.stack([shifts[:, 0] - x * shifts[:, 2], shifts[:, 1] - y * shifts[:, 2]])
    channels, edge = np.eye(3), rim(side, is_round)
    lighting = [plane[..., None] * channel for plane in (points[2], edge) for channel in channels]
    lighting += [plane[..., None] * channels[0] for plane in (x, y, x * x, x * y, y * y, edge * x, edge * y)]
    return np.repeat(flows[..., None], 3, -1).astype(np.float32), np.array(lighting, np.float32)
