"""Naming regions by the taught pictures: rank, align, fit, and accept by one calibrated chance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import Pyramid
from referee.vision.naming.candidates import Candidate, candidates
from referee.vision.naming.evidence import chances, weigh
from referee.vision.naming.fitting import fit_source, lamp
from referee.vision.naming.gallery import Gallery, Label
from referee.vision.naming.guessing import Ranked, View, ranked, straightened
from referee.vision.naming.inquiry import Inquiry, Region
from referee.vision.naming.lighting import Lighting
from referee.vision.naming.naming import Naming, Reason
from referee.vision.naming.patch import UNMOVED, Patch
from referee.vision.naming.trial import Trial

_TAUGHT_ODDS = 3.0  # as a logarithm: in training one piece in six is untaught, at a table one in a hundred
MIRROR = np.diag([-1.0, 1, 1])
_MIRROR_WITNESSES, _MIRROR_LEAD = 6, 1.5  # pieces, and the mean log odds by which the mirror image must fit better


@dataclass(frozen=True)
class Conditions:
    """What the pieces named so far say about a picture. In a game it is carried from one reading to the next."""

    mirrored: bool | None = None
    lightings: dict[str | None, Lighting] = field(default_factory=dict)  # by the source of the taught pictures
    measured: tuple[Array, ...] = ()  # of the best trials of tiles

    @property
    def lighting(self) -> Lighting:
        return self.lightings.get(None) or Lighting()


class Matcher:
    """For one picture."""

    def __init__(self, image: Pyramid, conditions: Conditions | None = None, taught_odds: float = _TAUGHT_ODDS) -> None:
        """`taught_odds` is how much likelier than in training a piece is a taught one, as a logarithm."""
        self._image, self.conditions, self._taught_odds = image, conditions or Conditions(), taught_odds

    def name(self, gallery: Gallery[Label], regions: Sequence[Region]) -> list[Naming[Label]]:
        if not gallery.exemplars or not regions:
            return [Naming(region.outline, reason=Reason.UNLIKE) for region in regions]
        inquiries = self.fitted(gallery, regions)
        if tried := [inquiry for inquiry in inquiries if inquiry.trials]:
            evidence, measured = weigh([one.trials for one in tried], self.conditions.measured, gallery.flags)
            taught_odds = np.array([self._taught_odds - one.region.stranger_odds for one in tried])
            for inquiry, row in zip(tried, chances(evidence, taught_odds), strict=True):
                inquiry.chances = row[: len(inquiry.trials)]
            if not gallery.are_symbols:
                self.conditions = replace(self.conditions, measured=measured)
        return [one.naming() for one in inquiries]

    def fitted(self, gallery: Gallery[Label], regions: Sequence[Region]) -> list[Inquiry[Label]]:
        pieces = self._ranked(gallery, regions)
        listed = list(map(candidates, pieces))
        lightings = dict(self.conditions.lightings)
        trials: dict[Candidate[Label], Trial[Label]] = {}
        for source in {candidate.exemplar.source for some in listed for candidate in some}:
            lighting = lightings.get(source)
            # Flowers on a cloth pass for dice, so symbols have no say once the tiles have had theirs.
            is_closed = gallery.are_symbols and lighting is not None and lighting.is_settled
            lightings[source] = fit_source(listed, source, lighting, is_closed, trials)
        self.conditions = replace(self.conditions, lightings=lightings)
        return [
            Inquiry(region, piece, some, [trials[candidate] for candidate in some])
            for region, piece, some in zip(regions, pieces, listed, strict=True)
        ]

    def _ranked(self, gallery: Gallery[Label], regions: Sequence[Region]) -> list[Ranked[Label]]:
        """On the way, the first pieces of a picture tell whether it is mirrored, and the colour of its lamp."""
        flip = MIRROR if self.conditions.mirrored else UNMOVED
        patches = [Patch.cut(self._image, one.outline.matrix @ flip, one.cover, one.beside) for one in regions]
        views = [list(map(View, gallery.poses(region.outline))) for region in regions]
        pieces = ranked(gallery, patches, views, self.conditions.lighting.light)
        if self.conditions.mirrored is None and not gallery.are_symbols:
            self.conditions = replace(self.conditions, mirrored=self._is_mirrored(pieces))
            if self.conditions.mirrored:
                return self._ranked(gallery, regions)
        if None not in self.conditions.lightings and (lighting := lamp(pieces)):
            self.conditions = replace(self.conditions, lightings=self.conditions.lightings | {None: lighting})
            if lighting.has_cast:  # under a warm lamp the ranker takes purple for orange
                pieces = ranked(gallery, patches, views, lighting.light)
        return straightened(pieces, self.conditions.lighting.light)

    def _is_mirrored(self, pieces: Sequence[Ranked[Label]]) -> bool:
        """The likeliest pieces are asked: if even they fit better in a mirror, all do."""
        witnesses = sorted(pieces, key=lambda one: -one.log_odds.max())[: 2 * _MIRROR_WITNESSES : 2]
        patches = [Patch.cut(self._image, one.patch.frame @ MIRROR, one.patch.cover) for one in witnesses]
        flipped = ranked(pieces[0].gallery, patches, [one.views for one in witnesses], self.conditions.lighting.light)
        leads = [other.log_odds.max() - one.log_odds.max() for one, other in zip(witnesses, flipped, strict=True)]
        return len(leads) > 2 and bool(np.mean(leads) > _MIRROR_LEAD)
