"""Teaching under the playing camera: what each still picture of the table adds to a draft."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from referee.arrays import Image
from referee.box.box import ALL_TILES
from referee.box.cutout import Cutout
from referee.box.draft import FEWEST_TILES, Draft, Item
from referee.box.locate import find_all, locate, settled
from referee.box.resemblance import UNLIKE_BELOW, resemblance
from referee.box.review import is_whole
from referee.imaging.outline import Outline
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import DICE
from referee.rules.ring import HOUSES
from referee.vision.detect.close_up import inspect
from referee.vision.detect.detection import FORMS, POSSIBLE, Detection
from referee.vision.detect.finder import propose
from referee.vision.form import Form

STAGES = ("tiles", "backs", "dice")
TILES, BACKS = sum(ALL_TILES.values()), 2
_MORE_THAN_A_RING = 30  # tiles
_OFF_SIZE = 1.25  # times the usual side, beyond which it is no tile of this box
_MOST_REPEATS = 4  # pictures of one face or house; each costs time in every reading
_SAME_BACK = 5.0  # in the ranker's log odds
_POOR_SHARE = 1 / 3  # of the pieces of a form


@dataclass(frozen=True)
class Still:
    """The mean of a few frames in which the table lay still."""

    picture: Image
    is_at_rest: Callable[[Outline], bool] = lambda _: True
    is_new: Callable[[Outline], bool] = lambda _: True  # it did not lie at rest like this in the last still picture


def poor_pictures(draft: Draft, form: str) -> str | None:
    """Gives "small" or "blurred" if many pictures of this form are so, and close-ups would do better."""
    items = draft.of_form(form)
    flaws = ("small", "blurred")
    return next((flaw for flaw in flaws if sum(flaw in one.flaws for one in items) > _POOR_SHARE * len(items)), None)


def first_stage(draft: Draft) -> str:
    """Where a draft that is taken up again goes on. Tiles that have been labelled are never replaced."""
    if draft.of_form("back") or draft.of_form("die"):
        return "dice" if draft.of_form("tile") else "tiles"
    return "backs" if _has_tiles(draft, TILES) or any(item.told for item in draft.of_form("tile")) else "tiles"


def _has_tiles(draft: Draft, count: int) -> bool:
    return len(draft.of_form("tile")) >= count and not poor_pictures(draft, "tile")


def gather(draft: Draft, still: Still, photo: str, stage: str) -> str:
    """Adds what this stage is about, and gives the stage that is due then. `photo` is to be the picture's name."""
    image = Pyramid(still.picture)
    found = _all_as_tiles(image, find_all(image)) if stage == "tiles" else find_all(image)
    found = [one for one in found if still.is_at_rest(one.outline) and is_whole(image, one)]
    tiles, dice, houses = ([one for one in found if one.form == form] for form in ("tile", "die", "house"))
    if len(tiles) < FEWEST_TILES and len(houses) < HOUSES:
        houses = [one for one in _blocks(image) if still.is_at_rest(one.outline) and is_whole(image, one)]
    is_cleared = len(tiles) < FEWEST_TILES and len(houses) == HOUSES  # the family has gone on to the dice
    if stage == "tiles" and not (is_cleared and _has_tiles(draft, _MORE_THAN_A_RING)):
        _take_tiles(draft, image, _of_one_size(tiles), photo)
        return "backs" if _has_tiles(draft, TILES) else stage
    if stage == "backs" and not is_cleared:
        return "dice" if _add_backs(draft, image, _of_one_size(tiles) or tiles) >= BACKS else stage
    # Each die and house that lies there is new to a draft that has none.
    if len(thrown := [one for one in dice if still.is_new(one.outline) or not draft.of_form("die")]) <= len(DICE):
        draft.add_found(image, settled(image, thrown))
    moved = [one for one in houses if still.is_new(one.outline) or not draft.of_form("house")]
    if len(houses) == HOUSES and moved:
        _add_houses(draft, image, settled(image, moved))
    for group in (*draft.groups("die"), *draft.groups("house")):
        surplus = sorted(group, key=lambda item: len(item.flaws))[_MOST_REPEATS:]
        draft.items = [item for item in draft.items if item not in surplus]
    return "dice"


def _all_as_tiles(image: Pyramid, found: list[Detection]) -> list[Detection]:
    """In a spread, a tile with one large symbol may be taken for a die. A true die fails by its size later."""
    if not _MORE_THAN_A_RING <= sum(one.form == Form.TILE for one in found) < len(found):
        return found
    again = locate(image, [("tile", one.outline.centre) for one in found])
    return [second if first.form == Form.DIE else first for first, second in zip(found, again, strict=True)]


def _blocks(image: Pyramid) -> list[Detection]:
    """What the overview takes for houses. From close up, a house whose prints are out of sight is only a block."""
    likely = [one for one in propose(image) if one.form == Form.HOUSE and one.score > POSSIBLE][:HOUSES]
    return [_as_house(one) for one in inspect(image, likely) if one.is_crisp]


def _as_house(one: Detection) -> Detection:
    return replace(one, chances={form: float(form == Form.HOUSE) for form in FORMS})


def _of_one_size(tiles: Sequence[Detection]) -> list[Detection]:
    if len(tiles) < FEWEST_TILES:
        return []
    plane = Plane.fit([one.outline for one in tiles])
    return [one for one in tiles if 1 / _OFF_SIZE < plane.shape(one.outline).side < _OFF_SIZE]


def _take_tiles(draft: Draft, image: Pyramid, tiles: Sequence[Detection], photo: str) -> None:
    """A box may hold exact twins, so the tiles all come from one picture: the one that shows most of them."""
    known = draft.of_form("tile")
    if len(tiles) > len(known) or (len(tiles) == len(known) and poor_pictures(draft, "tile")):
        draft.items = [item for item in draft.items if item.form != "tile"]
        draft.photos = [name for name in draft.photos if any(item.photo == name for item in draft.items)]
        draft.add_found(image, settled(image, tiles), photo)


def _add_backs(draft: Draft, image: Pyramid, tiles: Sequence[Detection]) -> int:
    """Gives the number of tiles that lie face down: those that look like no face."""
    faces, face_down = [item.cutout for item in draft.of_form("tile")], 0
    for tile in tiles if faces else ():
        if resemblance(cutout := Cutout.of(image, tile, "tile"), faces).max() < UNLIKE_BELOW:
            face_down, backs = face_down + 1, [item.cutout for item in draft.of_form("back")]
            if len(backs) < BACKS and resemblance(cutout, backs).max(initial=0) < _SAME_BACK:
                cutout = Cutout.of(image, settled(image, [tile])[0], "tile")
                draft.items.append(Item("back", cutout, {"kind": "back"}))
    return face_down


def _add_houses(draft: Draft, image: Pyramid, houses: Sequence[Detection]) -> None:
    """They count only as three of three paints, so that a fist or a toy is not taken for one."""
    trial = draft.copy()
    trial.add_found(image, [_as_house(one) for one in houses])
    if len(trial.groups("house")) == HOUSES:
        draft.items = trial.items
