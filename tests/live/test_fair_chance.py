"""Head starts, second tries, hints, the game together, and who comes and goes. No pictures."""

import json
from dataclasses import replace

import pytest

from referee import RefereeError
from referee.play.commands import AskHint, Call
from referee.play.store.log import LOG_NAME
from referee.rules.moves import Hint, Join, Leave, Reveal, Void
from referee.rules.players import Animal, Player
from referee.rules.race import Lead, lead_of
from referee.show.game_view import Mood
from referee.sources.frames import Cause, Fault
from tests.live.tabletop import ANNA, BEN, LEFT, PLAYERS, Sitting, table


def with_anna(**chances):
    return Sitting([replace(PLAYERS[0], **chances), PLAYERS[1]])


def test_during_a_head_start_the_others_slaps_count_neither_way():
    game = with_anna(head_start_s=4).throw()
    assert [(player.wait_s, player.may_call) for player in game.view.players] == [(0, True), (4, False)]
    game.slap(2, BEN).slap(1, BEN)
    assert (game.scores, game.out, game.view.lines, game.said("slap")) == ((0, 0), [], ("Too early, Ben!",), [])
    assert game.do(t=5).slap(2, BEN).scores == (0, 1)
    assert with_anna(head_start_s=4).throw().slap(2, ANNA).scores == (1, 0)


def test_a_second_try_is_one_more_in_each_round_and_a_bounce_does_not_use_it():
    game = with_anna(second_try=True).throw().slap(1, ANNA).slap(1, ANNA)
    assert (game.out, game.view.lines) == ([], ("Anna has one more try.",))
    assert game.slap(3, ANNA).out == ["Anna"]
    assert game.throw().do(Call(2, "Anna"), Call(2, "Anna")).slap(2, ANNA).scores == (1, 0)


def test_the_log_says_what_was_in_force_and_a_restart_keeps_it():
    anna = Player("Anna", 6, Animal.OWL, 2, True)
    game = Sitting([anna, PLAYERS[1]], chase_s=20, hint_after_s=10).throw()
    header = json.loads((game.session.log.folder / LOG_NAME).read_text().splitlines()[0])
    assert (header["players"][0]["head_start_s"], header["players"][0]["second_try"], header["chase_s"]) == (
        2,
        True,
        20,
    )
    before = game.session.state.game.settings
    game.restart()
    assert game.session.state.game.settings == before


def test_the_printed_rules_are_the_default():
    game = Sitting().throw().do(t=600)
    assert (game.view.mood, game.view.hint, game.view.chase) == (Mood.SEARCH, Hint.NONE, None)


def test_hints_come_in_stages_and_are_the_same_wherever_the_thief_is():
    def hints(places):
        game, seen = Sitting().throw(table(places)), []
        for _ in range(4):
            view = game.do(AskHint(1)).view
            marks = view.marks.hint
            seen.append((view.speech, marks.house.at, marks.towards and marks.towards.at, len(marks.gems), view.caught))
        return seen

    seen = hints("thief:red:cap thief:red")
    assert seen == hints("thief:red thief:red:cap") == hints("thief:red thief:red")
    assert [(bool(towards), gems) for _, _, towards, gems, _ in seen] == [(False, 0), (True, 0), (True, 2), (True, 2)]


def test_a_long_silence_brings_a_hint_and_a_slap_breaks_the_silence():
    game = Sitting(hint_after_s=10).throw().do(t=9).slap(1, BEN)
    assert [game.do(t=t).view.hint for t in (19, 21, 29, 32)] == [0, 1, 1, 2]


def test_together_the_thief_scores_when_time_is_up_or_all_are_out():
    game = Sitting(chase_s=10, target=2, reveal=Reveal.KEY).throw()
    assert game.do(t=5).view.chase.left_s == 6
    view = game.do(t=12).slap(2, ANNA).view
    assert (view.mood, view.chase.escaped, view.stack, game.scores) == (Mood.ESCAPED, 1, 17, (0, 0))
    view = game.throw().slap(1, ANNA).slap(1, BEN).view
    assert (view.headline, view.winners) == ("The thief wins this time!", ())


def test_together_all_win_with_the_tiles_of_all():
    game = Sitting(chase_s=10, target=2).throw().slap(2, ANNA).throw().slap(2, BEN)
    assert game.view.winners == ("Anna", "Ben")


def test_a_slap_in_time_that_is_reported_late_beats_the_thief():
    game = Sitting(chase_s=10, target=1).throw().do(t=12)
    assert game.view.winners == ()
    assert game.do(game.touch(10.9, 2, ANNA)).view.winners == ("Anna", "Ben")


def test_the_thief_does_not_escape_while_the_referee_cannot_see_or_after_an_undo():
    game = Sitting(chase_s=10).throw(table("? thief:red:cap")).do(t=30)
    assert game.view.chase.escaped == 0
    game.throw().session.apply(Fault(60, Cause.LOST))
    assert game.do(t=61).view.chase.left_s == 9
    assert game.do(t=80).undo().do(t=85).view.chase.escaped == 0
    game.restart()
    assert game.do(t=500).see(game.reading).do(t=505).view.chase.escaped == 0


def test_alone_every_hand_is_the_childs():
    game = Sitting([Player("Mia")], chase_s=20).throw().slap(2, LEFT)
    game.restart()
    assert (game.scores, game.view.lines[:2]) == ((1,), ("Mia gets a tile.", "1.0 seconds!"))


def test_a_newcomer_plays_at_once_and_throws_in_turn():
    game = Sitting().throw().do(Join(Player("Cem", 9)))
    assert [player.animal for player in game.view.players] == [Animal.LION, Animal.OWL, Animal.FROG]
    game.slap(1, ANNA).slap(1, BEN).do(Call(1, "Cem"))
    assert (game.out, game.thrower) == (["Anna", "Cem", "Ben"], "Cem")
    with pytest.raises(RefereeError, match="same seat"):
        game.do(Join(Player("Dora", 9)))


def test_whoever_leaves_keeps_their_tiles_and_the_turn_passes_on():
    game = Sitting([*PLAYERS, Player("Cem", 9)]).throw().slap(2, ANNA).throw().do(Call(2, "Anna"), Leave("Cem"))
    assert (game.thrower, game.view.stack) == ("Ben", 17)
    game.do(Join(Player("Cem", 9)), Leave("Anna"))
    game.restart()
    assert (game.view.stack, game.do(Join(PLAYERS[0])).view.scores["Anna"]) == (17, 1)
    with pytest.raises(RefereeError, match="for 2 to 6"):
        Sitting().do(Leave("Anna"))


@pytest.mark.parametrize(
    ("later_s", "frame_s", "lead"),
    [
        (0.23, 1 / 30, Lead("Ben", "Anna", 0.2)),
        (0.067, 1 / 30, Lead("Ben", "Anna", 0.1, is_at_most=True)),
        (0.5, 0.25, Lead("Ben", "Anna", 0.6)),
        (3.0, 1 / 30, None),
    ],
)
def test_a_lead_is_no_finer_than_the_frames(later_s, frame_s, lead):
    game = Sitting().throw()
    game.do(game.touch(2, 2, BEN, within_s=frame_s)).do(game.touch(2 + later_s, 2, ANNA, within_s=frame_s), Void(1))
    game.restart()
    recap = game.session.recap(1)
    assert (lead_of(recap.race), recap.is_void) == (lead, True)


def test_a_tie_that_the_players_decided_has_no_lead():
    game = Sitting().throw()
    game.do(game.touch(2, 2, BEN), game.touch(2, 2, ANNA))
    assert lead_of(game.choose("Anna").session.recap(1).race) == Lead("Anna", "Ben", 0)


def test_the_gap_is_remembered_until_a_tile_lies_there_even_a_twin():
    game = Sitting().throw().slap(2, ANNA)
    tables = (table(), *[table("thief:blue:cap ?")] * 2, table())
    assert [game.see(one).view.marks.gap is not None for one in tables] == [True, True, True, False]


def test_advice_is_never_in_the_speech():
    game = Sitting().throw(replace(table(), dice=table().dice[:2]))
    assert (game.view.speech, len(game.view.lines)) == ("I am not sure.", 1)
    game.session.apply(Fault(2, Cause.LOST))
    assert game.view.speech == ""
