"""The lamp's colour is told apart from what a camera does to colours."""

import cv2
import numpy as np
import pytest

from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.matcher import Matcher, Region

OUTLINES = [Outline(np.array([59.5 + 120 * i, 59.5]), np.eye(2) * 40) for i in range(10)]


def row_of_tiles(kit, ink):
    """Printed in white and one ink."""
    faces = [cv2.resize(face, (80, 80), interpolation=cv2.INTER_AREA) for _, face in kit.tiles[: len(OUTLINES)]]
    row = np.hstack([cv2.copyMakeBorder(face, 20, 20, 20, 20, 0) for face in faces])
    inked = cv2.cvtColor(row, cv2.COLOR_BGR2GRAY)[..., None] / 255
    return 200 * (1 - inked) + np.array(ink) * inked


def cast_found(taught, seen):
    lesson = Pyramid(taught.astype(np.uint8))
    gallery = Gallery([Exemplar.cut(i, lesson, outline) for i, outline in enumerate(OUTLINES)])
    matcher = Matcher(Pyramid(seen.astype(np.uint8)))
    matcher.match(gallery, list(map(Region, OUTLINES)))
    blue, _, red = matcher.conditions.lighting.light
    return np.log(red / blue)


@pytest.mark.parametrize("ink", [(200, 90, 30), (30, 70, 200)], ids=["blue", "red"])
def test_a_pale_camera_is_no_coloured_lamp_on_tiles_of_one_colour(kit, ink):
    """Under a lamp that is not there, a yellow die passes for the orange one."""
    taught = row_of_tiles(kit, ink)
    assert abs(cast_found(taught, 0.6 * taught + 0.4 * taught.mean(2, keepdims=True))) < 0.15


def test_haze_is_no_bright_blue_lamp_on_tiles_that_were_taught_without_blue(kit):
    """Under it the blue house is nearest to the orange paint."""
    taught = row_of_tiles(kit, (0, 30, 190)) * 0.5 + (0, 0, 40)
    assert abs(cast_found(taught, 0.6 * taught + 90)) < 0.15


def test_a_warm_lamp_is_found_on_tiles_of_one_colour(kit):
    taught = row_of_tiles(kit, (200, 90, 30))
    assert cast_found(taught, taught * (0.7, 1, 1.15)) == pytest.approx(np.log(1.15 / 0.7), abs=0.15)
