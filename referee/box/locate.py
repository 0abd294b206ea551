"""Finding the pieces in a photo to teach from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import Pyramid
from referee.vision.detect.edges import mended, snapped
from referee.vision.detect.find import (
    Detection,
    Proposal,
    find_pieces,
    find_spots,
    inspect,
    look_again,
    look_around,
    scrutinise,
)
from referee.vision.naming.gallery import ROUND_BELOW

TEACHING_ZOOMS = (1.0, 0.55, 0.28, 1.6)


def locate_all(pyramid: Pyramid) -> list[Detection]:
    """With no clicks to go by: every clear piece, row by row, and no symbol that is printed on one."""
    clear = [s for s in find_pieces(pyramid, find_spots(pyramid)) if s.confidence > 0.5]
    outer = [
        s
        for s in clear
        if not any(o.outline.side > 1.3 * s.outline.side and o.outline.reach(s.outline.centre) < 1 for o in clear)
    ]
    outer = [s.taken_for("die") if _has_size_of_die(s, outer) else s for s in outer]
    row_px = 1.2 * max((s.outline.side for s in outer), default=1)
    return _settled(pyramid, sorted(outer, key=lambda s: (s.outline.centre[1] // row_px, s.outline.centre[0])))


def _has_size_of_die(sighting: Detection, others: Sequence[Detection]) -> bool:
    """From straight above, a die with sharp edges looks like a small tile."""
    side = sighting.outline.side
    large = [s.outline.side for s in others if s.kind != "die"]
    like_a_die = any(s.kind == "die" and 0.8 < side / s.outline.side < 1.25 for s in others)
    return sighting.kind == "tile" and (
        side < 0.62 * float(np.quantile(large, 0.75)) or (like_a_die and len(others) < 10)
    )


def locate(pyramid: Pyramid, clicks: Sequence[tuple[str, Array]]) -> list[Detection]:
    """The piece under each click, given its kind. Pieces of a kind are taken to be of one size."""
    found = find_pieces(pyramid, find_spots(pyramid, TEACHING_ZOOMS))
    first = [max(found, key=lambda s: _merit(s, kind, at, None), default=None) for kind, at in clicks]
    located = []
    for kind, at in clicks:
        peers = [
            s.outline.radius
            for (k, p), s in zip(clicks, first, strict=True)
            if s and k == kind and _merit(s, k, p, None) > 0.25
        ]
        usual = float(np.median(peers)) if len(peers) > 1 else None
        sighting = max(found, key=lambda s: _merit(s, kind, at, usual), default=None)
        if sighting is None or _merit(sighting, kind, at, usual) < 0.15:
            sighting = _search(pyramid, kind, at, usual)
        located.append(sighting.taken_for(kind))
    return _settled(pyramid, located, [at for _, at in clicks])


def _merit(sighting: Detection, kind: str, at: Array, usual_radius: float | None) -> float:
    outline = sighting.outline
    centred = np.exp(-((outline.reach(at) / 1.05) ** 4))
    sized = np.exp(-((np.log(outline.radius / usual_radius) / 0.35) ** 2)) if usual_radius else 1.0
    # A symbol on a piece can pass for a piece from close up; the overview has the context to know better.
    return float(
        (0.3 + 0.7 * sighting.chances[kind]) * sighting.spot.score**0.3 * sighting.crispness**3 * centred * sized
    )


def _search(pyramid: Pyramid, kind: str, at: Array, usual_radius: float | None) -> Detection:
    """Try close-ups of every size round a click that the overview could not explain."""
    radii = np.geomspace(8, max(9, min(pyramid.size_wh) / (3 if kind == "tile" else 5)), 14)
    sightings = inspect(pyramid, [Proposal(at, float(radius), 1.0, kind) for radius in radii])
    sightings = look_again(pyramid, look_again(pyramid, sightings))
    return max(
        sightings, key=lambda sighting: _merit(sighting, kind, at, usual_radius) * (0.05 + sighting.chances[kind])
    )


def _settled(pyramid: Pyramid, sightings: Sequence[Detection], clicks: Sequence[Array] = ()) -> list[Detection]:
    """A last, slow look: every later reading rests on these outlines."""
    closer = []
    for first, again in zip(sightings, look_again(pyramid, sightings), strict=True):
        centred = look_around(pyramid, again.spot)[0] if first.kind == "die" else again
        closer.append(scrutinise(pyramid, centred.taken_for(first.kind)).taken_for(first.kind))
    tiles = [s for s in closer if s.kind == "tile"]
    if not tiles or np.median([s.outline.squareness for s in tiles]) < ROUND_BELOW:
        return closer
    on_edges = {id(s): snapped(pyramid, s.outline) for s in tiles}
    return [
        replace(s, outline=mended(pyramid, s.outline, [o for key, o in on_edges.items() if key != id(s)], at))
        if id(s) in on_edges
        else s
        for s, at in zip(closer, clicks or [first.spot.centre for first in sightings], strict=True)
    ]
