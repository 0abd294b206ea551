"""The table behind the people, under a dim and changing lamp."""

import numpy as np

from referee.tracking.background import CHANGE, Background, NoiseLevel, differs
from referee.tracking.people import find_people
from referee.vision.hands.arms import Hand

TABLE = np.full((180, 320, 3), 90, np.uint8)
NOBODY = np.zeros(TABLE.shape[:2], np.uint8)


def grainy(picture, rng, sigma):
    return np.clip(picture + rng.normal(0, sigma, picture.shape), 0, 255).astype(np.uint8)


def test_a_clean_camera_keeps_its_sensitivity():
    rng, noise = np.random.default_rng(0), NoiseLevel()
    for _ in range(20):
        noise.measure(grainy(TABLE, rng, 1))
    assert noise.above(CHANGE) == CHANGE


def test_a_tile_becomes_part_of_the_table_under_a_noisy_camera():
    rng, noise, background = np.random.default_rng(0), NoiseLevel(), Background(TABLE, 0)
    with_tile = TABLE.copy()
    with_tile[60:100, 60:100] = 200
    for frame in range(45):
        small = grainy(with_tile, rng, 4)
        noise.measure(small)
        background.update(small, NOBODY, frame / 30, noise)
    assert background.picture[60:100, 60:100].min() > 170


def test_a_new_lamp_is_followed_at_once():
    background, brighter = Background(TABLE, 0), (TABLE * (1.2, 1.4, 1.6)).astype(np.uint8)
    background.relight(brighter)
    assert not differs(brighter, background.picture, 5).any()


def test_an_arm_in_the_first_frame_leaves_no_ghost(monkeypatch):
    """The model sees a hand in the difference, whichever of the two pictures holds it."""
    with_arm, chance = TABLE.copy(), NOBODY.astype(np.float32)
    with_arm[70:110, :150], chance[70:110, :150] = (120, 150, 205), 1
    hand = Hand(np.array([130.0, 90]), np.array([150.0, 90]), np.array([-1.0, 0]), 0.6)
    monkeypatch.setattr("referee.tracking.people.find_hands", lambda frame, background, area: (chance, [hand]))
    assert find_people(with_arm, TABLE, NOBODY, NOBODY, NoiseLevel())[0].any()
    assert not find_people(TABLE, with_arm, NOBODY, NOBODY, NoiseLevel())[0].any()


def test_a_small_patch_at_the_edge_is_a_person_only_with_a_hand_on_it(monkeypatch):
    """Fingers on the farthest tile. Overlooked, they would lose it to the hand that lands on them."""
    with_fingers, chance = TABLE.copy(), NOBODY.astype(np.float32)
    with_fingers[:18, 150:175], chance[:12, 156:168] = (50, 40, 130), 1
    hand, moved = Hand(np.array([162.0, 8]), np.array([162.0, 17]), np.array([0, -1.0]), 0.5), NOBODY + 255
    for hands in ([hand], []):
        monkeypatch.setattr("referee.tracking.people.find_hands", lambda *_, hands=hands: (chance, hands))
        assert find_people(with_fingers, TABLE, moved, NOBODY, NoiseLevel())[0].any() == bool(hands)
