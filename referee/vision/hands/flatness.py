"""Whether a landed hand lies flat, as in a slap, or is closed, as when it takes something."""

from __future__ import annotations

import numpy as np

from referee.arrays import Array, Image
from referee.imaging import nets
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid

CROP_PX = 64
SURELY_FLAT = 0.9  # the chance that one in a hundred closed hands and bare arms reaches


def hand_crop(picture: Image, knuckles: Array, way: Array, table_axes: Array) -> Image:
    """As from straight above, with the fingers pointing up. Beyond the picture's edge it is black.

    Seen from the side, short fingers on a narrow hand look just like long ones on a wide hand.
    """
    on_table = np.linalg.solve(table_axes, way)
    x, y = on_table / np.hypot(*on_table)
    return Pyramid(picture).patch(Outline(knuckles, table_axes @ [(y, x), (-x, y)]).matrix, CROP_PX)


def flatness(picture: Image, knuckles: Array, way: Array, table_axes: Array) -> float:
    """The chance that its fingers are stretched.

    `way` leads to the shoulder. The columns of `table_axes` are how two square steps of about 13 cm appear there.
    """
    return float(nets.sigmoid(nets.run("flatness", hand_crop(picture, knuckles, way, table_axes)[None]))[0])
