"""The lesson and practice on the screen. A child's place in them is stored, so a restart loses nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random

from referee.errors import RefereeError
from referee.play.store.roster import Member, Sheet
from referee.rules.mistakes import Topic
from referee.rules.practice import Deck, Exercise, next_topic
from referee.rules.ring import Ring, Roll

_REMEMBERED = 15  # exercises; a mistake that is older no longer steers the questions
_SPECIAL = (Topic.SWITCH, Topic.SUBWAY)
_QUICKEST_S = 0.5  # a tap that comes sooner was luck, and sets no record


class Course(StrEnum):
    LESSON = "lesson"
    PRACTICE = "practice"


def exercise_of(sheet: Sheet) -> Exercise:
    return Exercise(sheet.topic, sheet.goal, Ring.parse(sheet.ring), Roll.parse(sheet.roll))


@dataclass
class Coach:
    """Each step gives the child's new record. A step that names another sheet than the present one changes nothing."""

    course: Course
    deck: Deck
    rng: Random
    table_mistakes: Sequence[Topic] = ()  # the child's latest in real games

    def sheet(self, child: Member) -> Sheet | None:
        """None before the first exercise, and when the lesson is over."""
        return child.lesson if self.course == Course.LESSON else child.practice

    def begin(self, child: Member) -> Member:
        """Goes on where the child stopped, unless that ring was dealt from another box."""
        sheet = self.sheet(child)
        if sheet and set(Ring.parse(sheet.ring).places) <= set(self.deck.pieces):
            return child if sheet.is_answered else self._with(child, replace(sheet, was_seen=True))
        if self.course == Course.PRACTICE:
            return self._dealt(child, self._topic_for(child))
        unlearnt = [topic for topic in self.deck.lesson if topic not in child.learnt]
        return self._dealt(child, unlearnt[0], is_example=True) if unlearnt else self._with(child, None)

    def start_over(self, child: Member) -> Member:
        return self._dealt(child, self.deck.lesson[0], is_example=True) if self.course == Course.LESSON else child

    def answer(self, child: Member, number: int, place: int | None, seconds: float) -> Member:
        sheet = self.sheet(child)
        if sheet is None or sheet.number != number or sheet.is_answered or sheet.is_example:
            return child
        exercise = exercise_of(sheet)
        if place is not None and not 0 <= place < len(exercise.ring.places):
            raise RefereeError("the ring has no such place", de="der Kreis hat diesen Platz nicht")
        mistake, seconds = exercise.mistake(place), round(seconds, 1)
        child = replace(child, recent=(*child.recent, mistake.topic if mistake else None)[-_REMEMBERED:])
        if mistake is None and self.course == Course.LESSON:
            child = replace(child, stars=child.stars + 1, learnt=child.learnt | {sheet.topic})
        elif mistake is None:
            is_fair = seconds >= _QUICKEST_S and not sheet.was_seen
            is_record = is_fair and (child.best_s is None or seconds < child.best_s)
            child = replace(child, stars=child.stars + 1, best_s=seconds if is_record else child.best_s)
        return self._with(
            child, replace(sheet, is_answered=True, tapped=place, seconds=None if sheet.was_seen else seconds)
        )

    def go_on(self, child: Member, number: int) -> Member:
        sheet = self.sheet(child)
        if sheet is None or sheet.number != number or not (sheet.is_answered or sheet.is_example):
            return child
        if self.course == Course.PRACTICE:
            return self._dealt(child, self._topic_for(child))
        lesson = self.deck.lesson
        if sheet.topic in lesson and (sheet.is_example or exercise_of(sheet).mistake(sheet.tapped)):
            return self._dealt(child, sheet.topic)
        later = lesson[lesson.index(sheet.topic) + 1 :] if sheet.topic in lesson else []
        return self._dealt(child, later[0], is_example=True) if later else self._with(child, None)

    def mistakes(self, child: Member) -> list[Topic]:
        return [*filter(None, child.recent), *self.table_mistakes]

    def _topic_for(self, child: Member) -> Topic:
        """Switches and subways come in once the child has met them."""
        met = {*child.learnt, *(mistakes := self.mistakes(child))}
        return next_topic([t for t in self.deck.topics if t not in _SPECIAL or t in met], mistakes, self.rng)

    def _dealt(self, child: Member, topic: Topic, is_example: bool = False) -> Member:
        dealt, before = self.deck.deal(topic, self.rng, self.course == Course.LESSON), self.sheet(child)
        number = before.number + 1 if before else 1
        return self._with(child, Sheet(number, topic, dealt.goal, str(dealt.ring), str(dealt.roll), is_example))

    def _with(self, child: Member, sheet: Sheet | None) -> Member:
        return replace(child, lesson=sheet) if self.course == Course.LESSON else replace(child, practice=sheet)
