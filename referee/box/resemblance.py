"""How alike the pictures of pieces are, for one pass of the ranker each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol
from weakref import WeakKeyDictionary

import numpy as np

from referee.arrays import Array
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, form_of
from referee.vision.naming import ranking
from referee.vision.naming.houses import paint_distance
from referee.vision.naming.patch import Patch

if TYPE_CHECKING:
    from referee.box.box import TaughtPiece

_FINE_TURNS = 24
_SURELY_SQUARE = 0.55  # the squareness from which a piece's corners give its turn
# In the ranker's log odds. On rendered tables a piece scores about 11 against its own picture, and a back -5.
UNLIKE_BELOW, _OTHER_LEADS_BY = 0.0, 1.5
_OTHER_PAINT, _OTHER_PAINT_LEADS_BY = 0.3, 0.05  # in `paint_distance`


class Pictured(Protocol):
    @property
    def outline(self) -> Outline: ...

    @property
    def paint(self) -> Array | None: ...

    def pyramid(self) -> Pyramid: ...


_as_outlined: WeakKeyDictionary[Pictured, Array] = WeakKeyDictionary()


def _features(piece: Pictured, turns: int) -> Array:
    patch = Patch.cut(piece.pyramid(), piece.outline.matrix)
    poses = (Outline(np.zeros(2), turned(2 * np.pi * turn / turns)).matrix for turn in range(turns))
    return ranking.features([patch.face(pose) for pose in poses])


def resemblance(piece: Pictured, others: Sequence[Pictured], is_die: bool = False) -> Array:
    """For each of the other tiles or dice, the log odds that it is the same. A die's symbol may lie at any turn."""
    if not others:
        return np.empty(0)
    for other in others:
        if other not in _as_outlined:
            _as_outlined[other] = _features(other, 1)
    turns = _FINE_TURNS if is_die or piece.outline.squareness < _SURELY_SQUARE else 4
    known = np.concatenate([_as_outlined[other] for other in others], axis=1)
    return np.asarray(ranking.log_odds(_features(piece, turns), known).max(axis=0))


def may_show(piece: Pictured, form: str, taught: Sequence[TaughtPiece]) -> set[Piece]:
    """The taught labels that a picture may show. There are none for a back, a hand, bare table or a foreign piece."""
    rivals = [other for other in taught if form_of(other.label) == form]
    if form == "house":
        scores = np.array([-_paint_distance(piece, other) for other in rivals])
        floor, lead = -_OTHER_PAINT, _OTHER_PAINT_LEADS_BY
    else:
        scores, floor, lead = resemblance(piece, rivals, form == "die"), UNLIKE_BELOW, _OTHER_LEADS_BY
    least = max(floor, scores.max(initial=-np.inf) - lead)
    return {other.label for other, score in zip(rivals, scores, strict=True) if score >= least}


def _paint_distance(one: Pictured, other: Pictured) -> float:
    return np.inf if one.paint is None or other.paint is None else paint_distance(one.paint, other.paint)
