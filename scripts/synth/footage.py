"""Filming a scripted game."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.sources.frames import Frame
from scripts.synth import people
from scripts.synth.film import Film
from scripts.synth.games import Script
from scripts.synth.scenes import Table
from scripts.synth.stage import Camera, Stage
from scripts.synth.things import draw_all

_SHUTTER_S = 1 / 90
_ROOM_FOR_A_HAND = 1.5  # tile sides to the edge of the picture
_KNOCK = np.array([[0.9997, -0.022, 19.0], [0.022, 0.9997, -22.0]])


@dataclass
class Footage:
    script: Script
    bare: Stage
    film: Film
    fps: float
    dropped: float = 0.0  # share of frames
    knock_at: float = np.inf
    lamp_at: float = np.inf

    def centres_px(self, t: float) -> Array:
        """Of the ring's places, and last of the stack's top."""
        table = self.script.table
        top = (*table.extras[0].xy, self.script.table.stack_mm)
        centres = self.bare.camera.project(np.array([*((*place.xy, 0) for place in table.places), top]))
        return centres @ _KNOCK[:, :2].T + _KNOCK[:, 2] if t >= self.knock_at else centres

    def frames(self, rng: Generator) -> Iterator[Frame]:
        script, shown = self.script, None
        grey = np.full_like(self.bare.picture, 128)
        grains = [cv2.subtract(self.film.grainy(rng, grey), grey, dtype=cv2.CV_8S) for _ in range(5)]
        for number in range(int(script.seconds * self.fps)):
            if rng.random() < self.dropped:
                continue
            t = number / self.fps
            things = max((entry for entry in script.layouts if entry[0] <= t), key=lambda entry: entry[0])[1]
            if things is not shown:
                still, shown = self._stage(self.bare.picture), things
                draw_all(still, things)
                exposed = self.film.expose(still.picture)
            stage = self._stage(exposed)
            if flying := [flight.at(t) for flight in script.flights if flight.thrown <= t < flight.rests]:
                stage = self._stage(still.picture)
                draw_all(stage, list(flying))
                stage.picture = self.film.expose(stage.picture)
            self._people(stage, t)
            yield Frame(t, cv2.add(self._disturbed(stage.picture, t), grains[number % 5], dtype=cv2.CV_8U))

    def _stage(self, picture: Array) -> Stage:
        return Stage(self.bare.camera, self.bare.light, picture.copy())

    def _people(self, stage: Stage, t: float) -> None:
        for reach in self.script.reaches:
            if arm := reach.at(t):
                earlier = reach.at(t - _SHUTTER_S) or arm
                now_px, earlier_px = stage.camera.project(np.array([arm.contact_mm, earlier.contact_mm]))
                people.draw_body(stage, arm.parts(), arm.person.seed, now_px - earlier_px)
        for start, end, xy in self.script.heads:
            if start <= t < end:
                lean = np.sin(np.pi * (t - start) / (end - start)) ** 0.5
                people.draw_body(stage, people.head(np.r_[xy * (2.4 - 1.45 * lean), 180], (30, 45, 70)), 1)

    def _disturbed(self, picture: Array, t: float) -> Array:
        if t >= self.lamp_at:
            picture = cv2.transform(picture, np.diag([0.62, 0.76, 0.9]))
        if t >= self.knock_at:
            picture = cv2.warpAffine(picture, _KNOCK, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
        return picture


def bring_stack_into_view(rng: Generator, table: Table, camera: Camera) -> None:
    """Beside the ring where the picture has room for a hand on it, or else as far inside as it can be."""
    side, angles = table.edition.tile_mm[1], rng.uniform(0, 2 * np.pi, 80)
    spots = np.c_[np.cos(angles), np.sin(angles)] * (table.reach_mm + rng.uniform(1.8, 2.6, (80, 1)) * side)
    seen = camera.project(np.c_[spots, np.full(len(spots), table.stack_mm)])
    room = np.minimum(seen, camera.size_wh - seen).min(1) / (side * camera.focal_px / camera.distance_mm)
    table.extras[0].xy = spots[np.minimum(room, _ROOM_FOR_A_HAND).argmax()]
    table.extras[1:] = [thing for thing in table.extras[1:] if np.hypot(*(thing.xy - table.extras[0].xy)) > 3 * side]


def write_video(
    frames: Iterator[Frame], path: Path, codec: str = "libx264", quality: int = 24, preset: str = "medium"
) -> None:
    """Each frame keeps its own time, so the file's frame rate may vary."""
    import av

    with av.open(str(path), "w", options={"movflags": "faststart"} if path.suffix == ".mp4" else {}) as file:
        stream = file.add_stream(
            codec, rate=30, options={"crf": str(quality), "preset": preset, "x265-params": "log-level=none"}
        )
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.time_base = tick = Fraction(1, 6000)
        for number, frame in enumerate(frames):
            if number == 0:
                stream.height, stream.width = frame.picture.shape[:2]
            picture = av.VideoFrame.from_ndarray(frame.picture, "bgr24")
            picture.pts, picture.time_base = round(frame.t / tick), tick
            file.mux(stream.encode(picture))
        file.mux(stream.encode())
