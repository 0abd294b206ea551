"""Who carried a tile off the ring. No pictures.

The tile has gone, so somebody touched it, however little the hand looked like it. What tells most is who left last:
the lowest of piled hands does, and nobody goes to a place that is bare. The weights were fitted on simulated games.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from referee.tracking.events import Contact
from referee.tracking.places import Departure

FETCHES_S = 4.0  # from drawing a tile to laying it
_BEFORE_S, UNDER_S = 0.15, 0.35  # a hand under another seems to stop this much before or after that one
_NEAR, _ON_IT = 0.003, 0.5  # the chance that a hand is at the tile: to count at all, and to keep others from it
_UNSEEN_TOUCH = 0.1  # added to the chance of a touch, for a hand that another one hid
# Terms of a stop's log weight.
_NOBODY = -5.5  # the whole weight of a hand that was never seen to stop
_TOUCH, _TRACE, _SLAP = 0.3, 0.6, 2.5  # on the logarithms of the first two, and on the chance of a blow
_PER_S_BEHIND, _MOST_BEHIND_S = -7.5, 0.6  # if it left before another player's hand did
_PER_S_EARLY, _MOST_EARLY_S = -1.0, 4.0  # if it left while the tile was still seen there
_WAITED, _WAITS_S = -3.3, 1.3  # if it stayed this long without a blow
_FETCHED = -2.5  # if it came gently from the stack
_FILLED = -3.0  # if it came last to a place that was never seen bare, well after another had left
_PERHAPS = 0.3  # the chance from which a hand has struck a blow, or been somewhere


@dataclass(frozen=True)
class Visit:
    """A hand's stop, with the chances that it was at the tile, and at the stack."""

    contact: Contact
    player: str | None
    on_tile: float
    on_stack: float


def carrier_of(
    departure: Departure, visits: Sequence[Visit], besides: Collection[str | None] = ()
) -> tuple[Visit | None, float]:
    """The likeliest stop of the likeliest player but those named, and the chance that it was this player."""
    near = [one for one in visits if one.on_tile > _NEAR and one.contact.t < departure.missed_at]
    weighed = [(math.exp(_log_weight(one, visits, departure)), one) for one in near]

    def of(player: str | None) -> float:
        return sum(weight for weight, one in weighed if one.player == player)

    if not (candidates := [(weight, one) for weight, one in weighed if one.player not in besides]):
        return None, 0.0
    _, best = max(candidates, key=lambda entry: (of(entry[1].player), entry[0] * _stay_s(entry[1].contact)))
    return best, of(best.player) / (sum(weight for weight, _ in weighed) + math.exp(_NOBODY))


def _stay_s(contact: Contact) -> float:
    return max(contact.until - contact.t, 0) + _BEFORE_S


def _races(one: Contact, slap: Contact) -> float:
    """A hand that stops along with a slap may lie under it, where nothing shows that it touches."""
    return slap.slap * (-_BEFORE_S < one.t - slap.t < UNDER_S)


def _log_weight(visit: Visit, visits: Sequence[Visit], departure: Departure) -> float:
    contact, own = visit.contact, [one for one in visits if one.player == visit.player]
    rivals = (one.contact for one in visits if one.player != visit.player and one.on_tile > _ON_IT)
    behind_s = (
        min(one.until - contact.until, _MOST_BEHIND_S) * math.sqrt(max(one.touch + _UNSEEN_TOUCH, _races(one, contact)))
        for one in rivals
        if one.t < departure.missed_at and departure.was_seen_bare  # or else the last hand brought the next tile
    )
    stays = (one.contact for one in own if one.on_tile > _PERHAPS and one.contact.slap < _PERHAPS)
    draws = (one.contact for one in own if one.contact.touch * one.on_stack > _PERHAPS)
    has_waited = any(one.t + _WAITS_S < one.until and one.t <= contact.t < one.until for one in stays)
    has_fetched = any(0 < contact.t - one.t < FETCHES_S for one in draws)
    earlier = (one.contact for one in visits if one.on_tile * one.contact.touch > _ON_IT)
    has_filled = not departure.was_seen_bare and contact.until > departure.missed_at - _WAITS_S
    has_filled &= any(departure.lay_until < one.until < contact.t - _MOST_BEHIND_S for one in earlier)
    return (
        math.log(visit.on_tile)
        + _TOUCH * math.log(contact.touch + _UNSEEN_TOUCH)
        + _TRACE * math.log(max(contact.trace_ratio, 1))
        + _SLAP * contact.slap
        + _FILLED * has_filled
        + _PER_S_BEHIND * max([0, *behind_s])
        + _PER_S_EARLY * min(max(departure.lay_until - contact.until, 0), _MOST_EARLY_S)
        + (_WAITED * has_waited + _FETCHED * has_fetched) * (1 - contact.slap)
    )
