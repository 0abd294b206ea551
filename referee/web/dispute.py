"""Routes for settling a dispute from one photo."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from flask import Blueprint, Response, abort, request

from referee.box.box import Box
from referee.errors import RefereeError
from referee.files.photos import from_jpeg
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid
from referee.rules.interview import Question
from referee.show.overlay import draw_marks
from referee.show.pen import Pen
from referee.table.reading import Reading
from referee.table.ruling import with_piece
from referee.web import confirm
from referee.web.disputed import Dispute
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
_MOST_BOXES_TRIED = 4
_WIDE_RADII, _NEAR_RADII = 2.6, 1.45  # a house with half of each neighbour, and a tile however it is turned
_MOST_DICE_SHOWN = 4
_ENLARGED_PX = 360


def _dispute(key: str) -> Dispute:
    if key not in home().disputes:
        raise Explained("photo_gone")
    dispute: Dispute = home().disputes[key]
    return dispute


def _taught(dispute: Dispute) -> Box:
    if dispute.box is None:
        abort(400)
    return dispute.box


def _boxes() -> Iterator[Box]:
    """The one that the request names, or else those on the shelf, beginning with the one in use."""
    shelf, named = home().shelf, request.args.get("box")
    yield shelf.box(named)
    for box_id in () if named else shelf.taught_ids()[1:_MOST_BOXES_TRIED]:
        with suppress(RefereeError):  # it is damaged, which My boxes tells
            yield shelf.box(box_id)


@routes.post("/disputes")
def open_dispute() -> Json:
    with home().work:
        key = secrets.token_hex(6)
        home().disputes[key] = Dispute.of(uploaded_photo().pixels, _boxes())
        for old in list(home().disputes)[:-_MOST_KEPT]:
            del home().disputes[old]
    return state(key)


@routes.get("/disputes/<key>")
def state(key: str) -> Json:
    dispute, words = _dispute(key), say()
    (ruling, asked), box, reading = dispute.outcome(), dispute.box, dispute.reading
    verdict = ruling.verdict
    slap = None if dispute.slapped is None or verdict.doubt else ruling.slap(dispute.slapped)[1]
    story = [] if verdict.doubt else words.story(ruling.ring, ruling.roll, verdict)
    return {
        "id": key,
        "is_taught": box is not None,
        "mood": verdict.status,
        "headline": words.headline(verdict),
        "doubt": verdict.doubt and verdict.doubt.cause,
        "story": [{"step": step, "text": text} for step, text in story],
        "steps": max(0, len(verdict.steps) - 1),
        "area": dispute.area.tolist(),
        "dice": dice_shown(ruling, box) if box else [],
        "asked": asked and _shown(key, reading, asked),
        "answers": len(dispute.answers),
        "can_take_back": bool(dispute.answers) or dispute.doubts_prints,
        "can_turn": bool(reading.hands and ruling.roll) and not dispute.doubts_prints,
        "unread": box and confirm.ask(key, dispute.photo, reading, box, partial(_named, dispute)),
        "slap": slap and {"correct": slap.correct, "text": words.slap(slap)},
    }


def _named(dispute: Dispute, answers: confirm.Answers, box: Box) -> None:
    if dispute.box:
        dispute.reading, dispute.box = confirm.with_answers(dispute.reading, answers), box


def _shown(key: str, reading: Reading, asked: Question) -> Json:
    """A question with its pictures: of the piece or the dice that it is about, and of the options that are places."""
    ring, pieces = reading.ring, f"/api/disputes/{key}/pieces"
    options: list[Json] = [{"value": value} for value in asked.options]
    pictures = [
        f"{pieces}/{len(ring) + i}" for i, die in enumerate(reading.dice[:_MOST_DICE_SHOWN]) if min(die.at) >= 0
    ]
    for option in options:
        if asked.topic in ("start", "house", "exit"):
            option["picture"] = f"{pieces}/{option['value'].split()[0]}"
        elif asked.topic == "side" and asked.place is not None:
            neighbour = ring[(asked.place + (1 if option["value"] == "cw" else -1)) % len(ring)]
            towards = neighbour.standing_at - ring[asked.place].standing_at
            option["picture"] = f"{pieces}/{asked.place}?wide"
            option["pin"] = (0.5 + 0.34 * towards / (np.hypot(*towards) or 1)).tolist()
    if asked.place is not None:
        pictures = [] if asked.topic in ("side", "exit") else [f"{pieces}/{asked.place}"]
    return {
        "topic": asked.topic,
        "place": asked.place,
        "gem": asked.gem,
        "detail": asked.detail,
        "is_gap": asked.place is not None and not ring[asked.place].found,
        "pictures": pictures,
        "options": options,
    }


@routes.post("/disputes/<key>/answer")
def answer(key: str) -> Json:
    """`answers` is how many the page knew of, so that a repeated tap does not answer the next question too."""
    dispute, value = _dispute(key), given("value", str)
    with home().work:
        asked = dispute.outcome()[1]
        if asked and given("answers", int) == len(dispute.answers) and value in asked.options:
            dispute.answers[asked] = value
    return state(key)


@routes.post("/disputes/<key>/take-back")
def take_back(key: str) -> Json:
    with home().work:
        _dispute(key).take_back()
    return state(key)


@routes.post("/disputes/<key>/turn")
def turn(key: str) -> Json:
    _dispute(key).doubts_prints = True
    return state(key)


@routes.post("/disputes/<key>/untaught")
def untaught(key: str) -> Json:
    with home().work:
        _dispute(key).forget_box()
    return state(key)


@routes.get("/disputes/<key>/picture")
def picture(key: str) -> Response:
    """Cut to the ring, which leaves a phone more room for it."""
    dispute = _dispute(key)
    pen, step = Pen(from_jpeg(dispute.photo)), request.args.get("step", type=int)
    draw_marks(pen, dispute.outcome()[0], say(), dispute.slapped, None if step is None else max(0, step))
    (left, top), (right, bottom) = np.round(dispute.area * dispute.reading.size_wh).astype(int)
    return picture_response(pen.picture[top:bottom, left:right], 1400)


@routes.get("/disputes/<key>/pieces/<int:index>")
def piece_picture(key: str, index: int) -> Response:
    dispute = _dispute(key)
    pieces = (*dispute.reading.ring, *dispute.reading.dice)
    if index >= len(pieces):
        abort(404)
    image, outline = Pyramid(from_jpeg(dispute.photo)), pieces[index].outline
    if index >= len(dispute.reading.ring):
        response = close_up(image, replace(outline, axes=outline.axes * 1.15))
        response.headers["Cache-Control"] = "no-store"  # naming a die reorders the dice
        return response
    around = Outline(
        outline.centre, np.eye(2) * outline.radius * (_WIDE_RADII if "wide" in request.args else _NEAR_RADII)
    )
    return picture_response(image.patch(around.matrix, _ENLARGED_PX))


@routes.post("/disputes/<key>/slap")
def slap(key: str) -> Json:
    _dispute(key).slapped = tapped(_dispute(key).reading.size_wh)
    return state(key)


@routes.post("/disputes/<key>/choices")
def what_else(key: str) -> Json:
    """With the piece's picture, so that the person sees what they are naming."""
    dispute = _dispute(key)
    box, reading, picture = _taught(dispute), dispute.reading, None
    if (seen := meant(reading)) and seen.found:
        index = next(i for i, other in enumerate((*reading.ring, *reading.dice)) if other is seen)
        picture = f"/api/disputes/{key}/pieces/{index}"
    return {"choices": confirm.offered(choices(box, reading), from_jpeg(dispute.photo), seen, box), "picture": picture}


@routes.post("/disputes/<key>/correct")
def correct(key: str) -> Json:
    dispute = _dispute(key)
    seen, (label, point) = meant(dispute.reading), correction(_taught(dispute), dispute.reading)
    if seen and given("remember", bool, False):
        dispute.box, _ = confirm.learn(from_jpeg(dispute.photo), [(seen, label)], _taught(dispute))
    if seen and point is None and not given("die", str, ""):  # a die that was tapped in the picture
        dispute.reading = confirm.with_answers(dispute.reading, [(seen, label)])
    else:
        dispute.reading = with_piece(dispute.reading, label, point)
    return state(key)
