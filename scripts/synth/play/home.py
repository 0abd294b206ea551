"""A family's table, camera and lamps, and an evening filmed there."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from referee.rules.players import Player
from scripts.synth import layout
from scripts.synth.film import Film
from scripts.synth.paint import pick
from scripts.synth.play.evening import Evening
from scripts.synth.play.footage import Footage, room_in
from scripts.synth.play.puppet import Lamp, any_lamps
from scripts.synth.play.stand import Stand
from scripts.synth.scenes import Conditions, Table
from scripts.synth.stage import Stage
from scripts.synth.stock import Stock

PLAYERS = (Player("Anna", 6), Player("Ben", 9), Player("Cem", 12), Player("Dora", 3))
_NAMES = ("Anna", "Ben", "Cem", "Dora", "Emil")


def any_players(rng: Generator, count: int) -> list[Player]:
    first = rng.uniform(0, 12)
    hours = [round(2 * (first + 12 * (i + rng.uniform(-0.1, 0.1)) / count)) / 2 % 12 or 12.0 for i in range(count)]
    return [Player(name, hour) for name, hour in zip(_NAMES, hours, strict=False)]


def room_for(rng: Generator, table: Table, conditions: Conditions, stock: Stock | None = None) -> tuple[Stage, Film]:
    """The bare table, under a camera that sees the ring and some room round it."""
    spots = np.array([place.xy for place in table.places]) * (1 + 1.3 * table.edition.tile_mm[1] / table.reach_mm)
    camera = layout.camera_on(rng, spots, conditions.size_wh, rng.uniform(*conditions.tilt_deg), rng.uniform(0.8, 0.97))
    film = Film.invent(rng, conditions.size_wh, rng.uniform(*conditions.harshness))
    return layout.empty_stage(rng, stock or Stock(), camera, conditions.plain_table), film


def filmed(
    rng: Generator,
    table: Table,
    room: tuple[Stage, Film],
    players: Sequence[Player],
    fps: float,
    stories: Sequence[set[str]] | None = None,
    tidy: bool = False,
) -> Footage[Evening]:
    """A `tidy` family has one lamp, a firm stand and a camera that drops no frame, and keeps its hands to itself."""
    bare, film = room
    evening = Evening(rng, table, players, partial(room_in, bare.camera, table), stories, tidy)
    if tidy:
        return Footage(evening, bare, film, [Lamp(bare.light.towards, bare.light.shadow, 0.1)], fps)
    stand, lamp_at = Stand.invent(rng, evening.seconds), pick(rng, [math.inf] * 3 + [rng.uniform(0, evening.seconds)])
    return Footage(evening, bare, film, any_lamps(rng, bare.light), fps, stand, pick(rng, [0, 0.05]), lamp_at)
