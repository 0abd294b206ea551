"""Routes for the lesson and for practice, on the screen or alone at the table."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from flask import Blueprint, abort

from referee.box.additions import as_taught
from referee.box.box import Box
from referee.calibrate.profile import stored_profile
from referee.play.coaching.coach import Coach, Course, exercise_of
from referee.play.session import Setup
from referee.play.store import roster
from referee.play.store.history import progress_of
from referee.play.store.roster import Member, Sheet
from referee.rules.mistakes import Topic
from referee.rules.practice import Deck, Exercise, Goal
from referee.show.walk import roll_words, told, walk
from referee.table.ruling import faces_of
from referee.web import board
from referee.web.exchange import Json, given, home, say

routes = Blueprint("practice", __name__)
_ALONE_S, _ALONE_TILES = 20, 5  # a round against the clock, and what it takes to win
_LONGEST_MS = 3_600_000
_DICE_SHOWN = {Goal.HOUSE: 1, Goal.FIRST_TILE: 1, Goal.GEM: 2, Goal.THIEF: 3}


def _answer(coach: Coach, child: Member) -> Member:
    place, seconds = given("place", int, -1), min(max(given("ms", int, 0), 0), _LONGEST_MS) / 1000
    return coach.answer(child, given("number", int), None if place < 0 else int(place), seconds)


_STEPS: dict[str, Callable[[Coach, Member], Member]] = {
    "begin": Coach.begin,
    "again": Coach.start_over,
    "answer": _answer,
    "next": lambda coach, child: coach.go_on(child, given("number", int)),
}


@routes.post("/practice/alone")
def alone() -> Json:
    child, box = roster.member(given("name", str)), home().shelf.box()
    setup = Setup(box, say().language, [roster.as_player(child)], chase_s=_ALONE_S)
    setup.target, setup.profile = _ALONE_TILES, stored_profile()
    home().station.begin_game(setup)
    return {}


@routes.post("/practice/<any(lesson, practice):course>/<step>")
def take_step(course: str, step: str) -> Json:
    if step not in _STEPS:
        abort(404)
    child, box = roster.member(given("name", str)), home().shelf.box()
    deck = Deck(piece.label for piece in as_taught(box).pieces)
    coach = Coach(Course(course), deck, Random(), progress_of(child).mistakes)
    child = roster.change(child.name, lambda one: _STEPS[step](coach, one))
    sheet = coach.sheet(child)
    return {
        "player": {"name": child.name, "animal": child.animal, "stars": child.stars, "best_s": child.best_s},
        "lesson": [{"topic": topic, "learnt": topic in child.learnt} for topic in deck.lesson],
        "sheet": sheet and _sheet(box, sheet, coach.course),
    }


def _sheet(box: Box, sheet: Sheet, course: Course) -> Json:
    """It holds the answer only once the child has given one, or as the lesson's example."""
    exercise, words = exercise_of(sheet), say()
    is_whole = exercise.goal == Goal.THIEF
    shown: Json = {
        "number": sheet.number,
        "topic": sheet.topic if course == Course.LESSON else None,  # "vanished" would be the answer
        "board": board.laid_out(box, exercise.ring),
        "dice": [board.piece(box, face) for face in faces_of(exercise.roll)[: _DICE_SHOWN[exercise.goal]]],
        "task": words(f"lesson.{sheet.topic}") if sheet.is_example else words(f"task.{exercise.goal}"),
        "roll_speech": roll_words(exercise.roll, words) if is_whole else "",
        "may_call": is_whole and (course == Course.PRACTICE or sheet.topic != Topic.FEATURE),
        "is_example": sheet.is_example,
        "is_timed": course == Course.PRACTICE and not sheet.was_seen,
    }
    return shown | _solved(box, sheet, exercise) if sheet.is_answered or sheet.is_example else shown


def _solved(box: Box, sheet: Sheet, exercise: Exercise) -> Json:
    ring, roll, goal = exercise.ring, exercise.roll, exercise.goal
    mistake = exercise.mistake(sheet.tapped) if sheet.is_answered else None
    why = [told(mistake, ring, roll, sheet.tapped, say(), goal)] if mistake else []
    return {
        "is_right": mistake is None if sheet.is_answered else None,
        "seconds": sheet.seconds,
        "beats": board.told(box, [*why, *walk(ring, roll, exercise.verdict, say(), goal)]),
    }
