"""A piece's outline, reduced to the affine frame in which it is a unit square or a disc."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.arrays import Array

_CORNERED = 0.4  # the squareness between a disc and a card with well rounded corners
DISC_RADIUS = 2 / math.sqrt(3)  # in half sides of its outline, which has the same second moments
_OFF_SIZE, _OFF_CENTRE = 1.15, 0.2  # a ratio, and radii; the models outline best from a start that is this good


@dataclass(frozen=True)
class Outline:
    """`centre + axes @ (u, v)` covers a four-sided piece for u and v from -1 to 1."""

    centre: Array
    axes: Array
    squareness: float = 1.0  # 1 for sharp corners, 0 for a disc

    @classmethod
    def of_polygon(cls, points: Array) -> Outline:
        """The right size and squash, but not turned to the corners."""
        m = cv2.moments(points.astype(np.float32))
        area = max(m["m00"], 1e-6)
        spread = np.array([[m["mu20"], m["mu11"]], [m["mu11"], m["mu02"]]]) / area
        return cls(np.array([m["m10"], m["m01"]]) / area, _root(3 * spread))

    @classmethod
    def of_mask(cls, weights: Array) -> Outline:
        """From a soft mask, in its own pixels."""
        rows, columns = np.nonzero(weights)
        share = weights[rows, columns] / float(weights.sum())
        points = np.array([columns, rows], float)
        centre = points @ share
        points -= centre[:, None]
        axes = _root(3 * (points * share) @ points.T)
        # Once the squash is undone, the fourth harmonic points at the corners. A square's is -4/15.
        u, v = cv2.invert(axes)[1] @ points
        harmonic = -np.square(np.square(u + 1j * v)) @ share
        return cls(centre, axes @ turned(np.angle(harmonic) / 4), float(abs(harmonic) * 15 / 4))

    @classmethod
    def of_frame(cls, frame: Array, squareness: float) -> Outline:
        """The nearest outline to a homography from the unit square. It is never mirrored."""
        axes = derivative(frame, np.zeros(2))
        return cls(frame[:2, 2] / frame[2, 2], axes * (np.sign(np.linalg.det(axes)), 1), squareness)

    def moved(self, affine: Array) -> Outline:
        """The same outline after a 2x3 or 3x3 affine map."""
        return Outline(affine[:2, :2] @ self.centre + affine[:2, 2], affine[:2, :2] @ self.axes, self.squareness)

    @cached_property
    def matrix(self) -> Array:
        matrix = np.eye(3)
        matrix[:2, :2], matrix[:2, 2] = self.axes, self.centre
        return matrix

    @cached_property
    def radius(self) -> float:
        """Half the longer side."""
        (a, b, _), (c, d, _), _ = self._numbers
        return (math.hypot(a + d, b - c) + math.hypot(a - d, b + c)) / 2

    @cached_property
    def side(self) -> float:
        """The side of a square with the same area."""
        (a, b, _), (c, d, _), _ = self._numbers
        return 2 * math.sqrt(abs(a * d - b * c))

    def surroundings(self, radii: float) -> Array:
        """The frame of an upright square that reaches this many radii from the centre."""
        return Outline(self.centre, np.eye(2) * self.radius * radii).matrix

    def is_about(self, centre: Array, radius: float) -> bool:
        """Whether a look from here would show no more than one from there did."""
        is_near = math.dist(self.centre, centre) < _OFF_CENTRE * radius
        return is_near and 1 / _OFF_SIZE < self.radius / radius < _OFF_SIZE

    def reach(self, point: Array) -> float:
        """0 at the centre and about 1 at the edge."""
        (a, b, left), (c, d, top), _ = self._numbers
        x, y = float(point[0]) - left, float(point[1]) - top
        return max(abs(d * x - b * y), abs(a * y - c * x)) / (abs(a * d - b * c) + 1e-12)

    def holds(self, points: Array) -> Array:
        """For each point, whether it lies on the piece."""
        unit = (points - self.centre) @ np.linalg.inv(self.axes).T
        return np.abs(unit).max(1) < 1 if self.has_corners else np.linalg.norm(unit, axis=1) < DISC_RADIUS

    @cached_property
    def _numbers(self) -> list[list[float]]:
        return list(self.matrix.tolist())

    @property
    def has_corners(self) -> bool:
        return self.squareness > _CORNERED

    def polygon(self) -> Array:
        if self.has_corners:
            unit = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        else:
            angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
            unit = DISC_RADIUS * np.c_[np.cos(angles), np.sin(angles)]
        return unit @ self.axes.T + self.centre


def nearest_reach(outlines: Sequence[Outline], points: Sequence[Array]) -> Array:
    """For each point, the least `Outline.reach` of all outlines."""
    if not outlines or not points:
        return np.full(len(points), np.inf)
    to_unit = np.linalg.inv([outline.matrix for outline in outlines])[:, :2]
    return np.abs(to_unit @ np.c_[np.array(points), np.ones(len(points))].T).max(1).min(0)


def turned(angle: float) -> Array:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def derivative(homography: Array, point: Array) -> Array:
    """The homography's derivative at a point."""
    x, y, w = homography @ (*point, 1)
    return (homography[:2, :2] - np.outer((x / w, y / w), homography[2, :2])) / w


def _root(spread: Array) -> Array:
    _, values, vectors = cv2.eigen(spread)
    return vectors.T @ (np.sqrt(np.maximum(values, 0.05)) * vectors)
