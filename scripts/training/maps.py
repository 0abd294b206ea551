"""Targets, losses and jitter that the models with maps for an output share."""

from __future__ import annotations

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import logsigmoid

from referee.arrays import Array


def tone_curve(rng: Generator) -> Array:
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.2))
    curve = levels * np.exp(rng.normal(0.05, 0.17) + rng.normal(0, 0.05, 3)) + rng.normal(0, 0.03)
    return (255 * np.clip(curve, 0, 1)).astype(np.uint8)[None]


def peak(shape: tuple[int, ...], x: float, y: float, sigma: float) -> tuple[Array, Array, Array]:
    """A bump that is 1 in the cell of x, y, and each cell's offset to that point."""
    across, down = x - np.arange(shape[1])[None], y - np.arange(shape[0])[:, None]
    squared = across**2 + down**2
    bump = np.exp(-(squared - squared.min()) / (2 * sigma**2))
    return bump, np.broadcast_to(across, shape), np.broadcast_to(down, shape)


def focal(logits: Tensor, heat: Tensor, weight: Tensor | float = 1.0) -> Tensor:
    chance, centre = logits.sigmoid(), heat > 0.999
    hit = (1 - chance) ** 2 * logsigmoid(logits)
    miss = (1 - heat) ** 4 * chance**2 * logsigmoid(-logits) * weight
    return -torch.where(centre, hit, miss).sum() / centre.sum().clamp(min=1)


def weighted_error(guess: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
    return ((guess - truth).abs() * weight).sum() / weight.sum().clamp(min=1)


def intersection_over_union(masks: Tensor, truths: Tensor) -> Tensor:
    return (masks & truths).sum((1, 2)) / (masks | truths).sum((1, 2)).clamp(min=1)
