"""The referee's part in a game, on made-up events."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from referee.play.commands import Call, Correct, NewGame
from referee.play.store.log import load_game
from referee.rules.moves import Adjust, Redo, Reveal, Shown, Undo, Void
from referee.rules.pieces import FeatureFace, GemFace, Unknown
from referee.rules.players import Player
from referee.rules.ring import parse_place
from referee.tracking.events import DiceFound, DiceLifted, DiceRested, FramesLost, ViewChanged
from referee.vision.form import Form
from tests.live.tabletop import ANNA, BEN, PLAYERS, Sitting, table

THIEF, VANISHED, UNREAD = parse_place("thief:red:cap"), table("thief:blue thief:blue"), table("? thief:red:cap")


def test_a_wrong_slap_locks_out_and_spoils_nothing():
    game = Sitting().throw().slap(1, ANNA).slap(2, ANNA)
    view = game.session.view("de")
    assert (view.headline, view.lines, view.marks.answer) == ("Falsch", ("Anna setzt diese Runde aus.",), None)
    game.slap(2, BEN)
    assert game.said("slap") == [("Anna", False), ("Ben", True)]
    assert (game.view.marks.answer.verdict.thief, game.scores) == (2, (0, 1))


def test_reveal_modes():
    assert Sitting(reveal=Reveal.ALWAYS).throw().view.marks.answer
    game = Sitting(reveal=Reveal.KEY).throw().slap(2, ANNA)
    assert (game.view.marks.answer, game.scores) == (None, (0, 0))
    assert game.do(Shown(1)).scores == (1, 0)


def test_marks_on_unread_places_do_not_hint_at_the_trail():
    games = [Sitting().throw(table("thief:red:cap ?", f"green,hand,{gem},cap")) for gem in ("blue", "red")]
    assert [game.said("roll") for game in games] == [["unsure"], ["thief"]]
    one, other = ((g.view.headline, g.view.lines, [seen.at for seen in g.view.marks.doubts]) for g in games)
    assert one == other


def test_a_tie_is_left_to_the_players():
    game = Sitting().throw()
    game.do(game.touch(1.9, 2, ANNA), game.touch(1.9, 2, BEN))
    assert (game.said("slap"), game.view.mood, game.scores) == ([(None, True)], "ask", (0, 0))
    assert game.choose("Anna").scores == (1, 0)


def test_with_no_seats_a_person_names_the_winner():
    game = Sitting([Player("Anna"), Player("Ben")]).throw().slap(2, ANNA)
    assert (game.said("slap"), game.view.headline) == ([(None, True)], "Right!")


def test_filling_the_gap_is_no_slap_and_the_earliest_slap_wins_once_it_is_read():
    game = Sitting().throw(UNREAD).slap(1, BEN).slap(2, ANNA).slap(2, BEN).see(table()).see(table())
    assert (game.said("roll"), game.said("slap")) == (["unsure", "thief"], [("Anna", True)])


def test_a_slap_keeps_its_tile_when_the_ring_is_counted_anew():
    whole = table()
    game = Sitting().throw(replace(UNREAD, ring=(*UNREAD.ring[5:], *UNREAD.ring[:4])))
    game.reading = whole
    game.slap(2, ANNA).see(whole).restart()
    assert (game.said("slap"), game.scores) == ([("Anna", True)], (1, 0))


def test_a_ruled_round_is_fixed():
    game = Sitting().throw().see(table("thief:red:cap thief:red:cap", "green,foot,blue,cap")).slap(2, ANNA)
    assert (game.said("roll"), game.scores) == (["thief"], (1, 0))


def test_a_slap_before_a_slow_reader_has_reported_the_throw_counts():
    game = Sitting().throw().slap(2, ANNA).do(DiceLifted())
    game.do(game.touch(6, 2, BEN), t=6.1).do(DiceRested(5.9, table(), None), t=11)
    assert game.scores == (1, 1)


def test_a_throwing_hand_that_pauses_over_a_tile_is_no_slap():
    game = Sitting().throw().do(DiceLifted()).slap(1, ANNA).do(DiceFound()).slap(2, BEN)
    assert game.said("slap") == [("Ben", True)]


def test_calls():
    game = Sitting().throw(VANISHED).do(Call(1, "Ben")).throw().do(Call(2, "Ben"))
    assert (game.scores, game.out) == ((0, 1), ["Ben"])


def test_a_command_for_a_round_that_is_past_leaves_the_new_one_alone():
    game = Sitting().throw(VANISHED).throw().do(Call(1, "Ben"), Void(1))
    assert (game.out, game.view.mood, game.scores) == ([], "search", (0, 0))


def test_a_correction_judges_the_round_again():
    game = Sitting().throw().slap(1, ANNA).slap(2, BEN).do(Correct(1, THIEF, 1))
    assert (game.scores, game.said("slap")[-1]) == ((1, 0), ("Anna", True))


def test_with_an_unclear_die_only_a_slap_that_is_wrong_in_any_case_is_judged():
    reading = table("thief:red:boots thief:red:cap")
    either = Unknown(frozenset([FeatureFace("cap"), FeatureFace("boots")]))
    game = Sitting().throw(replace(reading, dice=(*reading.dice[:2], replace(reading.dice[2], piece=either))))
    game.slap(4, ANNA).slap(2, BEN)
    assert (game.said("roll"), game.said("slap")) == (["unsure"], [("Anna", False)])
    assert game.do(Correct(1, FeatureFace("cap"))).scores == (0, 1)


def test_a_tile_that_leaves_with_no_hand_seen_is_asked_about_once():
    game = Sitting().throw().lose(1)
    assert game.view.question is None
    game.lose(2).lose(2)
    assert (game.said("taken"), game.view.headline) == ([(None, True)], "I missed that slap")
    assert game.choose("Ben").scores == (0, 1)


def test_minus_and_void_leave_no_hidden_debt():
    assert Sitting().throw().slap(2, BEN).do(Adjust("Ben", -1)).do(Void(1)).throw().slap(2, BEN).scores == (0, 1)


def test_plus_and_minus_move_the_score_while_the_answer_waits():
    game = Sitting(reveal=Reveal.KEY).throw().slap(2, ANNA)
    assert game.do(Adjust("Ben", 1), Adjust("Anna", -1)).scores == (0, 1)
    assert game.do(Adjust("Ben", -1)).do(Shown(1)).scores == (1, 0)


def test_a_slap_that_was_undone_is_not_judged_again():
    assert Sitting().throw().slap(4, ANNA).undo().do(Correct(1, THIEF, 1)).out == []


def test_undo_restores_a_corrected_tile_and_redo_corrects_it_again():
    game = Sitting(reveal=Reveal.ALWAYS).throw().do(Correct(1, THIEF, 1)).undo()
    assert (game.view.marks.answer.verdict.thief, game.session.reading_of(1).ring[1].piece) == (
        2,
        table().ring[1].piece,
    )
    assert game.do(Redo(game.view.redo.number)).view.marks.answer.verdict.thief == 1


def test_undo_after_a_throw_says_what_it_undid_and_a_second_screen_cannot_undo_more():
    game = Sitting().throw().do(Adjust("Ben", 1)).slap(2, ANNA).throw()
    step = game.view.undo
    game.do(Undo(step.number)).do(Undo(step.number))
    assert (game.view.notices, game.scores) == (("Undone: the slap by Anna in round 1.",), (0, 1))
    assert (game.do(Redo(step.number)).scores, game.view.notices) == ((1, 1), ())


def test_a_correction_changes_the_round_that_it_names():
    game = Sitting().throw().slap(1, ANNA).throw().do(Correct(1, GemFace("blue")))
    assert (game.view.dice[1], game.scores) == (GemFace("red"), (1, 0))


def test_a_close_call_stays_open_through_later_rounds():
    game = Sitting().throw().tie(2).throw()
    assert (game.view.mood, game.view.question.round, game.view.awaits_choice) == ("search", 1, False)
    assert game.slap(2, BEN).choose("Anna").scores == (1, 1)


def test_an_open_round_and_an_open_question_go_on_after_a_restart():
    game = Sitting().throw().tie(2).throw().slap(1, ANNA)
    before = game.view
    game.restart()
    assert (game.view, game.out, game.view.question.round) == (before, ["Anna"], 1)
    game.reading = table().moved(np.array([[0.0, -1, 30], [1, 0, 9], [0, 0, 1]]))  # the camera was set up anew
    game.see(game.reading).slap(2, BEN).choose("Ben")
    assert (game.scores, game.said("roll")) == ((0, 2), ["thief", "thief"])


def test_a_slap_that_was_made_while_the_referee_was_away_is_asked_about():
    game = Sitting().throw()
    game.restart()
    assert game.lose(2).view.headline == "I missed that slap"


@pytest.mark.parametrize("now", [table(roll="green,foot,blue,cap"), replace(table(), ring=table().ring[:9])])
def test_a_round_that_has_left_the_table_is_not_judged_on(now):
    game = Sitting().throw().do(ViewChanged()).see(now).slap(2, ANNA)
    assert (game.scores, game.view.mood, "no longer on the table" in game.view.notices[0]) == ((0, 0), "wait", True)


def test_the_settings_survive_a_restart_and_hold_for_the_next_game():
    game = Sitting(reveal=Reveal.KEY, target=1).throw()
    game.restart()
    game.see(table()).slap(2, ANNA)
    assert (game.view.is_hidden, game.view.winners) == (True, None)
    assert game.do(Shown(1)).view.winners == ("Anna",)
    assert game.do(NewGame()).throw().slap(2, BEN).do(Shown(1)).view.winners == ("Ben",)


@pytest.mark.parametrize(("gap", "landed", "player"), [((2, 2.4), 2.4, None), ((2, 2.4), 4, "Ben"), ((2, 3), 6, None)])
def test_after_lost_frames_that_could_hide_a_hand_the_players_are_asked(gap, landed, player):
    game = Sitting().throw().do(FramesLost(*gap), t=gap[1])
    assert game.do(game.touch(landed, 2, BEN), t=landed + 0.1).said("slap") == [(player, True)]


def test_the_first_to_land_wins_although_reported_later():
    game = Sitting().throw()
    assert game.do(game.touch(1.8, 2, BEN), t=1.9).do(game.touch(1.7, 2, ANNA), t=2).scores == (1, 0)


def test_a_round_that_was_played_in_a_gap_is_asked_about():
    game = Sitting().throw().slap(2, ANNA).do(FramesLost(3, 9), t=9)
    relaid = table().with_place(5, replace(table().ring[5], piece=THIEF))
    game.do(DiceRested(9, relaid, None, after_blindness=True), t=9.1)
    assert (game.view.question.round, game.choose("Ben").scores) == (2, (1, 1))


def test_a_call_while_a_place_is_unread_is_shown_and_judged_in_its_order():
    game = Sitting().throw(table("? thief:blue")).do(Call(1, "Ben")).do(Call(1, "Anna"))
    assert ("Ben has called" in game.view.lines[1], [p.is_waiting for p in game.view.players]) == (True, [True, True])
    assert (game.see(VANISHED).scores, game.said("call")) == ((0, 1), [("Ben", True)])


def test_a_call_that_could_never_be_judged_is_left_to_the_players():
    game = Sitting().throw(table("? thief:blue")).do(Call(1, "Ben")).throw()
    assert (game.view.question.candidates, game.choose("Ben").scores) == (("Ben",), (0, 1))


@pytest.mark.parametrize(("mirrored", "second"), [(False, "Ben"), (True, "Cem")])
def test_the_turn_passes_clockwise_at_the_table(mirrored, second):
    assert Sitting([*PLAYERS, Player("Cem", 3)]).throw(replace(table(), mirrored=mirrored)).thrower == second


def test_seats_turn_with_the_picture_and_nobody_is_named_until_they_have():
    game = Sitting().throw().do(ViewChanged())
    game.throw(table().moved(np.diag([-1.0, -1, 1]))).slap(2, BEN)
    assert (game.said("slap"), [player.hour for player in game.view.players]) == ([("Anna", True)], [12, 6])
    game.do(ViewChanged()).throw(replace(table(), ring=table().ring[:9])).slap(2, BEN)
    assert game.said("slap")[-1] == (None, True)


def test_a_stored_log_of_version_2_opens_whole():
    game = load_game(Path(__file__).parents[1] / "stored" / "version_2" / "game").game
    assert (game.scores, game.settings.reveal, game.settings.target) == ({"Anna": 1, "Ben": 1}, Reveal.KEY, 5)
    assert [(claim.round, claim.player) for _, claim in game.questions] == [(2, "Ben")]
    assert [attempt.player for attempt in game.round.standing.waiting] == ["Anna"]


@pytest.mark.parametrize(("while_rolling", "status"), [("thief:red:cap", "unsure"), ("?", "thief")])
def test_a_tile_that_was_snatched_before_the_throw_was_read_has_no_stand_in(while_rolling, status):
    """A gap that was there as the dice rolled may be filled late."""
    game = Sitting().do(DiceLifted()).see(replace(table(f"thief:blue:cap {while_rolling}"), dice=()))
    game.throw(table("thief:blue:cap ?")).see(table("thief:blue:cap thief:red:cap+boots"))
    assert game.session.state.game.round.answer.verdict.status == status


def unread_tile():
    reading = table("thief:blue:cap ?")
    return reading.with_place(2, replace(reading.ring[2], form=Form.TILE))


@pytest.mark.parametrize(("slapped", "status"), [(2, "unsure"), (6, "vanished")])
def test_an_unread_tile_that_was_slapped_may_have_been_swapped(slapped, status):
    game = Sitting().throw(unread_tile()).slap(slapped, ANNA).see(VANISHED)
    assert game.session.state.game.round.answer.verdict.status == status


def test_a_slapped_tile_stays_unread_after_a_restart():
    game = Sitting().throw(unread_tile()).slap(2, ANNA)
    game.restart()
    assert game.see(unread_tile()).see(VANISHED).session.state.game.round.answer.verdict.status == "unsure"


def test_the_hand_that_fills_a_gap_is_no_slap_although_it_looks_like_a_tile():
    game = Sitting().throw().slap(2, ANNA).throw(table("thief:blue:cap ?")).see(unread_tile(), hidden={2})
    assert game.slap(2, BEN).see(VANISHED).said("slap") == [("Anna", True)]
    assert game.session.state.game.round.answer.verdict.status == "vanished"


def test_a_slap_where_a_gap_was_only_presumed_may_have_swapped_the_tile():
    game = Sitting().throw().slap(2, ANNA).do(DiceRested(2.9, table("thief:blue:cap ?"), None, frozenset({2})))
    assert game.slap(2, BEN).see(VANISHED).session.state.game.round.answer.verdict.status == "unsure"


def test_a_snatch_counts_although_its_tile_was_seen_gone_before_it_was_reported():
    game = Sitting().throw().see(table("thief:blue:cap ?"))
    assert game.do(game.touch(game.t - 0.1, 2, ANNA)).said("slap") == [("Anna", True)]


def test_once_the_thief_is_gone_no_hand_puts_a_player_out():
    assert Sitting().throw().see(table("thief:blue:cap ?")).slap(6, ANNA).out == []


def test_a_gap_whose_cloth_passes_for_a_tile_is_still_filled_without_a_slap():
    game = Sitting().throw().slap(2, ANNA).see(table("thief:blue:cap ?")).see(unread_tile()).throw(unread_tile())
    assert not game.slap(2, BEN).session.state.game.round.attempts


def test_a_thief_who_was_caught_while_the_dice_were_hidden_goes_to_whoever_slapped():
    game = Sitting().do(DiceLifted()).see(replace(table(), dice=())).slap(2, ANNA)
    game.do(DiceRested(game.t + 0.1, table("thief:blue:cap ?"), None))
    assert (game.said("roll"), game.said("taken")) == (["thief"], [])
    assert game.scores == (1, 0)


@pytest.mark.parametrize("covered", [table("thief:blue:cap ?"), unread_tile()])
def test_a_tile_under_a_hand_at_the_throw_is_the_one_that_lay_there(covered):
    game = Sitting().do(DiceLifted()).see(replace(table(), dice=()))
    game.do(DiceRested(game.t + 0.9, covered, None, hidden=frozenset({2})))
    assert (game.said("roll"), game.view.question, game.slap(2, BEN).scores) == (["thief"], None, (0, 1))


@pytest.mark.parametrize(
    ("place", "early_s", "slap", "said"),
    [(2, 0.1, 1, [("Anna", True)]), (1, 0.1, 1, []), (2, 0.1, 0.3, []), (2, 0.6, 1, [])],
)
def test_just_before_the_dice_are_seen_to_lie_only_a_slap_on_the_thief_counts(place, early_s, slap, said):
    game = Sitting().do(DiceLifted())
    game.do(game.touch(2 - early_s, place, ANNA, slap=slap), DiceRested(2, table(), None), t=2.1)
    assert game.said("slap") == said


@pytest.mark.parametrize("slappers", [[ANNA], [ANNA, BEN]])
def test_a_slap_that_knocks_a_die_counts_in_its_own_round_alone(slappers):
    game = Sitting().throw()
    game.do(*(game.touch(1.8 + 0.1 * i, 2, way) for i, way in enumerate(slappers)), t=1.95)
    game.do(DiceLifted(), DiceRested(2, table(), None), t=2.5)
    assert (game.said("roll"), game.scores) == (["thief", "thief"], (1, 0))


@pytest.mark.parametrize("lost_since", [1.55, 1.05])
@pytest.mark.parametrize("slappers", [[ANNA], [ANNA, BEN]])
def test_after_lost_frames_a_slap_that_knocks_a_die_is_asked_about_once(slappers, lost_since):
    game = Sitting().throw().do(FramesLost(lost_since, 1.75), t=1.76)
    game.do(*(game.touch(1.8 + 0.1 * i, 2, way) for i, way in enumerate(slappers)), t=1.95)
    game.do(DiceLifted(), DiceRested(2, table(), None), t=2.5)
    assert (game.said("slap"), game.view.question.round) == ([(None, True)], 1)


def test_a_slap_that_follows_a_whole_throw_in_lost_frames_is_asked_about_in_the_new_round():
    game = Sitting().throw().slap(2, ANNA).do(FramesLost(3, 9), t=9)
    game.do(game.touch(9.1, 2, BEN), t=9.2).do(DiceLifted(), DiceRested(9.2, table(), None), t=9.5)
    assert (game.view.question.round, game.choose("Ben").scores) == (2, (1, 1))
