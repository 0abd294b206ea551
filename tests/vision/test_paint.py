"""Houses are named by their paint."""

from types import SimpleNamespace

import numpy as np
import pytest

from referee.vision.naming.houses import Paint, paint_odds


def test_no_camera_is_believed_to_turn_red_into_purple():
    red, purple = Paint("red", np.array([0.15, 0.1, 0.9])), Paint("purple", np.array([0.8, 0.05, 0.65]))
    bluish = SimpleNamespace(
        light=np.ones(3), paint=lambda bgr: 0.5 * bgr + np.outer(bgr[:, 2] - bgr[:, 1], (0.4, 0, 0)) + (0, 0.1, 0)
    )
    odds = paint_odds(np.array([0.44, 0.15, 0.42]), [red, purple], {None: bluish})
    assert odds["purple"] > odds["red"]


@pytest.mark.parametrize("seen", [(0.17, 0.13, 0.13), (0.16, 0.16, 0.14)])
def test_a_black_house_keeps_its_name_whatever_tint_a_dim_picture_gives_it(seen):
    black, purple = Paint("black", np.array([0.07, 0.1, 0.11])), Paint("purple", np.array([0.59, 0.22, 0.53]))
    odds = paint_odds(np.array(seen), [black, purple], {})
    assert odds["black"] > max(0.1, 20 * odds["purple"])
