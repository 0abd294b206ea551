"""Slaps, throws and the referee's part in a game, on made-up positions."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from referee import Ring, Roll
from referee.box.box import Box
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.play.display import display
from referee.play.match import Match
from referee.play.seats import owner
from referee.rules.game import Choice, Game, Start
from referee.rules.pieces import FeatureFace, Unknown
from referee.rules.players import Player, parse_players, throwing_order
from referee.rules.ring import parse_place
from referee.show.wording import Wording
from referee.table.reading import Observation, Reading
from referee.table.ruling import faces_of
from referee.tracking.dice import Throws
from referee.tracking.knuckles import KnuckleDetector, Touch
from referee.vision.hands.arms import Hand

DOWN, UP = np.array([0.0, 1]), np.array([0.0, -1])
PLAYERS = [Player("Anna", 6), Player("Ben", 12)]


def landings_of(keyframes, fps, score=1.0):
    """For a hand that moves in straight lines between (t, x, y)."""
    rng, tracker, (times, xs, ys) = np.random.default_rng(0), KnuckleDetector(), np.transpose(keyframes)
    found = []
    for t in np.arange(0, times[-1], 1 / fps):
        at = np.array([np.interp(t, times, xs), np.interp(t, times, ys)]) + rng.normal(0, 0.02, 2)
        found += tracker.update(t, [Hand(at, at + UP, DOWN, score=score)])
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
    found = [landing for landing in landings_of(keyframes, fps) if np.hypot(*landing.contact) < 3]
    assert len(found) == count, story
    assert all(abs(landing.t - 0.3) < 0.11 and np.hypot(*landing.contact) < 0.2 for landing in found)


def test_an_arm_belongs_to_the_seat_it_points_to():
    players = parse_players("Anna @ 6 , Ben@9 Uhr; Cem@1:30")
    assert owner(players, (-1, 0), (0.3, 1)) == "Anna"
    assert owner(players, (0, 1), (-1, -0.3)) == "Ben"
    assert owner(players, (0, 0), (-1, 1)) is None
    assert throwing_order(players, "ben") == ("Ben", "Cem", "Anna")


def dice(roll="green,hand,red,cap", shift=(0, 0, 0)):
    faces = faces_of(Roll.parse(roll))
    return tuple(
        Observation(face, Outline(np.array([i - 1.0, shift[i]]), np.eye(2) * 0.2), "die")
        for i, face in enumerate(faces)
    )


@pytest.mark.parametrize(
    ("story", "looks", "is_throw"),
    [
        ("all three nudged", [dice(shift=(0.3, 0.3, 0.3))], False),
        ("one knocked over", [dice("green,hand,blue,cap")], False),
        ("two thrown again", [dice()[:1], dice(shift=(0, 2, 2))], False),
        ("all thrown, to the same faces", [(), dice(shift=(0.3, 0.3, 0.3))], True),
        ("all thrown between two looks", [dice(shift=(2, -2, 2))], True),
        ("overlooked once", [(), dice()], False),
    ],
)
def test_throws(story, looks, is_throw):
    throws = Throws()
    throws.accept(dice())
    assert [throws.see(look, lambda seen: False) for look in looks][-1] == is_throw, story


def table(places="thief:blue:cap thief:red:cap", roll="green,hand,red,cap"):
    """A ring of twelve, with place 0 the house. Unless given otherwise, the thief is at place 2."""
    pieces = Ring.parse(f"house:green {places}" + " thief:blue" * 9).places
    angles = np.arange(12) * np.pi / 6
    centres = np.c_[np.cos(angles), np.sin(angles)] * 2.4
    forms = [{"house": "house", "unknown": "gap"}.get(piece.kind, "tile") for piece in pieces]
    ring = tuple(
        Observation(p, Outline(at, np.eye(2) / 2), form) for p, at, form in zip(pieces, centres, forms, strict=True)
    )
    return Reading((10, 10), ring, dice(roll), hands={"green": "cw"}, plane=Plane(np.eye(3), np.zeros(2)))


class Round:
    def __init__(self, reading=None, players=PLAYERS):
        self.events, self.reading = [], reading or table()
        self.match = Match(Box(()), Game(Start(throwing_order(players))), players, on_event=self.events.append)
        self.match.throw(1.0, 0.9, self.reading, None)

    def slap(self, t, *hands):
        landings = []
        for place, way in hands:
            at = np.mean([self.reading.ring[i].outline.centre for i in np.atleast_1d(place)], axis=0)
            landings.append(Touch(t, at, at, way, 1 / 30))
        self.match.touch(t + 0.1, landings)

    def said(self, name):
        return [
            (e["player"], e["correct"]) if "player" in e else e["status"] for e in self.events if e["event"] == name
        ]

    def shown(self, reveal="decided"):
        setup = SimpleNamespace(say=Wording("de"))
        return display(
            SimpleNamespace(
                setup=setup,
                match=self.match,
                reveal=reveal,
                to_ask={},
                notices=[],
                scores_at_throw={"Anna": 0, "Ben": 0},
            )
        )


def test_a_wrong_slap_locks_out_and_spoils_nothing():
    played = Round()
    played.slap(2, (1, DOWN))
    played.slap(3, (2, DOWN))
    shown = played.shown()
    assert (shown.headline, shown.lines, shown.shows_answer) == ("Falsch", ["Anna setzt diese Runde aus."], False)
    played.slap(4, (2, UP))
    assert played.said("slap") == [("Anna", False), ("Ben", True)]
    assert (played.shown().shows_answer, played.match.game.scores) == (True, {"Anna": 0, "Ben": 1})


def test_reveal_modes():
    played = Round()
    assert played.shown("always").shows_answer
    played.slap(2, (2, DOWN))
    assert (played.shown("key").shows_answer, played.shown("key").scores["Anna"]) == (False, 0)
    played.match.play.is_revealed = True
    assert played.shown("key").scores["Anna"] == 1


def test_marks_on_unread_places_do_not_hint_at_the_trail():
    matters, harmless = (Round(table("thief:red:cap ?", f"green,hand,{gem},cap")) for gem in ("blue", "red"))
    assert (matters.said("roll"), harmless.said("roll")) == (["unsure"], ["thief"])
    one, other = matters.shown(), harmless.shown()
    assert (one.headline, one.lines, [s.at for s in one.marks]) == (
        other.headline,
        other.lines,
        [s.at for s in other.marks],
    )


@pytest.mark.parametrize(("hands", "said"), [([(2, DOWN), (2, UP)], (None, True)), ([((1, 2), DOWN)], ("Anna", None))])
def test_close_calls_are_left_to_the_players(hands, said):
    played = Round()
    played.slap(2, *hands)
    assert (played.said("slap"), played.shown().mood, sum(played.match.game.scores.values())) == ([said], "ask", 0)
    played.match.move(3, Choice("Anna"))
    assert played.match.game.scores["Anna"] == 1


def test_with_no_seats_a_person_names_the_winner():
    played = Round(players=[Player("Anna"), Player("Ben")])
    played.slap(2, (2, DOWN))
    assert (played.said("slap"), played.shown().headline) == ([(None, True)], "Richtig!")


def test_filling_the_gap_is_no_slap_and_the_earliest_slap_wins_once_it_is_read():
    played = Round(table("? thief:red:cap"))
    played.match.note_gaps(1.5, [played.reading.ring[1]], lambda seen: False)
    played.slap(2, (1, UP))
    played.slap(3, (2, DOWN))
    played.slap(3.2, (2, UP))
    for t in (4, 5):
        played.match.see(t, table(), None)
    assert (played.said("roll"), played.said("slap")) == (["unsure", "thief"], [("Anna", True)])


def test_a_ruled_round_is_fixed():
    played = Round()
    played.match.see(2, table("thief:red:cap thief:red:cap", "green,foot,blue,cap"), None)
    assert (played.said("roll"), played.match.play.ruling.verdict.thief) == (["thief"], 2)


def test_a_slap_before_the_throw_was_reported_counts():
    played = Round()
    played.slap(2, (2, DOWN))
    played.slap(6, (2, UP))
    played.match.throw(6.3, 5.9, table(), None)
    assert played.match.game.scores == {"Anna": 1, "Ben": 1}


def test_calls():
    played = Round(table("thief:blue thief:blue"))
    played.match.call(2, "Ben")
    assert played.match.game.scores["Ben"] == 1
    played.match.throw(5, 5, table(), None)
    played.match.call(6, "Ben")
    assert played.match.game.round.out == ["Ben"]


def test_a_correction_judges_the_round_again():
    played = Round()
    played.slap(2, (1, DOWN))
    played.slap(3, (2, UP))
    played.match.correct(4, parse_place("thief:red:cap"), played.reading.ring[1].outline.centre)
    assert played.match.game.scores == {"Anna": 1, "Ben": 0}


def test_a_hand_that_is_covered_at_once_was_still_first():
    tracker, found, left = KnuckleDetector(), [], np.array([-1.0, 0])
    under = [(0, 3), (0, 1.2), (0, 0.1), (0, 0), None, None, None, None, None, None]
    over = [None, None, None, (-2, 0), *[(0.1, 0)] * 6]
    for frame, points in enumerate(zip(under, over, strict=True)):
        hands = [Hand(np.array(at), np.array(at), way) for at, way in zip(points, (DOWN, left), strict=True) if at]
        found += tracker.update(frame / 30, hands)
    assert [landing.way[1] > 0 for landing in found] == [True, False]


def test_with_an_unclear_die_only_a_slap_that_is_wrong_in_any_case_is_judged():
    reading = table("thief:red:boots thief:red:cap")
    either = Unknown(frozenset([FeatureFace("cap"), FeatureFace("boots")]))
    played = Round(replace(reading, dice=(*reading.dice[:2], replace(reading.dice[2], piece=either))))
    played.slap(2, (4, DOWN))
    played.slap(3, (2, UP))
    assert (played.said("roll"), played.said("slap")) == (["unsure"], [("Anna", False)])
    played.match.correct(4, FeatureFace("cap"), None)
    assert played.match.game.scores == {"Anna": 0, "Ben": 1}


def test_an_arm_that_swings_across_and_back_does_not_land():
    assert landings_of([(0, 0, 8), (0.3, 0, 0), (0.6, 0, 8)], 30) == []


def test_a_throwing_hand_that_pauses_over_a_tile_is_no_slap():
    played = Round()
    at = played.reading.ring[1].outline.centre
    played.match.touch(2, [Touch(2, at, at, DOWN, 1 / 30)], dice_are_up=True)
    assert played.said("slap") == []


def test_faint_knuckles_count_only_if_they_swoop():
    slap, leaning_head = [(0, 0, 5), (0.2, 0, 0), (0.7, 0, 0)], [(0, 0, 1.3), (0.2, 0, 0), (0.7, 0, 0)]
    assert [len(landings_of(way, 30, score=0.3)) for way in (slap, leaning_head)] == [1, 0]


def test_a_snatch_goes_back_towards_the_shoulder():
    assert landings_of([(0, 0, -8), (0.27, 0, 0), (0.33, 0, 0), (0.65, 0, -8)], 15) == []


def test_a_tile_taken_without_a_seen_slap_is_asked_about_once():
    played = Round()
    played.match.note_taking(2, 2, table())
    assert played.match.game.round.open_claim is None
    for t in (3, 4):
        played.match.note_taking(t, t, table("thief:blue:cap ?"))
    assert [event["event"] for event in played.events].count("taken") == 1
    assert (played.shown().mood, played.shown().headline) == ("ask", "Den Schlag habe ich verpasst")
    played.match.move(5, Choice("Ben"))
    assert played.match.game.scores == {"Anna": 0, "Ben": 1}


def test_a_hand_that_turns_back_at_once_can_win_but_puts_nobody_out():
    (glance,) = landings_of([(0, 0, 8), (0.29, 0, 0), (0.34, 0, 0), (0.65, 0, 8)], 30)
    played = Round()
    for t, place in ((2, 1), (3, 2)):
        at = played.reading.ring[place].outline.centre
        played.match.touch(t, [replace(glance, t=t, contact=at, tip=at)])
    assert played.said("slap") == [("Anna", True)]


def test_snatching_the_wrong_tile_is_a_wrong_slap():
    played = Round()
    wrong = played.reading.ring[1]
    played.match.touch(2, [Touch(2, wrong.outline.centre, wrong.outline.centre, DOWN, 1 / 30, is_glancing=True)])
    for t in (2.4, 3):
        played.match.note_gaps(t, [wrong], lambda seen: False)
    assert played.said("slap") == [("Anna", False)]
