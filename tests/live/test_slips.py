"""What a family says or does by mistake can be mended, and outlasts a restart."""

import errno
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from referee.box.box import Box
from referee.calibrate.directions import Directions
from referee.play.commands import ConfirmHouses, NewGame, TurnHouse
from referee.play.session import Session, Setup, stack_of
from referee.play.store import played_boxes
from referee.play.store.log import LOG_NAME, load_game
from referee.rules.moves import Adjust, Join, Leave, Redo, Rename
from referee.rules.pieces import Thief
from referee.rules.players import Player
from referee.tracking.events import DiceRested, ViewChanged
from tests.live.tabletop import ANNA, BEN, PLAYERS, Sitting, table

STORED = Path(__file__).parents[1] / "stored"
THREE = [*PLAYERS, Player("Cem", 9)]
RING = table("thief:red:cap thief:red:cap")  # clockwise the thief is at place 1, and the other way at place 2
UNPRINTED = replace(RING, hands={})


def tap(place):
    return TurnHouse(RING.ring[place].outline.centre)


def thief(game):
    return game.session.state.game.round.answer.verdict.thief


def test_a_turned_arrow_judges_a_decided_round_again_and_can_be_undone():
    game = Sitting().throw(RING).slap(2, ANNA).slap(1, BEN)
    assert (game.scores, game.do(tap(0)).scores, game.view.marks.arrows) == ((0, 1), (1, 0), {"green": "ccw"})
    assert (game.undo().scores, game.view.alerts) == ((0, 1), ("Undone: your word on the houses' arrows.",))
    assert game.do(Redo(game.view.redo.number)).scores == (1, 0)


def test_a_turned_arrow_leaves_earlier_rounds_alone_and_holds_against_the_prints_after_a_restart():
    game = Sitting().throw(RING).slap(1, BEN).throw(RING).do(tap(0))
    game.restart()
    assert (thief(game.see(RING).throw(RING)), game.scores) == (2, (0, 1))


def test_what_was_said_before_the_first_throw_is_logged_with_it():
    game = Sitting(directions=Directions({"green": "ccw"})).see(RING)
    assert not game.session.log.folder.exists()
    game.throw(RING).restart()
    assert thief(game.see(RING).throw(RING)) == 2


def test_an_unread_house_is_asked_about_and_never_guessed():
    game = Sitting(has_screen=True).throw(UNPRINTED).do(ConfirmHouses(), tap(0))
    assert (game.view.marks.arrows, game.view.can_confirm, thief(game)) == ({"green": None}, False, None)
    assert (thief(game.do(tap(11))), game.view.asks_hands) == (2, False)


def test_a_ring_that_was_laid_anew_is_asked_about_again():
    game = Sitting(has_screen=True, target=1).throw(UNPRINTED).do(tap(1))
    game.restart()
    game.session.setup.has_screen = True
    game.throw(replace(UNPRINTED, ring=UNPRINTED.ring[:9]))
    assert (thief(game), game.view.can_confirm) == (None, True)
    game.do(ConfirmHouses()).slap(1, ANNA).do(NewGame())
    assert (game.view.round, game.view.can_confirm) == (0, True)


def test_undo_brings_back_whoever_left_and_takes_no_tile():
    game = Sitting(THREE).throw().slap(2, BEN).do(Leave("Cem")).undo()
    assert (game.view.scores, game.view.alerts) == ({"Anna": 0, "Cem": 0, "Ben": 1}, ("Undone: Cem leaving the game.",))
    game.do(Join(Player("Dana", 3))).undo().restart()
    assert game.view.scores == {"Anna": 0, "Cem": 0, "Ben": 1}


def test_leaving_can_be_undone_after_the_picture_has_turned():
    game = Sitting(THREE).throw().do(Leave("Cem"), ViewChanged()).see(table().moved(np.diag([-1.0, -1, 1])))
    assert [player.name for player in game.undo().view.players] == ["Anna", "Cem", "Ben"]
    assert game.view.players[0].hour == 12


def test_a_renamed_player_keeps_everything():
    game = Sitting().throw().slap(2, ANNA).throw().slap(1, ANNA).do(Rename("Anna", "ben"), Rename("Anna", "Anne"))
    game.restart()
    assert (game.view.scores, game.out) == ({"Anne": 1, "Ben": 0}, ["Anne"])


def test_the_thief_does_not_escape_during_a_head_start():
    game = Sitting([Player("Anna", 6, head_start_s=30), Player("Ben", 12)], chase_s=20).throw()
    assert (game.do(t=29).view.chase.left_s, game.do(t=45).slap(2, BEN).scores) == (20, (0, 1))


def without_thieves(box, count):
    lost = [piece for piece in box.pieces if isinstance(piece.label, Thief)][:count]
    return replace(box, pieces=tuple(piece for piece in box.pieces if piece not in lost))


def test_the_stack_follows_the_box_and_can_be_set(kit_box):
    assert [stack_of(without_thieves(kit_box, lost)) for lost in (0, 1, 16)] == [18, 17, 18]
    short = without_thieves(kit_box, 1)
    assert [Session(Setup(short, "en", PLAYERS, stack=stack)).view().stack for stack in (None, 9)] == [17, 9]


def test_a_game_finds_its_box_although_another_is_chosen_or_it_is_gone(kit_box):
    own, other = (replace(kit_box, pieces=pieces) for pieces in (kit_box.pieces[:9], kit_box.pieces[9:]))
    session = Session(Setup(own, "en", PLAYERS))
    session.apply(DiceRested(1, table(), None))
    session.close()
    state, mended = load_game(session.log.folder), replace(own, pieces=own.pieces[1:])
    assert played_boxes.box_of(state, [other, own]) is own
    assert played_boxes.box_of(state, [other, mended]) is mended
    assert played_boxes.box_of(state, [other]).labels == own.labels


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_game_is_resumed_on_a_full_disk_and_saved_once_there_is_room(version, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = shutil.copytree(STORED / f"version_{version}" / "game", tmp_path / "game")
    old, before = (folder / LOG_NAME).read_bytes(), load_game(folder).game.scores["Anna"]
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        session = Session(Setup(Box(()), "en", resume=folder))
        session.apply(Adjust("Anna", 1))
        assert ("cannot save" in session.view().alerts[0], (folder / LOG_NAME).read_bytes()) == (True, old)
    session.apply(Adjust("Anna", 1))
    session.close()
    assert load_game(folder).game.scores["Anna"] == before + 2
    assert (folder / f"log.version_{version}.jsonl").read_bytes() == old


NO_ROOM = """
import resource, signal, sys
from referee.cli import main
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="a limit on the size of files stands in for a full disk")
def test_watch_plays_on_with_a_warning_when_nothing_can_be_written(samples):
    words = ["watch", "--source", samples / "demo.mp4", "--headless", "--lang", "en"]
    done = subprocess.run([sys.executable, "-c", NO_ROOM, *words], capture_output=True, text=True, check=False)
    assert (done.returncode, "Traceback" in done.stderr, "I cannot save" in done.stderr) == (0, False, True)
