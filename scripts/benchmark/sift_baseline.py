"""The plain way to find taught pictures, as a yardstick: SIFT features and one homography per picture."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array
from referee.box.box import Box
from referee.rules.pieces import Piece, Tile

_SIDE_PX, _FEWEST_MATCHES = 160, 8


class SiftMatcher:
    def __init__(self, box: Box) -> None:
        self._sift = cv2.SIFT.create()
        self._taught = [
            (piece.label, *self._features(piece.pyramid().patch(piece.outline.matrix, _SIDE_PX)))
            for piece in box.pieces
            if piece.label.kind != "house"
        ]

    def _features(self, picture: Array) -> tuple[Array, Array]:
        points, descriptors = self._sift.detectAndCompute(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), None)
        return np.array([point.pt for point in points], np.float32), descriptors

    def find_tiles(self, picture: Array) -> list[tuple[Piece, Array]]:
        """Where several pictures claim one spot, the one with most agreeing features wins."""
        points, descriptors = self._features(picture)
        claims = []
        for label, own_points, own_descriptors in self._taught:
            if len(own_points) < _FEWEST_MATCHES:
                continue
            pairs = cv2.BFMatcher().knnMatch(own_descriptors, descriptors, 2)
            good = np.array([(a.queryIdx, a.trainIdx) for a, b in pairs if a.distance < 0.9 * b.distance])
            if len(good) >= _FEWEST_MATCHES:
                homography, agreeing = cv2.findHomography(own_points[good[:, 0]], points[good[:, 1]], cv2.RANSAC, 4.0)
                if homography is not None and agreeing.sum() >= _FEWEST_MATCHES:
                    centre = cv2.perspectiveTransform(np.full((1, 1, 2), _SIDE_PX / 2), homography)[0, 0]
                    claims.append((int(agreeing.sum()), label, centre))
        found: list[tuple[Piece, Array]] = []
        for _, label, centre in sorted(claims, key=lambda claim: -claim[0]):
            if isinstance(label, Tile) and all(np.hypot(*(centre - other)) > 30 for _, other in found):
                found.append((label, centre))
        return found
