"""Hands that land, on made-up positions in tile sides."""

import numpy as np
import pytest

from referee.imaging.plane import Plane
from referee.judging.seats import owner
from referee.judging.slaps import is_hard
from referee.rules.players import parse_players, throwing_order
from referee.sources.frames import Frame
from referee.tracking.events import Touch
from referee.tracking.knuckles import KnuckleDetector
from referee.tracking.people import People
from referee.tracking.touches import LandingOrder
from referee.vision.hands.arms import Hand
from tests.live.tabletop import DOWN, UP


def follow(detector, t, hands, is_covered=True):
    frame = Frame(t, np.zeros((20, 20, 3), np.uint8))
    return detector.update(
        frame, People(np.full((20, 20), is_covered), np.eye(3), hands), Plane(np.eye(3), np.zeros(2))
    )


def landings_of(keyframes, fps, score=1.0, dropped=()):
    """For a hand that moves in straight lines between (t, x, y)."""
    rng, tracker, (times, xs, ys) = np.random.default_rng(0), KnuckleDetector(), np.transpose(keyframes)
    found = []
    for t in np.delete(np.arange(0, times[-1], 1 / fps), list(dropped)):
        at = np.array([np.interp(t, times, xs), np.interp(t, times, ys)]) + rng.normal(0, 0.02, 2)
        found += follow(tracker, t, [Hand(at, at + UP, DOWN, score=score)])
    return found


@pytest.mark.parametrize("fps", [10, 15, 30, 60])
@pytest.mark.parametrize(
    ("story", "keyframes", "count"),
    [
        ("a slap", [(0, 0, 8), (0.3, 0, 0), (0.7, 0, 0), (1.1, 0, 8)], 1),
        ("a hand that stays", [(0, 0, 8), (0.3, 0, 0), (3, 0, 0)], 1),
        ("a snatch", [(0, 0, 8), (0.27, 0, 0), (0.35, 0, 0), (0.65, 0, 8)], 1),
        ("reaching across", [(0, 0, 8), (0.8, 0, -8)], 0),
        ("a finger tracing the ring", [(0, 0, 4), (3, 4, 0)], 0),
    ],
)
def test_landings(story, keyframes, count, fps):
    found = [landing for landing in landings_of(keyframes, fps) if np.hypot(*landing.knuckles) < 3]
    assert len(found) == count, story
    assert all(abs(landing.t - 0.3) < 0.11 and np.hypot(*landing.knuckles) < 0.2 for landing in found)


def test_an_arm_belongs_to_the_seat_it_points_to():
    players = parse_players("Anna @ 6 , Ben@9 Uhr; Cem@1:30")
    assert owner(players, (-1, 0), (0.3, 1)) == "Anna"
    assert owner(players, (0, 1), (-1, -0.3)) == "Ben"
    assert owner(players, (0, 0), (-1, 1)) is None
    assert [player.name for player in throwing_order(players, "ben")] == ["Ben", "Cem", "Anna"]


def test_a_hand_that_is_covered_at_once_was_still_first():
    tracker, found, left = KnuckleDetector(), [], np.array([-1.0, 0])
    under = [(0, 3), (0, 1.2), (0, 0.1), (0, 0), None, None, None, None, None, None]
    over = [None, None, None, (-2, 0), *[(0.1, 0)] * 6]
    for frame, points in enumerate(zip(under, over, strict=True)):
        hands = [Hand(np.array(at), np.array(at), way) for at, way in zip(points, (DOWN, left), strict=True) if at]
        found += follow(tracker, frame / 30, hands)
    assert [landing.way[1] > 0 for landing in found] == [True, False]


def test_an_arm_that_swings_across_and_back_does_not_land():
    assert landings_of([(0, 0, 8), (0.3, 0, 0), (0.6, 0, 8)], 30) == []


def test_faint_knuckles_count_only_if_they_swoop():
    slap, leaning_head = [(0, 0, 5), (0.2, 0, 0), (0.7, 0, 0)], [(0, 0, 1.3), (0.2, 0, 0), (0.7, 0, 0)]
    assert [len(landings_of(way, 30, score=0.3)) for way in (slap, leaning_head)] == [1, 0]


def test_a_snatch_goes_back_towards_the_shoulder():
    assert landings_of([(0, 0, -8), (0.27, 0, 0), (0.33, 0, 0), (0.65, 0, -8)], 15) == []


def test_a_hand_that_turns_back_at_once_is_glancing():
    assert [t.is_glancing for t in landings_of([(0, 0, 8), (0.29, 0, 0), (0.34, 0, 0), (0.65, 0, 8)], 30)] == [True]


def test_touches_are_told_in_the_order_of_landing_and_wait_only_while_a_hand_is_on_its_way():
    order, (first, second, alone) = LandingOrder(), (Touch(t, UP, UP, DOWN, 0.03) for t in (1.0, 1.05, 3.0))
    assert order.update(1.15, [second], delay_s=0.25) == []
    assert [touch.t for touch in order.update(1.2, [first], delay_s=0)] == [1.0, 1.05]
    assert [touch.t for touch in order.update(3.1, [alone], delay_s=0)] == [3.0]


def test_fingers_that_only_slow_down_to_pick_something_up_are_glancing():
    way = [(0, 0, 5), (0.3, 0, 0), (0.45, 0.36, 0), (0.8, 5, 0)]
    assert [touch.is_glancing for touch in landings_of(way, 20)] == [True]


def test_a_sleeve_that_turns_up_at_the_edge_is_no_hand():
    detector, at = KnuckleDetector(), np.zeros(2)
    assert not any(follow(detector, frame / 30, [Hand(at, at + 0.2 * UP, DOWN)]) for frame in range(20))


def test_a_resting_hand_lands_once_however_the_model_jitters():
    detector, rng, found = KnuckleDetector(), np.random.default_rng(0), []
    for frame in range(60):
        at = np.array([0, max(0, 8 - frame)]) + rng.normal(0, 0.3, 2)
        found += follow(detector, frame / 30, [Hand(at, at + UP, DOWN, step=UP * (frame <= 8))])
    assert [round(touch.t * 30) for touch in found] == [8]


@pytest.mark.parametrize("lands_at", [0.3, 0.32, 0.34, 0.36])
def test_a_slap_is_hard_wherever_it_falls_between_two_frames(lands_at):
    [landing] = landings_of([(lands_at - 0.3, 5, 17), (lands_at, 5, 5), (0.8, 5, 5)], 15)
    assert landing.impact > 0.8


def test_a_slap_is_hard_although_the_frame_after_it_was_dropped():
    [landing] = landings_of([(0, 5, 17), (0.29, 5, 5), (0.8, 5, 5)], 15, dropped=[5])
    assert landing.impact > 0.7


@pytest.mark.parametrize("way", [[(0, 5, 8), (0.3, 5, 5), (0.8, 5, 5)], [(0, 5, 12), (0.3, 5, 0.2), (0.8, 5, 0.2)]])
def test_a_slow_hand_and_one_that_leaves_the_picture_are_not_hard(way):
    assert [is_hard(landing, 0.5) for landing in landings_of(way, 15)] == [False]


@pytest.mark.parametrize(("was_covered", "gap_s", "hard"), [(False, 0, True), (True, 0, False), (False, 1, False)])
def test_a_hand_first_seen_at_rest_is_hard_only_if_nobody_was_near_a_moment_ago(was_covered, gap_s, hard):
    detector, at = KnuckleDetector(), np.array([5.0, 17.8])
    found = follow(detector, -gap_s, [], was_covered)
    for frame in range(1, 6):
        found += follow(detector, frame / 15, [Hand(at, at + UP, DOWN)])
    assert [touch.impact > 0.6 for touch in found] == [hard]


def test_a_slap_that_is_first_seen_far_inside_the_picture_is_judged_by_its_own_steps():
    detector = KnuckleDetector()
    found = follow(detector, 0, [], is_covered=False)
    for frame, y in enumerate([11, 9, 7, 5, 5, 5, 5], 1):
        found += follow(detector, frame / 15, [Hand(at := np.array([5.0, y]), at + UP, DOWN)])
    assert [touch.impact for touch in found] == [pytest.approx(1)]


def test_a_snatch_is_seen_although_the_flow_has_followed_the_table():
    detector, ys = KnuckleDetector(), (9, 6.2, 5.7, 8.5, 12)
    hands = [Hand(np.array([5, y]), np.array([5, y - 1]), DOWN, step=np.zeros(2)) for y in ys]
    assert sum(len(follow(detector, i / 15, [hand])) for i, hand in enumerate(hands)) == 1


@pytest.mark.parametrize("jump", [0.5, 0.7, 0.9])
def test_a_passing_finger_does_not_land_where_the_flow_has_followed_the_table(jump):
    detector = KnuckleDetector()
    for frame in range(10):
        at = np.array([5, 12 - jump * frame])
        assert follow(detector, frame / 15, [Hand(at, at + UP, DOWN, step=UP * jump * (frame < 4))]) == []


def test_a_hand_whose_fingers_are_covered_at_once_was_still_first():
    detector, left = KnuckleDetector(), np.array([-1.0, 0])
    first = [[Hand(np.array([x, 5.0]), np.array([x + 1.4, 5]), left)] for x in (-2, 1, 4, 4)]
    second = [[Hand(np.array([5.2, 6.5]), np.array([5.2, 5]), DOWN)]] * 4
    found = [touch for i, hands in enumerate(first + second) for touch in follow(detector, i / 15, hands)]
    assert [(round(touch.t * 15), touch.knuckles[0]) for touch in found] == [(2, 4), (4, 5.2)]


@pytest.mark.parametrize(("is_covered", "count"), [(False, 1), (True, 0)])
def test_a_snatch_at_the_edge_is_seen_once_the_hand_has_left_and_not_where_it_was_only_overlooked(is_covered, count):
    detector = KnuckleDetector()
    for frame, y in enumerate((19.5, 18.6)):
        assert follow(detector, frame / 15, [Hand(np.array([5, y]), np.array([5, y - 1.3]), DOWN)]) == []
    found = follow(detector, 2 / 15, [], is_covered)
    assert [(touch.knuckles[1], touch.is_glancing) for touch in found] == [(18.6, True)] * count


def test_a_hand_that_has_landed_and_leaves_the_picture_is_no_snatch():
    detector, ys = KnuckleDetector(), (19.5, 18.6, 18.6, 18.6, 18.6, 19.4, 19.9)
    frames = [[Hand(np.array([5, y]), np.array([5, y - 1.3]), DOWN)] for y in ys] + [[]]
    assert sum(len(follow(detector, i / 15, hands, is_covered=False)) for i, hands in enumerate(frames)) == 1


def test_an_arm_that_brakes_and_swings_back_does_not_rest_where_the_flow_has_followed_the_table():
    detector, ys, found = KnuckleDetector(), np.array([12, 10.5, 9, 7.6, 6.4, 5.8, 5.8, 6.05, 6.6, 7.6, 8.8]), []
    for frame, y in enumerate(ys):
        step = np.zeros(2) if frame in (5, 6, 7) else None
        found += follow(detector, frame / 30, [Hand(np.array([5, y]), np.array([5, y - 1]), DOWN, step=step)])
    assert all(touch.is_glancing for touch in found)


@pytest.mark.parametrize(("ys", "touches"), [((5, 4.7, 4.4, 4.1, 3.8, 3.5), 0), ((5, 4.7, 5, 4.8, 5.1, 4.8), 1)])
def test_a_hand_that_glides_in_has_not_landed_although_the_flow_sticks_to_the_table(ys, touches):
    detector = KnuckleDetector()
    hands = [Hand(np.array([5, y]), np.array([5, y - 1]), DOWN, step=np.zeros(2)) for y in ys]
    assert sum(len(follow(detector, frame / 30, [hand])) for frame, hand in enumerate(hands)) == touches


@pytest.mark.parametrize("fps", [10, 15, 30, 60])
def test_a_slap_brakes_harder_than_a_hand_that_eases_in_at_any_frame_rate(fps):
    eased = [(0.8 * s, 5, 19 - 14 * s * s * (3 - 2 * s)) for s in np.linspace(0, 1, 50)]
    [gentle] = landings_of([*eased, (1.3, 5, 5)], fps)
    [slap] = landings_of([(0, 5, 19), (0.3, 5, 5), (0.8, 5, 5)], fps)
    assert gentle.braking < 200
    assert slap.braking > 300
    assert slap.approach_s < 0.45 < gentle.approach_s


def test_a_hand_that_has_hovered_in_view_is_on_its_way_only_since_it_set_out():
    [slap] = landings_of([(0, 5, 12), (0.9, 7, 12), (1.1, 5, 5), (1.6, 5, 5)], 30)
    assert slap.approach_s == pytest.approx(0.2, abs=0.05)
