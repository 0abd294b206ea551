"""Routes for setting up the table: the camera and its view, and the guided way to a game."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np
from flask import Blueprint, Response, request

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.calibrate.directions import Directions
from referee.calibrate.picking import is_known
from referee.calibrate.profile import Profile, store_profile, stored_profile
from referee.calibrate.quality import ViewQuality
from referee.calibrate.seating import SEAT_WIDTH_H
from referee.errors import RefereeError
from referee.judging.seats import hour_at
from referee.play.commands import UseBox
from referee.play.store import roster
from referee.rules.moves import Reveal
from referee.rules.options import parse_point
from referee.rules.players import MOST_PLAYERS, Player, checked
from referee.rules.ring import parse_way
from referee.rules.words import keyword
from referee.show.pen import Pen
from referee.show.setup_marks import draw_call_spot, draw_found
from referee.show.zoom import zoom_on, zoomed
from referee.sources.devices import list_cameras
from referee.sources.opening import source_opener
from referee.tracking.learned import Learned
from referee.tracking.seats import hours_apart
from referee.vision.hands.landmark_file import is_fetched
from referee.web import confirm
from referee.web.exchange import Explained, Json, explained, given, home, picture_response, say, tapped
from referee.web.guide import STEPS, Guide
from referee.web.guide_steps import STATUS_OF, Sight, stack_px, unseated

routes = Blueprint("table", __name__)
_guiding = threading.RLock()
_SAME_TAP = 0.05  # of the picture


@routes.get("/table")
def cameras() -> Json:
    names = [device.name for device in list_cameras()]
    return {"cameras": names, "camera": home().station.loop.device_name, "fingers": is_fetched()}


@routes.post("/table/camera")
def choose_camera() -> Json:
    """Only a listed camera: a file or an address has to be given where the referee is started."""
    name = given("name", str)
    if name not in [device.name for device in list_cameras()]:
        raise RefereeError("there is no such camera", de="diese Kamera gibt es nicht")
    home().station.use_source(source_opener(name))
    home().shelf.camera = name
    home().shelf.save()
    return {}


def _graded() -> tuple[ViewQuality, Image] | None:
    station = home().station
    grader = station.survey(home().shelf.box(), box_is_theirs="untaught" not in request.args)
    return grader.graded if station.frame and not station.fault else None


@routes.get("/table/view")
def grading() -> Json:
    graded, words, fault = _graded(), say(), home().station.fault
    if graded is None:
        return {"grade": "fault" if fault else "wait", "headline": fault and words(f"camera.{fault}"), "advice": []}
    view = graded[0]
    advice = [words(f"advice.{key}") for key in view.advice]
    return {"grade": view.grade, "headline": words(f"grade.{view.grade}"), "advice": advice}


@routes.get("/table/picture")
def picture() -> Response:
    """With the marks that the guided way's step needs, or with `untaught` the outlines alone."""
    graded, frame, guide = _graded(), home().station.frame, home().station.guide
    if frame is None:
        return Response(status=204)
    step = guide.step if guide and "untaught" not in request.args else "camera"
    if guide and step == "houses" and (reading := guide.houses.reading):
        return picture_response(zoomed(frame.picture, zoom_on(reading)))
    if graded is None or step not in ("camera", "box", "ring"):
        return picture_response(frame.picture)
    view, pen = graded[0], Pen(frame.picture.copy())
    draw_found(pen, view.reading, view.hidden, is_taught=step == "ring")
    if guide and step == "ring" and (stack := stack_px(guide, view)) is not None:
        draw_call_spot(pen, view.reading, stack, say()("guide.stack"))
    return picture_response(pen.picture)


@contextmanager
def _guide() -> Iterator[Guide]:
    station = home().station
    with _guiding:
        if station.guide is None or station.guide.is_stale:
            station.guide = _new_guide()
        yield station.guide


def _new_guide() -> Guide:
    """With the last game's players, who are asked for again only if one of them is gone."""
    last = profile.players if (profile := stored_profile()) else ()
    guide = Guide()
    with suppress(RefereeError):  # the players' step names a roster that cannot be read
        known = [roster.current(one.name) for one in last]
        guide.players = [roster.as_player(one) for one in dict.fromkeys(filter(None, known))]
    guide.has_players = len(guide.players) == len(last) > 0 and last[0].hour is not None
    return guide


def _follow_roster(guide: Guide) -> None:
    """A player may have been renamed or deleted on another screen."""
    members = [(roster.with_id(one.id), one.hour) for one in guide.players]
    guide.players = [roster.as_player(one, hour) for one, hour in members if one]
    if len(guide.players) < len(members):
        guide.has_players = False
        guide.enter(min(guide.step, "players", key=STEPS.index))


def _listed(guide: Guide) -> list[Json]:
    return [{"id": one.id, "name": one.name, "animal": one.animal, "hour": one.hour} for one in guide.players]


def _is_playing() -> bool:
    session = home().station.session
    return session is not None and session.view().winners is None


@routes.get("/table/guide")
def guided() -> Json:
    """Looks at the table, and goes on where a step is done. With `hold`, or while a game runs, it stays."""
    with _guide() as guide:
        view, picture = _graded() or (None, None)
        if view and view.tile_px:
            guide.view = view
            guide.houses.see(view.reading)
        _follow_roster(guide)
        sight = Sight(guide, view, picture, stored_profile(), "listening" in request.args)
        is_playing, fault = _is_playing(), home().station.fault
        while True:
            status = STATUS_OF[guide.step](sight)
            is_held = "hold" in request.args or is_playing or status.has_hands
            if status.is_waiting or not guide.note(status.is_done, is_held):
                break
        doubts = None
        if view and picture is not None and guide.step == "ring" and is_known(view.reading):
            doubts = confirm.ask("table", picture, view.reading, home().shelf.box(), _learnt)
        return status.details | {
            "step": guide.step,
            "steps": STEPS,
            "title": status.title,
            "remark": say()(f"camera.{fault}") if fault else status.remark,
            "is_done": status.is_done,
            "is_faulty": fault is not None,
            "is_waiting": status.is_waiting and not fault,
            "is_playing": is_playing,
            "players": _listed(guide),
            "rules": guide.rules,
            "doubts": doubts,
        }


def _learnt(answers: confirm.Answers, box: Box) -> None:
    """The view is graded with the shelf's box anyway, and a game that is running reads on with it too."""
    if (session := home().station.session) and session.setup.box.labels == box.labels:
        session.apply(UseBox(box))


@routes.post("/table/step")
def open_step() -> Json:
    """With `by_hand` the step stays open although it was done. With `has_box`, the chosen box is the family's."""
    step = keyword(given("step", str), STEPS[:-1], "step")
    with _guide() as guide:
        guide.has_box |= given("has_box", bool, False)
        guide.enter(step, given("by_hand", bool, False))
        if step == "seats":
            guide.unseat()
    return {}


@routes.post("/table/next")
def go_on() -> Json:
    """Leaves the step that the request names, done or not. A second tap does not leave the next one too."""
    with _guide() as guide:
        if given("step", str) != guide.step:
            return {}
        if guide.step == "houses" and guide.houses.unanswered:
            raise Explained("houses_open")
        if guide.step == "players":
            with explained("bad_players"):
                guide.players = checked(guide.players) if guide.players else []
        if guide.step == "seats" and unseated(guide):
            guide.unseat()
        guide.go_on()
    return {}


@routes.post("/table/house")
def answer_house() -> Json:
    colour, way = given("colour", str), parse_way(given("way", str))
    with _guide() as guide:
        if guide.houses.reading and colour in guide.houses.directions.shown(guide.houses.reading):
            guide.houses.directions.given[colour] = way
            guide.linger()
    return {}


@routes.post("/table/player")
def choose_player() -> Json:
    """Adds a player of the roster, or takes them out. The first one begins, and seats are found anew."""
    member, plays = roster.with_id(given("id", str)), given("plays", bool)
    if member is None:
        raise Explained("not_found")
    with _guide() as guide:
        if not plays:
            guide.players = [one for one in guide.players if one.id != member.id]
        elif all(one.id != member.id for one in guide.players):
            if len(guide.players) == MOST_PLAYERS:
                raise Explained("bad_players")
            guide.players = [*guide.players, roster.as_player(member)]
        guide.has_players = False
        guide.unseat()
    return {}


@routes.post("/table/rules")
def change_rules() -> Json:
    """They are checked when the game starts."""
    with _guide() as guide:
        for key, value in guide.rules.items():
            guide.rules[key] = given(key, str if key == "reveal" else int, value)
    return {}


@routes.post("/table/tap")
def tap() -> Json:
    """A tap on the picture names a house's hand side, seats a player, or marks the stack or takes that mark back."""
    at, frame = tapped((1, 1)), home().station.frame
    with _guide() as guide:
        if guide.step == "seats" and (player := unseated(guide)):
            size_wh = (frame.picture.shape[1], frame.picture.shape[0]) if frame else (16, 9)
            hour = hour_at(tuple(at * size_wh), size_wh)
            if any(one.hour and hours_apart(one.hour, hour) < SEAT_WIDTH_H for one in guide.players):
                raise Explained("seat_taken")
            guide.seat(player.name, hour)
        elif guide.step == "houses" and (reading := guide.houses.reading):
            zoom = np.array(zoom_on(reading))
            guide.houses.directions.turn(reading, (zoom[:2] + at * zoom[2:]) * reading.size_wh)
            guide.linger()
        elif guide.step == "ring" and guide.view and guide.view.reading.ring:
            reading, marked = guide.view.reading, guide.stack_at
            if reading.place_at(at * reading.size_wh) is None:
                guide.stack_at = None if marked is not None and np.abs(marked - at).max() < _SAME_TAP else at
                guide.linger()
    return {}


@routes.post("/table/same-seats")
def repeat_seats() -> Json:
    last = {one.name: one.hour for one in profile.players} if (profile := stored_profile()) else {}
    with _guide() as guide:
        guide.players = [replace(one, hour=last.get(one.name)) for one in guide.players]
    return {}


@routes.post("/table/ready")
def ready() -> Json:
    """What to start the game with, for the first device that asks."""
    with _guide() as guide:
        if not guide.claim_start():
            return {"game": None}
        if guide.houses.unanswered:  # one was moved meanwhile
            guide.enter("houses")
            return {"game": None}
        game = guide.rules | {"players": _listed(guide)}
        if not guide.players and game["reveal"] == Reveal.DECIDED:  # nobody could decide a round
            game["reveal"] = Reveal.ALWAYS
        return {"game": game}


def tapped_stack() -> Array | None:
    """The pixel that was tapped, or that the request names."""
    if named := given("call_at", str, ""):
        return np.array(parse_point(named))
    with _guide() as guide:
        return None if guide.stack_at is None or guide.view is None else stack_px(guide, guide.view)


def measured_hands() -> Learned:
    with _guide() as guide:
        return Learned(palms=tuple(guide.palms.items()))


def confirm_table(players: list[Player]) -> Directions:
    """Store the profile, and give what was said about the houses. The guide ends when the game begins."""
    with _guide() as guide:
        view, directions = guide.view, guide.houses.directions
    if view:
        hands = view.reading.hands | directions.given
        store_profile(Profile.of(view, home().station.loop.device_name, players, hands))
    return Directions(dict(directions.given))
