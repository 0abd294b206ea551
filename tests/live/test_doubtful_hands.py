"""Only a sure slap puts a child out, and the table keeps the score. No pictures."""

from dataclasses import replace

import pytest

from referee.rules.players import Player
from referee.tracking.events import BY_EAR_S, DiceLifted
from referee.vision.hands.landmarks import Pose
from tests.live.tabletop import ANNA, BEN, GENTLE, IN_DOUBT, IN_THE_AIR, Sitting, table, without

ON_THE_THIEF_PERHAPS = {"touch": 0.6, "slap": 0.4, "has_left": True}


@pytest.mark.parametrize("how", [IN_THE_AIR, IN_DOUBT, GENTLE])
def test_a_hand_that_may_not_have_slapped_a_wrong_tile_is_passed_over_in_silence(how):
    game = Sitting().throw().slap(4, ANNA, **how)
    assert (game.out, game.said("slap"), game.view.undo, game.view.mood) == ([], [], None, "search")
    assert (game.slap(2, BEN).scores, game.view.question) == ((0, 1), None)


def test_a_hand_that_waits_above_the_thief_wins_nothing():
    assert Sitting().throw().slap(2, ANNA, **IN_THE_AIR).slap(2, BEN).scores == (0, 1)


def test_a_contact_counts_once_however_often_it_is_told():
    game = Sitting([Player("Anna", 6, second_try=True), Player("Ben", 12)]).throw()
    first = game.touch(1.9, 4, ANNA, touch=0.7, slap=0.7, is_final=False)
    game.do(first).do(replace(first, touch=1.0, slap=1.0)).do(replace(first, touch=1.0, slap=1.0, is_final=True))
    assert (game.said("slap"), game.out) == ([("Anna", False)], [])


@pytest.mark.parametrize(
    ("place", "how", "winner", "right", "scores"),
    [(2, ON_THE_THIEF_PERHAPS, BEN, True, (1, 0)), (4, IN_DOUBT, ANNA, False, (0, 0))],
)
def test_an_unsure_slap_is_asked_about_if_it_changes_who_gets_the_tile(place, how, winner, right, scores):
    game = Sitting().throw().slap(place, ANNA, **how).slap(2, winner)
    assert (game.view.mood, sum(game.scores), game.view.question.is_yes_or_no) == ("thief", 1, True)
    assert game.choose("Anna", right).scores == scores


def test_such_a_question_can_be_answered_with_no_and_lapses_at_the_next_throw():
    games = [Sitting().throw().slap(2, ANNA, **ON_THE_THIEF_PERHAPS).slap(2, BEN) for _ in range(2)]
    for game in (games[0].choose(None), games[1].throw()):
        assert (game.view.question, game.scores) == (None, (0, 1))


def test_with_no_slap_seen_the_tile_goes_to_whoever_carried_it_off():
    game = Sitting().throw().carry_off(2, BEN)
    assert (game.said("taken"), game.scores, game.view.question) == ([("Ben", True)], (0, 1), None)
    game.restart()
    assert game.scores == (0, 1)


def test_a_tile_that_is_missed_only_at_the_next_throw_counts_for_its_own_round():
    game = Sitting().throw().slap(2, BEN, **GENTLE, has_left=True).do(DiceLifted()).throw(without(table(), 2))
    assert (game.said("taken"), game.scores) == ([("Ben", True)], (0, 1))


def too_early():
    return Sitting([Player("Anna", 6), Player("Ben", 12, head_start_s=9)]).throw()


@pytest.mark.parametrize(
    ("game", "place"), [(too_early, 2), (lambda: Sitting().throw().slap(4, ANNA), 2), (too_early, 4)]
)
def test_a_tile_goes_back_if_its_taker_was_out_or_early_and_the_answer_stays_hidden(game, place):
    game = game().carry_off(place, ANNA)
    view = game.view
    assert (view.headline, view.marks.answer, view.question) == ("That tile goes back", None, None)
    assert "Anna, put it back in the ring." in view.lines
    game.slap(place, ANNA, **GENTLE).see(table())
    assert ("goes back" in game.view.headline, game.slap(2, BEN).scores) == (False, (0, 1))


def test_a_tile_that_is_carried_off_after_a_sure_slap_belongs_to_the_slapper():
    game = Sitting().throw().slap(2, ANNA, has_left=True).carry_off(2, BEN)
    assert (game.scores, "Ben, that tile belongs to Anna." in game.view.lines) == ((1, 0), True)


def test_a_hand_that_lay_unseen_under_another_wins_when_it_carries_the_tile_off():
    game = Sitting().throw()
    under, above = game.touch(1.7, 2, ANNA, touch=0.6, slap=0.4, is_final=False), game.touch(1.9, 2, BEN)
    assert (game.do(under, above).scores, game.view.mood) == ((0, 0), "ask")
    assert game.do(replace(under, until=2.9, has_left=True, is_final=True)).lose(2).scores == (1, 0)


def race(under_at, **exact):
    """Ben's slap is sure. Anna's hand is hardly seen, but leaves after his and with the tile."""
    game = Sitting().throw()
    above = game.touch(1.9, 2, BEN, until=2.2, has_left=True, **exact)
    under = game.touch(under_at, 2, ANNA, touch=0.2, slap=0.05, until=2.9, has_left=True, **exact)
    assert game.do(above).do(under).scores == (0, 1)
    return game.lose(2)


def test_a_hand_that_stopped_along_with_the_winning_slap_and_left_last_lay_under_it():
    assert race(under_at=2.0).scores == (1, 0)


@pytest.mark.parametrize("until", [2.5, 2.65])
def test_a_hand_that_perhaps_lay_under_the_winning_slap_is_asked_about(until):
    game = Sitting().throw()
    above = game.touch(1.9, 2, BEN, until=2.2, has_left=True)
    game.do(above).do(game.touch(2.0, 2, ANNA, touch=0.2, slap=0.05, until=until, has_left=True)).lose(2)
    assert (game.scores, game.view.question.is_yes_or_no) == ((0, 1), True)
    assert game.choose("Anna", True).scores == (1, 0)


def test_a_slap_that_was_heard_first_or_came_well_before_keeps_its_tile():
    assert race(under_at=2.0, within_s=0.01).scores == race(under_at=2.5).scores == (0, 1)


def test_a_win_that_was_not_sure_gives_way_to_whoever_takes_the_tile():
    game = Sitting().throw().slap(2, ANNA, touch=0.8, slap=0.8, has_left=True)
    assert (game.scores, game.carry_off(2, BEN).scores) == ((1, 0), (0, 1))


def test_a_likely_win_is_asked_about_when_another_player_takes_the_tile():
    game = Sitting().throw().slap(2, ANNA, touch=0.93, slap=0.93, has_left=True).carry_off(2, BEN)
    assert (game.scores, game.choose("Ben", True).scores) == ((1, 0), (0, 1))


def test_the_gap_that_a_carrier_leaves_makes_no_slap_of_another_hand():
    game = Sitting().throw()
    faint = game.touch(1.2, 2, ANNA, touch=0.05, slap=0.04, has_left=True)
    assert game.do(faint).carry_off(2, BEN).do(faint.with_trace_ratio(40)).scores == (0, 1)


def test_a_likely_slap_keeps_its_tile_when_someone_hands_it_over_or_brings_the_next():
    likely = {"touch": 0.93, "slap": 0.93, "has_left": True}
    assert Sitting().throw().slap(2, ANNA, **likely).carry_off(2, BEN).scores == (1, 0)
    game = Sitting().throw().slap(2, ANNA, **likely).slap(2, BEN).see(table("thief:blue:cap thief:blue"))
    assert (game.scores, game.said("taken")) == ((1, 0), [])


@pytest.mark.parametrize(("waits", "out"), [(0, ["Anna"]), (2, [])])
def test_a_slap_must_be_surer_at_a_table_where_hands_wait_above_the_ring(waits, out):
    game = Sitting().throw()
    for _ in range(waits):
        game.slap(7, BEN, **IN_THE_AIR, until=game.t + 1.5)
    assert game.slap(4, ANNA, touch=0.975, slap=0.975).out == out


@pytest.mark.parametrize(("at_last", "out"), [(0.9, []), (0.999, ["Anna"])])
def test_a_slap_that_was_not_heard_puts_nobody_out_until_all_of_it_is_seen(at_last, out):
    game = Sitting().throw()
    first = game.touch(1.9, 4, ANNA, is_final=False)
    assert game.do(first).out == []
    assert game.do(replace(first, touch=at_last, slap=at_last, is_final=True)).out == out


def test_a_slap_that_was_heard_is_ruled_at_once_and_a_pointing_finger_must_be_heard():
    assert Sitting().throw().slap(4, ANNA, is_final=False, within_s=BY_EAR_S).out == ["Anna"]
    assert Sitting().throw().slap(4, ANNA, pose=Pose.POINTING, within_s=BY_EAR_S).out == ["Anna"]
    assert Sitting().throw().slap(4, ANNA, pose=Pose.POINTING).out == []


def test_a_hand_that_has_waited_above_the_thief_is_not_taken_for_its_carrier():
    game = Sitting().throw()
    waiting = game.touch(1.2, 2, ANNA, touch=0.3, slap=0.0, until=3.0, has_left=True)
    assert game.do(waiting).do(game.touch(2.7, 2, BEN, touch=0.3, slap=0.0, until=3.0)).lose(2).scores == (0, 1)


def test_two_hands_that_fit_equally_well_are_asked_about():
    game = Sitting().throw()
    game.do(*(game.touch(1.9, 2, way, touch=0.4, slap=0.0) for way in (ANNA, BEN))).lose(2)
    assert (game.scores, game.view.mood) == ((0, 0), "ask")


def test_a_slap_that_is_seen_as_two_stops_is_told_once():
    game = Sitting().throw().slap(2, ANNA)
    assert game.do(game.touch(game.t - 0.25, 2, ANNA)).said("slap") == [("Anna", True)]


def test_a_tile_that_has_shifted_puts_nobody_out():
    game = Sitting().throw()
    assert game.do(game.touch(1.9, 4, ANNA, touch=0.9, slap=0.9).with_trace_ratio(40)).out == []


def test_a_tie_is_settled_by_who_takes_the_tile():
    game = Sitting().throw().tie(2).carry_off(2, BEN)
    assert (game.scores, game.view.question) == ((0, 1), None)


def test_in_a_round_that_could_never_be_ruled_the_tile_stays_with_whoever_took_it():
    game = Sitting().throw(table("? thief:red:cap")).slap(2, BEN).carry_off(2, BEN)
    assert game.scores == (0, 0)
    assert (game.throw().scores, game.view.question) == ((0, 1), None)
