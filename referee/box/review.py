"""What may be wrong with a taught box, and a sheet on which to check it by eye."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from referee.arrays import Array
from referee.box.box import Box, TaughtPiece
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid, unit_from_pixels, warped
from referee.imaging.sharpness import is_blurred
from referee.rules.pieces import (
    FEATURES,
    PRINTS,
    Face,
    FeatureFace,
    GemFace,
    House,
    Piece,
    StartFace,
    Switch,
    Tile,
    as_label,
)
from referee.rules.ring import HOUSES
from referee.vision.detect.find import Detection
from referee.vision.naming.gallery import Gallery, Label
from referee.vision.naming.houses import paint_distance
from referee.vision.naming.identify import Identification, Limits

_FULL_BOX = {"thief": 36, "switch": 3, "subway": 3}
_ALIKE_TILES, _ALIKE_FACES = Limits(overall=0.2, local=0.035, drift=0.3), Limits(overall=0.14, local=0.06, drift=0.3)
_CELL_PX, _CAPTION_PX = 170, 62


@dataclass(frozen=True)
class Remark:
    """`cause` is a key of the wording. `pieces` index the box; `missing` is a label it should have."""

    cause: str
    pieces: tuple[int, ...] = ()
    missing: Piece | None = None
    count: int = 0


def picture_remarks(pyramid: Pyramid, sighting: Detection) -> list[str]:
    """What is wrong with one piece's photo."""
    outline, causes = sighting.outline, []
    inner = outline.centre + 0.92 * (outline.polygon() - outline.centre)
    if inner.min() < 0 or np.any(inner > pyramid.size_wh):
        causes.append("cut_off")
    elif sum(sighting.chances.values()) < 0.5 or sighting.crispness < 0.85:
        causes.append("no_outline")
    elif (
        warped(sighting.covered, np.linalg.solve(sighting.to_picture, outline.matrix @ unit_from_pixels(16)), 16).mean()
        > 0.08
    ):
        causes.append("covered")
    if outline.side < (20 if sighting.kind == "die" else 44):
        causes.append("small")
    elif sighting.kind != "house" and is_blurred(
        pyramid.patch(outline.surroundings(1.2), 48 if sighting.kind == "die" else 112)
    ):
        causes.append("blurred")
    return causes


def review(box: Box) -> list[Remark]:
    return _missing(box) + _look_alikes(box)


def _missing(box: Box) -> list[Remark]:
    counts = Counter(piece.label.kind for piece in box.pieces)
    remarks = [Remark(f"few_{kind}", count=counts[kind]) for kind, full in _FULL_BOX.items() if counts[kind] < full]
    if len(box.house_colours) < HOUSES:
        remarks.append(Remark("few_house", count=len(box.house_colours)))
    houses = sorted(box.house_colours)
    expected: list[Piece] = [*map(House, houses), *(StartFace(house, name) for house in houses for name in PRINTS)]
    expected += [*map(GemFace, sorted(box.gem_colours)), *map(FeatureFace, FEATURES)]
    if not counts["die"]:
        expected = [label for label in expected if not isinstance(label, Face)]
        remarks.append(Remark("no_dice"))
    remarks += [Remark("missing", missing=label) for label in expected if label not in box.labels]
    if counts["house"] and {exemplar.label for exemplar in box.knowledge.prints.exemplars} != set(PRINTS):
        remarks.append(Remark("no_prints"))
    for i, piece in enumerate(box.pieces):
        if isinstance(piece.label, Switch) and piece.label.to is None and len(box.gem_colours) != 2:
            remarks.append(Remark("switch_to", (i,)))
    return remarks


def _look_alikes(box: Box) -> list[Remark]:
    pairs = set()
    for kind, gallery, limits in ((Tile, box.knowledge.tiles, _ALIKE_TILES), (Face, box.knowledge.dice, _ALIKE_FACES)):
        members = [i for i, piece in enumerate(box.pieces) if isinstance(piece.label, kind)]
        for i in members:
            if (
                twin := twin_in(
                    gallery.without(box.pieces[i].label), box.pieces[i].pyramid(), box.pieces[i].outline, limits
                )
            ) is not None:
                pairs.add((min(i, members[twin]), max(i, members[twin])))
    houses = {piece.label: (i, piece.paint) for i, piece in enumerate(box.pieces) if piece.paint is not None}
    for (i, one), (j, other) in combinations(houses.values(), 2):
        if paint_distance(one, other) < 0.07:
            pairs.add((min(i, j), max(i, j)))
    return [Remark("alike", pair) for pair in sorted(pairs)]


def twin_in(gallery: Gallery[Label], pyramid: Pyramid, outline: Outline, limits: Limits) -> int | None:
    """The exemplar that looks the same as this piece, if any."""
    if not gallery.exemplars:
        return None
    attempt = Identification(gallery, pyramid, outline.matrix, 48)
    light = attempt.light
    return attempt.name(np.full(3, 1.0 if light is None else light.mean()), limits).exemplar


def contact_sheet(box: Box, remarks: list[Remark]) -> Array:
    """Every piece, numbered from 1, with its outline and label; "!" marks those with a remark."""
    flagged = {i for remark in remarks for i in remark.pieces}
    columns = max(10, int(len(box.pieces) ** 0.5))
    rows = -(-len(box.pieces) // columns)
    sheet = np.full((rows * (_CELL_PX + _CAPTION_PX), columns * _CELL_PX, 3), 255, np.uint8)
    for i, piece in enumerate(box.pieces):
        left, top = i % columns * _CELL_PX + 4, i // columns * (_CELL_PX + _CAPTION_PX) + 4
        sheet[top : top + _CELL_PX - 8, left : left + _CELL_PX - 8] = _outlined(piece, _CELL_PX - 8)
        words = [" + ".join(v) if isinstance(v, list) else str(v) for v in as_label(piece.label).values()]
        lines = [f"{'! ' * (i in flagged)}{i + 1} {words[0]}", *words[1:2], " ".join(words[2:])]
        for row, line in enumerate(lines):
            origin, ink = (left, top + _CELL_PX + 8 + 19 * row), (0, 0, 200 if i in flagged else 0)
            cv2.putText(sheet, line[:30], origin, ink, cv2.FontFace("sans"), 15 if len(line) < 19 else 11)
    return sheet


def _outlined(piece: TaughtPiece, side_px: int) -> Array:
    frame = piece.outline.surroundings(1.5)
    cell, to_cell = piece.pyramid().patch(frame, side_px), np.linalg.inv(frame @ unit_from_pixels(side_px))
    for outline in (piece.outline, *(outline for _, outline in piece.prints)):
        cv2.polylines(
            cell, [np.round(outline.moved(to_cell).polygon()).astype(np.int32)], True, (0, 255, 0), 1, cv2.LINE_AA
        )
    if piece.hand_way is not None:
        x, y = side_px * (0.5 + 0.45 * piece.hand_way)
        cv2.arrowedLine(cell, (side_px // 2, side_px // 2), (int(x), int(y)), (255, 255, 255), 2, cv2.LINE_AA)
    return cell
