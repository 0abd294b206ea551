"""A tile without the shadow whose edge crosses it, such as the photographer's own."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import Pyramid, unit_from_pixels, warped
from referee.rules.pieces import Piece
from referee.vision.naming.gallery import Gallery
from referee.vision.naming.look import grid

_RIM_PX, _LEAST_DEPTH, _MOST_UNEXPLAINED = 3, 0.22, 0.2


class Unshaded(Pyramid):
    def __init__(self, shaded: Pyramid, shade: Array, to_picture: Array) -> None:
        """`shade` is the share of light at each of its pixels, and `to_picture` says where those are."""
        self._shaded, self._shade, self._to_picture, self.size_wh = shaded, shade, to_picture, shaded.size_wh

    def patch(self, frame: Array, side_px: int, border: int = cv2.BORDER_CONSTANT) -> Array:
        to_shade = np.linalg.solve(self._to_picture, frame @ unit_from_pixels(side_px))
        shade = warped(self._shade, to_shade, side_px, cv2.BORDER_REPLICATE)
        return np.clip(self._shaded.patch(frame, side_px, border) / shade[..., None], 0, 255).astype(np.uint8)


def unshaded(pyramid: Pyramid, frame: Array, gallery: Gallery[Piece], turns: int) -> Pyramid | None:
    """None if the tile is evenly lit. The shade is measured against many likely tiles, so it favours none."""
    side = gallery.style.side_px
    to_picture = frame @ unit_from_pixels(side)
    likely = [
        warped(
            gallery.exemplars[guess.exemplar].patch.max(2),
            np.linalg.solve(guess.frame @ unit_from_pixels(side), to_picture),
            side,
            cv2.BORDER_REPLICATE,
        )
        for guess in gallery.guesses(pyramid, frame, turns, np.ones(3), 24)
    ]
    ratio = (pyramid.patch(frame, side).max(2) + 5.0) / (np.median(likely, axis=0) + 5)
    inner = np.clip(100 * ratio[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX], 1, 255).astype(np.uint8)
    broad = np.pad(cv2.medianBlur(inner, side // 6 * 2 + 1), _RIM_PX, mode="edge").astype(np.float32)
    shade = _straight_edge(np.log(broad))
    return None if shade is None else Unshaded(pyramid, shade, to_picture)


def _straight_edge(levels: Array) -> Array | None:
    """The shade as a slope in one direction, if that is what it is. Any freer shape could paint a tile onto a cloth."""
    x, y = grid(len(levels))
    best, least = levels, np.inf
    for angle in np.arange(0, 2 * np.pi, np.pi / 32):
        along = (x * np.cos(angle) + y * np.sin(angle)).ravel()
        band = ((along - along.min()) * len(levels) / 2).astype(int)
        profile = np.sort(np.bincount(band, levels.ravel()) / np.maximum(np.bincount(band), 1))
        fitted = profile[band].reshape(levels.shape)
        if (error := float((fitted - levels).var())) < least:
            best, least = fitted, error
    if np.ptp(best) < _LEAST_DEPTH or least > _MOST_UNEXPLAINED * levels.var():
        return None
    return np.exp(cv2.blur(best, (3, 3)) - (best.max() + best.mean()) / 2).astype(np.float32)
