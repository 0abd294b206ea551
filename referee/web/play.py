"""Routes for a game in progress. They turn requests into commands, and the view into JSON."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace

from flask import Blueprint, Response, abort, request

from referee.calibrate.directions import houses_in
from referee.calibrate.profile import stored_profile
from referee.errors import RefereeError
from referee.play.commands import AskHint, Call, Command, ConfirmHouses, NewGame, TurnHouse
from referee.play.demo import demo_setup
from referee.play.session import Session, Setup
from referee.play.store.log import load_game
from referee.play.watching import LARGEST_STACK
from referee.rules.moves import STACK, Adjust, Choice, End, Join, Leave, Redo, Reveal, Shown, Undo, Void
from referee.rules.pieces import DICE
from referee.rules.words import keyword
from referee.show.game_view import GameView
from referee.show.zoom import zoomed
from referee.web import aside, board, corrections, events, games, players, practice, report
from referee.web.exchange import Explained, Json, given, home, picture_response, say, tapped
from referee.web.table import confirm_table, measured_hands, tapped_stack

routes = Blueprint("play", __name__)
for _part in (aside, board, corrections, events, games, players, practice, report):
    routes.register_blueprint(_part.routes)
_LONGEST_S = 300  # of a round against the thief, and of the silence before a hint


@routes.post("/play/start")
def start() -> Json:
    typed, target = players.given_players(), given("target", int, 0)
    if not 0 <= target <= STACK:
        raise RefereeError(
            f"a short game goes to at most {STACK} tiles", de=f"ein kurzes Spiel geht bis höchstens {STACK}"
        )
    reveal = Reveal(keyword(given("reveal", str, Reveal.DECIDED if typed else Reveal.ALWAYS), Reveal, "reveal mode"))
    if not 0 <= (stack := given("stack", int, 0)) <= LARGEST_STACK:
        raise RefereeError(
            f"the stack holds at most {LARGEST_STACK} tiles",
            de=f"im Stapel liegen höchstens {LARGEST_STACK} Kärtchen",
        )
    chase_s, hint_after_s = _given_seconds("chase_s"), _given_seconds("hint_after_s")
    directions, first = confirm_table(typed), given("first", str, "") or None
    with suppress(RefereeError):  # the game itself warns of a disk that cannot be written
        home().shelf.save()
    seated = players.seated(typed)
    setup = Setup(
        home().shelf.box(), say().language, seated, directions, reveal, target or None, first, stack=stack or None
    )
    setup = replace(setup, chase_s=chase_s, hint_after_s=hint_after_s)
    home().station.begin_game(replace(setup, call_at=tapped_stack(), learned=measured_hands()))
    return state()


def _given_seconds(key: str) -> int | None:
    if not 0 <= (seconds := given(key, int, 0)) <= _LONGEST_S:
        raise RefereeError(
            f"a time is at most {_LONGEST_S} seconds", de=f"eine Zeit ist höchstens {_LONGEST_S} Sekunden"
        )
    return seconds or None


@routes.post("/play/resume")
def resume() -> Json:
    folder = games.folder_of(given("game", str, ""))
    setup = Setup(games.box_of_game(load_game(folder)), say().language, profile=stored_profile(), resume=folder)
    home().station.begin_game(setup)
    players.follow_renaming(corrections.running_session())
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
        "alerts": view.alerts,
        "dice": _dice(session, view),
        "players": [
            {
                "name": player.name,
                "id": player.id,
                "hour": player.hour,
                "score": player.score,
                "out": player.is_out,
                "throws": player.throws,
                "may_call": player.may_call,
                "waits": player.is_waiting,
                "animal": player.animal,
                "won": player.has_won,
                "wait_s": player.wait_s,
                "head_start_s": player.head_start_s,
                "spare_tries": player.spare_tries,
            }
            for player in view.players
        ],
        "stack": view.stack,
        "round": view.round,
        "question": view.question and asdict(view.question),
        "doubts": None if station.is_demo else corrections.doubts(session, view),
        "asks_hands": view.asks_hands,
        "can_confirm": view.can_confirm,
        "hidden": view.is_hidden,
        "replaying": station.loop.replay.is_playing,
        "undo": asdict(view.undo) if view.undo else None,
        "redo": asdict(view.redo) if view.redo else None,
        "can_void": view.can_void,
        "over": view.winners is not None,
        "winners": view.winners,
        "speech": view.speech,
        "roll_speech": view.roll_speech,
        "caught": view.caught and board.piece(session.setup.box, view.caught),
        "gap": view.marks.gap is not None,
        "hint": view.hint,
        "checks_first": view.checks_first,
        "can_hint": view.can_hint,
        "can_explain": view.can_explain,
        "chase": view.chase and asdict(view.chase),
        "zoom": view.marks.zoom,
        "game": session.log and session.log.folder.name,
    }


def _dice(session: Session, view: GameView) -> list[Json]:
    if view.dice is None:
        return []
    faces = {face.die: board.piece(session.setup.box, face) for face in view.dice}
    return [{"die": die, "words": say()(f"die.{die}"), "picture": None} | faces.get(die, {}) for die in DICE]


@routes.get("/play/picture")
def picture() -> Response:
    session = home().station.session
    drawn = home().station.picture(session, say().language) if session else None
    if session and drawn is not None and "zoomed" in request.args:
        drawn = zoomed(drawn, session.view().marks.zoom)
    return Response(status=204) if drawn is None else picture_response(drawn)


@routes.get("/play/places")
def places() -> Json:
    """What can be tapped in the picture, for a keyboard: the round's places, and the houses as they stand."""
    session = corrections.running_session()
    view, box = session.view(), session.setup.box
    now = board.tappable(box, view.marks.table)
    houses = [
        now[i]
        | {"hand": view.marks.directions.get(colour), "sides": {"ccw": now[i - 1], "cw": now[(i + 1) % len(now)]}}
        for colour, i in (houses_in(view.marks.table) if view.marks.table else {}).items()
    ]
    ring = board.tappable(box, session.reading_of(view.round) if view.dice is not None else None)
    return {"ring": ring, "houses": houses}


def _choice(view: GameView) -> Command:
    player = given("player", str, "") or None
    return Choice(given("round", int), given("step", int), player, given("correct", bool, True))


def _of_round(command: Callable[[int], Command]) -> Callable[[GameView], Command | None]:
    """A request that names no round means the present one."""
    return lambda view: command(number) if (number := given("round", int, view.round)) else None


_COMMANDS: dict[str, Callable[[GameView], Command | None]] = {
    "call": _of_round(lambda number: Call(number, given("player", str))),
    "void": _of_round(Void),
    "reveal": _of_round(Shown),
    "hint": _of_round(AskHint),
    "join": lambda view: Join(players.joining(view)),
    "leave": lambda view: Leave(given("player", str)),
    "choose": _choice,
    "plus": lambda view: Adjust(given("player", str), 1),
    "minus": lambda view: Adjust(given("player", str), -1),
    "undo": lambda view: Undo(given("step", int)),
    "redo": lambda view: Redo(given("step", int)),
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
