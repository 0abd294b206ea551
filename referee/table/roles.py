"""Dealing a few roles, such as the three dice or the three houses, among finds. No find takes two."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from referee.arrays import Array

_OTHER_MAKE = 0.05  # the likelihood that is left to two pieces of a set, however their sizes differ


def shares(weights: Array, absent: float, sides: Array, spread: float) -> Array:
    """The chance that each find (row) has each role (column), over all deals. A last row is for none of them.

    `weights` are the odds of each find in each role, against its being clutter, and `absent` is the weight of a role
    that no find has. The pieces of a set have one size: the logarithms of two `sides` differ by about `spread`.
    """
    count, roles = weights.shape
    weights, together = np.vstack([weights, np.full(roles, absent)]), np.ones((count + 1, count + 1))
    agreement = _OTHER_MAKE + np.exp(-0.5 * (np.log(sides / sides[:, None]) / spread) ** 2)
    together[:count, :count] = agreement * (1 - np.eye(count))
    finds, deals = np.ix_(*[np.arange(count + 1)] * roles), np.ones((count + 1,) * roles)
    for role, find in enumerate(finds):
        deals *= weights[find, role]
    for one, other in combinations(finds, 2):
        deals *= together[one, other]
    totals = [np.moveaxis(deals, role, 0).reshape(count + 1, -1).sum(1) for role in range(roles)]
    return np.array(totals).reshape(roles, count + 1).T / deals.sum()
