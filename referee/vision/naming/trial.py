"""One taught picture laid over a piece: how well it fits, and whether it beats another."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import unit_from_pixels, warped
from referee.vision.naming.look import Fit, Look, smoothed

_LOCAL_WEIGHTS = np.array([0.45, 1, 1], np.float32)  # a spot that differs in brightness alone may be a shadow
_SHADOW_TINT = 0.035  # shadows are lit by other lamps, so their colour differs a little


@dataclass
class Trial:
    exemplar: int
    frame: Array
    look: Look
    observed: Array
    seen: Array | None
    fit: Fit

    @cached_property
    def _soft(self) -> Array:
        return smoothed(self.fit.residual, len(self.look.mask) / 40)

    @cached_property
    def _inside(self) -> Array:
        inside = (self.look.mask if self.seen is None else self.look.mask * self.seen) > 0.5
        return inside if inside.any() else ~inside

    @property
    def overall(self) -> float:
        """The residual as a share of the taught picture's contrast."""
        return float(np.sqrt(self.fit.cost)) / (max(self.fit.gain, 0.01) * max(self.look.contrast, 0.06))

    @property
    def is_light_plausible(self) -> bool:
        """No lamp deepens a print: a pale one with its contrast turned up would pass for a solid one."""
        gain, offset = self.fit.terms[:2]
        return bool(0.3 < gain < 3 and -offset < 0.45 * gain * self.look.planes[0].max())

    @cached_property
    def local(self) -> float:
        """The residual at the worst spot, less what the noise in the rest explains."""
        size = np.sqrt(np.einsum("i,ijk,ijk->jk", _LOCAL_WEIGHTS, self._soft, self._soft))
        # The rim counts half: the table or the tile's cut edge may show in it.
        core = cv2.erode(self.look.mask, np.ones((5, 5), np.uint8), borderValue=(0,))
        return (float((size * (0.5 + 0.5 * core)).max()) - 2 * _median(size[self._inside])) / max(self.fit.gain, 0.01)

    @cached_property
    def shadowless(self) -> Trial:
        """Fitted again with broad shadows divided out. A median keeps their edges and spares small details."""
        gain, offset = self.fit.terms[:2]
        expected = np.maximum(gain * self.look.planes[0] + offset, 0)
        _, nearest = cv2.distanceTransformWithLabels(
            (~self._inside).astype(np.uint8), cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL
        )

        def broad(plane: Array) -> Array:
            extended = np.clip(plane[self._inside], 0, 255).astype(np.uint8)[np.asarray(nearest, np.int32) - 1]
            return cv2.blur(cv2.medianBlur(extended, len(plane) // 4 * 2 - 1).astype(np.float32), (3, 3))

        observed = self.observed / np.clip(broad(120 * (self.observed[0] + 0.02) / (expected + 0.02)) / 120, 0.35, 2)
        tints = self.look.fit(observed, self.seen).residual[1:]
        for plane, tint in zip(observed[1:], tints, strict=True):
            plane -= np.clip((broad(128.5 + 1000 * tint) - 128) / 1000, -_SHADOW_TINT, _SHADOW_TINT)
        return Trial(self.exemplar, self.frame, self.look, observed, self.seen, self.look.fit(observed, self.seen))

    def beats(self, rival: Trial) -> bool:
        """Whether the piece clearly sides with this trial in the spots where the two differ."""
        if rival.fit.cost < 4 * self.fit.cost and rival.local < self.local - 0.025:
            return False  # the rival's faults are spread thinly, as from a poor outline; this one's are in one spot
        if rival.fit.cost < 4 * self.fit.cost and self._differs_only_under_cover(rival):
            return False  # what is left in view are the accidents of teaching
        if rival.fit.cost > 2.6 * self.fit.cost + 1e-4 * self.fit.gain**2:
            return True
        side, other = len(self.look.mask), self._in_own_frame(rival, rival._soft)
        # Small, strong details show at the fine scale; faint, broad ones at the coarse one.
        return self._sides_against(self._soft, other) or self._sides_against(
            *(smoothed(p, side / 24) for p in (self._soft, other))
        )

    def _in_own_frame(self, rival: Trial, planes: Array) -> Array:
        side = len(self.look.mask)
        warp = np.linalg.solve(rival.frame @ unit_from_pixels(side), self.frame @ unit_from_pixels(side))
        return np.stack([warped(plane, warp, side) for plane in planes])

    def _differs_only_under_cover(self, rival: Trial) -> bool:
        if self.seen is None:
            return False
        own, other = (trial.look.planes * trial.fit.gain for trial in (self, rival))
        both = self.look.mask * self._in_own_frame(rival, rival.look.mask[None])[0]
        apart = (smoothed((own - self._in_own_frame(rival, other)) * both, len(both) / 24) ** 2).sum(0)
        return bool((apart * self.seen**2).max() < 0.25 * apart.max())

    def _sides_against(self, own: Array, other: Array) -> bool:
        apart, own_error = ((other - own) ** 2).sum(0), (own**2).sum(0)
        spots = apart >= 0.3 * apart.max()
        distance, mine, theirs = (float(plane[spots].mean()) for plane in (apart, own_error, (other**2).sum(0)))
        noise = _median(own_error[self._inside])
        # On the line from the rival's picture (0) to this one's (1), the piece must lie in the last fifth,
        # or in the last third if little else is unexplained.
        along = 0.5 + (theirs - mine) / (2 * distance + 1e-12)
        aside = mine - (along - 1) ** 2 * distance
        return (
            along > (0.66 if distance > 6 * max(noise, aside) else 0.8)
            and distance > max(3 * noise, 0.8 * aside) + (0.008 * self.fit.gain) ** 2
        )


def _median(values: Array) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2])
