"""From a picture to a Reading."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.arrays import Array
from referee.box.box import Box
from referee.box.knowledge import Knowledge
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import DICE, House, Thief, Unknown, Way
from referee.rules.ring import HOUSES, LAYOUT_SIZES, THIEVES
from referee.table.doubles import dice_told_apart, houses_told_apart, without_doubles
from referee.table.order import FEWEST_PLACES, ring_order, with_gaps
from referee.table.reading import Observation, Reading
from referee.table.scene import Scene, is_mirrored
from referee.table.second_look import search
from referee.vision.detect.find import Detection, Proposal, find_faint_dice, find_pieces, find_spots, look_around
from referee.vision.form import Form

_MOST_SEARCHES, _NEW_DIE_SCORE = 10, 0.72


@dataclass(frozen=True)
class Known:
    """What earlier looks at the same table spare this one."""

    reading: Reading
    kept: Sequence[Observation]  # pieces that cannot have changed
    is_worth_a_look: Callable[[Outline], bool]
    changed_px: Sequence[Array]  # where something has lately come to rest

    def credited(self, spot: Proposal) -> Proposal:
        """What has just come to rest is no pattern of the cloth, however faintly it looks like a die."""
        is_new = spot.kind == "die" and any(math.dist(spot.centre, at) < 1.5 * spot.radius for at in self.changed_px)
        return replace(spot, score=max(spot.score, _NEW_DIE_SCORE)) if is_new else spot


def read(picture: Array, box: Box, known: Known | None = None) -> Reading:
    return interpret(*sight(picture, known), box.knowledge, known)


def sight(picture: Array, known: Known | None = None) -> tuple[Pyramid, list[Detection]]:
    """The first half of reading, which needs no box."""
    pyramid, kept = Pyramid(picture), known.kept if known else ()
    spots = _worth_a_look(find_spots(pyramid, (1.0,) if kept else ()), kept, known)
    return pyramid, _new(find_pieces(pyramid, spots), kept)


def interpret(
    pyramid: Pyramid, sightings: list[Detection], knowledge: Knowledge, known: Known | None = None
) -> Reading:
    kept = known.kept if known else ()
    if known and len(kept) > sum(s.kind == "tile" and s.confidence > 0.6 for s in sightings):
        scene = Scene(pyramid, knowledge, known.reading.mirrored, known.reading.light)
    else:
        scene = Scene(pyramid, knowledge, is_mirrored(pyramid, sightings, knowledge), None)
    pieces = without_doubles([*kept, *scene.name(sightings, kept)], scene.namer.plane)
    plane = scene.namer.plane
    ring = _ring(pieces, plane)
    unread = [seen for seen in ring if not seen.options and (not known or known.is_worth_a_look(seen.outline))]
    if plane and unread and (searched := _searched(scene, plane, unread, pieces)):
        pieces = searched
        ring = _ring(pieces, plane)
    found_dice = [seen for seen in pieces if seen.form == "die" and seen.options]
    if ring and (1 if known else 0) < len(found_dice) < len(DICE):
        pieces = without_doubles([*pieces, *_overlooked_dice(pyramid, scene, ring, pieces, known)], plane)
    rest = [s for s in pieces if _is_worth_listing(s, ring) and not any(s is place for place in ring)]
    ring = _from_first_house(houses_told_apart(scene.with_missing_houses(ring)))
    return Reading(
        size_wh=pyramid.size_wh,
        ring=tuple(ring),
        dice=tuple(dice_told_apart([seen for seen in rest if seen.form == "die"], plane)),
        loose=tuple(seen for seen in rest if seen.form != "die"),
        hands=_hands(ring, plane) if plane else {},
        mirrored=scene.namer.mirrored,
        plane=plane,
        light=scene.namer.light,
    )


def _overlooked_dice(
    pyramid: Pyramid, scene: Scene, ring: Sequence[Observation], pieces: Sequence[Observation], known: Known | None
) -> list[Observation]:
    centres, named = np.array([seen.outline.centre for seen in ring]), [seen for seen in pieces if seen.options]
    spots = _worth_a_look(find_faint_dice(pyramid, np.array([centres.min(0), centres.max(0)])), named, known)
    sightings = find_pieces(pyramid, spots[:12])
    radius = max(seen.outline.radius for seen in named if seen.form == "die")
    hints = _worth_a_look(
        [Proposal(point, radius, 0.9, "die") for point in (known.changed_px if known else ())], named, known
    )
    sightings = _new([*sightings, *(look_around(pyramid, hint)[0].taken_for("die") for hint in hints[:4])], named)
    found = without_doubles(scene.name([s for s in sightings if s.kind == "die"], named), scene.namer.plane)
    return [seen for seen in found if seen.options]


def _is_worth_listing(seen: Observation, ring: Sequence[Observation]) -> bool:
    """A tile or die that matches a taught picture is real; paint alone proves little."""
    if seen.form == "house":
        return seen.confidence > 0.7 and not any(place.piece == seen.piece for place in ring)
    return bool(seen.options) or seen.confidence > 0.7


def _lies_on(point: Array, pieces: Sequence[Observation], reach: float) -> bool:
    x, y = point
    near = (s for s in pieces if abs(s.outline.centre[0] - x) + abs(s.outline.centre[1] - y) < 3 * s.outline.radius)
    return any(seen.outline.reach(point) < reach for seen in near)


def _worth_a_look(spots: Sequence[Proposal], kept: Sequence[Observation], known: Known | None) -> list[Proposal]:
    new = [spot for spot in spots if not _lies_on(spot.centre, kept, 0.35 if spot.kind == "die" else 0.9)]
    if known is None:
        return new
    return [known.credited(s) for s in new if known.is_worth_a_look(Outline(s.centre, np.eye(2) * s.radius))]


def _new(sightings: Sequence[Detection], kept: Sequence[Observation]) -> list[Detection]:
    return [s for s in sightings if not _lies_on(s.outline.centre, kept, 0.35 if s.kind == "die" else 0.9)]


def _ring(pieces: Sequence[Observation], plane: Plane | None) -> list[Observation]:
    flat = [seen for seen in pieces if seen.form != "die"]
    if plane is None:
        return []
    points = plane.on_table(np.array([seen.standing_at for seen in flat]))
    trust = np.array([_trust(seen) for seen in flat])
    known = np.flatnonzero([bool(seen.options) for seen in flat])
    # Where a cloth's pattern outnumbers the pieces, only recognised ones can mark out the ring.
    usable = known if len(known) >= FEWEST_PLACES and len(flat) - len(known) > 12 else np.arange(len(flat))
    order = usable[ring_order(points[usable], trust[usable])].tolist()
    if not order or not any(flat[i].form == "house" for i in order):
        return []
    named = [flat[i].options[0] for i in order if flat[i].options]
    counts = [sum(isinstance(piece, kind) for piece in named) for kind in (Thief, House)]
    complete = len(named) == len(order) and len(order) in LAYOUT_SIZES and counts == [THIEVES, HOUSES]
    return [
        _gap(slot.at, plane) if slot.piece is None else flat[slot.piece]
        for slot in with_gaps(points, order, LAYOUT_SIZES, complete)
    ]


def _trust(seen: Observation) -> float:
    if not seen.options:
        return 0.8 * seen.confidence**2
    return 1.0 if seen.form == "tile" else 0.5 + 0.45 * seen.confidence


def _gap(at: Array, plane: Plane) -> Observation:
    centre, right, below = plane.in_picture(at + np.array([(0, 0), (0.45, 0), (0, 0.45)]))
    return Observation(Unknown(), Outline(centre, np.c_[right - centre, below - centre], 0.0), Form.GAP)


def _searched(
    scene: Scene, plane: Plane, unread: Sequence[Observation], pieces: Sequence[Observation]
) -> list[Observation] | None:
    """All pieces again, if a search at the ring's unread places has found any tile."""
    shapes = [plane.shape(seen.outline).axes for seen in pieces if seen.form == "tile" and seen.options]
    if len(shapes) < len(unread):
        return None
    sides = np.median(np.sort(np.linalg.norm(shapes, axis=1)), axis=0)
    found: list[Observation] = []
    for place in unread[:_MOST_SEARCHES]:
        seen = search(scene.namer, place, sides)
        if seen.options and not _lies_on(seen.outline.centre, [s for s in (*pieces, *found) if s.options], 1):
            found.append(seen)
    kept = [seen for seen in pieces if seen.options or not _lies_on(seen.outline.centre, found, 1)]
    return kept + found if found else None


def _from_first_house(ring: list[Observation]) -> list[Observation]:
    """Starts at the first house by name, so that two photos of one table number their places alike."""
    _, start = min(((s.piece.colour, i) for i, s in enumerate(ring) if isinstance(s.piece, House)), default=("", 0))
    return ring[start:] + ring[:start]


def _hands(ring: Sequence[Observation], plane: Plane) -> dict[str, Way]:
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
