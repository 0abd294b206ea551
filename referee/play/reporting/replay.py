"""Plays a packed round through today's referee, and compares."""

from __future__ import annotations

import json
import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from referee.calibrate.directions import Directions
from referee.play.commands import Call
from referee.play.loop import Loop
from referee.play.reporting import round_file
from referee.play.reporting.footage import frames_of
from referee.play.reporting.round_file import Facts, PackedRound
from referee.play.session import Session, Setup
from referee.rules.players import checked
from referee.rules.round import Round
from referee.show.recorder import Recorder
from referee.sources.frames import Frame

Event = dict[str, Any]
_LEAD_IN_S, _HELD_FPS, _MOST_HELD = 1.0, 30, 3000
_SAME_THROW_S = 1.0
_COMPARED = ("roll", "slap", "call", "taken", "drawn", "question")


@dataclass(frozen=True)
class RoundReplay:
    facts: Facts
    recorded: list[Event]  # the referee's own rulings, until the players stepped in
    replayed: list[Event]  # over the same time
    is_same: bool
    is_as_said: bool | None  # None if the players said nothing that can be checked

    @property
    def passes(self) -> bool:
        return self.is_same if self.is_as_said is None else self.is_as_said


def replay_round(path: Path, film: Recorder | None = None) -> RoundReplay:
    """`film` gets the frames, for a person to look at."""
    packed = round_file.load(path)
    facts, events = packed.facts, list[Event]()
    try:
        recorded = _rulings([json.loads(line) for line in facts.events], facts)
        session = Session(_setup(packed))
        session.listeners.append(lambda event: events.append(json.loads(json.dumps(event))))
        _play(packed, session, film)
        played = _round_meant(session, facts)
        told = [event for event in events if played and event.get("round") == played.number]
        replayed = _rulings(told, facts)
        is_same = len(recorded) == len(replayed) and all(map(partial(_is_same, facts=facts), recorded, replayed))
        return RoundReplay(facts, recorded, replayed, is_same, _is_as_said(facts, played, told))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise round_file.damaged(path) from None


def _setup(packed: PackedRound) -> Setup:
    facts, settings = packed.facts, packed.facts.settings
    return Setup(
        packed.box,
        "en",
        checked(list(settings.players), settings.fewest_players) if settings.players else (),
        Directions(dict(facts.hands)),
        settings.reveal,
        keeps_log=False,
        chase_s=settings.chase_s,
        call_at=np.array(facts.call_at, float).reshape(2) if facts.call_at else None,
        learned=replace(facts.learned, palms=tuple((hour, width) for hour, width in facts.learned.palms)),
    )


def _play(packed: PackedRound, session: Session, film: Recorder | None) -> None:
    listened, pressed = deque(packed.facts.listened), deque(packed.facts.pressed)
    with closing(Loop(session)) as loop:
        for frame in _frames(packed):
            while listened and listened[0].after < frame.t:
                loop.listen(listened.popleft().heard)
            loop.feed(frame)
            if film:
                film.add(frame.t - packed.scenes[0].since, frame.captured)
            while pressed and pressed[0].t <= frame.t:
                session.apply(Call(session.view().round, pressed.popleft().player))


def _frames(packed: PackedRound) -> Iterator[Frame]:
    """A picture is held before the first frame, so that the table is known before it changes.

    One is also held where frames were left out to save room. The referee would take that gap for a failing camera.
    """
    since, picture = next(frames_of(packed.scenes[0]))
    t = since - _LEAD_IN_S
    for number, scene in enumerate(packed.scenes):
        if number == 0 or scene.follows is not None:
            steps = min(round((scene.since - t) * _HELD_FPS), _MOST_HELD)
            yield from (Frame(held_at, picture) for held_at in np.linspace(t, scene.since, steps, False)[1:].tolist())
        for t, picture in frames_of(scene):
            yield Frame(t, picture)


def _round_meant(session: Session, facts: Facts) -> Round | None:
    since = -math.inf if facts.thrown_at is None else facts.thrown_at - _SAME_THROW_S
    return next((one for one in session.state.game.rounds if one.rested_at >= since), None)


def _rulings(events: Sequence[Event], facts: Facts) -> list[Event]:
    """A doubt that was soon settled is left out: how long it lasts depends on the computer's speed."""
    until = math.inf if facts.stepped_in_at is None else round(facts.stepped_in_at, 3)
    ruled = [event for event in events if event["event"] in _COMPARED and event["t"] < until]
    is_settled = any(event["event"] == "roll" and event["status"] != "unsure" for event in ruled)
    return [event for event in ruled if not (is_settled and event.get("status") == "unsure")]


def _is_same(one: Event, other: Event, facts: Facts) -> bool:
    is_alike = all(one.get(key) == other.get(key) for key in ("event", "status", "roll", "player", "correct"))
    return is_alike and _place(one.get("at"), facts) == _place(other.get("at"), facts)


def _place(at: Sequence[float] | None, facts: Facts) -> int | None:
    return int(np.argmin([math.dist(at, place) for place in facts.ring])) if at and facts.ring else None


def _is_as_said(facts: Facts, played: Round | None, events: Sequence[Event]) -> bool | None:
    said = facts.said
    if said.winner is None and said.thief is None and not said.wrongly_out:
        return None
    if played is None:
        return False
    roll = [event for event in events if event["event"] == "roll"][-1]
    wanted = "thief" if said.thief else "vanished", _place(said.thief, facts)
    return (
        said.winner in (None, played.winner or "")
        and (said.thief is None or (roll["status"], _place(roll["at"], facts)) == wanted)
        and not set(said.wrongly_out) & set(played.out)
    )
