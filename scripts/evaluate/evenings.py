"""Evenings on unseen editions, filmed into files together with their truth."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from referee.arrays import Array
from referee.box.box import Box
from referee.box.store import save_box
from referee.rules.pieces import Way
from referee.rules.players import Player
from scripts.evaluate.photos import held_out_edition, taught
from scripts.evaluate.setting_up import set_up
from scripts.synth.paint import pick
from scripts.synth.play.evening import Evening, Round
from scripts.synth.play.footage import Footage
from scripts.synth.play.home import any_players, filmed, room_for
from scripts.synth.play.soundtrack import Room, soundtrack
from scripts.synth.scenes import Conditions, lay_table
from scripts.synth.video import write_sound, write_video

_SIZE_WH, _STEEPEST_DEG, _VIEW_STEP_S = (1600, 900), 50, 0.05


@dataclass
class Truth:
    players: Sequence[Player]
    hands: dict[str, Way]
    rounds: list[Round]
    scores: dict[str, int]
    centres_px: list[Array]  # of each round's places, under a still camera
    views: list[Array]  # the camera's movement, at even steps of time
    story: str

    @classmethod
    def of(cls, footage: Footage[Evening]) -> Truth:
        evening, camera = footage.play, footage.bare.camera
        centres = [camera.project(np.c_[one.places_mm, np.zeros(len(one.places_mm))]) for one in evening.rounds]
        views = [footage.view_at(t) for t in np.arange(0, evening.seconds + 1, _VIEW_STEP_S).tolist()]
        story = f"{len(evening.players)} players, {np.degrees(camera.tilt):.0f} degrees, {footage.fps} fps"
        return cls(evening.players, dict(evening.table.hands), evening.rounds, evening.scores, centres, views, story)

    def place_at(self, number: int, t: float, point_px: Array) -> int:
        centres = cv2.transform(self.centres_px[number][None], self.views[round(t / _VIEW_STEP_S)])[0]
        return int(np.linalg.norm(centres - point_px, axis=1).argmin())


def evening_of(number: int, box: Box, rounds: int | None = None) -> Footage[Evening]:
    """The family has done what set-up advises. Six numbers in a row cover all tilts."""
    rng = np.random.default_rng([number, 2])
    table, low = lay_table(rng, held_out_edition(number)), number // 2 % 3 / 3 * _STEEPEST_DEG
    conditions = Conditions(_SIZE_WH, (low, low + _STEEPEST_DEG / 3), (0, 0.35), plain_table=rng.random() < 0.7)
    bare, film = room_for(rng, table, conditions)
    room, players = (set_up(table, bare, film, box), film), any_players(rng, pick(rng, [2, 3, 3, 4]))
    table.stack = table.stack[-(rounds or 0) :]
    return filmed(rng, table, room, players, pick(rng, [15] * 6 + [20, 30]))


def film(number: int, folder: Path, rounds: int | None = None) -> Truth:
    """Leaves box/, game.mp4 and game.wav in the folder, unless they are there."""
    if not (kept := folder / "truth.pickle").exists():
        save_box(box := taught(held_out_edition(number), number), folder / "box")
        footage, rng = evening_of(number, box, rounds), np.random.default_rng(number)
        write_sound(soundtrack(rng, footage.play, Room.invent(rng)), folder / "game.wav")
        write_video(footage.frames(rng), folder / "game.mp4", preset="ultrafast", quality=22)
        kept.write_bytes(pickle.dumps(Truth.of(footage)))
    truth: Truth = pickle.loads(kept.read_bytes())
    return truth
