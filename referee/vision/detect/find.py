"""Finding tiles, dice and houses with models that know no artwork."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging import nets
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid, mapped, unit_from_pixels

KINDS = ("tile", "die", "house")
FINDER_STRIDE = 8
CLOSE_UP_PX, CLOSE_UP_RADII = 64, 1.85  # a close-up reaches this many radii from the piece's centre
_MAP_PX = CLOSE_UP_PX // 2
_OVERVIEW_PIXELS = 380_000
_MOST_SPOTS = 160
_BATCH = 16


@dataclass(frozen=True)
class Proposal:
    """Where a piece may be."""

    centre: Array
    radius: float
    score: float = 1.0
    kind: str = "tile"


@dataclass(frozen=True)
class Print:
    outline: Outline
    way: Array  # the direction in the picture that its side of the house faces


@dataclass
class Detection:
    """A piece seen from close up, not yet named."""

    spot: Proposal
    chances: dict[str, float]
    outline: Outline
    ground: Array  # the point of the table under its centre
    crispness: float  # 1 if the model is sure of every pixel of the outline
    to_picture: Array  # from the pixels of the masks
    covered: Array  # where something lies over it
    whole: Array  # its mask, covered parts included
    body: Array  # its visible part without the prints
    prints: list[Print] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return max(KINDS, key=lambda kind: self.chances[kind] + 0.3 * (kind == self.spot.kind))

    def taken_for(self, kind: str) -> Detection:
        """The same sighting, where a label or its size says what kind it is."""
        chances = dict.fromkeys(KINDS, 0.0) | {kind: sum(self.chances.values())}
        return replace(self, spot=replace(self.spot, kind=kind), chances=chances)

    @property
    def confidence(self) -> float:
        return float(np.sqrt(self.spot.score * sum(self.chances.values())))


def find_spots(pyramid: Pyramid, zooms: Sequence[float] = ()) -> list[Proposal]:
    """Candidates, best first. Unless zooms are given, a second, coarser look is taken where pieces may be large."""
    area = _inside_black_bars(pyramid)
    spots = [spot for zoom in zooms or (1.0,) for spot in _spots_at(pyramid, area, zoom)]
    usual = 30 * np.sqrt(np.prod(area[1] - area[0]) / _OVERVIEW_PIXELS)
    if not zooms and sum(spot.score > 0.5 and spot.radius < usual for spot in spots) < 18:
        spots += _spots_at(pyramid, area, 0.45)
    kept: list[Proposal] = []
    for spot in sorted(spots, key=lambda spot: -spot.score)[: 2 * _MOST_SPOTS]:
        x, y = spot.centre
        if not any(
            0.62 < other.radius / spot.radius < 1.6
            and abs(other.centre[0] - x) + abs(other.centre[1] - y) < 0.6 * spot.radius
            for other in kept
        ):
            kept.append(spot)
    return kept[:_MOST_SPOTS]


def find_faint_dice(pyramid: Pyramid, area: Array) -> list[Proposal]:
    """A finer and less choosy look between two corners, for a die that the overview missed."""
    spots = _spots_at(pyramid, np.clip(area, 0, pyramid.size_wh), 1.0, least=0.06)
    return sorted((spot for spot in spots if spot.kind == "die"), key=lambda spot: -spot.score)


def _inside_black_bars(pyramid: Pyramid) -> Array:
    """The corners of the picture proper, which in a screenshot may be a small part of it."""
    small, back = pyramid.whole(160 / max(pyramid.size_wh))
    lit = cv2.inRange(small, (0, 0, 0), (6, 6, 6)) == 0
    rows, columns = (np.flatnonzero(lit.mean(axis) > 0.25 * lit.mean(axis).max()) for axis in (1, 0))
    if min(len(rows), len(columns)) < 20:
        return np.array([(0, 0), pyramid.size_wh], float)
    return np.clip(
        mapped(back, np.array([(columns[0] - 1, rows[0] - 1), (columns[-1] + 1, rows[-1] + 1)])), 0, pyramid.size_wh
    )


def _spots_at(pyramid: Pyramid, area: Array, zoom: float, least: float = 0.17) -> list[Proposal]:
    scale = min(2.0, zoom * float(np.sqrt(_OVERVIEW_PIXELS / np.prod(area[1] - area[0]))))
    small, back = pyramid.whole(scale, area)
    padded = cv2.copyMakeBorder(small, 0, -small.shape[0] % 32, 0, -small.shape[1] % 32, cv2.BORDER_CONSTANT)
    maps = nets.run("finder", padded[None])[0]
    heat = maps[:3].max(0)
    spots = []
    for row, column in nets.peaks(heat, least):
        radius = FINDER_STRIDE * float(np.exp(maps[5, row, column]))
        if radius > 16 or zoom >= 1:
            centre = (maps[3:5, row, column] + (column + 0.5, row + 0.5)) * FINDER_STRIDE - 0.5
            score, kind = float(nets.sigmoid(heat[row, column])), KINDS[maps[:3, row, column].argmax()]
            spots.append(Proposal(mapped(back, centre)[0], radius / scale, score, kind))
    return spots


def inspect(pyramid: Pyramid, spots: Sequence[Proposal], turn: float = 0.0) -> list[Detection]:
    """Look at each spot from close up. `turn` is the angle from the picture's "up" to the scene's."""
    sightings: list[Detection] = []
    for first in range(0, len(spots), _BATCH):
        batch = spots[first : first + _BATCH]
        frames = [Outline(spot.centre, turned(turn) * spot.radius * CLOSE_UP_RADII).matrix for spot in batch]
        maps = nets.run("close_up", np.stack([pyramid.patch(frame, CLOSE_UP_PX) for frame in frames]))
        sightings += map(_sighting, batch, frames, nets.sigmoid(maps[:, :3]), maps)
    return sightings


def look_again(pyramid: Pyramid, sightings: Sequence[Detection], turn: float = 0.0) -> list[Detection]:
    """Inspect once more, centred on the outlines found."""
    spots = [Proposal(s.outline.centre, s.outline.radius, s.spot.score, s.spot.kind) for s in sightings]
    return inspect(pyramid, spots, turn)


def look_around(pyramid: Pyramid, spot: Proposal, up: float = 0.0) -> list[Detection]:
    """Close-ups from nine points round a spot, clearest square first. A die's outline depends on where one looks."""
    steps = np.array([(u, v) for u in (0, -0.33, 0.33) for v in (0, -0.33, 0.33)]) * spot.radius
    sightings = inspect(pyramid, [replace(spot, centre=spot.centre + step) for step in steps], up)
    return sorted(
        sightings, key=lambda s: -(s.crispness**4) * min(0.8, s.outline.squareness) * (0.3 + s.chances["die"])
    )


def scrutinise(pyramid: Pyramid, sighting: Detection, up: float = 0.0) -> Detection:
    """A slow, precise look: the mean of close-ups at several sizes, turned and mirrored."""
    spot = Proposal(sighting.outline.centre, sighting.outline.radius, sighting.spot.score, sighting.spot.kind)
    frame = sighting.outline.surroundings(CLOSE_UP_RADII)
    turns = (0, 0.6, 1.57, 2.2, 3.14, 4.0) if sighting.kind == "tile" else (up - 0.2, up, up + 0.2)
    views = [turned(turn) * (flip, 1) * (0.92, 1.0, 1.08)[i % 3] for i, turn in enumerate(turns) for flip in (1, -1)]
    frames = [Outline(np.zeros(2), view).matrix for view in views]
    maps = nets.run("close_up", np.stack([pyramid.patch(frame @ view, CLOSE_UP_PX) for view in frames]))
    to_unit, total = unit_from_pixels(_MAP_PX), np.zeros_like(maps[0])
    for view, seen in zip(frames, maps, strict=True):
        seen[:3] = nets.sigmoid(seen[:3])
        for pair in (slice(3, 5), slice(9, 11)):
            seen[pair] = np.tensordot(view[:2, :2], seen[pair], 1)
        back = np.linalg.solve(to_unit, view @ to_unit)[:2]
        total += [cv2.warpAffine(plane, back, plane.shape) / len(views) for plane in seen]
    return _sighting(spot, frame, total[:3], total)


def _sighting(spot: Proposal, frame: Array, masks: Array, maps: Array) -> Detection:
    to_picture = frame @ unit_from_pixels(_MAP_PX)
    whole, visible, inked = masks
    middle = maps[5:, 12:20, 12:20].mean((1, 2))
    odds = np.exp(middle[:4] - middle[:4].max())
    chances = dict(zip(KINDS, map(float, odds / odds.sum()), strict=False))
    blobs = _blobs(whole)
    if blobs:
        outline = Outline.of_mask(blobs[0]).moved(to_picture)
    else:
        outline, chances = Outline(spot.centre, np.eye(2) * spot.radius), dict.fromkeys(KINDS, 0.0)
    ground = mapped(frame, middle[4:] * 16 / CLOSE_UP_PX)[0]
    crispness = float((whole**2).sum() / max(whole.sum(), 1e-6))
    sighting = Detection(spot, chances, outline, ground, crispness, to_picture, whole - visible, whole, visible - inked)
    if chances["house"] > 0.1:
        for ink in _blobs(inked)[:4]:
            way = to_picture[:2, :2] @ (maps[3:5] * ink).sum((1, 2)) / ink.sum() / np.hypot(*to_picture[:2, 0])
            sighting.prints.append(Print(Outline.of_mask(ink).moved(to_picture), way))
    return sighting


def _blobs(chance: Array) -> list[Array]:
    """The mask's separate parts with their soft edges, largest first."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((chance > 0.5).astype(np.uint8), connectivity=4)
    order = sorted(range(1, count), key=lambda i: -stats[i, cv2.CC_STAT_AREA])
    firm = np.clip((chance - 0.1) / 0.8, 0, 1)
    return [
        firm * cv2.dilate((labels == i).astype(np.uint8), np.ones((3, 3), np.uint8)) * ((labels == i) | (labels == 0))
        for i in order
        if stats[i, cv2.CC_STAT_AREA] >= 5
    ]


def find_pieces(pyramid: Pyramid, spots: Sequence[Proposal]) -> list[Detection]:
    """What looks like a piece from close up, surest first. Some of it will be cloth or clutter."""
    first = [s for s in inspect(pyramid, spots) if s.confidence > 0.25]
    centred = [s for s in first if _is_centred(s)]
    second = look_again(pyramid, [s for s in first if not _is_centred(s)])
    kept: list[Detection] = []
    for sighting in sorted(centred + second, key=lambda s: -s.confidence * s.crispness):
        if sighting.confidence > 0.25 and not any(_same_piece(sighting, other) for other in kept):
            kept.append(sighting)
    return kept


def _is_centred(sighting: Detection) -> bool:
    spot, outline = sighting.spot, sighting.outline
    return 0.87 < outline.radius / spot.radius < 1.15 and np.hypot(*(outline.centre - spot.centre)) < 0.2 * spot.radius


def _same_piece(one: Detection, other: Detection) -> bool:
    if abs(one.outline.centre[0] - other.outline.centre[0]) > 2 * other.spot.radius:
        return False
    reach = 0.95 if other.kind == one.kind == "tile" or other.kind == "house" == one.kind else 0.6
    return other.outline.reach(one.outline.centre) < reach or one.outline.reach(other.outline.centre) < 0.4
