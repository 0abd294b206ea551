"""Pieces to ask a person about, and what their answer teaches the box."""

from __future__ import annotations

from dataclasses import replace

from referee.arrays import Image
from referee.box.box import TaughtPiece
from referee.box.cutout import Cutout
from referee.box.locate import settled
from referee.box.review import is_whole
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, Unknown, form_of
from referee.table.reading import Observation, Reading
from referee.vision.detect.close_up import inspect
from referee.vision.detect.detection import Proposal
from referee.vision.form import Form

_SAME_PIECE = 0.5  # half sides by which a closer look may move a piece


def in_doubt(reading: Reading) -> list[Observation]:
    """The ring's places and the dice that are in plain view but not named. Each has at least one guess."""
    return [seen for seen in (*reading.dice, *reading.ring) if isinstance(seen.piece, Unknown) and seen.guesses]


def confirmed(picture: Image, seen: Observation, label: Piece) -> TaughtPiece | None:
    """The picture to add to the box once a person has named a piece; None if it does not show the piece whole."""
    if not seen.found:
        return None
    image, form = Pyramid(picture), Form(form_of(label))
    (piece,) = settled(image, inspect(image, [Proposal(seen.outline.centre, seen.outline.radius, form=form)]))
    piece = piece.taken_for(form)
    if seen.outline.reach(piece.outline.centre) > _SAME_PIECE or not is_whole(image, piece):
        return None
    # A tile's or die's own outline is kept: the next reading will outline it the same way.
    return Cutout.of(image, piece if form == Form.HOUSE else replace(piece, outline=seen.outline), form).taught(label)
