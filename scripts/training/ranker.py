"""The ranker: features by which a piece is nearest to its own taught picture, under any camera."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from referee.arrays import Array, Image
from referee.imaging.outline import Outline, turned
from referee.imaging.pyramid import Pyramid
from referee.vision.form import Form
from referee.vision.naming.patch import FACE_PX, Patch, sample
from referee.vision.naming.ranking import BIAS, MEAN_WEIGHT, WORST_WEIGHT
from scripts.synth.edition import invent
from scripts.synth.materials import glassy, of_any_stuff
from scripts.synth.paint import pick
from scripts.synth.sheets import sheet, slip
from scripts.synth.stock import Stock
from scripts.training.network import block, stretched
from scripts.training.recipe import Recipe
from scripts.training.shards import Source

_GROUPS, _TAUGHT, _TURNED, _SEEN = 3, 13, 2, 15


@dataclass
class Views:
    """The tiles or the dice of one edition, each upright with its label."""

    taught: list[tuple[object, Image]]
    seen: list[tuple[object, Image]]
    any_turn: bool


class Ranker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            block(3, 16, 2), block(16, 32, 2), block(32, 32), block(32, 48, 2), block(48, 48), nn.Conv2d(48, 24, 1)
        )

    def forward(self, faces: Tensor) -> Tensor:
        return nn.functional.normalize(self.layers(stretched(faces)), dim=1)


def _render(rng: Generator, stock: Stock) -> dict[str, list[Any]]:
    samples = []
    for number in range(25):
        edition, depth = of_any_stuff(rng, invent(rng, stock, is_wild := number % 5 > 1), is_wild)
        sheets = [sheet(rng, stock, glassy(rng, edition, depth), is_lesson=i == 0) for i in range(3)]
        images = [Pyramid(one.picture) for one in sheets]
        for form in (Form.TILE, Form.DIE):
            taught, *seen = (
                [
                    (p.label, Patch.cut(image, Outline.of_frame(p.frame, 1).matrix).around)
                    for p in one.pieces
                    if p.form == form
                ]
                for one, image in zip(sheets, images, strict=True)
            )
            is_round = np.ptp(np.linalg.norm(edition.tile_outline - 0.5, axis=1)) < 0.01
            samples.append(Views(taught, seen[0] + seen[1], form == Form.DIE or bool(is_round)))
    return {"ranker": samples}


def _batch(rng: Generator, samples: Sequence[Views]) -> tuple[Array, Array]:
    """The taught faces, then the seen ones; and which are the same."""
    taught: list[tuple[object, Image]] = []
    seen: list[tuple[object, Image]] = []
    for group in range(_GROUPS):
        views = samples[2 * int(rng.integers(len(samples) // 2)) + (group == 0)]
        turn, channels = turned(rng.integers(4) * np.pi / 2) * (pick(rng, [-1, 1]), 1), rng.permutation(3)
        channels = channels if rng.random() < 0.5 else np.arange(3)
        chosen = [views.taught[i] for i in rng.permutation(len(views.taught))[:_TAUGHT]]
        labels = [label for label, _ in chosen]
        wanted = sorted(views.seen, key=lambda one: rng.random() + 0.3 * (one[0] not in labels))[:_SEEN]
        rows = [(taught, one, 0.0, 0.025) for one in chosen]
        rows += [(taught, (-1, around), pick(rng, [1, 2, 2, 3]) * np.pi / 2, 0.025) for _, around in chosen[:_TURNED]]
        rows += [
            (seen, one, rng.uniform(-0.14, 0.14) * views.any_turn, pick(rng, [0.03, 0.05, 0.09])) for one in wanted
        ]
        for side, (label, around), angle, error in rows:
            pose = slip(rng, error) @ Outline(np.zeros(2), turned(angle) @ turn).matrix
            side.append(((id(views), label), sample(around, pose, FACE_PX)[..., channels]))
    same = np.array([[label == other for other, _ in taught] for label, _ in seen])
    return np.stack([face for _, face in taught + seen]), same


def _log_odds(cells: Tensor) -> Tensor:
    """As `ranking.log_odds`, with a last column for none."""
    taught, seen = cells.flatten(2).permute(2, 0, 1).chunk(2, 1)
    apart = 1 - seen @ taught.transpose(1, 2)
    odds = BIAS - MEAN_WEIGHT * apart.mean(0) - WORST_WEIGHT * (apart.square().square().mean(0) + 1e-12) ** 0.25
    return nn.functional.pad(odds, (0, 1))


def _loss(cells: Tensor, same: Tensor) -> Tensor:
    odds, right = _log_odds(cells), torch.cat([same, ~same.any(1, keepdim=True)], 1)
    return (odds.logsumexp(1) - odds.masked_fill(~right, -1e4).logsumexp(1)).mean()


def _figures(cells: Tensor, same: Tensor) -> dict[str, Tensor]:
    ranked = same.gather(1, _log_odds(cells)[:, :-1].argsort(1, descending=True))[same.any(1)]
    return {"right picture first": ranked[:, 0], "right picture among the first four": ranked[:, :4].any(1)}


RANKER = Recipe("ranker", Source("views", _render, shards=16), Ranker, _batch, _loss, _figures, 8000, 3e-3)
