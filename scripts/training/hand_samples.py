"""Training frames with arms, each with a background in which pieces, light and shadows have changed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.pyramid import mapped
from referee.vision.hands.arms import evidence
from scripts.synth import layout, paint, people
from scripts.synth.edition import Edition, invent
from scripts.synth.film import Film
from scripts.synth.jointed import JointedArm
from scripts.synth.paint import pick
from scripts.synth.stage import UNIT_SQUARE, Camera, Stage
from scripts.synth.stock import Stock
from scripts.synth.things import draw_all
from scripts.training.samples import any_arm, any_things

_FRAME_WH, _DRAWN_WH = (320, 192), (400, 240)
_SHRINK = _FRAME_WH[0] / _DRAWN_WH[0]
_JOINTED_SHARE, _PALM_MM = 0.6, 80
_FARTHEST = 1.2  # from the picture's middle, in distances of the camera; a steep view looks on to the horizon


@dataclass
class HandsPair:
    evidence: Array
    mask: Array
    hands: (
        Array  # rows of x, y for knuckles, tip and the way to the shoulder, then 1 if it points, and the palm's width
    )


def render_hands(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    editions = [invent(rng, stock, wild=i % 3 > 0) for i in range(20)]
    return {"hands": [pair for _ in range(160) for pair in _pairs_at_one_table(rng, stock, editions, 5)]}


def _pairs_at_one_table(rng: Generator, stock: Stock, editions: list[Edition], count: int) -> list[HandsPair]:
    things, size = any_things(rng, editions)[0], _DRAWN_WH
    width_mm, distance_mm = pick(rng, [rng.uniform(650, 1400)] * 3 + [rng.uniform(260, 700)]), rng.uniform(600, 1100)
    tilt = np.radians(pick(rng, [rng.uniform(0, 35), rng.uniform(30, 58)]))
    camera = Camera(size, distance_mm, size[0] * distance_mm / width_mm, tilt, rng.normal(0, 0.07))
    felt = paint.hsv(rng.random(), rng.uniform(0.7, 1), rng.uniform(0.3, 0.9)) if rng.random() < 0.15 else None
    bare = layout.empty_stage(rng, stock, camera, plain=bool(felt) or rng.random() < 0.2, like=felt)
    tables = [Stage(camera, bare.light, bare.picture.copy()) for _ in range(2)]
    for table in tables:
        draw_all(table, [thing for thing in things if rng.random() < 0.95])
    film = Film.invent(rng, size, rng.random())
    pairs = []
    for _ in range(count):
        now, before = (Stage(camera, bare.light, pick(rng, tables).picture.copy()) for _ in range(2))
        mask = _add_sitter(rng, now, before) if rng.random() < 0.35 else np.zeros_like(now.owner)
        arms, hands = _add_people(rng, now, pick(rng, [0, 1, 1, 1, 1, 2, 2]))
        _add_people(rng, before, int(rng.random() < 0.06))
        relit = Film.invent(rng, size, rng.random()) if rng.random() < 0.1 else film
        shift = np.c_[np.eye(2), rng.normal(0, pick(rng, [0.03] * 6 + [0.3, 0.3, 0.8]), 2)]
        old = cv2.warpAffine(relit.expose(before.picture), shift, size, borderMode=cv2.BORDER_REFLECT)
        exposure = np.exp(rng.normal(0, 0.06) + rng.normal(0, 0.03, 3))
        layers = (
            film.grainy(rng, film.expose(now.picture)),
            cv2.transform(old, np.diag(exposure)),
            cv2.max(mask, arms),
        )
        frame, background, mask = (cv2.resize(layer, _FRAME_WH, interpolation=cv2.INTER_AREA) for layer in layers)
        hands[:, :4], hands[:, 7] = (hands[:, :4] + 0.5) * _SHRINK - 0.5, hands[:, 7] * _SHRINK
        pairs.append(HandsPair(evidence(frame, background), mask, hands))
    return pairs


def _on_table(camera: Camera, share_of_picture: Array) -> Array:
    square = UNIT_SQUARE * 100
    to_table = cv2.getPerspectiveTransform(camera.project(np.c_[square, np.zeros(4)]).astype(np.float32), square)
    reach = _FARTHEST * camera.distance_mm
    return np.clip(mapped(to_table, share_of_picture * camera.size_wh)[0], -reach, reach)


def _arm_in_view(rng: Generator, camera: Camera) -> people.Arm:
    """Anywhere in the picture. Most come from the nearer side, so that at its edge only their fingers may show."""
    spot = _on_table(camera, rng.uniform(0, 1, 2) if rng.random() < 0.6 else rng.uniform(0.15, 0.85, 2))
    arm = any_arm(rng, np.full(2, 0.5 * camera.size_wh[0] * camera.distance_mm / camera.focal_px))
    if rng.random() < 0.6 and (arm.shoulder_mm - arm.contact_mm)[:2] @ spot < 0:
        arm.shoulder_mm[:2] = 2 * arm.contact_mm[:2] - arm.shoulder_mm[:2]
    shift = np.r_[spot - arm.contact_mm[:2], 0]
    arm.contact_mm, arm.shoulder_mm, arm.press = arm.contact_mm + shift, arm.shoulder_mm + shift, rng.uniform(0, 0.7)
    arm.person.size *= rng.uniform(1, 1.15)
    return arm


def _add_sitter(rng: Generator, now: Stage, before: Stage) -> Array:
    """A chest, knees or an elbow at the picture's edge, which may have been there a little differently before."""
    way = rng.normal(0, 1, 2)
    spot = _on_table(now.camera, 0.5 + way / np.abs(way).max() * rng.uniform(0.48, 0.66))
    colour, seed = pick(rng, [paint.dark(rng), paint.any_colour(rng)]), int(rng.integers(1 << 30))
    chest = [paint.oval(1.15 * spot[0], 1.15 * spot[1], 100, rng.uniform(130, 230), np.arctan2(spot[1], spot[0]))]
    lumps = [
        paint.capsule(at, at * 1.8 + rng.normal(0, 120, 2), rng.uniform(20, 60), 70)
        for at in spot + rng.normal(0, 70, (rng.integers(1, 4), 2))
    ]
    parts = [np.c_[outline, np.full(len(outline), 20)] for outline in pick(rng, [chest, lumps, lumps])]
    if rng.random() < 0.6:
        people.draw_body(before, [(part + np.r_[rng.normal(0, 30, 2), 0], colour) for part in parts], seed)
    return people.draw_body(now, [(part, colour) for part in parts], seed)


def _add_people(rng: Generator, stage: Stage, count: int) -> tuple[Array, Array]:
    mask, rows, camera = np.zeros_like(stage.owner), [], stage.camera
    if rng.random() < 0.35:
        stage.shadow([points for points, _ in _arm_in_view(rng, camera).parts()], softer=rng.uniform(1, 5))
    arms = [_arm_in_view(rng, camera) for _ in range(count)]
    if count > 1 and rng.random() < 0.4:
        shift = arms[0].contact_mm - arms[1].contact_mm + np.r_[rng.normal(0, 35, 2), 12]
        arms[1].contact_mm, arms[1].shoulder_mm = arms[1].contact_mm + shift, arms[1].shoulder_mm + shift * (1, 1, 0)
    table = np.array(cv2.mean(stage.picture)[:3])
    for arm in arms:
        if rng.random() < 0.12:  # skin on wood
            arm.person.skin = tuple(table * rng.uniform(0.7, 1.15) + rng.normal(0, 8, 3))
        smear = rng.normal(0, pick(rng, [0, 0, 4, 10]), 2)
        if rng.random() < _JOINTED_SHARE:
            jointed = JointedArm.like(rng, arm)
            body, knuckles, tip = jointed.draw(rng, stage, smear), jointed.knuckles_mm, jointed.tip_mm
        else:
            body = people.draw_body(stage, arm.parts(), arm.person.seed, smear)
            knuckles, tip = arm.knuckles_mm(), arm.tip_mm()
        contact, tip, towards = camera.project(np.array([knuckles, tip, knuckles + 0.1 * (arm.shoulder_mm - knuckles)]))
        way = (towards - contact) / np.linalg.norm(towards - contact)
        palm_px = abs(camera.project(knuckles + np.array([_PALM_MM * arm.person.size, 0, 0])) - contact)[0]
        rows.append([*contact, *tip, *way, arm.pose == "point", palm_px])
        mask = np.maximum(mask, body)
    if rng.random() < 0.15:
        height = rng.uniform(0.15, 0.3)
        below = np.r_[
            _on_table(
                camera, pick(rng, [(rng.random(), 0), (rng.random(), 1), (0, 0.5), (1, 0.5)]) + rng.normal(0, 0.1, 2)
            ),
            0,
        ]
        hair = paint.hsv(0.08, rng.uniform(0.2, 0.7), rng.uniform(0.08, 0.7))
        head = people.head(below + height * (camera.position - below), hair)
        mask = np.maximum(mask, people.draw_body(stage, head, int(rng.integers(1 << 30))))
    return mask, np.array(rows, np.float32).reshape(-1, 8)
