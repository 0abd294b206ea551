"""Which tile a hand means, and the call on the stack. No pictures."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.judging.slaps import landing_of
from referee.rules.pieces import Unknown
from referee.rules.players import parse_players
from referee.sources.frames import Cause, Fault
from referee.table.reading import Observation
from referee.tracking.events import CameraMoved, TableRead, Touch
from referee.tracking.tracker import Need
from referee.vision.form import Form
from referee.vision.hands.landmarks import Pose
from scripts.synth.stage import Camera
from tests.live.tabletop import ANNA, BEN, Sitting, table

STACK, VANISHED = np.array([-4.5, 0.0]), "thief:blue:cap thief:blue:cap"
GENTLE = {"impact": 0.4, "braking": 120}


def hand(game, knuckles, tip, way=ANNA, **more):
    return land(game, knuckles, tip, way, **more).do()


def land(game, knuckles, tip, way=ANNA, **more):
    return game.do(Touch(game.t + 0.9, np.array(knuckles), np.array(tip), way, 1 / 30, **more))


def place(index):
    return table().ring[index].outline.centre


def with_piles(reading, *piles):
    return replace(reading, loose=tuple(Observation(Unknown(), Outline(at, np.eye(2) / 2)) for at in piles))


def call(game, way=BEN, at=STACK, **more):
    return hand(game, at, at - way, way, **more)


def test_fingers_on_the_thief_win_although_the_knuckles_lie_on_bare_table():
    assert hand(Sitting().throw(), place(2) * 1.5, place(2)).said("slap") == [("Anna", True)]


def test_a_flat_hand_along_the_ring_is_asked_about_only_where_that_leaves_the_round_in_doubt():
    assert hand(Sitting().throw(), place(3), place(2)).said("slap") == [("Anna", None)]
    assert hand(Sitting().throw(), place(2), place(3)).said("slap") == [("Anna", True)]
    assert hand(Sitting().throw(), place(4), place(5)).out == ["Anna"]


@pytest.mark.parametrize(("other_tip", "correct"), [(2, None), (4, False)])
def test_a_hand_that_either_model_sees_on_the_thief_does_not_lose_to_the_next(other_tip, correct):
    game = land(Sitting().throw(), place(3), 1.4 * place(3), other_tip=place(other_tip))
    assert hand(game, place(2), 0.7 * place(2), BEN).said("slap")[0] == ("Anna", correct)
    assert game.scores == (0, int(correct is False))


@pytest.mark.parametrize(("other_tip", "correct"), [(3, None), (2, True)])
def test_a_hand_that_either_model_sees_on_the_neighbour_does_not_win(other_tip, correct):
    knuckles = 0.6 * place(2) + 0.6 * place(3)
    game = hand(Sitting().throw(), knuckles, 1.08 * place(2), other_tip=place(other_tip))
    assert game.said("slap") == [("Anna", correct)]


def test_a_pointing_finger_means_the_tile_under_it():
    assert hand(Sitting().throw(), place(3), place(2), pose=Pose.POINTING).said("slap") == [("Anna", True)]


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
        touch = Touch(1, seen(at, 0.3), seen(at - way, 0.2), seen(at + way, 0.55) - seen(at, 0.3), 1 / 30)
        attempt = landing_of(touch, 1, replace(table(), ring=ring, plane=plane), players).attempt
        assert (attempt.places[0], attempt.player) == (index, next(p.name for p in players if p.hour == hour))


def test_a_slap_on_the_stack_is_the_call_and_the_stack_is_found_by_itself():
    game = call(Sitting().throw(with_piles(table(), STACK)))
    assert game.out == ["Ben"]
    assert call(game.throw(table(VANISHED)), ANNA).scores == (1, 0)


def test_of_several_piles_none_is_guessed_and_a_tapped_one_holds():
    piles = with_piles(table(VANISHED), STACK, -STACK)
    assert call(Sitting().throw(piles)).said("call") == []
    assert call(Sitting(call_at=STACK).throw(piles)).scores == (0, 1)


def test_a_pile_of_tiles_won_does_not_become_the_stack():
    game = Sitting().throw().slap(2, ANNA).throw(with_piles(table(VANISHED), STACK))
    assert call(game).said("call") == []


def test_drawing_a_tile_is_no_call():
    assert call(Sitting(call_at=STACK).throw(), **GENTLE).said("call") == []
    assert call(Sitting(call_at=STACK).throw().slap((1, 2), ANNA)).said("call") == []  # that slap may have won
    game = Sitting(call_at=STACK).throw().slap(2, ANNA).throw(table("thief:red:cap ?"))  # thrown before the refill
    assert call(game).said("call") == []
    assert call(game.see(table("thief:red:cap thief:blue"))).said("call") == [("Ben", False)]


@pytest.mark.parametrize("knuckles", [1.6, 1.3])
def test_fingers_that_draw_a_tile_may_reach_over_the_ring(knuckles):
    game = Sitting(call_at=1.6 * place(6)).throw().slap(2, ANNA).throw(table("thief:red:cap ?"))
    assert hand(game, knuckles * place(6), 0.9 * place(6), BEN).out == []
    assert hand(game, place(6), 0.6 * place(6), BEN).out == ["Ben"]


def test_the_spot_follows_a_knocked_and_a_turned_camera():
    knock, turn = np.array([[1.0, 0, 3], [0, 1, 2], [0, 0, 1]]), np.diag([-1.0, -1, 1])
    game = Sitting(call_at=STACK).throw(table(VANISHED)).do(CameraMoved(knock))
    assert call(game, at=STACK + (3, 2)).scores == (0, 1)
    game = Sitting(call_at=STACK).throw().do(CameraMoved(None)).throw(table(VANISHED).moved(turn))
    assert call(game, at=-STACK).scores == (1, 0)


def test_a_hand_that_reaches_far_lies_flat_although_its_pose_was_taken_for_a_grip():
    far = place(2) + 1.2 * (place(3) - place(2))
    assert hand(Sitting().throw(), place(2), far, pose=Pose.GRIPPING).said("slap") == [("Anna", True)]


@pytest.mark.parametrize(("flatness", "correct"), [(0.99, True), (0.1, None)])
def test_a_hand_that_is_surely_flat_aims_with_its_palm_whatever_the_landmarks_say(flatness, correct):
    tip = place(2) + 0.9 * (place(3) - place(2))
    assert hand(Sitting().throw(), place(2), tip, pose=Pose.GRIPPING, flatness=flatness).said("slap") == [
        ("Anna", correct)
    ]


def test_knuckles_just_past_the_thief_do_not_lose_by_fingertips_that_one_model_puts_on_the_next():
    outward = place(2) / np.hypot(*place(2))
    knuckles = place(2) + 1.05 * outward
    game = hand(Sitting().throw(), knuckles, place(3), pose=Pose.POINTING, other_tip=place(2) + 0.95 * outward)
    assert game.said("slap") == [("Anna", None)]


@pytest.mark.parametrize(("towards", "correct"), [(2, None), (0, False)])
def test_a_fist_beside_the_thief_may_point_at_him_unseen(towards, correct):
    game = Sitting().throw()
    knuckles, ahead = (game.reading.ring[place].outline.centre for place in (1, towards))
    assert game.slap(1, ANNA, tip=knuckles + 0.45 * (ahead - knuckles)).do().said("slap") == [("Anna", correct)]


def without(index):
    ring = table().ring
    return table().with_place(index, replace(ring[index], piece=Unknown(), form=Form.GAP))


def soon(game, reading, **more):
    return game.do(TableRead(game.t + 0.4, reading, None, **more), t=game.t + 0.4)


@pytest.mark.parametrize(("knuckles", "tip"), [(2, 3), (3, 2)])
@pytest.mark.parametrize(("then", "correct"), [(without(2), True), (without(3), False), (table(), None)])
def test_a_hand_on_the_thief_and_his_neighbour_means_the_tile_that_it_takes(knuckles, tip, then, correct):
    game = land(Sitting().throw(), place(knuckles), place(tip))
    assert (game.said("slap"), game.session.need) == ([], Need.READING)
    assert soon(game, then).said("slap") == [("Anna", correct)]


def test_a_palm_on_the_thief_does_not_win_at_once_while_its_fingers_lie_on_the_edge_of_his_neighbour():
    game = land(Sitting().throw(), place(2), 1.17 * place(3))
    assert soon(game, table()).said("slap") == [("Anna", None)]


@pytest.mark.parametrize(("impact", "said"), [(0.05, []), (0.5, [("Anna", True)])])
def test_a_finger_that_slowly_turns_back_over_the_thief_has_not_snatched_him(impact, said):
    game = hand(Sitting().throw(), 1.5 * place(2), place(2), pose=Pose.POINTING, is_glancing=True, impact=impact)
    assert game.do().said("slap") == said


def test_a_hand_that_fits_neither_tile_does_not_win_for_being_a_little_nearer_to_the_thief():
    between = 1.17 * (0.57 * place(2) + 0.43 * place(3))
    assert soon(land(Sitting().throw(), between, 1.5 * between), table()).said("slap") == [("Anna", None)]


def test_a_tile_under_the_hand_is_not_taken_for_gone():
    game = soon(land(Sitting().throw(), place(3), place(2)), without(2), hidden={2})
    assert (game.said("slap"), game.do().said("slap")) == ([], [("Anna", None)])


@pytest.mark.parametrize("hidden", [{3, 4}, {4}])
def test_a_gap_that_is_read_beside_a_tile_among_fingers_is_not_its_place_lying_bare(hidden):
    ring, gap = table().ring, without(2).ring[2]
    askew = replace(ring[2], piece=Unknown(), outline=replace(gap.outline, centre=0.8 * place(2) + 0.2 * place(3)))
    game = land(Sitting().throw(), place(3), place(2))
    soon(game, replace(table(), ring=(*ring[:2], gap, askew, *ring[3:])), hidden=hidden)
    assert (game.said("slap"), game.do().said("slap")) == ([], [("Anna", None)])


def test_a_neighbour_that_seems_gone_while_the_thief_is_hidden_puts_nobody_out():
    game = soon(land(Sitting().throw(), place(2), place(3)), without(3), hidden={2})
    assert soon(game, without(2)).said("slap") == [("Anna", True)]


def test_a_tile_that_leaves_with_one_of_two_hands_settles_nothing():
    game = land(Sitting().throw(), place(3), place(2))
    game.do(game.touch(game.t + 0.1, 2, BEN), t=game.t + 0.2)
    assert (soon(game, without(2)).view.mood, game.scores) == ("ask", (0, 0))


def test_fingers_that_seem_to_stop_short_of_the_thief_win_only_if_they_take_him():
    short = place(3) + 0.2 * (place(2) - place(3))
    games = (land(Sitting().throw(), place(3), short, pose=Pose.POINTING) for _ in range(2))
    said = [soon(game, then).said("slap") for game, then in zip(games, (without(2), table()), strict=True)]
    assert said == [[("Anna", True)], [("Anna", False)]]


@pytest.mark.parametrize("end", [Sitting.restart, lambda game: game.do(Fault(2.1, Cause.LOST), t=2.1)])
def test_a_slap_that_is_held_back_is_not_lost(end):
    end(game := land(Sitting().throw(), place(3), place(2)))
    assert game.view.question.round == 1


@pytest.mark.parametrize(("beside", "out"), [(1.2, ["Ben"]), (1.6, [])])
def test_a_slap_that_is_seen_just_beside_the_stack_is_a_call(beside, out):
    assert call(Sitting(call_at=STACK).throw(), at=STACK + (0, beside), way=np.array([0, -0.3])).said("call") == [
        (name, False) for name in out
    ]


def test_a_hand_that_grips_the_stack_puts_nobody_out():
    assert hand(Sitting(call_at=STACK).throw(), STACK, STACK + (0, 0.4), BEN, pose=Pose.GRIPPING).out == []


@pytest.mark.parametrize(("then", "correct"), [(without(2), True), (table(), False)])
def test_fingers_may_be_twice_as_long_as_they_seem(then, correct):
    way = (place(2) - place(4)) / np.hypot(*(place(2) - place(4)))
    game = land(Sitting().throw(), place(4), place(4) + 1.1 * way, pose=Pose.FLAT)
    assert soon(game, then).said("slap") == [("Anna", correct)]


def test_a_thief_who_is_unread_under_a_finger_is_not_yet_left_lying():
    game = land(Sitting().throw(), place(3), place(3) + 0.2 * (place(2) - place(3)), pose=Pose.POINTING)
    unread = table().with_place(2, replace(table().ring[2], piece=Unknown()))
    game.do(TableRead(game.t + 0.1, unread, None), t=game.t + 0.1)
    assert soon(game, without(2)).said("slap") == [("Anna", True)]


@pytest.mark.parametrize(
    ("at", "impact", "said"), [(1, 0.3, []), (1, 0.8, [("Anna", False)]), (2, 0.3, [("Anna", True)])]
)
def test_a_finger_that_comes_gently_can_win_but_puts_nobody_out(at, impact, said):
    game = hand(Sitting().throw(), 0.4 * place(at), place(at), pose=Pose.POINTING, impact=impact)
    assert game.said("slap") == said


@pytest.mark.parametrize(("flatness", "scores"), [(0.05, (0, 0)), (0.6, (0, 0)), (0.92, (0, 1))])
def test_a_gentle_hand_on_the_stack_calls_only_if_its_fingers_are_stretched(flatness, scores):
    game = Sitting(call_at=STACK).throw(table(VANISHED))
    assert hand(game, STACK, STACK - 1.2 * BEN, BEN, flatness=flatness, **GENTLE).scores == scores


@pytest.mark.parametrize(("flatness", "said"), [(0.6, []), (0.99, [("Ben", False)])])
def test_a_plainly_flat_hand_on_the_stack_need_not_be_as_hard(flatness, said):
    game = Sitting(call_at=STACK).throw()
    assert hand(game, STACK, STACK - 1.2 * BEN, BEN, flatness=flatness, **GENTLE).said("call") == said


@pytest.mark.parametrize(("approach_s", "out"), [(0.2, ["Ben"]), (0.6, [])])
def test_a_hand_that_was_long_on_its_way_to_the_stack_puts_nobody_out(approach_s, out):
    assert call(Sitting(call_at=STACK).throw(), flatness=0.9, braking=300, approach_s=approach_s).out == out


@pytest.mark.parametrize(("braking", "out"), [(300, []), (800, ["Ben"])])
def test_a_closed_hand_on_the_stack_is_a_sure_call_only_at_full_speed(braking, out):
    game = Sitting(call_at=STACK).throw()
    assert hand(game, STACK, STACK - 0.7 * BEN, BEN, flatness=0.05, braking=braking).out == out


@pytest.mark.parametrize(("impact", "out"), [(0.4, []), (0.9, ["Ben"])])
def test_fingers_that_fill_a_gap_may_reach_over_its_neighbour(impact, out):
    game = Sitting().throw().slap(2, ANNA).throw(table("thief:red:cap ?"))
    knuckles = place(2) + 0.6 * (place(3) - place(2))
    assert hand(game, knuckles, place(3), BEN, pose=Pose.GRIPPING, impact=impact).out == out


@pytest.mark.parametrize(("way", "impact", "out"), [(ANNA, 0.4, []), (ANNA, 0.9, ["Anna"]), (BEN, 0.4, ["Ben"])])
def test_a_hand_that_has_picked_up_a_die_and_pauses_over_a_tile_is_no_slap(way, impact, out):
    die = table().dice[1].outline.centre
    assert land(Sitting().throw(), die, die).slap(4, way, impact=impact).do().out == out


@pytest.mark.parametrize(("braking", "out"), [(200, []), (500, ["Ben"])])
def test_a_hand_that_the_stack_has_stopped_calls_although_it_was_faster_before(braking, out):
    game = Sitting(call_at=STACK).throw()
    assert hand(game, STACK, STACK - 1.2 * BEN, BEN, impact=0.4, braking=braking).out == out


@pytest.mark.parametrize(("other_tip", "out"), [(None, []), (STACK, ["Ben"])])
def test_fingers_that_either_model_sees_on_the_stack_are_a_call(other_tip, out):
    knuckles = STACK + 1.4 * BEN
    game = hand(Sitting(call_at=STACK).throw(), knuckles, knuckles + (1.1, 0.9), BEN, other_tip=other_tip)
    assert game.out == out
