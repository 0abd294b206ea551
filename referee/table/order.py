"""Which pieces form the ring, and in what order. Positions are on the table."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array

FEWEST_PLACES = 10
_LONGEST_STEP = 1.2  # radians round the middle; a longer one cuts across the ring
_LONGEST_DETOUR = 0.9  # spacings; a piece at a right-angled corner makes one of 0.6, and 0.8 beside a gap
_WORTH = (0.3, _LONGEST_DETOUR)  # the detour that a piece is worth, with no trust and with all
_MOST_PLACES = 30
_STRAY_TURN, _STRAY_STRETCH = 0.95, 0.35  # radians and spacings from which a piece lies beside its place
_STRAIGHT = -0.1  # radians; the sides that lead to a corner bend outwards no more


def ring_order(points: Array, trust: Array) -> list[int]:
    """The ring's pieces, clockwise in the picture; empty if there is no ring. Trust runs from 0 to 1.

    It is sought round the middle of all pieces, and else round that of either half: there may be a second game.
    """
    if len(points) < FEWEST_PLACES:
        return []
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    pitch, middle = float(np.median(np.sort(distances, axis=1)[:, 1:3])), np.average(points, 0, trust)
    along = (points - middle) @ np.linalg.eigh(np.cov(points.T))[1][:, 1]
    for part in (np.ones(len(points), bool), along > 0, along <= 0):
        order = np.flatnonzero(part).tolist()
        for _ in range(2):
            if len(order) >= FEWEST_PLACES:
                centre = np.average(points[order], 0, trust[order])
                order = _best_loop(points - centre, distances, pitch * np.interp(trust, (0, 1), _WORTH))
        order = _without_strays(order, points @ (1, 1j) / pitch)
        if FEWEST_PLACES <= len(order) <= _MOST_PLACES and _is_ring(points, order, trust, pitch):
            return order
    return []


def _best_loop(points: Array, distances: Array, prizes: Array) -> list[int]:
    """The loop round the origin that gathers most prizes for its length."""
    angles = np.arctan2(points[:, 1], points[:, 0])
    crowded = np.argsort(np.sort(distances, axis=1)[:, 1:5].sum(1) / prizes, kind="stable")
    starts = crowded[: len(points) // 2 : max(1, len(points) // 10)]  # all are tried at once, one in each row
    rows, onward = np.arange(len(starts)), (angles - angles[starts, None]) % (2 * np.pi)
    onward[rows, starts] = -1e-9
    nodes = np.c_[np.argsort(onward, kind="stable"), starts]
    turned = np.c_[np.sort(onward), np.full(len(starts), 2 * np.pi)]
    is_leap = turned[:, :, None] - turned[:, None] > _LONGEST_STEP
    steps = distances[nodes[:, :, None], nodes[:, None]] + 50 * prizes.max() * is_leap - prizes[nodes][..., None]
    cost, previous = np.zeros(nodes.shape), np.zeros(nodes.shape, int)
    for i in range(1, nodes.shape[1]):
        reaching = cost[:, :i] + steps[:, i, :i]
        previous[:, i], cost[:, i] = reaching.argmin(1), reaching.min(1)
    best, loop, i = cost[:, -1].argmin(), [], len(points)
    while i:
        i = int(previous[best, i])
        loop.append(int(nodes[best, i]))
    return loop[::-1]


def _without_strays(order: list[int], points: Array) -> list[int]:
    """A tile beside the line may be won, or only pushed, so its place counts as a gap. Points are complex numbers."""
    order = list(order)
    while len(order) >= FEWEST_PLACES:
        after = np.roll(points[order], -1) - points[order]
        before = np.roll(after, 1)
        turns, detours = np.angle(after * before.conj()), abs(before) + abs(after) - abs(before + after)
        is_corner = (turns > 0) & (np.roll(turns, 1) + np.roll(turns, -1) > 2 * _STRAIGHT)
        is_stray = (abs(turns) > _STRAY_TURN) & (abs(before) + abs(after) > 2 + _STRAY_STRETCH) & ~is_corner
        if not (is_stray := is_stray | (detours > _LONGEST_DETOUR)).any():
            break
        del order[int((detours * is_stray).argmax())]
    return order


def _is_ring(points: Array, order: list[int], trust: Array, pitch: float) -> bool:
    """A ring encloses much for its length, and is mostly empty inside: a grid or a row is none."""
    loop = points[order].astype(np.float32)
    length = cv2.arcLength(loop, True)
    inside = sum(
        trust[i]
        for i in set(range(len(points))) - set(order)
        if cv2.pointPolygonTest(loop, points[i].tolist(), False) > 0
    )
    round_enough = 4 * np.pi * cv2.contourArea(loop) > 0.55 * length**2
    return bool(round_enough and inside < 0.3 * len(order) and length < 2 * pitch * len(order))
