"""Rendered samples on disk. A shard belongs to one seed, and has its name only once it is whole."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from referee.files.disk import write_bytes
from scripts.synth.stock import Stock

VALIDATION = 0  # the shard that is never trained on


@dataclass(frozen=True)
class Source:
    """One kind of rendering. It may give samples for several models, by their names."""

    name: str
    render: Callable[[Generator, Stock], dict[str, list[Any]]]
    shards: int

    def path(self, work: Path, seed: int, shard: int) -> Path:
        return work / f"seed_{seed}" / f"{self.name}_{shard}.pickle"

    def prepare(self, work: Path, seed: int, shard: int) -> None:
        if not (path := self.path(work, seed, shard)).exists():
            rng = np.random.default_rng([seed, int.from_bytes(self.name.encode()[:4]), shard])
            write_bytes(path, pickle.dumps(self.render(rng, Stock.load(work / "stock"))))

    def load(self, work: Path, seed: int, model: str, is_validation: bool) -> list[Any]:
        shards = [shard for shard in range(self.shards) if (shard == VALIDATION) == is_validation]
        return [sample for shard in shards for sample in pickle.loads(self.path(work, seed, shard).read_bytes())[model]]
