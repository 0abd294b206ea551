"""Routes for a game in progress, and for looking back at past rounds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Blueprint, Response, abort, send_file

from referee.calibrate.directions import Directions
from referee.errors import RefereeError
from referee.play.demo import demo_setup
from referee.play.display import display
from referee.play.log import games_folder, latest_game, load_game
from referee.play.session import Session, Setup
from referee.rules.game import STACK, Adjust, Choice, End, Undo, Void
from referee.rules.words import keyword
from referee.table.reading import Reading
from referee.web.exchange import (
    Explained,
    Json,
    choices,
    correction,
    dice_shown,
    given,
    home,
    picture_response,
    say,
    tapped,
)
from referee.web.table import confirm_table, given_players, stored_profile

routes = Blueprint("play", __name__)
_MOST_GAMES_LISTED = 5


@contextmanager
def _playing() -> Iterator[Session]:
    with home().station.lock:
        if (session := home().station.session) is None:
            raise Explained("no_game")
        session.setup.say = say()
        yield session


def _begin(setup: Setup, is_demo: bool = False) -> Json:
    _ = setup.box.knowledge  # built here, not while the camera waits for the lock
    with home().station.lock:
        home().station.begin_game(setup, is_demo)
    return state()


@routes.post("/play/start")
def start() -> Json:
    players, target = given_players(), given("target", int, 0)
    if not 0 <= target <= STACK:
        raise RefereeError(f"a short game goes to at most {STACK} tiles")
    reveal = keyword(
        given("reveal", str, "decided" if players else "always"), ("decided", "key", "always"), "reveal mode"
    )
    directions, first = confirm_table(players), given("first", str, "") or None
    home().shelf.save()
    return _begin(Setup(home().shelf.box(), say(), players, directions, reveal, target or None, first))


@routes.post("/play/resume")
def resume() -> Json:
    if (folder := latest_game()) is None:
        raise Explained("no_game")
    with home().station.lock:
        home().station.end_game()
    profile = stored_profile()
    directions = Directions.of(None, profile.hands if profile else None)
    return _begin(Setup(home().shelf.box(), say(), directions=directions, profile=profile, resume=folder))


@routes.post("/play/demo")
def demo() -> Json:
    return _begin(demo_setup(say()), is_demo=True)


@routes.post("/play/leave")
def leave() -> Json:
    with home().station.lock:
        home().station.end_game()
    return state()


def _can_resume() -> bool:
    folder = latest_game()
    try:
        return folder is not None and not load_game(folder).game.is_over
    except RefereeError:
        return False


@routes.get("/play")
def state() -> Json:
    with home().station.lock:
        return _game_state() if home().station.session else {"running": False, "can_resume": _can_resume()}


def _game_state() -> Json:
    station = home().station
    with _playing() as session:
        shown, game = display(session), session.match.game
        question = shown.question
        return {
            "running": True,
            "demo": station.is_demo,
            "ended": station.has_ended,
            "mood": shown.mood,
            "headline": shown.headline,
            "lines": shown.lines,
            "dice": dice_shown(shown.ruling, session.setup.box) if shown.ruling else [],
            "players": [
                {
                    "name": name,
                    "score": score,
                    "out": name in shown.out,
                    "throws": name == game.thrower,
                    "may_call": shown.may_call and name not in shown.out,
                }
                for name, score in shown.scores.items()
            ],
            "stack": max(0, game.start.stack - sum(shown.scores.values())),
            "round": len(game.rounds),
            "question": question and {"player": question.player, "correct": question.correct},
            "asks_hands": bool(session.to_ask),
            "hidden": bool(shown.ruling and not shown.shows_answer),
            "replaying": session.replay_since is not None,
            "can_undo": game.can_undo,
            "over": shown.mood == "over",
        }


@routes.get("/play/picture")
def picture() -> Response:
    with _playing() as session:
        if session.frame is None:
            return Response(status=204)
        drawn = home().station.screen.picture(session)
    return picture_response(drawn)


def _round_reading(session: Session) -> Reading:
    if session.match.play is None:
        raise Explained("no_round")
    return session.match.play.ruling.reading


_ACTIONS: dict[str, Callable[[Session], None]] = {
    "call": lambda session: session.call(given("player", str)),
    "choose": lambda session: session.move(Choice(given("player", str, "") or None, given("correct", bool, True))),
    "plus": lambda session: session.move(Adjust(given("player", str), 1)),
    "minus": lambda session: session.move(Adjust(given("player", str), -1)),
    "undo": lambda session: session.move(Undo()),
    "void": lambda session: session.move(Void()),
    "end": lambda session: session.move(End()),
    "reveal": Session.show_answer,
    "replay": Session.toggle_replay,
    "confirm": Session.confirm_houses,
    "again": Session.new_game,
    "turn": lambda session: session.turn_house(tapped(session.reading.size_wh if session.reading else (1, 1))),
    "correct": lambda session: session.correct(*correction(session.setup.box, _round_reading(session))),
}


@routes.post("/play/do/<action>")
def act(action: str) -> Json:
    if action not in _ACTIONS:
        abort(404)
    with _playing() as session:
        _ACTIONS[action](session)
    return state()


@routes.post("/play/choices")
def what_else() -> Json:
    with _playing() as session:
        return {"choices": choices(session.setup.box, _round_reading(session))}


def _past_rounds() -> dict[str, list[Path]]:
    """Freeze frames by game, newest first, without a round whose answer is still a secret."""
    with home().station.lock:
        session, secret = home().station.session, None
        if session and session.match.log and (shown := display(session)).ruling and not shown.shows_answer:
            secret = session.match.log.round_picture(len(session.match.game.rounds))
    folders = sorted(games_folder().glob("*"), reverse=True)[:_MOST_GAMES_LISTED]
    return {f.name: [p for p in sorted(f.glob("round_???.jpg"), reverse=True) if p != secret] for f in folders}


@routes.get("/rounds")
def rounds() -> Json:
    past = _past_rounds()
    return {
        "games": [
            {"id": game, "rounds": [int(path.stem[-3:]) for path in paths]} for game, paths in past.items() if paths
        ]
    }


@routes.get("/rounds/<game>/<int:number>")
def round_picture(game: str, number: int) -> Response:
    for path in _past_rounds().get(game, []):
        if int(path.stem[-3:]) == number:
            return send_file(path.resolve())
    abort(404)
