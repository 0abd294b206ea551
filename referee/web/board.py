"""A ring that the page lays out itself from the box's pictures: for explanations, the lesson and practice."""

from __future__ import annotations

import math
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from flask import Blueprint, Response, abort

from referee.box.box import Box, TaughtPiece
from referee.rules.pieces import House, Piece, StartFace, Unknown
from referee.rules.ring import Ring
from referee.show.walk import Beat
from referee.table.reading import Reading
from referee.web.exchange import Json, home, picture_address, picture_response, say

routes = Blueprint("board", __name__)
_FACE_PX = 240
_MOST_GAIN = 1.4  # a dark piece is to stay dark
_PAINTED_SHARE = 0.4  # of a house's picture; the rest is prints, shadow and table
_paints: WeakKeyDictionary[TaughtPiece, str] = WeakKeyDictionary()


def piece(box: Box, label: Piece | Unknown) -> Json:
    """With no picture if the box lacks the piece. A house is drawn by the page, in the colour of its paint."""
    taught = None if isinstance(label, Unknown) else box.piece(label)
    told: Json = {"kind": label.kind, "words": say().piece(label), "picture": None}
    if isinstance(label, House):
        told["paint"] = taught and _paint(taught)
    if isinstance(label, StartFace):
        told["print"] = label.print
    return told | {"picture": f"{picture_address(taught)}/face"} if taught else told


def _paint(house: TaughtPiece) -> str:
    """Colour names are free text, so the colour comes from the picture."""
    if house not in _paints:
        pixels = house.pyramid().patch(house.outline.matrix, 24).reshape(-1, 3).astype(int)
        vivid = pixels[np.argsort(-np.ptp(pixels, axis=1))[: round(_PAINTED_SHARE * len(pixels))]]
        _paints[house] = "#" + bytes(np.median(vivid, axis=0)[::-1].astype(np.uint8)).hex()
    return _paints[house]


@routes.get("/pictures/<key>/face")
def face(key: str) -> Response:
    """The piece alone, squared up, and as bright as it looks on the table rather than in a photo."""
    if (taught := home().pictures.get(key)) is None:
        abort(404)
    patch = taught.pyramid().patch(taught.outline.matrix, _FACE_PX)
    gain = min(_MOST_GAIN, 255 / max(1.0, float(np.percentile(patch, 99))))
    response = picture_response(cv2.convertScaleAbs(patch, alpha=gain))
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response


def laid_out(box: Box, ring: Ring, reading: Reading | None = None) -> Json:
    """`turn` is how far round from the top the first place lies, so that the ring lies as it did in the picture."""
    turn = 0.0
    if reading and reading.ring:
        centres = np.array([seen.outline.centre for seen in reading.ring])
        x, y = centres[0] - centres.mean(0)
        turn = round(math.atan2(x, -y) / math.tau % 1, 3)
    hands = ({"hand": ring.hands.get(p.colour)} if isinstance(p, House) else {} for p in ring.places)
    return {"places": [piece(box, p) | hand for p, hand in zip(ring.places, hands, strict=True)], "turn": turn}


def told(box: Box, beats: Sequence[Beat]) -> list[Json]:
    return [
        {
            "act": beat.act,
            "place": beat.place,
            "words": beat.words,
            "player": beat.player,
            "checks": [piece(box, sought) | {"has": has} for sought, has in beat.checks],
        }
        for beat in beats
    ]


def tappable(box: Box, reading: Reading | None) -> list[Json]:
    if reading is None:
        return []
    return [
        piece(box, seen.piece) | {"at": np.clip(seen.outline.centre / reading.size_wh, 0, 1).tolist()}
        for seen in reading.ring
    ]
