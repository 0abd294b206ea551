"""What pieces are made of: moulded plastic, pale inks and glass."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Image
from scripts.synth import glyphs, paint
from scripts.synth.artwork import SIDE_PX
from scripts.synth.edition import Edition
from scripts.synth.paint import pick


def moulded(rng: Generator, edition: Edition) -> Edition:
    """The same with a bevel, and perhaps a dish, a groove and an engraved mark. Most are as thick as dominoes."""

    def raised(shapes: glyphs.Glyph, softness_px: float) -> Array:
        plane = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
        glyphs.stamp(plane, shapes, (255,))
        return cv2.GaussianBlur(plane.astype(np.float32) / 255, (0, 0), softness_px) * softness_px

    def inset(share: float) -> glyphs.Glyph:
        return glyphs.placed([edition.tile_outline], 0.5, 0.5, 1 - 2 * share)

    height = raised(inset(rng.uniform(0.02, 0.05)), rng.uniform(2, 5))
    if rng.random() < 0.4:  # a flat chamfer, whose inner edge is sharper than the tile's own
        inside = cv2.distanceTransform(np.pad(raised(inset(0), 0.5) > 0.25, 1).view(np.uint8), cv2.DIST_L2, 5)
        height = 0.3 * np.minimum(inside[1:-1, 1:-1], rng.uniform(0.04, 0.11) * SIDE_PX)
    if rng.random() < 0.5:
        radius = rng.uniform(0.27, 0.42)
        dish = paint.oval(0.5, rng.uniform(0.36, 0.5), radius, radius * edition.tile_mm[0] / edition.tile_mm[1])
        height -= raised([dish], rng.uniform(3, 9)) * rng.uniform(0.3, 0.9)
    if rng.random() < 0.5:
        height += raised(inset(rng.uniform(0.06, 0.13)), 1.5) * rng.uniform(-0.7, 0.7)
    if rng.random() < 0.5:
        height += raised(glyphs.placed(glyphs.blob(rng), 0.5, rng.uniform(0.2, 0.85), 0.35), 1.2) * 0.4
    slopes = np.stack([np.gradient(height, axis=axis) for axis in (1, 0)], -1) * rng.uniform(0.5, 2.6)
    width, length, thickness = edition.tile_mm
    if rng.random() < 0.25:
        return replace(edition, tile_slopes=slopes)
    edge = edition.tiles[0][1][2, SIDE_PX // 2] * rng.uniform(0.85, 1.05)
    thickness = pick(rng, [rng.uniform(3, 7), rng.uniform(5, 12)])
    return replace(edition, tile_slopes=slopes, tile_mm=(width, length, thickness), tile_edge=tuple(edge))


def faded(rng: Generator, edition: Edition) -> Edition:
    """The same in pale inks."""
    share = rng.uniform(0.3, 0.65)
    ground = paint.canvas(SIDE_PX, tuple(np.median(edition.tiles[0][1][::4, ::4], axis=(0, 1))))
    return replace(
        edition, tiles=[(tile, cv2.addWeighted(art, share, ground, 1 - share, 0)) for tile, art in edition.tiles]
    )


def glassy(rng: Generator, edition: Edition, depth: float) -> Edition:
    """The same with translucent dice, which show other lights, glitter and far faces in every picture."""
    glitter, clearness = pick(rng, [0, 0, 1.5]) * depth, pick(rng, [0, depth])

    def lit(face: Image, far: Image) -> Image:
        size, cells = face.shape[1::-1], int(rng.integers(3, 9))
        shade = 1 + depth * paint.clouds(rng, size, (cells, cells))
        glints = 3 * depth * np.clip(paint.clouds(rng, size, (12, 12)) - 2, 0, 0.4) * 400
        glints += glitter * np.clip(paint.clouds(rng, size, (30, 30)) - 1.5, 0, 1) * 300
        behind = cv2.GaussianBlur(np.roll(far, rng.integers(-14, 15, 2), (0, 1)), (0, 0), 1.5)
        seen = face * shade[..., None] + clearness * (behind - np.median(far, axis=(0, 1)))
        return np.clip(seen + glints[..., None], 0, 255).astype(np.uint8)

    if not depth:
        return edition
    return replace(
        edition, dice=[[(label, lit(face, pick(rng, die)[1])) for label, face in die] for die in edition.dice]
    )


def of_any_stuff(rng: Generator, edition: Edition, is_wild: bool) -> tuple[Edition, float]:
    """Perhaps moulded and faded; and how glassy its dice are. Other games vary more than this one."""
    if rng.random() < (0.45 if is_wild else 0.15):
        edition = moulded(rng, edition)
    if is_wild and rng.random() < 0.3:
        edition = faded(rng, edition)
    return edition, rng.uniform(0.05, 0.3) * (rng.random() < (0.5 if is_wild else 0.15))
