"""From a picture to a Reading."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.arrays import Array
from referee.rules.pieces import House, Thief, Unknown, Way
from referee.rules.ring import HOUSES, LAYOUT_SIZES, THIEVES
from referee.vision.find import Sighting, Spot, find_pieces, find_spots, inspect, look_again
from referee.vision.order import ring_order, with_gaps
from referee.vision.outline import Outline
from referee.vision.plane import Plane
from referee.vision.reading import Reading, Seen
from referee.vision.sampler import Sampler
from referee.vision.scene import Knowledge, Scene, is_mirrored

_FEWEST_FOR_PLANE = 6


def read(picture: Array, knowledge: Knowledge, earlier: Reading | None = None, kept: Sequence[Seen] = ()) -> Reading:
    """`kept` are pieces of an earlier reading that cannot have changed; they are not read again."""
    sampler = Sampler(picture)
    spots = find_spots(sampler, (1.0,) if kept else ())
    sightings = _new(find_pieces(sampler, _new_spots(spots, kept)), kept)
    sure_tiles = [s for s in sightings if s.kind == "tile" and s.confidence > 0.6]
    flat = [s.outline for s in sure_tiles] + [seen.outline for seen in kept if seen.form == "tile"]
    plane = Plane.fit(flat) if len(flat) >= _FEWEST_FOR_PLANE else None
    if earlier and len(kept) > len(sure_tiles):
        scene = Scene(sampler, knowledge, plane, earlier.mirrored, earlier.light)
    else:
        scene = Scene(sampler, knowledge, plane, is_mirrored(sampler, sure_tiles, knowledge.tiles), np.ones(3))
    pieces = [*kept, *scene.name(sightings, measure_light=len(kept) <= len(sure_tiles))]
    ring = _ring(pieces, plane)
    if overlooked := [s for s in scene.name(_in_gaps(sampler, ring, pieces), measure_light=False) if s.options]:
        pieces += overlooked
        ring = _ring(pieces, plane)
    rest = [s for s in pieces if (s.options or s.confidence > 0.7) and not any(s is place for place in ring)]
    ring = _houses_told_apart(ring)
    return Reading(
        size_wh=sampler.size_wh,
        ring=tuple(ring),
        dice=tuple(seen for seen in rest if seen.form == "die"),
        loose=tuple(seen for seen in rest if seen.form != "die"),
        hands=_hands(ring, plane) if plane else {},
        mirrored=scene.mirrored,
        plane=plane,
        light=scene.light,
    )


def _lies_on(point: Array, pieces: Sequence[Seen], reach: float) -> bool:
    x, y = point
    near = (s for s in pieces if abs(s.outline.centre[0] - x) + abs(s.outline.centre[1] - y) < 3 * s.outline.radius)
    return any(seen.outline.reach(point) < reach for seen in near)


def _new_spots(spots: Sequence[Spot], kept: Sequence[Seen]) -> list[Spot]:
    return [spot for spot in spots if not _lies_on(spot.centre, kept, 0.35 if spot.kind == "die" else 0.9)]


def _new(sightings: Sequence[Sighting], kept: Sequence[Seen]) -> list[Sighting]:
    return [s for s in sightings if not _lies_on(s.outline.centre, kept, 0.35 if s.kind == "die" else 0.9)]


def _ring(pieces: Sequence[Seen], plane: Plane | None) -> list[Seen]:
    flat = [seen for seen in pieces if seen.form != "die"]
    if plane is None or not any(seen.form == "house" for seen in flat):
        return []
    points = plane.on_table(np.array([seen.standing_at for seen in flat]))
    order = ring_order(points, np.array([1.0 if seen.options else 0.8 * seen.confidence**2 for seen in flat]))
    if not order:
        return []
    named = [flat[i].options[0] for i in order if flat[i].options]
    counts = [sum(isinstance(piece, kind) for piece in named) for kind in (Thief, House)]
    complete = len(named) == len(order) and len(order) in LAYOUT_SIZES and counts == [THIEVES, HOUSES]
    return [
        _gap(slot.at, plane) if slot.piece is None else flat[slot.piece]
        for slot in with_gaps(points, order, LAYOUT_SIZES, complete)
    ]


def _gap(at: Array, plane: Plane) -> Seen:
    centre, right, below = plane.in_picture(at + np.array([(0, 0), (0.45, 0), (0, 0.45)]))
    return Seen(Unknown(), Outline(centre, np.c_[right - centre, below - centre], 0.0), "gap")


def _in_gaps(sampler: Sampler, ring: Sequence[Seen], known: Sequence[Seen]) -> list[Sighting]:
    """Look closely where the ring should have a piece that the overview missed."""
    spots = [Spot(gap.outline.centre, gap.outline.radius * 1.25, 0.5) for gap in ring if not gap.found]
    found: list[Sighting] = []
    for sighting in look_again(sampler, [s for s in inspect(sampler, spots) if s.confidence > 0.25]):
        centre = sighting.outline.centre
        taken = _lies_on(centre, [s for s in known if s.options], 1) or any(s.outline.reach(centre) < 1 for s in found)
        if sighting.kind != "die" and not taken:
            found.append(sighting)
    return found


def _houses_told_apart(ring: list[Seen]) -> list[Seen]:
    """A colour that one house surely has is no option for another."""
    sure = {seen.piece for seen in ring if isinstance(seen.piece, House)}
    told = []
    for seen in ring:
        left = [option for option in seen.options if option not in sure]
        told.append(replace(seen, piece=left[0]) if seen.form == "house" and len(left) == 1 else seen)
    return told


def _hands(ring: Sequence[Seen], plane: Plane) -> dict[str, Way]:
    hands: dict[str, Way] = {}
    for i, seen in enumerate(ring):
        if isinstance(seen.piece, House) and seen.hand_way is not None:
            ends = [ring[i - 1].standing_at, ring[(i + 1) % len(ring)].standing_at]
            before, after, here, there = plane.on_table(
                np.array([*ends, seen.standing_at, seen.standing_at + seen.hand_way])
            )
            agreement = (
                (there - here) @ (after - before) / np.linalg.norm(there - here) / np.linalg.norm(after - before)
            )
            if abs(agreement) > 0.55:
                hands[seen.piece.colour] = "cw" if agreement > 0 else "ccw"
    return hands
