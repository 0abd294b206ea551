"""Arms, hands and heads over the table."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import turned
from scripts.synth import paint
from scripts.synth.paint import Colour, capsule, pick
from scripts.synth.stage import Stage

PERSON = 255  # a person's number in Stage.owner
POSES = {  # how far the thumb and each finger are stretched out
    "flat": (1.0, 1.0, 1.0, 1.0, 1.0),
    "point": (0.4, 1.0, 0.15, 0.15, 0.15),
    "grab": (0.8, 0.5, 0.5, 0.45, 0.4),
    "fist": (0.5, 0.2, 0.2, 0.2, 0.2),
}


@dataclass(frozen=True)
class Person:
    skin: Colour
    sleeve: Colour
    sleeve_from_mm: float
    size: float
    spread: float
    girth: float
    thumb_side: int
    seed: int

    @classmethod
    def invent(cls, rng: Generator) -> Person:
        value = rng.uniform(0.22, 1)
        skin = paint.hsv(rng.normal(0.045, 0.03), rng.uniform(0.4, 0.75) - 0.3 * value**2, value)
        return cls(
            skin,
            paint.any_colour(rng),
            pick(rng, [rng.uniform(85, 200), 2000]),
            rng.uniform(0.7, 1.1),
            rng.uniform(0.0, 0.28),
            rng.uniform(0.85, 1.25),
            pick(rng, [-1, 1]),
            int(rng.integers(1 << 30)),
        )


@dataclass
class Arm:
    person: Person
    contact_mm: Array  # the knuckles, or the tip of a pointing finger
    shoulder_mm: Array
    pose: str = "flat"
    wrist_turn: float = 0.0
    press: float = 0.0  # a flat hand aims with the point this share of the way from its knuckles to its nails

    def _placed(self, local: Array) -> Array:
        """From the hand's frame (x towards the fingertips, from the knuckles) to the table's."""
        reach = self.contact_mm[:2] - self.shoulder_mm[:2]
        turn = turned(np.arctan2(reach[1], reach[0]) + self.wrist_turn)
        origin = (80, 27) if self.pose == "point" else (95 * self.press, 0)
        flat = (local - origin) * (1, self.person.thumb_side) * self.person.size
        return np.c_[flat @ turn.T + self.contact_mm[:2], np.full(len(local), self.contact_mm[2])]

    def knuckles_mm(self) -> Array:
        return self._placed(np.zeros((1, 2)))[0]

    def tip_mm(self) -> Array:
        if self.pose == "point":
            return self.contact_mm
        return self._placed(np.array([[75 * POSES[self.pose][2], 0.0]]))[0]

    def parts(self) -> list[tuple[Array, Colour]]:
        """Convex parts in drawing order."""
        person, reach = self.person, POSES[self.pose]
        bones = [capsule(np.array([-16.0, y]), np.array([-66.0, y * 0.4]), 21, 21) for y in (-18, 0, 18)]
        thumb = np.array([-55.0, 24])
        angle = 0.45 + 2 * person.spread
        bones.append(capsule(thumb, thumb + 72 * reach[0] * np.array([np.cos(angle), np.sin(angle)]), 15, 9))
        nails = []
        for i, length in enumerate((82, 90, 84, 66)):
            root = np.array([-2.0, 28 - 19 * i])
            angle = 0 if self.pose == "point" else person.spread * (1.3 - i)
            tip = root + length * reach[i + 1] * np.array([np.cos(angle), np.sin(angle)])
            bones.append(capsule(root, tip, 10 * person.girth, 7.5 * person.girth))
            if reach[i + 1] == 1 and person.seed % 2:
                nails.append(paint.oval(tip[0] - 2, tip[1], 6.5, 5, angle, 10))
        parts = [(self._placed(bone), person.skin) for bone in bones]
        parts += [(self._placed(nail), (175, 180, 225)) for nail in nails]
        wrist = self._placed(np.array([[-75.0, 0]]))[0]
        parts.append((self._limb(wrist, 0, 25), person.skin))
        if person.sleeve_from_mm < 1000:
            parts.append((self._limb(wrist, person.sleeve_from_mm - 60, 33), person.sleeve))
        return parts

    def _limb(self, wrist: Array, start_mm: float, radius: float) -> Array:
        along = self.shoulder_mm - wrist
        start = wrist + along * min(0.9, start_mm / float(np.linalg.norm(along)))
        radius *= self.person.size * self.person.girth
        ends = [(start, radius), (self.shoulder_mm, radius * 1.7)]
        return np.vstack([np.c_[paint.oval(at[0], at[1], r, r, corners=14), np.full(14, at[2])] for at, r in ends])


def head(centre_mm: Array, hair: Colour) -> list[tuple[Array, Colour]]:
    return [(np.c_[paint.oval(centre_mm[0], centre_mm[1], 75, 88), np.full(24, centre_mm[2])], hair)]


def draw_body(stage: Stage, parts: list[tuple[Array, Colour]], seed: int, smear_px: Array | None = None) -> Array:
    """Paint parts as one rounded body with its shadow, and give its mask."""
    stage.shadow([points for points, _ in parts], softer=2.5)
    outlines = [paint.hull(stage.camera.project(points)) for points, _ in parts]
    smear = np.zeros(2) if smear_px is None else np.clip(smear_px, -60, 60)
    area = stage.window(np.vstack(outlines), 4 + int(np.abs(smear).max()))
    if area is None:
        return np.zeros_like(stage.owner)
    mask = np.zeros_like(stage.owner[area])
    layer = np.zeros((*mask.shape, 3), np.uint8)
    for outline, (_, colour) in zip(outlines, parts, strict=True):
        fixed = [((outline - (area[1].start, area[0].start)) * 16).astype(np.int32)]
        cv2.fillPoly(mask, fixed, (255,), cv2.LINE_AA, 4)
        cv2.fillPoly(layer, fixed, colour, cv2.LINE_AA, 4)
    px_per_mm = stage.camera.focal_px / stage.camera.distance_mm
    body = cv2.multiply(layer, cv2.cvtColor(_shading(mask, px_per_mm, seed), cv2.COLOR_GRAY2BGR), scale=1 / 200)
    return lay_body(stage, area, body, mask, smear)


def lay_body(stage: Stage, area: tuple[slice, slice], body: Array, mask: Array, smear_px: Array) -> Array:
    """`body` is black outside its mask. Gives the mask in the whole picture."""
    if np.linalg.norm(smear_px) > 2:
        body, mask = smeared(body, smear_px), smeared(mask, smear_px)
    behind = cv2.multiply(stage.picture[area], cv2.cvtColor(255 - mask, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    stage.picture[area] = cv2.add(behind, body)
    stage.owner[area][mask > 127] = PERSON
    whole = np.zeros_like(stage.owner)
    whole[area] = mask
    return whole


def _shading(mask: Array, px_per_mm: float, seed: int) -> Array:
    """200 is full light. Edges are darker, one side is lit, and skin and cloth are uneven."""
    rng = np.random.default_rng(seed)
    shrink = max(1.0, px_per_mm * 1.5)
    small = cv2.resize(mask, (int(mask.shape[1] / shrink) + 2, int(mask.shape[0] / shrink) + 2))
    soft = cv2.GaussianBlur(small.astype(np.float32) / 255, (0, 0), 9 * px_per_mm / shrink)
    down, across = (slope * 18 * px_per_mm / shrink for slope in np.gradient(soft))
    light = 1 + rng.uniform(0.2, 0.8) * (soft - 0.9) + rng.normal(0, 0.22) * down + rng.normal(0, 0.22) * across
    size = (small.shape[1], small.shape[0])
    light += rng.uniform(0, 0.12) * paint.clouds(rng, size, (5, 5))
    light += rng.uniform(0, 0.07) * paint.clouds(rng, size, (30, 30))
    return cv2.resize(cv2.convertScaleAbs(np.maximum(light, 0.2), alpha=200), mask.shape[::-1])


def smeared(layer: Array, smear_px: Array) -> Array:
    """Motion blur, by averaging with shifted copies of halving reach."""
    for share in (0.25, 0.125, 0.0625):
        shifts = [np.c_[np.eye(2), side * share * smear_px] for side in (-1, 1)]
        a, b = (cv2.warpAffine(layer, m, layer.shape[1::-1], borderMode=cv2.BORDER_REPLICATE) for m in shifts)
        layer = cv2.addWeighted(a, 0.5, b, 0.5, 0)
    return layer
