import pytest

from referee import RefereeError
from referee.rules.game import Game
from referee.rules.moves import Adjust, Choice, Claim, End, How, Join, Redo, Settings, Throw, Undo, Void
from referee.rules.players import Player

THROW = Throw(0)


def slap(player, correct, may_win=True, how=How.SLAP):
    return lambda played: Claim(len(played.rounds), 0, how, player, correct, may_win)


def choose(player):
    return lambda played: Choice(played.questions[0][1].round, played.questions[0][0], player)


def void(played):
    return Void(len(played.rounds))


def undo(played):
    return Undo(played.to_undo.number)


def redo(played):
    return Redo(played.to_redo.number)


def game(*moves, **start):
    played = Game(Settings((Player("Anna"), Player("Ben")), **start))
    for move in moves:
        if played.accepts(move := move(played) if callable(move) else move):
            played.play(move)
    return played


@pytest.mark.parametrize(
    ("rule", "moves", "scores"),
    [
        ("a right slap wins a tile", [slap("Anna", True)], (1, 0)),
        ("the earliest wins", [slap("Ben", True), slap("Anna", True)], (0, 1)),
        ("who is out stays out", [slap("Anna", False), slap("Anna", True), slap("Ben", True)], (0, 1)),
        ("but only for the round", [slap("Anna", False), THROW, slap("Anna", True)], (1, 0)),
        ("all out, no award", [slap("Anna", False), slap("Ben", False), slap("Ben", True)], (0, 0)),
        ("a right call wins a tile", [slap("Ben", True, how=How.CALL)], (0, 1)),
        ("a wrong call puts out", [slap("Ben", False, how=How.CALL), slap("Ben", True)], (0, 0)),
        ("players decide a tie", [slap(None, True), choose("Ben")], (0, 1)),
        ("a close call holds up later slaps", [slap("Anna", None), slap("Ben", True)], (0, 0)),
        ("until it is dismissed", [slap("Anna", None), slap("Ben", True), choose(None)], (0, 1)),
        ("unless it cannot win", [slap("Anna", None, may_win=False), slap("Ben", True)], (0, 1)),
        ("a void round gives nothing", [slap("Anna", True), void], (0, 0)),
        ("undo takes back a slap", [slap("Anna", True), undo], (0, 0)),
        ("also after the next throw", [slap("Anna", True), THROW, undo], (0, 0)),
        ("undo lets a player back in", [slap("Anna", False), undo, slap("Anna", True)], (1, 0)),
        ("undo skips what counted for nothing", [slap("Anna", True), Adjust("Ben", -1), undo], (0, 0)),
        ("redo brings it back", [slap("Anna", True), THROW, undo, redo], (1, 0)),
        ("scores never go below zero", [Adjust("Ben", -1), Adjust("Ben", 1)], (0, 1)),
    ],
)
def test_scores(rule, moves, scores):
    assert tuple(game(THROW, *moves).scores.values()) == scores, rule


def test_players_throw_in_turn_and_a_void_round_is_thrown_again():
    assert [game(*moves).thrower for moves in ([], [THROW], [THROW, THROW], [THROW, void])] == [
        "Anna",
        "Ben",
        "Anna",
        "Anna",
    ]


def test_the_round_that_empties_the_stack_ends_the_game_and_equal_scores_share_it():
    played = game(THROW, slap("Anna", True), THROW, stack=2)
    assert not played.is_over
    played.play(slap("Ben", True)(played))
    assert played.winners == ["Anna", "Ben"]


def test_a_short_game_ends_at_its_target():
    assert game(THROW, slap("Ben", True), target=1).winners == ["Ben"]


def test_ending_early_can_be_undone():
    assert game(End()).is_over
    assert not game(End(), undo).is_over


def test_a_stranger_cannot_score():
    with pytest.raises(RefereeError, match="not playing"):
        game(Adjust("Zoe", 1))


def test_a_newcomer_changes_neither_the_scores_nor_the_turn():
    played = game(THROW, slap("Ben", True), Join(Player("Dana")))
    assert (played.scores["Dana"], played.scores["Ben"], played.thrower) == (0, 1, "Ben")
