"""What teaching asks of the reader: which pieces are repeats, and where a house's hand is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array
from referee.box.box import Box, picture_pyramid
from referee.box.cutout import Cutout
from referee.box.knowledge import DIE_STYLE
from referee.box.review import twin_in
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.houses import hand_way, paint_distance
from referee.vision.naming.identify import Limits

_SAME_FACE = Limits(overall=0.3, local=0.09, drift=0.35)
_SAME_PAINT = 0.11


def same_face(new: Cutout, others: Sequence[Cutout]) -> int | None:
    """Which of the other dice shows the same face, if any."""
    faces = [Exemplar.cut(i, picture_pyramid(other.jpeg), other.outline, DIE_STYLE) for i, other in enumerate(others)]
    return twin_in(Gallery(faces, DIE_STYLE), picture_pyramid(new.jpeg), new.outline, _SAME_FACE)


def same_house(new: Cutout, others: Sequence[Cutout]) -> int | None:
    """Which of the other houses has the same paint, if any."""
    distances = [
        np.inf if new.paint is None or other.paint is None else paint_distance(new.paint, other.paint)
        for other in others
    ]
    return int(np.argmin(distances)) if min(distances, default=np.inf) < _SAME_PAINT else None


def hand_side(house: Cutout, told: Box) -> Array | None:
    """Where a house's hand side faces in its picture, going by the prints of the houses in `told`."""
    return hand_way(picture_pyramid(house.jpeg), house.prints, told.knowledge.prints, False) if house.prints else None
