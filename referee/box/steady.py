"""Making the outlines of look-alike tiles agree.

A tile taught with a strip of table in its outline would fit worse than its near twins, and lose to them.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from referee.box.box import Box, TaughtPiece
from referee.imaging.outline import Outline, turned
from referee.rules.pieces import Tile
from referee.vision.detect.edges import edge_strength
from referee.vision.naming.identify import Identification


def steadied(box: Box) -> Box:
    return Box(tuple(_steadied(piece, box) if isinstance(piece.label, Tile) else piece for piece in box.pieces))


def _steadied(piece: TaughtPiece, box: Box) -> TaughtPiece:
    """The median of its own outline and those that its look-alikes would give it."""
    gallery, own, pyramid = box.knowledge.tiles, piece.outline, piece.pyramid()
    attempt = Identification(gallery.without(piece.label), pyramid, own.matrix, 48 if gallery.is_round else 4)
    votes = [np.eye(3)]
    for frame in attempt.frames_of_look_alikes():
        vote = Outline.of_frame(np.linalg.solve(own.matrix, frame), 1.0)
        (a, b), (c, d) = vote.axes
        angle = np.arctan2(c - b, a + d)
        turn = angle if gallery.is_round else np.round(angle / (np.pi / 2)) * np.pi / 2
        votes.append(Outline(vote.centre, vote.axes @ turned(-turn)).matrix)
    if len(votes) < 3:
        return piece
    agreed = Outline.of_frame(own.matrix @ np.median(votes, axis=0), own.squareness)
    # Pictures that are blank towards the edge vote poorly, so the photo's edges have the last word.
    return replace(piece, outline=max((own, agreed), key=lambda outline: edge_strength(pyramid, outline)))
