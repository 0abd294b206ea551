"""Where pieces may be, from an overview of the picture. The model knows no artwork."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging import nets
from referee.imaging.pyramid import Pyramid, mapped
from referee.vision.detect.detection import FORMS, LIKELY, Proposal

FINDER_STRIDE = 8
LEAST_PROPOSAL, _FAINT_PROPOSAL = 0.17, 0.06  # the model's chance
_BEST_RADIUS_PX = 16  # in the overview
_OVERVIEW_PIXELS = 380_000
_LARGEST_RADIUS_PX = 30  # in the overview; the model was trained on few pieces that are larger
_COARSE_ZOOM, _COARSE_FROM_PX = 0.45, 16  # a second overview for large pieces, and the radius from which it counts
_RING_PIECES = 18  # with so many small pieces in view, none can be large
_MOST_PROPOSALS = 160  # bounds the time that a patterned cloth takes
_SAME_SIZE, _SAME_PLACE = 1.6, 0.6  # a ratio of radii, and a distance in radii, within which two proposals are one


def propose(image: Pyramid, zooms: Sequence[float] = (), part: Array | None = None) -> list[Proposal]:
    """Best first. Unless zooms are given, a second, coarser look is taken where pieces may be large.

    `part` is two corners, beyond which nothing is sought.
    """
    area = _inside_black_bars(image)
    scale, within = float(np.sqrt(_OVERVIEW_PIXELS / np.prod(area[1] - area[0]))), area if part is None else part
    proposals = [one for zoom in zooms or (1.0,) for one in _proposed(image, within, zoom * scale, is_coarse=zoom < 1)]
    small = sum(one.score > LIKELY and one.radius * scale < _LARGEST_RADIUS_PX for one in proposals)
    if not zooms and small < _RING_PIECES:
        proposals += _proposed(image, area, _COARSE_ZOOM * scale, is_coarse=True)
    kept: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda one: -one.score)[: 2 * _MOST_PROPOSALS]:
        x, y = proposal.centre.tolist()
        if not any(
            1 / _SAME_SIZE < other.radius / proposal.radius < _SAME_SIZE
            and abs(other.centre[0] - x) + abs(other.centre[1] - y) < _SAME_PLACE * proposal.radius
            for other in kept
        ):
            kept.append(proposal)
    return kept[:_MOST_PROPOSALS]


def propose_small(image: Pyramid, area: Array, radius: float) -> list[Proposal]:
    """Also faint ones, between two corners, at the scale that suits pieces of this radius."""
    scale = min(_BEST_RADIUS_PX / radius, float(np.sqrt(_OVERVIEW_PIXELS / max(np.prod(area[1] - area[0]), 1))))
    return [one for one in _proposed(image, area, scale, _FAINT_PROPOSAL) if one.radius < 3 * radius]


def _proposed(
    image: Pyramid, area: Array, scale: float, least: float = LEAST_PROPOSAL, is_coarse: bool = False
) -> list[Proposal]:
    small, back = image.whole(
        scale := min(2.0, scale), np.clip(area, 0, np.subtract(image.size_wh, [[2], [0]]).clip(0))
    )
    padded = cv2.copyMakeBorder(small, 0, -small.shape[0] % 32, 0, -small.shape[1] % 32, cv2.BORDER_CONSTANT)
    maps = nets.run("finder", padded[None])[0]
    heat = maps[:3].max(0)
    proposals = []
    for row, column in nets.peaks(heat, least):
        radius = FINDER_STRIDE * float(np.exp(maps[5, row, column]))
        if radius > _COARSE_FROM_PX or not is_coarse:
            centre = (maps[3:5, row, column] + (column + 0.5, row + 0.5)) * FINDER_STRIDE - 0.5
            score, form = float(nets.sigmoid(heat[row, column])), FORMS[maps[:3, row, column].argmax()]
            proposals.append(Proposal(mapped(back, centre)[0], radius / scale, score, form))
    return proposals


def _inside_black_bars(image: Pyramid) -> Array:
    """The corners of the picture proper, which in a screenshot may be a small part of it."""
    small, back = image.whole(160 / max(image.size_wh))
    lit = cv2.inRange(small, (0, 0, 0), (6, 6, 6)) == 0
    rows, columns = (np.flatnonzero(lit.mean(axis) > 0.25 * lit.mean(axis).max()) for axis in (1, 0))
    if min(len(rows), len(columns)) < 20:
        return np.array([(0, 0), image.size_wh], float)
    return np.clip(
        mapped(back, np.array([(columns[0] - 1, rows[0] - 1), (columns[-1] + 1, rows[-1] + 1)])), 0, image.size_wh
    )
