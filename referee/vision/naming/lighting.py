"""What all pieces of a picture share: how its lamp and camera differ from those of the taught pictures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from referee.arrays import Array
from referee.vision.naming.template_fit import TERMS, Fits, Pairs, Response

_FEWEST_FOR_COLOUR = 6  # with fewer pieces, a wrong guess could explain itself by the lamp
_SETTLED_FROM = 12  # votes; then flowers that pass for dice have no say
_LIGHT_GREY = np.full((1, 3), 0.7)  # white itself may be clipped
_SLIGHT_CAST = 0.15  # as a logarithm, between two channels; the ranker sees through so much
_STRONGEST_CAST = 0.6  # as a logarithm; dividing out more would blow up the noise of a channel that is nearly black
_VOTING_GAIN = 1.8  # times the usual one; beyond it the picture was flattened to fit, or lies in deep shade
_HALF_TRUSTED_AT = 0.1  # the cost of a fit


@dataclass(frozen=True)
class Lighting:
    """Relative to the taught pictures of one source."""

    light: Array = field(default_factory=lambda: np.ones(3))  # the factor for blue, green and red
    votes: Array = field(default_factory=lambda: np.zeros((TERMS, TERMS + 1)))  # their sum
    costs: tuple[float, ...] = ()  # of the fits that have voted

    @classmethod
    def measured(cls, lights: Sequence[Array]) -> Lighting:
        """Roughly, from the ratios of seen to taught mean colours."""
        logs = np.log(np.maximum(lights, 0.01))
        levels = logs.mean(1, keepdims=True)
        cast = np.median(logs - levels, axis=0).clip(-_STRONGEST_CAST, _STRONGEST_CAST)
        return cls(np.exp(np.median(levels) + cast * (len(lights) >= _FEWEST_FOR_COLOUR)))

    def white_balanced(self, gain: float) -> Lighting:
        """With the colour that the votes expect of something grey, and without them.

        Mean colours are not enough: a pale camera turns blue tiles as red as a warm lamp does.
        """
        logs = np.log(self.light * np.maximum(self.response.paint(_LIGHT_GREY)[0], 0.01))
        cast = (logs - logs.mean()).clip(-_STRONGEST_CAST, _STRONGEST_CAST)
        return Lighting(gain * np.exp(np.log(self.light).mean() + cast))

    @property
    def has_cast(self) -> bool:
        return bool(np.ptp(np.log(self.light)) > _SLIGHT_CAST)

    @cached_property
    def response(self) -> Response:
        return Response.of(self.votes)

    def paint(self, bgr: Array) -> Array:
        """How taught colours come out, with the light divided out."""
        return np.maximum(self.response.paint(bgr), 0)


@dataclass(frozen=True)
class Conditions:
    """What the pieces compared so far say about a picture. In a game it is carried from one reading to the next."""

    mirrored: bool | None = None
    lightings: dict[str | None, Lighting] = field(default_factory=dict)  # by the source of the taught pictures

    @property
    def lighting(self) -> Lighting:
        return self.lightings.get(None) or Lighting()


def agreed(pairs: Pairs, pieces: Array, may_vote: Array, lighting: Lighting) -> tuple[Lighting, Response]:
    """Lights the pairs. Gives the lighting with their votes, and for each pair the response that the other pieces
    expect, since a wrong guess must not vouch for itself. `pieces` numbers the piece of each pair."""
    pairs.light(lighting.light)
    if len(lighting.costs) >= _SETTLED_FROM or not may_vote.any():
        return lighting, lighting.response
    voted, rows, votes, fits = _voted(pairs, pieces, may_vote, lighting)
    if not lighting.costs and len(rows) >= _FEWEST_FOR_COLOUR:
        lighting = voted.white_balanced(float(np.median(fits.gain[rows])))
        pairs.light(lighting.light)
        voted, rows, votes, _ = _voted(pairs, pieces, may_vote, lighting)
    if len(voted.costs) >= _SETTLED_FROM:  # one vote among so many moves nothing
        return voted, voted.response
    own = np.zeros((pieces.max() + 1, *voted.votes.shape))
    own[pieces[rows]] = votes
    others = Response.of(voted.votes - own)
    return voted, Response(others.mean[pieces], others.stiffness[pieces])


def _voted(pairs: Pairs, pieces: Array, may_vote: Array, lighting: Lighting) -> tuple[Lighting, Array, Array, Fits]:
    """Each piece votes by its best fitting pair. Also gives the rows of those pairs, and their votes."""
    fits = pairs.fit(lighting.response)
    order = np.flatnonzero(may_vote)[np.argsort(fits.cost[may_vote])]
    rows = order[np.unique(pieces[order], return_index=True)[1]]
    usual = np.median(fits.gain[rows]) if len(rows) >= _FEWEST_FOR_COLOUR else 1
    rows = rows[abs(np.log(fits.gain[rows] / usual)) < np.log(_VOTING_GAIN)]
    votes = pairs.votes(rows, fits, 1 / (1 + (fits.cost[rows] / _HALF_TRUSTED_AT) ** 2))
    costs = (*lighting.costs, *fits.cost[rows].tolist())
    return replace(lighting, votes=lighting.votes + votes.sum(0), costs=costs), rows, votes, fits
