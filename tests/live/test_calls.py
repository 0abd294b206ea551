"""The rulebook's call, and finding the stack. No pictures."""

import numpy as np
import pytest

from referee.tracking.events import DiceLifted, PileGone, PileSeen, ViewChanged
from tests.live.tabletop import ANNA, BEN, GENTLE, Sitting, contact, table

STACK, ELSEWHERE, VANISHED = np.array([-4.5, 0.0]), np.array([4.5, 1.0]), table("thief:blue:cap thief:blue:cap")


def call(game, way=BEN, at=STACK, **more):
    return game.do(contact(game.t + 0.9, at, at - way, way, **more))


def piles(game, *spots):
    return game.do(*(PileSeen(game.t + 1, at) for at in spots))


def move_stack(game):
    return piles(game.do(PileGone(game.t + 1, STACK)), ELSEWHERE)


@pytest.mark.parametrize("how", [{}, GENTLE])
def test_a_hand_on_the_stack_is_the_call_hard_or_gently_and_the_stack_is_found_by_itself(how):
    game = call(piles(Sitting().throw(), STACK), **how)
    assert game.out == ["Ben"]
    assert call(game.throw(VANISHED), ANNA, **how).scores == (1, 0)


def test_of_several_piles_any_can_win_but_only_a_tapped_one_puts_a_child_out():
    assert call(piles(Sitting().throw(), STACK, -STACK)).out == []
    assert call(piles(Sitting().throw(VANISHED), STACK, -STACK)).scores == (0, 1)
    assert call(piles(Sitting(call_at=-STACK).throw(VANISHED), STACK, -STACK)).scores == (0, 0)
    assert call(piles(Sitting(call_at=STACK).throw(), STACK, -STACK)).out == ["Ben"]
    assert call(piles(Sitting(call_at=STACK).throw(VANISHED), STACK, -STACK)).scores == (0, 1)


def test_a_pile_of_tiles_won_does_not_become_the_stack():
    assert call(piles(Sitting().throw().slap(2, ANNA).throw(VANISHED), STACK)).said("call") == []


def test_the_pile_from_which_a_gap_is_filled_is_the_stack():
    game = piles(Sitting().throw(), STACK, -STACK).slap(2, ANNA).lose(2)
    call(game, **GENTLE).slap(2, BEN, **GENTLE).see(table()).throw(VANISHED)
    assert call(game).scores == (1, 1)


def test_drawing_a_tile_for_a_gap_is_no_call():
    game = Sitting(call_at=STACK).throw().slap(2, ANNA).throw(table("thief:red:cap ?"))  # thrown before the refill
    assert call(game).said("call") == []
    assert call(game.see(table("thief:red:cap thief:blue"))).said("call") == [("Ben", False)]


def test_a_caller_who_draws_only_after_the_next_throw_is_not_put_out():
    game = call(Sitting(call_at=STACK).throw(VANISHED)).throw()
    assert (call(game, **GENTLE).out, game.scores) == ([], (0, 1))


def test_the_stack_is_followed_when_it_is_moved():
    game = move_stack(Sitting(call_at=STACK).throw().slap(2, ANNA)).throw(VANISHED)
    assert (call(game).said("call"), call(game, at=ELSEWHERE).scores) == ([], (1, 1))


@pytest.mark.parametrize("reading", [table(), VANISHED])
def test_moving_the_stack_in_an_open_round_is_no_call(reading):
    game = move_stack(call(Sitting(call_at=STACK).throw(reading), **GENTLE, has_left=True))
    assert (game.out, game.scores, game.view.mood) == ([], (0, 0), "search")


def test_setting_the_stack_down_is_no_call():
    game = Sitting(call_at=STACK).throw()
    game.do(PileGone(game.t + 1, STACK))
    assert piles(call(game, at=ELSEWHERE, **GENTLE), ELSEWHERE).said("call") == []


def test_the_stack_is_found_again_under_a_turned_camera():
    game = Sitting(call_at=STACK).throw().do(ViewChanged()).throw(VANISHED.moved(np.diag([-1.0, -1, 1])))
    assert call(game, at=-STACK).scores == (1, 0)


def test_a_vanished_round_with_no_award_asks_who_called():
    game = Sitting(call_at=STACK).throw(VANISHED).do(DiceLifted()).throw()
    assert (game.view.question.prompt, game.choose("Anna").scores) == ("Who called?", (1, 0))


def test_a_hand_that_only_may_have_drawn_gets_the_tile_if_nobody_else_went_there():
    game = call(Sitting(call_at=STACK).throw(VANISHED), touch=0.3, slap=0.0).do(DiceLifted()).throw(VANISHED)
    assert (game.said("drawn"), game.scores, game.view.question) == ([("Ben", True)], (0, 1), None)
