"""A photo that is disputed: what was read on it, what people have said, and the ruling that follows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.box.cutout import Cutout
from referee.box.propose.colours import USUAL_NAMES, colour_names, lab
from referee.files.photos import from_jpeg, jpeg
from referee.imaging.pyramid import Pyramid
from referee.rules.interview import Interview, Question
from referee.rules.pieces import DICE, Face, House, Unknown
from referee.rules.ring import HOUSES, Ring
from referee.rules.trail import unsure
from referee.table.reader import read
from referee.table.reading import Reading
from referee.table.ruling import Ruling, rule
from referee.vision.detect.close_up import inspect
from referee.vision.detect.detection import Proposal
from referee.vision.form import Form

POOR_PHOTO = ("no_table", "no_ring", "half_ring")
_MARGIN_RADII = 1.7  # of a piece, round the ring and the dice


@dataclass
class Dispute:
    photo: bytes  # as JPEG, a twentieth of its pixels
    box: Box | None  # None for one that was never taught
    reading: Reading
    answers: dict[Question, str] = field(default_factory=dict)
    slapped: Array | None = None
    doubts_prints: bool = False  # a person says that the start house's prints were misread

    @classmethod
    def of(cls, picture: Image, boxes: Iterable[Box]) -> Dispute:
        """With the first of the boxes that knows the tiles, or else with none."""
        readings = []
        for box in boxes:
            readings.append(reading := read(picture, box))
            doubt = rule(reading, box).verdict.doubt
            if not (doubt and doubt.cause == "other_box"):
                return cls(jpeg(picture, 95), box, reading)
        return cls(jpeg(picture, 95), None, _unnamed(Pyramid(picture), readings[0]))

    def forget_box(self) -> None:
        self.box, self.reading, self.answers = None, _unnamed(Pyramid(from_jpeg(self.photo)), self.reading), {}

    def outcome(self) -> tuple[Ruling, Question | None]:
        """The ruling so far, and what a person must say before there is a verdict."""
        reading = replace(self.reading, hands={}) if self.doubts_prints else self.reading
        ruling = rule(reading, self.box or Box(()))
        cause = ruling.verdict.doubt.cause if ruling.verdict.doubt else None
        if not reading.ring:
            return replace(ruling, verdict=unsure("no_table" if cause == "no_table" else "no_ring")), None
        if self.box and (cause is None or cause in POOR_PHOTO):
            return ruling, None
        colours = tuple(sorted(self.box.gem_colours)) if self.box else USUAL_NAMES
        faces = [] if cause == "die_extra" else _sure_faces(reading)
        outcome = Interview(Ring(ruling.ring.places, reading.hands), faces, colours, self.answers).outcome()
        if isinstance(outcome, Question):
            marks = () if outcome.place is None else (reading.ring[outcome.place],)
            return replace(ruling, verdict=unsure(cause or "place"), marks=marks), outcome
        return Ruling(reading, outcome.ring, outcome.roll, outcome.verdict), None

    def take_back(self) -> None:
        """The last answer."""
        if self.answers:
            self.answers.popitem()
        else:
            self.doubts_prints = False

    @property
    def area(self) -> Array:
        """The corners of the part of the photo that matters, as shares of its size."""
        pieces, size = (*self.reading.ring, *self.reading.dice), np.array(self.reading.size_wh)
        centres = np.array([seen.outline.centre for seen in pieces if seen.outline.centre.min() >= 0])
        if not self.reading.ring:
            return np.array([(0.0, 0.0), (1.0, 1.0)])
        margin = _MARGIN_RADII * max(seen.outline.radius for seen in self.reading.ring)
        return np.clip(np.array([centres.min(0) - margin, centres.max(0) + margin]) / size, 0, 1)


def _sure_faces(reading: Reading) -> list[Face]:
    """Of each kind of die, the face that was read if no other die may be of that kind."""
    faces = []
    for die in DICE:
        options = [face for seen in reading.dice for face in seen.options if isinstance(face, Face) and face.die == die]
        faces += options if len(options) == 1 else []
    return [face for face in faces if any(seen.piece == face for seen in reading.dice)]


def _unnamed(image: Pyramid, reading: Reading) -> Reading:
    """Nothing keeps the name that a foreign box gave it. Three houses are called by their paint, and never asked."""
    ring = [replace(seen, piece=Unknown(), guesses=(), hand_way=None) for seen in reading.ring]
    houses = [i for i, seen in enumerate(ring) if seen.form == Form.HOUSE]
    if len(houses) == HOUSES:
        found = inspect(
            image, [Proposal(ring[i].outline.centre, ring[i].outline.radius, form=Form.HOUSE) for i in houses]
        )
        paints = [Cutout.of(image, one, Form.HOUSE).paint for one in found]
        for i, name in zip(
            houses, colour_names([lab(255 * paint) for paint in paints if paint is not None]), strict=True
        ):
            ring[i] = replace(ring[i], piece=House(name or "?"))
    dice = tuple(replace(seen, piece=Unknown(), guesses=()) for seen in reading.dice)
    return replace(reading, ring=tuple(ring), dice=dice, loose=(), hands={})
