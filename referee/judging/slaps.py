"""What a hand on the ring amounts to. No pictures.

Errors do not cost the same. Only a sure slap puts a player out. A likely one on the thief wins, and one that is in
doubt is passed over: whoever then takes the tile gets it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.arrays import Array
from referee.judging.carriers import UNDER_S, Visit
from referee.rules.moves import Attempt
from referee.table.reading import Reading
from referee.tracking.events import BY_EAR_S, Contact
from referee.tracking.places import is_near
from referee.vision.hands.landmarks import Pose

SURE, LIKELY, POSSIBLE = 0.96, 0.85, 0.45  # chances: to win for good, to win for now, and to be asked about
# The chance of a blow from which a sure touch on a wrong tile is a slap. Fingers may be following the trail or
# straightening a tile; a flat hand has no such business there.
_BLOW, _FLAT_BLOW = 0.92, 2 / 3
# Where hands wait above the ring, they do so hundreds of times in an evening, and some of those look like slaps.
_SURE_AMONG_WAITING, _FLAT_BLOW_AMONG_WAITING = 0.99, 0.8
_WAITS_S, HABIT = 0.4, 2  # a wait, and how many make it this table's habit
_WORTH_NAMING = 0.1  # the chance of a place from which a slap is logged as lying on it
RACE_S = 0.5  # a hand that lands later than this after another was not racing it
LEVEL_S = 0.1  # two hands this close in time are ordered no better than the less exact of them
CARRIED = 0.8  # the chance from which a tile is theirs who seem to have carried it off
_THIEF_IS_SLAPPED = 5.0  # of the hands that stop over the thief, so many more are slaps than over any other spot
_PERHAPS = 0.3  # the chance of a slap on the thief from which the players are asked, if another then wins


def lay_under(slap: Attempt, carrier: Visit, visits: Sequence[Visit]) -> bool:
    """Whether the carrier's hand came down along with the winning slap, and was not heard after it."""
    own = (one.contact for one in visits if one.player == carrier.player and one.on_tile > POSSIBLE)
    level = [one for one in own if -RACE_S < one.t - slap.t < UNDER_S]
    is_heard_later = any(max(slap.frame_s, one.within_s) <= BY_EAR_S < one.t - slap.t for one in level)
    return bool(level) and not is_heard_later


def was_none(slap: Attempt, carrier: Visit, visits: Sequence[Visit]) -> bool:
    """Whether the winning slap was too doubtful to stand against the carrier, who may only be handing the tile over."""
    own = (one.contact for one in visits if one.player == slap.player)
    touch = max((one.touch for one in own if abs(one.t - slap.t) < LEVEL_S), default=1.0)
    return slap.is_glancing and touch < (SURE if carrier.contact.slap > POSSIBLE else LIKELY)


def is_waiting(contact: Contact, reading: Reading) -> bool:
    is_in_the_air = contact.is_final and contact.touch < POSSIBLE and contact.until > contact.t + _WAITS_S
    return is_in_the_air and is_near(reading, contact.tip)


def slap_of(contact: Contact, blank: Attempt, places: Array, thief: int | None, hands_wait: bool) -> Attempt | None:
    """A gentle touch looks too much like a hand that waits just above a tile. It counts only by what it carries off."""
    ranked = tuple(place for place in np.argsort(-places)[:3].tolist() if places[place] > _WORTH_NAMING)
    on_thief = 0.0 if thief is None else float(places[thief])
    right, elsewhere = contact.slap * on_thief, places.sum() - on_thief
    odds = _THIEF_IS_SLAPPED * contact.slap / max(1 - contact.slap, 1e-9)
    is_likely = contact.is_settled and odds / (1 + odds) * on_thief > LIKELY and contact.slap > POSSIBLE
    if thief is not None and (right > SURE or is_likely):
        return replace(blank, places=(thief,), is_glancing=bool(right < SURE))
    contact = contact.with_trace_ratio(min(contact.trace_ratio, 1))  # a tile may be nudged, or a shadow pass
    sure, flat_blow = (_SURE_AMONG_WAITING, _FLAT_BLOW_AMONG_WAITING) if hands_wait else (SURE, _FLAT_BLOW)
    is_blow = contact.slap > (flat_blow if contact.pose is Pose.FLAT else _BLOW)
    # In its first moments a hand that stops in the air looks like a slap, and a silent finger may be on the trail.
    is_proven = contact.within_s <= BY_EAR_S or (contact.is_final and contact.pose is not Pose.POINTING)
    if contact.touch > sure and elsewhere > SURE and is_blow and contact.is_settled and is_proven:
        return replace(blank, places=ranked)
    if not contact.is_final:
        return None
    if thief is not None and right > _PERHAPS:
        return replace(blank, places=(thief,), is_unsure=True)
    return replace(blank, places=ranked, is_unsure=True) if contact.slap * elsewhere > LIKELY and ranked else None
