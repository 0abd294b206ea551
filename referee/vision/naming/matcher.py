"""Comparing pieces with the taught pictures: rank, align, fit and verify."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.imaging.area import Area
from referee.imaging.outline import Outline
from referee.imaging.pyramid import Pyramid, warped
from referee.vision.detect.detection import Detection, Silhouette
from referee.vision.naming.gallery import INSET, Gallery
from referee.vision.naming.lighting import Conditions, Lighting
from referee.vision.naming.odds import Label, Match
from referee.vision.naming.patch import UNMOVED, Patch, face_mask
from referee.vision.naming.shortlist import HOPELESS_BELOW, Ranked, View, ranked, ranked_again
from referee.vision.naming.verifier import Candidate, Evidence, evidence_of

_BATCH = 16  # pieces that are fitted together; the first batch has the likeliest, and settles the light
_LAMP_WITHIN = 6.0  # log odds below the likeliest piece; tile backs, which may be most of a picture, are further off
_MIRROR = np.diag([-1.0, 1, 1])
_MIRROR_WITNESSES, _MIRROR_LEAD = 5, 1.5  # pieces, and the mean log odds by which the mirror image must fit better
_LEAST_COVERED = 0.01  # of a piece; less is the close-up's doubt about its edge
_AROUND = np.ones((3, 3), np.uint8)
_SUREST = 14.0  # log odds
# The networks are trained on rougher pictures than a table gives, so in plain view their scores count for more.
# They are too sure of the smallest dice.
_SIDES_PX, _SHARPNESS = (16, 24), (0.65, 1.45)  # factors for the scores, by a piece's side


@dataclass(frozen=True)
class Region:
    """A flat picture to compare."""

    outline: Outline
    cover: Area | None = None
    beside: Area | None = None

    @classmethod
    def of(cls, piece: Detection, houses: Sequence[Silhouette] = ()) -> Region:
        """Without what lies on the piece or stands before it."""
        behind, outline = np.zeros(piece.whole.shape, np.float32), piece.outline
        for house in houses:
            if 0.4 < outline.reach(house.outline.centre) < 1.6 * (1 + 2 * house.outline.radius / outline.side):
                behind += warped(house.mask, np.linalg.solve(house.to_picture, piece.to_picture), len(behind)) > 0.3
        hidden = np.maximum(behind.clip(0, 1), piece.covered > 0.4)
        beside = Area(np.maximum(1 - piece.whole + piece.covered, hidden), piece.to_picture)
        # An outline may stop at the house behind which its tile goes on.
        is_covered = np.vdot(hidden + cv2.dilate(behind, _AROUND), piece.whole) > _LEAST_COVERED * piece.whole.sum()
        return cls(outline, Area(cv2.dilate(hidden, _AROUND), piece.to_picture) if is_covered else None, beside)

    @classmethod
    def of_top(cls, die: Detection) -> Region:
        return cls(die.outline, None, Area(1 - die.whole, die.to_picture))


class Matcher:
    """For one picture. Tiles are best compared first: they tell the light, by which the rest is judged."""

    def __init__(self, image: Pyramid, conditions: Conditions | None = None) -> None:
        self._image, self.conditions = image, conditions or Conditions()

    def match(self, gallery: Gallery[Label], regions: Sequence[Region]) -> list[Match[Label]]:
        if not gallery.exemplars or not regions:
            return [Match(region.outline) for region in regions]
        pieces = self.ranked(gallery, regions)
        matches = [Match(one.outline, {}, tuple(piece.labels)) for one, piece in zip(regions, pieces, strict=True)]
        for numbers, candidates, evidence in self.evidence(pieces):
            scores, log_odds = evidence.judged()
            for i, number in enumerate(numbers):
                rows = [row for row, one in enumerate(candidates) if one.piece == i]
                own, outline = candidates[rows[0] : rows[-1] + 1], regions[number].outline
                matches[number] = _match(pieces[number], outline, own, scores[rows], log_odds[rows])
        return matches

    def ranked(self, gallery: Gallery[Label], regions: Sequence[Region]) -> list[Ranked[Label]]:
        """On the way, the first pieces of a picture tell whether it is mirrored, and roughly the colour of its lamp."""
        flip = _MIRROR if self.conditions.mirrored else UNMOVED
        patches = [Patch.cut(self._image, one.outline.matrix @ flip, one.cover, one.beside) for one in regions]
        views = [list(map(View, gallery.poses(region.outline))) for region in regions]
        pieces = ranked(gallery, patches, views, self.conditions.lighting.light)
        if self.conditions.mirrored is None and not gallery.are_symbols:
            self.conditions = replace(self.conditions, mirrored=self._is_mirrored(pieces))
            if self.conditions.mirrored:
                return self.ranked(gallery, regions)
        if None not in self.conditions.lightings and (lights := _lights(pieces)):
            lighting = Lighting.measured(lights)
            self.conditions = replace(self.conditions, lightings=self.conditions.lightings | {None: lighting})
            if lighting.has_cast:  # under a warm lamp the ranker takes purple for orange
                pieces = ranked(gallery, patches, views, lighting.light)
        return ranked_again(pieces, self.conditions.lighting.light)

    def evidence(self, pieces: Sequence[Ranked[Label]]) -> Iterator[tuple[list[int], list[Candidate[Label]], Evidence]]:
        """Batch by batch: which of the pieces it holds, their candidates, and what the verifier is shown of these."""
        shortlists = {number: listed for number, piece in enumerate(pieces) if (listed := piece.shortlist())}
        order = sorted(shortlists, key=lambda number: -pieces[number].best.log_odds)
        for numbers in (order[first : first + _BATCH] for first in range(0, len(order), _BATCH)):
            candidates = [
                Candidate(i, guess, *pieces[number].aligned(guess))
                for i, number in enumerate(numbers)
                for guess in shortlists[number]
            ]
            self.conditions = replace(self.conditions, lightings=dict(self.conditions.lightings))
            yield numbers, candidates, evidence_of([pieces[i] for i in numbers], candidates, self.conditions.lightings)

    def _is_mirrored(self, pieces: Sequence[Ranked[Label]]) -> bool:
        """The likeliest pieces are asked: if even they fit better in a mirror, all do."""
        witnesses = sorted(pieces, key=lambda one: -one.log_odds.max())[: 2 * _MIRROR_WITNESSES : 2]
        patches = [
            Patch(cv2.flip(one.patch.around, 1), one.patch.frame @ _MIRROR, one.patch.cover) for one in witnesses
        ]
        flipped = ranked(pieces[0].gallery, patches, [one.views for one in witnesses], self.conditions.lighting.light)
        leads = [other.log_odds.max() - one.log_odds.max() for one, other in zip(witnesses, flipped, strict=True)]
        return len(leads) > 2 and bool(np.mean(leads) > _MIRROR_LEAD)


def _lights(pieces: Sequence[Ranked[Label]]) -> list[Array]:
    own = [(one, guess) for one in pieces if (guess := next((g for g in one.rivals if not g.exemplar.source), None))]
    least = max([HOPELESS_BELOW, *(guess.log_odds - _LAMP_WITHIN for _, guess in own)])
    return [guess.light(one.patch) for one, guess in own if guess.log_odds > least]


def _sharpness(piece: Ranked[Label], outline: Outline, pose: Homography) -> float:
    """A piece whose rim alone is covered is in plain view."""
    cover, inner = piece.patch.cover, face_mask(16, piece.gallery.has_round_faces, 2 * INSET)
    is_covered = cover and np.vdot(cover.within(piece.patch.frame @ pose, 16), inner) > _LEAST_COVERED * inner.sum()
    return 1.0 if is_covered else float(np.interp(outline.side, _SIDES_PX, _SHARPNESS))


def _match(
    piece: Ranked[Label], outline: Outline, candidates: Sequence[Candidate[Label]], scores: Array, log_odds: Array
) -> Match[Label]:
    """Whether the piece is taught at all is asked of the winner. The scores then share that among the labels."""
    winner, shares, ranks = int(scores.argmax()), dict[Label, float](), dict[Label, float]()
    likelihoods = np.exp(_sharpness(piece, outline, candidates[winner].pose) * (scores - scores.max())).tolist()
    for one, share in zip(candidates, likelihoods, strict=True):
        label = one.guess.exemplar.label
        shares[label] = shares.get(label, 0) + share
        ranks.setdefault(label, one.guess.log_odds)
    if len(shares) > 1:  # more twins may share the visible part than were fitted; they go with the usual loser
        usual, last = median(sorted(shares.values())[:-1]), min(ranks.values())
        for guess in piece.rivals:
            shares.setdefault(guess.exemplar.label, usual * math.exp(min(guess.log_odds - last, 0)))
    scale = math.exp(min(log_odds[winner], _SUREST)) / sum(shares.values())
    odds = {label: scale * shares[label] for label in sorted(shares, key=lambda label: -shares[label])}
    fitted = Outline.of_frame(piece.patch.frame @ candidates[winner].pose, outline.squareness)
    return Match(fitted if log_odds[winner] > 0 else outline, odds, tuple(dict.fromkeys([*odds, *piece.labels])))
