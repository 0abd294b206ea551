"""The taught pictures of one form of piece."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import compress
from typing import Generic

import numpy as np

from referee.arrays import Array, Homography
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid
from referee.vision.naming import ranking
from referee.vision.naming.alignment import Aligner
from referee.vision.naming.odds import Label
from referee.vision.naming.patch import FACE_PX, Patch, face_mask, with_margin

ROUND_BELOW = 0.3  # squareness
QUARTERS = [Outline(np.zeros(2), turned(-quarter * np.pi / 2).round()).matrix for quarter in range(4)]
_SURELY_SQUARE = 0.55  # squareness from which the corners give a piece its turn
_TURNS = 6  # in a quarter turn; the ranker forgives what lies between
TURNS = [Outline(np.zeros(2), turned(i / _TURNS * np.pi / 2)).matrix for i in range(_TURNS)]
_SYMBOL_SCALES = (1.0, 0.78, 1.28)  # a sticker may be outlined in one picture and the whole face in the other
_MOST_PREPARED = 176  # exemplars that are kept ready for fitting, at 0.4 MB each
INSET = 0.08  # half sides of the rim that are not compared


@dataclass(frozen=True, eq=False)
class Exemplar(Generic[Label]):
    label: Label
    patch: Patch
    is_round: bool
    source: str | None = None  # pictures of one source share a camera and a lamp; None is the box's own

    @classmethod
    def cut(cls, label: Label, image: Pyramid, outline: Outline, source: str | None = None) -> Exemplar[Label]:
        return cls(label, Patch.cut(image, outline.matrix), outline.squareness < ROUND_BELOW, source)


@dataclass(frozen=True)
class Prepared:
    picture: Array  # the face with its margin: blue, green and red from 0 to 1, and the mask of the face
    aligner: Aligner


class Gallery(Generic[Label]):
    def __init__(
        self,
        exemplars: Sequence[Exemplar[Label]],
        are_symbols: bool = False,
        is_complete: bool = False,
        any_size: bool = True,
    ) -> None:
        """Symbols, as on dice, may lie at any turn in their outline. A complete gallery has every one that exists."""
        self.exemplars, self.are_symbols, self.is_complete = list(exemplars), are_symbols, is_complete
        self.is_round = 2 * sum(exemplar.is_round for exemplar in exemplars) > len(exemplars)
        scales = _SYMBOL_SCALES if are_symbols and any_size else (1.0,)
        self.all_poses = [turn * (scale, scale, 1) for scale in scales for turn in TURNS]  # the usual ones first
        self.has_round_faces = self.is_round and not are_symbols
        self.prepared = lru_cache(_MOST_PREPARED)(
            partial(_prepared, is_round=self.has_round_faces, is_symbol=are_symbols)
        )

    @cached_property
    def features(self) -> Array:
        """Of each exemplar at each of `QUARTERS`."""
        faces = (exemplar.patch.face() for exemplar in self.exemplars)
        return ranking.features([np.rot90(face, -quarter) for face in faces for quarter in range(4)])

    def only(self, labels: Collection[Label]) -> Gallery[Label]:
        """A part of it, with no work done twice."""
        kept = np.array([exemplar.label in labels for exemplar in self.exemplars], bool)
        part = copy(self)
        part.exemplars = list(compress(self.exemplars, kept))
        part.features = self.features[:, kept.repeat(len(QUARTERS))]
        return part

    def aligner(self, exemplar: Exemplar[Label], seen: Patch, pose: Homography) -> Aligner:
        """For the part of the exemplar that is in view."""
        if (visible := seen.visible(pose, FACE_PX)) is None:
            return self.prepared(exemplar).aligner
        return Aligner(exemplar.patch, self.has_round_faces, self.are_symbols, visible)

    def poses(self, outline: Outline) -> list[Homography]:
        """The usual ones, at which a piece with this outline is first shown to the ranker."""
        return TURNS if self.is_round or outline.squareness < _SURELY_SQUARE else TURNS[:1]


def _prepared(exemplar: Exemplar[Label], is_round: bool, is_symbol: bool) -> Prepared:
    patch = replace(exemplar.patch)  # the copy takes its blurred pictures with it
    mask = with_margin(face_mask(FACE_PX, is_round, INSET))
    return Prepared(np.dstack([patch.around / np.float32(255), mask]), Aligner(patch, is_round, is_symbol))
