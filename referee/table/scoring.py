"""Scoring each find as every form that it may have. Tiles come first: they give the light and the table's plane."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from referee.box.knowledge import BoxKnowledge
from referee.imaging.area import Area
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, Unknown
from referee.table import dice
from referee.table.reading import Observation
from referee.vision.detect.close_up import look_again
from referee.vision.detect.detection import LIKELY, Detection
from referee.vision.detect.die import as_die
from referee.vision.form import Form
from referee.vision.naming.houses import paint_odds, paint_of
from referee.vision.naming.lighting import Conditions
from referee.vision.naming.matcher import Matcher, Region
from referee.vision.naming.odds import UNTAUGHT, Match, credible
from referee.vision.naming.prints import hand_ways

_SIDES = {Form.TILE: (0.62, 1.5), Form.DIE: (0.15, 0.85), Form.HOUSE: (0.55, 2.8)}  # least and most, in tile sides
_WORTH_A_TRY = 0.02  # the chance by its looks, and later the odds, from which a find is scored as a form
_MOST_DICE = 12  # that are tried beside a plane of tiles; a flowered cloth has a hundred
_FEWEST_NAMED, _FEWEST_UNNAMED = 6, 12  # tiles that give a plane
_ONE_SCALE = 0.08  # as a logarithm: how well a plane explains the sides of most tiles that lie on it
_OTHER_SCALE = 1.25  # a leap between sides that it does not explain; the smaller tiles are then on a screen
_SIDEWAYS = 0.4  # radians between the picture's top and the scene's, beyond what the models were trained on
_SHAPE_SEEN = 0.8  # crispness; below it a house melts into the table, and which way its prints face is a guess


class Scorer:
    """For one picture. `scored` has several observations of one find, which `infer` chooses among."""

    def __init__(
        self,
        image: Pyramid,
        knowledge: BoxKnowledge,
        kept: Sequence[Observation] = (),
        conditions: Conditions | None = None,
        reads_prints: bool = True,
    ) -> None:
        self._image, self._knowledge, self._reads_prints = image, knowledge, reads_prints
        self._silhouettes = [seen.silhouette for seen in kept if seen.silhouette]
        self._covers: dict[Observation, Area | None] = {}
        self.matcher, self.scored = Matcher(image, conditions), list(kept)
        self.plane: Plane | None = None

    @property
    def up(self) -> float:
        """The models take a die's upper face for its top, so a sideways picture is turned for them."""
        plane = self.plane
        return plane.up_angle if plane and plane.is_tilted and abs(plane.up_angle) > _SIDEWAYS else 0.0

    def add(self, finds: Sequence[Detection]) -> None:
        """From above, a blank house or a sharp-edged die looks like a tile, and a thick tile like a die."""
        self._silhouettes += [one.silhouette for one in finds if one.silhouette]
        first = self._tiles(one for one in finds if one.form == Form.TILE)
        self.plane = self.plane or _plane_of([*self.scored, *first.values()])
        small = [seen.at for seen in first.values() if seen.options and not self._fits(seen, Form.TILE)]
        if len(small) >= _FEWEST_NAMED:  # all that a screen shows is left out
            screen = cv2.convexHull(np.array(small, np.float32))
            finds = [one for one in finds if cv2.pointPolygonTest(screen, one.outline.centre.tolist(), True) < -2]
        tiles = {one: seen for one, seen in first.items() if one in finds and self._fits(seen, Form.TILE)}
        rest = [self._sized(one) for one in finds if not (one in tiles and tiles[one].options)]
        others = (one for one in rest if one not in first and self._fits(one, Form.TILE))
        tiles |= self._tiles(one for one in others if one.chances[Form.TILE] > _WORTH_A_TRY or not self.plane)
        self.scored += tiles.values()
        if self.up:
            rest = [look_again(self._image, [one], self.up)[0] if one.form != Form.TILE else one for one in rest]
        self.scored += self._dice(rest) + self._houses(rest)

    def _fits(self, one: Detection | Observation, form: Form) -> bool:
        return self.plane is None or _SIDES[form][0] < self.plane.side(one.outline) < _SIDES[form][1]

    def _sized(self, one: Detection) -> Detection:
        """What looks like a die and is too large for one is a thick tile, such as the stack."""
        is_thick_tile = one.form == Form.DIE and not self._fits(one, Form.DIE) and self._fits(one, Form.TILE)
        return one.taken_for(Form.TILE) if is_thick_tile else one

    def _tiles(self, finds: Iterable[Detection]) -> dict[Detection, Observation]:
        gallery, regions = self._knowledge.tiles, {one: Region.of(one, self._silhouettes) for one in finds}
        matches = zip(regions, self.matcher.match(gallery, list(regions.values())), strict=True)
        tiles = {one: _observed(one, Form.TILE, match, UNTAUGHT[gallery.is_complete]) for one, match in matches}
        self._covers |= {seen: regions[one].cover for one, seen in tiles.items()}
        return tiles

    def _dice(self, finds: Sequence[Detection]) -> list[Observation]:
        gallery = self._knowledge.dice
        tried = [one for one in finds if self._fits(one, Form.DIE) and (gallery.exemplars or one.form == Form.DIE)]
        tried = sorted((one for one in tried if not self._is_print(one)), key=lambda one: -one.looks(Form.DIE))
        tops = [as_die(self._image, one, self.up) for one in tried[: _MOST_DICE if self.plane else None]]
        levelled = [(one, *dice.levelled(one, self.plane)) for one in tops if not self._is_print(one)]
        odds = {
            replace(one, outline=top): fit for one, top, fit in levelled if fit * one.looks(Form.DIE) > _WORTH_A_TRY
        }
        matches = zip(odds, self.matcher.match(gallery, list(map(Region.of_top, odds))), strict=True)
        return [_observed(one, Form.DIE, match, UNTAUGHT[gallery.is_complete], odds[one]) for one, match in matches]

    def _is_print(self, die: Detection) -> bool:
        """A tile's gem or boots look just like a die's face. A real die would be seen to cover the tile."""
        at = die.outline.centre
        under = (seen for seen in self.scored if seen.form == Form.TILE and seen.outline.reach(at) < 1 and seen.options)
        return any(not (cover := self._covers.get(seen)) or not cover.holds(at)[0] for seen in under)

    def _houses(self, finds: Sequence[Detection]) -> list[Observation]:
        conditions, houses = self.matcher.conditions, {}
        for one in finds:
            if one.painted is not None and self._fits(one, Form.HOUSE):
                paint = paint_of(self._image, one, conditions.lighting.light)
                odds = paint_odds(paint, self._knowledge.houses, conditions.lightings)
                seen = _observed(one, Form.HOUSE, Match(one.outline, odds, tuple(odds)), UNTAUGHT[True] / 10)
                houses[one] = replace(seen, ground=one.ground, silhouette=one.silhouette)
        prints = [
            one.prints if self._reads_prints and seen.options and one.crispness > _SHAPE_SEEN else ()
            for one, seen in houses.items()
        ]
        ways = hand_ways(self._image, prints, self._knowledge.prints, bool(conditions.mirrored))
        return [replace(seen, hand_way=way) for seen, way in zip(houses.values(), ways, strict=True)]


def _observed(find: Detection, form: Form, match: Match[Piece], untaught: float, fit: float = 1.0) -> Observation:
    """Named by itself, as it must be where there is no ring. What looks less like a piece must match better."""
    looks = fit * find.looks(form)
    seen = Observation(Unknown(), match.outline, form, find.confidence, looks=looks, odds=match.odds)
    guesses = match.guesses if find.confidence > LIKELY or seen.is_like_a_picture else ()
    return replace(seen, guesses=guesses).narrowed(credible(match.odds, untaught * (1 + 1 / looks)))


def _plane_of(pieces: Sequence[Observation]) -> Plane | None:
    """From named tiles if there are enough, since a cloth's pattern would spoil it."""
    tiles = [seen for seen in pieces if seen.form == Form.TILE]
    named, likely = [seen for seen in tiles if seen.options], [seen for seen in tiles if seen.confidence > LIKELY]
    some = named if len(named) >= _FEWEST_NAMED else likely if len(likely) >= _FEWEST_UNNAMED else []
    if not some:
        return None
    plane = Plane.fit(outlines := sorted((seen.outline for seen in some), key=lambda outline: -outline.side))
    if np.quantile([abs(np.log(plane.side(outline))) for outline in outlines], 0.8) < _ONE_SCALE:
        return plane
    leaps = (i for i in range(_FEWEST_NAMED, len(outlines)) if outlines[i - 1].side > _OTHER_SCALE * outlines[i].side)
    return Plane.fit(outlines[: next(leaps, None)])
