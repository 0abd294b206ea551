"""From what was seen to who the thief is. Photos, the live game and the page all rule here."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from itertools import product

import numpy as np

from referee.arrays import Array
from referee.box.box import Box
from referee.errors import RefereeError
from referee.imaging.outline import Outline
from referee.rules.pieces import DICE, Face, FeatureFace, GemFace, House, Piece, StartFace, Unknown, Way, as_label
from referee.rules.ring import Ring, Roll
from referee.rules.slap import SlapRuling, judge_slap
from referee.rules.trail import Verdict, solve, unsure
from referee.table.houses import house_before
from referee.table.reading import Observation, Reading
from referee.vision.form import Form

_MOST_UNREAD = 0.4  # of the ring; beyond it the order of the rest is not to be trusted


@dataclass(frozen=True)
class Ruling:
    reading: Reading
    ring: Ring
    roll: Roll | None  # None unless all three dice are known
    verdict: Verdict
    marks: tuple[Observation, ...] = ()  # what the doubt is about
    candidates: tuple[Verdict, ...] = ()  # for an unclear die or direction: the verdict under each reading

    def clears(self, index: int) -> bool:
        """Whether this place is not the thief's however the doubt is settled."""
        return bool(self.candidates) and all(v.status != "unsure" and v.thief != index for v in self.candidates)

    @property
    def thief_at(self) -> list[int] | None:
        return None if self.verdict.thief is None else self.reading.ring[self.verdict.thief].at

    def slap(self, point: Array) -> tuple[int | None, SlapRuling]:
        """The place at a pixel, and whether it is the thief's."""
        index = self.reading.place_at(point)
        if self.verdict.status == "unsure":
            return index, SlapRuling(None, "unsure")
        if index is None:
            return None, SlapRuling(None, "off_ring")
        if self.roll is None:
            correct = index == self.verdict.thief
            return index, SlapRuling(correct, "right" if correct else "elsewhere")
        return index, judge_slap(self.ring, self.roll, self.verdict, index)

    def as_json(self, scale: float = 1.0) -> dict[str, object]:
        def listed(pieces: tuple[Observation, ...]) -> list[dict[str, object]]:
            return [as_label(seen.piece) | {"at": [round(v * scale) for v in seen.at]} for seen in pieces]

        return {
            "status": self.verdict.status,
            "thief": self.verdict.thief,
            "roll": asdict(self.roll) if self.roll else None,
            "hands": dict(self.ring.hands),
            "ring": listed(self.reading.ring),
            "trail": self.verdict.trail,
            "steps": [asdict(step) for step in self.verdict.steps],
            "either": [
                {"way": v.way, "status": v.status, "thief": v.thief, "trail": v.trail} for v in self.verdict.either
            ],
            "dice": listed(self.reading.dice),
            "loose": listed(self.reading.loose),
            "marks": [entry["at"] for entry in listed(self.marks)],
            "mirrored": self.reading.mirrored,
        }


def rule(reading: Reading, box: Box, hands: Mapping[str, Way] | None = None, roll: Roll | None = None) -> Ruling:
    """`hands` and `roll`, where given, count before what the picture shows."""
    ruling = _ruled(reading, box, hands, roll)
    doubt = ruling.verdict.doubt
    if reading.fault == "two_rings" or (reading.fault and doubt and doubt.cause != "direction"):
        return replace(ruling, verdict=unsure(reading.fault), marks=(), candidates=())
    return ruling


def _ruled(reading: Reading, box: Box, hands: Mapping[str, Way] | None, roll: Roll | None) -> Ruling:
    places = tuple(seen.piece for seen in reading.ring if not isinstance(seen.piece, Face))
    ring = Ring(places, reading.hands | dict(hands or {}))
    rolls, dice_doubt, dice_marks = ([roll], None, ()) if roll else _possible_rolls(reading)
    ruling = Ruling(reading, ring, rolls[0] if len(rolls) == 1 else None, unsure("die_unclear"), dice_marks)
    if cause := _table_doubt(reading):
        return replace(
            ruling, verdict=unsure(cause), marks=tuple(s for s in reading.ring if isinstance(s.piece, Unknown))
        )
    if dice_doubt:
        return replace(ruling, verdict=dice_doubt)
    verdict, *others = (solve(ring, one, box.gem_colours) for one in rolls)
    if any((other.status, other.thief) != (verdict.status, verdict.thief) for other in others):
        return replace(ruling, candidates=(verdict, *others))
    marks = tuple(reading.ring[i] for i in verdict.doubt.places) if verdict.doubt else ()
    if verdict.doubt and verdict.doubt.cause == "place":
        verdict = _unread(reading, verdict.doubt.places)
    return replace(ruling, verdict=verdict, marks=marks, candidates=() if others else verdict.either)


def _unread(reading: Reading, places: tuple[int, ...]) -> Verdict:
    """It names a die that lies on one of these places, or the house that stands before the first."""
    if any(reading.place_at(seen.outline.centre, 1) in places for seen in reading.dice if seen.options):
        return unsure("die_on_tile", places)
    house = house_before(reading.ring, places[0])
    name = house.piece.colour if house and isinstance(house.piece, House) else ""
    return unsure("place" if any(reading.ring[i].found for i in places) else "gap", places, name)


def _table_doubt(reading: Reading) -> str | None:
    pieces = [seen for seen in reading.ring + reading.loose if seen.found]
    if not pieces:
        return "no_table"
    if len(pieces) > 8 and sum(bool(seen.options) for seen in pieces if seen.form == Form.TILE) < min(
        6, 0.3 * len(pieces)
    ):
        return "other_box"
    if not reading.ring:
        return "no_ring"
    return "half_ring" if sum(not seen.found for seen in reading.ring) > _MOST_UNREAD * len(reading.ring) else None


def _possible_rolls(reading: Reading) -> tuple[list[Roll], Verdict | None, tuple[Observation, ...]]:
    """The rolls that the dice may show, or the doubt that stands in the way; and the dice to mark."""
    unread = tuple(seen for seen in reading.dice if isinstance(seen.piece, Unknown))
    faces: dict[str, list[Piece]] = {}
    for die in DICE:
        showing = [seen for seen in reading.dice if {getattr(face, "die", "") for face in seen.options} == {die}]
        if len(showing) > 1:
            return [], unsure("die_extra"), tuple(showing)
        if not showing and (lying := tuple(s for s in unread if reading.place_at(s.outline.centre, 1) is not None)):
            return [], unsure("die_on_tile"), lying
        if not showing:
            return [], unsure("die_unclear" if unread else "die_missing", name=die), unread
        faces[die] = showing[0].options
    rolls = [
        Roll(start.house, start.print, gem.gem, feature.feature)
        for start, gem, feature in product(*faces.values())
        if isinstance(start, StartFace) and isinstance(gem, GemFace) and isinstance(feature, FeatureFace)
    ]
    return rolls, None, unread


def faces_of(roll: Roll) -> list[Face]:
    return [StartFace(roll.house, roll.print), GemFace(roll.gem), FeatureFace(roll.feature)]


def with_piece(reading: Reading, piece: Piece, point: Array | None = None) -> Reading:
    """The reading with a piece that a player names: a die's face, a tile at a pixel, or one in the ring's only gap."""
    if isinstance(piece, Face):
        same = [
            s for s in reading.dice if not s.options or any(getattr(face, "die", "") == piece.die for face in s.options)
        ]
        outline = same[-1].outline if same else Outline(np.full(2, -99.0), np.eye(2))
        others = (seen for seen in reading.dice if not any(seen is one for one in same))
        return replace(reading, dice=(*others, Observation(piece, outline, Form.DIE)))
    gaps = [i for i, seen in enumerate(reading.ring) if not seen.found]
    if point is None and len(gaps) != 1:
        raise RefereeError(
            f"the ring has {len(gaps)} gaps; say where the tile lay by adding @X,Y",
            de=f"der Kreis hat {len(gaps)} Lücken; gib an, wo das Kärtchen lag",
        )
    index = gaps[0] if point is None else reading.place_at(point, within=2.0)
    if index is None:
        raise RefereeError(
            "there is no place of the ring at that point", de="an dieser Stelle liegt kein Platz des Kreises"
        )
    return reading.with_place(
        index, replace(reading.ring[index], piece=piece, form=Form.HOUSE if isinstance(piece, House) else Form.TILE)
    )
