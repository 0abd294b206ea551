"""Which tile a hand means. No pictures."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.judging.aim import aim_of
from referee.judging.seats import owner
from referee.rules.players import parse_players
from referee.tracking.seats import seat_of
from referee.vision.hands.landmarks import Pose
from scripts.synth.stage import Camera
from tests.live.tabletop import ANNA, BEN, GENTLE, Sitting, contact, table, without


def hand(game, knuckles, tip, way=ANNA, **more):
    return game.do(contact(game.t + 0.9, knuckles, tip, way, **more))


def place(index):
    return table().ring[index].outline.centre


def test_fingers_on_the_thief_win_although_the_knuckles_lie_on_bare_table():
    assert hand(Sitting().throw(), place(2) * 1.5, place(2)).said("slap") == [("Anna", True)]


def test_a_flat_hand_along_the_ring_is_wrong_only_if_no_part_of_it_lies_on_the_thief():
    assert hand(Sitting().throw(), place(3), place(2)).out == []
    assert hand(Sitting().throw(), place(2), place(3)).said("slap") == [("Anna", True)]
    assert hand(Sitting().throw(), place(4), place(5)).out == ["Anna"]


def test_a_hand_that_either_model_sees_on_the_thief_is_not_put_out():
    assert hand(Sitting().throw(), place(3), 1.4 * place(3), other_tip=place(2)).out == []
    assert hand(Sitting().throw(), place(3), 1.4 * place(3), other_tip=place(4)).out == ["Anna"]


def test_a_pointing_finger_means_the_tile_under_it():
    assert hand(Sitting().throw(), place(3), place(2), pose=Pose.POINTING).said("slap") == [("Anna", True)]


@pytest.mark.parametrize(("taken", "scores", "headline"), [(2, (1, 0), "thief"), (3, (0, 0), "wrong")])
def test_a_hand_on_the_thief_and_his_neighbour_means_the_tile_that_it_takes(taken, scores, headline):
    game = hand(Sitting().throw(), place(3), place(2), has_left=True).lose(taken)
    assert (game.scores, game.view.mood) == (scores, headline)


def test_a_tile_under_the_hand_is_not_taken_for_gone():
    game = Sitting().throw().slap(2, ANNA, **GENTLE, has_left=True)
    assert game.see(without(table(), 2), hidden={2}).see(without(table(), 2), hidden={2}).scores == (0, 0)


def test_a_gap_that_is_read_beside_a_tile_among_fingers_is_not_its_place_lying_bare():
    ring, gap = table().ring, without(table(), 2).ring[2]
    askew = replace(ring[2], outline=replace(gap.outline, centre=0.8 * place(2) + 0.2 * place(3)))
    seen = replace(table(), ring=(*ring[:2], gap, askew, *ring[3:]))
    assert Sitting().throw().slap(2, ANNA, **GENTLE, has_left=True).see(seen).see(seen).scores == (0, 0)


@pytest.mark.parametrize(("how", "out"), [(GENTLE, []), ({}, ["Ben"])])
def test_fingers_that_fill_a_gap_may_reach_over_its_neighbour(how, out):
    game = Sitting().throw().slap(2, ANNA).throw(table("thief:red:cap ?"))
    assert hand(game, place(3) + 0.1 * (place(2) - place(3)), 1.3 * place(3), BEN, **how).out == out


@pytest.mark.parametrize("hour", [2, 5, 8, 11])
def test_from_55_degrees_every_tile_and_every_seat_is_told(hour):
    camera, players = Camera((1920, 1080), 14, 1500, np.radians(55)), parse_players("A@2,B@5,C@8,D@11")

    def seen(xy, height=0.0):
        return camera.project(np.array([xy[0], -xy[1], height]))

    to_picture = np.array([seen(corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1))], np.float32)
    to_table = cv2.getPerspectiveTransform(to_picture, np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]))
    plane, spots = Plane(to_table * np.sign(to_table[2, 1]), seen((0, 0))), [1.3 * place(i) for i in range(12)]
    ring = tuple(replace(s, outline=Outline(seen(at), np.eye(2))) for s, at in zip(table().ring, spots, strict=True))
    shoulder = 9 * np.array([np.sin(hour * np.pi / 6), -np.cos(hour * np.pi / 6)])
    for index, at in list(enumerate(spots))[1:]:
        way = (shoulder - at) / np.hypot(*(shoulder - at))
        knuckles, towards = seen(at, 0.3), seen(at + way, 0.55) - seen(at, 0.3)
        reading = replace(table(), ring=ring, plane=plane)
        assert aim_of(contact(1, knuckles, seen(at - way, 0.2), towards), reading).places.argmax() == index
        assert owner(players, seat_of(knuckles, towards, reading)) == next(p.name for p in players if p.hour == hour)
