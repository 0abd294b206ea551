"""Routes for setting up the table: the camera, its view, seats and houses."""

from __future__ import annotations

from flask import Blueprint, Response, request

from referee.calibrate.directions import Directions
from referee.calibrate.profile import Profile, default_profile_path, load_profile, save_profile
from referee.calibrate.quality import ViewQuality
from referee.errors import RefereeError
from referee.rules.players import Player, checked
from referee.show.pen import Pen
from referee.show.setup_marks import draw_directions, draw_found
from referee.sources.devices import list_cameras
from referee.web.exchange import Json, explained, given, home, picture_response, say, tapped

routes = Blueprint("table", __name__)


def stored_profile() -> Profile | None:
    return load_profile(default_profile_path()) if default_profile_path().exists() else None


def given_players() -> list[Player]:
    entries = given("players", list)
    if not all(
        isinstance(e, dict) and isinstance(e.get("name"), str) and isinstance(e.get("hour"), int | float | None)
        for e in entries
    ):
        raise RefereeError("the request lacks the players' names")
    with explained("bad_players"):
        return checked([Player(entry["name"].strip(), entry.get("hour")) for entry in entries]) if entries else []


def _view() -> ViewQuality | None:
    station = home().station
    with station.lock:
        station.survey(home().shelf.box(), box_is_theirs="untaught" not in request.args)
        return station.grader.view if station.grader and station.frame and not station.fault else None


@routes.get("/table")
def setup() -> Json:
    profile, station = stored_profile(), home().station
    home().directions = Directions.of(None, profile.hands if profile else None)
    players = [{"name": player.name, "hour": player.hour} for player in (profile.players if profile else ())]
    return {"players": players, "cameras": [device.name for device in list_cameras()], "camera": station.device_name}


@routes.post("/table/camera")
def choose_camera() -> Json:
    """Only a listed camera: a file or an address has to be given where the referee is started."""
    name = given("name", str)
    if name not in [device.name for device in list_cameras()]:
        raise RefereeError("there is no such camera")
    with home().station.lock:
        home().station.use_source(name)
    home().shelf.camera = name
    home().shelf.save()
    return {}


@routes.get("/table/view")
def grading() -> Json:
    view, words, station = _view(), say(), home().station
    if view is None:
        fault = station.fault
        return {
            "grade": "fault" if fault else "wait",
            "headline": words(f"camera.{fault}") if fault else None,
            "advice": [],
        }
    profile = None if "untaught" in request.args else stored_profile()
    mismatch = profile and profile.mismatch(view, station.device_name)
    return {
        "grade": view.grade,
        "headline": words(f"grade.{view.grade}"),
        "advice": [words(f"advice.{key}") for key in (*view.advice, *([mismatch] if mismatch else []))],
        "asks_hands": bool(home().directions.to_ask(view.reading)),
    }


@routes.get("/table/picture")
def picture() -> Response:
    view, frame = _view(), home().station.frame
    if frame is None:
        return Response(status=204)
    pen = Pen(frame.picture.copy())
    if view:
        draw_found(pen, view.reading)
        if view.reading.ring and "untaught" not in request.args:
            draw_directions(pen, view.reading, home().directions.shown(view.reading), say())
    return picture_response(pen.picture)


@routes.post("/table/tap")
def tap() -> Json:
    """On the ring a tap turns a house; anywhere else the page seats a player."""
    view = _view()
    if view is None or view.reading.place_at(point := tapped(view.reading.size_wh)) is None:
        return {"on_ring": False}
    home().directions.turn(view.reading, point)
    return {"on_ring": True}


def confirm_table(players: list[Player]) -> Directions:
    """Store the profile, and take the arrows that the page has been showing as confirmed."""
    view, directions = _view(), home().directions
    if view and view.tile_px:
        directions.confirm(view.reading)
        hands = view.reading.hands | directions.given
        save_profile(Profile.of(view, home().station.device_name, players, hands), default_profile_path())
    home().directions = directions.for_next_game()
    return directions
