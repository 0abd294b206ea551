"""Dice traced ray by ray: round edges, gloss, engraving, and bodies that light passes through."""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import turned
from referee.imaging.pyramid import mapped
from scripts.synth import paint
from scripts.synth.paint import hull, pick
from scripts.synth.stage import UNIT_SQUARE, Stage
from scripts.synth.things import Die, Truth

_STEPS, _ON_SURFACE = 9, 0.03  # towards the surface; and half sides from it
_FINE_SIDE_PX = 56  # rays along a die's side, if the picture has fewer pixels
_RESIN = 1.5  # its index of refraction
# By the axis that a face's normal points along, and against: its picture, and the ways right and down on it.
_PICTURE_OF = np.array([1, 2, 0, 3, 4, 4])
_RIGHT = np.array([(0, 1, 0), (-1, 0, 0), (1, 0, 0), (0, -1, 0), (1, 0, 0), (1, 0, 0)], np.float32)
_DOWN = np.array([(0, 0, -1), (0, 0, -1), (0, -1, 0), (0, 0, -1), (0, 0, -1), (0, 1, 0)], np.float32)


@dataclass(frozen=True)
class Stuff:
    """What a die is made of. The defaults are dull, opaque plastic."""

    ball: float = 2.0  # the radius of a sphere that cuts its corners, in half sides
    gloss: float = 0.0
    polish: float = 30.0  # the exponent of a highlight
    glow: float = 0.0  # the share of light that spreads inside, which evens out the faces
    clearness: float = 0.0
    engraving: float = 0.0
    brightness: float = 1.0  # above 1, a vivid body burns out

    @classmethod
    def invent(cls, rng: Generator) -> Stuff:
        return cls(
            ball=pick(rng, [2, 2, rng.uniform(1.38, 1.6)]),
            gloss=pick(rng, [0.1, rng.uniform(0.2, 2)]),
            polish=10 * 20 ** rng.random(),
            glow=pick(rng, [0, rng.uniform(0.2, 0.9)]),
            clearness=pick(rng, [0, 0, rng.uniform(0.15, 0.5), rng.uniform(0.4, 1)]),
            engraving=pick(rng, [0, rng.uniform(1, 6)]),
            brightness=pick(rng, [1, 1, rng.uniform(0.6, 1.4)]),
        )


@dataclass
class Cube(Die):
    """Inside it, lengths are in half sides from its centre."""

    stuff: Stuff = field(default_factory=Stuff)
    windows: Array = field(default_factory=lambda: np.zeros((0, 3)))  # the ways to further lights

    def draw(self, stage: Stage, number: int) -> Truth:
        top = stage.camera.project(self._sides()[0][0]).astype(np.float32)
        to_px = cv2.getPerspectiveTransform(UNIT_SQUARE, top)
        side_px = float(np.linalg.norm(top - np.roll(top, 1, 0), axis=1).max())
        if area := stage.window(stage.camera.project(self.body()), 2 + int(0.1 * side_px)):
            table = np.median(stage.picture[area].reshape(-1, 3), axis=0)
            self._tint_shadow(stage)
            colours, alpha = self._traced(stage, area, max(1.0, _FINE_SIDE_PX / side_px), table)
            stage.picture[area] = np.clip(colours + (1 - alpha[..., None]) * stage.picture[area], 0, 255)
            stage.owner[area][alpha > 0.5] = number
        outline = paint.rounded_square(max(self.edition.die_rounding, 0.3 * (self.stuff.ball < 1.5)))
        return Truth("die", self.label, mapped(to_px, outline), self.ground_px(stage), number, to_px)

    @property
    def _colour(self) -> Array:
        return np.median(self.faces[0][2], axis=0)

    def _own(self, ways: Array) -> Array:
        return np.concatenate([ways[..., :2] @ turned(self.turn), ways[..., 2:]], -1).astype(np.float32)

    def _tint_shadow(self, stage: Stage) -> None:
        """Light that has passed through a clear die gathers in its shadow."""
        spot = hull(stage.camera.project(stage.light.cast(self.body())))
        if self.stuff.clearness and (area := stage.window(spot, 2)):
            part, spot = stage.picture[area], spot - (area[1].start, area[0].start)
            mask = cv2.fillConvexPoly(
                np.zeros(part.shape[:2], np.float32), (0.7 * spot + 0.3 * spot.mean(0)).astype(np.int32), (1,)
            )
            mask = cv2.GaussianBlur(mask, (0, 0), 0.04 * len(mask)) * (stage.owner[area] == 0)
            part[:] = np.clip(part * (1 + mask[..., None] * self._colour / 255 * 0.7 * self.stuff.clearness), 0, 255)

    def _traced(self, stage: Stage, area: tuple[slice, slice], zoom: float, table: Array) -> tuple[Array, Array]:
        """Its colours in a part of the picture, weighted by the share of each pixel that it fills; and that share."""
        rows, columns = area
        size = (columns.stop - columns.start, rows.stop - rows.start)
        x, y = (
            part.start - 0.5 + (np.arange(n := int(px * zoom)) + 0.5) * px / n
            for part, px in zip(area[::-1], size, strict=True)
        )
        ways = self._own(stage.camera.rays(np.stack(np.meshgrid(x, y), -1).reshape(-1, 2)))
        half_mm = self.edition.die_mm / 2
        eye = self._own(stage.camera.position - (*self.xy, half_mm + self.lift_mm)) / half_mm
        points = eye + ways * ((-np.sign(ways) - eye) / (ways + 1e-9)).max(1, keepdims=True)
        for _ in range(_STEPS):
            points += ways * self._distance(points)[0][:, None]
        distance, normals = self._distance(points)
        hit, picture = distance < _ON_SURFACE, np.zeros((len(ways), 4), np.float32)
        picture[hit, :3], picture[hit, 3] = self._shaded(stage, points[hit], normals[hit], ways[hit], table), 1
        small = cv2.resize(picture.reshape(len(y), len(x), 4), size, interpolation=cv2.INTER_AREA)
        return small[..., :3], small[..., 3]

    def _distance(self, points: Array) -> tuple[Array, Array]:
        """From the surface; and the normal there."""
        radius = 0.9 * self.edition.die_rounding
        beyond = points - points.clip(radius - 1, 1 - radius)
        from_core, from_centre = _length(beyond), _length(points)
        is_cut = from_centre - self.stuff.ball > from_core - radius
        normals = np.where(is_cut[:, None], points / from_centre[:, None], beyond / from_core[:, None])
        return np.maximum(from_core - radius, from_centre - self.stuff.ball), normals

    def _printed(self, points: Array) -> tuple[Array, Array]:
        """The colour at points of the surface, and how far it is from the bare body's, from 0 to 1."""
        axis = np.abs(points).argmax(1)
        face = axis + 3 * (points[np.arange(len(points)), axis] < 0)
        side_px, scale = len(self.faces[0]), 1 - 0.3 * self.edition.die_rounding
        column, row = (
            ((_dot(points, way[face]) / scale + 1) * side_px / 2).astype(int).clip(0, side_px - 1)
            for way in (_RIGHT, _DOWN)
        )
        colours = np.stack(self.faces)[_PICTURE_OF[face], row, column].astype(np.float32)
        return colours, np.clip(_length(colours - self._colour) / 60 - 0.7, 0, 1)

    def _shaded(self, stage: Stage, points: Array, normals: Array, ways: Array, table: Array) -> Array:
        stuff, light, lamp = self.stuff, stage.light, self._own(stage.light.towards)
        colours, ink = self._printed(points)
        if stuff.engraving:
            deeper = np.stack([self._printed(points + 0.06 * way)[1] - ink for way in np.eye(3, dtype=np.float32)], 1)
            normals = normals + 0.2 * stuff.engraving * deeper
            normals /= _length(normals)[:, None]
        diffuse = (1 - light.shadow) * (light.bounce + (1 - light.bounce) * normals[:, 2])
        shade = np.minimum(1.15, diffuse + light.shadow * np.maximum(normals @ lamp, 0) / lamp[2])
        colours *= (shade + stuff.glow * (1 - ink) * (0.95 - shade))[:, None]
        facing = -_dot(ways, normals).clip(-1, 0)
        if stuff.clearness:
            inside = self._through(points, normals, ways, facing, table)
            colours += stuff.clearness * (1 - ink[:, None]) * (inside - colours)
        mirrored = ways + 2 * facing[:, None] * normals
        lights = np.vstack([lamp, self._own(self.windows)])
        highlight = (np.maximum(mirrored @ lights.T, 0) ** stuff.polish).sum(1) * 130
        around = np.where(mirrored[:, 2:] < 0, table, 110) * (0.04 + 0.9 * (1 - facing[:, None]) ** 4)
        return np.minimum(
            stuff.brightness * colours + stuff.gloss * highlight[:, None] + min(stuff.gloss, 1) * around, 255
        )

    def _through(self, points: Array, normals: Array, ways: Array, facing: Array, table: Array) -> Array:
        """What is seen inside: the far faces, the table under it, and these mirrored in its walls."""
        ways = (ways + (facing - np.sqrt(_RESIN**2 - 1 + facing**2))[:, None] * normals) / _RESIN
        seen, left = np.zeros_like(points), np.ones((len(points), 1), np.float32)
        for bounce in range(2):
            lengths = (np.sign(ways) - points) / (ways + 1e-9)
            points = points + ways * lengths.min(1, keepdims=True)
            is_wall = lengths == lengths.min(1, keepdims=True)
            colours, ink = self._printed(points)
            behind = np.where(
                is_wall[:, 2:], 0.35 + 0.7 * table / 255, 0.75 + 0.3 * (is_wall * ways) @ [[1], [-1], [0]]
            )
            share = np.where(is_wall[:, 2:] | (bounce > 0), 1, 0.35 + 0.6 * ink[:, None])
            seen += left * share * self._colour * (behind + 0.6 * ink[:, None] * (colours / 255 - 0.2))
            left, ways = left * (1 - share), np.where(is_wall, -ways, ways)
        return seen


def _dot(one: Array, other: Array) -> Array:
    return np.einsum("ij,ij->i", one, other)


def _length(vectors: Array) -> Array:
    return np.sqrt(_dot(vectors, vectors)) + 1e-6
