"""An arm with jointed fingers, drawn in depth. It looks more like a real one than the flat arms of the games do."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import turned
from scripts.synth import paint
from scripts.synth.paint import Colour, clouds, pick
from scripts.synth.people import Arm, lay_body
from scripts.synth.stage import Stage

_FINGER_MM, _BONE_SHARES = (88, 96, 90, 72), (0.48, 0.29, 0.23)
_BENDS = {  # radians at a finger's first and second joint, least and most
    "flat": ((-0.1, 0.0), (0.3, 0.35)),
    "grab": ((0.1, 0.35), (0.8, 1.1)),
    "fist": ((0.7, 1.2), (1.4, 1.7)),
}
_PADS = 0.8  # of the way from a flat hand's knuckles to its nails, as `Arm.tip_mm` has it
_FAR_MM = 1e5


@dataclass(frozen=True)
class Bone:
    ends_mm: Array
    radii_mm: Array
    colour: Colour
    is_cloth: bool = False


@dataclass(frozen=True)
class JointedArm:
    bones: list[Bone]
    knuckles_mm: Array
    tip_mm: Array

    @classmethod
    def like(cls, rng: Generator, arm: Arm) -> JointedArm:
        """With the flat arm's owner, place and kind of pose."""
        person, fingers = arm.person, _fingers(rng, arm)
        local = _hand_bones(rng, arm, fingers)
        linear = _attitude(rng, arm) * person.size
        lowest = min((bone.ends_mm @ linear.T)[:, 2].min() for bone in local)
        knuckles = arm.knuckles_mm() - (0, 0, lowest)
        bones = [Bone(one.ends_mm @ linear.T + knuckles, one.radii_mm * person.size, one.colour) for one in local]
        between = (fingers[0][-1] + fingers[1][-1]) / 2
        tip = {"point": fingers[0][-1], "flat": _PADS * between}.get(arm.pose, between)
        return cls(bones + _arm_bones(rng, arm, linear @ (-78, 0, -4) + knuckles), knuckles, linear @ tip + knuckles)

    def bodies(self) -> list[Array]:
        """The convex parts that cast its shadow."""
        ring = np.c_[paint.oval(0, 0, 1, 1, corners=8), np.zeros(8)]
        return [(bone.ends_mm[:, None] + ring * bone.radii_mm[:, None, None]).reshape(-1, 3) for bone in self.bones]

    def draw(self, rng: Generator, stage: Stage, smear_px: Array) -> Array:
        """Paint it with no shadow, and give its mask."""
        depth, nearest = _depths(stage, self.bones)
        mask = cv2.blur((nearest >= 0).view(np.uint8) * 255, (2, 2))
        size = (mask.shape[1], mask.shape[0])
        colours = np.array([bone.colour for bone in self.bones], np.float32)[nearest]
        is_cloth = np.array([bone.is_cloth for bone in self.bones])[nearest]
        folds = clouds(rng, size, pick(rng, [(25, 15), (60, 8), (12, 50)])) * pick(rng, [0.04, 0.12, 0.35])
        blotches = clouds(rng, size, (24, 15)) * rng.uniform(0, 0.07) + clouds(rng, size, (130, 80)) * 0.02
        lit = _lit(rng, stage, depth, colours * (1 + np.where(is_cloth, folds, blotches))[..., None])
        body = cv2.blur(np.clip(lit * (nearest >= 0)[..., None], 0, 255).astype(np.uint8), (2, 2))
        return lay_body(stage, (slice(None), slice(None)), body, mask, smear_px)


def _fingers(rng: Generator, arm: Arm) -> list[Array]:
    """The four joints of each, from the index on. In the hand's frame x leads to the nails and y to the thumb."""
    shared, fan, fingers = rng.random(2), rng.uniform(-0.05, 0.2) * (arm.pose == "grab"), []
    for i, length in enumerate(_FINGER_MM):
        least, most = np.array(_BENDS[("fist" if i else "flat") if arm.pose == "point" else arm.pose])
        first, second = least + (most - least) * shared + fan * i + rng.normal(0, 0.09, 2)
        down, aside = np.cumsum([first, second, 0.6 * second]), arm.person.spread * (1.3 - i) + rng.normal(0, 0.04)
        ways = np.c_[np.cos(down) * np.cos(aside), np.cos(down) * np.sin(aside), -np.sin(down)]
        root = (2 - 3 * abs(i - 1), 28 - 19 * i, -2 * abs(i - 1))
        fingers.append(np.cumsum([root, *(ways * length * np.array(_BONE_SHARES)[:, None])], axis=0))
    return fingers


def _hand_bones(rng: Generator, arm: Arm, fingers: list[Array]) -> list[Bone]:
    skin, girth = arm.person.skin, arm.person.girth
    nail = pick(rng, [tuple(0.5 * np.add(skin, (175, 180, 225)))] * 2 + [(190, 200, 235), paint.any_colour(rng)])
    open_thumb = np.array([-55, 24, -10]) + np.r_[turned(0.4 + 2.4 * arm.person.spread) @ (78, 0), -4]
    closed_thumb = fingers[arm.pose == "point"][pick(rng, [2, 3])] + (-12, 16, -5)
    nail_at = open_thumb + (closed_thumb - open_thumb) * rng.uniform(*((0, 0.2) if arm.pose == "flat" else (0.3, 1)))
    thumb = np.linspace((-62, 16, -8), nail_at, 4) + np.outer((0, 1, 0.8, 0), (-2, rng.uniform(4, 13), 0))
    bones = [
        Bone(np.array([(-72, 0.5 * one[0, 1], -5), one[0] - (0, 0, 4)]), np.array([16, 13]), skin) for one in fingers
    ]
    for joints, radii in [
        *((one, np.linspace(10, 7, 4) * girth) for one in fingers),
        (thumb, np.array([17, 14, 10, 8])),
    ]:
        bones += [Bone(joints[i : i + 2], radii[i : i + 2], skin) for i in range(3)]
        last = np.linspace(joints[2], joints[3], 4)[2:] + np.array([0, 0, 0.5 * radii[3]])
        bones.append(Bone(last, np.full(2, 0.65 * radii[3]), nail))
    return bones


def _attitude(rng: Generator, arm: Arm) -> Array:
    """From the hand's frame to the table's. A hand that grips rolls onto its little finger."""
    reach = arm.contact_mm[:2] - arm.shoulder_mm[:2]
    heading, pitch, roll = np.eye(3), np.eye(3), np.eye(3)
    heading[:2, :2] = turned(np.arctan2(reach[1], reach[0]) + 1.5 * arm.wrist_turn)
    pitch[::2, ::2] = turned(-rng.uniform(*{"flat": (-0.05, 0.3), "point": (0, 0.45)}.get(arm.pose, (-0.3, 0.35))))
    roll[1:, 1:] = turned(rng.uniform(-0.15, 0.25 if arm.pose == "flat" else 0.9))
    return heading @ np.diag([1, arm.person.thumb_side, 1]) @ pitch @ roll


def _arm_bones(rng: Generator, arm: Arm, wrist: Array) -> list[Bone]:
    person, along = arm.person, arm.shoulder_mm - wrist
    cuff, length = pick(rng, [rng.uniform(-15, 30), person.sleeve_from_mm - 60]), float(np.linalg.norm(along))

    def limb(stops_mm: Array, loose: float, colour: Colour, is_cloth: bool) -> list[Bone]:
        radii = (np.interp(stops_mm, (0, 200, 700), (23, 36, 46)) + loose) * person.size * person.girth
        points = wrist + np.outer(stops_mm / length, along)
        return [Bone(points[[a, b]], radii[[a, b]], colour, is_cloth) for a, b in pairwise(range(len(points)))]

    bones = limb(np.array([5, 200, max(length, 300)]), 0, person.skin, False)
    if cuff < length / 2:
        bones += limb(np.linspace(cuff + 30, length, 3), rng.uniform(3, 14), person.sleeve, True)
    if rng.random() < 0.12:  # a watch or a bracelet
        bones += limb(np.array([14, 15]), 2.5, paint.any_colour(rng), True)
    return bones


def _depths(stage: Stage, bones: list[Bone]) -> tuple[Array, Array]:
    """For each pixel, how far the arm is from the camera, and which bone is seen; -1 for none."""
    camera = stage.camera
    depth, nearest = np.full(stage.owner.shape, _FAR_MM, np.float32), np.full(stage.owner.shape, -1)
    for number, bone in enumerate(bones):
        start, end = ends = camera.project(bone.ends_mm)
        away = np.maximum((camera.position - bone.ends_mm) @ camera.position / camera.distance_mm, 150)
        radii = bone.radii_mm * camera.focal_px / away
        if (area := stage.window(ends, int(radii.max()) + 2)) is None:
            continue
        y, x = (np.float32(axis - origin) for axis, origin in zip(np.ogrid[area], start[::-1], strict=True))
        across, down = (end - start).astype(np.float32)
        share = np.clip((x * across + y * down) / (across**2 + down**2 + 1e-6), 0, 1)
        radius, distance = (np.float32(pair[0]) + np.float32(pair[1] - pair[0]) * share for pair in (radii, away))
        bulge = radius**2 - (x - share * across) ** 2 - (y - share * down) ** 2
        surface = distance * (1 - np.sqrt(np.abs(bulge)) / np.float32(camera.focal_px))
        is_nearer = (bulge > 0) & (surface < depth[area])
        depth[area][is_nearer], nearest[area][is_nearer] = surface[is_nearer], number
    return depth, nearest


def _lit(rng: Generator, stage: Stage, depth: Array, colours: Array) -> Array:
    """A lamp with its sheen, dark creases, and the table's colour on whatever turns away from the camera."""
    px_per_mm, inside = stage.camera.focal_px / stage.camera.distance_mm, (depth < _FAR_MM).astype(np.float32)
    filled = np.where(inside, depth, cv2.erode(depth, np.ones((3, 3), np.uint8)) + 12).clip(max=4000)
    weights = [cv2.GaussianBlur(inside, (0, 0), mm * px_per_mm) + 1e-4 for mm in (3, 7)]
    smooth, wide = (
        cv2.GaussianBlur(depth * inside, (0, 0), mm * px_per_mm) / weight
        for mm, weight in zip((3, 7), weights, strict=True)
    )
    surface = smooth + rng.uniform(0.1, 0.6) * (filled - smooth).clip(-15, 15)
    down, across = (slope.clip(-3, 3) for slope in np.gradient(surface * np.float32(px_per_mm)))
    facing = 1 / np.sqrt(1 + down**2 + across**2)
    lamp = rng.normal(0, 0.6, 2).astype(np.float32)
    direct = ((1 + lamp[0] * across + lamp[1] * down) * facing / np.float32(np.hypot(1, np.hypot(*lamp)))).clip(0, 1)
    hardness, crease = rng.uniform(0.2, 0.75), 1 - rng.uniform(0.02, 0.07) * (filled - wide).clip(0, 9)
    light = (1.1 - hardness + hardness * direct) * crease
    table = np.array(cv2.mean(stage.picture)[:3], np.float32) + 30
    bounce = 1 + (rng.uniform(0, 0.5) * (1.2 - facing))[..., None] * (table / table.mean() - 1)
    return colours * bounce * light[..., None] + (rng.uniform(0, 45) * direct**12)[..., None]
