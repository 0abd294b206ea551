"""A round's ring and roll are fixed at its throw. This is all that may still happen to them. No pictures."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from referee.arrays import Array
from referee.box.box import Box
from referee.rules.moves import Answer, Correction
from referee.rules.pieces import Face, Unknown, Way
from referee.rules.trail import unsure
from referee.table.reading import Observation, Reading
from referee.table.ruling import Ruling, rule, with_piece
from referee.tracking.dice import by_die
from referee.tracking.places import SAME_PLACE, is_replaced
from referee.vision.form import Form

_MOSTLY_UNREAD = 0.25  # of the ring; its order is then not to be trusted either
_HAND_REACH = 1.5  # half sides from a tile's centre within which a hand may take it
_SAME_RING = 0.7  # of its places agree; a tile or two may have been taken, and a few be unread


def ruling_of(reading: Reading, corrections: Sequence[Correction], box: Box, hands: Mapping[str, Way]) -> Ruling:
    """Unlike a photo, a round is ruled only once its whole roll is known: the dice are shown to the players."""
    for move in corrections:
        reading = with_piece(
            reading, move.piece, None if move.place is None else reading.ring[move.place].outline.centre
        )
    ruling = rule(reading, box, hands)
    if ruling.roll is None and ruling.verdict.status != "unsure":
        unread = tuple(seen for seen in reading.dice if isinstance(seen.piece, Unknown))
        return replace(ruling, verdict=unsure("die_unclear"), marks=unread)
    return ruling


def answer_of(ruling: Ruling) -> Answer:
    return Answer(ruling.verdict, ruling.roll, tuple(filter(ruling.clears, range(len(ruling.reading.ring)))))


def meaning_of(reading: Reading) -> object:
    """Equal for two readings that differ only in their pixels."""
    return [(seen.piece, seen.form) for seen in reading.ring], {seen.piece for seen in reading.dice}, reading.hands


def completed(fixed: Reading, answer: Answer, later: Reading) -> tuple[Reading, tuple[int | None, ...]]:
    """With what a later look adds, and nothing that it would change; and each place's new number, if they change."""
    dice = fixed.dice if answer.roll else _completed_dice(fixed, answer, later)
    unread = sum(isinstance(seen.piece, Unknown) for seen in fixed.ring)
    is_unsound = unread > _MOSTLY_UNREAD * len(fixed.ring) or (unread and len(later.ring) != len(fixed.ring))
    if later.ring and (not fixed.ring or is_unsound):
        places = tuple(later.place_at(seen.outline.centre, SAME_PLACE) for seen in fixed.ring)
        return replace(later, dice=dice), () if places == tuple(range(len(later.ring))) else places
    for seen in later.ring:
        index = fixed.place_at(seen.outline.centre, SAME_PLACE)
        if index is not None and isinstance(fixed.ring[index].piece, Unknown) and seen.options:
            fixed = fixed.with_place(index, seen)
    return replace(fixed, dice=dice, hands=later.hands | fixed.hands), ()


def restored(reading: Reading, earlier: Reading, places: Collection[int]) -> Reading:
    """With the pieces that lay at these places, where none is read now."""
    for i in places:
        was = earlier.place_at(reading.ring[i].outline.centre, SAME_PLACE)
        if not reading.ring[i].options and was is not None and len(earlier.ring[was].options) == 1:
            reading = reading.with_place(i, earlier.ring[was])
    return reading


def without_successors(later: Reading, earlier: Sequence[Reading], handled_px: Sequence[Array]) -> Reading:
    """A tile that lay there at the throw has no stand-in, and a hand may have swapped an unread one."""
    for i, seen in enumerate(later.ring):
        places = ((one, one.place_at(seen.outline.centre, SAME_PLACE)) for one in earlier)
        before = [one.ring[place] for one, place in places if place is not None]
        is_vouched_for = seen.form != Form.TILE or any(len(one.options) == 1 for one in before)
        was_handled = not is_vouched_for and any(seen.outline.reach(point) < _HAND_REACH for point in handled_px)
        if seen.found and (was_handled or any(is_replaced(one, seen) for one in before)):
            later = later.with_place(i, seen.narrowed(()))
    return later


def _completed_dice(fixed: Reading, answer: Answer, later: Reading) -> tuple[Observation, ...]:
    had_too_many = answer.verdict.doubt and answer.verdict.doubt.cause == "die_extra"
    known = {} if had_too_many else by_die([seen for seen in fixed.dice if isinstance(seen.piece, Face)])
    return (*known.values(), *(seen for seen in later.dice if not set(by_die([seen])) & set(known)))


def found_again(fixed: Reading, now: Reading) -> Reading | None:
    """The round's reading in the pixels of an unrelated picture, if that shows the same ring and the same roll."""
    thrown = by_die(fixed.dice)
    lying = [seen for seen in now.dice if all(_agree(thrown.get(name, seen), seen) for name in by_die([seen]))]
    if len(lying) < min(len(thrown), 2):  # one may have been knocked over
        return None
    if not fixed.ring:
        return replace(fixed, size_wh=now.size_wh)
    if not (ring := same_ring(fixed, now)):
        return None
    dice = tuple(
        _laid_at(seen, by_die(now.dice)[name]) if name in by_die(now.dice) else seen for name, seen in thrown.items()
    )
    return replace(fixed, size_wh=now.size_wh, ring=tuple(map(_laid_at, fixed.ring, ring)), dice=dice, plane=now.plane)


def same_ring(before: Reading, now: Reading) -> tuple[Observation, ...]:
    """The places of `now` in the order of `before`; none if it is another ring."""
    turns = [now.ring[i:] + now.ring[:i] for i in range(len(now.ring))] if len(now.ring) == len(before.ring) else []
    ring = max(turns, key=lambda turn: sum(map(_agree, before.ring, turn)), default=())
    return ring if sum(map(_agree, before.ring, ring)) >= _SAME_RING * sum(bool(s.options) for s in before.ring) else ()


def _agree(one: Observation, other: Observation) -> bool:
    return bool(set(one.options) & set(other.options))


def _laid_at(seen: Observation, there: Observation) -> Observation:
    return replace(seen, outline=there.outline, ground=there.ground)
