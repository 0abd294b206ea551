"""Which of the face-down piles is the stack. A hand on a player's own pile must not be a call. No pictures."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import mapped
from referee.tracking.events import PileGone, PileSeen


@dataclass(eq=False)
class Pile:
    at: Array
    since: float
    seen_at: float  # when it was last found or uncovered
    is_early: bool = True  # it lay there before any tile was won


class Stack:
    """It is the pile that was marked, the only one at the start, one that was drawn from, or its successor."""

    def __init__(self, marked_px: Array | None = None) -> None:
        self._pile = None if marked_px is None else Pile(marked_px, -math.inf, -math.inf)
        self.piles = [self._pile] if self._pile else []
        self.moved_at = -math.inf  # when it was last found in another spot
        self._is_proven = marked_px is not None
        self._missing: Pile | None = None  # the stack as it was last seen, once it has gone from there
        self._lost_px: Array | None = None  # in a view that has since changed

    @property
    def at(self) -> Array | None:
        return self._pile.at if self._pile else None

    @property
    def spots(self) -> list[Array]:
        """Where it may be, if that is not certain. Where it has gone, its last tile may just have been drawn."""
        if self._missing:
            return [self._missing.at, *(pile.at for pile in self.piles if pile.since > self._missing.seen_at)]
        return [pile.at for pile in self.piles if pile is self._pile or (self._pile is None and pile.is_early)]

    @property
    def seen_at(self) -> float:
        return self._pile.seen_at if self._pile else -math.inf

    def see(self, event: PileSeen | PileGone, tile_px: float, tiles_are_won: bool) -> None:
        """Once tiles are won, a new pile is a player's own unless the stack has gone."""
        pile = next((pile for pile in self.piles if math.dist(pile.at, event.at) < tile_px), None)
        if isinstance(event, PileSeen) and pile:
            pile.at, pile.seen_at = event.at, event.t
        elif isinstance(event, PileSeen):
            self.piles.append(Pile(event.at, event.t, event.t, not tiles_are_won))
        elif pile:
            self.piles.remove(pile)
            if pile is self._pile:
                self._pile, self._missing = None, pile
        if self._missing:
            if len(new := [pile for pile in self.piles if pile.since > self._missing.seen_at]) == 1:
                self.moved_at = event.t if math.dist(new[0].at, self._missing.at) > tile_px else self.moved_at
                self._pile, self._missing = new[0], None
        elif not (self._is_proven or tiles_are_won):
            self._pile = self.piles[0] if len(self.piles) == 1 else None

    def drawn_from(self, pile: Pile) -> None:
        """A hand went there, and then filled a gap."""
        self._pile, self._missing, self._is_proven = pile, None, True

    def lose(self) -> None:
        self._lost_px = self._lost_px if self._pile is None else self._pile.at
        self._pile, self._missing, self.piles = None, None, []

    def find_again(self, before: Array, now: Array) -> None:
        """In a view in which the ring's places `before` lie at `now`."""
        if self._lost_px is not None and (mapping := cv2.findHomography(np.array(before), now)[0]) is not None:
            self.piles.append(pile := Pile(mapped(mapping, self._lost_px)[0], -math.inf, -math.inf))
            self.drawn_from(pile)
        self._lost_px = None
