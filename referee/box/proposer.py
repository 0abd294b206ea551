"""Proposed answers to a draft's open questions, and told ones that do not fit the pictures."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Any

import numpy as np

from referee.arrays import Array
from referee.box.cutout import Cutout
from referee.box.draft import Draft, Item
from referee.box.propose.colours import colour_distance, colour_names, lab, usual_colour
from referee.box.propose.faces import Shown, as_one_throw, gems_shown, hand_side, propose_faces
from referee.box.propose.motifs import SIDE_PX, WORN, log_chances, shapes
from referee.box.propose.specials import Specials, switch_target
from referee.box.propose.sweep import Expectation, Measures, Sweep
from referee.box.propose.symbols import Symbol, face_symbols, print_symbols
from referee.box.propose.upright import patches, upright_outlines
from referee.box.questions import GEM, SPECIALS, all_questions, answer, asked_about, is_sweep, is_told, value_of
from referee.imaging.outline import Outline
from referee.rules.pieces import DICE, FEATURES, PRINTS, Face, GemFace, StartFace, as_label

_FEATURES = {  # a figure stands upright in the middle of its tile
    "cap": Expectation((0.15, 0.5), (0.13, 0.25), 0.45),
    "stripes": Expectation((0.5, 0.5), (0.15, 0.25), 0.45),
    "boots": Expectation((0.85, 0.5), (0.13, 0.25), 0.45),
}
_GEMS_PER_TILE = 1.25
_SORTABLE = range(8, 121)  # tiles: fewer do not fall into groups, and more are no game but cost memory
_MISFIT_CHANCE = 0.03
_MOST_MISFITS = 3  # in one sweep; with more, it is the proposals that are poor
_OTHER_COLOUR = 0.8  # of colour_distance: how much nearer another house or gem must be for a face to be flagged
_turning = threading.Lock()


@dataclass(frozen=True)
class Proposal:
    value: Any
    sureness: float = 0.5  # from 0 to 1


@dataclass(frozen=True)
class Misfit:
    item: str
    question: str


class _Pieces:
    """Compared by their pictures, so that what was measured is kept from tap to tap."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.cutouts: list[Cutout] = [item.cutout for item in items]
        self._key = tuple(cutout.jpeg for cutout in self.cutouts)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Pieces) and self._key == other._key


@lru_cache(maxsize=1)
def _upright(tiles: _Pieces) -> list[Outline]:
    return upright_outlines(tiles.cutouts)


@lru_cache(maxsize=1)
def _measures(tiles: _Pieces) -> Measures:
    return Measures(patches(tiles.cutouts, _upright(tiles)))


def upright_outline(draft: Draft, item: Item) -> Outline | None:
    tiles = draft.of_form("tile")
    if item not in tiles or len(tiles) not in _SORTABLE:
        return None
    with _turning:  # a page asks for all pictures at once
        return _upright(_Pieces(tiles))[tiles.index(item)]


@lru_cache(maxsize=64)
def _chances(tiles: _Pieces, question: str, gems: int, asked: tuple[int, ...], told: tuple[bool | None, ...]) -> Array:
    answers = {i: has for i, has in enumerate(told) if has is not None}
    if question in SPECIALS:
        others = [i for i in range(len(tiles.cutouts)) if i not in asked]
        return Specials(_measures(tiles)).chances(question, {asked[i]: has for i, has in answers.items()}, others)[
            list(asked)
        ]
    corner = Expectation(
        (0.78, 0.8), (0.15, 0.15), min(_GEMS_PER_TILE / max(gems, 1), 0.9), True, usual_colour(question[len(GEM) :])
    )
    seen = _measures(tiles).motifs[list(asked), WORN][:, FEATURES.index(question)] if question in FEATURES else None
    return Sweep(_measures(tiles), asked, _FEATURES.get(question, corner), seen).chances(answers)


def forget() -> None:
    """Frees what was measured, once teaching is over."""
    for cached in (_upright, _measures, _chances, _symbols):
        cached.cache_clear()


def _sweep(draft: Draft, question: str, items: list[Item]) -> list[Proposal]:
    tiles = draft.of_form("tile")
    if len(items) not in _SORTABLE or len(tiles) not in _SORTABLE:
        return [Proposal(False, 0.0)] * len(items)
    numbers = {item.id: i for i, item in enumerate(tiles)}
    told = tuple(value_of(item, question) if is_told(item, question) else None for item in items)
    chances = _chances(_Pieces(tiles), question, len(draft.gems), tuple(numbers[item.id] for item in items), told)
    return [Proposal(bool(chance > 0.5), float(abs(2 * chance - 1))) for chance in chances]


def _targets(draft: Draft, items: list[Item]) -> list[Proposal]:
    tiles = draft.of_form("tile")
    if len(tiles) not in _SORTABLE:
        return [Proposal(None)] * len(items)
    colours, ids = _measures(_Pieces(tiles)).patches, [item.id for item in tiles]
    known = {gem: colour for gem in draft.gems if (colour := usual_colour(gem)) is not None}
    others = [{gem: colour for gem, colour in known.items() if gem not in item.label["gems"]} for item in items]
    return [Proposal(switch_target(colours, ids.index(item.id), to)) for item, to in zip(items, others, strict=True)]


def _paint(group: list[Item]) -> Array:
    paints = [item.cutout.paint for item in group if item.cutout.paint is not None] or [np.zeros(3)]
    return lab(255 * np.median(paints, axis=0))


def _houses(draft: Draft) -> list[Proposal]:
    groups = draft.groups("house")
    taken = [group[0].label["colour"] for group in groups if "colour" in group[0].label]
    names = iter(colour_names([_paint(group) for group in groups if "colour" not in group[0].label], taken))
    return [Proposal(group[0].label.get("colour") or next(names)) for group in groups]


def _house_paints(draft: Draft) -> dict[str, Array | None]:
    return {group[0].label["colour"]: _paint(group) for group in draft.groups("house") if "colour" in group[0].label}


@lru_cache(maxsize=2)
def _symbols(dice: _Pieces) -> tuple[list[Symbol | None], Array]:
    """A face's shape is judged by its picture and by its silhouette."""
    symbols, seen = face_symbols(dice.cutouts), patches(dice.cutouts, [one.outline for one in dice.cutouts])
    drawn = [symbol.drawn(SIDE_PX) if symbol else picture for symbol, picture in zip(symbols, seen, strict=True)]
    return symbols, log_chances((shapes(seen) + shapes(drawn)) / 2)


def _shown(draft: Draft) -> list[Shown]:
    if not (dice := draft.of_form("die")):
        return []
    symbols, seen = _symbols(_Pieces(dice))
    seen, shown = seen.copy(), []
    for throw in {item.throw for item in dice if item.throw}:
        if len(together := [i for i, item in enumerate(dice) if item.throw == throw]) <= len(DICE):
            seen[together] = as_one_throw(seen[together])
    for group in draft.groups("die"):
        repeats, face = [dice.index(item) for item in group], draft.piece(group[0])
        symbol = next(filter(None, (symbols[i] for i in repeats)), None)
        shown.append(Shown(symbol, seen[repeats].mean(axis=0), face if isinstance(face, Face) else None))
    return shown


def gem_colours(draft: Draft) -> list[str]:
    """Those of the gems that the dice show."""
    return gems_shown(_shown(draft))


def _dice(draft: Draft) -> list[Proposal]:
    faces = propose_faces(_shown(draft), _house_paints(draft), {gem: usual_colour(gem) for gem in draft.gems})
    return [Proposal({key: value for key, value in as_label(face).items() if key != "kind"}) for face in faces]


def _hand_sides(draft: Draft, items: list[Item]) -> list[Array | None]:
    dice: dict[str, list[Symbol]] = {name: [] for name in PRINTS}
    for face in _shown(draft):
        if isinstance(face.told, StartFace) and face.symbol:
            dice[face.told.print].append(face.symbol)
    return [hand_side(print_symbols(item.cutout), dice) for item in items]


def proposals(draft: Draft, question: str) -> dict[str, Proposal]:
    """By item, for those that are asked about and not told yet. A value of None is no proposal."""
    items = asked_about(draft, question)
    if all(is_told(item, question) for item in items):
        return {}
    if is_sweep(question):
        proposed = _sweep(draft, question, items)
    elif question == "hands":
        proposed = [Proposal(None if way is None else way.round(3).tolist()) for way in _hand_sides(draft, items)]
    else:
        proposed = _targets(draft, items) if question == "to" else {"houses": _houses, "dice": _dice}[question](draft)
    return {item.id: one for item, one in zip(items, proposed, strict=True) if not is_told(item, question)}


def adopt(draft: Draft, question: str) -> set[str]:
    """Takes the proposals for answers, and gives the groups concerned."""
    taken = {key: one.value for key, one in proposals(draft, question).items() if one.value is not None}
    for item_id, value in taken.items():
        answer(draft, draft.item(item_id), question, value)
    return {draft.item(item_id).group for item_id in taken}


def completed(draft: Draft, before: str | None = None) -> tuple[Draft, set[str]]:
    """A copy in which the open questions before this one have their proposals as answers; and the groups concerned."""
    draft, unchecked = draft.copy(), set[str]()
    draft.gems = draft.gems or gem_colours(draft)
    for question in takewhile(lambda one: one != before, all_questions(draft)):
        unchecked |= adopt(draft, question)
    return draft, unchecked


def misfits(draft: Draft, question: str) -> list[Misfit]:
    """Told answers that the pictures speak against."""
    items = asked_about(draft, question)
    if is_sweep(question) and question not in SPECIALS:
        odd = [
            is_told(item, question) and one.value != value_of(item, question) and one.sureness > 1 - 2 * _MISFIT_CHANCE
            for item, one in zip(items, _sweep(draft, question, items), strict=True)
        ]
        odd = odd if sum(odd) <= _MOST_MISFITS else [False] * len(items)
    elif question == "hands":
        sides = zip(items, _hand_sides(draft, items), strict=True)
        odd = [item.hand_way is not None and way is not None and way @ item.hand_way < 0 for item, way in sides]
    elif question == "dice":
        odd = [_has_other_colour(draft, face) for face in _shown(draft)]
    else:
        return []
    return [Misfit(item.id, question) for item, is_odd in zip(items, odd, strict=True) if is_odd]


def _has_other_colour(draft: Draft, face: Shown) -> bool:
    if face.symbol is None or not isinstance(face.told, StartFace | GemFace):
        return False
    if isinstance(face.told, StartFace):
        own, colours = face.told.house, _house_paints(draft)
    else:
        own, colours = face.told.gem, {gem: usual_colour(gem) for gem in draft.gems}
    gaps = {name: float(colour_distance(face.symbol.colour, one)) for name, one in colours.items() if one is not None}
    return own in gaps and gaps[own] > min(gaps.values()) + _OTHER_COLOUR
