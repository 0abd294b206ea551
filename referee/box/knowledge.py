"""What a box teaches the reader."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from referee.rules.pieces import Piece
from referee.vision.naming.gallery import Gallery
from referee.vision.naming.houses import TaughtHouse
from referee.vision.naming.look import Style

TILE_STYLE = Style(side_px=48, inset=0.09, corner=0.3, tint=0.04, slack=0.06, perspective=0.02)
DIE_STYLE = Style(side_px=32, inset=0.06, corner=0.4, tint=0.05, slack=0.05, perspective=0.005)


@dataclass(frozen=True)
class Knowledge:
    tiles: Gallery[Piece]
    dice: Gallery[Piece]
    houses: Sequence[TaughtHouse]
    prints: Gallery[str]
