"""Where a ring could lack a piece. Positions are on the table."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from referee.arrays import Array

# In usual spacings between two pieces:
_GAP_FROM, _WHOLE_GAP = 1.58, 1.88  # room for a tile, and what a taken tile leaves at least
_WIDE = 1.25  # where a tile may hide if the ring is one short
_PUSHED = 1.15
_UNTIDY = 2.4  # what is still no gap if no piece is missing
_CORNER = (1.2, 2.0)  # radians by which the ring turns at both ends of a step that cuts off a right angle


@dataclass(frozen=True)
class Slot:
    piece: int | None  # None for a gap
    at: Array


def with_gaps(
    points: Array, order: list[int], layout_sizes: tuple[int, ...], complete: bool, unproven: Collection[int] = ()
) -> list[Slot]:
    """The ring with a slot wherever a piece could be missing.

    `complete` says that the pieces read make up a whole layout, so that wide spacing is only untidy, unless it
    has room for all that a larger layout adds: the switches look alike, and may be overlooked together.
    """
    loop = points[order] @ (1, 1j)
    steps = np.roll(loop, -1) - loop
    pitch, corners = np.median(abs(steps)), _corners(loop, steps)
    spacing = abs(steps) / pitch
    missing = np.where(spacing > _GAP_FROM, np.maximum(1, np.round(spacing) - 1), 0).astype(int)
    round_corner = (abs(corners - loop) + abs(loop + steps - corners)) / pitch
    is_cut_off = (missing == 0) & (round_corner > _GAP_FROM)
    missing[is_cut_off], spacing[is_cut_off] = 1, round_corner[is_cut_off]
    if complete and not any(len(order) < size <= len(order) + np.count_nonzero(missing) for size in layout_sizes):
        missing[spacing <= _UNTIDY] = 0
    if len(order) + missing.sum() + 1 in layout_sizes:
        left = spacing / (missing + 1)
        missing[left.argmax()] += left.max() > _WIDE
    missing[(missing == 0) & _may_hide_a_tile(spacing, missing > 0, np.isin(order, list(unproven)))] = 1
    centre = complex(loop.real.max() + loop.real.min(), loop.imag.max() + loop.imag.min()) / 2
    slots = []
    for i, piece in enumerate(order):
        here, onward = loop[i] - centre, np.log((loop[i] + steps[i] - centre) / (loop[i] - centre))
        shares = np.arange(1, missing[i] + 1) / (missing[i] + 1)
        gaps = [corners[i]] if is_cut_off[i] and missing[i] == 1 else centre + here * np.exp(onward * shares)
        slots += [Slot(piece, points[piece]), *(Slot(None, np.array([at.real, at.imag])) for at in gaps)]
    return slots


def _corners(loop: Array, steps: Array) -> Array:
    """For each step, the corner that it cuts off, or else its start. Points are complex numbers.

    The neighbours of a rectangle's corner tile are hardly farther apart than any two tiles.
    """
    before, after = np.roll(steps, 1), np.roll(steps, -1)
    first, second = np.angle(steps * before.conj()), np.angle(after * steps.conj())
    turn = first + second
    is_corner = (first > 0) & (second > 0) & (turn > _CORNER[0]) & (turn < _CORNER[1])
    ahead = np.divide(np.sin(second), np.sin(turn), out=np.zeros(len(loop)), where=is_corner)
    return loop + ahead * steps * np.exp(-1j * first)


def _may_hide_a_tile(spacing: Array, is_gap: Array, is_unproven: Array) -> Array:
    """Beside a narrow gap, a tile may have been pushed out of it and onto the one that is missing.

    A piece that matches no picture may be the bare table in such a gap.
    """
    is_narrow = is_gap & (spacing < _WHOLE_GAP)
    is_squeezed = is_unproven & (spacing + np.roll(spacing, 1) < _WHOLE_GAP)
    is_narrow |= is_squeezed | np.roll(is_squeezed, -1)
    return (spacing > _PUSHED) & (np.roll(is_narrow, 1) | np.roll(is_narrow, -1))
