"""Routes for a game in progress. They turn requests into commands, and the view into JSON."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict

from flask import Blueprint, Response, abort

from referee.errors import RefereeError
from referee.play.commands import Call, Command, ConfirmHouses, NewGame, TurnHouse
from referee.play.demo import demo_setup
from referee.play.session import Session, Setup
from referee.rules.moves import STACK, Adjust, Choice, End, Redo, Reveal, Shown, Undo, Void
from referee.rules.pieces import DICE
from referee.rules.words import keyword
from referee.show.game_view import GameView
from referee.web import corrections, games
from referee.web.exchange import Explained, Json, given, home, label_choice, picture_response, say, tapped
from referee.web.table import confirm_table, given_players, stored_directions, stored_profile

routes = Blueprint("play", __name__)
routes.register_blueprint(corrections.routes)
routes.register_blueprint(games.routes)


@routes.post("/play/start")
def start() -> Json:
    players, target = given_players(), given("target", int, 0)
    if not 0 <= target <= STACK:
        raise RefereeError(
            f"a short game goes to at most {STACK} tiles", de=f"ein kurzes Spiel geht bis höchstens {STACK}"
        )
    reveal = Reveal(keyword(given("reveal", str, Reveal.DECIDED if players else Reveal.ALWAYS), Reveal, "reveal mode"))
    directions, first = confirm_table(players), given("first", str, "") or None
    home().shelf.save()
    home().station.begin_game(
        Setup(home().shelf.box(), say().language, players, directions, reveal, target or None, first)
    )
    return state()


@routes.post("/play/resume")
def resume() -> Json:
    folder, box = games.folder_of(given("game", str, "")), home().shelf.box()
    setup = Setup(box, say().language, directions=stored_directions(), profile=stored_profile(), resume=folder)
    home().station.begin_game(setup)
    return state()


@routes.post("/play/demo")
def demo() -> Json:
    """It takes the camera's place, so a running game gives way only with `interrupt`."""
    station = home().station
    is_playing = station.session and not station.is_demo and station.session.view().winners is None
    if is_playing and not given("interrupt", bool, False):
        raise Explained("game_running")
    station.begin_game(demo_setup(say().language), is_demo=True)
    return state()


@routes.post("/play/leave")
def leave() -> Json:
    """With `demo`, a game that has taken the demo's place goes on."""
    if home().station.is_demo or not given("demo", bool, False):
        home().station.end_game()
    return state()


@routes.get("/play")
def state() -> Json:
    station = home().station
    if (session := station.session) is None:
        return {"running": False, "can_resume": games.can_resume()}
    view = session.view(say().language)
    return {
        "running": True,
        "demo": station.is_demo,
        "ended": station.has_ended,
        "mood": view.mood,
        "headline": view.headline,
        "lines": view.lines,
        "notices": view.notices,
        "dice": _dice(session, view),
        "players": [
            {
                "name": player.name,
                "hour": player.hour,
                "score": player.score,
                "out": player.is_out,
                "throws": player.throws,
                "may_call": player.may_call,
                "waits": player.is_waiting,
            }
            for player in view.players
        ],
        "stack": view.stack,
        "round": view.round,
        "question": view.question and asdict(view.question),
        "doubts": None if station.is_demo else corrections.doubts(session, view),
        "asks_hands": bool(view.marks.arrows),
        "hidden": view.is_hidden,
        "replaying": station.loop.replay.is_playing,
        "can_undo": view.undo is not None,
        "undo": asdict(view.undo) if view.undo else None,
        "redo": asdict(view.redo) if view.redo else None,
        "can_void": view.can_void,
        "over": view.winners is not None,
    }


def _dice(session: Session, view: GameView) -> list[Json]:
    if view.dice is None:
        return []
    faces = {face.die: label_choice(session.setup.box, face) for face in view.dice}
    return [{"die": die, "words": say()(f"die.{die}"), "picture": None} | faces.get(die, {}) for die in DICE]


@routes.get("/play/picture")
def picture() -> Response:
    session = home().station.session
    drawn = home().station.picture(session, say().language) if session else None
    return Response(status=204) if drawn is None else picture_response(drawn)


def _choice(view: GameView) -> Command | None:
    asked = view.question
    number, step = given("round", int, asked.round if asked else 0), given("step", int, asked.step if asked else -1)
    return Choice(number, step, given("player", str, "") or None, given("correct", bool, True)) if number else None


def _of_round(command: Callable[[int], Command]) -> Callable[[GameView], Command | None]:
    """A request that names no round means the present one."""
    return lambda view: command(number) if (number := given("round", int, view.round)) else None


_COMMANDS: dict[str, Callable[[GameView], Command | None]] = {
    "call": _of_round(lambda number: Call(number, given("player", str))),
    "void": _of_round(Void),
    "reveal": _of_round(Shown),
    "choose": _choice,
    "plus": lambda view: Adjust(given("player", str), 1),
    "minus": lambda view: Adjust(given("player", str), -1),
    "undo": lambda view: Undo(given("step", int, view.undo.number)) if view.undo else None,
    "redo": lambda view: Redo(given("step", int, view.redo.number)) if view.redo else None,
    "end": lambda view: End(),
    "again": lambda view: NewGame(),
    "confirm": lambda view: ConfirmHouses(),
    "turn": lambda view: TurnHouse(tapped(view.marks.table.size_wh)) if view.marks.table else None,
}


@routes.post("/play/do/<action>")
def act(action: str) -> Json:
    if action not in (*_COMMANDS, "replay", "correct"):
        abort(404)
    session, replay = corrections.running_session(), home().station.loop.replay
    if action == "replay":
        (replay.stop if replay.is_playing else replay.play)()
    elif action == "correct":
        corrections.correct(session)
    elif command := _COMMANDS[action](session.view()):
        session.apply(command)
    return state()
