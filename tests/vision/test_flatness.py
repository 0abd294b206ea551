"""A flat hand is told from a closed one by its shape, whoever's it is and wherever it comes from."""

import numpy as np
import pytest

from referee.imaging.outline import turned
from referee.vision.hands.flatness import flatness
from scripts.synth import people
from scripts.synth.stage import Camera, Light, Stage


@pytest.mark.parametrize("pose", ["flat", "grab", "point"])
@pytest.mark.parametrize("seed", range(6))
def test_only_a_flat_hand_is_flat(pose, seed):
    rng, way = np.random.default_rng(seed), turned(seed)[0]
    camera = Camera((320, 240), 800, 480, np.radians(10 * seed))
    stage = Stage(camera, Light(np.array([0.2, 0.2, 0.96]), 0.2, 2), np.full((240, 320, 3), (150, 170, 140), np.uint8))
    arm = people.Arm(people.Person.invent(rng), np.array([0, 0, 12.0]), np.r_[600 * way, 130], pose)
    people.draw_body(stage, arm.parts(), seed)
    knuckles, shoulder = camera.project(np.array([arm.knuckles_mm(), arm.shoulder_mm]))
    table_axes = 75 * np.diag([1, np.cos(camera.tilt)])
    assert (flatness(stage.picture, knuckles, shoulder - knuckles, table_axes) > 0.5) == (pose == "flat")
