"""A box: the owner's pieces, each with its picture and its label."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from referee.arrays import Array
from referee.box.knowledge import BoxKnowledge, knowledge_of, prepare
from referee.box.resemblance import may_show
from referee.files.photos import decode_photo
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import (
    FEATURES,
    PRINTS,
    Face,
    FeatureFace,
    GemFace,
    House,
    Piece,
    StartFace,
    Switch,
    Tile,
    form_of,
)

ALL_TILES = {"thief": 36, "switch": 3, "subway": 3}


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
    is_vouched: bool = False  # such a picture counts whatever it looks like

    def pyramid(self) -> Pyramid:
        return picture_pyramid(self.jpeg)


@dataclass(frozen=True, eq=False)
class Back:
    """A tile that lies face down. Thieves and special tiles have different backs."""

    jpeg: bytes
    outline: Outline

    def pyramid(self) -> Pyramid:
        return picture_pyramid(self.jpeg)


@dataclass(frozen=True, eq=False)
class Box:
    pieces: tuple[TaughtPiece, ...]
    backs: tuple[Back, ...] = ()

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

    @property
    def short_of_tiles(self) -> dict[str, int]:
        """The kinds of which fewer were taught than the game has, and how many."""
        counts = Counter(piece.label.kind for piece in self.pieces if not piece.added)
        return {kind: counts[kind] for kind, full in ALL_TILES.items() if counts[kind] < full}

    @cached_property
    def faces(self) -> list[Face]:
        """All that the dice of this box must show, whether taught or not."""
        starts = [StartFace(house, name) for house in sorted(self.house_colours) for name in PRINTS]
        return [*starts, *map(GemFace, sorted(self.gem_colours)), *map(FeatureFace, FEATURES)]

    @cached_property
    def counted(self) -> tuple[TaughtPiece, ...]:
        """The pictures that the reader compares with: all but the additions that plainly show something else."""
        taught = [piece for piece in self.pieces if not piece.added]
        comparable = {piece.label for piece in taught}
        return tuple(
            piece
            for piece in self.pieces
            if not piece.added
            or piece.is_vouched
            or piece.label not in comparable
            or piece.label in may_show(piece, form_of(piece.label), taught)
        )

    @cached_property
    def knowledge(self) -> BoxKnowledge:
        return knowledge_of(self)

    def prepare(self) -> None:
        """Do now what the first reading would otherwise wait for."""
        prepare(self.knowledge)
