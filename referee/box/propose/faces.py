"""What each die face shows, and on which side a house has its hand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from referee.arrays import Array
from referee.box.propose.colours import colour_distance, colour_names
from referee.box.propose.motifs import SHAPES, SIDE_PX, log_chances, shapes
from referee.box.propose.symbols import Symbol
from referee.rules.pieces import DICE, FEATURES, PRINTS, Face, FeatureFace, GemFace, StartFace

_MOST_COST = 4.0  # of one clue, so that none overrules all others
_LIKENESS_WEIGHT = 6.0
_NO_COLOUR_COST = 1.0  # for a feature's face, which may have any colour, and for a colour that is not known
_SECOND_USE_COST = 1.5  # two pictures of one face are not always known for repeats
_DIE_OF_SHAPE = [0 if shape in PRINTS else 1 if shape == "gem" else 2 for shape in SHAPES]
_ANY_KIND = 0.003  # the least chance that a die is of a kind
_NETWORK_WEIGHT = 0.15  # of its log odds for a hand, beside the likeness to the dice
_SAME_GEM = 0.6  # of colour_distance
_CLEAR_LEAD = 0.25  # of a house's hand side over its other side, summed over its prints


@dataclass(frozen=True)
class Shown:
    """One face, however often it was photographed."""

    symbol: Symbol | None
    shapes: Array  # the logarithm of the chance of each of `SHAPES`
    told: Face | None


def shape_of(face: Face) -> str:
    return face.print if isinstance(face, StartFace) else "gem" if isinstance(face, GemFace) else face.feature


def as_one_throw(seen: Array) -> Array:
    """The shapes' log chances for up to three dice, given that no two of them are of one kind."""
    kinds = np.exp(seen) @ np.eye(len(DICE))[_DIE_OF_SHAPE] + _ANY_KIND
    dice, allowed = np.arange(len(seen)), np.zeros_like(kinds)
    for order in permutations(range(len(DICE)), len(seen)):
        allowed[dice, order] += kinds[dice, order].prod() / kinds[dice, order]
    return log_chances(seen + np.log(allowed[:, _DIE_OF_SHAPE]))


def gems_shown(shown: Sequence[Shown]) -> list[str]:
    """The nearest usual names for the colours of the faces that look like gems."""
    colours: list[Array] = []
    for face in shown:
        if face.symbol and SHAPES[face.shapes.argmax()] == "gem":
            is_new = all(colour_distance(face.symbol.colour, other) > _SAME_GEM for other in colours)
            colours += [face.symbol.colour] * is_new
    return sorted(filter(None, colour_names(colours)))


def colour_cost(symbol: Symbol, colour: Array | None) -> float:
    return _NO_COLOUR_COST if colour is None else min(float(colour_distance(symbol.colour, colour)) * 2, _MOST_COST)


def propose_faces(
    shown: Sequence[Shown], houses: Mapping[str, Array | None], gems: Mapping[str, Array | None]
) -> list[Face]:
    """The labels that fit best together; each is meant for one face."""
    labels: list[Face] = [StartFace(house, name) for house in houses for name in PRINTS]
    labels += [*map(GemFace, gems), *map(FeatureFace, FEATURES)]

    def cost(face: Shown, label: Face) -> float:
        total = min(-float(face.shapes[SHAPES.index(shape_of(label))]), _MOST_COST)
        if face.symbol is None:
            return total
        colour = houses[label.house] if isinstance(label, StartFace) else gems.get(getattr(label, "gem", ""))
        for other in shown:
            if other.told and other.symbol and not isinstance(other.told, FeatureFace):
                is_same = shape_of(other.told) == shape_of(label)
                total -= is_same * _LIKENESS_WEIGHT * (face.symbol.likeness(other.symbol) - 0.7) / 2
        return total + colour_cost(face.symbol, colour)

    open_faces, used = [face for face in shown if not face.told], {face.told for face in shown}
    slots = [
        (label, _SECOND_USE_COST * (turn + (label in used)))
        for turn in range(1 + len(shown) // len(labels) + 1)
        for label in labels
    ]
    costs = np.array([[cost(face, label) for label in labels] for face in open_faces]).reshape(-1, len(labels))
    chosen = iter(_cheapest(np.tile(costs, len(slots) // len(labels)) + [extra for _, extra in slots]))
    return [face.told or slots[next(chosen)][0] for face in shown]


def _cheapest(costs: Array) -> list[int]:
    """A column for each row, none twice: taken greedily, then swapped while that helps."""
    rows, columns = costs.shape
    padded = np.vstack([costs, np.zeros((columns - rows, columns))])
    chosen: list[int] = []
    for row in padded:
        chosen.append(next(int(column) for column in np.argsort(row) if column not in chosen))
    is_better = True
    while is_better:
        is_better = False
        for a, b in combinations(range(columns), 2):
            if (
                a < rows
                and padded[a, chosen[b]] + padded[b, chosen[a]] < padded[a, chosen[a]] + padded[b, chosen[b]] - 1e-9
            ):
                chosen[a], chosen[b], is_better = chosen[b], chosen[a], True
    return chosen[:rows]


def hand_lead(symbol: Symbol, dice: Mapping[str, Sequence[Symbol]]) -> float:
    """Above 0 for a print that looks like a hand, and more like the dice's hands than like their feet."""
    (seen,) = shapes([symbol.drawn(SIDE_PX)])
    lead = _NETWORK_WEIGHT * float(seen[SHAPES.index("hand")] - seen[SHAPES.index("foot")])
    if all(dice.get(name) for name in PRINTS):
        lead += max(map(symbol.likeness, dice["hand"])) - max(map(symbol.likeness, dice["foot"]))
    return lead


def hand_side(prints: Sequence[tuple[Symbol, Array]], dice: Mapping[str, Sequence[Symbol]]) -> Array | None:
    """The way that the hand side faces, if the prints say so clearly."""
    way = sum((hand_lead(symbol, dice) * way for symbol, way in prints), np.zeros(2))
    return way / np.linalg.norm(way) if np.linalg.norm(way) > _CLEAR_LEAD else None
