"""What a landed hand was aimed at, and whose it is. No pictures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.arrays import Array
from referee.play.seats import owner
from referee.rules.game import Claim
from referee.rules.players import Player
from referee.rules.trail import Verdict
from referee.table.reading import Reading
from referee.tracking.knuckles import Touch

_ON_TILE, _FINGERTIP_ON_TILE = 0.85, 0.5  # in tile sides from its centre
_CLEARLY_NEARER = 0.2
_PRESSING_POINT = 0.15  # of the way from the knuckles to the fingertip
_HAND_HEIGHT = 0.3


@dataclass(frozen=True)
class Attempt:
    """A slap or call that is not judged yet. A slap has two places if it fell between them; a call has none."""

    t: float
    player: str | None
    places: tuple[int, ...] = ()
    frame_s: float = 0.0
    is_glancing: bool = False

    def is_feint(self, verdict: Verdict) -> bool:
        """A snatch and a hand that thinks better of it look alike, and nobody is put out on a doubt."""
        return self.is_glancing and verdict.thief not in self.places

    def judged(self, verdict: Verdict) -> Claim:
        if not self.places:
            return Claim(self.t, "call", self.player, verdict.status == "vanished")
        hit = verdict.thief in self.places
        return Claim(self.t, "slap", self.player, hit if len(self.places) == 1 else None, may_win=hit)


def slap_of(landing: Touch, reading: Reading, players: Sequence[Player]) -> Attempt | None:
    """None if the hand came down on no tile."""
    pressed = landing.contact + _PRESSING_POINT * (landing.tip - landing.contact)
    places = _places(reading, pressed, _ON_TILE) or _places(reading, landing.tip, _FINGERTIP_ON_TILE)
    places = tuple(i for i in places if reading.ring[i].form != "house")
    if not places:
        return None
    centres = np.array([seen.outline.centre for seen in reading.ring])
    x, y = (landing.contact - (centres.max(0) + centres.min(0)) / 2) / (np.ptp(centres, axis=0).mean() / 2)
    player = owner(players, (x, y), (landing.way[0], landing.way[1]))
    return Attempt(landing.t, player, places, landing.frame_s, landing.is_glancing)


def _places(reading: Reading, point_px: Array, within: float) -> tuple[int, ...]:
    if reading.plane is None or not reading.ring:
        return ()
    centres = reading.plane.on_table(np.array([seen.standing_at for seen in reading.ring]))
    distances = np.linalg.norm(centres - reading.plane.below(point_px, _HAND_HEIGHT), axis=1)
    first, second = np.argsort(distances)[:2].tolist()
    if distances[first] > within:
        return ()
    return (first,) if distances[second] - distances[first] > _CLEARLY_NEARER else (first, second)


def with_ties(attempts: Sequence[Attempt]) -> list[Attempt]:
    """In order of time; slaps on one tile within one frame become a single one with no player."""
    merged: list[Attempt] = []
    for attempt in sorted(attempts, key=lambda attempt: attempt.t):
        rival = next((i for i, other in enumerate(merged) if _is_tie(other, attempt)), None)
        if rival is None:
            merged.append(attempt)
        elif merged[rival].player != attempt.player:
            merged[rival] = Attempt(merged[rival].t, None, attempt.places, attempt.frame_s)
    return merged


def _is_tie(one: Attempt, other: Attempt) -> bool:
    return bool(one.places) and one.places == other.places and other.t - one.t < 0.9 * other.frame_s
