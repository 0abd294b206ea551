"""Finding the pieces in a photo to teach from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.arrays import Array
from referee.box.trimming import trimmed
from referee.imaging.pyramid import Pyramid
from referee.vision.detect.close_up import detect, inspect, look_again, scrutinise
from referee.vision.detect.detection import LIKELY, Detection, Proposal
from referee.vision.detect.die import as_die
from referee.vision.detect.finder import propose
from referee.vision.form import Form

_TEACHING_ZOOMS = (1.0, 0.55, 0.28, 1.6)
_DIE_BELOW = 0.62  # of a tile's side
_CLEAR, _LEAST = 0.25, 0.15  # merits: from which a piece tells its form's size, and below which a click is searched
_SIZE_SPREAD = 0.3  # as a logarithm: how far pieces of one form differ in one photo
_FEW = 3  # outlines that may be unclear each for a reason of its own
_OTHER_FORM = 0.2  # what is left of the merit of something that the model takes for another form


def locate_all(image: Pyramid) -> list[Detection]:
    return settled(image, find_all(image))


def find_all(image: Pyramid) -> list[Detection]:
    """With no clicks to go by: every clear piece, row by row, and no symbol that is printed on one."""
    # A plain house is hardly told from a toy block, and nobody lays toys among the pieces to teach.
    clear = [one for one in detect(image, propose(image)) if one.confidence > LIKELY or one.form == Form.HOUSE]
    outer = [one for one in clear if not any(_is_printed_on(one, other) for other in clear)]
    outer = [one.taken_for(Form.DIE) if _has_size_of_die(one, outer) else one for one in outer]
    row_px = 1.2 * max((one.outline.side for one in outer), default=1)
    return sorted(outer, key=lambda one: (one.outline.centre[1] // row_px, one.outline.centre[0]))


def _is_printed_on(one: Detection, other: Detection) -> bool:
    is_inside = other.outline.side > 1.3 * one.outline.side and other.outline.reach(one.outline.centre) < 1
    return is_inside and not other.is_covered_at(one.outline.centre)


def _has_size_of_die(one: Detection, others: Sequence[Detection]) -> bool:
    """From straight above, a die with sharp edges looks like a small tile."""
    if one.form != Form.TILE:
        return False
    side, large = one.outline.side, [other.outline.side for other in others if other.form != Form.DIE]
    like_a_die = any(other.form == Form.DIE and 0.8 < side / other.outline.side < 1.25 for other in others)
    return side < _DIE_BELOW * float(np.quantile(large, 0.75)) or (like_a_die and len(others) < 10)


@dataclass(frozen=True)
class _Click:
    form: Form
    at: Array
    others: list[Array]  # the photo's other clicks, each of which lies on another piece
    usual_radius: float | None = None

    def nearest_other(self, one: Detection) -> float:
        """Where the nearest other click lies in an outline: 1 is its edge."""
        return min((one.outline.reach(at) for at in self.others), default=np.inf)

    def merit(self, one: Detection) -> float:
        outline = one.outline
        if (reach := outline.reach(self.at)) > 2 or self.nearest_other(one) < 1:
            return 0.0
        off_size = np.log(outline.radius / self.usual_radius) / _SIZE_SPREAD if self.usual_radius else 0.0
        # A symbol on a piece can pass for a piece from close up; the overview has the context to know better.
        looks = (_OTHER_FORM * sum(one.chances.values()) + one.chances[self.form]) * one.proposal.score**0.3
        return float(looks * one.crispness**3 * np.exp(-(reach**4) - off_size**2))


def locate(image: Pyramid, clicks: Sequence[tuple[str, Array]]) -> list[Detection]:
    """The piece under each click, given its form. Pieces of a form are of one size, and none holds another's click."""
    found = detect(image, propose(image, _TEACHING_ZOOMS))
    twice = 0.01 * max(image.size_wh)  # clicks that are this near mean one piece
    wanted = [
        _Click(Form(form), at, [other for _, other in clicks if np.hypot(*(other - at)) > twice]) for form, at in clicks
    ]
    first = [(click, best) for click in wanted if (best := max(found, key=click.merit, default=None))]
    clear = [(click.form, one.outline.radius) for click, one in first if click.merit(one) > _CLEAR]
    located = []
    for click in wanted:
        peers = [radius for form, radius in clear if form == click.form]
        click = replace(click, usual_radius=float(np.median(peers)) if len(peers) > 1 else None)
        best = max(found, key=click.merit, default=None)
        if best is None or click.merit(best) < _LEAST:
            best = _search(image, click)
        located.append(best.taken_for(click.form))
    located = list(map(_clear_of_others, wanted, settled(image, located)))
    if sum(not one.is_crisp for one in located) > max(_FEW, len(located) / 2):
        return [replace(one, crispness=0.0) for one in located]  # they touch, and a crisp shape may be artwork
    return located


def _search(image: Pyramid, click: _Click) -> Detection:
    """Try close-ups of every size round a click that the overview could not explain."""
    largest = min([min(image.size_wh) / 3, *(float(np.hypot(*(other - click.at))) for other in click.others)])
    proposals = [Proposal(click.at, float(radius), form=click.form) for radius in np.geomspace(8, max(9, largest), 14)]
    first = inspect(image, proposals)
    return max([*first, *look_again(image, look_again(image, first))], key=click.merit)


def _clear_of_others(click: _Click, one: Detection) -> Detection:
    """Where pieces touch, an outline can swallow its neighbours. It is cut back, and marked as no clear outline."""
    if click.nearest_other(one) >= 1:
        return one
    one = replace(one, outline=replace(one.outline, centre=click.at), crispness=0.0)
    return replace(one, outline=replace(one.outline, axes=one.outline.axes * min(1, click.nearest_other(one) / 2)))


def settled(image: Pyramid, detections: Sequence[Detection]) -> list[Detection]:
    """A last, slow look: every later reading rests on these outlines."""
    pieces = [
        scrutinise(image, again.taken_for(first.form)).taken_for(first.form)
        for first, again in zip(detections, look_again(image, detections), strict=True)
    ]
    pieces = [as_die(image, one) if one.form == Form.DIE else one for one in pieces]
    outlines = iter(trimmed(image, [one.outline for one in pieces if one.form == Form.TILE]))
    return [replace(one, outline=next(outlines)) if one.form == Form.TILE else one for one in pieces]
