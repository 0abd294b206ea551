"""Naming regions by the taught pictures: rank, align, fit, and accept by one calibrated chance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from referee.arrays import Array, Homography
from referee.imaging.pyramid import Pyramid
from referee.vision.naming.candidates import Candidate, guesses, shortlist
from referee.vision.naming.evidence import chances, weigh
from referee.vision.naming.fitting import fit_source, lamp
from referee.vision.naming.gallery import Gallery, Label
from referee.vision.naming.inquiry import Inquiry, Region
from referee.vision.naming.lighting import Lighting
from referee.vision.naming.naming import Naming, Reason
from referee.vision.naming.patch import UNMOVED, Patch
from referee.vision.naming.trial import Trial

_STRANGER_ODDS = 2.5  # as a logarithm: in training one piece in five is untaught, at a table one in a hundred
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
        return self.lightings.get(None, Lighting())


class Matcher:
    """For one picture."""

    def __init__(
        self, image: Pyramid, conditions: Conditions | None = None, stranger_odds: float = _STRANGER_ODDS
    ) -> None:
        """`stranger_odds` is how much rarer than in training a piece is that no picture shows."""
        self._stranger_odds = stranger_odds
        self._image, self.conditions = image, conditions or Conditions()

    def name(self, gallery: Gallery[Label], regions: Sequence[Region]) -> list[Naming[Label]]:
        if not gallery.exemplars or not regions:
            return [Naming(region.outline, reason=Reason.UNLIKE) for region in regions]
        first = self._judged(gallery, self.fitted(gallery, regions))
        # Most doubt comes from a poor outline. The likeliest picture gives a better one, from which all start anew.
        again = {
            i: replace(regions[i], outline=outline) for i, one in enumerate(first) if (outline := one.better_outline())
        }
        if again:
            conditions = self.conditions
            second = self._judged(gallery, self.fitted(gallery, list(again.values()), is_retry=True))
            self.conditions = conditions
            for i, one in zip(again, second, strict=True):
                first[i] = first[i].or_surer(one)
        return [one.naming() for one in first]

    def _judged(self, gallery: Gallery[Label], inquiries: list[Inquiry[Label]]) -> list[Inquiry[Label]]:
        if tried := [inquiry for inquiry in inquiries if inquiry.trials]:
            evidence, measured = weigh([one.trials for one in tried], self.conditions.measured, gallery.flags)
            for inquiry, row in zip(tried, chances(evidence, self._stranger_odds), strict=True):
                inquiry.chances = row[: len(inquiry.trials)]
            if not gallery.are_symbols:
                self.conditions = replace(self.conditions, measured=measured)
        return inquiries

    def fitted(
        self, gallery: Gallery[Label], regions: Sequence[Region], is_retry: bool = False
    ) -> list[Inquiry[Label]]:
        frames = [region.outline.matrix @ (MIRROR if self.conditions.mirrored else UNMOVED) for region in regions]
        inquiries = self._ranked(gallery, regions, frames)
        if self.conditions.mirrored is None and not gallery.are_symbols:
            self.conditions = replace(self.conditions, mirrored=self._is_mirrored(gallery, inquiries))
            if self.conditions.mirrored:
                return self.fitted(gallery, regions)
        if None not in self.conditions.lightings and (lighting := lamp(inquiries)):
            self.conditions = replace(self.conditions, lightings=self.conditions.lightings | {None: lighting})
            if lighting.has_cast:  # under a warm lamp the ranker takes purple for orange
                inquiries = self._ranked(gallery, regions, frames)
        listed = [[Candidate(gallery, one.patch, guess) for guess in shortlist(one.ranked)] for one in inquiries]
        lightings = dict(self.conditions.lightings)
        trials: dict[Candidate[Label], Trial[Label]] = {}
        for source in {candidate.exemplar.source for some in listed for candidate in some}:
            lighting = lightings.get(source)
            # Flowers on a cloth pass for dice, so symbols have no say once the tiles have had theirs.
            is_closed = is_retry or (gallery.are_symbols and lighting is not None and lighting.is_settled)
            lightings[source] = fit_source(listed, source, lighting, is_closed, trials)
        self.conditions = replace(self.conditions, lightings=lightings)
        for inquiry, candidates in zip(inquiries, listed, strict=True):
            inquiry.candidates, inquiry.trials = candidates, [trials[candidate] for candidate in candidates]
        return inquiries

    def _ranked(
        self, gallery: Gallery[Label], regions: Sequence[Region], frames: Sequence[Homography]
    ) -> list[Inquiry[Label]]:
        patches = [Patch.cut(self._image, frame, region.cover) for region, frame in zip(regions, frames, strict=True)]
        ranked = guesses(gallery, patches, [region.outline for region in regions], self.conditions.lighting.light)
        return list(map(Inquiry, regions, patches, ranked))

    def _is_mirrored(self, gallery: Gallery[Label], inquiries: Sequence[Inquiry[Label]]) -> bool:
        """The likeliest pieces are asked: if even they fit better in a mirror, all do."""
        witnesses = sorted(inquiries, key=lambda one: -one.ranked[0].log_odds)[: 2 * _MIRROR_WITNESSES : 2]
        flipped = self._ranked(
            gallery, [one.region for one in witnesses], [one.patch.frame @ MIRROR for one in witnesses]
        )
        leads = [
            other.ranked[0].log_odds - one.ranked[0].log_odds for one, other in zip(witnesses, flipped, strict=True)
        ]
        return len(leads) > 2 and bool(np.mean(leads) > _MIRROR_LEAD)
