"""From scored finds to the likeliest table: ring, dice and loose pieces. It sees no pixels and runs no network."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.imaging.plane import Plane
from referee.table import dice, houses
from referee.table.reading import Observation
from referee.table.ring import ring_among
from referee.vision.form import Form

_ROOM = (0.55, 0.6, 1.0)  # sides between two pieces, of which none, one or both are houses
_LISTED = 1.5  # the weight from which a piece off the ring is listed


@dataclass(frozen=True)
class Table:
    ring: list[Observation]
    dice: list[Observation]
    loose: list[Observation]
    has_second_ring: bool = False


def infer(scored: Sequence[Observation], plane: Plane | None, has_all_faces: bool) -> Table:
    pieces = _one_for_each_place(scored, plane)
    flat, tops = ([seen for seen in pieces if (seen.form == Form.DIE) == is_die] for is_die in (False, True))
    ring, rest = ring_among(flat, plane)
    throw: list[Observation] = []
    has_second_ring = bool(ring and ring_among(rest, plane)[0])
    if ring and plane:
        ring = houses.from_first(houses.dealt(ring, [seen for seen in scored if seen.form == Form.HOUSE], plane))
        throw, tops = dice.thrown(tops, plane, has_all_faces)
        taken = [] if has_second_ring else [place.piece for place in ring]
        rest = [seen for seen in rest if seen.form == Form.TILE or seen.piece not in taken]
    return Table(ring, throw + _listed(tops), _listed(rest), has_second_ring)


def _listed(pieces: Sequence[Observation]) -> list[Observation]:
    return [seen for seen in pieces if (seen.weight if seen.options else seen.looks) > _LISTED]


def _one_for_each_place(scored: Sequence[Observation], plane: Plane | None) -> list[Observation]:
    """Of the observations that leave one another no room, the weightiest stays.

    A die may lie on a tile, and a named tile on another one.
    """
    ordered = sorted(scored, key=lambda seen: -seen.weight)
    points_px = np.array([seen.standing_at for seen in ordered])
    points = (plane.on_table(points_px) if plane and ordered else points_px).tolist()
    kept: list[tuple[Observation, Sequence[float], float]] = []
    for seen, point in zip(ordered, points, strict=True):
        side = seen.outline.side if plane is None else plane.side(seen.outline) if seen.form == Form.DIE else 1
        near = (one for one, at, other in kept if math.dist(point, at) < _room(seen, one) * min(side, other))
        if all(_may_overlap(seen, one) for one in near):
            kept.append((seen, point, side))
    return [seen for seen, _, _ in kept]


def _room(one: Observation, other: Observation) -> float:
    return _ROOM[(one.form == Form.HOUSE) + (other.form == Form.HOUSE)]


def _may_overlap(one: Observation, other: Observation) -> bool:
    if (one.form == Form.DIE) != (other.form == Form.DIE):
        die, under = (one, other) if one.form == Form.DIE else (other, one)
        return die.outline.side < 0.62 * under.outline.side
    are_named = one.form == other.form == Form.TILE and bool(one.options and other.options)
    return are_named and not set(one.options) & set(other.options)
