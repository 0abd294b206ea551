"""Routes for setting up the table: the camera, its view, seats and houses."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from flask import Blueprint, Response, request

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.calibrate.directions import Directions
from referee.calibrate.profile import Profile, store_profile, stored_profile
from referee.calibrate.quality import ViewQuality
from referee.errors import RefereeError
from referee.judging.call_spot import stack_in
from referee.play.commands import UseBox
from referee.rules.moves import Reveal
from referee.rules.names import clean_name
from referee.rules.options import parse_point
from referee.rules.players import MOST_PLAYERS, Player, checked
from referee.show.pen import Pen
from referee.show.setup_marks import draw_call_spot, draw_directions, draw_found
from referee.sources.devices import list_cameras
from referee.sources.opening import source_opener
from referee.vision.hands.landmark_file import is_fetched
from referee.web import confirm
from referee.web.exchange import Explained, Json, explained, given, home, picture_response, say, tapped
from referee.web.station import TableDraft

routes = Blueprint("table", __name__)


def _typed_players() -> list[Player]:
    entries = given("players", list)
    if not all(
        isinstance(e, dict) and isinstance(e.get("name"), str) and isinstance(e.get("hour"), int | float | None)
        for e in entries
    ):
        raise RefereeError("the request lacks the players' names")
    if not all(abs(entry.get("hour") or 0) < 13 for entry in entries):
        raise Explained("bad_players")
    return [Player(entry["name"], entry.get("hour")) for entry in entries]


def given_players() -> list[Player]:
    typed = _typed_players()
    with explained("bad_players"):
        players = [Player(clean_name(player.name), player.hour) for player in typed]
        return checked(players) if players else []


def stored_directions() -> Directions:
    return Directions()


def _draft() -> TableDraft:
    station = home().station
    if station.draft is None:
        profile = stored_profile()
        players = [{"name": player.name, "hour": player.hour} for player in (profile.players if profile else ())]
        no_seats = any(player["hour"] is None for player in players)
        form = {"players": players, "first": 0, "no_seats": no_seats, "target": 0, "stack": 0}
        station.draft = TableDraft(Directions(), form | {"reveal": Reveal.DECIDED})
    return station.draft


def _graded() -> tuple[ViewQuality, Image] | None:
    station = home().station
    grader = station.survey(home().shelf.box(), box_is_theirs="untaught" not in request.args)
    return grader.graded if station.frame and not station.fault else None


def _view() -> ViewQuality | None:
    return graded[0] if (graded := _graded()) else None


@routes.get("/table")
def setup() -> Json:
    cameras = [device.name for device in list_cameras()]
    return draft() | {"cameras": cameras, "camera": home().station.loop.device_name, "fingers": is_fetched()}


@routes.get("/table/draft")
def draft() -> Json:
    return _draft().form | {"revision": _draft().revision}


@routes.post("/table/draft")
def change_draft() -> Json:
    """Names may be half typed; they are checked when the game starts."""
    players = [{"name": player.name, "hour": player.hour} for player in _typed_players()[:MOST_PLAYERS]]
    kinds: dict[str, type] = {"first": int, "no_seats": bool, "target": int, "stack": int, "reveal": str}
    _draft().form = {"players": players} | {key: given(key, kind) for key, kind in kinds.items()}
    _draft().revision += 1
    return draft()


@routes.post("/table/camera")
def choose_camera() -> Json:
    """Only a listed camera: a file or an address has to be given where the referee is started."""
    name = given("name", str)
    if name not in [device.name for device in list_cameras()]:
        raise RefereeError("there is no such camera", de="diese Kamera gibt es nicht")
    home().station.use_source(source_opener(name))
    home().shelf.camera = name
    with suppress(RefereeError):  # the camera is used all the same
        home().shelf.save()
    return {}


@routes.get("/table/view")
def grading() -> Json:
    graded, words, station = _graded(), say(), home().station
    if graded is None:
        fault = station.fault
        return {
            "grade": "fault" if fault else "wait",
            "headline": words(f"camera.{fault}") if fault else None,
            "advice": [],
        }
    view, picture = graded
    profile = None if "untaught" in request.args else stored_profile()
    mismatch = profile and profile.mismatch(view, station.loop.device_name)
    asks_hands = "untaught" not in request.args and bool(_draft().directions.to_ask(view.reading))
    grade = "ask" if asks_hands and view.grade != "poor" else view.grade
    return {
        "grade": grade,
        "headline": words(f"grade.{grade}"),
        "advice": [words(f"advice.{key}") for key in (*view.advice, *([mismatch] if mismatch else []))],
        "asks_hands": asks_hands,
        "asks_stack": bool(view.reading.ring) and _stack(view) is None,
        "doubts": None
        if "untaught" in request.args
        else confirm.ask("table", picture, view.reading, home().shelf.box(), _learnt),
    }


def _learnt(answers: confirm.Answers, box: Box) -> None:
    """The view is graded with the shelf's box anyway, and a game that is running reads on with it too."""
    if (session := home().station.session) and session.setup.box.labels == box.labels:
        session.apply(UseBox(box))


@routes.get("/table/picture")
def picture() -> Response:
    view, frame = _view(), home().station.frame
    if frame is None:
        return Response(status=204)
    pen = Pen(frame.picture.copy())
    if view:
        draw_found(pen, view.reading)
        if view.reading.ring and "untaught" not in request.args:
            draw_directions(pen, view.reading, _draft().directions.shown(view.reading), say())
            if (stack := _stack(view)) is not None:
                draw_call_spot(pen, view.reading, stack, say()("call_spot"))
    return picture_response(pen.picture)


@routes.post("/table/tap")
def tap() -> Json:
    """On the ring a tap turns a house, and on a stack it marks the call's spot. Elsewhere the page seats a player.

    With `stack`, any spot beside the ring is marked.
    """
    if (view := _view()) is None:
        return {"on_ring": False, "on_stack": False}
    reading, point = view.reading, tapped(view.reading.size_wh)
    if reading.place_at(point) is not None:
        _draft().directions.turn(reading, point)
        return {"on_ring": True, "on_stack": False}
    tile = next((seen.outline for seen in reading.loose if seen.outline.reach(point) < 1), None)
    if on_stack := bool(reading.ring) and (tile is not None or given("stack", bool, False)):
        _draft().call_at = tile.centre if tile else point
    return {"on_ring": False, "on_stack": on_stack}


def _stack(view: ViewQuality) -> Array | None:
    return stack_in(view.reading) if _draft().call_at is None else _draft().call_at


def tapped_stack() -> Array | None:
    """For one game only: the camera may stand elsewhere by the next. A request may name the pixel itself."""
    at, _draft().call_at = _draft().call_at, None
    if named := given("call_at", str, ""):
        return np.array(parse_point(named))
    return at


def confirm_table(players: list[Player]) -> Directions:
    """Store the profile, and give what was said about the houses. It holds for one game, as they are laid afresh."""
    view, directions = _view(), _draft().directions
    if view and view.tile_px:
        hands = view.reading.hands | directions.given
        store_profile(Profile.of(view, home().station.loop.device_name, players, hands))
    _draft().directions = Directions()
    return directions
