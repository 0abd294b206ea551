"""The live picture with its overlay. The overlay is drawn anew only when it changes."""

from __future__ import annotations

import cv2
import numpy as np

from referee.arrays import Array
from referee.files.photos import from_jpeg
from referee.play.display import Display, display
from referee.play.session import Session
from referee.show.overlay import STATUS_COLOURS, Card, dice_of, draw_answer, draw_doubts
from referee.show.pen import GREEN, INK, PAPER, RED, WHITE, YELLOW, Pen
from referee.show.setup_marks import draw_directions

_MOOD_COLOURS = STATUS_COLOURS | {"wait": WHITE, "search": WHITE, "wrong": RED, "ask": YELLOW, "over": GREEN}
_REPLAY_SPEED = 0.3
_NO_PICTURE_WH = (1280, 720)


class Screen:
    def __init__(self, with_words: bool = True, with_keys: bool = False) -> None:
        """The page shows words and scores itself, so it asks for marks alone."""
        self._with_words, self._with_keys = with_words, with_keys
        self.selected = 0  # the player whom plus and minus apply to
        self._state: object = None
        self._layer: Array = np.zeros(0, np.uint8)
        self._mask: Array = np.zeros(0, np.uint8)
        self._drawn: object = None

    def picture(self, session: Session) -> Array:
        shown, frame = display(session), session.frame
        live = frame.picture if frame else np.zeros((*_NO_PICTURE_WH[::-1], 3), np.uint8)
        is_replay = session.replay_since is not None and bool(session.replay)
        hands = session.setup.directions.shown(session.reading) if session.reading and session.to_ask else {}
        game = session.match.game
        state = (
            shown.headline,
            shown.lines,
            id(shown.ruling),
            shown.shows_answer,
            shown.scores,
            shown.out,
            hands,
            live.shape,
            is_replay,
            self.selected,
            game.thrower,
            hands and id(session.reading),
        )
        if state != self._state:
            self._state, self._drawn = state, (shown, session.reading)  # kept alive, so that their ids stay theirs
            self._draw(session, shown, live.shape, is_replay)
        if is_replay:
            picture = cv2.resize(_replayed(session), live.shape[1::-1])
        else:
            picture = live // 3 if session.fault else live.copy()
        return cv2.copyTo(self._layer, self._mask, picture)

    def _draw(self, session: Session, shown: Display, shape: tuple[int, ...], is_replay: bool) -> None:
        if self._layer.shape != shape:
            self._layer = np.empty(shape, np.uint8)
        self._layer.fill(0)  # reused, since fresh memory is slow to touch
        pen, say, box = Pen(self._layer), session.setup.say, session.setup.box
        if is_replay:
            pen.tag(say("replay"), np.array([shape[1] / 2, 0]), 34, YELLOW)
        else:
            if shown.ruling and shown.shows_answer:
                draw_answer(pen, shown.ruling, say)
            draw_doubts(pen, shown.marks)
            if session.reading and session.to_ask:
                draw_directions(pen, session.reading, session.setup.directions.shown(session.reading), say)
        if self._with_words:
            dice = dice_of(shown.ruling, box, say) if shown.ruling else []
            keys = [say("keys.choose")] if shown.question else [say("keys.hands")] if session.to_ask else []
            card = Card(shown.headline, _MOOD_COLOURS[shown.mood], shown.lines + keys * self._with_keys, dice)
            is_left = card.draw(pen, shown.ruling.reading if shown.ruling else session.reading, top_only=True)
            self._scoreboard(pen, session, shown, on_right=is_left)
        if self._with_keys:
            pen.tag(say("keys"), np.array([shape[1] / 2, shape[0]]), 19, INK)
        self._mask = cv2.threshold(cv2.cvtColor(pen.picture, cv2.COLOR_BGR2GRAY), 12, 255, cv2.THRESH_BINARY)[1]

    def _scoreboard(self, pen: Pen, session: Session, shown: Display, on_right: bool) -> None:
        say, game = session.setup.say, session.match.game
        if not shown.scores:
            return
        width, row = pen.px(330), pen.px(52)
        left, top = pen.picture.shape[1] - width - pen.px(14) if on_right else pen.px(14), pen.px(14)
        pen.box((left, top), (width, row * (len(shown.scores) + 0.8)), PAPER)
        for i, (name, score) in enumerate(shown.scores.items()):
            y = top + row * (i + 0.55)
            if self._with_keys:
                pen.tag(str(i + 1), np.array([left + pen.px(26), y]), 22, YELLOW if i == self.selected else WHITE)
            pen.text(name[:12], (left + width * 0.5, y), 32)
            pen.text(str(score), (left + width * 0.9, y), 38)
            if name in shown.out:
                pen.cross(np.array([left + pen.px(68), y]), 9, RED)
            elif name == game.thrower:
                pen.arrowhead(np.array([left + pen.px(68), y]), np.array([1.0, 0]), GREEN)
        stack = max(0, game.start.stack - sum(shown.scores.values()))
        pen.text(say("stack", count=stack), (left + width / 2, top + row * (len(shown.scores) + 0.4)), 22)


def _replayed(session: Session) -> Array:
    frames = session.replay
    start, length = frames[0][0], frames[-1][0] - frames[0][0] + 0.3
    t = start + (session.t - (session.replay_since or 0)) * _REPLAY_SPEED % length
    return from_jpeg([picture for at, picture in frames if at <= t][-1])
