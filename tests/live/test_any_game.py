"""Whatever happens in whatever order, the log is the whole game and the score can be trusted."""

import os
import random
from contextlib import closing
from dataclasses import replace

import pytest

from referee.box.box import Box
from referee.play.commands import AskHint, Call, Correct, NewGame
from referee.play.session import Session, Setup
from referee.play.store.log import LOG_NAME
from referee.rules.moves import Adjust, End, Redo, Reveal, Shown, Void
from referee.rules.pieces import GemFace
from referee.rules.players import Player
from referee.rules.ring import parse_place
from referee.tracking.events import FramesLost
from tests.live.tabletop import ANNA, BEN, IN_DOUBT, LEFT, PLAYERS, Sitting, table

TABLES = [table(), table(), table("thief:blue thief:blue"), table("? thief:red:cap"), replace(table(), mirrored=True)]
GAMES = 300 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 20


def actions(game, rng):
    view, name, way = game.view, rng.choice(["Anna", "Ben", "Cem"]), rng.choice([ANNA, BEN, LEFT])
    number = rng.randint(max(1, view.round - 1), max(1, view.round))  # a screen may lag
    tile = parse_place(rng.choice(["thief:red:cap", "thief:blue"]))
    yield lambda: game.throw(rng.choice(TABLES))
    yield lambda: game.do(Adjust(name, rng.choice([1, -1, -1])))
    yield lambda: game.do(NewGame())
    if view.round:
        yield lambda: game.slap(rng.choice([1, 2, 2, (1, 2)]), way, **rng.choice([{}, {}, {}, IN_DOUBT]))
        yield lambda: game.do(game.touch(game.t + rng.uniform(-0.2, 0.9), 2, way), game.touch(game.t + 0.9, 2, ANNA))
        yield lambda: game.do(rng.choice([Call(number, name), Call(number, name), AskHint(number)]))
        yield lambda: game.do(Correct(number, *rng.choice([(tile, 1), (tile, 2), (GemFace("blue"), None)])))
        yield lambda: game.do(rng.choice([Void(number), Shown(number), FramesLost(game.t, game.t + 1)]))
        yield lambda: game.do(End()) if rng.random() < 0.15 else game.lose(2).see(game.reading)
        yield lambda: game.carry_off(rng.choice([1, 2, 2]), way).see(game.reading)
        yield lambda: game.see(rng.choice(TABLES))
        yield lambda: (game.restart(), game.see(game.reading))
    if view.question:
        yield lambda: game.choose(rng.choice([*view.question.candidates, None]), rng.random() < 0.8)
    if view.undo:
        yield game.undo
    if view.redo:
        yield lambda: game.do(Redo(view.redo.number))


def replayed(game, folder):
    """As after a kill: from a copy of what is on the disk."""
    folder.mkdir(exist_ok=True)
    (folder / LOG_NAME).write_bytes((game.session.log.folder / LOG_NAME).read_bytes())
    with closing(Session(Setup(Box(()), "en", resume=folder))) as session:
        return session.view()


@pytest.mark.parametrize("seed", range(GAMES))
def test_any_game(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    rng = random.Random(seed)
    game = Sitting(
        [*PLAYERS, Player("Cem", 9, second_try=seed % 2 == 1)],
        reveal=rng.choice(list(Reveal)),
        target=rng.choice([None, 3]),
    )
    for _ in range(60):
        before, told = game.session.state.game.scores, len(game.events)
        winner = game.view.round, game.session.state.game.round and game.session.state.game.round.winner
        rng.choice(list(actions(game, rng)))()
        view, news, played = game.view, game.events[told:], game.session.state.game
        assert min(view.scores.values()) >= 0
        if game.session.log.folder.exists():
            assert replace(replayed(game, tmp_path / "copy"), notices=()) == replace(view, notices=())
        is_held_up = bool(played.round and played.round.question)
        for event in news:
            is_claim = event["event"] in ("slap", "call") and event["correct"] and event["player"]
            if is_claim and not (is_held_up or played.round.is_void):
                assert played.round.winner == event["player"]
                assert played.scores[event["player"]] == before[event["player"]] + (
                    winner != (view.round, event["player"])
                )
        if (announced := [e for e in news if "scores" in e]) and announced[-1]["event"] != "end":
            assert announced[-1]["scores"] == played.scores
        if view.undo and rng.random() < 0.2:
            game.undo().do(Redo(view.undo.number))
            assert game.view.scores == view.scores
    game.session.close()
