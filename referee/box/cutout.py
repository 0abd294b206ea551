"""A piece cut from a photo, before it has a label."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.box.box import TaughtPiece, picture_pyramid
from referee.files.photos import jpeg
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid, unit_from_pixels
from referee.rules.pieces import House, Piece
from referee.vision.detect.detection import Detection, Print
from referee.vision.form import Form
from referee.vision.naming.houses import paint_of

_PICTURE_PX, _PICTURE_RADII = 224, 1.85


@dataclass(frozen=True, eq=False)
class Cutout:
    jpeg: bytes
    outline: Outline
    paint: Array | None = None
    prints: tuple[Print, ...] = ()

    @classmethod
    def of(cls, pyramid: Pyramid, detection: Detection, form: str) -> Cutout:
        side_px = int(np.clip(2 * _PICTURE_RADII * detection.outline.radius, 64, _PICTURE_PX))
        frame = detection.outline.surroundings(_PICTURE_RADII)
        to_picture = np.linalg.inv(frame @ unit_from_pixels(side_px))
        picture, outline = (
            jpeg(pyramid.patch(frame, side_px, cv2.BORDER_REPLICATE), 94),
            detection.outline.moved(to_picture),
        )
        if form != Form.HOUSE:
            return cls(picture, outline)
        facing = [seen for seen in detection.prints if seen.outline.side > 0.9 * seen.outline.radius]
        prints = tuple(Print(seen.outline.moved(to_picture), seen.way) for seen in facing)
        return cls(picture, outline, paint_of(pyramid, detection), prints)

    @classmethod
    def of_taught(cls, piece: TaughtPiece) -> Cutout:
        way = np.zeros(2) if piece.hand_way is None else piece.hand_way
        prints = tuple(Print(outline, way if name == "hand" else -way) for name, outline in piece.prints)
        return cls(piece.jpeg, piece.outline, piece.paint, prints)

    def pyramid(self) -> Pyramid:
        return picture_pyramid(self.jpeg)

    def taught(self, label: Piece, hand_way: Array | None = None) -> TaughtPiece:
        if not isinstance(label, House) or hand_way is None or not hand_way.any():
            return TaughtPiece(label, self.jpeg, self.outline, self.paint)
        way = hand_way / np.linalg.norm(hand_way)
        prints = tuple(
            ("hand" if seen.way @ way > 0 else "foot", seen.outline)
            for seen in self.prints
            if abs(seen.way @ way) > 0.5
        )
        return TaughtPiece(label, self.jpeg, self.outline, self.paint, way, prints)
