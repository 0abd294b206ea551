"""Naming the tiles, dice and houses of one picture by what a box has taught."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic

import cv2
import numpy as np

from referee.arrays import Array, Mask
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid, warped
from referee.vision.detect.detection import CERTAIN, POSSIBLE, Detection, Silhouette
from referee.vision.form import Form
from referee.vision.naming.gallery import Gallery, Label
from referee.vision.naming.houses import Paint, by_paint, hand_ways, paint_of
from referee.vision.naming.inquiry import Region
from referee.vision.naming.matcher import Conditions, Matcher
from referee.vision.naming.naming import Naming, Reason
from referee.vision.naming.patch import Cover

_MOST_COVERED = 0.55  # of a tile, margin included; the rest could belong to too many pictures
_LEAST_COVERED = 0.01  # less is the model's doubt about the edge
_SHORT_OF_A_HOUSE_PX = 3  # of a tile's masks: an outline may stop at the house behind which its tile goes on
_LEAST_BITE_PX = 3  # likewise; a rounded corner leaves less of its outline bare
_SUBSTANCE_BOUNDS = (0.2, CERTAIN)  # of the close-up's chance; being surely a die makes no face a taught one
_WHOLE_BOX_ODDS = 1.3  # as a logarithm; it names from 0.93, and above that 68 of 68 such rendered pieces were right
_MAY_OVERLAP = 1.6  # times the sum of two radii
_INSIDE_ITS_RIM, _UNSEEN = 0.85, 0.1  # of a tile's half side, and of what lies within; a poor outline leaves out less
_SHAPE_SEEN = 0.8  # crispness; below it a house melts into the table, and which way its prints face is a guess
_SAME_THING = 0.4  # half sides between a tile's centre and a house's


@dataclass(frozen=True)
class Knowledge(Generic[Label]):
    tiles: Gallery[Label]
    dice: Gallery[Label]
    houses: Sequence[Paint[Label]]
    prints: Gallery[bool]  # True for a hand
    has_all_tiles: bool = False


class TaughtNamer(Generic[Label]):
    """A `PieceNamer`. Tiles are best named first: they tell the light, by which the rest is judged."""

    def __init__(
        self,
        image: Pyramid,
        knowledge: Knowledge[Label],
        silhouettes: Sequence[Silhouette] = (),
        conditions: Conditions | None = None,
    ) -> None:
        """`silhouettes` may hide parts of tiles. `conditions` are those of an earlier picture of the same table."""
        self._image, self._knowledge, self._matcher = image, knowledge, Matcher(image, conditions)
        self._silhouettes = silhouettes

    @property
    def conditions(self) -> Conditions:
        return self._matcher.conditions

    def name(self, pieces: Sequence[Detection]) -> list[Naming[Label]]:
        named: dict[Detection, Naming[Label]] = {}
        for form, namer in ((Form.TILE, self._tiles), (Form.DIE, self._dice), (Form.HOUSE, self._houses)):
            some = [piece for piece in pieces if piece.form == form]
            named.update(zip(some, namer(some), strict=True))
        return [named[piece] for piece in pieces]

    def _tiles(self, tiles: Sequence[Detection]) -> list[Naming[Label]]:
        regions = [visible_region(tile, self._silhouettes, self._knowledge.has_all_tiles) for tile in tiles]
        seen = {tile: region for tile, region in zip(tiles, regions, strict=True) if region}
        named = self._matched(seen)
        # Only a taught picture tells how far a tile reaches, where its outline stops at a like neighbour.
        named |= self._matched(
            {
                tile: replace(region, outline=named[tile].outline, cover=region.beside, stranger_odds=0.0)
                for tile, region in seen.items()
                if named[tile].labels and not region.cover and _reaches_under_something(region, named[tile].outline)
            }
        )
        return [named.get(tile) or Naming(tile.outline, reason=Reason.COVERED) for tile in tiles]

    def _matched(self, tiles: dict[Detection, Region]) -> dict[Detection, Naming[Label]]:
        return dict(zip(tiles, self._matcher.name(self._knowledge.tiles, list(tiles.values())), strict=True))

    def _dice(self, dice: Sequence[Detection]) -> list[Naming[Label]]:
        faces = self._knowledge.dice
        return self._matcher.name(faces, [_top_of(die, faces.is_complete) for die in dice])

    def _houses(self, houses: Sequence[Detection]) -> list[Naming[Label]]:
        knowledge, conditions = self._knowledge, self.conditions
        paints = [
            by_paint(paint_of(self._image, house, conditions.lighting.light), knowledge.houses, conditions.lightings)
            for house in houses
        ]
        prints = [
            house.prints if labels and house.crispness > _SHAPE_SEEN else ()
            for house, (labels, _, _) in zip(houses, paints, strict=True)
        ]
        ways = hand_ways(self._image, prints, knowledge.prints, bool(conditions.mirrored))
        return [
            Naming(house.outline, labels, guesses, reason, way)
            for house, (labels, guesses, reason), way in zip(houses, paints, ways, strict=True)
        ]


def _top_of(die: Detection, are_all_taught: bool) -> Region:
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
        apart = math.dist(house.outline.centre, tile.outline.centre) / (house.outline.radius + tile.outline.radius)
        if apart < _MAY_OVERLAP and tile.outline.reach(house.outline.centre) > _SAME_THING:
            behind |= warped(house.mask, np.linalg.solve(house.to_picture, tile.to_picture), len(behind)) > 0.3
    mask = _widened(behind | (tile.covered > 0.4) | _bitten(tile), 1)
    share = tile.share_of_face(mask)
    if share >= _MOST_COVERED:
        return None
    is_covered = max(share, tile.share_of_face(_widened(behind, _SHORT_OF_A_HOUSE_PX))) > _LEAST_COVERED
    if not is_covered:
        return Region(tile.outline, None, tile.was_doubted, -_taught_odds(tile, are_all_taught), beside(tile))
    odds = _stranger_odds(min(tile.confidence, tile.chances[Form.TILE] / POSSIBLE))  # a cover takes some of its chance
    return Region(tile.outline, Cover(mask, tile.to_picture), tile.was_doubted, odds, beside(tile))


def _reaches_under_something(tile: Region, fitted: Outline) -> bool:
    """Whether its taught picture goes on where the close-up no longer sees the tile."""
    inner = replace(fitted, axes=fitted.axes * _INSIDE_ITS_RIM)
    return bool(tile.beside and np.mean(tile.beside.on_face(inner.matrix, 16) > 0.5) > _UNSEEN)


def _bitten(tile: Detection) -> Array:
    """A fingertip on a corner may be left out of the tile's shape, and not marked as lying on it."""
    corners = np.round(tile.outline.moved(np.linalg.inv(tile.to_picture)).polygon()).astype(np.int32)
    unseen = cv2.fillConvexPoly(np.zeros(tile.whole.shape, np.uint8), corners, 1) * (tile.whole - tile.covered < 0.5)
    solid = np.ones((_LEAST_BITE_PX, _LEAST_BITE_PX), np.uint8)
    return cv2.morphologyEx(unseen, cv2.MORPH_OPEN, solid) > 0


def _widened(mask: Array, by_px: int) -> Mask:
    return cv2.dilate(mask.astype(np.float32), np.ones((2 * by_px + 1,) * 2, np.uint8))
