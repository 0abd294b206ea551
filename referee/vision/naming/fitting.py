"""Fitting the candidates of all pieces under the lighting that they agree on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.vision.naming.candidates import Candidate, may_vote
from referee.vision.naming.gallery import Label
from referee.vision.naming.guessing import Ranked
from referee.vision.naming.lighting import Lighting
from referee.vision.naming.template_fit import Comparison, Response, TemplateFit, Vote
from referee.vision.naming.trial import Trial

_LAMP_WITHIN = 6.0  # log odds below the likeliest piece; tile backs, which may be most of a picture, are further off
_LAMP_WITNESSES = 8  # pieces that are fitted for the lamp's colour; all of them would hardly say more
_MOST_VOTERS = 4  # candidates, of which the best fitting one votes for its piece
_VOTING_GAIN = 1.8  # beyond it the picture was flattened to fit, or lies in deep shade
_USUAL_GAIN = 1.4  # of most pieces, either way; it leaves each of them room to vote
_HALF_TRUSTED_AT = 0.3  # a residual, as a share of the picture's contrast


def lamp(pieces: Sequence[Ranked[Label]]) -> Lighting | None:
    """The light, from the likeliest pieces and their own taught pictures.

    Their mean colour gives it roughly, but a pale camera turns blue tiles as red as a warm lamp does, and its haze
    passes for more light. So a few are fitted, which tells these apart.
    """
    own = [(one, guess) for one in pieces if (guess := next((g for g in one.guesses if not g.exemplar.source), None))]
    least = max((guess.log_odds for _, guess in own), default=0) - _LAMP_WITHIN
    likely = [(one, guess) for one, guess in own if guess.is_hopeful and guess.log_odds > least]
    if not likely:
        return None
    rough = Lighting.measured([guess.light(one.patch) for one, guess in likely])
    witnesses = sorted(likely, key=lambda pair: -pair[1].log_odds)[:_LAMP_WITNESSES]
    comparisons = [Candidate(one, guess).compare(rough.light) for one, guess in witnesses]
    fits = [one.fit(rough.response) for one in comparisons]
    gain = float(np.median([fit.gain for fit in fits]))
    excess = gain / np.clip(gain, 1 / _USUAL_GAIN, _USUAL_GAIN)
    votes = (_vote(one, fit, excess) for one, fit in zip(comparisons, fits, strict=True))
    return rough.white_balanced([vote for vote in votes if vote], excess)


def _best_fit(comparisons: Sequence[Comparison], response: Response) -> tuple[Comparison, TemplateFit]:
    return min(((one, one.fit(response)) for one in comparisons), key=lambda pair: pair[1].cost)


def _vote(comparison: Comparison, fit: TemplateFit, shared_gain: float = 1.0) -> Vote | None:
    trust = 1 / (1 + (fit.cost / (_HALF_TRUSTED_AT * fit.contrast + 0.005) ** 2) ** 2)
    return comparison.vote(fit, trust) if 1 / _VOTING_GAIN < fit.gain / shared_gain < _VOTING_GAIN else None


def fit_source(
    listed: Sequence[list[Candidate[Label]]],
    source: str | None,
    lighting: Lighting | None,
    is_closed: bool,
    trials: dict[Candidate[Label], Trial[Label]],
) -> Lighting:
    """Fits all candidates of one source into `trials`, under the lighting that the pieces agree on, and gives that.

    With `is_closed`, these pieces have no vote on it.
    """
    pieces = [own for some in listed if (own := [one for one in some if one.exemplar.source == source])]
    lighting = lighting or Lighting.measured([some[0].guess.light(some[0].patch) for some in pieces])
    comparisons: dict[Candidate[Label], Comparison] = {}  # of voters alone: each takes 0.3 MB
    votes: dict[int, Vote] = {}
    for i, some in enumerate(() if is_closed else pieces):
        if may_vote(some[0].guess.log_odds):
            comparisons |= {one: one.compare(lighting.light) for one in some[:_MOST_VOTERS]}
            if vote := _vote(*_best_fit([comparisons[one] for one in some[:_MOST_VOTERS]], lighting.response)):
                votes[i] = vote
    lighting = lighting.with_votes(list(votes.values())) if votes else lighting
    for i, some in enumerate(pieces):
        response, others = lighting.without(votes.get(i)), len(lighting.votes) - (i in votes)
        for candidate in some:
            comparison = comparisons.pop(candidate) if candidate in comparisons else candidate.compare(lighting.light)
            trials[candidate] = Trial.of(candidate, comparison.fit(response), others)
    return lighting
