"""A misread photo packed with all that is needed to read it again."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from referee.assets import versions
from referee.box.box import Box
from referee.box.store import box_files, unpack_box, zip_reader, zipped
from referee.checking import Checked
from referee.errors import RefereeError
from referee.files import photos
from referee.files.disk import MB, read_bytes
from referee.rules.options import parse_hands, parse_point
from referee.rules.pieces import Way
from referee.rules.ring import Roll
from referee.rules.words import meaning
from referee.table.reader import read
from referee.table.ruling import rule

FORMAT, VERSION = "referee-report", 1
_PICTURE, _SUMMARY = "picture.png", "report.json"


@dataclass(frozen=True)
class Replay:
    checked: Checked
    expected: str | None
    passes: bool  # it gives the expected answer, or the recorded one if none was named


def pack_report(
    checked: Checked, box: Box, hands: Mapping[str, Way], roll: Roll | None, expected: str | None, note: str
) -> bytes:
    """Only the pixels are packed, so that a photo's place and time stay private."""
    if expected is not None:
        _meets(checked, expected)
    summary = {
        "format": FORMAT,
        "version": VERSION,
        "note": note,
        "expected": expected,
        "hands": dict(hands),
        "roll": roll and str(roll),
        "scale": checked.photo.scale,
        "versions": versions(),
        "read": checked.as_json("en"),
    }
    picture = cv2.imencode(".png", checked.photo.pixels)[1].tobytes()
    return zipped({_SUMMARY: json.dumps(summary, indent=1).encode(), _PICTURE: picture} | box_files(box))


def replay_report(path: Path) -> Replay:
    content = read_bytes(path, photos.MOST_BYTES)
    member, box = zip_reader(content, str(path)), unpack_box(content, str(path))
    pixels = photos.decode_photo(member(_PICTURE, photos.MOST_BYTES), f"{path}/{_PICTURE}").pixels
    try:
        summary = json.loads(member(_SUMMARY, MB))
        if summary["format"] != FORMAT or summary["version"] > VERSION:
            raise RefereeError(
                f"{path}: this report needs a newer referee",
                de=f"{path}: dieser Bericht braucht einen neueren Schiedsrichter",
            )
        hands = parse_hands(",".join(f"{house}={way}" for house, way in summary["hands"].items()), ())
        roll = Roll.parse(summary["roll"]) if summary["roll"] else None
        photo, before = photos.Photo(pixels, max(1.0, float(summary["scale"]))), summary["read"]
        recorded = (
            ",".join(map(str, before["ring"][before["thief"]]["at"]))
            if before["status"] == "thief"
            else before["status"]
        )
        wanted = str(summary["expected"] or recorded)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise RefereeError(f"{path}: {_SUMMARY} is damaged", de=f"{path}: {_SUMMARY} ist beschädigt") from None
    checked = Checked(photo, rule(read(pixels, box), box, hands, roll))
    return Replay(checked, summary["expected"], _meets(checked, wanted))


def _meets(checked: Checked, expected: str) -> bool:
    if meaning(expected) in ("vanished", "unsure"):
        return checked.verdict.status == meaning(expected)
    return checked.ruling.slap(np.array(parse_point(expected)) / checked.photo.scale)[1].correct is True
