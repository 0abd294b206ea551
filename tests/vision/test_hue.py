"""A symbol's hue is compared before the fit has repainted it."""

import cv2
import numpy as np
import pytest

from referee.vision.naming.patch import FACE_PX, TO_OPPONENT
from referee.vision.naming.template_fit import SAME_CAMERA, Comparison, Response

RED, ORANGE, GREY = (0.15, 0.15, 0.85), (0.1, 0.5, 0.9), (0.3, 0.3, 0.3)


def face(ink, radius_px=8):
    picture = cv2.circle(np.full((FACE_PX, FACE_PX, 3), 0.8, np.float32), (24, 24), radius_px, ink, -1)
    return cv2.transform(picture, TO_OPPONENT)


def hue_shift(taught, seen):
    comparison = Comparison(taught, seen, np.ones((FACE_PX, FACE_PX), np.float32), False, np.ones(2))
    return comparison.fit(Response.of([SAME_CAMERA] * 12)).hue_shift


@pytest.mark.parametrize("radius_px", [4, 8, 14])
def test_a_pale_red_symbol_has_the_hue_of_the_red_one_however_small(radius_px):
    pale = face(RED, radius_px) * np.float32([1, 0.5, 0.5])
    assert hue_shift(face(RED, radius_px), pale) < 0.02
    assert hue_shift(face(ORANGE, radius_px), pale) > 0.15


def test_a_face_without_colour_has_no_hue_to_tell():
    noise = np.random.default_rng(0).normal(0, 0.01, (FACE_PX, FACE_PX, 3)).astype(np.float32)
    assert hue_shift(face(GREY), face(GREY) + noise) < 0.02
