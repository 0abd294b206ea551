"""From photos and rough clicks to a box."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from referee.box.additions import additions, with_additions
from referee.box.box import Box, TaughtPiece
from referee.box.cutout import Cutout
from referee.box.labels import LabelledPhoto, load_labels
from referee.box.locate import locate
from referee.box.review import Remark, contact_sheet, picture_remarks, review
from referee.box.store import SHEET, load_box, replace_box, require_room_for_box, save_box
from referee.files.memory import within_memory
from referee.files.photos import load_photo, save_picture
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import form_of


@dataclass(frozen=True)
class Lesson:
    box: Box
    remarks: list[Remark]


def learn(labels: str | Path, box: str | Path, progress: Callable[[int, int], None] | None = None) -> Lesson:
    """Teach the box that a labels file describes, and store it. Nothing is written if anything fails."""
    photos, folder = load_labels(Path(labels)), Path(box)
    require_room_for_box(folder)
    pieces, remarks = _teach_photos(photos, progress)
    taught = Box(tuple(pieces))
    remarks += review(taught)
    save_box(taught, folder)
    save_picture(folder / SHEET, contact_sheet(taught, remarks))
    return Lesson(taught, remarks)


def add_labelled(labels: Path, box: Path | None, progress: Callable[[int, int], None] | None = None) -> Lesson:
    """Add a labels file's pieces to a stored box, or to the kit's. The lesson holds the pieces that were kept."""
    stored = load_box(box)
    pieces, remarks = _teach_photos(load_labels(labels, sorted(stored.gem_colours | stored.house_colours)), progress)
    grown = with_additions(stored, [replace(piece, is_vouched=True) for piece in pieces])
    replace_box(grown, box)
    kept = {piece.jpeg for piece in additions(grown)}
    indices = [i for i, piece in enumerate(pieces) if piece.jpeg in kept]
    return Lesson(
        Box(tuple(pieces[i] for i in indices)),
        [
            replace(remark, pieces=(indices.index(remark.pieces[0]),))
            for remark in remarks
            if remark.pieces[0] in indices
        ],
    )


def _teach_photos(
    photos: list[LabelledPhoto], progress: Callable[[int, int], None] | None
) -> tuple[list[TaughtPiece], list[Remark]]:
    pieces: list[TaughtPiece] = []
    remarks = []
    for number, photo in enumerate(photos, 1):
        with within_memory(photo.path):
            taught = _teach_photo(photo)
        for piece, causes in taught:
            remarks += [Remark(cause, (len(pieces),)) for cause in causes]
            pieces.append(piece)
        if progress:
            progress(number, len(photos))
    return pieces, remarks


def _teach_photo(labelled: LabelledPhoto) -> list[tuple[TaughtPiece, list[str]]]:
    photo = load_photo(labelled.path)
    pyramid = Pyramid(photo.pixels)
    points = [np.array(click.at) / photo.scale for click in labelled.clicks]
    for click, point in zip(labelled.clicks, points, strict=True):
        if point.min() < 0 or np.any(point > pyramid.size_wh):
            width, height = (round(side * photo.scale) for side in pyramid.size_wh)
            raise click.origin.error(
                f"'at' lies outside {labelled.path.name}, which is {width} x {height} pixels",
                de=f"'at' liegt außerhalb von {labelled.path.name} ({width} x {height} Pixel)",
            )
    sightings = locate(pyramid, [(form_of(click.label), p) for click, p in zip(labelled.clicks, points, strict=True)])
    taught = []
    for click, sighting in zip(labelled.clicks, sightings, strict=True):
        hand_way = None if click.hand_at is None else np.subtract(click.hand_at, click.at)
        taught.append(
            (
                Cutout.of(pyramid, sighting, form_of(click.label)).taught(click.label, hand_way),
                picture_remarks(pyramid, sighting),
            )
        )
    return taught
