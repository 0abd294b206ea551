"""The verifier: which of its fitted candidates a piece shows, and whether it shows that one and no untaught picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate, softplus

from referee.arrays import Array
from referee.vision.naming.odds import RISK, UNTAUGHT
from referee.vision.naming.shortlist import MOST_CANDIDATES
from referee.vision.naming.verifier import CUES, ERROR_PLANES, FACE_PLANES
from scripts.training.network import block
from scripts.training.recipe import DEVICE, Recipe
from scripts.training.trials import LEVELS, TRIALS, Tried

_ROWS = 1536 if DEVICE.type == "cuda" else 128  # candidates in a batch
_FILTERS = 16
_IF_UNTAUGHT = 0.15  # the weight of a piece's best wrong candidate, which would win if the right one were not taught
_NEVER = -1e4
# Real pictures mislead the ranker more than rendered ones, and strain a fit in other ways. So the cues are jittered.
_JITTER = {"rank": 0.2, "strain": 0.3, "colour strain": 0.3, "gain": 0.3, "drift in place": 0.3, "drift in shape": 0.3}


class Verifier(nn.Module):
    """Among rivals, the smaller residual wins at every spot, and the network says what the spot is worth. Whether the
    piece is a taught one is judged for each candidate alone, by its worst spot."""

    def __init__(self) -> None:
        super().__init__()
        self.cues = nn.Sequential(nn.Linear(len(CUES), 32), nn.ReLU())
        self.setting = nn.Linear(32, 32)
        self.errors, self.face = nn.Conv2d(6, 32, 3, 2, 1), nn.Conv2d(4, 32, 3, 2, 1)  # one of ten channels is slower
        self.stem, self.fine = nn.Sequential(nn.BatchNorm2d(32), nn.ReLU(), block(32, 32, 2)), block(32, 32)
        self.coarse = nn.Sequential(block(32, 48, 2), block(48, 32))
        self.whole = nn.Sequential(nn.Linear(96, 64), nn.ReLU(), nn.Linear(64, 34))
        self.spots = nn.Sequential(block(32, 32, kernel=1), nn.Conv2d(32, 1 + _FILTERS, 1))
        self.filters = nn.Conv2d(6, _FILTERS, 4, 2, 1, bias=False)
        for layer in (self.errors, self.filters):  # errors are small beside the face
            layer.weight.data *= 4
        self.worth = nn.Sequential(block(3 * _FILTERS, 32, kernel=1), nn.Conv2d(32, _FILTERS, 1))

    def forward(self, face: Tensor, errors: Tensor, cues: Tensor, pieces: Tensor) -> Tensor:
        told = self.cues(cues)
        fine = self.fine(self.stem(self.errors(errors) + self.face(face)) + self.setting(told)[..., None, None])
        coarse = self.coarse(fine)
        # A spot is judged against the rest of the piece: on a noisy one it must stand out more.
        whole = self.whole(torch.cat([coarse.mean((2, 3)), coarse.amax((2, 3)), told], 1))
        spots = self.spots(fine + interpolate(coarse, scale_factor=2.0) + whole[:, 2:, None, None])
        log_odds = 2 * whole[:, 0] + 7 - (2 * spots[:, 0].flatten(1)).logsumexp(1)
        errors, are_rivals = avg_pool2d(self.filters(errors).abs(), 2), (pieces == pieces[:, None]).float()

        def mean(maps: Tensor) -> Tensor:
            """Over the candidates of each row's piece."""
            rows = maps.permute(0, 2, 3, 1)
            return (are_rivals / are_rivals.sum(1) @ rows.flatten(1)).view(rows.shape).permute(0, 3, 1, 2)

        usual, least = mean(errors), 1 / mean(1 / (errors + 0.05))
        seen_by_all = (1 - are_rivals.sum(1)[:, None, None, None] * mean(1 - avg_pool2d(face[:, 3:], 4))).relu()
        worth = 2 * (self.worth(torch.cat([usual, least, mean(spots[:, 1:])], 1)) - 3).sigmoid() * seen_by_all
        score = 2 * whole[:, 1] + 0.3 * log_odds - 0.3 * (worth * (errors - usual)).sum((1, 2, 3))
        return torch.stack([score, log_odds], 1)


@dataclass
class _Table:
    """All candidates, on the device that trains."""

    pictures: Tensor
    cues: Tensor
    is_right: Array
    firsts: Array  # each piece's first row, and the number of rows


def _table(batches: list[Tried]) -> list[Any]:
    is_first, is_right, cues = (
        np.concatenate([getattr(one, name) for one in batches]) for name in ("is_first", "is_right", "cues")
    )
    pictures, row = torch.empty((len(cues), *batches[0].pictures.shape[1:]), dtype=torch.int8, device=DEVICE), 0
    while batches:  # they take gigabytes
        one = batches.pop(0)
        pictures[row : (row := row + len(one.cues))] = torch.from_numpy(one.pictures)
    print(f"verifier: {len(cues)} candidates of {is_first.sum()} pieces", flush=True)
    return [_Table(pictures, torch.tensor(cues, device=DEVICE), is_right, np.r_[np.flatnonzero(is_first), len(cues)])]


def _batch(rng: Generator, tables: Sequence[_Table]) -> tuple[dict[str, Tensor], Array]:
    """The targets of a piece's first row say which of its `rivals` are right (1), wrong (0) or only filling (-1)."""
    (table,) = tables
    chosen = rng.integers(len(table.firsts) - 1, size=_ROWS)
    counts = table.firsts[chosen + 1] - table.firsts[chosen]
    piece = np.repeat(np.arange(_ROWS), counts)[:_ROWS]
    first, count = (np.cumsum(counts) - counts)[piece, None], counts[piece, None]
    rows, slots = table.firsts[chosen[piece]] + np.arange(_ROWS) - first[:, 0], np.arange(MOST_CANDIDATES)
    rivals = np.minimum(first + np.minimum(slots, count - 1), _ROWS - 1)
    counts_here = (first == np.arange(_ROWS)[:, None]) & (first + count <= _ROWS) & (slots < count)
    targets = np.where(counts_here, table.is_right[rows][rivals], -1)

    # Each piece is shown in other hues, and at a somewhat other contrast.
    turn = rng.normal(0, 0.12, _ROWS) + rng.uniform(0, 7, _ROWS) * (rng.random(_ROWS) < 0.3)
    hues = np.zeros((_ROWS, 3, 3))
    hues[:, 0, 0], hues[:, 1:, 1:] = 1, np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]).T
    mix = np.zeros((_ROWS, 10, 10))
    mix[:, :3, :3] = hues
    mix[:, 3:6, 3:6] = mix[:, 6:9, 6:9] = hues * np.exp(rng.normal(0, 0.1, (_ROWS, 1, 1)))
    mix[:, 9, 9] = 1
    spreads = np.array([_JITTER.get(name, 0.08 * (not name.startswith("is "))) for name in CUES])
    jitter = spreads * (rng.normal(size=(_ROWS, len(CUES)))[piece] + rng.normal(0, 0.5, (_ROWS, len(CUES))))

    def sent(values: Array) -> Tensor:
        return torch.from_numpy(values.astype(np.float32 if values.dtype == float else np.int64)).to(DEVICE)

    stored = table.pictures[index := sent(rows)].flip([axis for axis in (2, 3) if rng.random() < 0.5])
    pixels = (stored.mT if rng.random() < 0.5 else stored).contiguous().flatten(2).float()
    face, errors = (
        (sent(mix[piece][:, planes] / LEVELS) @ pixels)
        .unflatten(2, stored.shape[2:])
        .contiguous(memory_format=torch.channels_last)
        for planes in (FACE_PLANES, ERROR_PLANES)
    )
    inputs = {"pictures": face, "errors": errors, "cues": table.cues[index] + sent(jitter), "pieces": sent(piece)}
    return inputs, np.stack([targets, rivals])


def _by_piece(outputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Scores, log odds, and which are right and wrong; each by row and rival."""
    truth, rivals = targets
    return outputs[rivals, 0], outputs[rivals, 1], truth == 1, truth == 0


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    scores, log_odds, is_right, is_wrong = _by_piece(outputs, targets)
    right, wrong = scores.masked_fill(~is_right, _NEVER), scores.masked_fill(~is_wrong, _NEVER)
    has_right, has_wrong = is_right.any(1), is_wrong.any(1)
    which = softplus(wrong.logsumexp(1) - right.logsumexp(1)) * has_right
    taught = (right.detach().softmax(1) * softplus(-log_odds)).sum(1) * has_right
    untaught = (wrong.detach().softmax(1) * softplus(log_odds)).sum(1) * has_wrong
    untaught = untaught * (1 - (1 - _IF_UNTAUGHT) * has_right)
    return (2 * which + taught + untaught).sum() / (has_right | has_wrong).sum()


def _figures(outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
    scores, log_odds, is_right, is_wrong = _by_piece(outputs, targets)
    has_right, has_wrong = is_right.any(1), is_wrong.any(1)
    shares = scores.masked_fill(~(is_right | is_wrong), _NEVER).softmax(1)
    is_taught = (log_odds.gather(1, shares.argmax(1, True))[:, 0] - np.log(UNTAUGHT[False])).sigmoid()
    right = (shares * is_right).sum(1)
    return {
        "right picture first": (right > 0.5)[has_right & has_wrong],
        "taught pieces named": (right * is_taught > 1 - RISK)[has_right],
        "taught pieces misnamed": ((1 - right) * is_taught > 1 - RISK)[has_right],
        "untaught pieces named": (shares.amax(1) * is_taught > 1 - RISK)[has_wrong & ~has_right],
    }


VERIFIER = Recipe(
    "verifier",
    TRIALS,
    Verifier,
    _batch,
    _loss,
    _figures,
    steps=9000,
    learning_rate=5e-3,
    weight_decay=0.08,
    first_weights="random weights",
    digest=_table,
    may_use_bfloat16=True,
    has_workers=False,
)
