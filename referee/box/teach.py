"""From photos and rough clicks to a box."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from referee.arrays import Array
from referee.box.box import Box, TaughtPiece
from referee.box.labels import LabelledPhoto, load_labels
from referee.box.review import Remark, contact_sheet, picture_remarks, review
from referee.box.store import SHEET, require_room_for_box, save_box
from referee.files.photos import jpeg, load_photo, save_picture
from referee.rules.pieces import House, Piece, Tile
from referee.vision.find import Sighting, Spot, find_pieces, find_spots, inspect, look_again, scrutinise
from referee.vision.houses import paint_of
from referee.vision.outline import Outline
from referee.vision.sampler import Sampler, unit_from_pixels

TEACHING_ZOOMS = (1.0, 0.55, 0.28, 1.6)
_PICTURE_PX, _PICTURE_RADII = 224, 1.85


@dataclass(frozen=True)
class Lesson:
    box: Box
    remarks: list[Remark]


def learn(labels: str | Path, box: str | Path, progress: Callable[[int, int], None] | None = None) -> Lesson:
    """Teach the box that a labels file describes, and store it. Nothing is written if anything fails."""
    photos, folder = load_labels(Path(labels)), Path(box)
    require_room_for_box(folder)
    pieces: list[TaughtPiece] = []
    remarks = []
    for number, photo in enumerate(photos, 1):
        for piece, causes in _teach_photo(photo):
            remarks += [Remark(cause, (len(pieces),)) for cause in causes]
            pieces.append(piece)
        if progress:
            progress(number, len(photos))
    taught = Box(tuple(pieces))
    remarks += review(taught)
    save_box(taught, folder)
    save_picture(folder / SHEET, contact_sheet(taught, remarks))
    return Lesson(taught, remarks)


def _teach_photo(labelled: LabelledPhoto) -> list[tuple[TaughtPiece, list[str]]]:
    photo = load_photo(labelled.path)
    sampler = Sampler(photo.pixels)
    points = [np.array(click.at) / photo.scale for click in labelled.clicks]
    for click, point in zip(labelled.clicks, points, strict=True):
        if point.min() < 0 or np.any(point > sampler.size_wh):
            width, height = (round(side * photo.scale) for side in sampler.size_wh)
            raise click.origin.error(f"'at' lies outside {labelled.path.name}, which is {width} x {height} pixels")
    sightings = locate(sampler, [(kind_of(click.label), p) for click, p in zip(labelled.clicks, points, strict=True)])
    taught = []
    for click, sighting in zip(labelled.clicks, sightings, strict=True):
        hand_way = None if click.hand_at is None else np.subtract(click.hand_at, click.at)
        taught.append((cut_piece(sampler, sighting, click.label, hand_way), picture_remarks(sampler, sighting)))
    return taught


def kind_of(label: Piece) -> str:
    return "tile" if isinstance(label, Tile) else label.kind


def locate(sampler: Sampler, clicks: Sequence[tuple[str, Array]]) -> list[Sighting]:
    """The piece under each click, given its kind. Pieces of a kind are taken to be of one size."""
    found = find_pieces(sampler, find_spots(sampler, TEACHING_ZOOMS))
    first = [max(found, key=lambda s: _merit(s, kind, at, None), default=None) for kind, at in clicks]
    located = []
    for kind, at in clicks:
        peers = [s.outline.radius for (k, p), s in zip(clicks, first, strict=True) if s and k == kind and _merit(s, k, p, None) > 0.4]
        usual = float(np.median(peers)) if len(peers) > 2 else None
        sighting = max(found, key=lambda s: _merit(s, kind, at, usual), default=None)
        if sighting is None or _merit(sighting, kind, at, usual) < 0.15:
            sighting = _search(sampler, kind, at, usual)
        located.append(settled(sampler, sighting))
    return located


def _merit(sighting: Sighting, kind: str, at: Array, usual_radius: float | None) -> float:
    outline = sighting.outline
    centred = np.exp(-((outline.reach(at) / 1.05) ** 4))
    sized = np.exp(-((np.log(outline.radius / usual_radius) / 0.35) ** 2)) if usual_radius else 1.0
    # A symbol on a piece can pass for a piece from close up; the overview has the context to know better.
    return float((0.3 + 0.7 * sighting.chances[kind]) * sighting.spot.score**0.3 * sighting.crispness**3 * centred * sized)


def _search(sampler: Sampler, kind: str, at: Array, usual_radius: float | None) -> Sighting:
    """Try close-ups of every size round a click that the overview could not explain."""
    radii = np.geomspace(8, max(9, min(sampler.size_wh) / (3 if kind == "tile" else 5)), 14)
    sightings = inspect(sampler, [Spot(at, float(radius), 1.0, kind) for radius in radii])
    sightings = look_again(sampler, look_again(sampler, sightings))
    return max(sightings, key=lambda sighting: _merit(sighting, kind, at, usual_radius))


def settled(sampler: Sampler, sighting: Sighting) -> Sighting:
    """A last, centred look: every later reading rests on this outline."""
    return scrutinise(sampler, look_again(sampler, [sighting])[0])


def cut_piece(sampler: Sampler, sighting: Sighting, label: Piece, hand_way: Array | None = None) -> TaughtPiece:
    outline = sighting.outline
    side_px = int(np.clip(2 * _PICTURE_RADII * outline.radius, 64, _PICTURE_PX))
    frame = outline.surroundings(_PICTURE_RADII)
    to_picture = np.linalg.inv(frame @ unit_from_pixels(side_px))
    picture = jpeg(sampler.patch(frame, side_px), 94)
    if not isinstance(label, House):
        return TaughtPiece(label, picture, outline.moved(to_picture))
    way = hand_way / np.linalg.norm(hand_way) if hand_way is not None and hand_way.any() else None
    prints: list[tuple[str, Outline]] = []
    for seen in sighting.prints:
        if way is not None and abs(agreement := seen.way @ way) > 0.5 and seen.outline.side > 0.45 * seen.outline.radius * 2:
            prints.append(("hand" if agreement > 0 else "foot", seen.outline.moved(to_picture)))
    paint = paint_of(sampler, sighting, np.ones(3))
    return TaughtPiece(label, picture, outline.moved(to_picture), paint, way, tuple(prints))
