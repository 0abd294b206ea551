"""What all pieces of a picture share: how its lamp and camera differ from those of the taught pictures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from referee.arrays import Array
from referee.vision.naming.template_fit import Response, Vote

_FEWEST_FOR_COLOUR = 6  # with fewer pieces, a wrong guess could explain itself by the lamp
_LIGHT_GREY = 0.7  # of white, which itself may be clipped
_SLIGHT_CAST = 0.15  # as a logarithm, between two channels; the ranker sees through so much
_STRONGEST_CAST = 0.6  # as a logarithm; dividing out more would blow up the noise of a channel that is nearly black


@dataclass(frozen=True)
class Lighting:
    """Relative to the taught pictures of one source."""

    light: Array = field(default_factory=lambda: np.ones(3))  # the factor for blue, green and red
    votes: tuple[Vote, ...] = ()

    @classmethod
    def measured(cls, lights: Sequence[Array]) -> Lighting:
        """From each piece's light according to its likeliest picture."""
        logs = np.log(np.maximum(lights, 0.01))
        levels = logs.mean(1, keepdims=True)
        cast = np.median(logs - levels, axis=0).clip(-_STRONGEST_CAST, _STRONGEST_CAST)
        return cls(np.exp(np.median(levels) + cast * (len(lights) >= _FEWEST_FOR_COLOUR)))

    def white_balanced(self, votes: Sequence[Vote], gain: float = 1.0) -> Lighting:
        """With the colour that these pieces expect of something grey, `gain` times as bright, and without votes."""
        if len(votes) < _FEWEST_FOR_COLOUR:
            return self
        logs = np.log(self.light * np.maximum(Response.of(votes).paint(np.full(3, _LIGHT_GREY)), 0.01))
        cast = (logs - logs.mean()).clip(-_STRONGEST_CAST, _STRONGEST_CAST)
        return Lighting(gain * np.exp(np.log(self.light).mean() + cast))

    @property
    def has_cast(self) -> bool:
        return bool(np.ptp(np.log(self.light)) > _SLIGHT_CAST)

    @property
    def is_settled(self) -> bool:
        """Whether so many have voted that one vote moves nothing."""
        return len(self.votes) > 2 * _FEWEST_FOR_COLOUR

    def with_votes(self, votes: Sequence[Vote]) -> Lighting:
        return replace(self, votes=(*self.votes, *votes))

    @cached_property
    def response(self) -> Response:
        return Response.of(self.votes)

    def without(self, vote: Vote | None) -> Response:
        """The response according to all other pieces, since a wrong guess must not vouch for itself."""
        if vote is None or self.is_settled:
            return self.response
        return Response.of([other for other in self.votes if other is not vote])

    def paint(self, bgr: Array) -> Array:
        """How a taught colour comes out, with the light divided out."""
        return np.maximum(self.response.paint(bgr), 0)
