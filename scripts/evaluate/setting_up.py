"""A family that does what the set-up screen advises, before a simulated game."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from referee.box.box import Box
from referee.calibrate.quality import ViewQuality, assess
from referee.table.reader import read
from scripts.synth.film import Film
from scripts.synth.scenes import Table
from scripts.synth.stage import Stage
from scripts.synth.things import Card, draw_all

_MOST_TRIES = 3
_PULL = 0.45  # tile sides, each time
_WIDER = 0.9  # the picture's scale after the camera was moved back


def set_up(table: Table, bare: Stage, film: Film, box: Box) -> Stage:
    """Pulls hidden tiles out on the table, and gives the bare stage from where the camera stands in the end."""
    for _ in range(_MOST_TRIES):
        view = graded(table, bare, film, box)
        if not {"cut_off", "tight", "hidden"} & set(view.advice):
            break
        cards = [place for place in table.places if isinstance(place, Card)]
        centres = bare.camera.project(np.array([(*card.xy, 0) for card in cards]))
        for index in view.hidden:
            card = cards[int(np.linalg.norm(centres - view.reading.ring[index].outline.centre, axis=1).argmin())]
            card.xy = card.xy * (1 - _PULL * table.edition.tile_mm[0] / np.hypot(*card.xy))
        if {"cut_off", "tight"} & set(view.advice):
            bare = _moved_back(bare)
    return bare


def graded(table: Table, bare: Stage, film: Film, box: Box) -> ViewQuality:
    stage = Stage(bare.camera, bare.light, bare.picture.copy())
    draw_all(stage, [*table.places, *table.extras])
    picture = film.photograph(np.random.default_rng(0), stage.picture)
    return assess(picture, read(picture, box))


def _moved_back(bare: Stage) -> Stage:
    camera, (width, height) = bare.camera, bare.camera.size_wh
    shift = (camera.shift_px[0] * _WIDER, camera.shift_px[1] * _WIDER)
    shrink = cv2.getRotationMatrix2D((width / 2, height / 2), 0, _WIDER)
    picture = cv2.warpAffine(bare.picture, shrink, (width, height), borderMode=cv2.BORDER_REFLECT)
    return Stage(replace(camera, focal_px=camera.focal_px * _WIDER, shift_px=shift), bare.light, picture)
