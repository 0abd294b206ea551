"""The taught pictures of one kind of piece, and a quick search for the likeliest."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Generic, TypeVar

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid
from referee.vision.naming.look import TO_OPPONENT, Look, Style, face_mask, grid

Label = TypeVar("Label", bound=Hashable)
ROUND_BELOW = 0.3  # squareness
BLUR_LEVELS_PX = (0.0, 0.8, 1.4, 2.1)
_THUMB_PX = 20
_DISC = 1.155  # a disc's radius in its outline's frame


@dataclass(frozen=True)
class Exemplar(Generic[Label]):
    label: Label
    patch: Array
    is_round: bool

    @classmethod
    def cut(cls, label: Label, pyramid: Pyramid, outline: Outline, style: Style) -> Exemplar[Label]:
        return cls(label, pyramid.patch(outline.matrix, style.side_px), outline.squareness < ROUND_BELOW)


@dataclass(frozen=True)
class Guess:
    exemplar: int
    frame: Array  # turned so that the piece stands as it was taught
    score: float  # a correlation


class Gallery(Generic[Label]):
    def __init__(self, exemplars: Sequence[Exemplar[Label]], style: Style) -> None:
        self.exemplars, self.style = list(exemplars), style
        self.is_round = 2 * sum(exemplar.is_round for exemplar in exemplars) > len(exemplars)
        self._thumb_mask = np.dstack([face_mask(_THUMB_PX, style.inset + 0.03, self._corner(self.is_round))] * 3)
        self._around_mask = cv2.GaussianBlur(self._thumb_mask, (15, 15), 3.5) + 1e-3
        spans = np.array([self._span(exemplar.patch) for exemplar in exemplars], np.float32).reshape(
            -1, 7, 3 * _THUMB_PX**2
        )
        self._thumbs, self._bends = np.ascontiguousarray(spans[:, 0]), spans[:, 1:]
        self.look = lru_cache(maxsize=64)(self._look)  # 0.6 MB each

    def without(self, label: Label) -> Gallery[Label]:
        """A view in which this label's exemplars match nothing."""
        rest = copy(self)
        rest._thumbs = self._thumbs * np.array([[exemplar.label != label] for exemplar in self.exemplars])
        return rest

    def _corner(self, is_round: bool) -> float:
        return max(_DISC, self.style.corner) if is_round else self.style.corner

    def _look(self, exemplar: int, blur_px: float) -> Look:
        taught, style = self.exemplars[exemplar], self.style
        inset = style.inset + 1.2 * blur_px / style.side_px
        return Look(taught.patch, face_mask(style.side_px, inset, self._corner(taught.is_round)), style, blur_px)

    def guesses(self, pyramid: Pyramid, frame: Array, turns: int, light: Array, most: int) -> list[Guess]:
        """The likeliest exemplars, each at the best of `turns` evenly spaced turns."""
        views = self._views(self._detail(pyramid.patch(frame, self.style.side_px), light), turns)
        straight = np.maximum(self._thumbs @ views.T, 0)
        hopeful = np.argsort(-straight.max(1), kind="stable")[: max(most, 6)]
        # Without the bends, an exemplar with a slightly wrong outline loses to its look-alikes.
        bent = (np.array([self._bends[exemplar] @ views.T for exemplar in hopeful]) ** 2).sum(1)
        scores = np.sqrt(straight[hopeful] ** 2 + np.minimum(bent, 0.6 * straight[hopeful] ** 2))
        best_turn, best = scores.argmax(1), scores.max(1)
        ranked = sorted(zip(hopeful.tolist(), best_turn.tolist(), best.tolist(), strict=True), key=lambda row: -row[2])
        return [
            Guess(exemplar, frame @ _turn(turn, turns), score)
            for rank, (exemplar, turn, score) in enumerate(ranked[:most])
            if rank == 0 or score > 0
        ]

    def _span(self, patch: Array) -> Array:
        """The thumbnail, then six unit vectors for how it changes when shifted or stretched."""
        detail = self._detail(patch, np.ones(3))
        x, y = (axis[..., None] for axis in grid(_THUMB_PX))
        dx, dy = (cv2.Sobel(detail, cv2.CV_32F, *order, ksize=1) for order in ((1, 0), (0, 1)))
        terms = np.stack([detail, dx, dy, dx * x, dx * y, dy * x, dy * y]) * self._thumb_mask
        vectors, lengths = np.linalg.qr(terms.reshape(7, -1).T)
        return vectors.T * np.sign(lengths[0, 0])

    def _detail(self, patch: Array, light: Array) -> Array:
        """A thumbnail that is blind to exposure and, mostly, to shadows."""
        colours = cv2.transform(patch.astype(np.float32), TO_OPPONENT / (255 * light.astype(np.float32)))
        small = cv2.resize(
            cv2.GaussianBlur(colours, (0, 0), len(patch) / 48), (_THUMB_PX, _THUMB_PX), interpolation=cv2.INTER_AREA
        )
        around = cv2.GaussianBlur(small * self._thumb_mask, (15, 15), 3.5) / self._around_mask
        return (small - around) / (np.maximum(around[..., :1], 0) + 0.15) * np.array([1, 1.6, 1.6], np.float32)

    def _views(self, detail: Array, turns: int) -> Array:
        """One unit vector per turn."""
        across, down = _turn_maps(turns)
        vectors = cv2.remap(detail, across, down, cv2.INTER_LINEAR).reshape(turns, -1) * self._thumb_mask.ravel()
        return vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-6)


@cache
def _turn(step: int, turns: int) -> Array:
    return Outline(np.zeros(2), turned(2 * np.pi * step / turns)).matrix


@cache
def _turn_maps(turns: int) -> tuple[Array, Array]:
    points = np.stack(grid(_THUMB_PX))
    views = np.hstack([np.tensordot(_turn(step, turns)[:2, :2], points, 1) for step in range(turns)])
    across, down = ((views + 1) * _THUMB_PX / 2 - 0.5).astype(np.float32)
    return across, down
