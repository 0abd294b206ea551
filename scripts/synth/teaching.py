"""A family that teaches its box under the playing camera: what lies on the table, scene by scene, and a clip of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Image
from referee.rules.pieces import House, Thief
from scripts.synth import layout, people
from scripts.synth.edition import Edition
from scripts.synth.film import Film
from scripts.synth.stage import Camera, Stage
from scripts.synth.things import Card, Cottage, Thing, Truth, draw_all

_PITCH = 1.25  # of a tile's side, which leaves a finger's width between two
_ARM_FRAMES, _GRAINS = 3, 3


@dataclass
class TeachingScene:
    name: str  # tiles, backs or dice
    things: list[Thing]

    def drawn(self, bare: Stage) -> tuple[Stage, list[Truth]]:
        stage = Stage(bare.camera, bare.light, bare.picture.copy())
        return stage, draw_all(stage, self.things)


def scenes(rng: Generator, edition: Edition, bare: Stage, thrown: bool = False) -> list[TeachingScene]:
    """All tiles; the same with two turned over; then the houses, and the dice turned or thrown until all has shown."""
    spots = _grid(len(edition.tiles), edition, bare.camera)
    cards = [
        Card(xy + rng.normal(0, 1.2, 2), rng.normal(0, 0.05), edition, edition.tiles[i][1], edition.tiles[i][0])
        for xy, i in zip(spots, rng.permutation(len(spots)), strict=True)
    ]
    turned = list[Thing](cards)
    for is_thief, back in ((True, edition.back), (False, np.ascontiguousarray(edition.back[::-1, :, ::-1]))):
        index = next(i for i, card in enumerate(cards) if isinstance(card.label, Thief) == is_thief)
        turned[index] = replace(cards[index], art=back, label=None)
    width = edition.tile_mm[0]
    houses = [
        Cottage(np.array([2.2 * (i - 1), 2.3]) * width, rng.uniform(0, 7), edition, paint, House(name))
        for i, (name, paint) in enumerate(edition.houses.items())
    ]
    shown = [TeachingScene("tiles", list(cards)), TeachingScene("backs", turned)]
    for tops in _throws(rng, edition) if thrown else np.array([rng.permutation(6) for _ in edition.dice]).T:
        places = (np.c_[1.8 * (rng.permutation(3) - 1), np.full(3, -0.7)] + rng.uniform(-0.45, 0.45, (3, 2))) * width
        dice = [layout.thrown_die(rng, edition, *each) for each in zip(edition.dice, tops, places, strict=True)]
        shown.append(TeachingScene("dice", [*houses, *dice]))
    return shown


def _grid(count: int, edition: Edition, camera: Camera) -> Array:
    """The rows and columns that keep farthest from the picture's edges."""

    def spots(columns: int) -> Array:
        cells = np.array([(i % columns, -(i // columns)) for i in range(count)], float)
        return np.asarray((cells - (cells.max(0) + cells.min(0)) / 2) * edition.tile_mm[:2] * _PITCH)

    def margin_px(xy: Array) -> float:
        seen = camera.project(np.c_[xy, np.zeros(count)])
        return float(np.minimum(seen, camera.size_wh - seen).min())

    return max(map(spots, range(6, 12)), key=margin_px)


def _throws(rng: Generator, edition: Edition) -> Iterator[Array]:
    unseen = {face for faces in edition.dice for face, _ in faces}
    while unseen:
        yield (tops := rng.integers(6, size=len(edition.dice)))
        unseen -= {faces[top][0] for faces, top in zip(edition.dice, tops, strict=True)}


def changing_to(rng: Generator, scene: Stage, film: Film, still_frames: int) -> Iterator[Image]:
    """An arm leaves the table, which then lies still."""
    still, person = film.expose(scene.picture), people.Person.invent(rng)
    for step in range(_ARM_FRAMES):
        stage = Stage(scene.camera, scene.light, still.copy())
        arm = people.Arm(person, np.array([20, -20 - 50 * step, 25]), np.array([120, -800, 130]), "grab")
        people.draw_body(stage, arm.parts(), person.seed)
        yield stage.picture
    yield from islice(cycle([film.grainy(rng, still) for _ in range(_GRAINS)]), still_frames)
