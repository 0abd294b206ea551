"""Moving a piece's outline until its taught picture lies on it."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from referee.arrays import Array, Homography, Mask
from referee.vision.naming.patch import UNMOVED, Patch, contrast, depth, face_mask, grid, rim, sample

# Coarse to fine: the side in pixels, the blur in pixels of the face, the rim left out, and the most rounds.
_LEVELS = ((16, 2.2, 0.17, 10), (24, 1.1, 0.1, 6))
# The residual that is worth one standard deviation of an outline's error. It grows with what the picture leaves
# unexplained, or a faint picture would chase the table's edge and a wrong one would bend into place.
_NOISE, _NOISE_PER_CONTRAST, _PER_UNEXPLAINED = 0.015, 0.12, 11.0
_LEAST_GAIN = 0.3  # a picture that seems fainter is not yet in place
# From which depth, in half sides, pixels count fully, and how steeply less. Further out lie the table or a sticker.
_TILE_TAPER, _SYMBOL_TAPER = (0.35, 2), (0.45, 4)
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
_STANDARD_MOTIONS = _SPREADS[:, None] * _MOTIONS
_FARTHEST = 3.5  # standard deviations; beyond it a wrong picture would shrink onto a blank spot


class Aligner:
    """Gauss-Newton with the taught picture's gradients. Light, colour and the table's shine are projected out."""

    def __init__(self, taught: Patch, is_round: bool, is_symbol: bool, visible: Mask | None = None) -> None:
        self._levels, (full_depth, power) = [], _SYMBOL_TAPER if is_symbol else _TILE_TAPER
        for side, sigma, inset, _ in _LEVELS:
            weights = face_mask(side, is_round, inset) * np.clip(depth(side, is_round) / full_depth, 0, 1) ** power
            if visible is not None:
                weights = weights * cv2.resize(visible, (side, side), interpolation=cv2.INTER_AREA) ** 2
            self._levels.append(_Level(sample(taught.blurred(sigma), UNMOVED, side), weights, is_round))

    def align(self, seen: Patch, start: Homography) -> tuple[Homography, Array]:
        """The pose, and how far it has moved in each way, in standard deviations."""
        pose, drift = start, np.zeros(8)
        for (side, sigma, _, rounds), level in zip(_LEVELS, self._levels, strict=True):
            around = seen.blurred(sigma)
            for _ in range(rounds):
                step = level.step(sample(around, pose, side), drift)
                length = max(map(abs, (step * _SPREADS).tolist()))
                if length > _LONGEST_STEP:
                    step *= _LONGEST_STEP / length
                drift, before = np.minimum(np.maximum(drift + step, -_FARTHEST), _FARTHEST), drift
                pose = pose + pose.dot((drift - before).dot(_STANDARD_MOTIONS).reshape(3, 3))
                if length < _SETTLED:
                    break
        return pose / pose[2, 2], drift


class _Level:
    """A linear model of the seen face: eight motions, the gain, and what light and camera add."""

    def __init__(self, face: Array, weights: Mask, is_round: bool) -> None:
        side = len(face)
        flows, lighting = _fields(side, is_round)
        dx, dy = (cv2.Sobel(face, cv2.CV_32F, *order, ksize=1, scale=side / 4) for order in ((1, 0), (0, 1)))
        mixes = np.zeros((7, side, side, 3), np.float32)
        for term, (source, target) in enumerate([(0, 1), (0, 2), (1, 2), (2, 1), (1, 1), (2, 2)]):
            mixes[term, ..., target] = face[..., source]
        mixes[6] = cv2.Laplacian(face, cv2.CV_32F)
        basis = np.concatenate([flows[0] * dx + flows[1] * dy, face[None], mixes, lighting]).reshape(-1, 3 * side**2)
        self._weights, self._area = np.repeat(weights.ravel(), 3), float(weights.sum()) + 1e-3
        weighted, self._variance = basis * self._weights, (_NOISE + _NOISE_PER_CONTRAST * contrast(face)) ** 2
        gram = weighted @ basis.T + self._variance * np.diag(np.r_[np.zeros(8), 1, [6] * (len(basis) - 9)])
        solver = cv2.invert(gram + self._variance * np.diag(np.r_[_SPREADS**-2, np.zeros(len(basis) - 8)]))[1]
        to_motions = _SPREADS[:, None] * np.c_[np.eye(8), -gram[:8, 8:] @ cv2.invert(gram[8:, 8:])[1]]
        # Along the curvature's axes, a step under any stiffness is a division.
        _, curvatures, self._axes = cv2.eigen(to_motions @ gram[:, :8] * _SPREADS)
        self._curvatures, self._weighted = curvatures.ravel(), weighted
        self._solver = np.vstack([self._axes @ to_motions, solver])

    def step(self, seen: Array, drift: Array) -> Array:
        """Towards the pose that fits best, held back by its `drift` from the outline; both in standard deviations."""
        moments = self._weighted.dot(pixels := seen.ravel()).astype(float)
        solved = self._solver.dot(moments)
        slope, terms = solved[:8], solved[8:]
        gain = max(float(terms[8]), _LEAST_GAIN)
        unexplained = max(float((pixels * pixels).dot(self._weights)) - float(terms.dot(moments)), 0)
        stiffness = self._variance + _PER_UNEXPLAINED * unexplained / (self._area * gain**2)
        return ((slope / -gain - stiffness * self._axes.dot(drift)) / (self._curvatures + stiffness)).dot(self._axes)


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
