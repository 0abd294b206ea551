"""Why a slapped tile is, or is not, the thief."""

from __future__ import annotations

from dataclasses import dataclass

from referee.rules.pieces import Thief, Unknown
from referee.rules.ring import Ring, Roll
from referee.rules.trail import Verdict, fits


@dataclass(frozen=True)
class SlapRuling:
    """`why` is a key of the wording, and `name` the gem or feature that it speaks of."""

    correct: bool | None
    why: str
    name: str = ""


def judge_slap(ring: Ring, roll: Roll, verdict: Verdict, index: int) -> SlapRuling:
    if verdict.status == "unsure":
        return SlapRuling(None, "unsure")
    if index == verdict.thief:
        return SlapRuling(True, "right")
    place = ring.places[index]
    if isinstance(place, Unknown):
        return SlapRuling(False, "elsewhere")
    if not isinstance(place, Thief):
        return SlapRuling(False, "no_thief")
    if roll.feature not in place.features:
        return SlapRuling(False, f"no_{roll.feature}")
    passed = [step.gem for step in verdict.steps if step.place == index]
    skipped = _skipped(ring, verdict).get(index)
    if skipped in place.gems:
        return SlapRuling(False, "skipped")
    sought = passed[0] if passed else skipped or verdict.steps[-1].gem
    if sought not in place.gems:
        return SlapRuling(False, "gem" if sought == roll.gem else "switched", sought)
    return SlapRuling(False, "earlier" if verdict.thief is not None else "never_reached")


def never_reached(ring: Ring, roll: Roll, verdict: Verdict) -> list[int]:
    """Thieves that fit the dice although the trail has vanished."""
    if verdict.status != "vanished":
        return []
    gems = {step.gem for step in verdict.steps}
    return [i for i, place in enumerate(ring.places) if any(fits(place, gem, roll.feature) for gem in gems)]


def _skipped(ring: Ring, verdict: Verdict) -> dict[int, str]:
    """The places that a ride passed under, each with the gem sought then."""
    skipped: dict[int, str] = {}
    stride, count = 1 if verdict.way == "cw" else -1, len(ring.places)
    for board, surface in zip(verdict.steps, verdict.steps[1:], strict=False):
        if board.action == "board":
            length = (surface.place - board.place) * stride % count or count
            skipped |= {(board.place + stride * i) % count: board.gem for i in range(1, length)}
    return skipped
