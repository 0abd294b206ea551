"""The live picture with its overlay. The overlay is drawn anew only when it changes."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array, Image
from referee.box.box import Box
from referee.show.game_view import GameView, Mood
from referee.show.overlay import STATUS_COLOURS, Card, draw_answer, draw_doubts, draw_hint
from referee.show.pen import GREEN, INK, PAPER, RED, WHITE, YELLOW, Pen, drawable
from referee.show.setup_marks import draw_call_spot, draw_directions
from referee.show.wording import Wording

_MOOD_COLOURS = STATUS_COLOURS | {
    Mood.WAIT: WHITE,
    Mood.SEARCH: WHITE,
    Mood.WRONG: RED,
    Mood.ASK: YELLOW,
    Mood.ESCAPED: YELLOW,
    Mood.OVER: GREEN,
    Mood.FAULT: RED,
}
_NO_PICTURE_WH = (1280, 720)


class Screen:
    def __init__(self, with_words: bool = True, with_keys: bool = False) -> None:
        """The page shows words and scores itself, so it asks for marks alone."""
        self._with_words, self._with_keys = with_words, with_keys
        self.selected = 0  # the player whom plus and minus apply to
        self._state: object = None
        self._layer: Array = np.zeros(0, np.uint8)
        self._mask: Array = np.zeros(0, np.uint8)

    def picture(self, view: GameView, box: Box, live: Image | None, replayed: Image | None = None) -> Image:
        live = np.zeros((*_NO_PICTURE_WH[::-1], 3), np.uint8) if live is None else live
        marks = view.marks
        drawn = (*marks.doubts, *(marks.answer.reading.ring if marks.answer else ()))
        drawn += marks.table.ring if marks.table and marks.arrows else ()
        drawn += (marks.hint.house,) if marks.hint else ()
        state = (
            view if self._with_words else (view.language, view.hint),
            [seen.at for seen in drawn],
            marks.answer and (marks.answer.verdict, [seen.at for seen in marks.answer.reading.dice]),
            marks.arrows,
            marks.call_spot,
            live.shape,
            replayed is None,
            marks.gap is None,
            self.selected,
        )
        if state != self._state:
            self._state = state
            self._draw(view, box, live.shape, replayed is not None)
        if replayed is not None:
            picture = cv2.resize(replayed, live.shape[1::-1])
        else:
            picture = live // 3 if view.mood == Mood.FAULT else live.copy()
        return cv2.copyTo(self._layer, self._mask, picture)

    def _draw(self, view: GameView, box: Box, shape: tuple[int, ...], is_replay: bool) -> None:
        if self._layer.shape != shape:
            self._layer = np.empty(shape, np.uint8)
        self._layer.fill(0)  # reused, since fresh memory is slow to touch
        pen, say, marks = Pen(self._layer), Wording(view.language), view.marks
        if is_replay:
            pen.tag(say("replay"), np.array([shape[1] / 2, 0]), 34, YELLOW)
        else:
            if marks.call_spot and marks.table:
                draw_call_spot(pen, marks.table, np.array(marks.call_spot, float))
            if marks.answer:
                draw_answer(pen, marks.answer, say)
            if marks.hint:
                draw_hint(pen, marks.hint)
            draw_doubts(pen, marks.doubts)
            if marks.table and marks.arrows:
                draw_directions(pen, marks.table, marks.arrows, say)
        if self._with_words:
            headline, *lines = (_legible(text, view, say) for text in (view.headline, *self._lines(view, say)))
            dice = [(box, face, say.piece(face)) for face in view.dice or ()]
            card = Card(headline, _MOOD_COLOURS[view.mood], lines, dice)
            self._scoreboard(pen, view, say, on_right=card.draw(pen, marks.table, top_only=True))
        if self._with_keys:
            pen.tag(say("keys"), np.array([shape[1] / 2, shape[0]]), 19, INK)
        self._mask = cv2.threshold(cv2.cvtColor(pen.picture, cv2.COLOR_BGR2GRAY), 12, 255, cv2.THRESH_BINARY)[1]

    def _lines(self, view: GameView, say: Wording) -> list[str]:
        lines, question = list(view.lines), view.question
        lines += [say("must_wait", name=p.name, seconds=p.wait_s) for p in view.players if p.wait_s]
        if chase := view.chase:
            lines.append(say("chase_score", caught=chase.caught, escaped=chase.escaped))
            lines += [say("chase_left", seconds=chase.left_s)] * (chase.left_s is not None)
        lines += [say("fill_gap")] * bool(view.marks.gap)
        if question and view.mood != Mood.ASK:
            lead = f"{question.headline}." if question.is_yes_or_no else say("still_open", round=question.round)
            lines.append(f"{lead} {question.prompt}")
        if self._with_keys and (question or view.can_confirm):
            lines.append(say("keys.choose" if view.awaits_choice else "keys.later" if question else "keys.hands"))
        return [*lines, *view.notices]

    def _scoreboard(self, pen: Pen, view: GameView, say: Wording, on_right: bool) -> None:
        if not view.players:
            return
        width, row = pen.px(330), pen.px(52)
        left, top = pen.picture.shape[1] - width - pen.px(14) if on_right else pen.px(14), pen.px(14)
        pen.box((left, top), (width, row * (len(view.players) + 0.8)), PAPER)
        for i, player in enumerate(view.players):
            y = top + row * (i + 0.55)
            if self._with_keys:
                pen.tag(str(i + 1), np.array([left + pen.px(26), y]), 22, YELLOW if i == self.selected else WHITE)
            pen.text(drawable(_legible(player.name, view, say))[:12], (left + width * 0.5, y), 32)
            pen.text(str(player.score), (left + width * 0.9, y), 38)
            if player.is_out:
                pen.cross(np.array([left + pen.px(68), y]), 9, RED)
            elif player.throws:
                pen.arrowhead(np.array([left + pen.px(68), y]), np.array([1.0, 0]), GREEN)
        pen.text(say("stack", count=view.stack), (left + width / 2, top + row * (len(view.players) + 0.4)), 22)


def _legible(text: str, view: GameView, say: Wording) -> str:
    """A player whose name is all emoji goes by their number."""
    for number, player in enumerate(view.players, 1):
        if not drawable(player.name):
            text = text.replace(player.name, say("player", number=number))
    return text
