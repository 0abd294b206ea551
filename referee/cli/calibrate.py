"""referee calibrate"""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from referee.arrays import Array
from referee.box.store import load_box
from referee.calibrate.directions import Directions
from referee.calibrate.grader import ViewGrader
from referee.calibrate.profile import (
    Profile,
    default_profile_path,
    load_profile,
    require_room_for_profile,
    save_profile,
)
from referee.calibrate.quality import ViewQuality
from referee.cli.console import SUCCESS, UNSURE, complain, tell
from referee.errors import RefereeError
from referee.files.aside import notices, read_or_set_aside
from referee.files.photos import is_photo
from referee.judging.seats import hour_at
from referee.rules.options import parse_hands
from referee.rules.players import MOST_PLAYERS, Player, checked, parse_players
from referee.show.overlay import Card
from referee.show.pen import GREEN, RED, YELLOW, Pen
from referee.show.setup_marks import draw_directions, draw_found, draw_seats
from referee.show.wording import Wording
from referee.sources.camera import CameraError
from referee.sources.frames import Cause, Fault, Frame, Source
from referee.sources.opening import open_when_allowed
from referee.sources.still import Still
from referee.window.window import ENTER, Window

_LOOKING_S = 4.0
_GRADE_COLOURS = {"good": GREEN, "fair": YELLOW, "poor": RED}


def calibrate(args: Namespace) -> int:
    box, say, path = load_box(args.box), Wording(args.lang), args.table or default_profile_path()
    players = parse_players(args.players) if args.players else []
    directions = Directions(parse_hands(args.hands or "", box.house_colours))
    if not args.table:
        read_or_set_aside(path, load_profile)
        for notice in notices(path.parent):
            complain(notice.worded(say.language))
    require_room_for_profile(path)
    name = args.source or "0"
    source: Source
    if is_photo(Path(name)):
        source = Still(Path(name))
    else:
        source = open_when_allowed(name, not args.headless, lambda _: complain(say("camera.asking")))
    with closing(source), closing(ViewGrader(box, args.box is not None, threaded=not args.headless)) as grader:
        if args.headless:
            view = _best_view(source, grader)
        else:
            view, hours = _ask(source, grader, directions, players, say)
            players = players or _named(hours, say)
    is_asking = view.grade != "poor" and directions.to_ask(view.reading)
    tell(say("grade.ask" if is_asking else f"grade.{view.grade}"))
    for key in (*view.advice, *["asks_later"] * bool(is_asking)):
        tell(f"  {say(f'advice.{key}')}")
    if not view.tile_px:
        return UNSURE
    save_profile(Profile.of(view, source.device_name, players, view.reading.hands | directions.given), path)
    tell(say("profile_saved", tile=round(view.tile_px), tilt=round(view.tilt_deg), path=path))
    return SUCCESS


def _best_view(source: Source, grader: ViewGrader) -> ViewQuality:
    """The view with the most pieces, since hands may be in the way at times."""
    views, fault = [], Cause.LOST
    for item in source:
        if isinstance(item, Fault):
            fault = item.cause
        elif grader.update(item) and grader.view:
            views.append(grader.view)
        if item.t > _LOOKING_S:
            break
    if not views:
        raise CameraError(source.name, fault)
    return max(reversed(views), key=lambda view: (sum(seen.found for seen in view.reading.ring), view.tile_px > 0))


def _pictures(source: Source, grader: ViewGrader) -> Iterator[Array]:
    """The source's pictures, and then its last one for as long as the window is open."""
    last = None
    for item in source:
        if isinstance(item, Frame):
            grader.update(last := item)
        elif last is None:
            raise CameraError(source.name, item.cause)
        yield last.picture
    while last:
        grader.update(last)
        yield last.picture


def _ask(
    source: Source, grader: ViewGrader, directions: Directions, players: list[Player], say: Wording
) -> tuple[ViewQuality, list[float]]:
    hours: list[float] = []
    with closing(Window()) as window:
        for picture in _pictures(source, grader):
            view, pen = grader.view, Pen(picture.copy())
            draw_seats(
                pen, {p.hour: p.name for p in players if p.hour} or {hour: f"#{i}" for i, hour in enumerate(hours, 1)}
            )
            if view:
                draw_found(pen, view.reading, view.hidden)
                draw_directions(pen, view.reading, directions.shown(view.reading), say)
                _card(view, directions, say).draw(pen, view.reading)
            key = window.show(pen.picture)
            while view and window.clicks:
                point = window.clicks.popleft()
                if view.reading.place_at(point) is not None:
                    directions.turn(view.reading, point)
                else:
                    hour = hour_at((point[0], point[1]), view.reading.size_wh)
                    hours = [h for h in hours if h != hour] if hour in hours else [*hours, hour][:MOST_PLAYERS]
            if key == ENTER and view and not directions.to_ask(view.reading):
                return view, hours
            if key == "q":
                break
    raise RefereeError("calibration was left; nothing was saved")


def _card(view: ViewQuality, directions: Directions, say: Wording) -> Card:
    advice = [say(f"advice.{key}") for key in view.advice]
    if view.grade != "poor" and directions.to_ask(view.reading):
        return Card(say("grade.ask"), YELLOW, [say("ask_hand_side"), *advice])
    return Card(say(f"grade.{view.grade}"), _GRADE_COLOURS[view.grade], [*advice, say("keys.calibrate")])


def _named(hours: list[float], say: Wording) -> list[Player]:
    def name(number: int, hour: float) -> str:
        typed = input(say("ask_name", hour=f"{hour:g}") + " ").strip() if sys.stdin.isatty() else ""
        return typed or say("player", number=number)

    while len(hours) > 1:
        try:
            return checked([Player(name(number, hour), hour) for number, hour in enumerate(hours, 1)])
        except RefereeError as error:
            tell(str(error))
    return []
