"""Reading which way a house's hand and foot face."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.arrays import Array, Homography, Image
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.vision.detect.detection import Print
from referee.vision.naming.gallery import Gallery
from referee.vision.naming.lighting import Conditions
from referee.vision.naming.matcher import Matcher, Region
from referee.vision.naming.odds import RISK, UNTAUGHT
from referee.vision.naming.patch import TO_OPPONENT, grid

_SMALLEST_PRINT_PX = 6
_PRINT_CONTRAST, _GRAIN = 40, 3  # standard deviations in grey levels: to stretch to, and not worth stretching
_FACING = 0.6  # the length of a print's way from which the model is sure of it
_WORTH = np.array([1, 0.7, 0.7], np.float32)  # of brightness and the two colour differences, which cameras smear
_MIDDLE, _GROUND = 0.42, (0.62, 0.72)  # radii in a patch: where a print has most ink, and just outside it


def print_frame(outline: Outline) -> Outline:
    """A print's outline with some of its ground around it."""
    return Outline(outline.centre, outline.axes * 1.3, 0.0)


class Ink(Pyramid):
    """Prints are compared as dark on light and at one contrast, as each house has its own colours.

    Plain grey would lose a white print on a yellow roof.
    """

    def __init__(self, colour: Pyramid) -> None:
        self._colour, self.size_wh = colour, colour.size_wh

    def patch(self, frame: Homography, side_px: int, border: int = cv2.BORDER_CONSTANT) -> Image:
        colours = self._colour.patch(frame, side_px, border) @ (TO_OPPONENT.T * _WORTH)
        inner = colours[side_px // 4 : -side_px // 4, side_px // 4 : -side_px // 4].reshape(-1, 3)
        variances, axes = np.linalg.eigh(np.cov(inner.T))
        radii = np.hypot(*grid(side_px))
        to_ground = colours[(radii > _GROUND[0]) & (radii < _GROUND[1])].mean(0) - colours[radii < _MIDDLE].mean(0)
        gain = np.sign(axes[:, -1] @ to_ground) * _PRINT_CONTRAST / (np.sqrt(abs(variances[-1])) + _GRAIN)
        grey = (colours - inner.mean(0)) @ axes[:, -1] * gain + 128
        return cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)


def hand_ways(
    image: Pyramid, houses: Sequence[Sequence[Print]], is_hand: Gallery[bool], mirrored: bool = False
) -> list[Array | None]:
    """For each house, the direction in the picture that its hand side faces. The evidence of its prints adds up."""
    legible = [
        (number, seen)
        for number, prints in enumerate(houses)
        for seen in prints
        if is_hand.is_complete and is_legible(seen, image)
    ]
    regions, evidence = [Region(print_frame(seen.outline)) for _, seen in legible], np.zeros((len(houses), 2))
    for (number, seen), match in zip(
        legible, Matcher(Ink(image), Conditions(mirrored)).match(is_hand, regions), strict=True
    ):
        hand, foot = (match.odds.get(label, 0) + UNTAUGHT[True] for label in (True, False))
        evidence[number] += np.log(hand / foot) * seen.way / np.hypot(*seen.way)
    return [way / np.hypot(*way) if np.hypot(*way) > -np.log(RISK) else None for way in evidence]


def is_legible(seen: Print, image: Pyramid) -> bool:
    """A hand whose fingers are out of the picture looks like a foot."""
    corners = print_frame(seen.outline).polygon()
    is_whole = (corners > 0).all() and (corners < image.size_wh).all()
    return bool(is_whole and np.linalg.norm(seen.way) > _FACING and seen.outline.side > _SMALLEST_PRINT_PX)
