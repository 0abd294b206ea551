"""A closer look at what may be a house. Its ridge, eaves, prints and strips of paint are too fine for the close-up."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging import nets
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid, mapped, unit_from_pixels
from referee.vision.detect.detection import Detection, Print
from referee.vision.detect.masks import blobs
from referee.vision.form import Form

HOUSE_PX, HOUSE_RADII = 96, 1.35  # the model's picture reaches this many radii from the centre
MAP_PX = HOUSE_PX // 2
MIDDLE = slice(MAP_PX // 4, -MAP_PX // 4)  # of the maps, where the model says whether it sees a house
_WORTH_A_LOOK = 0.01  # the close-up's chance of a house; it gives a plain one from above little more
_MOST_LOOKS = 3  # each from the last one's outline, since the close-up may have outlined a roof alone
_MOST_PRINTS = 4  # a hand and a foot, on roof and wall
_NEARLY_AS_SURE = 0.8  # of the highest chance of paint; pixels at its edge are mixed with the table or a print
_TINY = 1e-4


class _Look:
    """What the model sees round an outline. `up` is the angle from the picture's top to the scene's."""

    def __init__(self, image: Pyramid, start: Outline, up: float = 0.0) -> None:
        frame = Outline(start.centre, turned(up) * start.radius * HOUSE_RADII).matrix
        self._picture, self._up = image.patch(frame, HOUSE_PX), up
        (self._maps,) = nets.run("house", self._picture[None])
        self.to_picture, self.silhouette = frame @ unit_from_pixels(MAP_PX), nets.sigmoid(self._maps[5])
        self.odds = float(self._maps[3, MIDDLE, MIDDLE].mean())  # that it is a house, as a logarithm

    @cached_property
    def outline(self) -> Outline | None:
        parts = blobs(self.silhouette)
        return Outline.of_mask(parts[0]).moved(self.to_picture) if parts else None

    def ground(self) -> Array:
        chances = np.exp(self._maps[6] - self._maps[6].max())
        row, column = (np.indices(chances.shape) * chances).sum((1, 2)) / chances.sum()
        return mapped(self.to_picture, np.array([column, row]))[0]

    def prints(self) -> tuple[Print, ...]:
        ways = np.tensordot(turned(self._up), self._maps[1:3], 1)
        return tuple(
            Print(Outline.of_mask(ink).moved(self.to_picture), (ways * ink).sum((1, 2)) / ink.sum())
            for ink in blobs(nets.sigmoid(self._maps[0]))[:_MOST_PRINTS]
        )

    def painted_pixels(self) -> Array:
        chances = nets.sigmoid(self._maps[4])
        pixels = cv2.resize(self._picture, (MAP_PX, MAP_PX), interpolation=cv2.INTER_AREA)
        return pixels[chances >= _NEARLY_AS_SURE * chances.max()] / 255


def as_house(image: Pyramid, one: Detection, up: float = 0.0) -> Detection:
    """With its prints, with both models' mean opinion of whether it is a house, and if so with its whole shape."""
    if one.chances[Form.HOUSE] < _WORTH_A_LOOK:
        return one
    start = one.outline
    for _ in range(_MOST_LOOKS):
        look = _Look(image, start, up)
        is_doubted = look.odds < 0 and one.form != Form.HOUSE
        if is_doubted or look.outline is None or look.outline.is_about(start.centre, start.radius):
            break
        start = look.outline
    other = max(1 - one.chances[Form.HOUSE], _TINY)
    house = float(nets.sigmoid((np.log(one.chances[Form.HOUSE] / other) + look.odds) / 2))
    chances = {form: chance * (1 - house) / other for form, chance in one.chances.items()} | {Form.HOUSE: house}
    one = replace(one, chances=chances, prints=look.prints(), painted=look.painted_pixels())
    if one.form != Form.HOUSE or look.odds < 0 or look.outline is None:
        return one
    return replace(one.reshaped(look.outline, look.silhouette, look.to_picture), ground=look.ground())


def painted_pixels(image: Pyramid, house: Outline) -> Array:
    """As BGR from 0 to 1. Pale walls and the panels of its prints may fill most of the view, and are left out."""
    return _Look(image, house).painted_pixels()
