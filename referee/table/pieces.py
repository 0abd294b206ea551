"""All pieces of one picture, named. Tiles come first: they give the plane, which says what else can be a piece."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from referee.imaging.outline import Outline, nearest_reach
from referee.imaging.plane import Plane
from referee.imaging.pyramid import Pyramid
from referee.rules.pieces import Piece, Unknown
from referee.table import dice, houses
from referee.table.reading import Observation
from referee.vision.detect.close_up import look_again
from referee.vision.detect.detection import CERTAIN, FORMS, LIKELY, POSSIBLE, Detection
from referee.vision.detect.die import as_die
from referee.vision.form import Form
from referee.vision.naming.naming import PieceNamer, Reason

_SIDES = {Form.TILE: (0.62, 1.5), Form.DIE: (0.15, 0.85), Form.HOUSE: (0.55, 2.8)}  # least and most, in tile sides
_OTHER_FORM = {Form.TILE: 0.02, Form.DIE: 0.02, Form.HOUSE: 0.1}  # the chance from which a form is tried
_FEWEST_NAMED, _FEWEST_UNNAMED = 6, 12  # tiles that give a plane
_SIDEWAYS = 0.4  # radians between the picture's top and the scene's, beyond what the models were trained on
_BEHIND_A_HOUSE = 1.3  # half sides from its centre
_SAME_PLACE = 0.55  # half sides


class Pieces:
    def __init__(self, image: Pyramid, namer: PieceNamer[Piece], kept: Sequence[Observation]) -> None:
        self._image, self._namer = image, namer
        self.found = list(kept)
        self.plane: Plane | None = None

    @property
    def up(self) -> float:
        """The models take a die's upper face for its top, so a sideways picture is turned for them."""
        plane = self.plane
        return plane.up_angle if plane and plane.is_tilted and abs(plane.up_angle) > _SIDEWAYS else 0.0

    def add(self, detections: Sequence[Detection], were_expected: bool = False) -> None:
        """Each is tried as the form that it looks like, then as another that its size allows: a blank house or a
        sharp-edged die looks like a tile from above, and a thick tile like a die.

        Where a tile is expected the close-up may see one in the bare table's grain, so there it must be named.
        """
        tiles = [one for one in detections if one.form == Form.TILE]
        first = dict(zip(tiles, self._named(tiles), strict=True))
        self.plane = self.plane or _plane_of([*self.found, *first.values()])
        first = {one: seen for one, seen in first.items() if self._fits(seen.outline, Form.TILE)}
        named = {tile: seen for tile, seen in first.items() if seen.options}
        self.found = [seen for seen in self.found if not (seen.form == Form.DIE and _is_print(seen.outline, named))]
        rest = [one for one in detections if one not in named and not self._is_printed_on(one, named)]
        if self.up:
            rest = [look_again(self._image, [one], self.up)[0] if one.form != Form.TILE else one for one in rest]
        tries = [(one, taken) for one in rest for taken in self._other_forms(one, is_tried=one in tiles)]
        tries = [(one, taken) for one, taken in tries if not self._is_printed_on(taken, named)]
        tries = [(one, taken) for one, taken in tries if not self._borrows_paint(one, taken, rest)]
        tries = [(one, top) for one, taken in tries if (top := self._top_of(taken))]
        readings = {one: [first[one]] if one in first else [] for one in rest}
        for (one, _), seen in zip(tries, self._named([taken for _, taken in tries]), strict=True):
            readings[one].append(seen)
        for seen in (*named.values(), *(max(some, key=_tells) for some in readings.values() if some)):
            if seen.options or not (were_expected and seen.form == Form.TILE):
                self._place(seen)
        self.found = houses.with_room(dice.tops_only(self.found, self.plane), self.plane)

    def _named(self, detections: Sequence[Detection]) -> list[Observation]:
        return [
            Observation(
                Unknown(),
                naming.outline,
                one.form,
                # By its shape a plain house is hardly told from a toy block; its very paint says more.
                max(one.confidence, CERTAIN * (one.form == Form.HOUSE and naming.reason == Reason.NAMED)),
                one.ground if one.form == Form.HOUSE else None,
                naming.hand_way,
                naming.guesses if naming.reason != Reason.UNLIKE or one.confidence > LIKELY else (),
                one.silhouette,
            ).narrowed(naming.labels)
            for one, naming in zip(detections, self._namer.name(detections), strict=True)
        ]

    def _fits(self, outline: Outline, form: Form) -> bool:
        return self.plane is None or _SIDES[form][0] < self.plane.shape(outline).side < _SIDES[form][1]

    def _other_forms(self, one: Detection, is_tried: bool) -> Iterator[Detection]:
        for form in FORMS[is_tried:]:
            # With no plane, a picture is cheaply tried and safely refused; paint is not.
            least = _OTHER_FORM[form] if self.plane or form == Form.HOUSE else 0
            is_proposed = form == one.proposal.form == Form.DIE  # only the overview sees how small it is
            if (is_proposed or one.chances[form] >= least) and self._fits(one.outline, form):
                chances = dict.fromkeys(FORMS, 0.0) | {form: one.chances[form]}
                yield replace(one, proposal=replace(one.proposal, form=form), chances=chances)

    def _top_of(self, one: Detection) -> Detection | None:
        if one.form != Form.DIE:
            return one
        die = as_die(self._image, one, self.up)
        may_be_one = die.confidence > POSSIBLE and self._fits(die.outline, Form.DIE)
        return dice.levelled(die, self.plane) if may_be_one else None

    def _is_printed_on(self, one: Detection, named: dict[Detection, Observation]) -> bool:
        at = one.outline.centre
        kept = [seen for seen in self.found if seen.form == Form.TILE and seen.options and seen.outline.reach(at) < 1]
        return one.form == Form.DIE and _is_print(one.outline, named, bool(kept))

    def _borrows_paint(self, one: Detection, taken: Detection, others: Sequence[Detection]) -> bool:
        """The outline of a tile behind a house holds little but that house's roof."""
        if taken.form != Form.HOUSE or one.form == Form.HOUSE:
            return False
        pieces: list[Detection | Observation] = [*others, *self.found]
        likely = [other.outline for other in pieces if other.form == Form.HOUSE and other.confidence > LIKELY]
        return bool(nearest_reach(likely, [one.outline.centre])[0] < _BEHIND_A_HOUSE)

    def _place(self, new: Observation) -> None:
        """Of two sightings of one piece, the one that tells more stays."""
        for i, old in enumerate(self.found):
            if (old.form == Form.DIE) == (new.form == Form.DIE) and old.outline.reach(new.outline.centre) < _SAME_PLACE:
                if new.options and not old.options:
                    self.found[i] = new
                if not (new.options and old.options) or new.form == Form.DIE or set(new.options) & set(old.options):
                    return
        self.found.append(new)


def _is_print(die: Outline, tiles: dict[Detection, Observation], is_on_a_kept_tile: bool = False) -> bool:
    """A tile's gem or boots look just like a die's face. A real die would be seen to cover the tile."""
    covered = [tile.is_covered_at(die.centre) for tile, seen in tiles.items() if seen.outline.reach(die.centre) < 1]
    return not any(covered) and (bool(covered) or is_on_a_kept_tile)


def _tells(seen: Observation) -> tuple[bool, bool, float]:
    """A picture that matches proves more than paint, and either more than a likely shape."""
    return bool(seen.options) and seen.form != Form.HOUSE, bool(seen.options), seen.confidence


def _plane_of(pieces: Sequence[Observation]) -> Plane | None:
    """Named tiles if there are enough, since a cloth's pattern would spoil it."""
    tiles = [seen for seen in pieces if seen.form == Form.TILE]
    named, likely = [seen for seen in tiles if seen.options], [seen for seen in tiles if seen.confidence > LIKELY]
    some = named if len(named) >= _FEWEST_NAMED else likely if len(likely) >= _FEWEST_UNNAMED else []
    return Plane.fit([seen.outline for seen in some]) if some else None
