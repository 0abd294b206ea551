"""Arms that are quick to draw: each is rendered once from above, then laid into the picture at any place and height."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import turned
from scripts.synth import paint
from scripts.synth.jointed import JointedArm
from scripts.synth.paint import pick
from scripts.synth.people import Arm, Person, draw_body, smeared
from scripts.synth.stage import Camera, Light, Stage

DOWN_MM = 12.0  # the height of a hand that lies on the table
PALM_MM = 80.0  # across, for a person of size 1
_SPAN_MM = (-760.0, 140.0, 130.0)  # a sprite's ends along the arm, from the knuckles, and half its width
_WRIST_MM = -80.0
_SHADOW_SHRINK = 3


@dataclass(frozen=True)
class Lamp:
    towards: Array  # unit vector to the lamp
    shadow: float  # the share of light that its shadow takes
    width: float  # in radians; a shadow's edge softens by this much of the height that casts it

    def light(self, height_mm: float, px_per_mm: float) -> Light:
        return Light(self.towards, self.shadow, (1.5 + self.width * height_mm) * px_per_mm)


def any_lamps(rng: Generator, main: Light) -> list[Lamp]:
    """The lamp that lights the pieces, and up to two more. In some rooms there is hardly a shadow."""
    count, strength = pick(rng, [1, 1, 1, 2, 2, 3]), pick(rng, [0.15, 0.5, 1, 1, 1.3])
    others = np.c_[rng.normal(0, 0.5, (count - 1, 2)), np.ones(count - 1)]
    ways = [main.towards, *(others / np.linalg.norm(others, axis=1, keepdims=True))]
    return [Lamp(way, strength * main.shadow / count**0.7, np.exp(rng.uniform(-3.5, -1))) for way in ways]


@dataclass(frozen=True)
class Sprite:
    pixels: Array  # colour, already multiplied by the fourth channel, which is its cover
    px_per_mm: float
    tip_mm: Array  # from the knuckles; x leads away from the shoulder


@lru_cache(64)
def sprite_of(person: Person, pose: str, px_per_mm: float) -> Sprite:
    back, front, half = _SPAN_MM
    size = (round((front - back) * px_per_mm), round(2 * half * px_per_mm))
    camera = Camera(size, 3000, 3000 * px_per_mm, shift_px=(-(front + back) / 2 * px_per_mm, 0))
    stage = Stage(camera, Light(np.array([0, 0, 1.0]), 0, 1), np.zeros((*size[::-1], 3), np.uint8))
    arm = Arm(person, np.array([0, 0, DOWN_MM]), np.array([-900, 0, DOWN_MM]), pose)
    shift = arm.knuckles_mm() * (1, 1, 0)
    arm = replace(arm, contact_mm=arm.contact_mm - shift, shoulder_mm=arm.shoulder_mm - shift)
    rng = np.random.default_rng(person.seed)
    if person.seed % 4:
        jointed = JointedArm.like(rng, arm)
        cover, tip = jointed.draw(rng, stage, np.zeros(2)), jointed.tip_mm
    else:
        cover, tip = draw_body(stage, arm.parts(), person.seed), arm.tip_mm()
    grain = 1 + rng.uniform(0, 0.05) * paint.clouds(rng, size, (130, 40))
    return Sprite(
        np.dstack([(stage.picture * grain[..., None]).clip(0, 255).astype(np.uint8), cover]), px_per_mm, tip[:2]
    )


@dataclass(frozen=True)
class Puppet:
    person: Person
    pose: str
    knuckles_mm: Array
    heading: float  # from the shoulder to the hand
    wrist_turn: float = 0.0
    rise: float = 0.15  # of the forearm, per length

    def tip_mm(self, sprite: Sprite) -> Array:
        return self.knuckles_mm + np.r_[turned(self.heading + self.wrist_turn) @ sprite.tip_mm, 0]

    def elbow_mm(self) -> Array:
        return self.knuckles_mm + 250 * np.array([-np.cos(self.heading), -np.sin(self.heading), self.rise])

    def parts(self) -> list[tuple[float, float, Array]]:
        """Forearm and hand: where each starts and ends along the sprite, and its corners above the table."""
        back, front, half = _SPAN_MM
        wrist = self.knuckles_mm + np.r_[turned(self.heading + self.wrist_turn) @ (_WRIST_MM, 0), 0]
        parts = []
        for start, end, turn, rise in ((back, _WRIST_MM + 6, 0, self.rise), (_WRIST_MM - 6, front, self.wrist_turn, 0)):
            flat = np.array([(start, half), (end, half), (end, -half), (start, -half)]) - (_WRIST_MM, 0)
            parts.append((start, end, wrist + np.c_[flat @ turned(self.heading + turn).T, -rise * flat[:, 0]]))
        return parts


class Layer:
    """People and their shadows, to be laid over a picture of the table. It may be smaller than that picture."""

    def __init__(self, camera: Camera, lamps: list[Lamp]) -> None:
        self.camera, self._lamps = camera, lamps
        self.px_per_mm = camera.focal_px / camera.distance_mm
        self._colour: Array = np.zeros((*camera.size_wh[::-1], 3), np.uint8)
        self._through: Array = np.full(camera.size_wh[::-1], 255, np.uint8)  # how much of the table still shows

    def sprite(self, puppet: Puppet) -> Sprite:
        return sprite_of(puppet.person, puppet.pose, round(1.3 * self.px_per_mm + 0.05, 1))

    def add(self, puppet: Puppet, smear_px: Array) -> Array:
        """Draws it over all that is there, and gives its cover."""
        sprite, parts = self.sprite(puppet), puppet.parts()
        cover, shadows = np.ascontiguousarray(sprite.pixels[..., 3]), []
        for lamp in self._lamps:
            light = lamp.light(puppet.knuckles_mm[2], self.px_per_mm / _SHADOW_SHRINK)
            cast = [(start, end, light.cast(corners)) for start, end, corners in parts]
            shape = cv2.GaussianBlur(self._laid(cover, sprite, cast, _SHADOW_SHRINK), (0, 0), light.softness_px)
            shadows.append(1 - shape * np.float32(lamp.shadow / 255))
        lit = cv2.resize(cv2.convertScaleAbs(np.prod(shadows, 0), alpha=255), self.camera.size_wh)
        body = self._laid(sprite.pixels, sprite, parts, 1)
        left, top, width, height = cv2.boundingRect(cv2.extractChannel(body, 3))
        if width and (reach := int(np.hypot(*smear_px) / 2)):
            area = np.s_[max(0, top - reach) : top + height + reach, max(0, left - reach) : left + width + reach]
            body[area] = smeared(body[area], smear_px)
        self.cover_with(cv2.cvtColor(body, cv2.COLOR_BGRA2BGR), cover := cv2.extractChannel(body, 3), lit)
        return cover

    def cover_with(self, colour: Array, cover: Array, lit: Array | None = None) -> None:
        through: Array = 255 - cover if lit is None else cv2.multiply(lit, 255 - cover, scale=1 / 255)
        self._through = cv2.multiply(self._through, through, scale=1 / 255)
        self._colour = cv2.add(_dimmed(self._colour, through), colour)

    def over(self, picture: Array) -> Array:
        colour, through = (cv2.resize(plane, picture.shape[1::-1]) for plane in (self._colour, self._through))
        return cv2.add(_dimmed(picture, through), colour)

    def _laid(self, pixels: Array, sprite: Sprite, parts: list[tuple[float, float, Array]], shrink: int) -> Array:
        size, laid = (self.camera.size_wh[0] // shrink, self.camera.size_wh[1] // shrink), []
        for start, end, corners in parts:
            left, right = (round((x - _SPAN_MM[0]) * sprite.px_per_mm) for x in (start, end))
            source = np.array([(0, 0), (right - left, 0), (right - left, len(pixels)), (0, len(pixels))], np.float32)
            # The far end may lie behind the camera, so the map is taken from the stretch beside the wrist.
            near = np.array([0.75, 1, 1, 0.75])[:, None]
            source, corners = (a[[0, 0, 3, 3]] + near * (a[[1, 1, 2, 2]] - a[[0, 0, 3, 3]]) for a in (source, corners))
            target = (self.camera.project(corners) + 0.5) * np.divide(size, self.camera.size_wh) - 0.5
            warp = cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))
            laid.append(cv2.warpPerspective(pixels[:, left:right], warp, size))
        return np.asarray(cv2.max(*laid))


def _dimmed(picture: Array, through: Array) -> Array:
    return cv2.multiply(picture, cv2.cvtColor(through, cv2.COLOR_GRAY2BGR), scale=1 / 255)
