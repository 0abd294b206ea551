"""What lies on a table, as far as it could be read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.rules.pieces import Piece, Unknown, Way
from referee.vision.detect.detection import Silhouette
from referee.vision.form import Form
from referee.vision.naming.lighting import Conditions

_UNREAD = 0.1  # the share of pieces that match no picture, such as backs
_ALIKE = 0.05  # the odds from which a person is offered a guess


@dataclass(frozen=True, eq=False)
class Observation:
    piece: Piece | Unknown
    outline: Outline
    form: Form = Form.TILE
    confidence: float = 1.0  # that it is a piece at all
    ground: Array | None = None  # for a house: the point of the table under it
    hand_way: Array | None = None  # and where its hand side faces
    guesses: tuple[Piece, ...] = ()  # for a piece in doubt: what it may be, likeliest first
    silhouette: Silhouette | None = None  # for a house; a tile that is laid behind it later needs it
    looks: float = 1.0  # the odds that it is a piece of this form and no clutter, going by its shape
    odds: Mapping[Piece, float] = field(default_factory=dict)  # each label's likelihood over an untaught piece's

    @property
    def weight(self) -> float:
        """The odds that it is a piece of this form, going by shape and face."""
        return self.looks * (_UNREAD + sum(self.odds.values()))

    @property
    def is_like_a_picture(self) -> bool:
        return sum(self.odds.values()) > _ALIKE

    @property
    def found(self) -> bool:
        return self.form != Form.GAP

    @cached_property
    def options(self) -> list[Piece]:
        return sorted(self.piece.options, key=repr) if isinstance(self.piece, Unknown) else [self.piece]

    @property
    def standing_at(self) -> Array:
        return self.outline.centre if self.ground is None else self.ground

    def narrowed(self, options: Sequence[Piece]) -> Observation:
        """The same, as one of these pieces."""
        return replace(self, piece=options[0] if len(options) == 1 else Unknown(frozenset(options)))

    def moved(self, affine: Array) -> Observation:
        ground = None if self.ground is None else affine[:2] @ (*self.ground, 1)
        silhouette = self.silhouette and self.silhouette.moved(affine)
        return replace(self, outline=self.outline.moved(affine), ground=ground, silhouette=silhouette)

    @property
    def at(self) -> list[int]:
        return [round(float(value)) for value in self.outline.centre]


@dataclass(frozen=True)
class Reading:
    """What lies on the table, in pixels of the upright picture. The ring runs clockwise."""

    size_wh: tuple[int, int]
    ring: tuple[Observation, ...] = ()
    dice: tuple[Observation, ...] = ()
    loose: tuple[Observation, ...] = ()
    hands: dict[str, Way] = field(default_factory=dict)
    mirrored: bool = False
    plane: Plane | None = None
    conditions: Conditions | None = None  # its light, for the next reading of the same table
    fault: str | None = None  # of the whole picture: "two_rings", "blurred" or "colourless"
    clutter: tuple[Outline, ...] = ()  # what was looked at and is no piece

    def moved(self, affine: Array) -> Reading:
        """The same table after the camera has shifted."""
        ring, dice, loose = (tuple(seen.moved(affine) for seen in some) for some in (self.ring, self.dice, self.loose))
        return replace(self, ring=ring, dice=dice, loose=loose, plane=self.plane and self.plane.moved(affine))

    def with_place(self, index: int, seen: Observation) -> Reading:
        return replace(self, ring=(*self.ring[:index], seen, *self.ring[index + 1 :]))

    def place_at(self, point: Array, within: float = 1.5) -> int | None:
        """The place of the ring at a pixel; `within` is 1 at a tile's edge."""
        reaches = [seen.outline.reach(point) for seen in self.ring]
        return int(np.argmin(reaches)) if reaches and min(reaches) <= within else None
