"""Naming one sighting, with what all pieces of a picture share: the plane, the light and perhaps a mirror."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.arrays import Array
from referee.box.knowledge import Knowledge
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid, unit_from_pixels, warped
from referee.rules.pieces import House, Piece, Unknown
from referee.table.reading import Observation
from referee.vision.detect.find import Detection
from referee.vision.form import Form
from referee.vision.naming import houses
from referee.vision.naming.identify import Identification, Limits

MIRROR = np.diag([-1.0, 1, 1])
_TILE_LIMITS = Limits(overall=0.42, local=0.07, drift=0.35)
_DIE_LIMITS = Limits(overall=0.41, local=0.125, drift=0.33)
_SIDES = {"tile": (0.62, 1.5), "die": (0.15, 1.0), "house": (0.55, 2.8)}  # in tile sides
_MOST_COVERED, _LEAST_SURE_DIE = 0.38, 0.55

Attempt = Identification[Piece] | None


@dataclass
class Namer:
    pyramid: Pyramid
    knowledge: Knowledge
    mirrored: bool
    light: Array
    plane: Plane | None = None
    standing: Sequence[Detection] = ()  # the houses, which may hide part of a tile

    @property
    def up(self) -> float:
        """The models take a die's upper face for its top, so a sideways picture is turned for them."""
        plane = self.plane
        return plane.up_angle if plane and plane.tilt_deg > 24 and abs(plane.up_angle) > 0.4 else 0.0

    def frame(self, outline: Outline) -> Array:
        return outline.matrix @ MIRROR if self.mirrored else outline.matrix

    def has_usual_size(self, outline: Outline, form: str) -> bool:
        return self.plane is None or _SIDES[form][0] < self.plane.shape(outline).side < _SIDES[form][1]

    def form(self, sighting: Detection) -> str | None:
        """The model's kind, unless the piece's size beside the tiles rules it out."""
        if self.has_usual_size(sighting.outline, sighting.kind):
            return sighting.kind
        return "die" if sighting.chances["die"] > 0.02 and self.has_usual_size(sighting.outline, "die") else None

    def name(self, sighting: Detection, form: str) -> Observation:
        return self.seen(sighting, form, self.attempt(sighting, form))

    def attempt(self, sighting: Detection, form: str) -> Attempt:
        if form == "tile":
            return self.tile_attempt(sighting.outline, turns_of(sighting), sighting.covered > 0.4, sighting.to_picture)
        top = self._squared(sighting.outline) if form == "die" and self.knowledge.dice.exemplars else None
        return None if top is None else Identification(self.knowledge.dice, self.pyramid, self.frame(top), 48)

    def tile_attempt(self, outline: Outline, turns: int, covered: Array, to_picture: Array) -> Attempt:
        """`covered` marks what lies over the tile, and `to_picture` maps its pixels."""
        covered = self._with_houses(outline, to_picture, covered)
        share = float(warped(covered, np.linalg.solve(to_picture, outline.matrix @ unit_from_pixels(16)), 16).mean())
        if share >= _MOST_COVERED or not self.knowledge.tiles.exemplars:
            return None
        cover = (covered, to_picture) if share > 0.005 else None
        return Identification(self.knowledge.tiles, self.pyramid, self.frame(outline), turns, cover)

    def seen(self, sighting: Detection, form: str, attempt: Attempt) -> Observation:
        seen = Observation(Unknown(), sighting.outline, Form(form), sighting.confidence)
        if form != "house":
            return self.named(seen, attempt)
        colours = houses.colours_of(houses.paint_of(self.pyramid, sighting, self.light), self.knowledge.houses)
        options = [House(colour) for colour in colours if sighting.chances["house"] > 0.25 and seen.confidence > 0.4]
        way = houses.hand_way(self.pyramid, sighting.prints, self.knowledge.prints, self.mirrored)
        return replace(seen.narrowed(options), ground=sighting.ground, hand_way=way)

    def named(self, seen: Observation, attempt: Attempt) -> Observation:
        if seen.form == "die" and self.plane and seen.confidence < _LEAST_SURE_DIE:
            return seen
        if attempt is not None:
            seen = replace(seen, guesses=attempt.likeliest())
        if attempt is None or not (naming := attempt.name(self.light, self._limits(seen, attempt.likeness))).labels:
            return seen
        squareness = 0.0 if seen.form == "tile" and self.knowledge.tiles.is_round else 1.0
        return replace(
            seen.narrowed(naming.labels),
            outline=Outline.of_frame(naming.frame, squareness),
            misfit=naming.overall,
            covered_px=attempt.covered_px,
        )

    def _limits(self, seen: Observation, likeness: float) -> Limits:
        if seen.form == "tile":
            return _TILE_LIMITS
        if self.plane is None:  # the top's true shape is unknown, so it fits less well; and no verdict rests on it
            return replace(_DIE_LIMITS, overall=0.47, drift=0.42)
        # A flower on the cloth can pass for a hand, unless the models or the thumbnails are sure.
        if seen.confidence > 0.8:
            return _DIE_LIMITS
        return replace(_DIE_LIMITS, overall=0.35 if likeness > 0.83 and seen.confidence > 0.65 else 0.26)

    def _with_houses(self, tile: Outline, to_picture: Array, covered: Array) -> Array:
        """Adds the houses that stand before a tile, and a margin."""
        for house in self.standing:
            if tile.reach(house.outline.centre) < 0.4:
                continue  # this very tile, which the models took for a house
            if np.hypot(*(house.outline.centre - tile.centre)) < 1.6 * (house.outline.radius + tile.radius):
                body = warped(house.whole, np.linalg.solve(house.to_picture, to_picture), len(covered))
                covered = covered | (body > 0.3)
        return cv2.dilate(covered.astype(np.float32), np.ones((3, 3), np.uint8))

    def _squared(self, outline: Outline) -> Outline | None:
        """A die's top is a square seen like the table. Far from that, it is a side or the die is cocked."""
        if self.plane is None or not self.plane.is_measured:
            return outline
        left, (long, short), right = np.linalg.svd(self.plane.shape(outline).axes)
        square = self.plane.near(outline.centre) @ left @ right * np.sqrt(long * short)
        return Outline(outline.centre, square) if long < 1.75 * short else None


def turns_of(tile: Detection) -> int:
    return 4 if tile.outline.squareness > 0.6 else 48
