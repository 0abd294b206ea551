"""The trail told tile by tile, for a child who cannot read: a place, a few words, and ticks or crosses."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from referee.rules.mistakes import Mistake
from referee.rules.pieces import Face, FeatureFace, GemFace, House, Place, StartFace, Subway, Switch, Thief
from referee.rules.practice import Goal
from referee.rules.race import Lead
from referee.rules.ring import Ring, Roll
from referee.rules.slap import never_reached
from referee.rules.trail import Step, Verdict
from referee.show.wording import Wording


class Act(StrEnum):
    START = "start"
    PASS = "pass"
    SWITCH = "switch"
    BOARD = "board"
    SURFACE = "surface"
    CAUGHT = "caught"
    VANISHED = "vanished"
    MISTAKE = "mistake"


@dataclass(frozen=True)
class Beat:
    act: Act
    place: int | None
    words: str
    checks: tuple[tuple[Face, bool | None], ...] = ()  # what is sought, and whether the piece has it
    player: str | None = None  # who made the mistake


def walk(ring: Ring, roll: Roll, verdict: Verdict, say: Wording, goal: Goal = Goal.THIEF) -> list[Beat]:
    beats = [_beat(ring.places[step.place], step, roll, say, goal) for step in verdict.steps]
    if verdict.status == "vanished":
        key = "walk.never_reached" if never_reached(ring, roll, verdict) else "walk.vanished"
        beats.append(Beat(Act.VANISHED, None, say(key)))
    return beats


def _beat(piece: Place, step: Step, roll: Roll, say: Wording, goal: Goal) -> Beat:
    names = {"gem": say.colour(step.gem), "feature": say(f"word.{roll.feature}")}
    beat = Beat(Act(step.action), step.place, "", _checks(piece, step.gem, roll, goal))
    if beat.act == Act.START:
        key = "walk.house" if goal == Goal.HOUSE else f"walk.start.{roll.print}"
        return Beat(
            beat.act, step.place, say(key, house=say.colour(roll.house)), ((StartFace(roll.house, roll.print), True),)
        )
    if beat.act == Act.CAUGHT:
        return replace(beat, words=say(f"walk.caught.{goal}", **names))
    if beat.act != Act.PASS:
        is_boarding = beat.act == Act.BOARD
        return Beat(beat.act, step.place, say(f"walk.{beat.act}", **names), ((GemFace(step.gem), is_boarding or None),))
    if not beat.checks:
        return replace(beat, words=say("walk.past_house" if isinstance(piece, House) else "walk.on"))
    return replace(beat, words=say(f"walk.no_{roll.feature}" if beat.checks[0][1] else "walk.no_gem", **names))


def _checks(piece: Place, gem: str, roll: Roll, goal: Goal) -> tuple[tuple[Face, bool | None], ...]:
    if not isinstance(piece, Thief | Switch | Subway) or goal in (Goal.HOUSE, Goal.FIRST_TILE):
        return ()
    has_gem = GemFace(gem), gem in piece.gems
    if goal == Goal.GEM or not isinstance(piece, Thief):
        return (has_gem,)
    return has_gem, (FeatureFace(roll.feature), roll.feature in piece.features)


def told(mistake: Mistake, ring: Ring, roll: Roll, place: int | None, say: Wording, goal: Goal = Goal.THIEF) -> Beat:
    """Why a slap on `place`, or with None the call, was wrong."""
    checks: tuple[tuple[Face, bool | None], ...] = ()
    if mistake.why in ("other_way", "other_house", "not_the_house", "not_the_first"):
        checks = ((StartFace(roll.house, roll.print), False),)
    elif mistake.why in ("gem", "switched") and place is not None:
        checks = _checks(ring.places[place], mistake.name, roll, goal)
    elif mistake.why == f"no_{roll.feature}":
        checks = ((FeatureFace(roll.feature), False),)
    return Beat(Act.MISTAKE, place, say(f"why.{mistake.why}", name=say.colour(mistake.name)), checks)


def roll_words(roll: Roll, say: Wording) -> str:
    names = {"print": say(f"word.{roll.print}"), "feature": say(f"word.{roll.feature}")}
    return say("roll", house=say.colour(roll.house), gem=say.colour(roll.gem), **names)


def seconds_words(seconds: float, say: Wording) -> str:
    return f"{seconds:.1f}".replace(".", say("decimal_point"))


def lead_words(lead: Lead, say: Wording) -> str:
    key = "lead.level" if not lead.seconds else "lead.under" if lead.is_at_most else "lead"
    return say(key, winner=lead.winner, second=lead.second, seconds=seconds_words(lead.seconds, say))
