"""Things that lie on the table, and the truth about them once they are drawn."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.outline import turned
from referee.imaging.pyramid import mapped
from referee.rules.pieces import Piece
from scripts.synth import paint
from scripts.synth.edition import Edition
from scripts.synth.paint import Colour, hull
from scripts.synth.stage import UNIT_SQUARE, Stage

UP = np.array([0.0, 0.0, 1.0])


@dataclass
class Truth:
    kind: str  # tile, die, house or clutter
    label: Piece | None
    outline_px: Array  # of a tile, a die's top face or a house's silhouette
    ground_px: Array  # the point of the table under its centre
    number: int
    to_px: Array | None = None  # the homography from the unit square of its artwork
    prints: list[tuple[Array, Array]] = field(default_factory=list)  # outline, way it faces
    hand_way_px: Array | None = None


@dataclass
class Thing:
    xy: Array
    turn: float

    def world(self, local_mm: Array | list[tuple[float, float, float]]) -> Array:
        local = np.asarray(local_mm, float)
        return np.column_stack([local[:, :2] @ turned(self.turn).T + self.xy, local[:, 2]])

    def ground_px(self, stage: Stage) -> Array:
        return stage.camera.project(np.array([*self.xy, 0.0]))

    def body(self) -> Array:
        """Points whose convex hull casts the shadow."""
        raise NotImplementedError

    def draw(self, stage: Stage, number: int) -> Truth:
        raise NotImplementedError

    def _facet(self, stage: Stage, local: Array, colour: Colour, number: int) -> Array | None:
        """Paint a face whose corners run clockwise from outside. Gives its normal if it is seen."""
        corners = self.world(local)
        normal = np.cross(corners[-1] - corners[1], corners[2] - corners[0])
        normal /= np.linalg.norm(normal)
        if stage.faces_camera(corners[0], normal) <= 0:
            return None
        stage.fill(stage.camera.project(corners), np.array(colour) * stage.light.shade(normal), number)
        return normal

    def _prism(self, stage: Stage, base: Array, low: float, high: float, colour: Colour, number: int) -> None:
        for a, b in zip(base, np.roll(base, -1, 0), strict=True):
            self._facet(stage, np.array([(*a, high), (*b, high), (*b, low), (*a, low)]), colour, number)
        self._facet(stage, np.c_[base[::-1], np.full(len(base), high)], colour, number)


@dataclass
class Card(Thing):
    edition: Edition
    art: Array
    label: Piece | None = None
    pile: int = 1
    lift_mm: float = 0.0  # it lies on a neighbour

    def _lifted(self, unit_points: Array) -> Array:
        width, height, thickness = self.edition.tile_mm
        flat = (unit_points - 0.5) * (width, -height)
        return self.world(np.c_[flat, np.full(len(flat), thickness * self.pile + self.lift_mm)])

    def body(self) -> Array:
        top = self._lifted(self.edition.tile_outline)
        return np.vstack([top, top * (1, 1, 0) + UP * self.lift_mm])

    def draw(self, stage: Stage, number: int) -> Truth:
        outline = self.edition.tile_outline
        if self.edition.tile_mm[2] * self.pile > 1:
            side = np.array(self.edition.tile_edge) * stage.light.shade(np.array([0, -1.0, 0]))
            stage.fill(hull(stage.camera.project(self.body())), side, 0)
        art = self.art
        if (slopes := self.edition.tile_slopes) is not None:
            lamp = stage.light.towards[:2] @ turned(self.turn) * (1, -1)
            shade = cv2.convertScaleAbs(np.maximum(1 - slopes @ lamp.astype(np.float32), 0.3), alpha=128)
            art = cv2.multiply(art, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / 128)
        to_px = stage.decal(art, self._lifted(UNIT_SQUARE), outline, 1.0, number)
        return Truth("tile", self.label, mapped(to_px, outline), self.ground_px(stage), number, to_px)


@lru_cache(64)
def _cube(size_mm: float, rounding: float) -> tuple[Array, Array]:
    """The corners of the top and of the four sides, and their normals."""
    frames = [(UP, np.array([1.0, 0, 0]))]
    frames += [(np.array([x, y, 0.0]), np.array([-y, x, 0.0])) for x, y in [(1, 0), (0, 1), (-1, 0), (0, -1)]]
    flat = (UNIT_SQUARE - 0.5) * size_mm * (1 - 0.3 * rounding)
    corners = [
        flat @ np.array([right, -np.cross(normal, right)]) + (normal + UP) * size_mm / 2 for normal, right in frames
    ]
    return np.vstack(corners), np.array([normal for normal, _ in frames])


@dataclass
class Die(Thing):
    edition: Edition
    faces: list[Array]  # the top, then the four sides
    label: Piece | None = None
    lift_mm: float = 0.0

    def _sides(self) -> list[tuple[Array, Array]]:
        """Each face's corners and normal."""
        corners, normals = _cube(self.edition.die_mm, self.edition.die_rounding)
        corners = self.world(corners + UP * self.lift_mm).reshape(5, 4, 3)
        return list(zip(corners, self.world(normals) - (*self.xy, 0), strict=True))

    def body(self) -> Array:
        outline = paint.rounded_square(self.edition.die_rounding)
        return np.vstack([c[0] + outline @ np.array([c[1] - c[0], c[3] - c[0]]) for c, _ in self._sides()])

    def draw(self, stage: Stage, number: int) -> Truth:
        outline, sides = paint.rounded_square(self.edition.die_rounding), self._sides()
        seen = [i for i, (corners, normal) in enumerate(sides) if stage.faces_camera(corners[0], normal) > 0.03]
        shades = [stage.light.shade(normal) for _, normal in sides]
        edges = self.faces[0][0, 0] * np.mean([shades[i] for i in [0, *seen]])
        stage.fill(hull(stage.camera.project(self.body())), edges, number)
        for i in set(seen) - {0}:
            stage.decal(self.faces[i], sides[i][0], outline, shades[i], number)
        to_px = stage.decal(self.faces[0], sides[0][0], outline, shades[0], number)
        self._round_edges(stage, sides[0][0], number)
        return Truth("die", self.label, mapped(to_px, outline), self.ground_px(stage), number, to_px)

    def _round_edges(self, stage: Stage, top_mm: Array, number: int) -> None:
        """On a rounded die the faces melt into each other, and an edge may catch the light."""
        top = stage.camera.project(top_mm)
        side_px = float(np.linalg.norm(top[0] - top[2])) / 1.41
        area = stage.window(top, int(side_px * 0.3))
        if area is None or self.edition.die_rounding < 0.08:
            return
        part, rim = stage.picture[area], np.zeros(stage.owner[area].shape, np.uint8)
        local = (top - (area[1].start, area[0].start)).astype(np.int32)
        cv2.polylines(rim, [local], True, (1,), max(1, int(side_px * 0.14)))
        shiny = part.copy()
        if self.turn % 1 < 0.3:
            cv2.line(
                shiny,
                local[0].tolist(),
                ((local[0] + local[1]) // 2).tolist(),
                (255, 255, 255),
                max(1, int(side_px / 25)),
            )
        inside = cv2.erode((stage.owner[area] == number).astype(np.uint8), np.ones((3, 3), np.uint8))
        cv2.copyTo(cv2.GaussianBlur(shiny, (0, 0), 0.3 + side_px * 0.035), rim * inside, part)


@dataclass
class Cottage(Thing):
    """A house whose hand side faces along its own x."""

    edition: Edition
    colour: Colour
    label: Piece | None = None

    def body(self) -> Array:
        style = self.edition.house
        length, across, wall, roof = style.size_mm
        box = list(product((-length / 2, length / 2), (-across / 2, across / 2), (0.0, wall)))
        return self.world(box + [(0.0, side * style.ridge * across / 2, wall + roof) for side in (-1, 1)])

    def draw(self, stage: Stage, number: int) -> Truth:
        style = self.edition.house
        length, across, wall, roof = style.size_mm
        x, y, top, eave = length / 2, across / 2, wall + roof, style.overhang_mm
        ridge, drop = style.ridge * (y + eave) + 0.01, eave * roof / x
        walls = style.walls or self.colour
        truth = Truth("house", self.label, hull(stage.camera.project(self.body())), self.ground_px(stage), number)
        truth.hand_way_px = self._way_px(stage, 1)
        facets = [
            ("end", [(x, y, wall), (-x, y, wall), (-x, y, 0), (x, y, 0)], walls),
            ("end", [(0, style.ridge * y, top), (-x, y, wall), (x, y, wall)], walls),
            ("wall", [(x, -y, wall), (x, y, wall), (x, y, 0), (x, -y, 0)], walls),
            (
                "roof",
                [
                    (0, -ridge, top),
                    (0, ridge, top),
                    (x + eave, y + eave, wall - drop),
                    (x + eave, -y - eave, wall - drop),
                ],
                self.colour,
            ),
        ]
        for (part, corners, colour), (side, name) in product(facets, [(1, "hand"), (-1, "foot")]):
            local = np.array(corners, float) * (side, side, 1)
            normal = self._facet(stage, local, colour, number)
            if normal is not None and part in style.prints_on:
                outline = self._print(stage, self.world(local), normal, name, number)
                if stage.faces_camera(self.world(local)[0], normal) > 0.22:
                    truth.prints.append((outline, self._way_px(stage, side)))
        if style.chimney:
            self._prism(stage, paint.oval(0, y * 0.75, 4, 4, 0.785, 4), top - 3, top + 6, self.colour, number)
        return truth

    def _way_px(self, stage: Stage, side: int) -> Array:
        way = stage.camera.project(self.world([(side, 0, 0)]))[0] - self.ground_px(stage)
        return way / np.linalg.norm(way)

    def _print(self, stage: Stage, facet: Array, normal: Array, name: str, number: int) -> Array:
        style = self.edition.house
        axes = np.array([facet[1] - facet[0], facet[3] - facet[0]])
        lengths = np.linalg.norm(axes, axis=1, keepdims=True)
        corners = facet.mean(0) + (UNIT_SQUARE - 0.5) @ (axes / lengths * 0.82 * lengths.min())
        to_px = stage.decal(style.print_art[name], corners, UNIT_SQUARE, stage.light.shade(normal), number)
        return mapped(to_px, style.print_outline[name])


@dataclass
class Clutter(Thing):
    """A mug, a pen, a brick or a pawn."""

    base: Array
    height_mm: float
    colour: Colour
    inside: Colour | None = None
    studs: bool = False

    def body(self) -> Array:
        return np.vstack([self.world(np.c_[self.base, np.full(len(self.base), z)]) for z in (0, self.height_mm)])

    def draw(self, stage: Stage, number: int) -> Truth:
        self._prism(stage, self.base, 0, self.height_mm, self.colour, number)
        if self.inside:
            brim = np.c_[self.base[::-1] * 0.88, np.full(len(self.base), self.height_mm)]
            self._facet(stage, brim, self.inside, number)
        if self.studs:
            for x, y in self.base / 2:
                radius = 0.28 * min(abs(x), abs(y)) + 1.5
                stud = paint.oval(x, y, radius, radius, corners=10)
                self._prism(stage, stud, self.height_mm, self.height_mm + 3, self.colour, number)
        return Truth("clutter", None, hull(stage.camera.project(self.body())), self.ground_px(stage), number)


def draw_all(stage: Stage, things: list[Thing]) -> list[Truth]:
    """Paint flat things, then shadows, then the rest from far to near. Truths come in the given order."""
    flat = [i for i, thing in enumerate(things) if isinstance(thing, Card) and thing.pile == 1 and not thing.lift_mm]
    solid = sorted(
        set(range(len(things))) - set(flat),
        key=lambda i: (
            not isinstance(things[i], Card),
            -float(np.linalg.norm(things[i].xy - stage.camera.position[:2])),
        ),
    )
    stage.shadow([things[i].body() for i in flat], softer=0.4)
    truths = {i: things[i].draw(stage, i + 1) for i in flat}
    stage.shadow([things[i].body() for i in solid])
    truths |= {i: things[i].draw(stage, i + 1) for i in solid}
    return [truths[i] for i in range(len(things))]
