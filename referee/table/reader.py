"""From a picture to a Reading: find the pieces, name them, and put them in their places."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TypeVar

import numpy as np

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.imaging.outline import Outline, nearest_reach
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import DICE
from referee.rules.ring import HOUSES
from referee.table import dice, houses
from referee.table.pieces import Pieces
from referee.table.reading import Observation, Reading
from referee.table.ring import hands_of, ring_of
from referee.vision.detect.close_up import detect
from referee.vision.detect.detection import LIKELY, Detection, Proposal
from referee.vision.detect.finder import propose, propose_within
from referee.vision.form import Form
from referee.vision.naming.namer import TaughtNamer

_Find = TypeVar("_Find", Proposal, Detection)
_ON_A_PIECE = {Form.DIE: 0.35, Form.TILE: 0.55, Form.HOUSE: 0.9}  # half sides from a known piece's centre
_FAINT_DIE, _MOST_FAINT_DICE = 0.06, 8  # the finder's chance that is enough inside the ring, for so many proposals
_LARGEST_DIE = 1.1  # times the radius of the others, as it may lie nearer to the camera
_OVER_A_PIECE = 1.4  # half sides from a known piece's centre; two tiles side by side are 2 apart
_UNMOVED = 0.25  # half sides by which two outlines of a still piece differ at most
_MARGIN = 2.0  # radii of the largest piece, which the finder needs to see round a centre
_LISTED = 0.7  # the confidence from which a piece outside the ring is listed though it has no name
_LACKING_HOUSE = 4.0  # log odds where no other place is left; from above a plain one looks like a block or a tile
_MOST_EMPTY_PLACES = 8  # that are looked at; with more, something lies over the table


@dataclass(frozen=True)
class Known:
    """What earlier looks at the same table spare this one."""

    reading: Reading
    kept: Sequence[Observation]  # pieces that cannot have changed
    is_worth_a_look: Callable[[Outline], bool]
    changed_px: Sequence[Array]  # where something has lately come to rest
    is_rolling: Callable[[Detection], bool] = lambda _: False  # such a die is not worth naming
    doubted: Sequence[Outline] = ()  # pieces that were left in doubt although nothing was in the way
    is_hidden: Callable[[Detection], bool] = lambda _: False  # by a person, at least in part
    moving_px: Sequence[Array] = ()  # where something moves that nobody holds

    @property
    def part(self) -> Array | None:
        """The corners between which all changes lie, and all pieces that are not kept. None for the whole picture."""
        ring, dice = self.reading.ring, self.reading.dice
        pieces = (*ring, *dice, *self.reading.loose)
        centres = [seen.outline.centre for seen in pieces]
        is_open = nearest_reach([seen.outline for seen in self.kept], centres) > _UNMOVED
        is_die_lost = 0 < sum(seen.form == Form.DIE for seen in self.kept) < len(DICE)  # its coming may not have shown
        points = np.array([*compress(centres, is_open | is_die_lost), *self.changed_px, *self.moving_px])
        if not ring or len(self.kept) < len(ring) / 2 or not len(points):
            return None
        margin = _MARGIN * max(seen.outline.radius for seen in ring)
        return np.array([points.min(0) - margin, points.max(0) + margin])

    def is_made_by_fingers(self, find: Detection) -> bool:
        """Spread fingers cut a remembered tile into new shapes."""
        if find.form == Form.DIE or not self.is_hidden(find):
            return False
        return bool(nearest_reach([seen.outline for seen in self.kept], [find.outline.centre])[0] < _OVER_A_PIECE)

    def has_doubted(self, outline: Outline) -> bool:
        return any(earlier.reach(outline.centre) < _UNMOVED for earlier in self.doubted)

    def credited(self, proposal: Proposal) -> Proposal:
        """What has just come to rest is no pattern of the cloth, however faintly it looks like a die."""
        is_new = any(math.dist(proposal.centre, at) < 1.5 * proposal.radius for at in self.changed_px)
        return (
            replace(proposal, score=max(proposal.score, LIKELY)) if is_new and proposal.form == Form.DIE else proposal
        )


def read(picture: Image | Pyramid, box: Box, known: Known | None = None) -> Reading:
    return interpret(*sight(picture, known), box, known)


def sight(picture: Image | Pyramid, known: Known | None = None) -> tuple[Pyramid, list[Detection]]:
    """The first half of reading, which needs no box."""
    image, kept = picture if isinstance(picture, Pyramid) else Pyramid(picture), known.kept if known else ()
    return image, _new(image, propose(image, (1.0,) if kept else (), known.part if known else None), kept, known)


def interpret(image: Pyramid, detections: list[Detection], box: Box, known: Known | None = None) -> Reading:
    kept = known.kept if known else ()
    is_same_light = len(kept) > sum(one.form == Form.TILE and one.confidence > LIKELY for one in detections)
    conditions = known.reading.conditions if known and is_same_light else None
    silhouettes = [one.silhouette for one in detections] + [seen.silhouette for seen in kept]
    tiles = [seen.outline for seen in kept if seen.form == Form.TILE]
    namer = TaughtNamer(image, box.knowledge, [one for one in silhouettes if one], conditions, tiles)
    pieces = Pieces(image, namer, kept)
    pieces.add(detections)
    ring = ring_of(pieces.found, pieces.plane)
    expected = _expected(image, ring, pieces.found, known)
    if more := _new(image, expected, _settled(pieces.found, ring), known, pieces.up):
        pieces.add(more, were_expected=True)
        ring = ring_of(pieces.found, pieces.plane)
    rest = [seen for seen in pieces.found if seen not in ring and (seen.options or seen.confidence > _LISTED)]
    ring = houses.from_first(houses.told_apart(ring, pieces.plane))
    unread = [seen.outline for seen in ring if not seen.options]
    return Reading(
        size_wh=image.size_wh,
        ring=tuple(ring),
        dice=tuple(dice.told_apart([seen for seen in rest if seen.form == Form.DIE], pieces.plane, unread)),
        loose=tuple(seen for seen in rest if seen.form == Form.TILE or houses.is_stray(seen, ring)),
        hands=hands_of(ring, pieces.plane),
        mirrored=bool(namer.conditions.mirrored),
        plane=pieces.plane,
        conditions=conditions or namer.conditions,  # a piece that is read again and again must not outvote the rest
    )


def _expected(
    image: Pyramid, ring: Sequence[Observation], found: Sequence[Observation], known: Known | None
) -> list[Proposal]:
    """A ring says where more must lie than the overview showed: a piece at each place, and three dice inside."""
    unread = [seen for seen in ring if not seen.options]
    houses_left = HOUSES - sum(seen.form == Form.HOUSE and bool(seen.options) for seen in ring)
    places = unread if len(unread) <= houses_left else [seen for seen in unread if not seen.found]
    house_odds = _LACKING_HOUSE * (len(places) <= houses_left)
    gaps = [Proposal(seen.outline.centre, seen.outline.radius, LIKELY, house_odds=house_odds) for seen in places]
    proposals = gaps if len(gaps) <= _MOST_EMPTY_PLACES else []
    named = [seen.outline for seen in found if seen.form == Form.DIE and seen.options]
    kinds = min(len(named), len({kind for seen in found for kind in dice.kinds_of(seen)}))  # flowers pass for gems
    if ring and (len(DICE) - 1 if known else 0) <= kinds < len(DICE):  # in a game they are often in a hand
        proposals += _places_for_a_die(image, ring, named)
        proposals += [Proposal(at, named[0].radius, form=Form.DIE) for at in (known.changed_px[:4] if known else ())]
    return proposals


def _places_for_a_die(image: Pyramid, ring: Sequence[Observation], named: Sequence[Outline]) -> list[Proposal]:
    """With a spot of the cloth round it, a die may pass for a tile, a house or a huge die. The others give its size."""
    centres = np.array([seen.outline.centre for seen in ring])
    area = np.clip([centres.min(0), centres.max(0)], 0, image.size_wh)
    spots = sorted(propose_within(image, area, least=_FAINT_DIE), key=lambda one: -one.score)
    faint = [one for one in spots if one.form == Form.DIE][:_MOST_FAINT_DICE]
    if not named:
        return faint
    reaches = nearest_reach([seen.outline for seen in ring], [one.centre for one in spots])
    others = [one for one in compress(spots, reaches > _OVER_A_PIECE) if one.form != Form.DIE][:_MOST_FAINT_DICE]
    largest = _LARGEST_DIE * max(die.radius for die in named)
    return [replace(one, form=Form.DIE, radius=min(one.radius, largest)) for one in faint + others]


def _settled(found: Sequence[Observation], ring: Sequence[Observation]) -> list[Observation]:
    """A die in a gap of the ring may be the gem on a tile that was overlooked, and a house outside it a die."""
    gaps = [seen.outline for seen in ring if not seen.found]
    in_gaps = [seen for seen in found if seen.form == Form.DIE and any(g.reach(seen.outline.centre) < 1 for g in gaps)]
    strays = [seen for seen in found if seen.form == Form.HOUSE and ring and seen not in ring]
    return [seen for seen in found if seen.options and seen not in (*in_gaps, *strays)]


def _new(
    image: Pyramid, proposals: Sequence[Proposal], settled: Sequence[Observation], known: Known | None, up: float = 0.0
) -> list[Detection]:
    """What is found at the proposals, apart from the pieces that are settled."""
    free = _apart_from(settled, proposals, [one.centre for one in proposals])
    if known:
        free = [known.credited(one) for one in free if known.is_worth_a_look(one.outline)]
    found = detect(image, free, up)
    found = _apart_from(settled, found, [one.outline.centre for one in found])
    if known is None:
        return found
    found = [one for one in found if not (known.is_rolling(one) or known.is_made_by_fingers(one))]
    return [replace(one, was_doubted=known.has_doubted(one.outline)) for one in found]


def _apart_from(settled: Sequence[Observation], finds: Sequence[_Find], centres: Sequence[Array]) -> list[_Find]:
    reaches = nearest_reach([seen.outline for seen in settled], centres)
    return [one for one, reach in zip(finds, reaches, strict=True) if reach >= _ON_A_PIECE[one.form]]
