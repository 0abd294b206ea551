"""Pulling a four-sided outline onto the straight edges in the picture."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array
from referee.vision.outline import Outline
from referee.vision.sampler import Sampler

_PX, _REACH = 120, 1.5  # the patch, and how far it reaches from the centre
_SLOPES = np.linspace(-0.18, 0.18, 13)
_ALONG = np.linspace(-0.72, 0.72, 30)
_OFFSETS = np.linspace(0.65, 1.4, 46)
_CORNERS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)], float)


def snapped(sampler: Sampler, outline: Outline) -> Outline:
    patch = sampler.patch(outline.matrix @ np.diag([_REACH, _REACH, 1]), _PX).astype(np.float32)
    sides = []
    for quarter, outward in enumerate(np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])):
        offset, slope = _edge(np.ascontiguousarray(np.rot90(patch, quarter)))
        sides.append((*(outward - slope * outward[::-1] * (-1, 1)), -offset))
    meets = np.cross(sides, np.roll(sides, -1, axis=0))
    corners = meets[:, :2] / meets[:, 2:]
    centre = corners.mean(0)
    return Outline(centre, (corners - centre).T @ _CORNERS / 4, outline.squareness).moved(outline.matrix)


def _edge(patch: Array) -> tuple[float, float]:
    """Offset and slope of the patch's right-hand edge."""
    strength = np.sqrt(np.linalg.norm(cv2.Sobel(patch, cv2.CV_32F, 1, 0), axis=2))
    x = _OFFSETS[None, :, None] + _SLOPES[:, None, None] * _ALONG
    x_px, y_px = ((v.reshape(-1, len(_ALONG)) / _REACH + 1) * _PX / 2 - 0.5 for v in np.broadcast_arrays(x, _ALONG))
    along = cv2.remap(strength, x_px.astype(np.float32), y_px.astype(np.float32), cv2.INTER_LINEAR)
    scores = along.mean(1).reshape(len(_SLOPES), -1)
    best = scores.max(0) - scores.min()
    peaks = np.flatnonzero((best[1:-1] >= best[:-2]) & (best[1:-1] > best[2:])) + 1
    # An edge where the model drew one confirms it. Otherwise a neighbour's edge lies outside the tile's own.
    near = [i for i in peaks if abs(_OFFSETS[i] - 1) < 0.055 and best[i] > 0.4 * best.max()]
    strong = [i for i in peaks if best[i] > max(0.75 * best.max(), 4)]
    if not near and not strong:
        return 1.0, 0.0
    chosen = max(near, key=lambda i: best[i]) if near else strong[0]
    return float(_OFFSETS[chosen]), float(_SLOPES[scores[:, chosen].argmax()])
