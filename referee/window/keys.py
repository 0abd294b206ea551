"""What the window's keys do in a game."""

from __future__ import annotations

from collections import deque

from referee.arrays import Array
from referee.play.commands import AskHint, Call, Command, ConfirmHouses, NewGame, TurnHouse
from referee.play.session import Session
from referee.rules.moves import Adjust, Choice, End, Redo, Shown, Undo, Void
from referee.show.game_view import GameView
from referee.show.replay import Replay
from referee.show.screen import Screen
from referee.window.window import ENTER, TAB


def press(key: str, clicks: deque[Array], view: GameView, session: Session, replay: Replay, screen: Screen) -> None:
    while clicks:
        point = clicks.popleft()
        if view.marks.arrows or _is_on_a_house(point, view):
            session.apply(TurnHouse(point))
    if key == TAB and view.players:
        screen.selected = (screen.selected + 1) % len(view.players)
    elif key == "r":
        (replay.stop if replay.is_playing else replay.play)()
    elif command := command_of(key, view, screen.selected):
        session.apply(command)


def _is_on_a_house(point: Array, view: GameView) -> bool:
    table = view.marks.table
    place = table.place_at(point) if table else None
    return table is not None and place is not None and table.ring[place].piece.kind == "house"


def command_of(key: str, view: GameView, selected: int) -> Command | None:
    """`view` is what the window showed when the key was pressed."""
    names, question = [player.name for player in view.players], view.question if view.awaits_choice else None
    name = dict(zip("123456", names, strict=False)).get(key)
    if question and (name or key in ("0", "w")):
        player = question.player if key == "w" else name
        return Choice(question.round, question.step, player, key != "w" and question.correct is not False)
    if name:
        return Call(view.round, name)
    if key in ("+", "=", "-") and names:
        return Adjust(names[selected], -1 if key == "-" else 1)
    commands: dict[str, Command | None] = {
        "u": Undo(view.undo.number) if view.undo else None,
        "y": Redo(view.redo.number) if view.redo else None,
        "v": Void(view.round) if view.can_void else None,
        " ": Shown(view.round) if view.is_hidden else None,
        "h": AskHint(view.round) if view.can_hint else None,
        "e": End(),
        "n": NewGame(),
        ENTER: ConfirmHouses(),
    }
    return commands.get(key)
