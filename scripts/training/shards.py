"""Rendered samples on disk. A shard is named after its seed and the code that made it, and only once it is whole."""

from __future__ import annotations

import hashlib
import multiprocessing
import os
import pickle
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from referee.files.disk import write_bytes
from scripts.synth.stock import Stock

ROOT = Path(__file__).parents[2]
VALIDATION = 0  # the shard that is never trained on
_stock = cache(Stock.load)


@dataclass(frozen=True)
class Source:
    """One kind of rendering. It may give samples for several models, by their names."""

    name: str
    render: Callable[[Generator, Stock], dict[str, list[Any]]]
    shards: int
    models: tuple[str, ...] = ()  # whose answers the samples hold

    @cached_property
    def fingerprint(self) -> str:
        """It changes with the code that renders, and with the models that this code runs."""
        files = sorted(_imported(self.render.__module__, set())) + [ROOT / f"models/{one}.onnx" for one in self.models]
        return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:10]

    def path(self, work: Path, seed: int, shard: int) -> Path:
        return work / f"seed_{seed}" / f"{self.name}_{shard}.{self.fingerprint}.pickle"

    def prepare_all(self, work: Path, seed: int, processes: int) -> None:
        missing = [shard for shard in range(self.shards) if not self.path(work, seed, shard).exists()]
        if missing:
            _stock(work / "stock")  # so that it is fetched once
            os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
            with multiprocessing.get_context("spawn").Pool(processes) as pool:
                pool.map(partial(self.prepare, work, seed), missing, 1)

    def prepare(self, work: Path, seed: int, shard: int) -> None:
        if not (path := self.path(work, seed, shard)).exists():
            for stale in path.parent.glob(f"{self.name}_{shard}.*pickle"):
                stale.unlink()
            rng = np.random.default_rng([seed, int.from_bytes(self.name.encode()[:4]), shard])
            write_bytes(path, pickle.dumps(self.render(rng, _stock(work / "stock"))))

    def load(self, work: Path, seed: int, model: str, is_validation: bool) -> list[Any]:
        shards = [shard for shard in range(self.shards) if (shard == VALIDATION) == is_validation]
        return [sample for shard in shards for sample in pickle.loads(self.path(work, seed, shard).read_bytes())[model]]


def _imported(module: str, found: set[Path]) -> set[Path]:
    """The files of a module and of all that it imports from the renderer, the training code and the vision code."""
    path = ROOT / f"{module.replace('.', '/')}.py"
    if path.exists() and path not in found:
        found.add(path)
        pattern = r"^from ((?:scripts|referee\.vision|referee\.imaging)[\w.]*) import ([\w, ]*)"
        for package, names in re.findall(pattern, path.read_text("utf-8"), re.MULTILINE):
            for one in (package, *(f"{package}.{name.strip()}" for name in names.split(","))):
                _imported(one, found)
    return found
