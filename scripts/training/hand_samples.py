"""Training frames with arms, each with a background in which pieces, light and shadows have changed."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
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
from scripts.synth.play.puppet import DOWN_MM, PALM_MM, Lamp, Layer, Puppet, any_lamps
from scripts.synth.stage import UNIT_SQUARE, Camera, Stage
from scripts.synth.stock import Stock
from scripts.synth.things import Card, draw_all
from scripts.training.samples import any_arm, any_things

_FRAME_WH, _DRAWN_WH = (320, 192), (400, 240)
_SHRINK = _FRAME_WH[0] / _DRAWN_WH[0]
_STYLES = ("jointed", "jointed", "jointed", "puppet", "puppet", "flat")
_HIGH_MM = 50  # above the table, from where a hand counts as wholly lifted
_FARTHEST = 1.2  # from the picture's middle, in distances of the camera; a steep view looks on to the horizon


@dataclass
class HandsPair:
    evidence: Array
    mask: Array
    hands: Array  # rows of x, y for knuckles, tip and way to the shoulder; 1 if it points; palm's width; lift


def render_hands(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    editions = [invent(rng, stock, wild=i % 3 > 0) for i in range(4)]
    return {"hands": [pair for _ in range(50) for pair in _pairs_at_one_table(rng, stock, editions, 8)]}


def _pairs_at_one_table(rng: Generator, stock: Stock, editions: list[Edition], count: int) -> list[HandsPair]:
    things, size = any_things(rng, editions)[0], _DRAWN_WH
    width_mm, distance_mm = pick(rng, [rng.uniform(650, 1400)] * 3 + [rng.uniform(220, 700)]), rng.uniform(600, 1100)
    tilt = np.radians(pick(rng, [rng.uniform(0, 35), rng.uniform(30, 58)]))
    camera = Camera(size, distance_mm, size[0] * distance_mm / width_mm, tilt, rng.normal(0, 0.07))
    felt = paint.hsv(rng.random(), rng.uniform(0.7, 1), rng.uniform(0.3, 0.9)) if rng.random() < 0.15 else None
    bare = layout.empty_stage(rng, stock, camera, plain=bool(felt) or rng.random() < 0.2, like=felt)
    tables = [Stage(camera, bare.light, bare.picture.copy()) for _ in range(2)]
    for table in tables:
        draw_all(table, [thing for thing in things if rng.random() < 0.95])
    film = Film.invent(rng, size, rng.random())
    pairs, cards = [], [thing for thing in things if isinstance(thing, Card)]
    for _ in range(count):
        lamps = any_lamps(rng, bare.light)
        now, before = (Stage(camera, bare.light, pick(rng, tables).picture.copy()) for _ in range(2))
        mask = _add_sitter(rng, now, before) if rng.random() < 0.35 else np.zeros_like(now.owner)
        arms, hands = _add_people(rng, now, lamps, pick(rng, [0, 1, 1, 1, 2, 2, 2, 3, 3, 4]), cards)
        _add_people(rng, before, lamps, int(rng.random() < 0.06), [])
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
    arm.person = replace(arm.person, size=arm.person.size * rng.uniform(1, 1.15))
    arm.contact_mm[2] = pick(rng, [DOWN_MM, DOWN_MM, rng.uniform(DOWN_MM, 70), rng.uniform(60, 160)])
    length = math.dist(arm.shoulder_mm[:2], arm.contact_mm[:2])
    arm.shoulder_mm[2] = arm.contact_mm[2] + length * pick(rng, [rng.uniform(0, 0.1), rng.uniform(0, 0.35)])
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


def _add_people(rng: Generator, stage: Stage, lamps: list[Lamp], count: int, cards: list[Card]) -> tuple[Array, Array]:
    """Gives their mask, and a row for each hand that is not hidden under another arm."""
    camera, mask, rows = stage.camera, np.zeros_like(stage.owner), list[Array]()
    if rng.random() < 0.2:  # of somebody out of view
        _cast(stage, lamps, [points for points, _ in _arm_in_view(rng, camera).parts()], rng.uniform(60, 300))
    arms = [_arm_in_view(rng, camera) for _ in range(count)]
    for arm in (arm for arm in arms[1:] if rng.random() < 0.45):
        shift = np.r_[(arms[0].contact_mm - arm.contact_mm)[:2] + rng.normal(0, pick(rng, [35, 90]), 2), 0]
        arm.contact_mm, arm.shoulder_mm = arm.contact_mm + shift, arm.shoulder_mm + shift
    table = np.array(cv2.mean(stage.picture)[:3])
    for arm in sorted(arms, key=lambda arm: arm.contact_mm[2]):
        if rng.random() < 0.12:  # skin on wood
            arm.person = replace(arm.person, skin=tuple(table * rng.uniform(0.7, 1.15) + rng.normal(0, 8, 3)))
        if cards and rng.random() < 0.12:
            held = arm.tip_mm()[:2] + rng.normal(0, 14, 2)
            draw_all(stage, [replace(pick(rng, cards), xy=held, pile=1, lift_mm=arm.contact_mm[2] - DOWN_MM)])
        body, (knuckles, tip, elbow) = _draw_arm(rng, stage, lamps, arm)
        knuckles_px, tip_px, towards = camera.project(np.array([knuckles, tip, knuckles + 0.3 * (elbow - knuckles)]))
        way = (towards - knuckles_px) / np.linalg.norm(towards - knuckles_px)
        beside = camera.project(knuckles + np.array([PALM_MM * arm.person.size, 0, 0]))
        rows = [row for row in rows if not _is_under(body, row[:2], row[2:4])]
        lift = np.clip((arm.contact_mm[2] - DOWN_MM - 3) / _HIGH_MM, 0, 1)
        rows.append(np.r_[knuckles_px, tip_px, way, arm.pose == "point", math.dist(beside, knuckles_px), lift])
        mask = np.maximum(mask, body)
    if rng.random() < 0.12:
        mask = np.maximum(mask, head := _add_head(rng, stage))
        rows = [row for row in rows if not _is_under(head, row[:2], row[2:4])]
    return mask, np.array(rows, np.float32).reshape(-1, 9)


def _is_under(cover: Array, knuckles: Array, tip: Array) -> bool:
    x, y = np.linspace(1.7 * knuckles - 0.7 * tip, tip, 7).clip(0, np.array(cover.shape[::-1]) - 1).astype(int).T
    return bool((cover[y, x] > 127).all())


def _cast(stage: Stage, lamps: list[Lamp], bodies: list[Array], height_mm: float) -> None:
    for lamp in lamps:
        light = lamp.light(height_mm, stage.camera.focal_px / stage.camera.distance_mm)
        Stage(stage.camera, light, stage.picture).shadow(bodies)


def _draw_arm(rng: Generator, stage: Stage, lamps: list[Lamp], arm: people.Arm) -> tuple[Array, list[Array]]:
    """In one of three styles. Gives its mask, and its knuckles, fingertip and a point up the arm."""
    smear, style = rng.normal(0, pick(rng, [0, 0, 0, 4, 10]), 2), pick(rng, _STYLES)
    unlit = Stage(stage.camera, replace(stage.light, shadow=0), stage.picture)
    if style == "puppet":
        x, y, z = arm.contact_mm - arm.shoulder_mm
        puppet = Puppet(
            arm.person, arm.pose, arm.knuckles_mm(), math.atan2(y, x), arm.wrist_turn, -z / math.hypot(x, y)
        )
        layer = Layer(stage.camera, lamps)
        body = layer.add(puppet, smear)
        stage.picture[:] = layer.over(stage.picture)
        return body, [puppet.knuckles_mm, puppet.tip_mm(layer.sprite(puppet)), puppet.elbow_mm()]
    if style == "jointed":
        jointed = JointedArm.like(rng, arm)
        _cast(stage, lamps, jointed.bodies(), arm.contact_mm[2])
        return jointed.draw(rng, unlit, smear), [jointed.knuckles_mm, jointed.tip_mm, arm.shoulder_mm]
    _cast(stage, lamps, [points for points, _ in arm.parts()], arm.contact_mm[2])
    body = people.draw_body(unlit, arm.parts(), arm.person.seed, smear)
    return body, [arm.knuckles_mm(), arm.tip_mm(), arm.shoulder_mm]


def _add_head(rng: Generator, stage: Stage) -> Array:
    edge = pick(rng, [(rng.random(), 0), (rng.random(), 1), (0, 0.5), (1, 0.5)]) + rng.normal(0, 0.1, 2)
    below = np.r_[_on_table(stage.camera, edge), 0]
    hair = paint.hsv(0.08, rng.uniform(0.2, 0.7), rng.uniform(0.08, 0.7))
    head = people.head(below + rng.uniform(0.15, 0.3) * (stage.camera.position - below), hair)
    return people.draw_body(stage, head, int(rng.integers(1 << 30)))
