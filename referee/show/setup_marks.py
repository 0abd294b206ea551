"""Marks for setting up a table: the pieces found, the houses' directions, the seats."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np

from referee.arrays import Array
from referee.rules.pieces import House, Way
from referee.show.pen import GREEN, SKY, WHITE, YELLOW, Pen
from referee.show.wording import Wording
from referee.table.reading import Reading

_SPOT_RADIUS = 0.95  # tile sides


def draw_found(pen: Pen, reading: Reading, hidden: Collection[int] = (), is_taught: bool = False) -> None:
    """What needs mending is yellow: a place that a house hides and, once the box is taught, whatever is unread."""
    for i, seen in enumerate((*(reading.ring or reading.loose), *reading.dice)):
        is_flawed = i in hidden or (is_taught and len(seen.options) != 1)
        if is_flawed or seen.form != "house":
            pen.line(seen.outline.polygon(), YELLOW if is_flawed else GREEN, 9 if is_flawed else 4, closed=True)


def draw_directions(pen: Pen, reading: Reading, hands: Mapping[str, Way | None], say: Wording) -> None:
    """An arrow to each house's hand side. A house with no direction gets a "?", and its neighbours are the answers."""
    centres = np.array([seen.outline.centre for seen in reading.ring])
    for i, seen in enumerate(reading.ring):
        if not isinstance(seen.piece, House) or seen.piece.colour not in hands:
            continue
        before, after = centres[i - 1], centres[(i + 1) % len(centres)]
        if (way := hands[seen.piece.colour]) is None:
            for neighbour in (before, after):
                pen.tag(f"{say('word.hand')}?", neighbour, 24, WHITE)
            pen.tag("?", centres[i], 56, YELLOW)
        else:
            onward = (after - before) * (0.4 if way == "cw" else -0.4)
            pen.line(np.array([centres[i], centres[i] + onward]), YELLOW, 9)
            pen.arrowhead(centres[i] + onward, onward, YELLOW)
            pen.tag(say("word.hand"), centres[i] + 1.7 * onward, 28, YELLOW)


def draw_call_spot(pen: Pen, reading: Reading, at: Array, words: str = "") -> None:
    if reading.plane:
        angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        circle = at + _SPOT_RADIUS * np.c_[np.cos(angles), np.sin(angles)] @ reading.plane.near(at).T
        pen.line(circle, SKY, 5, closed=True)
        if words:
            pen.tag(words, circle[circle[:, 1].argmax()], 26, SKY)


def draw_seats(pen: Pen, names: Mapping[float, str]) -> None:
    """A clock face along the picture's edge, with names at their hours."""
    half = np.array(pen.picture.shape[1::-1]) / 2
    for hour in sorted({*range(1, 13), *names}):
        way = np.array([np.sin(hour * np.pi / 6), -np.cos(hour * np.pi / 6)])
        at = half + way / np.abs(way / half).max()
        pen.tag(names.get(hour, f"{hour:g}"), at, 40 if hour in names else 24, SKY if hour in names else WHITE)
