"""The print-and-play kit as an edition to render. No model is trained on it."""

from __future__ import annotations

import cv2
import numpy as np
from PIL import Image, ImageColor

from referee.arrays import Array
from referee.kit import art, deck
from referee.rules.pieces import PRINTS
from scripts.synth.edition import Edition, HouseStyle
from scripts.synth.paint import rounded_square


def kit_edition() -> Edition:
    def bgr(image: Image.Image) -> Array:
        return cv2.convertScaleAbs(cv2.cvtColor(np.asarray(image.reduce(2)), cv2.COLOR_RGB2BGR), alpha=0.9, beta=10)

    prints = {name: bgr(art.house_print(name)) for name in PRINTS}
    return Edition(
        tiles=[(tile, bgr(art.tile_front(tile, number))) for number, tile in enumerate(deck.tiles())],
        back=bgr(art.tile_back(special=False)),
        tile_mm=(deck.TILE_MM, deck.TILE_MM, 0.4),
        tile_outline=rounded_square(0.005),
        dice=[[(face, bgr(art.die_face(face))) for face in faces] for faces in deck.dice()],
        die_mm=deck.DIE_MM,
        die_rounding=0.03,
        houses={name: ImageColor.getrgb(art.PAINTS[name])[::-1] for name in deck.HOUSES},
        house=HouseStyle(deck.HOUSE_MM, 1.0, ("roof",), prints, dict.fromkeys(PRINTS, rounded_square(0.5))),
    )
