"""Routes for "That was wrong": a round is packed, shown to the players, and downloaded. It is sent nowhere."""

from __future__ import annotations

import io
import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime

from flask import Blueprint, Response, abort, current_app, send_file
from flask.blueprints import BlueprintSetupState

from referee.errors import RefereeError
from referee.files.disk import MB
from referee.files.photos import from_jpeg
from referee.play.reporting import round_file
from referee.play.reporting.recorder import RoundRecorder
from referee.play.reporting.round_file import PackedRound, Said
from referee.play.session import Session
from referee.web import board
from referee.web.corrections import running_session
from referee.web.events import observe
from referee.web.exchange import Json, given, picture_response, say

routes = Blueprint("report", __name__)
_PICTURES_SHOWN, _LONGEST_NOTE = 4, 2000


@dataclass
class _Desk:
    """The round that was last asked for. The game goes on while the players look at it."""

    recorder: RoundRecorder = field(default_factory=RoundRecorder)
    key: str = ""
    packed: PackedRound | None = None
    answered: PackedRound | None = None


@routes.record_once
def _record(setup: BlueprintSetupState) -> None:
    setup.app.extensions["report"] = desk = _Desk()
    observe(setup, desk.recorder)


def _desk(key: str) -> tuple[_Desk, PackedRound]:
    desk: _Desk = current_app.extensions["report"]
    if desk.packed is None or key != desk.key:
        raise RefereeError(
            "another round has been opened since; tap “That was wrong” again",
            de="inzwischen wurde eine andere Runde geöffnet; tippe noch einmal auf „Das war falsch“",
        )
    return desk, desk.packed


@routes.post("/play/report")
def pack() -> Json:
    session, desk = running_session(), current_app.extensions["report"]
    number = given("round", int, session.view().round)
    if (packed := desk.recorder.packed(number)) is None:
        raise RefereeError("I have no pictures of that round", de="von dieser Runde habe ich keine Bilder")
    reading, shown = session.reading_of(number) if packed.facts.events else None, packed.fitted()
    desk.key, desk.packed, desk.answered = secrets.token_hex(6), packed, None
    ring = board.tappable(session.setup.box, reading)
    step = max(1, -(-len(packed.scenes) // _PICTURES_SHOWN))
    return {
        "id": desk.key,
        "round": number if packed.facts.events else None,
        "rounds": desk.recorder.numbers,
        "pictures": [f"/api/play/report/{desk.key}/{i}" for i in range(0, len(packed.scenes), step)],
        "seconds": round(sum(scene.until - scene.since for scene in shown.scenes)),
        "is_whole": shown.is_whole,
        "megabytes": max(1, round(replace(shown, sound=None).byte_count() / MB)),
        "thuds": sum(len(one.heard.thuds) for one in packed.facts.listened),
        "has_sound": packed.sound is not None,
        "players": [{"name": one.name, "animal": one.animal} for one in packed.facts.settings.players],
        "ring": ring if len(ring) == len(packed.facts.ring) else [],
        "ruled": _ruled(session, number) if packed.facts.events else say()("report.no_throw"),
    }


def _ruled(session: Session, number: int) -> str:
    if (recap := session.recap(number)) is None:
        return say()("report.secret")
    award = say()("scores", name=recap.winner) if recap.winner else say()("nobody")
    return f"{say().headline(recap.answer.verdict)} {award}"


@routes.get("/play/report/<key>/<int:index>")
def picture(key: str, index: int) -> Response:
    scenes = _desk(key)[1].scenes
    return picture_response(from_jpeg(scenes[index].picture), 480) if index < len(scenes) else abort(404)


@routes.post("/play/report/<key>")
def answer(key: str) -> Json:
    """`thief` is a place of the ring, or -1 if the trail vanished. `winner` is a name, or "" for nobody."""
    desk, packed = _desk(key)
    names, ring = packed.facts.settings.names, packed.facts.ring
    winner, place = given("winner", object), given("thief", int, len(ring))
    said = Said(
        str(winner) if winner in ("", *names) else None,
        () if place < 0 else ring[place] if place < len(ring) else None,
        tuple(name for name in names if name in given("wrongly_out", list, [])),
        given("note", str, "")[:_LONGEST_NOTE],
    )
    sound = packed.sound if given("sound", bool, False) else None
    desk.answered = replace(packed, facts=replace(packed.facts, said=said), sound=sound).fitted()
    return {"file": f"/api/play/report/{key}/file"}


@routes.get("/play/report/<key>/file")
def download(key: str) -> Response:
    packed, name = _desk(key)[0].answered or abort(404), f"{datetime.now():%Y-%m-%d_%H-%M-%S}{round_file.SUFFIX}"
    return send_file(io.BytesIO(round_file.dump(packed)), as_attachment=True, download_name=name)
