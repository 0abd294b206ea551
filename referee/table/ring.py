"""The ring among the pieces of a picture, and the direction of its houses."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.rules.pieces import House, Thief, Unknown, Way
from referee.rules.ring import HOUSES, LAYOUT_SIZES, THIEVES
from referee.table.gaps import with_gaps
from referee.table.order import FEWEST_PLACES, ring_order
from referee.table.reading import Observation
from referee.vision.detect.detection import CERTAIN, LIKELY
from referee.vision.form import Form

_MOST_UNNAMED = 12  # beyond it a cloth's pattern is taken for pieces, and only named ones can mark out the ring
_ALONG_THE_RING = 0.55  # the cosine between a house's hand side and the ring from which it gives a direction


def ring_of(pieces: Sequence[Observation], plane: Plane | None) -> list[Observation]:
    """Clockwise, with a gap wherever a piece could be missing; empty if there is no ring."""
    if plane is None:
        return []
    flat = [seen for seen in pieces if seen.form != Form.DIE]
    if FEWEST_PLACES <= len(named := [seen for seen in flat if seen.options]) < len(flat) - _MOST_UNNAMED:
        flat = named + [seen for seen in flat if not seen.options and seen.confidence > CERTAIN]
    if not flat:
        return []
    points = plane.on_table(np.array([seen.standing_at for seen in flat]))
    order = ring_order(points, np.array([_trust(seen) for seen in flat]))
    if not any(flat[i].form == Form.HOUSE for i in order):
        return []
    labels = [flat[i].options[0] for i in order if flat[i].options]
    counts = [sum(isinstance(piece, kind) for piece in labels) for kind in (Thief, House)]
    complete = len(labels) == len(order) and len(order) in LAYOUT_SIZES and counts == [THIEVES, HOUSES]
    unproven = [] if complete else [i for i in order if not _is_proven(flat[i])]
    return [
        _gap(slot.at, plane) if slot.piece is None else _unless_imagined(flat[slot.piece])
        for slot in with_gaps(points, order, LAYOUT_SIZES, complete, unproven)
    ]


def _is_proven(seen: Observation) -> bool:
    """By a taught picture, or by a shape that the bare table hardly ever seems to have."""
    return (seen.form == Form.TILE and bool(seen.options)) or seen.confidence > CERTAIN


def _trust(seen: Observation) -> float:
    if not seen.options:
        return 0.9 * seen.confidence**2
    return 1.0 if seen.form == Form.TILE or seen.confidence > LIKELY else 0.5


def _unless_imagined(seen: Observation) -> Observation:
    """A faint tile that is like no taught one is the bare table's grain."""
    is_imagined = seen.form == Form.TILE and seen.confidence < LIKELY and not (seen.options or seen.guesses)
    return Observation(Unknown(), seen.outline, Form.GAP) if is_imagined else seen


def _gap(at: Array, plane: Plane) -> Observation:
    centre, right, below = plane.in_picture(at + np.array([(0, 0), (0.5, 0), (0, 0.5)]))
    return Observation(Unknown(), Outline(centre, np.c_[right - centre, below - centre], 0.0), Form.GAP)


def hands_of(ring: Sequence[Observation], plane: Plane | None) -> dict[str, Way]:
    hands: dict[str, Way] = {}
    for i, seen in enumerate(ring):
        if plane and isinstance(seen.piece, House) and seen.hand_way is not None:
            ends = [ring[i - 1].standing_at, ring[(i + 1) % len(ring)].standing_at]
            before, after, here, there = plane.on_table(
                np.array([*ends, seen.standing_at, seen.standing_at + seen.hand_way])
            )
            cosine = (there - here) @ (after - before) / np.linalg.norm(there - here) / np.linalg.norm(after - before)
            if abs(cosine) > _ALONG_THE_RING:
                hands[seen.piece.colour] = "cw" if cosine > 0 else "ccw"
    return hands
