"""How one model is trained, checked and written. Training uses a GPU where there is one."""

from __future__ import annotations

import hashlib
import io
import os
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.utils.data import DataLoader

from referee.arrays import Array
from referee.files import document
from referee.files.disk import write_bytes
from scripts.training.shards import ROOT, Source
from scripts.training.warm_start import blended, start_from

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Inputs and targets, as arrays or tensors. A model with several inputs gets them by name.
Batch = Callable[[Generator, Sequence[Any]], tuple[Any, Any]]
_CHECKPOINT_STEPS, _WARM_UP_STEPS, _VALIDATION_BATCHES = 250, 150, 40


@dataclass(frozen=True)
class Recipe:
    name: str
    source: Source
    network: Callable[[], nn.Module]
    batch: Batch
    loss: Callable[[Tensor, Tensor], Tensor]
    figures: Callable[[Tensor, Tensor], dict[str, Tensor]]  # values whose means go on the model's card
    steps: int
    learning_rate: float
    weight_decay: float = 0.03
    share_of_start: float = 0.0  # in the weights that are written
    may_use_bfloat16: bool = False  # where the processor has it, which saves a third of the time
    first_weights: str | None = None  # what `network` begins with; None goes on from the shipped file
    digest: Callable[[list[Any]], list[Any]] = list  # makes samples of what was rendered
    has_workers: bool = True  # that make batches for a GPU; not where `digest` has put the samples on it

    def train(self, work: Path, seed: int, out: Path, commit: str) -> None:
        start = None if self.first_weights else (ROOT / "models" / f"{self.name}.onnx").read_bytes()
        model = self._trained(work, seed, start)
        if start and self.share_of_start:
            model = blended(start, model, self.share_of_start)
        card = {
            "sha256": hashlib.sha256(model).hexdigest(),
            "commit": commit,
            "data": f"{self.source.shards} shards of {self.source.name}, fingerprint {self.source.fingerprint}",
            "seed": seed,
            "steps": self.steps,
            "start": f"the file with sha256 {hashlib.sha256(start).hexdigest()}" if start else self.first_weights,
            "validation": self._validated(model, self._samples(work, seed, is_validation=True), seed),
        }
        write_bytes(out / f"{self.name}.onnx", model)
        write_bytes(out / f"{self.name}.yaml", document.dump(card))

    def _trained(self, work: Path, seed: int, start: bytes | None) -> bytes:
        samples = self._samples(work, seed, is_validation=False)
        checkpoint = self.source.path(work, seed, 0).with_suffix(f".{self.name}_{self.steps}_steps")
        torch.manual_seed(seed)
        network, example = self.network(), {name: one.cpu() for name, one in self._tensors(samples, seed, 0)[0].items()}
        if start:
            start_from(network, start, *example.values())
        network = network.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=self.weight_decay, fused=DEVICE.type == "cuda")
        first, losses, started = 0, [], time.monotonic()
        has_bfloat16 = DEVICE.type == "cuda" or any(map(torch.cpu.get_capabilities().get, ("amx_bf16", "avx512_bf16")))
        if checkpoint.exists():
            first, weights, moments = torch.load(checkpoint, DEVICE)
            network.load_state_dict(weights)
            optimiser.load_state_dict(moments)
        for step, (inputs, targets) in enumerate(self._batches(samples, seed, first + 1), first + 1):
            pace = min(step / _WARM_UP_STEPS, 1, 1.3 * (1.005 - step / self.steps))
            optimiser.param_groups[0]["lr"] = self.learning_rate * pace
            with torch.autocast(DEVICE.type, torch.bfloat16, self.may_use_bfloat16 and has_bfloat16):
                outputs = network(*(one.to(DEVICE) for one in inputs.values()))
            with DEVICE:
                loss = self.loss(outputs.float(), targets.to(DEVICE))
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimiser.step()
            losses.append(loss.detach())
            if step % _CHECKPOINT_STEPS == 0 or step == self.steps:
                mean, seconds = torch.stack(losses[-_CHECKPOINT_STEPS:]).mean(), time.monotonic() - started
                print(f"{self.name} {step}/{self.steps}: loss {mean:.4f}, {seconds:.0f} s", flush=True)
                torch.save((step, network.state_dict(), optimiser.state_dict()), state := io.BytesIO())
                write_bytes(checkpoint, state.getvalue())
        return _exported(network.cpu().eval(), example)

    def _samples(self, work: Path, seed: int, is_validation: bool) -> list[Any]:
        return self.digest(self.source.load(work, seed, self.name, is_validation))

    def _batches(self, samples: Sequence[Any], seed: int, first: int) -> Iterable[tuple[dict[str, Tensor], Tensor]]:
        steps: Any = range(first, self.steps + 1)
        workers = (os.cpu_count() or 1) - 1 if self.has_workers and DEVICE.type == "cuda" else 0
        return DataLoader(steps, None, num_workers=workers, collate_fn=lambda step: self._tensors(samples, seed, step))

    def _tensors(self, samples: Sequence[Any], seed: int, step: Any) -> tuple[dict[str, Tensor], Tensor]:
        inputs, targets = self.batch(np.random.default_rng([seed, step]), samples)
        named = inputs if isinstance(inputs, dict) else {"pictures": inputs}
        return {name: torch.as_tensor(one) for name, one in named.items()}, torch.as_tensor(targets)

    def _validated(self, model: bytes, validation: Sequence[Any], seed: int) -> dict[str, float]:
        session, values = onnxruntime.InferenceSession(model), defaultdict[str, list[float]](list)
        for step in range(_VALIDATION_BATCHES):
            inputs, targets = self._tensors(validation, seed, step)
            outputs = session.run(None, {name: one.cpu().numpy() for name, one in inputs.items()})[0]
            for name, some in self.figures(torch.from_numpy(outputs), targets.cpu()).items():
                values[name] += some.float().ravel().tolist()
        return {name: round(float(np.mean(some)), 4) for name, some in values.items()}


def batch_of(size: int, example: Callable[[Generator, Any], tuple[Array, Array]]) -> Batch:
    def batch(rng: Generator, samples: Sequence[Any]) -> tuple[Array, Array]:
        inputs, targets = zip(*(example(rng, samples[i]) for i in rng.integers(len(samples), size=size)), strict=True)
        return np.stack(inputs), np.stack(targets)

    return batch


def _exported(network: nn.Module, example: dict[str, Tensor]) -> bytes:
    """All axes are free but the last one of an input that is no list of indexes."""
    free = {name: range(one.ndim - (one.dtype != torch.int64)) for name, one in example.items()}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network,
            tuple(example.values()),
            model := io.BytesIO(),  # type: ignore[arg-type]
            input_names=list(example),
            output_names=["maps"],
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in axes} for name, axes in free.items()},
            opset_version=17,
            dynamo=False,
        )
    return model.getvalue()
