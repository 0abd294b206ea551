"""Naming all pieces of one picture: in which order, and which are worth a second look."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.arrays import Array
from referee.box.knowledge import Knowledge
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import DICE, House
from referee.rules.ring import HOUSES
from referee.table.namer import MIRROR, Attempt, Namer, turns_of
from referee.table.reading import Observation
from referee.table.second_look import die_confirmed, second_opinion, tops_above
from referee.vision.detect.find import Detection, look_again
from referee.vision.form import Form
from referee.vision.naming import houses

_MOST_RETRIES, _FEWEST_FOR_PLANE = 10, 6
_ROUGH_DIE = 0.33


class Scene:
    def __init__(self, pyramid: Pyramid, knowledge: Knowledge, mirrored: bool, light: Array | None) -> None:
        """Without `light`, it is measured on the first pieces that are named."""
        self.namer = Namer(pyramid, knowledge, mirrored, np.ones(3) if light is None else light)
        self._is_lit = light is not None

    def name(self, sightings: Sequence[Detection], known: Sequence[Observation]) -> list[Observation]:
        """Tiles come first: those that are recognised give the plane, which cloth patterns would spoil."""
        namer = self.namer
        namer.standing = [s for s in sightings if s.kind == "house" and s.confidence > 0.5]
        tiles, solids = [s for s in sightings if s.kind == "tile"], [s for s in sightings if s.kind != "tile"]
        attempts = self._attempts(tiles)
        named = [namer.seen(s, "tile", attempt) for s, attempt in zip(tiles, attempts, strict=True)]
        namer.plane = _plane_of([*known, *named])
        if namer.up:
            solids = look_again(namer.pyramid, solids, namer.up)
        solids += [s for s, seen in zip(tiles, named, strict=True) if not seen.options and namer.form(s) == "die"]
        solids = [s for s in solids if namer.form(s)]
        attempts += self._attempts(solids)
        named += [
            namer.seen(s, namer.form(s) or s.kind, a) for s, a in zip(solids, attempts[len(tiles) :], strict=True)
        ]
        sighted = tiles + solids
        real = [i for i, seen in enumerate(named) if seen.options or namer.form(sighted[i]) == seen.form]
        recognised = [seen.outline for seen in named if seen.form == "tile" and len(seen.options) == 1]
        for i in self._doubted(real, named, attempts, known)[:_MOST_RETRIES]:
            named[i] = second_opinion(namer, sighted[i], named[i], recognised)
        if namer.plane is None:  # nothing then says how large and how square a die's top must be
            for i in [i for i in real if named[i].form == "die" and named[i].misfit > _ROUGH_DIE][:_MOST_RETRIES]:
                named[i] = die_confirmed(namer, sighted[i], named[i])
        found = [named[i] for i in real if namer.has_usual_size(named[i].outline, named[i].form)]
        return found + tops_above(namer, found)

    def with_missing_houses(self, ring: Sequence[Observation]) -> list[Observation]:
        """From straight above, a plain house looks like a blank tile. Its paint tells, if that house is missing."""
        standing = {option for seen in ring for option in seen.options}
        # With more unread places than missing houses, the house may be at another, and this may be a hand.
        is_certain = sum(not seen.options for seen in ring) <= HOUSES - sum(isinstance(p, House) for p in standing)
        told = []
        for seen in ring:
            is_blank = is_certain and seen.form == "tile" and not seen.options
            paint = houses.flat_paint(self.namer.pyramid, seen.outline, self.namer.light) if is_blank else None
            colours = [] if paint is None else houses.colours_of(paint, self.namer.knowledge.houses)
            is_house = len(colours) == 1 and House(colours[0]) not in standing
            told.append(replace(seen, piece=House(colours[0]), form=Form.HOUSE) if is_house else seen)
        return told

    def _attempts(self, sightings: Sequence[Detection]) -> list[Attempt]:
        attempts = [self.namer.attempt(s, self.namer.form(s) or s.kind) for s in sightings]
        lights = [light for attempt in attempts if attempt and (light := attempt.light) is not None]
        if lights and not self._is_lit:
            self.namer.light, self._is_lit = np.median(lights, axis=0), True
        return attempts

    def _doubted(
        self, real: list[int], named: list[Observation], attempts: list[Attempt], known: Sequence[Observation]
    ) -> list[int]:
        """Those of the real pieces that are worth a second look, most promising first."""
        plane = self.namer.plane
        doubted = [i for i in real if len(named[i].options) != 1 and named[i].confidence > 0.4]
        if plane and plane.is_measured:  # tile backs are not worth it; the ring's places are searched later
            doubted = [i for i in doubted if named[i].form != "tile" or not (a := attempts[i]) or a.likeness > 0.55]
        if plane:  # cloth patterns would be tried again and again
            has_roll = sum(s.form == "die" and len(s.options) == 1 for s in (*known, *named)) >= len(DICE)
            dice = sorted((i for i in doubted if named[i].form == "die"), key=lambda i: -named[i].confidence)
            doubted = [i for i in doubted if i not in dice[0 if has_roll else 3 :] or named[i].options]
        return sorted(doubted, key=lambda i: -(attempt.likeness if (attempt := attempts[i]) else 0.6))


def _plane_of(pieces: Sequence[Observation]) -> Plane | None:
    tiles = [seen for seen in pieces if seen.form == "tile"]
    for some in ([s for s in tiles if s.options], [s for s in tiles if s.confidence > 0.6]):
        if len(some) >= _FEWEST_FOR_PLANE:
            return Plane.fit([seen.outline for seen in some])
    return None


def is_mirrored(pyramid: Pyramid, sightings: Sequence[Detection], knowledge: Knowledge) -> bool:
    gallery, leads = knowledge.tiles, list[float]()
    for tile in [s for s in sightings if s.kind == "tile" and gallery.exemplars][:80]:
        frames = (tile.outline.matrix, tile.outline.matrix @ MIRROR)
        plain, mirrored = (gallery.guesses(pyramid, frame, turns_of(tile), np.ones(3), 1)[0].score for frame in frames)
        if max(plain, mirrored) > 0.7:
            leads.append(mirrored - plain)
        if len(leads) == 8:
            break
    return bool(leads) and bool(np.mean(leads) > 0.02)
