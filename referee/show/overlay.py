"""The verdict laid over the picture. Every colour is backed by a shape, a number or a word."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from referee.arrays import Array
from referee.box.box import Box
from referee.imaging.outline import turned
from referee.rules.pieces import Face, Unknown
from referee.rules.trail import Step, Verdict
from referee.show.game_view import HintMarks
from referee.show.pen import GREEN, INK, PAPER, RED, SKY, WHITE, YELLOW, Colour, Pen
from referee.show.wording import Wording
from referee.table.reading import Observation, Reading
from referee.table.ruling import Ruling, faces_of

STATUS_COLOURS = {"thief": GREEN, "vanished": SKY, "unsure": YELLOW}
_CARD_WIDTH, _DIE_SIDE, _MARGIN = 420, 104, 14


def draw_ruling(picture: Array, ruling: Ruling, box: Box, say: Wording, slapped: Array | None = None) -> Array:
    """A copy of the picture with the trail, the dice and the verdict."""
    pen, verdict = Pen(picture.copy()), ruling.verdict
    draw_marks(pen, ruling, say, slapped)
    lines = [say.doubt(verdict.doubt)] if verdict.doubt else []
    if slapped is not None:
        lines.append(say.slap(ruling.slap(slapped)[1]))
    card = Card(say.headline(verdict), STATUS_COLOURS[verdict.status], lines, dice_of(ruling, box, say))
    card.draw(pen, ruling.reading)
    return pen.picture


def draw_marks(pen: Pen, ruling: Ruling, say: Wording, slapped: Array | None, last_step: int | None = None) -> None:
    """All that lies on the table itself; `last_step` cuts the trail short."""
    draw_answer(pen, ruling, say, last_step)
    draw_doubts(pen, ruling.marks)
    if slapped is not None and ruling.slap(slapped)[1].correct is False:
        pen.cross(slapped, 26, RED)


def draw_answer(pen: Pen, ruling: Ruling, say: Wording, last_step: int | None = None) -> None:
    pen.taken += [(seen.outline.centre, seen.outline.radius) for seen in ruling.reading.ring]
    for seen in ruling.reading.dice:
        if not isinstance(seen.piece, Unknown):
            pen.taken.append((seen.outline.centre, 1.8 * seen.outline.radius))
            pen.line(_around(seen, 1.5), WHITE, 3, closed=True)
    if ruling.verdict.status != "unsure":
        _trail(pen, ruling.reading, ruling.verdict, say, last_step)
    for answer in ruling.verdict.either:
        if answer.status != "unsure":
            _trail(pen, ruling.reading, answer, say, None, maybe=True)


def draw_doubts(pen: Pen, marks: Sequence[Observation]) -> None:
    for seen in marks:
        pen.line(_around(seen, 1.2), YELLOW, 6, closed=True)
        corner = seen.outline.centre + np.array([1, -1]) * (seen.outline.radius + pen.px(12))
        pen.dot(corner, 22, YELLOW)
        pen.text("?", corner, 36)


def draw_hint(pen: Pen, hint: HintMarks) -> None:
    for seen in hint.gems:
        pen.line(_around(seen, 1.15), SKY, 8, closed=True)
    house = hint.house.outline
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    pen.line(house.centre + 1.45 * house.radius * np.c_[np.cos(angles), np.sin(angles)], YELLOW, 13, closed=True)
    if hint.towards:
        way = hint.towards.outline.centre - house.centre
        inward = np.array([-way[1], way[0]]) * np.sign(way[0] * hint.inward[1] - way[1] * hint.inward[0])
        tail = house.centre + 0.95 * inward
        tip, across = tail + 1.4 * way, 0.28 * inward
        pen.line(np.array([tail, tip]), YELLOW, 15)
        pen.line(np.array([tip - 0.35 * way + across, tip, tip - 0.35 * way - across]), YELLOW, 15)


def _around(seen: Observation, reach: float) -> Array:
    return seen.outline.centre + (seen.outline.polygon() - seen.outline.centre) * reach


def _trail(
    pen: Pen, reading: Reading, verdict: Verdict, say: Wording, last_step: int | None, maybe: bool = False
) -> None:
    """The trail runs just inside the ring, a lane further in on each lap, so that it hides no tile."""
    centres = np.array([seen.outline.centre for seen in reading.ring])
    middle = (centres.max(0) + centres.min(0)) / 2
    steps = verdict.steps[: None if last_step is None else last_step + 1]
    stride, travelled, points = (1 if verdict.way == "cw" else -1), 0, []
    for before, step in pairwise((steps[0], *steps)):
        travelled += (step.place - before.place) * stride % len(centres)
        outline = reading.ring[step.place].outline
        inward = (middle - outline.centre) / np.linalg.norm(middle - outline.centre)
        to_edge = 1.05 / outline.reach(outline.centre + inward)
        points.append(
            outline.centre
            + inward * (to_edge + pen.px(26 + 42 * travelled / len(centres) * (len(steps) > len(centres))))
        )
    for (start, end), step in zip(pairwise(points), steps[1:], strict=True):
        if step.action == "surface":
            for share in np.linspace(0, 1, max(3, int(np.linalg.norm(end - start) / pen.px(22)))):
                pen.dot(start + (end - start) * share, 5, SKY)
            spots = [start + (end - start) * share for share in (0.3, 0.42, 0.7, 0.2)]
            pen.tag(say("kind.subway"), pen.free_spot(say("kind.subway"), 26, spots), 26, SKY)
        else:
            pen.line(np.array([start, end]), WHITE if maybe else YELLOW)
        pen.arrowhead(start + (end - start) * 0.55, end - start, SKY if step.action == "surface" else YELLOW)
    for number, (point, step) in enumerate(zip(points, steps, strict=True)):
        _step(pen, reading.ring[step.place], step, number, point, middle, say, maybe)


def _step(
    pen: Pen, seen: Observation, step: Step, number: int, point: Array, middle: Array, say: Wording, maybe: bool
) -> None:
    inward = (middle - point) / np.linalg.norm(middle - point)
    ways = [turned(angle) @ inward * (pen.px(85), pen.px(52)) for angle in (0, 0.5, -0.5, 0.9, -0.9)]
    if step.action == "start":
        pen.tag(say("start_tag"), point + inward * (pen.px(20), 0), 26, WHITE)
    elif step.action == "caught":
        colour, text = (WHITE, say("thief_tag") + "?") if maybe else (GREEN, say("thief_tag") + "!")
        spot = pen.free_spot(text, 38, [point + reach * way for reach in (2, 3) for way in ways])
        pen.line(_around(seen, 1.22), colour, 11, closed=True)
        pen.line(np.array([point, spot]), colour)
        pen.star(point, 34, colour)
        pen.tag(text, spot, 38, colour)
    else:
        pen.dot(point, 14, YELLOW if step.action == "pass" else SKY)
        pen.text(str(number), point, 19)
        if step.action == "switch":
            pen.line(_around(seen, 1.15), SKY, 4, closed=True)
            text = f"> {say.colour(step.gem)}"
            pen.tag(text, pen.free_spot(text, 26, [point + way for way in ways]), 26, SKY)


def dice_of(ruling: Ruling, box: Box, say: Wording) -> list[tuple[Box, Face, str]]:
    read = [seen.piece for seen in ruling.reading.dice if isinstance(seen.piece, Face)]
    return [(box, face, say.piece(face)) for face in (faces_of(ruling.roll) if ruling.roll else read[:3])]


class Card:
    """A headline, the dice and some sentences, in the corner where they hide least."""

    def __init__(
        self, headline: str, colour: Colour, lines: Sequence[str] = (), dice: Sequence[tuple[Box, Face, str]] = ()
    ) -> None:
        self._headline, self._colour, self._lines, self._dice = headline, colour, lines, dice

    def draw(self, pen: Pen, reading: Reading | None, top_only: bool = False) -> bool:
        """True if it went on the left."""
        width, margin = pen.px(_CARD_WIDTH), pen.px(_MARGIN)
        title = pen.wrapped(self._headline, 44, width - 2 * margin)
        body = [part for line in self._lines for part in pen.wrapped(line, 26, width - 2 * margin)]
        heights = [
            pen.px(54 * len(title) + 20),
            pen.px(_DIE_SIDE + 52) * bool(self._dice),
            pen.px(34 * len(body) + 16) * bool(body),
        ]
        left, top = _emptiest_corner(pen, reading, (width, sum(heights)), top_only)
        pen.box((left, top), (width, sum(heights)), PAPER)
        pen.box((left, top), (width, heights[0]), self._colour)
        for row, line in enumerate(title):
            pen.text(line, (left + width / 2, top + pen.px(37 + 54 * row)), 44, WHITE if self._colour == RED else INK)
        for column, (box, face, words) in enumerate(self._dice):
            _die(pen, box, face, words, left + round(width * (column + 0.5) / 3), top + heights[0] + margin)
        for row, line in enumerate(body):
            pen.text(line, (left + width / 2, top + sum(heights[:2]) + pen.px(24 + 34 * row)), 26)
        return left == margin


def _die(pen: Pen, box: Box, face: Face, words: str, centre_x: int, top: int) -> None:
    side = pen.px(_DIE_SIDE)
    if taught := box.piece(face):
        area = pen.picture[top : top + side, max(0, centre_x - side // 2) :][:, :side]
        area[:] = np.maximum(taught.pyramid().patch(taught.outline.matrix, side), 16)[: area.shape[0], : area.shape[1]]
    size = min(22, 22 * pen.px(_CARD_WIDTH / 3 - 8) / max(1, pen.width(words, 22)))
    pen.text(words, (centre_x, top + side + pen.px(18)), size)


def _emptiest_corner(pen: Pen, reading: Reading | None, size_wh: tuple[int, int], top_only: bool) -> tuple[int, int]:
    margin = pen.px(_MARGIN)
    right, bottom = np.maximum(0, np.subtract(pen.picture.shape[1::-1], size_wh) - margin)
    pieces = reading.ring + reading.dice if reading else ()

    def hidden(corner: tuple[int, int]) -> int:
        middle = np.add(corner, np.divide(size_wh, 2))
        return sum(
            bool(np.all(np.abs(s.outline.centre - middle) < np.divide(size_wh, 2) + s.outline.radius)) for s in pieces
        )

    return min(
        [(x, y) for y in (margin, margin if top_only else int(bottom)) for x in (margin, int(right))], key=hidden
    )
