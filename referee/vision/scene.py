"""Naming the pieces of one picture, with what they share: the plane, the light and perhaps a mirror."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.arrays import Array
from referee.rules.pieces import DICE, House, Piece, Unknown
from referee.rules.ring import HOUSES
from referee.vision import houses
from referee.vision.edges import mended
from referee.vision.find import CLOSE_UP_RADII, Sighting, Spot, inspect, look_again, look_around, scrutinise
from referee.vision.gallery import Gallery
from referee.vision.identify import Identification, Limits
from referee.vision.look import Style
from referee.vision.outline import Outline, turned
from referee.vision.plane import Plane
from referee.vision.reading import Seen
from referee.vision.sampler import Sampler, unit_from_pixels, warped

TILE_STYLE = Style(side_px=48, inset=0.09, corner=0.3, tint=0.04, slack=0.06, perspective=0.02)
DIE_STYLE = Style(side_px=32, inset=0.06, corner=0.4, tint=0.05, slack=0.12, perspective=0.005)
_TILE_LIMITS = Limits(overall=0.42, local=0.07, drift=0.35)
_DIE_LIMITS = Limits(overall=0.41, local=0.125, drift=0.33)
_SIDES = {"tile": (0.62, 1.5), "die": (0.15, 1.0), "house": (0.55, 2.8)}  # in tile sides
_MIRROR = np.diag([-1.0, 1, 1])
_MOST_COVERED = 0.38
_LEAST_SURE_DIE = 0.55
_MOST_RETRIES, _FEWEST_FOR_PLANE, _COVER_PX = 10, 6, 32


@dataclass(frozen=True)
class Knowledge:
    """What a box teaches the reader."""

    tiles: Gallery[Piece]
    dice: Gallery[Piece]
    houses: Sequence[houses.TaughtHouse]
    prints: Gallery[str]


class Scene:
    def __init__(self, sampler: Sampler, knowledge: Knowledge, mirrored: bool, light: Array | None) -> None:
        """Without `light`, it is measured on the first pieces that are named."""
        self._sampler, self._knowledge, self.mirrored = sampler, knowledge, mirrored
        self.light, self._is_lit = np.ones(3) if light is None else light, light is not None
        self.plane: Plane | None = None
        self._houses: list[Sighting] = []

    def name(self, sightings: Sequence[Sighting], known: Sequence[Seen]) -> list[Seen]:
        """Tiles come first: those that are recognised give the plane, which cloth patterns would spoil."""
        self._houses = [s for s in sightings if s.kind == "house" and s.confidence > 0.5]
        tiles, solids = [s for s in sightings if s.kind == "tile"], [s for s in sightings if s.kind != "tile"]
        attempts = self._attempts(tiles)
        named = [self._seen(s, "tile", attempt) for s, attempt in zip(tiles, attempts, strict=True)]
        self.plane = _plane_of([*known, *named])
        if self._up:
            solids = look_again(self._sampler, solids, self._up)
        solids += [s for s, seen in zip(tiles, named, strict=True) if not seen.options and self._form(s) == "die"]
        solids = [s for s in solids if self._form(s)]
        attempts += self._attempts(solids)
        named += [
            self._seen(s, self._form(s) or s.kind, a) for s, a in zip(solids, attempts[len(tiles) :], strict=True)
        ]
        sighted = tiles + solids
        real = [i for i, seen in enumerate(named) if seen.options or self._form(sighted[i]) == seen.form]
        doubted = [i for i in real if len(named[i].options) != 1 and named[i].confidence > 0.4]
        if self.plane and self.plane.is_measured:  # tile backs are not worth it; the ring's places are searched later
            doubted = [i for i in doubted if named[i].form != "tile" or not (a := attempts[i]) or a.likeness > 0.55]
        if self.plane:  # cloth patterns would be tried again and again
            has_roll = sum(s.form == "die" and len(s.options) == 1 for s in (*known, *named)) >= len(DICE)
            dice = sorted((i for i in doubted if named[i].form == "die"), key=lambda i: -named[i].confidence)
            doubted = [i for i in doubted if i not in dice[0 if has_roll else 3 :] or named[i].options]
        doubted.sort(key=lambda i: -(attempt.likeness if (attempt := attempts[i]) else 0.6))
        recognised = [seen.outline for seen in named if seen.form == "tile" and len(seen.options) == 1]
        for i in doubted[:_MOST_RETRIES]:
            named[i] = self._second_opinion(sighted[i], named[i], recognised)
        found = [named[i] for i in real if self._has_usual_size(named[i].outline, named[i].form)]
        return found + self._tops_above(found)

    def search(self, place: Seen, sides: Array) -> Seen:
        """Try a tile of the usual sides at every turn, for a place whose outline the models got wrong."""
        gallery = self._knowledge.tiles
        if self.plane is None or not gallery.exemplars:
            return place
        to_picture = self.plane.near(place.outline.centre)
        shapes = [to_picture @ turned(angle) * sides for angle in np.arange(0, np.pi, np.pi / 24)]
        frames = self._likeliest(gallery, [Outline(place.outline.centre, axes) for axes in shapes], 4, 3)
        outline = self._likeliest(gallery, [shifted for one in frames for shifted in _shifts(one)], 4, 1)[0]
        to_mask = outline.surroundings(CLOSE_UP_RADII) @ unit_from_pixels(_COVER_PX)
        covered = self._covered(outline, to_mask, np.zeros((_COVER_PX, _COVER_PX), bool))
        found = self._named(Seen(Unknown(), outline), self._identification(gallery, outline, 4, covered, to_mask))
        return _surer(place, found) if found.options else place

    def with_missing_houses(self, ring: Sequence[Seen]) -> list[Seen]:
        """From straight above, a plain house looks like a blank tile. Its paint tells, if that house is missing."""
        standing = {option for seen in ring for option in seen.options}
        # With more unread places than missing houses, the house may be at another, and this may be a hand.
        is_certain = sum(not seen.options for seen in ring) <= HOUSES - sum(isinstance(p, House) for p in standing)
        told = []
        for seen in ring:
            is_blank = is_certain and seen.form == "tile" and not seen.options
            paint = houses.flat_paint(self._sampler, seen.outline, self.light) if is_blank else None
            colours = [] if paint is None else houses.colours_of(paint, self._knowledge.houses)
            is_house = len(colours) == 1 and House(colours[0]) not in standing
            told.append(replace(seen, piece=House(colours[0]), form="house") if is_house else seen)
        return told

    def _tops_above(self, named: Sequence[Seen]) -> list[Seen]:
        """In a tilted view, what was taken for a die's top may be a side, with the top just above it."""
        if self.plane is None or self.plane.tilt_deg < 25:
            return []
        tops = []
        for die in [seen.outline for seen in named if seen.form == "die" and (seen.options or seen.confidence > 0.75)][
            :6
        ]:
            spots = [
                Spot(die.centre + lift * die.radius * self.plane.up, die.radius, 0.9, "die") for lift in (1.1, 1.6)
            ]
            above = [s for s in inspect(self._sampler, spots, self._up) if s.chances["die"] > 0.7 and s.crispness > 0.8]
            for top in [s for s in above if die.reach(s.outline.centre) > 1.1 and self._form(s) == "die"][:1]:
                tops.append(self._seen(top, "die", self._attempt(top, "die")))
        return tops

    @property
    def _up(self) -> float:
        """The models take a die's upper face for its top, so a sideways picture is turned for them."""
        plane = self.plane
        return plane.up_angle if plane and plane.tilt_deg > 24 and abs(plane.up_angle) > 0.4 else 0.0

    def _attempts(self, sightings: Sequence[Sighting]) -> list[Identification[Piece] | None]:
        attempts = [self._attempt(s, self._form(s) or s.kind) for s in sightings]
        lights = [light for attempt in attempts if attempt and (light := attempt.light) is not None]
        if lights and not self._is_lit:
            self.light, self._is_lit = np.median(lights, axis=0), True
        return attempts

    def _second_opinion(self, sighting: Sighting, first: Seen, recognised: Sequence[Outline]) -> Seen:
        """Most doubt comes from a poor outline, which the picture's own edges or a slower look mend."""
        if self.plane is None and not first.options and first.form != "house":
            # With no plane to tell sizes, a die from straight above and a tile are easily confused.
            other = "tile" if first.form == "die" else "die"
            if (swapped := self._seen(sighting, other, self._attempt(sighting, other))).options:
                return swapped
        if first.form == "die":
            return _surer(first, self._die_again(sighting))
        if (first.form == "tile" or not first.options) and not self._knowledge.tiles.is_round:
            on_edges = replace(
                sighting, outline=mended(self._sampler, sighting.outline, recognised), covered=0 * sighting.covered
            )
            second = self._seen(on_edges, "tile", self._attempt(on_edges, "tile"))
            first = _surer(first, second) if second.options else first
            if len(first.options) == 1:
                return first
        closer = scrutinise(self._sampler, sighting, self._up)
        form = self._form(closer) or first.form
        return _surer(first, self._seen(closer, form, self._attempt(closer, form)))

    def _die_again(self, sighting: Sighting) -> Seen:
        views = look_around(self._sampler, sighting.spot, self._up)
        views = (
            views[:5] + look_around(self._sampler, replace(sighting.spot, centre=views[0].outline.centre), self._up)[:5]
        )
        tried = [(view, attempt) for view in views if (attempt := self._attempt(view, "die"))]
        if not tried:
            return Seen(Unknown(), sighting.outline, "die", sighting.confidence)
        view, attempt = max(tried, key=lambda pair: pair[1].likeness)
        return self._seen(view, "die", attempt)

    def _has_usual_size(self, outline: Outline, form: str) -> bool:
        return self.plane is None or _SIDES[form][0] < self.plane.shape(outline).side < _SIDES[form][1]

    def _form(self, sighting: Sighting) -> str | None:
        """The model's kind, unless the piece's size beside the tiles rules it out."""
        if self._has_usual_size(sighting.outline, sighting.kind):
            return sighting.kind
        return "die" if sighting.chances["die"] > 0.02 and self._has_usual_size(sighting.outline, "die") else None

    def _seen(self, sighting: Sighting, form: str, attempt: Identification[Piece] | None) -> Seen:
        seen = Seen(Unknown(), sighting.outline, form, sighting.confidence)
        if form != "house":
            return self._named(seen, attempt)
        colours = houses.colours_of(houses.paint_of(self._sampler, sighting, self.light), self._knowledge.houses)
        options = [House(colour) for colour in colours if sighting.chances["house"] > 0.25 and seen.confidence > 0.4]
        way = houses.hand_way(self._sampler, sighting.prints, self._knowledge.prints, self.mirrored)
        return replace(seen, piece=_one_of(options), ground=sighting.ground, hand_way=way)

    def _named(self, seen: Seen, attempt: Identification[Piece] | None) -> Seen:
        if seen.form == "die" and self.plane and seen.confidence < _LEAST_SURE_DIE:
            return seen
        if attempt is None or not (naming := attempt.name(self.light, self._limits(seen))).labels:
            return seen
        squareness = 0.0 if seen.form == "tile" and self._knowledge.tiles.is_round else 1.0
        return replace(
            seen,
            piece=_one_of(naming.labels),
            outline=Outline.of_frame(naming.frame, squareness),
            misfit=naming.overall,
            covered_px=attempt.covered_px,
        )

    def _limits(self, seen: Seen) -> Limits:
        if seen.form == "tile":
            return _TILE_LIMITS
        if self.plane is None:  # the top's true shape is unknown, so it fits less well; and no verdict rests on it
            return replace(_DIE_LIMITS, overall=0.47, drift=0.42)
        # A flower on the cloth can pass for a hand, unless the models are sure that this is a die.
        return _DIE_LIMITS if seen.confidence > 0.8 else replace(_DIE_LIMITS, overall=0.26)

    def _attempt(self, sighting: Sighting, form: str) -> Identification[Piece] | None:
        gallery = self._knowledge.dice if form == "die" else self._knowledge.tiles
        if form == "house" or not gallery.exemplars:
            return None
        if form == "tile":
            covered = self._covered(sighting.outline, sighting.to_picture, sighting.covered > 0.4)
            return self._identification(gallery, sighting.outline, _turns(sighting), covered, sighting.to_picture)
        top = self._squared(sighting.outline)
        if top is None:
            return None
        return Identification(gallery, self._sampler, self._frame(top), 48)

    def _identification(
        self, gallery: Gallery[Piece], outline: Outline, turns: int, covered: Array, to_picture: Array
    ) -> Identification[Piece] | None:
        share = float(warped(covered, np.linalg.solve(to_picture, outline.matrix @ unit_from_pixels(16)), 16).mean())
        cover = (covered, to_picture) if share > 0.005 else None
        return (
            Identification(gallery, self._sampler, self._frame(outline), turns, cover)
            if share < _MOST_COVERED
            else None
        )

    def _frame(self, outline: Outline) -> Array:
        return outline.matrix @ _MIRROR if self.mirrored else outline.matrix

    def _likeliest(self, gallery: Gallery[Piece], outlines: list[Outline], turns: int, count: int) -> list[Outline]:
        def likeness(outline: Outline) -> float:
            return gallery.guesses(self._sampler, self._frame(outline), turns, self.light, 1)[0].score

        return sorted(outlines, key=likeness, reverse=True)[:count]

    def _covered(self, tile: Outline, to_picture: Array, covered: Array) -> Array:
        """Adds the houses that stand before a tile, and a margin."""
        for house in self._houses:
            if tile.reach(house.outline.centre) < 0.4:
                continue  # this very tile, which the models took for a house
            if np.hypot(*(house.outline.centre - tile.centre)) < 1.6 * (house.outline.radius + tile.radius):
                covered = covered | (
                    warped(house.whole, np.linalg.solve(house.to_picture, to_picture), len(covered)) > 0.3
                )
        return cv2.dilate(covered.astype(np.float32), np.ones((3, 3), np.uint8))

    def _squared(self, outline: Outline) -> Outline | None:
        """A die's top is a square seen like the table. Far from that, it is a side or the die is cocked."""
        if self.plane is None or not self.plane.is_measured:
            return outline
        left, (long, short), right = np.linalg.svd(self.plane.shape(outline).axes)
        square = self.plane.near(outline.centre) @ left @ right * np.sqrt(long * short)
        return Outline(outline.centre, square) if long < 1.75 * short else None


def _one_of(options: Sequence[Piece]) -> Piece | Unknown:
    return options[0] if len(options) == 1 else Unknown(frozenset(options))


def _surer(first: Seen, second: Seen) -> Seen:
    """A second reading may narrow the first, never contradict it."""
    return second if not first.options or (second.options and set(second.options) < set(first.options)) else first


def _shifts(outline: Outline) -> list[Outline]:
    steps = (0, -0.22, 0.22)
    return [replace(outline, centre=outline.centre + outline.axes @ (u, v)) for u in steps for v in steps]


def _plane_of(pieces: Sequence[Seen]) -> Plane | None:
    tiles = [seen for seen in pieces if seen.form == "tile"]
    for some in ([s for s in tiles if s.options], [s for s in tiles if s.confidence > 0.6]):
        if len(some) >= _FEWEST_FOR_PLANE:
            return Plane.fit([seen.outline for seen in some])
    return None


def _turns(tile: Sighting) -> int:
    return 4 if tile.outline.squareness > 0.6 else 48


def is_mirrored(sampler: Sampler, sightings: Sequence[Sighting], gallery: Gallery[Piece]) -> bool:
    leads: list[float] = []
    for tile in [s for s in sightings if s.kind == "tile" and gallery.exemplars][:80]:
        frames = (tile.outline.matrix, tile.outline.matrix @ _MIRROR)
        plain, mirrored = (gallery.guesses(sampler, frame, _turns(tile), np.ones(3), 1)[0].score for frame in frames)
        if max(plain, mirrored) > 0.7:
            leads.append(mirrored - plain)
        if len(leads) == 8:
            break
    return bool(leads) and bool(np.mean(leads) > 0.02)
