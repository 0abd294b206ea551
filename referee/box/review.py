"""What may be wrong with a taught box, and a sheet on which to check it by eye."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from referee.arrays import Array
from referee.box.box import Box, TaughtPiece
from referee.box.likeness import twin_in
from referee.imaging.pyramid import Pyramid, unit_from_pixels
from referee.imaging.sharpness import is_blurred
from referee.rules.pieces import (
    Face,
    House,
    Piece,
    Switch,
    Tile,
    as_label,
)
from referee.rules.ring import HOUSES
from referee.vision.detect.detection import POSSIBLE, Detection
from referee.vision.form import Form
from referee.vision.naming.gallery import Exemplar, Gallery
from referee.vision.naming.houses import paint_distance

_SMALLEST_DIE_PX, _SMALLEST_TILE_PX = 20, 44  # sides below which a gem or a finger is lost
_MOST_COVERED = 0.08  # of a piece
_ALIKE_PAINT = 0.07  # in `paint_distance`
_CELL_PX, _CAPTION_PX = 170, 62


@dataclass(frozen=True)
class Remark:
    """`cause` is a key of the wording. `pieces` index the box; `missing` is a label it should have."""

    cause: str
    pieces: tuple[int, ...] = ()
    missing: Piece | None = None
    count: int = 0


def picture_remarks(image: Pyramid, piece: Detection) -> list[str]:
    """What is wrong with one piece's photo."""
    outline, is_die = piece.outline, piece.form == Form.DIE
    causes = [cause] if (cause := _flaw(image, piece)) else []
    if outline.side < (_SMALLEST_DIE_PX if is_die else _SMALLEST_TILE_PX):
        causes.append("small")
    elif piece.form != Form.HOUSE and is_blurred(image.patch(outline.surroundings(1.2), 48 if is_die else 112)):
        causes.append("blurred")
    return causes


def is_whole(image: Pyramid, piece: Detection) -> bool:
    """Crisp or not: a hand on a tile smears its outline too."""
    return _flaw(image, piece) != "cut_off" and not _is_covered(piece) and piece.confidence > POSSIBLE


def _is_covered(piece: Detection) -> bool:
    return piece.share_of_face(piece.covered) > _MOST_COVERED


def _flaw(image: Pyramid, piece: Detection) -> str | None:
    outline = piece.outline
    inner = outline.centre + 0.92 * (outline.polygon() - outline.centre)
    if inner.min() < 0 or np.any(inner > image.size_wh):
        return "cut_off"
    if _is_covered(piece) and piece.is_crisp:
        return "covered"
    return "no_outline" if piece.confidence < POSSIBLE or not piece.is_crisp else None


def review(box: Box) -> list[Remark]:
    return _missing(box) + _look_alikes(box)


def _missing(box: Box) -> list[Remark]:
    remarks = [Remark(f"few_{kind}", count=count) for kind, count in box.short_of_tiles.items()]
    if len(box.house_colours) < HOUSES:
        remarks.append(Remark("few_house", count=len(box.house_colours)))
    expected: list[Piece] = [*map(House, sorted(box.house_colours)), *box.faces]
    kinds = {label.kind for label in box.labels}
    if "die" not in kinds:
        expected = [label for label in expected if not isinstance(label, Face)]
        remarks.append(Remark("no_dice"))
    remarks += [Remark("missing", missing=label) for label in expected if label not in box.labels]
    if "house" in kinds and not box.knowledge.prints.is_complete:
        remarks.append(Remark("no_prints"))
    for i, piece in enumerate(box.pieces):
        if isinstance(piece.label, Switch) and piece.label.to is None and len(box.gem_colours) != 2:
            remarks.append(Remark("switch_to", (i,)))
    return remarks


def _look_alikes(box: Box) -> list[Remark]:
    pairs = set()
    taught = {i: piece for i, piece in enumerate(box.pieces) if not piece.added}
    for kind in (Tile, Face):
        images = {i: piece.pyramid() for i, piece in taught.items() if isinstance(piece.label, kind)}
        gallery = Gallery([Exemplar.cut(i, image, taught[i].outline) for i, image in images.items()], kind is Face)
        for i, image in images.items():
            others = gallery.only([j for j in images if taught[j].label != taught[i].label])
            if (twin := twin_in(others, image, taught[i].outline)) is not None:
                pairs.add((min(i, twin), max(i, twin)))
    houses = {piece.label: (i, piece.paint) for i, piece in taught.items() if piece.paint is not None}
    for (i, one), (j, other) in combinations(houses.values(), 2):
        if paint_distance(one, other) < _ALIKE_PAINT:
            pairs.add((min(i, j), max(i, j)))
    return [Remark("alike", pair) for pair in sorted(pairs)]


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
