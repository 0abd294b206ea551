"""Naming the pieces of one picture, with what they share: the plane, the light and perhaps a mirror."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.arrays import Array
from referee.rules.pieces import House, Piece, Unknown
from referee.vision import houses
from referee.vision.find import Sighting, look_again, scrutinise
from referee.vision.gallery import Gallery
from referee.vision.identify import Identification, Limits
from referee.vision.look import Style
from referee.vision.outline import Outline
from referee.vision.plane import Plane
from referee.vision.reading import Seen
from referee.vision.sampler import Sampler, warped

TILE_STYLE = Style(side_px=48, inset=0.09, corner=0.3, tint=0.04, slack=0.06, perspective=0.02)
DIE_STYLE = Style(side_px=32, inset=0.1, corner=0.55, tint=0.05, slack=0.12, perspective=0.005)
_LIMITS = {"tile": Limits(overall=0.5, local=0.085, drift=0.35), "die": Limits(overall=0.45, local=0.18, drift=0.45)}
_SIDES = {"tile": (0.62, 1.5), "die": (0.15, 1.0), "house": (0.55, 2.8)}  # in tile sides
_MIRROR = np.diag([-1.0, 1, 1])
_MOST_COVERED = 0.45
_MOST_RETRIES = 12


@dataclass(frozen=True)
class Knowledge:
    """What a box teaches the reader."""

    tiles: Gallery[Piece]
    dice: Gallery[Piece]
    houses: Sequence[houses.TaughtHouse]
    prints: Gallery[str]


class Scene:
    def __init__(
        self, sampler: Sampler, knowledge: Knowledge, plane: Plane | None, mirrored: bool, light: Array
    ) -> None:
        self._sampler, self._knowledge, self._plane = sampler, knowledge, plane
        self.mirrored, self.light = mirrored, light
        self._houses: list[Sighting] = []
        # The models take a die's upper face for its top, so a sideways picture is turned for them.
        sideways = plane and plane.tilt_deg > 24 and abs(plane.up_angle) > 0.4
        self._up = plane.up_angle if plane and sideways else 0.0

    def name(self, sightings: Sequence[Sighting], measure_light: bool = True) -> list[Seen]:
        if self._up:
            solids = look_again(self._sampler, [s for s in sightings if s.kind != "tile"], self._up)
            sightings = [s for s in sightings if s.kind == "tile"] + solids
        formed = [(s, form) for s in sightings if (form := self._form(s))]
        self._houses += [s for s, form in formed if form == "house" and s.confidence > 0.5]
        attempts = [self._attempt(s, form) for s, form in formed]
        lights = [light for attempt in attempts if attempt and (light := attempt.light) is not None]
        if lights and measure_light:
            self.light = np.median(lights, axis=0)
        named = [self._seen(s, form, attempt) for (s, form), attempt in zip(formed, attempts, strict=True)]
        doubted = [i for i, seen in enumerate(named) if len(seen.options) != 1 and seen.confidence > 0.4]
        doubted.sort(key=lambda i: -(attempt.likeness if (attempt := attempts[i]) else 0.6))
        for i in doubted[:_MOST_RETRIES]:
            named[i] = self._second_opinion(formed[i][0], named[i])
        return named

    def _second_opinion(self, sighting: Sighting, first: Seen) -> Seen:
        """Most doubt comes from a poor outline, which a slower look mends."""
        closer = scrutinise(self._sampler, sighting, self._up)
        form = self._form(closer) or first.form
        second = self._seen(closer, form, self._attempt(closer, form))
        if not first.options:
            return second
        return second if second.options and set(second.options) < set(first.options) else first

    def _form(self, sighting: Sighting) -> str | None:
        """The model's kind, unless the piece's size beside the tiles rules it out."""
        if self._plane is None:
            return sighting.kind
        side = self._plane.shape(sighting.outline).side
        if _SIDES[sighting.kind][0] < side < _SIDES[sighting.kind][1]:
            return sighting.kind
        return "die" if 0.15 < side < 0.62 and sighting.chances["die"] > 0.05 else None

    def _seen(self, sighting: Sighting, form: str, attempt: Identification[Piece] | None) -> Seen:
        options: Sequence[Piece] = ()
        if attempt:
            options = attempt.name(self.light, _LIMITS[form]).labels
        elif form == "house" and sighting.chances["house"] > 0.25:
            paint = houses.paint_of(self._sampler, sighting, self.light)
            options = [House(colour) for colour in houses.colours_of(paint, self._knowledge.houses)]
        piece = options[0] if len(options) == 1 else Unknown(frozenset(options))
        seen = Seen(piece, sighting.outline, form, sighting.confidence)
        if form != "house":
            return seen
        way = houses.hand_way(self._sampler, sighting.prints, self._knowledge.prints, self.mirrored)
        return replace(seen, ground=sighting.ground, hand_way=way)

    def _attempt(self, sighting: Sighting, form: str) -> Identification[Piece] | None:
        gallery = self._knowledge.dice if form == "die" else self._knowledge.tiles
        if form == "house" or not gallery.exemplars:
            return None
        outline: Outline | None = sighting.outline
        covered = self._covered(sighting)
        share = (covered * (sighting.whole > 0.5)).sum() / max(1, (sighting.whole > 0.5).sum())
        if form == "die":
            outline = self._squared(sighting.outline)
        if outline is None or share > _MOST_COVERED:
            return None
        cover = (covered, sighting.to_picture) if share > 0.01 and form == "tile" else None
        frame = outline.matrix @ _MIRROR if self.mirrored else outline.matrix
        return Identification(gallery, self._sampler, frame, _turns(sighting) if form == "tile" else 48, cover)

    def _covered(self, sighting: Sighting) -> Array:
        covered = sighting.covered > 0.4
        for house in self._houses if sighting.kind == "tile" else ():
            if np.hypot(*(house.outline.centre - sighting.outline.centre)) < 1.6 * (
                house.outline.radius + sighting.outline.radius
            ):
                covered |= (
                    warped(house.whole, np.linalg.solve(house.to_picture, sighting.to_picture), len(covered)) > 0.4
                )
        return cv2.dilate(covered.astype(np.float32), np.ones((3, 3), np.uint8))

    def _squared(self, outline: Outline) -> Outline | None:
        """A die's top is a square seen like the table. Far from that, it is a side or the die is cocked."""
        if self._plane is None or not self._plane.is_measured:
            return outline
        top = self._plane.shape(outline).axes
        left, (long, short), right = np.linalg.svd(top)
        if long > 1.75 * short:
            return None
        return Outline(outline.centre, outline.axes @ np.linalg.solve(top, left @ right * np.sqrt(long * short)))


def _turns(tile: Sighting) -> int:
    return 4 if tile.outline.squareness > 0.6 else 48


def is_mirrored(sampler: Sampler, tiles: Sequence[Sighting], gallery: Gallery[Piece]) -> bool:
    if not gallery.exemplars or not tiles:
        return False
    lead = 0.0
    for tile in tiles[:8]:
        frames = (tile.outline.matrix, tile.outline.matrix @ _MIRROR)
        plain, mirrored = (gallery.guesses(sampler, frame, _turns(tile), np.ones(3), 1)[0].score for frame in frames)
        lead += max(mirrored, 0.5) - max(plain, 0.5)
    return lead > 0.03 * len(tiles[:8])
