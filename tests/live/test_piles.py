"""The upper of two hands never gets the tile unasked. No pictures."""

import numpy as np
import pytest

from referee.tracking.knuckles import KnuckleDetector
from referee.vision.hands.arms import Hand
from tests.live.tabletop import ANNA, BEN, DOWN, Sitting
from tests.live.test_touches import follow


def hand_at(x, y, way):
    way = np.array(way) / np.hypot(*way)
    return Hand(np.array([x, y], float), (x, y) - 1.3 * way, way)


def test_a_hand_under_another_is_told_of_although_their_tracks_were_mixed_up():
    first = [[hand_at(5, y, (0.5, -0.85))] for y in (1, 3, 5, 5)]
    second = [[hand_at(5, 5.4, (0.95, -0.3))]] * 4
    detector = KnuckleDetector()
    [touch] = [touch for i, hands in enumerate(first + second) for touch in follow(detector, i / 15, hands)]
    assert touch.way_under == pytest.approx(first[0][0].way)


def test_neither_a_hands_own_way_nor_a_hand_further_off_lies_under_it():
    detector, frames = KnuckleDetector(), [[hand_at(5, y, DOWN), hand_at(8, 5, (1, 0))] for y in (11, 8, 5, 5, 5, 5)]
    found = [touch for i, hands in enumerate(frames) for touch in follow(detector, i / 15, hands)]
    assert found
    assert all(touch.way_under is None for touch in found)


def test_a_slap_on_a_hand_that_was_not_heard_is_left_to_the_players():
    game = Sitting().throw().slap(2, ANNA, way_under=BEN).do()
    assert game.scores == (0, 0)
    assert game.choose("Ben").scores == (0, 1)


def test_the_hand_of_a_player_who_is_out_keeps_nobody_from_winning():
    game = Sitting().throw().slap(4, BEN).slap(2, ANNA, way_under=BEN).do()
    assert (game.out, game.scores) == (["Ben"], (1, 0))
