"""Pulling a four-sided outline onto the straight edges in the picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid

_PX, _REACH = 120, 1.5  # the patch, and how far it reaches from the centre
_SLOPES = np.linspace(-0.18, 0.18, 13)
_ALONG = np.linspace(-0.72, 0.72, 30)
_OFFSETS = np.linspace(0.65, 1.4, 46)
_CORNERS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)], float)


def _around(pyramid: Pyramid, outline: Outline) -> Array:
    """The picture's own border must not look like an edge."""
    return pyramid.patch(outline.matrix @ np.diag([_REACH, _REACH, 1]), _PX, cv2.BORDER_REPLICATE).astype(np.float32)


def snapped(pyramid: Pyramid, outline: Outline, innermost: bool = False) -> Outline:
    patch = _around(pyramid, outline)
    sides = []
    for quarter, outward in enumerate(np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])):
        offset, slope = _edge(np.ascontiguousarray(np.rot90(patch, quarter)), innermost)
        sides.append((*(outward - slope * outward[::-1] * (-1, 1)), -offset))
    meets = np.cross(sides, np.roll(sides, -1, axis=0))
    corners = meets[:, :2] / meets[:, 2:]
    centre = corners.mean(0)
    return Outline(centre, (corners - centre).T @ _CORNERS / 4, outline.squareness).moved(outline.matrix)


def _edge(patch: Array, innermost: bool) -> tuple[float, float]:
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
    if innermost and strong:
        near = []
    if not near and not strong:
        return 1.0, 0.0
    chosen = max(near, key=lambda i: best[i]) if near else strong[0]
    return float(_OFFSETS[chosen]), float(_SLOPES[scores[:, chosen].argmax()])


def edge_strength(pyramid: Pyramid, outline: Outline) -> float:
    """How well the picture's edges bear an outline out, all the way round."""
    patch = _around(pyramid, outline)
    corners = (Outline(np.zeros(2), np.eye(2), outline.squareness).polygon() / _REACH + 1) * _PX / 2 - 0.5
    rim = np.linspace(corners, np.roll(corners, -1, axis=0), 12)[1:-1].astype(np.float32)
    dx, dy = (
        cv2.remap(cv2.Sobel(patch, cv2.CV_32F, *order), rim[..., 0], rim[..., 1], cv2.INTER_LINEAR)
        for order in ((1, 0), (0, 1))
    )
    return float(np.sqrt(np.linalg.norm(np.hypot(dx, dy), axis=2)).mean())


def mended(pyramid: Pyramid, outline: Outline, neighbours: Sequence[Outline], click: Array | None = None) -> Outline:
    """The outline that lies best on the picture's edges and has the size of its neighbours."""
    nearest = sorted(neighbours, key=lambda other: float(np.hypot(*(other.centre - outline.centre))))[:5]
    own = snapped(pyramid, snapped(pyramid, replace(outline, squareness=1.0)))
    if len(nearest) < 2:
        return own
    usual = np.median([_sides(other) for other in nearest], axis=0)

    def merit(candidate: Outline) -> float:
        return edge_strength(pyramid, candidate) * float(np.exp(-3 * np.abs(np.log(_sides(candidate) / usual)).max()))

    centres = [outline.centre] if click is None else [outline.centre, click]
    borrowed = [snapped(pyramid, Outline(centre, other.axes)) for centre in centres for other in nearest[:2]]
    best = max((snapped(pyramid, start, innermost=True) for start in (own, *borrowed)), key=merit)
    return best if merit(best) > 1.08 * merit(own) else own


def _sides(outline: Outline) -> Array:
    return np.sort(np.linalg.norm(outline.axes, axis=0))
