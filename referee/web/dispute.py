"""Routes for settling a dispute from one photo."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field

from flask import Blueprint, Response, request

from referee.arrays import Array
from referee.box.box import Box
from referee.files.photos import from_jpeg, jpeg
from referee.rules.pieces import Way
from referee.rules.ring import parse_way
from referee.show.overlay import draw_marks
from referee.show.pen import Pen
from referee.table.reader import read
from referee.table.reading import Reading
from referee.table.ruling import Ruling, rule, with_piece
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
    uploaded_photo,
)

routes = Blueprint("dispute", __name__)
_MOST_KEPT = 3  # in memory only; a disputed photo is never written to the disk


@dataclass
class Dispute:
    photo: bytes  # as JPEG, a twentieth of its pixels
    box: Box
    reading: Reading
    hands: dict[str, Way] = field(default_factory=dict)
    slapped: Array | None = None

    @property
    def ruling(self) -> Ruling:
        return rule(self.reading, self.box, self.hands)


def _dispute(key: str) -> Dispute:
    if key not in home().disputes:
        raise Explained("photo_gone")
    dispute: Dispute = home().disputes[key]
    return dispute


@routes.post("/disputes")
def open_dispute() -> Json:
    with home().work:
        picture, box, key = uploaded_photo().pixels, home().shelf.box(), secrets.token_hex(6)
        home().disputes[key] = Dispute(jpeg(picture), box, read(picture, box))
        for old in list(home().disputes)[:-_MOST_KEPT]:
            del home().disputes[old]
    return state(key)


@routes.get("/disputes/<key>")
def state(key: str) -> Json:
    dispute, words = _dispute(key), say()
    ruling = dispute.ruling
    verdict, slap = ruling.verdict, None if dispute.slapped is None else ruling.slap(dispute.slapped)[1]
    return {
        "id": key,
        "mood": verdict.status,
        "headline": words.headline(verdict),
        "story": [{"step": step, "text": text} for step, text in words.story(ruling.ring, ruling.roll, verdict)],
        "steps": max(0, len(verdict.steps) - 1),
        "dice": dice_shown(ruling, dispute.box),
        "asks_way": ruling.roll.house
        if ruling.roll and (verdict.either or ruling.roll.house in dispute.hands)
        else None,
        "slap": slap and {"correct": slap.correct, "text": words.slap(slap)},
    }


@routes.get("/disputes/<key>/picture")
def picture(key: str) -> Response:
    dispute = _dispute(key)
    pen, step = Pen(from_jpeg(dispute.photo)), request.args.get("step", type=int)
    draw_marks(pen, dispute.ruling, say(), dispute.slapped, None if step is None else max(0, step))
    return picture_response(pen.picture, 1600)


@routes.post("/disputes/<key>/slap")
def slap(key: str) -> Json:
    _dispute(key).slapped = tapped(_dispute(key).reading.size_wh)
    return state(key)


@routes.post("/disputes/<key>/choices")
def what_else(key: str) -> Json:
    return {"choices": choices(_dispute(key).box, _dispute(key).reading)}


@routes.post("/disputes/<key>/correct")
def correct(key: str) -> Json:
    dispute = _dispute(key)
    dispute.reading = with_piece(dispute.reading, *correction(dispute.box, dispute.reading))
    return state(key)


@routes.post("/disputes/<key>/way")
def way(key: str) -> Json:
    if roll := _dispute(key).ruling.roll:
        _dispute(key).hands[roll.house] = parse_way(given("way", str))
    return state(key)
