"""Routes for phones: the code that lets them in, and the button that locks them out."""

from __future__ import annotations

import io
import sys
from dataclasses import asdict

import segno
from flask import Blueprint, Response, abort, current_app, request

from referee.calibrate.arrangements import ARRANGEMENTS
from referee.web.camera import is_playing
from referee.web.exchange import Explained, Json, given, home
from referee.web.guard import is_from_network
from referee.web.network import Network

routes = Blueprint("phone", __name__)
_SCREENS = {"camera": "#camera", "button": "#buzzer"}  # that a code may lead to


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
        "remembered": len(access.phones),
        "has_guest": access.has_guest,
        "system": sys.platform if sys.platform in ("win32", "darwin") else "linux",
        "is_playing": is_playing(),
        "is_camera": station.uses_phone,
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
        home().access.phones.forget_all()
    return state()
