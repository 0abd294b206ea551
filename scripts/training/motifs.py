"""The motifs model: what a thief wears, which way up a tile lies, its kind, and the shape of a die's symbol."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from referee.arrays import Array, Image
from referee.box.propose.motifs import KIND, KINDS, SHAPE, SHAPES, SIDE_PX, UPRIGHT, WORN
from referee.imaging.outline import turned
from referee.imaging.pyramid import scaled
from referee.rules.pieces import FEATURES, Subway, Switch, Thief, Tile
from scripts.synth import artwork, paint
from scripts.synth.dice import DieStyle
from scripts.synth.figures import any_symbol, any_tile
from scripts.synth.paint import any_colour, pick
from scripts.synth.stock import Stock
from scripts.training.maps import tone_curve
from scripts.training.network import block, stretched
from scripts.training.recipe import Recipe, batch_of
from scripts.training.shards import Source

_KEPT_PX, _UNASKED = 64, -1.0
_TURNED_SHARE = 0.12


@dataclass
class Sample:
    picture: Image
    target: Array  # for each output 0 or 1, or `_UNASKED`
    rim: paint.Colour


def _tile(rng: Generator) -> Sample:
    gems, worn = frozenset("ab"[: pick(rng, [1, 1, 2])]), frozenset(name for name in FEATURES if rng.random() < 0.5)
    tiles: list[Tile] = [*[Thief(gems, worn)] * 12, Switch(gems, "b"), Subway(gems)]
    tile = pick(rng, tiles)
    is_round, table = rng.random() < 0.15, any_colour(rng)
    style = artwork.ThiefStyle(rng, Stock(), {name: any_colour(rng) for name in "ab"}, is_round)
    art = style.draw(tile) if rng.random() < 0.3 else any_tile(rng, tile)
    outline = paint.rounded_square(0.5 if is_round else pick(rng, [0.01, 0.06, 0.12]))
    art = artwork.framed(art, outline, pick(rng, [0, rng.uniform(0.02, 0.06)]), paint.pale(rng))
    target = np.full(SHAPE.stop, _UNASKED, np.float32)
    target[UPRIGHT], target[KIND] = 1, [tile.kind == kind for kind in KINDS]
    if isinstance(tile, Thief):
        target[WORN] = [name in worn for name in FEATURES]
    art = cv2.resize(artwork.framed(art, outline, 0.001, table), (_KEPT_PX, _KEPT_PX), interpolation=cv2.INTER_AREA)
    return Sample(art, target, table)


def _face(rng: Generator) -> Sample:
    shape, ink = pick(rng, SHAPES), paint.hsv(rng.random(), rng.uniform(0.4, 1), rng.uniform(0.4, 1))
    style, target = DieStyle(rng, [ink], wild=False), np.full(SHAPE.stop, _UNASKED, np.float32)
    target[SHAPE] = [shape == other for other in SHAPES]
    is_inked = rng.random() < (0.25 if shape in FEATURES else 0.85)
    return Sample(style.face(any_symbol(rng, shape), ink if is_inked else style.ink), target, style.body)


def render_motifs(rng: Generator, _: Stock) -> dict[str, list[Any]]:
    return {"motifs": [_tile(rng) if rng.random() < 0.72 else _face(rng) for _ in range(4000)]}


def _example(rng: Generator, sample: Sample) -> tuple[Array, Array]:
    target, turn, is_face = sample.target.copy(), rng.normal(0, 0.05), sample.target[UPRIGHT] == _UNASKED
    if is_face:
        turn = pick(rng, [turn + rng.integers(4) * np.pi / 2, rng.uniform(0, 7)])
    elif rng.random() < _TURNED_SHARE:
        turn += rng.integers(1, 4) * np.pi / 2
        target[WORN], target[UPRIGHT] = _UNASKED, 0
    zoom = np.exp(rng.normal(0.05, 0.13) if is_face else rng.normal(0, 0.04)) * rng.uniform(0.96, 1.04, 2)
    axes, middle = turned(turn) * zoom * (pick(rng, [-1, 1]), 1), np.full(2, (_KEPT_PX - 1) / 2)
    move = np.vstack([np.c_[axes, middle - axes @ middle + rng.normal(0, 1.2, 2)], (0, 0, 1)])
    warp = (scaled(SIDE_PX / _KEPT_PX, SIDE_PX / _KEPT_PX) @ move)[:2]
    picture = cv2.warpAffine(sample.picture, warp, (SIDE_PX, SIDE_PX), borderValue=sample.rim)
    across, down = rng.uniform(0.2, 1.8 if is_face else 0.85, 2)
    picture = cv2.GaussianBlur(picture, (0, 0), across, sigmaY=down)
    vividness = rng.uniform(0.5, 1.1)
    mixing = (vividness * np.eye(3) + (1 - vividness) / 3) * rng.uniform(0.6, 1)
    picture = cv2.LUT(cv2.transform(picture, np.c_[mixing, np.full(3, rng.uniform(0, 40))]), tone_curve(rng))
    noise = rng.standard_normal((SIDE_PX // 2, SIDE_PX // 2, 3), np.float32) * rng.uniform(0, 4)
    return cv2.add(picture, cv2.resize(noise, (SIDE_PX, SIDE_PX)), dtype=cv2.CV_8U), target


class Motifs(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        widths = [(3, 16, 2), (16, 24, 1), (24, 40, 2), (40, 40, 1), (40, 64, 2), (64, 64, 1)]
        self.layers, self.head = nn.Sequential(*(block(*one) for one in widths)), nn.Linear(128, SHAPE.stop)

    def forward(self, pictures: Tensor) -> Tensor:
        features = self.layers(stretched(pictures))
        return self.head(torch.cat([features.mean((2, 3)), features.amax((2, 3))], 1))


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    asked, yes = targets != _UNASKED, targets.clamp(min=0)
    binary = (bce(outputs, yes, reduction="none") * asked)[:, : KIND.start].sum()
    chosen = sum((outputs[:, part].log_softmax(1) * yes[:, part]).sum() for part in (KIND, SHAPE))
    return (binary - chosen) / len(outputs)


def _figures(outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
    asked, figures = targets != _UNASKED, {}
    for i, name in enumerate((*FEATURES, "upright")):
        figures[f"{name} right"] = ((outputs[:, i] > 0) == (targets[:, i] > 0))[asked[:, i]]
    for name, part in (("kind", KIND), ("shape", SHAPE)):
        figures[f"{name} right"] = (outputs[:, part].argmax(1) == targets[:, part].argmax(1))[asked[:, part.start]]
    return figures


_ARTWORK = Source("motifs", render_motifs, shards=13)
MOTIFS = Recipe("motifs", _ARTWORK, Motifs, batch_of(64, _example), _loss, _figures, 2500, 6e-3, first_weights="random")
