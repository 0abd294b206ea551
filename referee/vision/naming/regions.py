"""Which part of a found piece is to be named: what covers it is left out, and a faint find must match better."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Array, Mask
from referee.imaging.outline import Outline
from referee.imaging.pyramid import mapped, warped
from referee.vision.detect.detection import CERTAIN, LIKELY, POSSIBLE, Detection, Silhouette
from referee.vision.form import Form
from referee.vision.naming.gallery import Label
from referee.vision.naming.inquiry import Region
from referee.vision.naming.naming import Naming
from referee.vision.naming.patch import Cover, depth, grid

_MOST_COVERED = 0.55  # of a tile, margin included; the rest could belong to too many pictures
_LEAST_COVERED = 0.01  # less is the model's doubt about the edge
_SHORT_OF_A_HOUSE_PX = 3  # of a tile's masks: an outline may stop at the house behind which its tile goes on
_LEAST_BITE_PX = 3  # likewise; a rounded corner leaves less of its outline bare
_SUBSTANCE_BOUNDS = (0.2, CERTAIN)  # of the close-up's chance; being surely a die makes no face a taught one
_WHOLE_BOX_ODDS = 1.3  # as a logarithm; it names from 0.93, and above that 68 of 68 such rendered pieces were right
_MAY_OVERLAP = 1.6  # times the sum of two radii
_SPOTS = 32  # along a tile's side
_WIDE_RIM, _UNSEEN = 0.15, 0.1  # of a tile's half side, and of what lies within; a poor outline leaves out less
_RIM, _UNDER_A_TILE = 0.08, 0.02  # likewise, where another tile lies there; twice as much has hidden a gem
_SAME_THING = 0.4  # half sides between two centres


def top_of(die: Detection, are_all_taught: bool) -> Region:
    odds = _stranger_odds(die.substance) - _taught_odds(die, are_all_taught)
    return Region(die.outline, None, die.was_doubted, odds, beside(die))


def _taught_odds(piece: Detection, are_all_taught: bool) -> float:
    """A whole box leaves no untaught twin that a plain piece could be."""
    return _WHOLE_BOX_ODDS * (are_all_taught and piece.confidence > CERTAIN)


def _stranger_odds(substance: float) -> float:
    """A cloth's pattern may match a symbol or half a tile, so what looks less like a piece must match better."""
    chance = float(np.clip(substance, *_SUBSTANCE_BOUNDS))
    return float(np.log(CERTAIN / (1 - CERTAIN) * (1 - chance) / chance))


def beside(piece: Detection) -> Cover:
    """All that the close-up does not see as the piece's own face."""
    return Cover(1 - piece.whole + piece.covered, piece.to_picture)


def visible_region(tile: Detection, houses: Sequence[Silhouette] = (), are_all_taught: bool = False) -> Region | None:
    """The tile with what lies on it or stands before it; None if too little of it is left."""
    behind = np.zeros(tile.covered.shape, bool)
    for house in houses:
        if _may_overlap(tile.outline, house.outline):
            behind |= warped(house.mask, np.linalg.solve(house.to_picture, tile.to_picture), len(behind)) > 0.3
    mask = _widened(behind | (tile.covered > 0.4) | _bitten(tile), 1)
    if max(tile.share_of_face(mask), tile.share_of_face(_widened(behind, _SHORT_OF_A_HOUSE_PX))) > _LEAST_COVERED:
        return _covered(tile, mask)
    return Region(tile.outline, None, tile.was_doubted, -_taught_odds(tile, are_all_taught), beside(tile))


def _covered(tile: Detection, mask: Mask) -> Region | None:
    if tile.share_of_face(mask) >= _MOST_COVERED:
        return None
    odds = _stranger_odds(min(tile.confidence, tile.chances[Form.TILE] / POSSIBLE))  # a cover takes some of its chance
    return Region(tile.outline, Cover(mask, tile.to_picture), tile.was_doubted, odds, beside(tile))


def clear_of_neighbours(
    tile: Detection, region: Region, naming: Naming[Label], neighbours: Sequence[Outline]
) -> Region | None:
    """The part of a tile that other tiles leave in view, if that is less than the `region` that gave this `naming`."""
    if naming.labels:
        is_cut_short = not region.cover and reaches_under_something(region, naming.outline, neighbours)
        return replace(region, outline=naming.outline, cover=region.beside, stranger_odds=0.0) if is_cut_short else None
    if tile.confidence < LIKELY:
        return None
    taken, to_mask = np.zeros(tile.whole.shape, np.float32), np.linalg.inv(tile.to_picture)
    for other in neighbours:
        if _may_overlap(tile.outline, other):
            cv2.fillConvexPoly(taken, np.round(16 * other.moved(to_mask).polygon()).astype(np.int32), 1, cv2.LINE_8, 4)
    if tile.share_of_face(taken) < _LEAST_COVERED:
        return None
    return _covered(tile, np.maximum(_widened(taken, 1), region.cover.mask if region.cover else 0))


def _may_overlap(tile: Outline, other: Outline) -> bool:
    is_near = math.dist(other.centre, tile.centre) < _MAY_OVERLAP * (other.radius + tile.radius)
    return is_near and tile.reach(other.centre) > _SAME_THING


def reaches_under_something(tile: Region, fitted: Outline, tiles: Sequence[Outline]) -> bool:
    """Whether its taught picture goes on where the close-up no longer sees the tile."""
    if tile.beside is None:
        return False
    unseen, deep = tile.beside.on_face(fitted.matrix, _SPOTS) > 0.5, depth(_SPOTS, not fitted.has_corners)
    spots_px = mapped(fitted.matrix, np.dstack(grid(_SPOTS))[unseen & (deep > _RIM)])
    under = np.zeros(len(spots_px), bool)
    for other in tiles:
        if _may_overlap(fitted, other):
            under |= other.holds(spots_px)
    return bool(unseen[deep > _WIDE_RIM].mean() > _UNSEEN or under.sum() > _UNDER_A_TILE * np.sum(deep > _RIM))


def _bitten(tile: Detection) -> Array:
    """A fingertip on a corner may be left out of the tile's shape, and not marked as lying on it."""
    corners = np.round(tile.outline.moved(np.linalg.inv(tile.to_picture)).polygon()).astype(np.int32)
    unseen = cv2.fillConvexPoly(np.zeros(tile.whole.shape, np.uint8), corners, 1) * (tile.whole - tile.covered < 0.5)
    solid = np.ones((_LEAST_BITE_PX, _LEAST_BITE_PX), np.uint8)
    return cv2.morphologyEx(unseen, cv2.MORPH_OPEN, solid) > 0


def _widened(mask: Array, by_px: int) -> Mask:
    return cv2.dilate(mask.astype(np.float32), np.ones((2 * by_px + 1,) * 2, np.uint8))
