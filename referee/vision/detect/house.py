"""A closer look at what may be a house. Its ridge, prints and strips of paint are too fine for the close-up."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging import nets
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid, unit_from_pixels
from referee.vision.detect.detection import Detection, Print
from referee.vision.detect.masks import blobs
from referee.vision.form import Form

HOUSE_PX, HOUSE_RADII = 96, 1.35  # the model's picture reaches this many radii from the centre
MAP_PX = HOUSE_PX // 2
MIDDLE = slice(MAP_PX // 4, -MAP_PX // 4)  # of the maps, where the model says whether it sees a house
_WORTH_A_LOOK = 0.01  # the close-up's chance of a house; it gives a plain one from above little more
_MOST_PRINTS = 4  # a hand and a foot, on roof and wall
_NEARLY_AS_SURE = 0.8  # of the highest chance of paint; pixels at its edge are mixed with the table or a print
_TINY = 1e-4


def as_house(image: Pyramid, one: Detection, up: float = 0.0) -> Detection:
    """With its prints, and with both models' mean opinion of whether it is a house."""
    if one.chances[Form.HOUSE] < _WORTH_A_LOOK:
        return one
    frame = Outline(one.outline.centre, turned(up) * one.outline.radius * HOUSE_RADII).matrix
    (maps,) = nets.run("house", image.patch(frame, HOUSE_PX)[None])
    prints = tuple(
        Print(
            Outline.of_mask(ink).moved(frame @ unit_from_pixels(MAP_PX)),
            turned(up) @ (maps[1:3] * ink).sum((1, 2)) / ink.sum(),
        )
        for ink in blobs(nets.sigmoid(maps[0]))[:_MOST_PRINTS]
    )
    other = max(1 - one.chances[Form.HOUSE], _TINY)
    odds = (np.log(one.chances[Form.HOUSE] / other) + maps[3, MIDDLE, MIDDLE].mean()) / 2 + one.proposal.house_odds
    house = float(nets.sigmoid(odds))
    chances = {form: chance * (1 - house) / other for form, chance in one.chances.items()} | {Form.HOUSE: house}
    return replace(one, chances=chances, substance=sum(chances.values()), prints=prints)


def painted_pixels(image: Pyramid, house: Outline) -> Array:
    """As BGR from 0 to 1. Pale walls and the panels of its prints may fill most of the view, and are left out."""
    picture = image.patch(house.surroundings(HOUSE_RADII), HOUSE_PX)
    chances = nets.sigmoid(nets.run("house", picture[None])[0, 4])
    pixels = cv2.resize(picture, (MAP_PX, MAP_PX), interpolation=cv2.INTER_AREA)
    return pixels[chances >= _NEARLY_AS_SURE * chances.max()] / 255
