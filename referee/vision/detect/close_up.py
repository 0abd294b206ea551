"""Outlining each proposed piece from close up, and saying what covers it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.imaging import nets
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid, mapped, unit_from_pixels
from referee.vision.detect.detection import FORMS, POSSIBLE, Detection, Proposal
from referee.vision.detect.house import as_house
from referee.vision.detect.masks import blobs, crispness_of
from referee.vision.form import Form

CLOSE_UP_PX, CLOSE_UP_RADII = 64, 1.85  # a close-up reaches this many radii from the piece's centre
_MAP_PX = CLOSE_UP_PX // 2
_BATCH = 16
_HINTS = {Form.DIE: 0.01, Form.HOUSE: 0.03}  # the chances that a dark or clear die, and a plain house, may be given
_SQUASHED_FROM = 1.5  # a tile's long side over its short one; below it, a second look costs as many tiles as it gains
_SAME_PIECE = 0.55  # half sides between centres; a tile that lies half on its neighbour is further off
_SAME_HOUSE = 0.95
_SYMBOL_OF = 1.6  # a ratio of sides from which one may be a symbol on the other; naming tells which is the piece


def detect(image: Pyramid, proposals: Sequence[Proposal], up: float = 0.0) -> list[Detection]:
    """What looks like a piece from close up, surest first. Some of it will be cloth or clutter.

    What only hints at a die or a house is left for the table to judge.
    """
    first = inspect(image, proposals, up)
    rough = [one for one in first if one.confidence > POSSIBLE and (_is_squashed(one) or not _is_centred(one))]
    found = [*(one for one in first if one not in rough), *look_again(image, rough, up)]
    hints = ((one, max(_HINTS, key=one.chances.__getitem__)) for one in found if one.confidence <= POSSIBLE)
    faint = [one.taken_for(form) for one, form in hints if one.chances[form] > _HINTS[form]]
    clear = sorted((one for one in found if one.confidence > POSSIBLE), key=lambda one: -one.confidence * one.crispness)
    kept: list[Detection] = []
    for one in (*clear, *faint):
        if not any(_same_piece(one, other) for other in kept):
            kept.append(one)
    return kept


def inspect(image: Pyramid, proposals: Sequence[Proposal], up: float = 0.0) -> list[Detection]:
    """One for each proposal. `up` is the angle from the picture's top to the scene's, which tells a die's top."""
    detections: list[Detection] = []
    for first in range(0, len(proposals), _BATCH):
        batch = proposals[first : first + _BATCH]
        frames = [Outline(one.centre, one.squash @ turned(up) * one.radius * CLOSE_UP_RADII).matrix for one in batch]
        maps = nets.run("close_up", np.stack([image.patch(frame, CLOSE_UP_PX) for frame in frames]))
        detections += map(_detection, batch, frames, nets.sigmoid(maps[:, :2]), maps)
    return [as_house(image, one, up) for one in detections]


def look_again(image: Pyramid, detections: Sequence[Detection], up: float = 0.0) -> list[Detection]:
    """Inspect once more, centred on the outlines found."""
    return inspect(image, [_centred(one) for one in detections], up)


def scrutinise(image: Pyramid, detection: Detection, up: float = 0.0) -> Detection:
    """A slow, precise look: the mean of close-ups at several sizes, turned and mirrored."""
    frame = detection.outline.surroundings(CLOSE_UP_RADII)
    turns = (0, 0.6, 1.57, 2.2, 3.14, 4.0) if detection.form == Form.TILE else (up - 0.2, up, up + 0.2)
    views = [turned(turn) * (flip, 1) * (0.92, 1.0, 1.08)[i % 3] for i, turn in enumerate(turns) for flip in (1, -1)]
    frames = [Outline(np.zeros(2), view).matrix for view in views]
    maps = nets.run("close_up", np.stack([image.patch(frame @ view, CLOSE_UP_PX) for view in frames]))
    to_unit, total = unit_from_pixels(_MAP_PX), np.zeros_like(maps[0])
    for view, seen in zip(frames, maps, strict=True):
        seen[:2] = nets.sigmoid(seen[:2])
        seen[9:11] = np.tensordot(view[:2, :2], seen[9:11], 1)
        back = np.linalg.solve(to_unit, view @ to_unit)[:2]
        total += [cv2.warpAffine(plane, back, plane.shape) / len(views) for plane in seen]
    return as_house(image, _detection(_centred(detection), frame, total[:2], total), up)


def _centred(detection: Detection) -> Proposal:
    outline, squash = detection.outline, np.eye(2)
    if _is_squashed(detection):
        ways, (long, short), _ = np.linalg.svd(outline.axes)
        squash = ways @ np.diag([1, short / long]) @ ways.T
    return replace(detection.proposal, centre=outline.centre, radius=outline.radius, squash=squash)


def _is_squashed(detection: Detection) -> bool:
    """Seen from a low camera, a tile is a few pixels high in the masks, and loses its corners."""
    return detection.form == Form.TILE and (2 * detection.outline.radius / detection.outline.side) ** 2 > _SQUASHED_FROM


def _detection(proposal: Proposal, frame: Homography, masks: Array, maps: Array) -> Detection:
    to_picture = frame @ unit_from_pixels(_MAP_PX)
    whole, visible = masks
    middle = maps[5:, 12:20, 12:20].mean((1, 2))
    odds = np.exp(middle[:4] - middle[:4].max())
    chances = dict(zip(FORMS, map(float, odds / odds.sum()), strict=False))
    if parts := blobs(whole):
        outline = Outline.of_mask(parts[0]).moved(to_picture)
    else:
        outline, chances = proposal.outline, dict.fromkeys(FORMS, 0.0)
    ground = mapped(frame, middle[4:] * 16 / CLOSE_UP_PX)[0]
    return Detection(proposal, chances, outline, ground, crispness_of(whole), to_picture, whole - visible, whole)


def _is_centred(detection: Detection) -> bool:
    return detection.outline.is_about(detection.proposal.centre, detection.proposal.radius)


def _same_piece(one: Detection, surer: Detection) -> bool:
    if abs(one.outline.centre[0] - surer.outline.centre[0]) > 2 * surer.proposal.radius:
        return False
    if one.form == surer.form == Form.HOUSE:
        return surer.outline.reach(one.outline.centre) < _SAME_HOUSE
    is_as_large = 1 / _SYMBOL_OF < one.outline.side / surer.outline.side < _SYMBOL_OF
    return is_as_large and surer.outline.reach(one.outline.centre) < _SAME_PIECE
