"""Slower ways to name a piece that is in doubt. Most doubt comes from a poor outline or a shadow's edge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import unit_from_pixels
from referee.rules.pieces import Unknown
from referee.table.namer import Namer, turns_of
from referee.table.reading import Observation
from referee.vision.detect.edges import mended
from referee.vision.detect.find import CLOSE_UP_RADII, Detection, Proposal, inspect, look_around, scrutinise
from referee.vision.form import Form
from referee.vision.naming.shade import unshaded

_COVER_PX, _MOST_DICE = 32, 6


def second_opinion(namer: Namer, sighting: Detection, first: Observation, recognised: Sequence[Outline]) -> Observation:
    """`recognised` are the outlines of the tiles that have a name."""
    if namer.plane is None and not first.options and first.form != "house":
        # With no plane to tell sizes, a die from straight above and a tile are easily confused.
        swapped = namer.name(sighting, "tile" if first.form == "die" else "die")
        if swapped.options:
            return swapped
    if first.form == "die":
        return _surer(first, _die_again(namer, sighting))
    for second in _other_readings(namer, sighting, first, recognised):
        first = _surer(first, second)
        if len(first.options) == 1:
            break
    return first


def _other_readings(
    namer: Namer, sighting: Detection, first: Observation, recognised: Sequence[Outline]
) -> Iterator[Observation]:
    tiles, outlined = namer.knowledge.tiles, []
    if (first.form == "tile" or not first.options) and not tiles.is_round:
        on_edges = mended(namer.pyramid, sighting.outline, recognised)
        outlined.append(replace(sighting, outline=on_edges))
        if (seen := namer.name(replace(outlined[0], covered=0 * sighting.covered), "tile")).options:
            yield seen
    closer = scrutinise(namer.pyramid, sighting, namer.up)
    form = namer.form(closer) or first.form
    yield namer.name(closer, form)
    for tile in [closer, *outlined] if form == "tile" and tiles.exemplars else ():
        lit = unshaded(namer.pyramid, namer.frame(tile.outline), tiles, turns_of(tile))
        if lit and (seen := replace(namer, pyramid=lit).name(tile, "tile")).options:
            yield seen


def die_confirmed(namer: Namer, sighting: Detection, first: Observation) -> Observation:
    """An outline that misses a pip reads as another face. If a second one differs, either may be right."""
    return first.narrowed([*{*first.options, *_die_again(namer, sighting).options}])


def _die_again(namer: Namer, sighting: Detection) -> Observation:
    views = look_around(namer.pyramid, sighting.spot, namer.up)[:5]
    views += look_around(namer.pyramid, replace(sighting.spot, centre=views[0].outline.centre), namer.up)[:5]
    tried = [(view, attempt) for view in views if (attempt := namer.attempt(view, "die"))]
    if not tried:
        return Observation(Unknown(), sighting.outline, Form.DIE, sighting.confidence)
    view, attempt = max(tried, key=lambda pair: pair[1].likeness)
    return namer.seen(view, "die", attempt)


def tops_above(namer: Namer, named: Sequence[Observation]) -> list[Observation]:
    """In a tilted view, what was taken for a die's top may be a side, with the top just above it."""
    if namer.plane is None or namer.plane.tilt_deg < 25:
        return []
    dice = [seen.outline for seen in named if seen.form == "die" and (seen.options or seen.confidence > 0.75)]
    tops = []
    for die in dice[:_MOST_DICE]:
        spots = [
            Proposal(die.centre + lift * die.radius * namer.plane.up, die.radius, 0.9, "die") for lift in (1.1, 1.6)
        ]
        clear = [s for s in inspect(namer.pyramid, spots, namer.up) if s.chances["die"] > 0.7 and s.crispness > 0.8]
        above = [s for s in clear if die.reach(s.outline.centre) > 1.1 and namer.form(s) == "die"]
        tops += [namer.name(top, "die") for top in above[:1]]
    return tops


def search(namer: Namer, place: Observation, sides: Array) -> Observation:
    """Try a tile of the usual sides at every turn, for a place whose outline the models got wrong."""
    tiles = namer.knowledge.tiles
    if namer.plane is None or not tiles.exemplars:
        return place

    def likeness(outline: Outline) -> float:
        return tiles.guesses(namer.pyramid, namer.frame(outline), 4, namer.light, 1)[0].score

    centre = place.outline.centre
    to_picture = namer.plane.near(centre)
    shapes = [Outline(centre, to_picture @ turned(angle) * sides) for angle in np.arange(0, np.pi, np.pi / 24)]
    outline = max((shifted for one in sorted(shapes, key=likeness)[-3:] for shifted in _shifts(one)), key=likeness)
    to_mask = outline.surroundings(CLOSE_UP_RADII) @ unit_from_pixels(_COVER_PX)
    attempt = namer.tile_attempt(outline, 4, np.zeros((_COVER_PX, _COVER_PX), bool), to_mask)
    found = namer.named(Observation(Unknown(), outline), attempt)
    return _surer(place, found) if found.options else place


def _surer(first: Observation, second: Observation) -> Observation:
    """A second reading may narrow the first, never contradict it."""
    return second if not first.options or (second.options and set(second.options) < set(first.options)) else first


def _shifts(outline: Outline) -> list[Outline]:
    steps = (0, -0.22, 0.22)
    return [replace(outline, centre=outline.centre + outline.axes @ (u, v)) for u in steps for v in steps]
