"""Registers every frame to the table, so that no later stage sees the camera sway, ring or zoom."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Array, Homography
from referee.imaging.pyramid import mapped
from referee.sources.frames import Frame, Steadying
from referee.tracking.background import grown

# Lengths are in pixels of the small frame, which is about 320 wide.
_MOST_FEATURES, _FEWEST_FEATURES, _FOR_A_HOMOGRAPHY = 90, 12, 30
_LEAST_STEP_PX = 0.07  # a smaller one is noise, and following it would only blur the picture
_AGREEING_PX, _EXACT_WITHIN_PX = 0.6, 1.5
_AGREEING_SHARE, _STALE_SHARE = 0.35, 0.6  # of the features in view: to be believed; below it they are chosen anew
_QUIET = 3.0  # grey levels by which the table's edges differ between two frames of a good, still camera
_NUDGED_PX, _FARTHEST_PX = 10, 60
_LOST_S, _SHAKY_S = 0.5, 2.0


class Stabiliser:
    """Frames are shown as the camera saw the table when the view began. Moving it far begins a new view."""

    def __init__(self) -> None:
        self._size_wh, self._view = (0, 0), 0
        self._shaky_until, self._quiet = -np.inf, _QUIET

    def register(self, frame: Frame, people: Array | None = None, patience_s: float = 0.0) -> Frame:
        """`people` is their latest mask. A camera that is a little aside must rest for `patience_s` to begin anew."""
        if frame.size_wh != self._size_wh:
            return self._begin(frame)
        seen, jolt_px = self._steadied(frame), 0.0
        is_free = people is None or people.shape != self._reference.shape
        hidden = np.zeros_like(self._reference) if people is None or is_free else grown(people, 6)
        if len(self._features) < _FEWEST_FEATURES:  # a bare table gives no hold
            if frame.t > self._chosen_at + 1:
                self._choose_features(seen, hidden)
            return seen
        if (unrest := self._unrest(seen)) > self._quiet:
            seen, jolt_px = self._follow(frame, seen, hidden)
            self._quiet = self._quiet if jolt_px else max(_QUIET, min(1.25 * unrest, 1.2 * self._quiet))
        else:
            self._held_at, self._quiet = frame.t, max(_QUIET, 0.99 * self._quiet)
        aside_px = _farthest(self._to_camera, np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * hidden.shape[::-1])
        if frame.t > self._held_at + _LOST_S:
            self._shaky_until = frame.t + _SHAKY_S * (frame.t < self._begun_at + _SHAKY_S)
            return self._begin(frame)
        if aside_px > _FARTHEST_PX or (aside_px > _NUDGED_PX and frame.t >= self._moved_at + patience_s):
            return self._begin(frame)
        steadying = replace(seen.steadying, jolt=jolt_px / hidden.shape[1], is_held=self._held_at == frame.t)
        return seen.steadied(steadying)

    def _begin(self, frame: Frame) -> Frame:
        self._size_wh, self._view, self._to_camera = frame.size_wh, self._view + 1, np.eye(3)
        self._begun_at = self._held_at = self._moved_at = frame.t
        self._quiet, self._from_small = _QUIET, frame.shrunk.to_picture
        self._choose_features(frame, np.zeros(frame.shrunk.small.shape[:2], np.uint8))
        return self._steadied(frame)

    def _steadied(self, frame: Frame) -> Frame:
        to_camera = None
        if not np.array_equal(self._to_camera, np.eye(3)):
            to_camera = self._from_small @ self._to_camera @ np.linalg.inv(self._from_small)
        return frame.steadied(Steadying(self._view, to_camera, is_shaky=frame.t < self._shaky_until))

    def _choose_features(self, seen: Frame, hidden: Array) -> None:
        self._reference, self._chosen_at = _grey(seen), seen.t
        free = cv2.copyMakeBorder(cv2.bitwise_not(hidden)[6:-6, 6:-6], 6, 6, 6, 6, cv2.BORDER_CONSTANT)
        corners = cv2.goodFeaturesToTrack(self._reference, _MOST_FEATURES, 0.04, 9, mask=free)
        self._features = np.zeros((0, 2), np.float32) if corners is None else corners[:, 0]
        steepness = cv2.morphologyEx(self._reference, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        x, y = self._features.astype(int).T
        self._features = self._features[steepness[y, x] > 20]  # the rest is noise
        self._edges = np.flatnonzero(cv2.dilate(_marked(hidden.shape, self._features), None).ravel())  # type: ignore[call-overload]
        self._edge_levels = self._reference.ravel()[self._edges].astype(np.int16)

    def _unrest(self, seen: Frame) -> float:
        """How much the table's edges differ from when it was last registered. This cheap test spares most work."""
        return float(np.median(np.abs(_grey(seen).ravel()[self._edges] - self._edge_levels)))

    def _follow(self, frame: Frame, seen: Frame, hidden: Array) -> tuple[Frame, float]:
        x, y = self._features.astype(int).T
        features, jolt_px = self._features[hidden[y, x] == 0], 0.0
        if len(features) < _FEWEST_FEATURES:  # people cover nearly everything
            self._held_at = frame.t
            return seen, 0.0
        for _ in range(3):
            step, share = _common_step(self._reference, _grey(seen), features)
            if step is None:
                return seen, jolt_px
            if (step_px := _farthest(step, features)) > _LEAST_STEP_PX:
                self._to_camera, self._moved_at = self._to_camera @ step, frame.t
                if _farthest(self._to_camera, features) < _LEAST_STEP_PX:
                    self._to_camera = np.eye(3)
                seen, jolt_px = self._steadied(frame), max(jolt_px, step_px)
            if step_px < _EXACT_WITHIN_PX:
                break
        self._held_at, self._edge_levels = frame.t, _grey(seen).ravel()[self._edges].astype(np.int16)
        if share < _STALE_SHARE and step_px < _AGREEING_PX and frame.t > self._chosen_at + 1:
            self._choose_features(seen, hidden)
        return seen, jolt_px


def _grey(frame: Frame) -> Array:
    return cv2.cvtColor(frame.shrunk.detail, cv2.COLOR_BGR2GRAY)


def _marked(shape: tuple[int, ...], points: Array) -> Array:
    marks = np.zeros(shape, np.uint8)
    marks[points[:, 1].astype(int), points[:, 0].astype(int)] = 1
    return marks


def _farthest(mapping: Homography, points: Array) -> float:
    return float(np.linalg.norm(mapped(mapping, points) - points, axis=1).max())


def _common_step(before: Array, now: Array, features: Array) -> tuple[Homography | None, float]:
    """How most features have moved, and which share of them did so."""
    moved, is_found, _ = cv2.calcOpticalFlowPyrLK(before, now, features, features.copy(), winSize=(13, 13), maxLevel=2)
    starts, ends = features[is_found.ravel() > 0], moved[is_found.ravel() > 0]
    if len(starts) < _FEWEST_FEATURES:
        return None, 0.0
    steps = np.linalg.norm(ends - starts, axis=1)
    if np.mean(steps < _LEAST_STEP_PX) > _AGREEING_SHARE:  # whatever else moves is on the table
        return np.eye(3), float(np.sum(steps < _AGREEING_PX) / len(features))
    affine, agreeing = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=_AGREEING_PX)
    step = None if affine is None else np.vstack([affine, (0, 0, 1)])
    if step is not None and agreeing.sum() >= _FOR_A_HOMOGRAPHY:
        step, agreeing = cv2.findHomography(starts, ends, cv2.RANSAC, _AGREEING_PX / 2, maxIters=100)
    share = 0.0 if step is None else float(agreeing.sum() / len(features))
    return (step, share) if share > _AGREEING_SHARE else (None, share)
