"""Pieces to ask a person about, and what their answer teaches the box."""

from __future__ import annotations

from referee.arrays import Image
from referee.box.box import TaughtPiece
from referee.box.cutout import Cutout
from referee.box.locate import locate
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, Unknown, form_of
from referee.table.reading import Observation, Reading


def in_doubt(reading: Reading) -> list[Observation]:
    """The ring's places and the dice that are in plain view but not named. Each has at least one guess."""
    return [seen for seen in (*reading.dice, *reading.ring) if isinstance(seen.piece, Unknown) and seen.guesses]


def confirmed(picture: Image, seen: Observation, label: Piece) -> TaughtPiece | None:
    """The picture to add to the box once a person has named a piece; None if it does not show the piece whole."""
    if not seen.found:
        return None
    pyramid, form = Pyramid(picture), form_of(label)
    return Cutout.of(pyramid, locate(pyramid, [(form, seen.outline.centre)])[0], form).taught(label)
