"""What teaching asks of the reader: which pieces are repeats, and where a house's hand is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array
from referee.box.box import Box, picture_pyramid
from referee.box.cutout import Cutout
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.houses import paint_distance
from referee.vision.naming.lighting import Conditions, Lighting
from referee.vision.naming.matcher import Matcher, Region
from referee.vision.naming.odds import credible
from referee.vision.naming.prints import hand_ways
from referee.vision.naming.template_fit import SAME_CAMERA

_SAME_PAINT = 0.11  # in `paint_distance`
_UNTAUGHT = 0.1  # the prior weight of a new picture; while teaching, most pieces are new
_ONE_SITTING = Conditions(False, {None: Lighting(votes=16 * SAME_CAMERA, costs=(0.01,) * 16)})


def twin_in(gallery: Gallery[int], image: Pyramid, outline: Outline) -> int | None:
    """The label of an exemplar that the reader would take this piece for, if any."""
    (match,) = Matcher(image, _ONE_SITTING).match(gallery, [Region(outline)])
    return next(iter(credible(match.odds, _UNTAUGHT)), None)


def same_face(new: Cutout, others: Sequence[Cutout]) -> int | None:
    """Which of the other dice shows the same face, if any."""
    faces = [Exemplar.cut(i, picture_pyramid(other.jpeg), other.outline) for i, other in enumerate(others)]
    return twin_in(Gallery(faces, are_symbols=True), picture_pyramid(new.jpeg), new.outline)


def same_house(new: Cutout, others: Sequence[Cutout]) -> int | None:
    """Which of the other houses has the same paint, if any."""
    distances = [
        np.inf if new.paint is None or other.paint is None else paint_distance(new.paint, other.paint)
        for other in others
    ]
    return int(np.argmin(distances)) if min(distances, default=np.inf) < _SAME_PAINT else None


def hand_side(house: Cutout, told: Box) -> Array | None:
    """Where a house's hand side faces in its picture, going by the prints of the houses in `told`."""
    return hand_ways(picture_pyramid(house.jpeg), [house.prints], told.knowledge.prints)[0] if house.prints else None
