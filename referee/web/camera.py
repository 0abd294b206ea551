"""Routes for a phone as the camera."""

from __future__ import annotations

from flask import Blueprint, request

from referee.errors import RefereeError
from referee.sources.phone import MOST_BATCH_BYTES, unpacked
from referee.web.exchange import Json, given, home, say

routes = Blueprint("camera", __name__)


def is_playing() -> bool:
    station = home().station
    return bool((session := station.session) and not station.is_demo and session.view().winners is None)


def _must_ask(stream: str) -> bool:
    """Whether this phone would take a game away from its camera. A phone that is only locked is still that camera."""
    station = home().station
    has_other = not station.phone.is_from(stream) if station.uses_phone else station.fault is None
    return has_other and is_playing()


@routes.get("/camera")
def state() -> Json:
    return {"asks": _must_ask(request.args.get("stream", ""))}


@routes.post("/camera/claim")
def claim() -> Json:
    """Only with `force` does this phone take over from another one that is streaming, or from a game's camera."""
    station, stream, by_force = home().station, given("stream", str), given("force", bool, False)
    if (must_ask := _must_ask(stream)) and not by_force:
        return {"is_camera": False, "asks": True}
    stands_in = must_ask and not station.uses_phone
    if is_camera := station.phone.claim(stream, by_force):
        station.use_phone()
    return {"is_camera": is_camera} | ({"stands_in": True} if stands_in else {})


@routes.post("/camera/pause")
def pause() -> Json:
    home().station.phone.pause(given("stream", str))
    return {}


@routes.post("/camera/release")
def release() -> Json:
    """Back to the computer's camera. A request that names a stream releases only that one."""
    station, stream = home().station, given("stream", str, "")
    if not stream or station.phone.is_from(stream):
        station.leave_phone()
    return {}


@routes.post("/camera/frames")
def frames() -> Json:
    """The answer tells the phone how much to send."""
    request.max_content_length = MOST_BATCH_BYTES
    link, stream = home().station.phone, request.args.get("stream", "")
    width, height, most_px = (request.args.get(name, 0, int) for name in ("width", "height", "most"))
    if not request.content_length:
        raise RefereeError("the request holds no frames")
    is_camera = link.offer(stream, unpacked(request.get_data(cache=False), (width, height)), most_px)
    need = "none" if (source := link.source) is None else "few" if source.is_idle else "all"
    return {"is_camera": is_camera, "need": need, "backlog_s": link.backlog_s, "longest": link.longest_px}


@routes.get("/camera/view")
def view() -> Json:
    """The grade for the phone's own screen. It disturbs no game, no demo and no other screen's grading."""
    station, words = home().station, say()
    if station.session:
        return {"grade": "good", "headline": words("camera.filming"), "advice": []}
    grader = station.grader
    graded = station.survey(home().shelf.box(), grader.box_is_theirs if grader else False).view
    if station.fault or graded is None:
        headline = words(f"camera.{station.fault}") if station.fault else None
        return {"grade": "fault" if station.fault else "wait", "headline": headline, "advice": []}
    advice = [words(f"advice.{key}") for key in graded.advice]
    return {"grade": graded.grade, "headline": words(f"grade.{graded.grade}"), "advice": advice}
