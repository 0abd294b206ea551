"""A box's pictures, prepared for the reader."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import PRINTS, Face, Piece, Tile
from referee.rules.ring import HOUSES
from referee.vision.detect.die import top_near
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.houses import Paint
from referee.vision.naming.prints import Ink, print_frame

if TYPE_CHECKING:
    from referee.box.box import Box

_MOST_PRINTS = 12  # of hands, and of feet; more add time and tell nothing new


@dataclass(frozen=True)
class BoxKnowledge:
    tiles: Gallery[Piece]
    dice: Gallery[Piece]
    houses: list[Paint[Piece]]
    prints: Gallery[bool]  # True for a hand


def _top_of(image: Pyramid, stored: Outline) -> Outline:
    """An earlier release may have outlined a sticker or the whole cube, and that face would lose to its rivals."""
    top = top_near(image, stored).outline
    return stored if stored.has_corners and top.is_about(stored.centre, stored.radius) else top


def knowledge_of(box: Box) -> BoxKnowledge:
    tiles: list[Exemplar[Piece]] = []
    dice: list[Exemplar[Piece]] = []
    prints: list[Exemplar[bool]] = []
    houses: list[Paint[Piece]] = []
    for piece in box.counted:
        image = piece.pyramid()
        if isinstance(piece.label, Tile):
            tiles.append(Exemplar.cut(piece.label, image, piece.outline, piece.added))
        elif isinstance(piece.label, Face):
            dice.append(Exemplar.cut(piece.label, image, _top_of(image, piece.outline), piece.added))
        elif piece.paint is not None:
            houses.append(Paint(piece.label, piece.paint, piece.added))
            for name, outline in piece.prints:
                if sum(known.label == (name == "hand") for known in prints) < _MOST_PRINTS:
                    prints.append(Exemplar.cut(name == "hand", Ink(image), print_frame(outline)))
    has_all_faces = len(box.house_colours) >= HOUSES and set(box.faces) <= set(box.labels)
    return BoxKnowledge(
        Gallery(tiles, is_complete=not box.short_of_tiles),
        Gallery(dice, are_symbols=True, is_complete=has_all_faces),
        houses,
        Gallery(
            prints,
            are_symbols=True,
            is_complete=len({known.label for known in prints}) == len(PRINTS),
            any_size=False,
        ),
    )


def prepare(knowledge: BoxKnowledge) -> None:
    for gallery in (knowledge.tiles, knowledge.dice, knowledge.prints):
        _ = gallery.exemplars and gallery.features
