"""A pinhole camera and a painter for flat faces. The table is z = 0, in millimetres, with z up."""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.outline import turned
from referee.imaging.pyramid import mapped
from scripts.synth.paint import Colour, hull

UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


@dataclass
class Camera:
    size_wh: tuple[int, int]
    distance_mm: float
    focal_px: float
    tilt: float = 0.0
    roll: float = 0.0
    shift_px: tuple[float, float] = (0.0, 0.0)

    @property
    def position(self) -> Array:
        return self.distance_mm * np.array([0, -np.sin(self.tilt), np.cos(self.tilt)])

    @property
    def _axes(self) -> Array:
        """Right, down and ahead."""
        sin, cos = np.sin(self.tilt), np.cos(self.tilt)
        return np.array([[1, 0, 0], [0, -cos, -sin], [0, sin, -cos]])

    def rays(self, points_px: Array) -> Array:
        """Unit vectors from the camera."""
        flat = (points_px - np.array(self.size_wh) / 2 - self.shift_px) @ turned(self.roll) / self.focal_px
        ways = np.c_[flat, np.ones(len(flat))] @ self._axes
        return ways / np.linalg.norm(ways, axis=1, keepdims=True)

    def project(self, points_mm: Array) -> Array:
        seen = (points_mm - self.position) @ self._axes.T
        flat = self.focal_px * seen[..., :2] / np.maximum(seen[..., 2:], 0.1 * self.distance_mm)
        return flat @ turned(self.roll).T + np.array(self.size_wh) / 2 + self.shift_px


@dataclass
class Light:
    towards: Array  # unit vector to the lamp
    shadow: float  # the share of light that a shadow takes
    softness_px: float
    bounce: float = 0.85  # how bright a wall is beside the table, where the lamp reaches neither

    def shade(self, normal: Array) -> float:
        lit = max(0.0, float(normal @ self.towards)) / self.towards[2]
        return min(1.15, (1 - self.shadow) * (self.bounce + (1 - self.bounce) * normal[2]) + self.shadow * lit)

    def cast(self, points_mm: Array) -> Array:
        return points_mm - np.outer(points_mm[:, 2] / self.towards[2], self.towards)


@dataclass
class Stage:
    camera: Camera
    light: Light
    picture: Array
    owner: Array = field(init=False)  # per pixel, the number of the thing seen there

    def __post_init__(self) -> None:
        self.owner = np.zeros(self.picture.shape[:2], np.uint8)

    @classmethod
    def on(cls, surface: Array, span_mm: float, turn: float, camera: Camera, light: Light) -> Stage:
        near = ((UNIT_SQUARE - 0.5) * 100) @ turned(turn).T
        source = ((UNIT_SQUARE - 0.5) * 100 / span_mm + 0.5) * len(surface)
        seen = camera.project(np.c_[near, np.zeros(4)])
        warp = cv2.getPerspectiveTransform(source.astype(np.float32), seen.astype(np.float32))
        return cls(camera, light, cv2.warpPerspective(surface, warp, camera.size_wh, borderMode=cv2.BORDER_REFLECT))

    def faces_camera(self, point_mm: Array, normal: Array) -> float:
        view = self.camera.position - point_mm
        return float(view @ normal / np.linalg.norm(view))

    def fill(self, outline_px: Array, colour: Colour | Array, number: int) -> None:
        fixed = [np.round(outline_px * 16).astype(np.int32)]
        cv2.fillPoly(self.picture, fixed, tuple(map(float, colour)), cv2.LINE_AA, 4)
        cv2.fillPoly(self.owner, fixed, (number,), cv2.LINE_8, 4)

    def decal(self, art: Array, corners_mm: Array, outline: Array, shade: float, number: int) -> Array:
        """Paint the art, cut to its outline, between four corners. Gives the map from art to pixels."""
        corners = self.camera.project(corners_mm).astype(np.float32)
        to_px = cv2.getPerspectiveTransform(UNIT_SQUARE, corners)
        area = self.window(corners, 2)
        if area is None:
            return to_px
        rows, columns = area
        size = (columns.stop - columns.start, rows.stop - rows.start)
        while len(art) > 3.5 * max(size) and len(art) > 16:
            art = cv2.resize(art, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        # Drawn at twice the size and shrunk, as a sensor would average it.
        to_fine = np.array([[2, 0, 0.5 - 2 * columns.start], [0, 2, 0.5 - 2 * rows.start], [0, 0, 1]]) @ to_px
        height, width = art.shape[:2]
        from_art = np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])
        fine_size = (2 * size[0], 2 * size[1])
        fine = cv2.warpPerspective(art, to_fine @ from_art, fine_size, borderMode=cv2.BORDER_REPLICATE)
        cut = np.zeros(fine.shape[:2], np.uint8)
        cv2.fillPoly(cut, [np.round(mapped(to_fine, outline) * 16).astype(np.int32)], (255,), cv2.LINE_8, 4)
        if fine.shape[2] == 4:
            cut, fine = np.minimum(cut, fine[..., 3]), cv2.cvtColor(fine, cv2.COLOR_BGRA2BGR)
        alpha = cv2.resize(cut, size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
        layer = cv2.convertScaleAbs(cv2.resize(fine, size, interpolation=cv2.INTER_AREA), alpha=shade)
        self.picture[area] = cv2.blendLinear(layer, self.picture[area], alpha, 1 - alpha)
        self.owner[area][alpha > 0.5] = number
        return to_px

    def shadow(self, bodies_mm: list[Array], softer: float = 1.0) -> None:
        """Darken what lies in the shadow of these convex bodies."""
        if not bodies_mm:
            return
        outlines = [hull(self.camera.project(self.light.cast(body))) for body in bodies_mm]
        sigma = self.light.softness_px * softer
        area = self.window(np.vstack(outlines), int(3 * sigma) + 2)
        if area is None:
            return
        part = self.picture[area]
        shrink = max(1.0, sigma / 1.5)
        mask = np.zeros((int(part.shape[0] / shrink) + 1, int(part.shape[1] / shrink) + 1), np.uint8)
        scale = np.divide(mask.shape[::-1], part.shape[1::-1])
        for outline in outlines:
            local = (outline - (area[1].start, area[0].start)) * scale
            cv2.fillPoly(mask, [(local * 16).astype(np.int32)], (255 * self.light.shadow,), cv2.LINE_AA, 4)
        soft = cv2.resize(cv2.GaussianBlur(mask, (0, 0), sigma / shrink), part.shape[1::-1])
        self.picture[area] = cv2.multiply(part, cv2.cvtColor(255 - soft, cv2.COLOR_GRAY2BGR), scale=1 / 255)

    def window(self, points_px: Array, margin: int) -> tuple[slice, slice] | None:
        left, top = np.maximum(points_px.min(0).astype(int) - margin, 0)
        right, bottom = np.minimum(points_px.max(0).astype(int) + margin + 1, self.camera.size_wh)
        return (slice(top, bottom), slice(left, right)) if right > left + 1 and bottom > top + 1 else None
