"""Pieces to ask a person about, and what their answer teaches the box."""

from __future__ import annotations

from dataclasses import replace

from referee.arrays import Image
from referee.box.additions import as_taught
from referee.box.box import Box, TaughtPiece
from referee.box.cutout import Cutout
from referee.box.locate import settled
from referee.box.resemblance import may_show
from referee.box.review import is_whole
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, Unknown
from referee.table.reading import Observation, Reading
from referee.vision.detect.close_up import inspect
from referee.vision.detect.detection import Proposal
from referee.vision.form import Form

_SAME_PIECE = 0.5  # half sides by which a closer look may move a piece


def in_doubt(reading: Reading) -> list[Observation]:
    """The ring's places and the dice that are in plain view but not named. Each has at least one guess."""
    return [seen for seen in (*reading.dice, *reading.ring) if isinstance(seen.piece, Unknown) and seen.guesses]


def learnable(picture: Image, seen: Observation, box: Box) -> dict[Piece, TaughtPiece]:
    """What the box may learn from a piece, by the label that a person might give it.

    A piece that was read for certain teaches nothing: another label for it says what lay there earlier. Nor does one
    that is partly covered, or whose picture speaks against the label.
    """
    if not seen.found or not isinstance(seen.piece, Unknown):
        return {}
    image, form = Pyramid(picture), seen.form
    (piece,) = settled(image, inspect(image, [Proposal(seen.outline.centre, seen.outline.radius, form=form)]))
    piece = piece.taken_for(form)
    if seen.outline.reach(piece.outline.centre) > _SAME_PIECE or not is_whole(image, piece):
        return {}
    # A tile's or die's own outline is kept: the next reading will outline it the same way.
    cutout = Cutout.of(image, piece if form == Form.HOUSE else replace(piece, outline=seen.outline), form)
    return {label: cutout.taught(label) for label in may_show(cutout, form, as_taught(box).pieces)}
