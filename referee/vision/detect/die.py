"""A closer look at what may be a die. The close-up often outlines its symbol, a side, or the whole cube instead."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.arrays import Homography, Mask
from referee.imaging import nets
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid, unit_from_pixels
from referee.vision.detect.detection import Detection
from referee.vision.detect.masks import blobs
from referee.vision.form import Form

DIE_PX, DIE_RADII = 64, 2.2  # the model's picture reaches this many radii from the centre
_MAP_PX = DIE_PX // 2
_MOST_LOOKS = 3  # each from the last one's outline
_SURELY_NONE = -3.0  # log odds below which another look is not worth its time
_LEAST = 0.05  # the chance that any piece keeps of being a die: from above, an engraved one looks just like a tile
_TINY = 1e-4


@dataclass(frozen=True)
class Top:
    outline: Outline
    mask: Mask
    to_picture: Homography  # from the mask's pixels
    odds: float  # that it is a die's, as a logarithm


def top_near(image: Pyramid, start: Outline, up: float = 0.0) -> Top:
    """`up` is the angle from the picture's top to the scene's."""
    for _ in range(_MOST_LOOKS):
        frame = Outline(start.centre, turned(up) * start.radius * DIE_RADII).matrix
        logits, odds = nets.run("die", image.patch(frame, DIE_PX, cv2.BORDER_REPLICATE)[None])[0]
        mask, to_picture = nets.sigmoid(logits), frame @ unit_from_pixels(_MAP_PX)
        outline = Outline.of_mask(parts[0]).moved(to_picture) if (parts := blobs(mask)) else start
        if odds[0, 0] < _SURELY_NONE or outline.is_about(start.centre, start.radius):
            break
        start = outline
    return Top(outline, mask, to_picture, float(odds[0, 0]))


def as_die(image: Pyramid, one: Detection, up: float = 0.0) -> Detection:
    """With the outline of its top, and with both models' mean opinion of whether it is a die."""
    top, before = (
        top_near(image, one.outline, up),
        float(np.clip(one.chances[Form.DIE], _LEAST * sum(one.chances.values()) + _TINY, 1 - _TINY)),
    )
    chance = float(nets.sigmoid((np.log(before / (1 - before)) + top.odds) / 2))
    return replace(
        one.reshaped(top.outline, top.mask, top.to_picture),
        chances=one.chances | {Form.DIE: chance},
    )
