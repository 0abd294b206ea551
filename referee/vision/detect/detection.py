"""A piece that was found, before it has a name."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from referee.arrays import Array, Homography, Mask
from referee.imaging.outline import Outline
from referee.imaging.pyramid import unit_from_pixels, warped
from referee.vision.detect.masks import crispness_of
from referee.vision.form import Form

FORMS = (Form.TILE, Form.DIE, Form.HOUSE)  # in the order of the models' outputs
# The three steps of a detection's confidence that it is a piece, and no cloth or clutter.
POSSIBLE = 0.25  # worth comparing with the taught pictures
LIKELY = 0.55  # counts as a piece even if it is not named
CERTAIN = 0.85  # casts doubt on named pieces that it contradicts
_SUREST = 1e-3  # the least chance that a model is believed to leave
_CRISP = 0.85  # below it the mask is a smear, whose outline may be anywhere
_FINDER_SAY = 0.3  # what the overview's opinion of the form adds to the close-up's chance


@dataclass(frozen=True)
class Proposal:
    """Where a piece may be."""

    centre: Array
    radius: float
    score: float = 1.0
    form: Form = Form.TILE
    squash: Array = field(default_factory=lambda: np.eye(2))  # that the close-up undoes before it looks

    @property
    def outline(self) -> Outline:
        return Outline(self.centre, np.eye(2) * self.radius)


@dataclass(frozen=True)
class Print:
    outline: Outline
    way: Array  # the direction in the picture that its side of the house faces


@dataclass(frozen=True, eq=False)
class Silhouette:
    """Of a house, which may hide what lies behind it."""

    outline: Outline
    mask: Mask
    to_picture: Homography  # from the mask's pixels

    def moved(self, affine: Homography) -> Silhouette:
        return replace(self, outline=self.outline.moved(affine), to_picture=affine @ self.to_picture)


@dataclass(frozen=True, eq=False)
class Detection:
    proposal: Proposal
    chances: dict[Form, float]  # what is missing to 1 is the chance that it is no piece
    outline: Outline
    ground: Array  # the point of the table under its centre
    crispness: float  # 1 if the model is sure of every pixel of the outline
    to_picture: Homography  # from the pixels of the masks
    covered: Mask  # where something lies over it
    whole: Mask  # covered parts included
    prints: tuple[Print, ...] = ()
    painted: Array | None = None  # the pixels that show its paint, if it may be a house

    @property
    def form(self) -> Form:
        return max(FORMS, key=lambda form: self.chances[form] + _FINDER_SAY * (form == self.proposal.form))

    @property
    def confidence(self) -> float:
        return float(np.sqrt(self.proposal.score * min(sum(self.chances.values()), 1)))

    def looks(self, form: Form) -> float:
        """The odds that it is a piece of this form, by its shape in the overview and from close up."""
        seen, near = (min(max(chance, _SUREST), 1 - _SUREST) for chance in (self.proposal.score, self.chances[form]))
        return float(np.sqrt(seen / (1 - seen) * near / (1 - near)))

    @property
    def silhouette(self) -> Silhouette | None:
        """Also of what is hardly a house by its shape: its paint may say so, and a toy hides a tile no less."""
        return Silhouette(self.outline, self.whole, self.to_picture) if self.form == Form.HOUSE else None

    @property
    def is_crisp(self) -> bool:
        return self.crispness > _CRISP

    def taken_for(self, form: Form) -> Detection:
        """The same, where a label or its size says what it is."""
        chances = dict.fromkeys(FORMS, 0.0) | {form: sum(self.chances.values())}
        return replace(self, proposal=replace(self.proposal, form=form), chances=chances)

    def reshaped(self, outline: Outline, whole: Mask, to_picture: Homography) -> Detection:
        """The same, as the model for its form has outlined it."""
        covered = whole * warped(self.covered, np.linalg.solve(self.to_picture, to_picture), len(whole))
        return replace(
            self, outline=outline, whole=whole, to_picture=to_picture, covered=covered, crispness=crispness_of(whole)
        )

    def share_of_face(self, mask: Mask) -> float:
        """How much of the outline a mask fills that is laid out like this detection's own."""
        to_mask = np.linalg.solve(self.to_picture, self.outline.matrix @ unit_from_pixels(16))
        return float(warped(mask, to_mask, 16).mean())

    def is_covered_at(self, point: Array) -> bool:
        to_mask = np.linalg.solve(self.to_picture, Outline(point, np.eye(2)).matrix)
        return bool(warped(self.covered, to_mask, 1)[0, 0] > 0.5)
