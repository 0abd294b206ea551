"""Routes for settling a dispute from one photo."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field

import numpy as np
from flask import Blueprint, Response, abort, request

from referee.arrays import Array
from referee.box.box import Box
from referee.files.photos import from_jpeg, jpeg
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import House, Unknown, Way
from referee.rules.ring import parse_way
from referee.show.overlay import draw_marks
from referee.show.pen import Pen
from referee.table.reader import read
from referee.table.reading import Reading
from referee.table.ruling import Ruling, rule, with_piece
from referee.web import confirm
from referee.web.exchange import (
    Explained,
    Json,
    choices,
    close_up,
    correction,
    dice_shown,
    given,
    home,
    meant,
    picture_response,
    say,
    tapped,
    uploaded_photo,
)

routes = Blueprint("dispute", __name__)
_MOST_KEPT = 3  # in memory only; of a disputed photo, only the pieces that a person names are written to the disk
_HOUSE_VIEW_RADII = 2.6  # shows a house with half of each neighbour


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

    def take(self, answers: confirm.Answers, box: Box) -> None:
        self.reading, self.box = confirm.with_answers(self.reading, answers), box


def _dispute(key: str) -> Dispute:
    if key not in home().disputes:
        raise Explained("photo_gone")
    dispute: Dispute = home().disputes[key]
    return dispute


@routes.post("/disputes")
def open_dispute() -> Json:
    with home().work:
        picture, box, key = uploaded_photo().pixels, home().shelf.box(request.args.get("box")), secrets.token_hex(6)
        home().disputes[key] = Dispute(jpeg(picture, 95), box, read(picture, box))
        for old in list(home().disputes)[:-_MOST_KEPT]:
            del home().disputes[old]
    return state(key)


@routes.get("/disputes/<key>")
def state(key: str) -> Json:
    dispute, words = _dispute(key), say()
    ruling, reading = dispute.ruling, dispute.reading
    verdict, slap = ruling.verdict, None if dispute.slapped is None else ruling.slap(dispute.slapped)[1]
    is_other_box = verdict.doubt and verdict.doubt.cause == "other_box"
    return {
        "id": key,
        "mood": verdict.status,
        "headline": words.headline(verdict),
        "story": [{"step": step, "text": text} for step, text in words.story(ruling.ring, ruling.roll, verdict)],
        "steps": max(0, len(verdict.steps) - 1),
        "dice": dice_shown(ruling, dispute.box),
        "unknown": [
            np.clip(seen.outline.centre / reading.size_wh, 0, 1).tolist()
            for seen in reading.ring
            if isinstance(seen.piece, Unknown)
        ],
        "house": _start_house(key, ruling),
        "question": None if is_other_box else confirm.ask(key, dispute.photo, reading, dispute.box, dispute.take),
        "slap": slap and {"correct": slap.correct, "text": words.slap(slap)},
    }


def _start_house(key: str, ruling: Ruling) -> Json | None:
    """Its picture, and where in it the hand would be for each direction."""
    ring = ruling.reading.ring
    places = [i for i, seen in enumerate(ring) if ruling.roll and seen.piece == House(ruling.roll.house)]
    if ruling.roll is None or len(places) != 1 or len(ring) < 3:
        return None
    index, colour = places[0], ruling.roll.house
    sides = {}
    for way, neighbour in (("cw", ring[(index + 1) % len(ring)]), ("ccw", ring[index - 1])):
        towards = neighbour.standing_at - ring[index].standing_at
        sides[way] = (0.5 + 0.34 * towards / (np.hypot(*towards) or 1)).tolist()
    return {
        "colour": colour,
        "picture": f"/api/disputes/{key}/places/{index}",
        "sides": sides,
        "way": ruling.ring.hands.get(colour),
        "is_asked": bool(ruling.verdict.either) or colour in _dispute(key).hands,
    }


@routes.get("/disputes/<key>/picture")
def picture(key: str) -> Response:
    dispute = _dispute(key)
    pen, step = Pen(from_jpeg(dispute.photo)), request.args.get("step", type=int)
    draw_marks(pen, dispute.ruling, say(), dispute.slapped, None if step is None else max(0, step))
    return picture_response(pen.picture, 1600)


@routes.get("/disputes/<key>/places/<int:index>")
def surroundings(key: str, index: int) -> Response:
    dispute = _dispute(key)
    if index >= len(dispute.reading.ring):
        abort(404)
    outline = dispute.reading.ring[index].outline
    wide = Outline(outline.centre, np.eye(2) * outline.radius * _HOUSE_VIEW_RADII)
    return close_up(Pyramid(from_jpeg(dispute.photo)), wide)


@routes.get("/disputes/<key>/pieces/<int:index>")
def piece_picture(key: str, index: int) -> Response:
    dispute = _dispute(key)
    pieces = (*dispute.reading.ring, *dispute.reading.dice)
    if index >= len(pieces):
        abort(404)
    response = close_up(Pyramid(from_jpeg(dispute.photo)), pieces[index].outline)
    response.headers["Cache-Control"] = "no-store"  # naming a die reorders the dice
    return response


@routes.post("/disputes/<key>/slap")
def slap(key: str) -> Json:
    _dispute(key).slapped = tapped(_dispute(key).reading.size_wh)
    return state(key)


@routes.post("/disputes/<key>/choices")
def what_else(key: str) -> Json:
    """With the piece's picture if the answer can teach it, so that the person sees what they are naming."""
    reading = _dispute(key).reading
    seen, picture = meant(reading), None
    if seen and seen.found:
        index = next(i for i, other in enumerate((*reading.ring, *reading.dice)) if other is seen)
        picture = f"/api/disputes/{key}/pieces/{index}"
    box, photo = _dispute(key).box, from_jpeg(_dispute(key).photo)
    return {"choices": confirm.offered(choices(box, reading), photo, seen, box), "picture": picture}


@routes.post("/disputes/<key>/correct")
def correct(key: str) -> Json:
    dispute = _dispute(key)
    seen, (label, point) = meant(dispute.reading), correction(dispute.box, dispute.reading)
    if seen and given("remember", bool, False):
        dispute.box, _ = confirm.learn(from_jpeg(dispute.photo), [(seen, label)], dispute.box)
    if seen and point is None and not given("die", str, ""):  # a die that was tapped in the picture
        dispute.reading = confirm.with_answers(dispute.reading, [(seen, label)])
    else:
        dispute.reading = with_piece(dispute.reading, label, point)
    return state(key)


@routes.post("/disputes/<key>/way")
def way(key: str) -> Json:
    if roll := _dispute(key).ruling.roll:
        _dispute(key).hands[roll.house] = parse_way(given("way", str))
    return state(key)
