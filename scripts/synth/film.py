"""What lamp, lens and sensor do to a rendered picture."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from scripts.synth.paint import clouds, oval, pick, polygon
from scripts.synth.response import Response


@dataclass
class Film:
    gain: Array  # per pixel and channel; 128 leaves it as it is
    glare: Array
    gamma: float
    blur_px: float
    noise: float
    quality: int
    response: Response | None = None

    @classmethod
    def invent(cls, rng: Generator, size_wh: tuple[int, int], harshness: float) -> Film:
        """Harshness runs from 0, even daylight and a good camera, to 1."""
        small = (64, 36)
        warmth = harshness * rng.uniform(-0.12, 0.3)
        lamp = np.exp([-warmth, rng.normal(0, 0.03 * harshness), 0.5 * warmth])
        level = rng.uniform(0.92 - 0.5 * harshness, 1.0)
        x, y = np.meshgrid(np.linspace(-1, 1, small[0]), np.linspace(-0.6, 0.6, small[1]))
        uneven = 1 + clouds(rng, small, (3, 3)) * (0.03 + 0.09 * harshness) - rng.uniform(0, 0.2) * (x**2 + y**2)
        spot = np.exp(-((x - rng.uniform(-0.7, 0.7)) ** 2 + (y - rng.uniform(-0.5, 0.5)) ** 2) / rng.uniform(0.03, 0.3))
        glare = spot * rng.uniform(0, 110) * harshness * (rng.random() < 0.5) + rng.uniform(0, 18)

        def full(field: Array) -> Array:
            return cv2.resize(np.clip(field[..., None] * lamp * level, 0, 255).astype(np.uint8), size_wh)

        return cls(
            full(128 * uneven),
            full(glare),
            float(np.exp(rng.normal(0, 0.04 + 0.08 * harshness))),
            rng.uniform(0.4, 0.7 + 0.5 * harshness),
            rng.uniform(1, 2.5 + 9 * harshness),
            int(rng.uniform(88 - 25 * harshness, 95)),
        )

    def dappled(self, rng: Generator, piece_px: float) -> Film:
        """With highlights and the edges of shadows at the scale of one piece, as on a glossy print under a lamp."""
        size = self.gain.shape[1::-1]
        small = (size[0] // 3, size[1] // 3)
        cells = np.maximum(2, np.array(size) / piece_px / rng.uniform(0.6, 3)).astype(int)
        shine = np.clip(clouds(rng, small, tuple(cells)) - rng.uniform(0.3, 1.5), 0, 1.3) * rng.uniform(0, 75)
        shadow = np.zeros(small[::-1], np.uint8)
        for _ in range(pick(rng, [0, 1, 1, 2])):
            (x, y), (across, down) = rng.random(2), rng.uniform(0.05, 0.4, 2)
            polygon(shadow, oval(x, y, across, down, rng.uniform(0, 7), 6), (255,))
        shadow = cv2.GaussianBlur(shadow, (0, 0), 0.4 + piece_px / 3 * pick(rng, [0.02, 0.08, 0.25]))
        depth = rng.uniform(0.1, 0.5) * (1 + rng.normal(0, 0.1, 3))
        lit = cv2.resize((255 - shadow[..., None] * depth).astype(np.uint8), size)
        glare = cv2.cvtColor(cv2.resize(shine.astype(np.uint8), size), cv2.COLOR_GRAY2BGR)
        return replace(self, gain=cv2.multiply(self.gain, lit, scale=1 / 255), glare=cv2.add(self.glare, glare))

    def expose(self, picture: Array) -> Array:
        lit = cv2.multiply(cv2.GaussianBlur(picture, (0, 0), self.blur_px), self.gain, scale=1 / 128)
        lit = cv2.add(cv2.multiply(lit, 255 - self.glare, scale=1 / 255), self.glare)
        exposed = cv2.LUT(lit, (255 * np.linspace(0, 1, 256) ** self.gamma).astype(np.uint8))
        return self.response.develop(exposed) if self.response else exposed

    def grainy(self, rng: Generator, picture: Array) -> Array:
        height, width = picture.shape[:2]
        patch = (rng.standard_normal((199, 251, 3), dtype=np.float32) * self.noise).round().astype(np.int8)
        grain = np.tile(patch, (height // 199 + 1, width // 251 + 1, 1))[:height, :width]
        return cv2.add(picture, grain, dtype=cv2.CV_8U)

    def photograph(self, rng: Generator, picture: Array) -> Array:
        photo = _compressed(self.grainy(rng, self.expose(picture)), self.quality)
        if self.response and self.response.chat_quality:
            return _compressed(photo, self.response.chat_quality)
        return photo


def any_film(
    rng: Generator, size_wh: tuple[int, int], piece_px: float, harshest: float = 1.0, mildest: float = 0.0
) -> Film:
    """Any camera under any lamp, to train on."""
    film = Film.invent(rng, size_wh, rng.uniform(mildest, harshest))
    film.response = Response.invent(rng, pick(rng, ["phone", "webcam", "any"]), rng.uniform(mildest, harshest))
    return film.dappled(rng, piece_px) if rng.random() < 0.5 * harshest else film


def _compressed(picture: Array, quality: int) -> Array:
    _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
