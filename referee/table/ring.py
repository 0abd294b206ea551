"""The ring among the pieces of a picture, and the direction of its houses."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.rules.pieces import House, Unknown, Way
from referee.table.gaps import with_gaps
from referee.table.order import FEWEST_PLACES, ring_order
from referee.table.reading import Observation
from referee.vision.detect.detection import CERTAIN, LIKELY
from referee.vision.form import Form

_FIRM_HOUSE = 8.0  # the weight from which a house marks out the ring
_IN_A_GAP = 0.6  # tile sides from its middle
_ALONG_THE_RING = 0.55  # the cosine between a house's hand side and the ring from which it gives a direction


def ring_among(flat: Sequence[Observation], plane: Plane | None) -> tuple[list[Observation], list[Observation]]:
    """The ring's places, clockwise, and the other tiles and houses. The first is empty if there is no ring.

    Firm pieces mark out the ring. Fainter ones only fill its gaps, so that a cloth's pattern cannot bend it.
    """
    named = [seen for seen in flat if seen.options and (seen.form == Form.TILE or seen.weight > _FIRM_HOUSE)]
    least = CERTAIN if len(named) >= FEWEST_PLACES else LIKELY
    firm = named + [seen for seen in flat if seen not in named and seen.confidence > least]
    if plane is None or len(firm) < FEWEST_PLACES:
        return [], list(flat)
    points = plane.on_table(np.array([seen.standing_at for seen in firm]))
    order = ring_order(points, np.array([1 if seen in named else 0.9 * seen.confidence**2 for seen in firm]))
    members = {firm[i] for i in order}
    ring, rest = [], [seen for seen in flat if seen not in members]
    for slot in with_gaps(points, order, sum(i >= len(named) for i in order)) if order else ():
        if slot.piece is not None:
            ring.append(firm[slot.piece])
            continue
        faint = (seen for seen in rest if seen not in named and (seen.guesses or seen.options))
        there = (seen for seen in faint if np.hypot(*(plane.on_table(seen.standing_at)[0] - slot.at)) < _IN_A_GAP)
        ring.append(max(there, key=lambda seen: seen.weight, default=_gap(slot.at, plane)))
        rest = [seen for seen in rest if seen is not ring[-1]]
    return (ring, rest) if any(seen.form == Form.HOUSE for seen in ring) else ([], list(flat))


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
