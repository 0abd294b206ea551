"""Asking a person about the pieces in doubt, and adding their answers to the box."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from flask import Blueprint, Response, abort

from referee.arrays import Image
from referee.box.box import Box
from referee.files.photos import from_jpeg, jpeg
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Face, Piece, form_of
from referee.table.confirming import in_doubt, learnable
from referee.table.reading import Observation, Reading
from referee.vision.form import Form
from referee.web.exchange import Explained, Json, close_up, given, home, label_choice, likeliest_first

routes = Blueprint("confirm", __name__)
Answers = list[tuple[Observation, Piece]]
_MOST_KEPT = 6  # a screen may still show a question that has been replaced
_RUNNERS_UP = 2


@dataclass
class Question:
    """Keeps its picture, so that an answer is about what the person saw, however the table has changed since."""

    topic: str
    picture: bytes
    pieces: list[Observation]
    box: Box
    then: Callable[[Answers, Box], None]
    is_answered: bool = False

    def is_about(self, pieces: Sequence[Observation]) -> bool:
        return len(pieces) == len(self.pieces) and all(
            any(old.guesses[0] == new.guesses[0] and old.outline.reach(new.outline.centre) < 0.5 for old in self.pieces)
            for new in pieces
        )


def ask(
    topic: str, picture: Image | bytes, reading: Reading, box: Box, then: Callable[[Answers, Box], None]
) -> Json | None:
    """What `confirmPanel` shows, or None if nothing is in doubt. It is cheap to call for every poll.

    `picture` is the one that was read, as pixels or our own JPEG. While a topic's doubts stay the same, so does its
    question. `then` gets the answers and the box that has learned them.
    """
    if not (pieces := in_doubt(reading)):
        return None
    questions = home().questions
    key = next((key for key, old in reversed(list(questions.items())) if old.topic == topic), "")
    question = questions.get(key)
    if question is None or question.is_answered or not question.is_about(pieces):
        key = secrets.token_hex(6)
        question = Question(topic, picture if isinstance(picture, bytes) else jpeg(picture, 95), pieces, box, then)
        questions[key] = question
        for old in list(questions)[:-_MOST_KEPT]:
            questions.pop(old, None)
    return {
        "id": key,
        "pieces": [
            {
                "picture": f"/api/questions/{key}/{number}/picture",
                "guesses": [label_choice(question.box, guess) for guess in seen.guesses[: 1 + _RUNNERS_UP]],
            }
            for number, seen in enumerate(question.pieces)
        ],
    }


def learn(picture: Image, answers: Answers, box: Box) -> tuple[Box, int]:
    """Add what a person says the pieces in a picture are to the stored box that `box` came from.

    Gives the box to read with from now on, and how many of the pictures it has kept.
    """
    pieces = [piece for seen, label in answers if (piece := learnable(picture, seen, box).get(label))]
    with home().work:
        return home().shelf.learn(box, pieces), len(pieces)


def offered(choices: list[Json], picture: Image | None, seen: Observation | None, box: Box) -> list[Json]:
    """The choices for a correction. For those that could teach, the page asks whether the piece is this or was."""
    labels = learnable(picture, seen, box) if seen and picture is not None else {}
    return [choice | {"may_teach": box.labels[choice["label"]] in labels} for choice in choices]


def with_answers(reading: Reading, answers: Answers) -> Reading:
    """The reading with each answer in place of the piece that lies where it lay."""

    def named(seen: Observation) -> Observation:
        for asked, label in answers:
            if isinstance(label, Face) == (seen.form == Form.DIE) and asked.outline.reach(seen.outline.centre) < 1:
                return replace(seen, piece=label, form=Form(form_of(label)), guesses=())
        return seen

    return replace(reading, ring=tuple(map(named, reading.ring)), dice=tuple(map(named, reading.dice)))


def _question(key: str, number: int = 0) -> Question:
    question: Question | None = home().questions.get(key)
    if question is None:
        raise Explained("question_gone")
    if number >= len(question.pieces):
        abort(404)
    return question


@routes.get("/questions/<key>/<int:number>/picture")
def picture(key: str, number: int) -> Response:
    question = _question(key, number)
    return close_up(Pyramid(from_jpeg(question.picture)), question.pieces[number].outline)


@routes.get("/questions/<key>/<int:number>/choices")
def what_else(key: str, number: int) -> Json:
    question = _question(key, number)
    return {"choices": likeliest_first(question.box, question.pieces[number])}


@routes.post("/questions/<key>/answer")
def answer(key: str) -> Json:
    """`labels` has one entry for each piece: an index into the box's labels, or null to leave it in doubt."""
    question, indices = _question(key), given("labels", list)
    labels = question.box.labels
    if len(indices) != len(question.pieces) or any(i is not None and i not in range(len(labels)) for i in indices):
        abort(400)
    answers = [(seen, labels[int(i)]) for seen, i in zip(question.pieces, indices, strict=True) if i is not None]
    if any(isinstance(label, Face) != (seen.form == "die") for seen, label in answers):
        abort(400)
    with home().work:
        if question.is_answered:
            raise Explained("question_gone")
        question.is_answered = True
    try:
        box, kept = learn(from_jpeg(question.picture), answers, question.box)
    except BaseException:
        question.is_answered = False
        raise
    question.then(answers, box)
    return {"named": len(answers), "kept": kept}
