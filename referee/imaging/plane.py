"""The table's plane, from the sizes and shapes of the tiles that lie on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline, derivative
from referee.imaging.pyramid import mapped

_TILTED_DEG = 22
_RECEDING = 0.025  # of its distance, by which the table falls back along a tile's side; as at 20° from close by


@dataclass(frozen=True)
class Plane:
    """`to_table` maps pixels to a view from straight above, in which a tile has an area of 1."""

    to_table: Array
    centre_px: Array
    is_measured: bool = True  # False if the tiles may be oblongs that all lie alike, and only seem squashed

    @classmethod
    def fit(cls, tiles: Sequence[Outline]) -> Plane:
        centres, sides = np.array([tile.centre for tile in tiles]), np.array([tile.side for tile in tiles])
        middle, span = centres.mean(0), float(np.ptp(centres, axis=0).max() + sides.mean())
        # A flat piece's area falls with the cube of its depth, and 1/depth is linear in the picture.
        nearness = (sides / np.median(sides)) ** (2 / 3)
        terms, weights = np.c_[(centres - middle) / span, np.ones(len(tiles))], np.ones(len(tiles))
        for _ in range(4):
            line = np.linalg.solve(terms.T * weights @ terms + np.diag([0.01, 0.01, 0]), terms.T * weights @ nearness)
            weights = 1 / (1 + ((terms @ line - nearness) / 0.03) ** 2)
        centred = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, span]])
        flattened = np.vstack([np.eye(3)[:2], line]) @ centred
        shapes = np.array([derivative(flattened, tile.centre) @ tile.axes * 2 for tile in tiles])
        values, vectors = np.linalg.eigh(np.average(shapes @ shapes.transpose(0, 2, 1), 0, weights))
        unsquash = (vectors / np.sqrt(values)) @ vectors.T
        unsquash /= np.sqrt(np.median(np.abs(np.linalg.det(unsquash @ shapes))))
        sides = unsquash @ shapes
        headings = np.exp(4j * np.arctan2(sides[:, 1, 0], sides[:, 0, 0]))
        return cls(Outline(np.zeros(2), unsquash).matrix @ flattened, middle, bool(abs(headings.mean()) < 0.7))

    def moved(self, affine: Array) -> Plane:
        """The same table after the camera has shifted."""
        return replace(self, to_table=self.to_table @ np.linalg.inv(affine))

    def on_table(self, points_px: Array) -> Array:
        return mapped(self.to_table, points_px)

    def in_picture(self, points: Array) -> Array:
        return mapped(np.linalg.inv(self.to_table), points)

    def below(self, point_px: Array, height: float) -> Array:
        """The point of the table under something that is seen at a pixel and lies this high above it."""
        seen_at, slope = self.on_table(point_px)[0], np.tan(np.radians(self.tilt_deg))
        nearer = self.near(point_px).T @ self.to_table[2, :2]
        return seen_at + height * slope * nearer / (np.linalg.norm(nearer) + 1e-12)

    def shape(self, outline: Outline) -> Outline:
        """The outline as seen from straight above."""
        axes = derivative(self.to_table, outline.centre) @ outline.axes
        return Outline(self.on_table(outline.centre)[0], axes, outline.squareness)

    def side(self, outline: Outline) -> float:
        """The side of its `shape`, at a tenth of the cost."""
        return float(outline.side * abs(self._determinant / self.to_table[2].dot(outline.matrix[:, 2]) ** 3) ** 0.5)

    @cached_property
    def _determinant(self) -> float:
        return float(np.linalg.det(self.to_table))

    def near(self, point_px: Array) -> Array:
        """How a small step on the table appears in the picture there."""
        return np.linalg.inv(derivative(self.to_table, point_px))

    def tile_px(self, point_px: Array) -> tuple[float, float]:
        """How long and how short a tile's side appears there."""
        large, small = np.linalg.svd(derivative(self.to_table, point_px), compute_uv=False)
        return float(1 / small), float(1 / large)

    @cached_property
    def tilt_deg(self) -> float:
        long, short = self.tile_px(self.centre_px)
        return float(np.degrees(np.arccos(min(1.0, short / long))))

    @property
    def is_tilted(self) -> bool:
        """Whether the sides of a die show."""
        return self.tilt_deg > _TILTED_DEG

    @property
    def recedes(self) -> bool:
        """Whether far tiles are plainly smaller, which proves a tilt whatever their shape."""
        nearness = self.to_table[2] @ (*self.centre_px, 1)
        return bool(np.hypot(*self.to_table[2, :2]) * self.tile_px(self.centre_px)[0] > _RECEDING * abs(nearness))

    @cached_property
    def up(self) -> Array:
        """The direction in the picture in which the table recedes, and in which things stand up."""
        return np.array([np.sin(self.up_angle), -np.cos(self.up_angle)])

    @property
    def up_angle(self) -> float:
        """The angle from the picture's top to the direction in which the table recedes."""
        nearer = self.to_table[2, :2]
        return float(np.arctan2(-nearer[0], nearer[1]))

    def squared(self, outline: Outline) -> Outline:
        """The nearest outline of a square that lies level with the table, as a die's top does."""
        left, (long, short), right = np.linalg.svd(self.shape(outline).axes)
        return replace(outline, axes=self.near(outline.centre) @ left @ right * np.sqrt(long * short))

    def squash(self, outline: Outline) -> float:
        """Its longer side over its shorter one, as seen from straight above."""
        long, short = np.linalg.svd(self.shape(outline).axes, compute_uv=False)
        return float(long / short)
