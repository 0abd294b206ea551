"""Teaching under the playing camera: what each still picture of the table adds to a draft."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from referee.arrays import Image
from referee.box.box import ALL_TILES
from referee.box.cutout import Cutout
from referee.box.draft import Draft, Item
from referee.box.locate import find_all, settled
from referee.box.resemblance import UNLIKE_BELOW, resemblance
from referee.box.review import is_whole
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import DICE
from referee.rules.ring import HOUSES
from referee.vision.detect.detection import Detection

TILES, BACKS = sum(ALL_TILES.values()), 2
FEWEST_TILES = 8
_OFF_SIZE = 1.25  # times the usual side, beyond which it is no tile of this box
_MOST_REPEATS = 4  # pictures of one face or house; each costs time in every reading
_SAME_BACK = 5.0  # in the ranker's log odds


@dataclass(frozen=True)
class Still:
    """The mean of a few frames in which the table lay still."""

    picture: Image
    is_at_rest: Callable[[Outline], bool] = lambda _: True
    is_new: Callable[[Outline], bool] = lambda _: True  # it did not lie like this in the last still picture


def gather(draft: Draft, still: Still, photo: str, has_all_tiles: bool = False) -> None:
    """Pieces may come in any order, except that backs follow the tiles. `photo` is to be the picture's name.

    A box may hold exact twins, so the tiles all come from one picture: the one that shows most of them.
    """
    image = Pyramid(still.picture)
    found = [one for one in find_all(image) if still.is_at_rest(one.outline) and is_whole(image, one)]
    tiles, dice, houses = ([one for one in found if one.form == form] for form in ("tile", "die", "house"))
    known = draft.of_form("tile")
    if len(known) >= TILES or has_all_tiles:
        _add_backs(draft, image, [one for one in tiles if still.is_new(one.outline)])
    elif len(tiles := _of_one_size(tiles)) > len(known):
        for earlier in {item.photo for item in known if item.photo}:
            draft.remove_photo(earlier)
        draft.items = [item for item in draft.items if item.form != "tile"]
        draft.add_found(image, settled(image, tiles), photo)
    if len(thrown := [one for one in dice if still.is_new(one.outline)]) <= len(DICE):
        draft.add_found(image, settled(image, thrown))
    if len(houses) == HOUSES and any(still.is_new(one.outline) for one in houses):
        _add_houses(draft, image, settled(image, houses), still)
    surplus = [item for form in ("die", "house") for group in draft.groups(form) for item in group[_MOST_REPEATS:]]
    draft.items = [item for item in draft.items if item not in surplus]


def _of_one_size(tiles: Sequence[Detection]) -> list[Detection]:
    if len(tiles) < FEWEST_TILES:
        return []
    plane = Plane.fit([one.outline for one in tiles])
    return [one for one in tiles if 1 / _OFF_SIZE < plane.shape(one.outline).side < _OFF_SIZE]


def _add_backs(draft: Draft, image: Pyramid, tiles: Sequence[Detection]) -> None:
    faces = [item.cutout for item in draft.of_form("tile")]
    usual_side = np.median([item.side_px for item in draft.of_form("tile")])
    for tile in tiles:
        backs, cutout = [item.cutout for item in draft.of_form("back")], Cutout.of(image, tile, "tile")
        if len(backs) >= BACKS or not 0.6 < tile.outline.side / usual_side < 1.6:
            continue
        if resemblance(cutout, faces).max() < UNLIKE_BELOW and resemblance(cutout, backs).max(initial=0) < _SAME_BACK:
            draft.items.append(Item("back", Cutout.of(image, settled(image, [tile])[0], "tile"), {"kind": "back"}))


def _add_houses(draft: Draft, image: Pyramid, houses: Sequence[Detection], still: Still) -> None:
    """They count only as three of three paints, so that a fist or a toy is not taken for one."""
    trial = draft.copy()
    trial.add_found(image, [one for one in houses if still.is_new(one.outline) or not draft.of_form("house")])
    if len(trial.groups("house")) == HOUSES:
        draft.items = trial.items
