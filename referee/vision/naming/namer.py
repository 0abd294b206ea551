"""Naming the tiles, dice and houses of one picture by what a box has taught."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.vision.detect.detection import Detection, Silhouette
from referee.vision.form import Form
from referee.vision.naming.gallery import Gallery, Label
from referee.vision.naming.houses import Paint, by_paint, paint_of
from referee.vision.naming.inquiry import Region
from referee.vision.naming.matcher import Conditions, Matcher
from referee.vision.naming.naming import Naming, Reason
from referee.vision.naming.prints import hand_ways
from referee.vision.naming.regions import clear_of_neighbours, top_of, visible_region

_SHAPE_SEEN = 0.8  # crispness; below it a house melts into the table, and which way its prints face is a guess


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
        tiles: Sequence[Outline] = (),
    ) -> None:
        """`conditions` and `tiles` are known from an earlier picture. Tiles and `silhouettes` may hide other tiles."""
        self._image, self._knowledge, self._matcher = image, knowledge, Matcher(image, conditions)
        self._silhouettes, self._neighbours = silhouettes, list(tiles)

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
        self._neighbours += [naming.outline for naming in named.values()]
        # The close-up may overlook where like tiles overlap. Only their taught pictures tell how far each reaches.
        narrower = {tile: clear_of_neighbours(tile, seen[tile], named[tile], self._neighbours) for tile in seen}
        named |= self._matched({tile: region for tile, region in narrower.items() if region})
        return [named.get(tile) or Naming(tile.outline, reason=Reason.COVERED) for tile in tiles]

    def _matched(self, tiles: dict[Detection, Region]) -> dict[Detection, Naming[Label]]:
        return dict(zip(tiles, self._matcher.name(self._knowledge.tiles, list(tiles.values())), strict=True))

    def _dice(self, dice: Sequence[Detection]) -> list[Naming[Label]]:
        faces = self._knowledge.dice
        return self._matcher.name(faces, [top_of(die, faces.is_complete) for die in dice])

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
