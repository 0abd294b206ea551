"""A box: the owner's pieces, each with its picture and its label."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from referee.arrays import Array
from referee.box.knowledge import DIE_STYLE, TILE_STYLE, Knowledge
from referee.files.photos import decode_photo
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Face, GemFace, House, Piece, StartFace, Switch, Tile
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.houses import PRINT_STYLE, Grey, TaughtHouse, print_frame

_MOST_PRINTS = 24


def picture_pyramid(jpeg: bytes) -> Pyramid:
    return Pyramid(decode_photo(jpeg, "a picture of the box").pixels)


@dataclass(frozen=True, eq=False)
class TaughtPiece:
    """The picture shows the piece with its surroundings, so that all else can be worked out anew."""

    label: Piece
    jpeg: bytes
    outline: Outline
    paint: Array | None = None  # this and the following are for houses
    hand_way: Array | None = None
    prints: tuple[tuple[str, Outline], ...] = ()
    added: str | None = None  # for a picture that a person confirmed at the table: when, in ISO 8601

    def pyramid(self) -> Pyramid:
        return picture_pyramid(self.jpeg)


@dataclass(frozen=True, eq=False)
class Box:
    pieces: tuple[TaughtPiece, ...]

    @cached_property
    def labels(self) -> list[Piece]:
        """Each meaning once, in the order taught."""
        return list(dict.fromkeys(piece.label for piece in self.pieces))

    @cached_property
    def gem_colours(self) -> frozenset[str]:
        corners = {gem for label in self.labels if isinstance(label, Tile) for gem in label.gems}
        switched = {label.to for label in self.labels if isinstance(label, Switch) and label.to}
        return frozenset(corners | switched | {label.gem for label in self.labels if isinstance(label, GemFace)})

    @cached_property
    def house_colours(self) -> frozenset[str]:
        standing = {label.colour for label in self.labels if isinstance(label, House)}
        return frozenset(standing | {label.house for label in self.labels if isinstance(label, StartFace)})

    def piece(self, label: Piece) -> TaughtPiece | None:
        return next((piece for piece in self.pieces if piece.label == label), None)

    @cached_property
    def knowledge(self) -> Knowledge:
        tiles: list[Exemplar[Piece]] = []
        dice: list[Exemplar[Piece]] = []
        prints: list[Exemplar[str]] = []
        houses = []
        for piece in self.pieces:
            if isinstance(piece.label, Tile):
                tiles.append(Exemplar.cut(piece.label, piece.pyramid(), piece.outline, TILE_STYLE))
            elif isinstance(piece.label, Face):
                dice.append(Exemplar.cut(piece.label, piece.pyramid(), piece.outline, DIE_STYLE))
            elif piece.paint is not None:
                houses.append(TaughtHouse(piece.label.colour, piece.paint))
                for name, outline in piece.prints:
                    if sum(known.label == name for known in prints) < _MOST_PRINTS:
                        prints.append(Exemplar.cut(name, Grey(piece.pyramid()), print_frame(outline), PRINT_STYLE))
        return Knowledge(Gallery(tiles, TILE_STYLE), Gallery(dice, DIE_STYLE), houses, Gallery(prints, PRINT_STYLE))
