"""What the hand stage makes of rendered drills, with the truth of every landing. No picture is kept."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.tracking.motion import Motion
from referee.tracking.stabiliser import Stabiliser
from referee.vision.hands.arms import Hand
from scripts.synth import layout
from scripts.synth.edition import Edition, invent
from scripts.synth.paint import pick
from scripts.synth.play.drill import Drill
from scripts.synth.play.footage import Footage
from scripts.synth.play.home import any_players, room_for
from scripts.synth.play.puppet import any_lamps
from scripts.synth.play.stand import Stand
from scripts.synth.scenes import Conditions, Table, lay_table
from scripts.synth.stage import UNIT_SQUARE, Camera
from scripts.synth.stock import Stock
from scripts.training.contact_sketches import Sketcher

_SIZE_WH, _SECONDS, _RATES = (640, 360), 14.0, [30, 30, 30, 24, 20, 15, 15, 10]
_RENDERED, _SKETCHED = 3, 20  # drills in a shard


@dataclass
class Sighting:
    """One drill, as the referee saw it and as it was."""

    plane: Plane
    size_wh: tuple[int, int]
    times: Array  # of the frames
    hands: Array  # rows of the frame's number and a hand's fields
    landings: Array  # rows of time, 1 for a slap, the limb's number, the knuckles' pixel and the way to the shoulder
    is_rendered: bool = True

    def frames(self) -> Iterator[tuple[float, list[Hand]]]:
        for number, t in enumerate(self.times.tolist()):
            yield t, [_hand(row) for row in self.hands[self.hands[:, 0] == number, 1:].astype(float)]


def _row(hand: Hand) -> list[float]:
    step = (np.nan, np.nan) if hand.step is None else hand.step
    return [
        *hand.knuckles,
        *hand.tip,
        *hand.way,
        hand.score,
        hand.pointing,
        hand.palm_px,
        hand.lift,
        *step,
        *hand.shade,
    ]


def _hand(row: Array) -> Hand:
    score, pointing, palm_px, lift = row[6:10].tolist()
    step = None if np.isnan(row[10]) else row[10:12]
    return Hand(row[:2], row[2:4], row[4:6], score, pointing, palm_px, lift, step, row[12:])


def render_drills(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    edition = invent(rng, stock)
    rendered = [_rendered(rng, stock, edition) for _ in range(_RENDERED)]
    return {"contact": rendered + sketched_drills(rng, edition)}


def sketched_drills(rng: Generator, edition: Edition) -> list[Sighting]:
    table, casts = lay_table(rng, edition), []
    for _ in range(_SKETCHED // 5):  # drawing a new person's hand costs more than a whole sketch
        players, seed = any_players(rng, pick(rng, [2, 3, 3, 4])), rng.integers(1 << 30)
        casts += [_sketched(rng, table, Drill(rng, table, players, _SECONDS, int(seed))) for _ in range(5)]
    return casts


def _any_stand(rng: Generator) -> Stand:
    return replace(Stand.invent(rng, _SECONDS), zoom=0, drift=0, knocked_at=np.inf) if rng.random() < 0.5 else Stand()


def _rendered(rng: Generator, stock: Stock, edition: Edition) -> Sighting:
    table = lay_table(rng, edition)
    conditions = Conditions(_SIZE_WH, (0, 56), (0, pick(rng, [0.3, 0.8])), rng.random() < 0.5)
    bare, film = room_for(rng, table, conditions, stock)
    drill, stand = Drill(rng, table, any_players(rng, pick(rng, [2, 3, 3, 4])), _SECONDS), _any_stand(rng)
    fps, shutter_s = pick(rng, _RATES), pick(rng, [1 / 250, 1 / 90, 1 / 40])
    lamps, dropped = any_lamps(rng, bare.light), pick(rng, [0, 0, 0.07])
    stabiliser, motion, frames, people = Stabiliser(), Motion(), [], None
    for captured in Footage(drill, bare, film, lamps, fps, stand, dropped, shutter_s=shutter_s).frames(rng):
        frame = stabiliser.register(captured, people.mask if people else None, np.inf)
        people = motion.update(frame).people
        frames.append((frame.t, people.hands))
    return _sighting(table, bare.camera, drill, frames)


def _sketched(rng: Generator, table: Table, drill: Drill) -> Sighting:
    spots = np.array([place.xy for place in table.places]) * (1 + 1.3 * table.edition.tile_mm[1] / table.reach_mm)
    camera = layout.camera_on(rng, spots, _SIZE_WH, rng.uniform(0, 56), rng.uniform(0.8, 0.97))
    shadow = pick(rng, [0.01, 0.04, 0.08, 0.14, 0.2]), rng.uniform(0.15, 1.1)
    sketchers, frames = [Sketcher(rng, camera, shadow) for _ in drill.limbs], []
    times = np.arange(0, _SECONDS, 1 / pick(rng, _RATES))
    for t in times[rng.random(len(times)) > pick(rng, [0, 0, 0.07])].tolist():
        puppets = [limb.at(t) for limb in drill.limbs]
        seen = list(zip(puppets, camera.project(np.array([one.knuckles_mm for one in puppets])), strict=True))
        above = ([at for other, at in seen if other.knuckles_mm[2] > one.knuckles_mm[2]] for one in puppets)
        hands = [sketcher.hand(*one) for sketcher, one in zip(sketchers, zip(puppets, above, strict=True), strict=True)]
        frames.append((t, [hand for hand in hands if hand]))
    return replace(_sighting(table, camera, drill, frames), is_rendered=False)


def _sighting(table: Table, camera: Camera, drill: Drill, frames: list[tuple[float, list[Hand]]]) -> Sighting:
    landings = []
    for number, limb in enumerate(drill.limbs):
        for landing in limb.landings:
            puppet = limb.at(landing.t + 0.02)
            knuckles, elbow = camera.project(np.array([puppet.knuckles_mm, puppet.elbow_mm()]))
            way = (elbow - knuckles) / np.linalg.norm(elbow - knuckles)
            landings.append([landing.t, landing.is_slap, number, *knuckles, *way])
    squares = (np.c_[place.xy + (UNIT_SQUARE - 0.5) * table.edition.tile_mm[0], np.zeros(4)] for place in table.places)
    plane = Plane.fit([Outline.of_polygon(camera.project(square)) for square in squares])
    hands = np.array([[i, *_row(hand)] for i, frame in enumerate(frames) for hand in frame[1]], np.float32)
    return Sighting(plane, _SIZE_WH, np.array([t for t, _ in frames]), hands.reshape(-1, 16), np.array(landings))
