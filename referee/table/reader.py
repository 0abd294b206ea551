"""From a picture to a Reading: find, score, infer, and look once more where the table lacks a piece."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.imaging.area import Area
from referee.imaging.outline import Outline, nearest_reach
from referee.imaging.pyramid import Pyramid
from referee.imaging.sharpness import picture_fault
from referee.rules.pieces import DICE
from referee.table.infer import Table, infer
from referee.table.reading import Observation, Reading
from referee.table.ring import hands_of
from referee.table.scoring import Scorer
from referee.vision.detect.close_up import detect
from referee.vision.detect.detection import LIKELY, Detection, Proposal
from referee.vision.detect.finder import propose, propose_small
from referee.vision.form import Form

_ON_A_PIECE = {Form.DIE: 0.35, Form.TILE: 0.55, Form.HOUSE: 0.9}  # half sides from a known piece's centre
_OVER_A_PIECE = 1.4  # likewise; two tiles side by side are 2 apart
_UNMOVED = 0.25  # half sides by which two outlines of a still piece differ at most
_MARGIN = 2.0  # radii of the largest piece, which the finder needs to see round a centre
_EXPECTED = 0.28  # the score of a proposal that the table makes; by its shape alone it cannot then be `LIKELY`
_DIE, _LID = 0.4, 1.6  # in radii of a tile: a usual die, and the smallest lid
_MOST_LOOKS = 8  # at empty places, and for a die; with more, something lies over the table


@dataclass(frozen=True)
class Known:
    """What earlier looks at the same table spare this one."""

    reading: Reading
    kept: Sequence[Observation] = ()  # pieces that cannot have changed
    cloth: Sequence[Outline] = ()  # clutter that has not changed
    changed_px: Sequence[Array] = ()  # where something has lately come to rest, the latest first
    moving_px: Sequence[Array] = ()  # where something moves that nobody holds
    people: Area | None = None

    @property
    def part(self) -> Array | None:
        """The corners between which all changes lie, and all pieces that are not kept. None for the whole picture."""
        ring, dice = self.reading.ring, self.reading.dice
        centres = [seen.outline.centre for seen in (*ring, *dice, *self.reading.loose)]
        is_open = nearest_reach([seen.outline for seen in self.kept], centres) > _UNMOVED
        is_die_lost = 0 < sum(seen.form == Form.DIE for seen in self.kept) < len(DICE)  # its coming may not have shown
        points = np.array([*compress(centres, is_open | is_die_lost), *self.changed_px, *self.moving_px])
        if not ring or len(self.kept) < len(ring) / 2 or not len(points):
            return None
        margin = _MARGIN * max(seen.outline.radius for seen in ring)
        return np.array([points.min(0) - margin, points.max(0) + margin])

    def worth_a_look(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Without cloth and people. What has just come to rest is no pattern, however faintly it looks like a die."""
        worth = []
        for one, reach in zip(proposals, nearest_reach(self.cloth, [one.centre for one in proposals]), strict=True):
            if reach > 2 * _UNMOVED and not (self.people and self.people.holds(one.centre)[0]):
                is_new = any(math.dist(one.centre, at) < 1.5 * one.radius for at in self.changed_px)
                worth.append(replace(one, score=max(one.score, LIKELY)) if is_new and one.form == Form.DIE else one)
        return worth

    def is_made_by_fingers(self, find: Detection) -> bool:
        """Spread fingers cut a remembered tile into new shapes."""
        if find.form == Form.DIE or not (self.people and self.people.touches(find.outline)):
            return False
        return bool(nearest_reach([seen.outline for seen in self.kept], [find.outline.centre])[0] < _OVER_A_PIECE)


@dataclass(frozen=True)
class Sighting:
    """The first half of reading, which needs no box."""

    image: Pyramid
    proposals: list[Proposal]  # that were looked at
    finds: list[Detection]


def read(picture: Image | Pyramid, box: Box, known: Known | None = None, reads_prints: bool = True) -> Reading:
    """Where the houses' directions are given, their prints need not be read."""
    return interpret(sight(picture, known), box, known, reads_prints)


def sight(picture: Image | Pyramid, known: Known | None = None) -> Sighting:
    image, kept = picture if isinstance(picture, Pyramid) else Pyramid(picture), known.kept if known else ()
    return _looked(image, propose(image, (1.0,) if kept else (), known.part if known else None), kept, known)


def interpret(sighting: Sighting, box: Box, known: Known | None = None, reads_prints: bool = True) -> Reading:
    image, kept = sighting.image, known.kept if known else ()
    is_same_light = len(kept) > sum(one.form == Form.TILE and one.confidence > LIKELY for one in sighting.finds)
    conditions = known.reading.conditions if known and is_same_light else None
    scorer = Scorer(image, box.knowledge, kept, conditions, reads_prints)
    scorer.add(sighting.finds)
    table = infer(scorer.scored, scorer.plane, box.knowledge.dice.is_complete)
    named = [seen for seen in (*table.ring, *table.dice, *table.loose) if seen.options]
    if more := _looked(image, _expected(sighting, table, known), named, known, scorer.up).finds:
        scorer.add(more)
        table = infer(scorer.scored, scorer.plane, box.knowledge.dice.is_complete)
    pieces = [*table.ring, *table.dice, *table.loose]
    is_clutter = nearest_reach([seen.outline for seen in pieces], [one.centre for one in sighting.proposals]) > 1
    is_whole = len(table.dice) == len(DICE) and table.ring and all(len(s.options) == 1 for s in table.ring + table.dice)
    return Reading(
        size_wh=image.size_wh,
        ring=tuple(table.ring),
        dice=tuple(table.dice),
        loose=tuple(table.loose),
        hands=hands_of(table.ring, scorer.plane),
        mirrored=bool(scorer.matcher.conditions.mirrored),
        plane=scorer.plane,
        conditions=conditions or scorer.matcher.conditions,  # a piece that is read again must not outvote the rest
        fault="two_rings" if table.has_second_ring else None if known or is_whole else picture_fault(image.picture),
        clutter=tuple(one.outline for one in compress(sighting.proposals, is_clutter)),
    )


def _expected(sighting: Sighting, table: Table, known: Known | None) -> list[Proposal]:
    """A ring says where more must lie than the overview showed: a piece at each place, and three dice."""
    gaps = [Proposal(seen.outline.centre, seen.outline.radius, _EXPECTED) for seen in table.ring if not seen.found]
    proposals, named = gaps if len(gaps) <= _MOST_LOOKS else [], [seen for seen in table.dice if seen.options]
    if not table.ring or len(named) >= len(DICE):
        return proposals
    places, tile = [seen.outline for seen in table.ring], np.median([seen.outline.radius for seen in table.ring])
    radius = float(np.median([seen.outline.radius for seen in named] or [_DIE * tile]))
    # The overview takes a lid with dice in it for one large tile with a print.
    seen = (*(one.outline for one in sighting.proposals), *(known.cloth if known else ()))
    areas = [one.centre + np.outer((-1, 1), [one.radius] * 2) for one in seen if one.radius > _LID * tile][:2]
    points = []
    if not known or len(named) == len(DICE) - 1:  # in a game, the dice are often in a hand
        areas.append(np.quantile([place.centre for place in places], (0, 1), axis=0))
        points = [
            *(seen.outline.centre for seen in table.ring if not seen.options),
            *(known.changed_px if known else ()),
        ]
    spots = [one for area in areas for one in propose_small(sighting.image, area, radius)]
    # With a spot of the cloth round it, a die may pass for a tile or a house. The others give its size.
    reaches = nearest_reach(places, [one.centre for one in spots])
    spots = [one for one, reach in zip(spots, reaches, strict=True) if one.form == Form.DIE or reach > _OVER_A_PIECE]
    spots = sorted(spots, key=lambda one: -one.score * (1 + (one.form == Form.DIE)))[: 2 * _MOST_LOOKS]
    proposals += [replace(one, form=Form.DIE, radius=min(one.radius, 1.1 * radius)) for one in spots]
    return proposals + [Proposal(at, radius, _EXPECTED, Form.DIE) for at in points[:_MOST_LOOKS]]


def _looked(
    image: Pyramid, proposals: Sequence[Proposal], settled: Sequence[Observation], known: Known | None, up: float = 0.0
) -> Sighting:
    """What is found at the proposals, apart from the pieces that are settled."""
    outlines = [seen.outline for seen in settled]
    reaches = nearest_reach(outlines, [one.centre for one in proposals])
    free = [one for one, reach in zip(proposals, reaches, strict=True) if reach >= _ON_A_PIECE[one.form]]
    finds = detect(image, free := known.worth_a_look(free) if known else free, up)
    reaches = nearest_reach(outlines, [one.outline.centre for one in finds])
    finds = [one for one, reach in zip(finds, reaches, strict=True) if reach >= _ON_A_PIECE[one.form]]
    return Sighting(image, free, [one for one in finds if not (known and known.is_made_by_fingers(one))])
