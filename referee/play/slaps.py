"""What a landed hand was aimed at, and whose it is. No pictures."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.arrays import Array
from referee.play.seats import owner
from referee.rules.moves import Attempt, How
from referee.rules.players import Player
from referee.table.reading import Reading
from referee.tracking.events import Touch
from referee.vision.form import Form

_ON_TILE, _FINGERTIP_ON_TILE = 0.85, 0.5  # in tile sides from its centre
_CLEARLY_NEARER = 0.2  # tile sides; with less, the hand lies between two tiles
_PRESSING_POINT = 0.15  # of the way from the knuckles to the fingertip
_HAND_HEIGHT = 0.3  # tile sides from the table to the knuckles


def attempt_of(touch: Touch, round_number: int, reading: Reading, players: Sequence[Player]) -> Attempt | None:
    """None if the hand came down on no tile."""
    pressed = touch.contact + _PRESSING_POINT * (touch.tip - touch.contact)
    places = _places(reading, pressed, _ON_TILE) or _places(reading, touch.tip, _FINGERTIP_ON_TILE)
    places = tuple(i for i in places if reading.ring[i].form != Form.HOUSE)
    if not places:
        return None
    centres = np.array([seen.outline.centre for seen in reading.ring])
    x, y = (touch.contact - (centres.max(0) + centres.min(0)) / 2) / (np.ptp(centres, axis=0).mean() / 2)
    player = owner(players, (x, y), (touch.way[0], touch.way[1]))
    return Attempt(round_number, touch.t, How.SLAP, player, places, touch.frame_s, touch.is_glancing)


def _places(reading: Reading, point_px: Array, within: float) -> tuple[int, ...]:
    if reading.plane is None or not reading.ring:
        return ()
    centres = reading.plane.on_table(np.array([seen.standing_at for seen in reading.ring]))
    distances = np.linalg.norm(centres - reading.plane.below(point_px, _HAND_HEIGHT), axis=1)
    first, second = np.argsort(distances)[:2].tolist()
    if distances[first] > within:
        return ()
    return (first,) if distances[second] - distances[first] > _CLEARLY_NEARER else (first, second)
