"""The guided way to a game: which step it is at, and what has been settled. Every device shows the same one."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, field, replace
from typing import Any

from referee.arrays import Array
from referee.calibrate.houses import StandingHouses
from referee.calibrate.quality import ViewQuality
from referee.calibrate.trial_slaps import TrialSlaps
from referee.rules.moves import Reveal
from referee.rules.players import Player

STEPS = ("camera", "box", "ring", "houses", "players", "sound", "seats", "slap", "start")
_SHOWN_S = {"houses": 3.0, "seats": 2.5, "slap": 3.0}  # a finished step stays, so that its result can be checked
_USUALLY_SHOWN_S = 1.2
_FORGOTTEN_S = 120.0  # after nobody has looked, the table may have been laid afresh
_STARTING_S = 20.0


@dataclass
class Guide:
    players: list[Player] = field(default_factory=list)  # the first one begins; a seat is set once it is found
    rules: dict[str, Any] = field(
        default_factory=lambda: {"target": 0, "stack": 0, "reveal": Reveal.DECIDED, "chase_s": 0, "hint_after_s": 0}
    )
    step: str = STEPS[0]
    houses: StandingHouses = field(default_factory=StandingHouses)
    view: ViewQuality | None = None  # the latest one with tiles in it
    stack_at: Array | None = None  # where it was tapped, as shares of the picture
    palms: dict[float, float] = field(default_factory=dict)  # each seat's hand, by its width on the table
    strange: ViewQuality | None = None  # the latest view whose tiles no box knows
    has_box: bool = False  # the players have said which box is theirs
    has_players: bool = False  # they were confirmed, or are those of the last game
    was_asked_for: bool = False  # the step was opened by hand, so it does not count as done from an earlier evening
    clear_since: float | None = None  # in the camera's time: no stray hand was in the ring, so the next one is meant
    trial: TrialSlaps = field(default_factory=TrialSlaps)
    step_began: float = field(default_factory=time.monotonic)
    _was_open: bool = False
    _done_since: float | None = None
    _looked_at: float = field(default_factory=time.monotonic)
    _claimed_at: float = -math.inf

    @property
    def is_stale(self) -> bool:
        return time.monotonic() - self._looked_at > _FORGOTTEN_S

    @property
    def goes_on(self) -> bool:
        """Whether the step will end by itself once it is done."""
        return self._was_open or not self.was_asked_for

    def enter(self, step: str, by_hand: bool = False) -> None:
        self.step, self.was_asked_for, self.step_began = step, by_hand, time.monotonic()
        self._was_open, self._done_since, self._claimed_at = False, None, -math.inf
        self.clear_since, self.trial = None, TrialSlaps()

    def go_on(self) -> None:
        self.enter(STEPS[min(STEPS.index(self.step) + 1, len(STEPS) - 1)])

    def note(self, is_done: bool, is_held: bool) -> bool:
        """Goes on, and says so, once the step has been done for a moment. One that was never open is passed at once."""
        now = self._looked_at = time.monotonic()
        self._was_open |= not is_done or (is_held and self.goes_on)
        if not is_done or is_held or not self.goes_on:
            self._done_since = None
            return False
        self._done_since = self._done_since or now
        if self._was_open and now - self._done_since < _SHOWN_S.get(self.step, _USUALLY_SHOWN_S):
            return False
        self.go_on()
        return True

    def linger(self) -> None:
        """Something was changed, which is to be seen before the step ends."""
        self._done_since = None

    def claim_start(self) -> bool:
        """True for one of the devices, which then starts the game."""
        if self.step != "start" or time.monotonic() - self._claimed_at < _STARTING_S:
            return False
        self._claimed_at = time.monotonic()
        return True

    def forget_picture(self) -> None:
        """Another camera shows the table."""
        self.houses, self.view, self.stack_at = StandingHouses(), None, None
        self.unseat()
        if self.step != STEPS[0]:
            self.enter(STEPS[0])

    def seat(self, name: str, hour: float | None) -> None:
        self.players = [replace(one, hour=hour) if one.name == name else one for one in self.players]
        self.clear_since, self.step_began = None, time.monotonic()

    def unseat(self) -> None:
        self.players, self.palms = [replace(one, hour=None) for one in self.players], {}
