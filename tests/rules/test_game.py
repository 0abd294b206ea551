import pytest

from referee import RefereeError
from referee.rules.game import Adjust, Choice, Claim, End, Game, Start, Throw, Undo, Void

THROW = Throw(0)


def slap(player, correct, may_win=True):
    return Claim(0, "slap", player, correct, may_win)


def game(*moves, **start):
    return Game(Start(("Anna", "Ben"), **start), moves)


@pytest.mark.parametrize(
    ("rule", "moves", "scores"),
    [
        ("a right slap wins a tile", [slap("Anna", True)], (1, 0)),
        ("the earliest wins", [slap("Ben", True), slap("Anna", True)], (0, 1)),
        ("who is out stays out", [slap("Anna", False), slap("Anna", True), slap("Ben", True)], (0, 1)),
        ("but only for the round", [slap("Anna", False), THROW, slap("Anna", True)], (1, 0)),
        ("all out, no award", [slap("Anna", False), slap("Ben", False), slap("Ben", True)], (0, 0)),
        ("a right call wins a tile", [Claim(0, "call", "Ben", True)], (0, 1)),
        ("a wrong call puts out", [Claim(0, "call", "Ben", False), slap("Ben", True)], (0, 0)),
        ("players decide a tie", [slap(None, True), Choice("Ben")], (0, 1)),
        ("a close call holds up later slaps", [slap("Anna", None), slap("Ben", True)], (0, 0)),
        ("until it is dismissed", [slap("Anna", None), slap("Ben", True), Choice(None)], (0, 1)),
        ("unless it cannot win", [slap("Anna", None, may_win=False), slap("Ben", True)], (0, 1)),
        ("a void round gives nothing", [slap("Anna", True), Void()], (0, 0)),
        ("undo takes back a slap", [slap("Anna", True), Undo()], (0, 0)),
        ("also after the next throw", [slap("Anna", True), THROW, Undo()], (0, 0)),
        ("undo lets a player back in", [slap("Anna", False), Undo(), slap("Anna", True)], (1, 0)),
        ("undo skips what counted for nothing", [slap("Anna", True), slap("Ben", True), Undo()], (0, 0)),
        ("scores never go below zero", [Adjust("Ben", -1), Adjust("Ben", 1)], (0, 1)),
    ],
)
def test_scores(rule, moves, scores):
    assert tuple(game(THROW, *moves).scores.values()) == scores, rule


def test_players_throw_in_turn_and_a_void_round_is_thrown_again():
    assert [game(*moves).thrower for moves in ([], [THROW], [THROW, THROW], [THROW, Void()])] == [
        "Anna",
        "Ben",
        "Anna",
        "Anna",
    ]


def test_the_round_that_empties_the_stack_ends_the_game_and_equal_scores_share_it():
    played = game(THROW, slap("Anna", True), THROW, stack=2)
    assert not played.is_over
    played.play(slap("Ben", True))
    assert played.winners == ["Anna", "Ben"]


def test_a_short_game_ends_at_its_target():
    assert game(THROW, slap("Ben", True), target=1).winners == ["Ben"]


def test_ending_early_can_be_undone():
    assert game(End()).is_over
    assert not game(End(), Undo()).is_over


def test_a_stranger_cannot_score():
    with pytest.raises(RefereeError, match="not playing"):
        game(Adjust("Zoe", 1))
