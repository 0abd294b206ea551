"""Routes for phones: the code that lets them in, and one of them as the camera."""

from __future__ import annotations

import io
from dataclasses import asdict

import segno
from flask import Blueprint, Response, abort, current_app, request

from referee.calibrate.arrangements import ARRANGEMENTS
from referee.errors import RefereeError
from referee.sources.phone import MOST_BATCH_BYTES, unpacked
from referee.web.exchange import Explained, Json, given, home, say
from referee.web.guard import is_from_network
from referee.web.network import Network

routes = Blueprint("phone", __name__)
_SCREENS = {"camera": "#camera"}  # that a code may lead to


def network() -> Network:
    opened: Network = current_app.extensions["network"]
    return opened


@routes.get("/phone")
def state() -> Json:
    access, station = home().access, home().station
    return {
        "lan": access.phone_token is not None,
        "urls": [access.phone_url(host) for host in access.lan_hosts],
        "local_url": access.phone_url() if access.phone_token else None,
        "is_phone": is_from_network(),
        "streaming": station.uses_phone and station.phone.is_streaming,
        "arrangements": [asdict(arrangement) for arrangement in ARRANGEMENTS],
    }


@routes.get("/phone/<int:index>.svg")
def qr_code(index: int) -> Response:
    urls = state()["urls"]
    if index >= len(urls):
        abort(404)
    drawing, screen = io.BytesIO(), _SCREENS.get(request.args.get("for", ""), "")
    segno.make(urls[index] + screen).save(drawing, kind="svg", scale=8, light="white")
    return Response(drawing.getvalue(), mimetype="image/svg+xml")


@routes.post("/phone/network")
def switch_network() -> Json:
    if is_from_network():
        raise Explained("only_at_computer")
    if given("open", bool):
        network().open(current_app.wsgi_app)
    else:
        network().close()
        home().station.leave_phone()
    return state()


@routes.post("/camera/claim")
def claim() -> Json:
    """With `force`, this phone takes over from another one that is streaming."""
    station = home().station
    is_camera = station.phone.claim(given("stream", str), given("force", bool, False))
    if is_camera:
        station.use_phone()
    return {"is_camera": is_camera}


@routes.post("/camera/pause")
def pause() -> Json:
    home().station.phone.pause(given("stream", str))
    return {}


@routes.post("/camera/frames")
def frames() -> Json:
    """The answer tells the phone how much to send."""
    request.max_content_length = MOST_BATCH_BYTES
    station, stream = home().station, request.args.get("stream", "")
    width, height = (request.args.get(side, 0, int) for side in ("width", "height"))
    if not request.content_length:
        raise RefereeError("the request holds no frames")
    is_camera = station.phone.offer(stream, unpacked(request.get_data(cache=False), (width, height)))
    source = station.phone.source
    need = "none" if source is None else "few" if source.is_idle else "all"
    return {"is_camera": is_camera, "need": need, "backlog_s": station.phone.backlog_s}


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
