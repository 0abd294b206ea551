"""What each die face shows, and on which side a house has its hand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from referee.arrays import Array
from referee.box.propose.colours import colour_distance
from referee.box.propose.symbols import Symbol
from referee.rules.pieces import FEATURES, PRINTS, Face, FeatureFace, GemFace, StartFace

# Solidity, elongation and crossings as such symbols are usually drawn, and how far each may stray.
_USUAL_SHAPES = {
    "hand": (0.73, 1.45, 2.6),
    "foot": (0.82, 2.1, 2.0),
    "gem": (0.97, 1.1, 1.0),
    "cap": (0.83, 1.9, 1.0),
    "boots": (0.78, 1.55, 1.0),
    "stripes": (0.55, 1.2, 4.0),
}
_STRAY = np.array([0.1, 0.4, 1.2])
_MOST_COST = 4.0  # of one clue, so that none overrules all others
_SHAPE_WEIGHT, _LIKENESS_WEIGHT = 0.5, 6.0
_NO_COLOUR_COST = 1.0  # for a feature's face, which may have any colour, and for a colour that is not known
_WRONG_COUNT_COST, _SECOND_USE_COST = 1.5, 4.0
_CLEAR_LEAD = 0.25  # of a house's hand side over its other side, summed over its prints


@dataclass(frozen=True)
class Shown:
    """One face, however often it was photographed."""

    symbol: Symbol | None
    photos: int
    told: Face | None


def shape_of(face: Face) -> str:
    return face.print if isinstance(face, StartFace) else "gem" if isinstance(face, GemFace) else face.feature


def shape_cost(symbol: Symbol, shape: str) -> float:
    numbers = np.array([symbol.solidity, symbol.elongation, min(symbol.crossings, 4)])
    return float(np.minimum(((numbers - _USUAL_SHAPES[shape]) / _STRAY) ** 2, _MOST_COST).sum())


def colour_cost(symbol: Symbol, colour: Array | None) -> float:
    return _NO_COLOUR_COST if colour is None else min(float(colour_distance(symbol.colour, colour)) * 2, _MOST_COST)


def propose_faces(
    shown: Sequence[Shown], houses: Mapping[str, Array | None], gems: Mapping[str, Array | None]
) -> list[Face]:
    """The labels that fit best together; each is meant for one face."""
    labels: list[Face] = [StartFace(house, name) for house in houses for name in PRINTS]
    labels += [*map(GemFace, gems), *map(FeatureFace, FEATURES)]
    throws = max(1.0, sum(face.photos for face in shown) / 18)  # how often each of the 18 sides was photographed

    def cost(face: Shown, label: Face) -> float:
        if face.symbol is None:
            return 0.0
        colour = houses[label.house] if isinstance(label, StartFace) else gems.get(getattr(label, "gem", ""))
        sides = 1 if isinstance(label, StartFace) else 6 / len(gems) if isinstance(label, GemFace) else 2
        total = _SHAPE_WEIGHT * shape_cost(face.symbol, shape_of(label)) + colour_cost(face.symbol, colour)
        for other in shown:
            if other.told and other.symbol and not isinstance(other.told, FeatureFace):
                is_same = shape_of(other.told) == shape_of(label)
                total -= is_same * _LIKENESS_WEIGHT * (face.symbol.likeness(other.symbol) - 0.7) / 2
        return total + _WRONG_COUNT_COST * (face.photos > np.ceil(sides) * throws) + 0.4 * (face.photos < int(sides))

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
    """Above 0 for a print that looks more like the dice's hands than like their feet."""
    if all(dice.get(name) for name in PRINTS):
        return max(map(symbol.likeness, dice["hand"])) - max(map(symbol.likeness, dice["foot"]))
    return 0.0


def hand_side(prints: Sequence[tuple[Symbol, Array]], dice: Mapping[str, Sequence[Symbol]]) -> Array | None:
    """The way that the hand side faces, if the prints say so clearly."""
    way = sum((hand_lead(symbol, dice) * way for symbol, way in prints), np.zeros(2))
    return way / np.linalg.norm(way) if np.linalg.norm(way) > _CLEAR_LEAD else None
