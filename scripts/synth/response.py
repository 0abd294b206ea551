"""How a camera and the apps after it develop a picture: colour, tone, sharpening and compression."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Image
from scripts.synth.paint import pick

_LUMA = np.array([0.114, 0.587, 0.299])


@dataclass
class Response:
    colour: Array  # 3 x 3, after the lamp's colour
    tone: Array  # a lookup table
    sharpening: float
    smear_px: float  # noise reduction blurs colour more than brightness
    chat_quality: int | None = None  # of a second JPEG, as a chat app makes it

    @classmethod
    def invent(cls, rng: Generator, kind: str, harshness: float = 0.0) -> Response:
        """A vivid "phone", a flat "webcam", or "any" camera, which may be further off than either."""
        saturation, contrast, black = {
            "phone": (rng.uniform(1.0, 1.4), rng.uniform(0.1, 0.7), rng.uniform(-0.05, 0.01)),
            "webcam": (rng.uniform(0.65, 1.1), rng.uniform(-0.25, 0.25), rng.uniform(-0.01, 0.1)),
            "any": (np.exp(rng.normal(0, 0.27)), rng.uniform(-0.35, 0.9), rng.normal(0.01, 0.05)),
        }[kind]
        warmth = rng.normal(0, 0.04) + harshness * pick(rng, [0, rng.uniform(-0.15, 0.38)])
        crosstalk = rng.normal(0, 0.06 if kind == "any" else 0.035, (3, 3))
        mixing = saturation * np.eye(3) + (1 - saturation) * _LUMA + crosstalk - crosstalk.mean(1, keepdims=True)
        balance = np.exp([-warmth, rng.normal(0, 0.02), 0.4 * warmth]) * rng.uniform(0.85, 1.12)
        levels = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.12))
        levels += contrast * (levels * levels * (3 - 2 * levels) - levels)
        return cls(
            mixing * balance,
            (255 * np.clip(black + (1 - black) * levels, 0, 1)).astype(np.uint8),
            pick(rng, [0, rng.uniform(0, 1.2)]),
            pick(rng, [0, rng.uniform(0.5, 1.0 + 1.2 * harshness)]),
            int(rng.uniform(45, 75)) if rng.random() < 0.3 * harshness else None,
        )

    def develop(self, picture: Image) -> Image:
        picture = cv2.LUT(cv2.transform(picture, self.colour), self.tone)
        if self.sharpening:
            soft = cv2.GaussianBlur(picture, (7, 7), 1.3)
            picture = cv2.addWeighted(picture, 1 + self.sharpening, soft, -self.sharpening, 0)
        if self.smear_px:
            planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)
            smeared = cv2.GaussianBlur(planes, (0, 0), self.smear_px)
            smeared[..., 0] = planes[..., 0]
            picture = cv2.cvtColor(smeared, cv2.COLOR_YCrCb2BGR)
        return picture
