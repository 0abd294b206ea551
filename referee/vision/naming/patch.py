"""A piece's face, straightened, with a margin round it in which its outline can be corrected."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from referee.arrays import Array, Homography, Image, Mask
from referee.imaging.area import Area
from referee.imaging.outline import DISC_RADIUS
from referee.imaging.pyramid import Pyramid, unit_from_pixels, warped

FACE_PX = 48
AROUND_PX = 72  # the face and its margin
UNMOVED = np.eye(3)
# Luma and two colour differences, from BGR. Cameras keep luma sharp and smear the rest, which shadows do not change.
TO_OPPONENT = np.array([[0.114, 0.587, 0.299], [0, -0.6, 0.6], [0.6, -0.3, -0.3]], np.float32)
FROM_OPPONENT = np.linalg.inv(TO_OPPONENT)
_MARGIN = np.diag([AROUND_PX / FACE_PX, AROUND_PX / FACE_PX, 1])
_TO_AROUND = np.linalg.inv(_MARGIN @ unit_from_pixels(AROUND_PX))


@dataclass(frozen=True, eq=False)
class Patch:
    """A pose is a homography from the square of side 2 to the same square as the piece was outlined."""

    around: Image
    frame: Homography  # from that square to the picture
    cover: Area | None = None  # what lies over the piece
    beside: Area | None = None  # all that is not seen as its own face: its cover, the table and the neighbours

    @classmethod
    def cut(cls, image: Pyramid, frame: Homography, cover: Area | None = None, beside: Area | None = None) -> Patch:
        return cls(image.patch(frame @ _MARGIN, AROUND_PX, cv2.BORDER_REPLICATE), frame, cover, beside)

    def face(self, pose: Homography = UNMOVED) -> Image:
        return sample(self.around, pose, FACE_PX)

    def visible(self, pose: Homography, side_px: int) -> Mask | None:
        return None if self.cover is None else 1 - self.cover.within(self.frame @ pose, side_px)

    def pixel_size(self, pose: Homography = UNMOVED) -> Array:
        """How far a pixel of the picture reaches across and down the face, in the face's pixels."""
        (a, b), (c, d) = (self.frame @ pose)[:2, :2].tolist()
        return np.hypot((d, c), (b, a)) * (FACE_PX / 2 / max(abs(a * d - b * c), 1e-6))

    @cached_property
    def colours(self) -> Array:
        """In opponent colours from 0 to 1."""
        return cv2.transform(self.around.astype(np.float32), TO_OPPONENT / 255)

    def blurred(self, sigma_px: float) -> Array:
        if sigma_px not in self._blurred:
            self._blurred[sigma_px] = blur(self.colours, sigma_px, sigma_px)
        return self._blurred[sigma_px]

    @cached_property
    def _blurred(self) -> dict[float, Array]:
        return {}


def sample(around: Array, pose: Homography, side_px: int) -> Array:
    return warped(around, _TO_AROUND.dot(pose).dot(unit_from_pixels(side_px)), side_px, cv2.BORDER_REPLICATE)


def with_margin(face: Mask) -> Mask:
    return np.pad(face, (AROUND_PX - FACE_PX) // 2)


def blur(picture: Array, across_px: float, down_px: float) -> Array:
    """A Gaussian whose kernel ends at 2.2 sigma, for half the time of OpenCV's choice."""
    size = (2 * int(2.2 * across_px + 0.7) + 1, 2 * int(2.2 * down_px + 0.7) + 1)
    return cv2.GaussianBlur(picture, size, across_px, sigmaY=down_px)


def contrast(face: Array) -> float:
    """The standard deviation of a face's colours, without its rim."""
    rim_px = len(face) // 8
    return float(np.linalg.norm(cv2.meanStdDev(face[rim_px:-rim_px, rim_px:-rim_px])[1]))


@cache
def grid(side_px: int) -> tuple[Array, Array]:
    steps = (np.arange(side_px, dtype=np.float32) + 0.5) * 2 / side_px - 1
    x, y = np.meshgrid(steps, steps)
    return x, y


@cache
def depth(side_px: int, is_round: bool) -> Array:
    """How far each pixel lies inside the piece's edge, in half sides."""
    x, y = np.abs(grid(side_px))
    if is_round:
        return np.minimum(DISC_RADIUS - np.hypot(x, y), 1.1 - np.maximum(x, y))
    corner = 0.3
    return corner - np.hypot(np.maximum(x - 1 + corner, 0), np.maximum(y - 1 + corner, 0))


@cache
def face_mask(side_px: int, is_round: bool, inset: float) -> Mask:
    """1 on the face, less a rim into which the table shines."""
    return np.clip((depth(side_px, is_round) - inset) * side_px / 2 + 0.5, 0, 1).astype(np.float32)


@cache
def rim(side_px: int, is_round: bool) -> Mask:
    """The share of table that blur and a poor outline mix into each pixel."""
    return np.exp(-depth(side_px, is_round).clip(0) / 0.08).astype(np.float32)
