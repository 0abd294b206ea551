"""What must be in order on the table before a game: the picture, the ring, the dice and the stack."""

from __future__ import annotations

from dataclasses import dataclass

from referee.calibrate.directions import houses_in
from referee.calibrate.quality import ViewQuality
from referee.rules.pieces import DICE
from referee.rules.ring import HOUSES

PICTURE_FAULTS = ("shaky", "dark", "colourless", "blurred", "no_tiles", "far_small", "small")
_RING_FAULTS = ("cut_off", "hidden", "unread", "tight")


@dataclass(frozen=True)
class Check:
    name: str
    faults: tuple[str, ...]  # keys of the advice, the first to mend first


def proof_of(view: ViewQuality, has_stack: bool) -> list[Check]:
    """Advice that is in no check, such as on glare or a slow camera, holds no game up."""
    reading = view.reading

    def advised(*keys: str) -> tuple[str, ...]:
        return tuple(key for key in keys if key in view.advice)

    def unless(is_fine: bool, key: str) -> tuple[str, ...]:
        return () if is_fine else (key,)

    named = {getattr(seen.piece, "die", None) for seen in reading.dice}
    ring = advised(*_RING_FAULTS) or unless(len(houses_in(reading)) >= HOUSES, "no_houses")
    dice = advised("small_dice") or unless(named >= set(DICE), "unread_dice")
    return [
        Check("picture", advised(*PICTURE_FAULTS)),
        Check("ring", unless(bool(reading.ring), "no_ring") or ring),
        Check("dice", unless(len(reading.dice) >= len(DICE), "no_dice") or dice),
        Check("stack", unless(has_stack, "no_stack")),
    ]
