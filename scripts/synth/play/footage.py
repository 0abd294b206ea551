"""Filming an evening."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.sources.frames import Frame
from scripts.synth import paint
from scripts.synth.film import Film
from scripts.synth.play.drill import Drill
from scripts.synth.play.evening import Evening
from scripts.synth.play.puppet import Lamp, Layer
from scripts.synth.play.stand import Stand
from scripts.synth.scenes import Table
from scripts.synth.stage import Camera, Stage
from scripts.synth.things import draw_all

Play = TypeVar("Play", Evening, Drill)
_LAYER_PX = 640  # the width at which people are drawn; the referee looks at them no more closely
_NEW_LAMP = np.diag([0.62, 0.76, 0.9])
_OUT_OF_VIEW = 0.35  # of the picture's size; from there, not even a hand's shadow reaches in


def room_in(camera: Camera, table: Table, spots_mm: Array) -> Array:
    """How far spots on the table are from the picture's edge, in tile sides."""
    seen = camera.project(np.c_[spots_mm, np.zeros(len(spots_mm))])
    return (
        np.minimum(seen, camera.size_wh - seen).min(1) * camera.distance_mm / camera.focal_px / table.edition.tile_mm[1]
    )


@dataclass
class Footage(Generic[Play]):
    play: Play
    bare: Stage
    film: Film
    lamps: list[Lamp]
    fps: float
    stand: Stand = field(default_factory=Stand)
    dropped: float = 0.0  # share of frames
    lamp_at: float = math.inf  # when another lamp is switched on
    shutter_s: float = 1 / 90

    @cached_property
    def _slaps(self) -> list[float]:
        return [one.t for limb in self.play.limbs for one in limb.landings if one.is_slap]

    def view_at(self, t: float) -> Array:
        recent = [hit for hit in self._slaps if t - 1 < hit < t]
        return self.stand.view_at(t, self.play.seconds, recent, self.bare.camera.size_wh)

    def in_picture(self, spots_mm: Array, t: float, height_mm: float = 0.0) -> Array:
        still = self.bare.camera.project(np.c_[spots_mm, np.full(len(spots_mm), height_mm)])
        return np.asarray(cv2.transform(still[None], self.view_at(t))[0])

    def frames(self, rng: Generator, until: float = math.inf) -> Iterator[Frame]:
        props, shown = self.play.props, None
        grey = np.full_like(self.bare.picture, 128)
        grains = [cv2.subtract(self.film.grainy(rng, grey), grey, dtype=cv2.CV_8S) for _ in range(5)]
        for number in range(int(min(until, self.play.seconds) * self.fps)):
            if rng.random() < self.dropped:
                continue
            t = number / self.fps
            if (lying := props.lying_at(t)) != shown:
                still, shown = self._stage(self.bare.picture), lying
                draw_all(still, [props.stays[i].thing for i in lying])
                exposed = self.film.expose(still.picture)
            picture = exposed
            if moving := props.moving_at(t):
                draw_all(stage := self._stage(exposed), moving)
                picture = stage.picture
            picture = self._disturbed(self._with_people(picture, t), t)
            yield Frame(t, cv2.add(picture, grains[number % 5], dtype=cv2.CV_8U))

    def _stage(self, picture: Array) -> Stage:
        return Stage(self.bare.camera, self.bare.light, picture.copy())

    def _with_people(self, picture: Array, t: float) -> Array:
        whole = self.bare.camera
        scale = min(1.0, _LAYER_PX / whole.size_wh[0])
        size: Array = np.round(np.multiply(whole.size_wh, scale)).astype(int)
        shift = np.multiply(whole.shift_px, scale)
        camera = replace(whole, size_wh=tuple(size.tolist()), focal_px=whole.focal_px * scale, shift_px=tuple(shift))
        layer, is_empty = Layer(camera, self.lamps), True
        for puppet, limb in sorted(
            ((limb.at(t), limb) for limb in self.play.limbs), key=lambda one: one[0].knuckles_mm[2]
        ):
            now, earlier = camera.project(np.array([puppet.knuckles_mm, limb.at(t - self.shutter_s).knuckles_mm]))
            if np.abs(now / size - 0.5).max() < 0.5 + _OUT_OF_VIEW:
                layer.add(puppet, now - earlier)
                is_empty = False
        for since, until, xy in (head for head in self.play.heads if head[0] <= t < head[1]):
            x, y = xy * (2.4 - 1.45 * math.sin(math.pi * (t - since) / (until - since)) ** 0.5)
            outline = camera.project(np.c_[paint.oval(x, y, 75, 88), np.full(24, 180)]).astype(np.int32)
            hair = cv2.fillPoly(np.zeros((*size[::-1], 4), np.uint8), [outline], (30, 45, 70, 255), cv2.LINE_AA)
            layer.cover_with(cv2.cvtColor(hair, cv2.COLOR_BGRA2BGR), cv2.extractChannel(hair, 3))
            is_empty = False
        return picture if is_empty else layer.over(picture)

    def _disturbed(self, picture: Array, t: float) -> Array:
        if t >= self.lamp_at:
            picture = cv2.transform(picture, _NEW_LAMP)
        if np.abs((view := self.view_at(t)) - np.eye(2, 3)).max() > 1e-4:
            picture = cv2.warpAffine(picture, view, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
        return picture
