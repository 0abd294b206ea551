"""How one model is trained, checked and written."""

from __future__ import annotations

import hashlib
import io
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.random import Generator
from torch import Tensor, nn

from referee.arrays import Array
from referee.files import document
from referee.files.disk import write_bytes
from scripts.training.shards import Source
from scripts.training.starts import STARTS
from scripts.training.warm_start import blended, start_from

Batch = Callable[[Generator, Sequence[Any]], tuple[Array, Array]]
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
    first_weights: str = "random weights"  # what `network` begins with, unless `STARTS` has earlier ones
    digest: Callable[[list[Any]], list[Any]] = list  # makes samples of what was rendered, once earlier models exist

    def train(self, work: Path, seed: int, out: Path) -> None:
        model = self._trained(work, seed) if self.steps else STARTS[self.name].content()
        if self.share_of_start:
            model = blended(STARTS[self.name].content(), model, self.share_of_start)
        self._publish(model, self._samples(work, seed, is_validation=True), seed, out)

    def _trained(self, work: Path, seed: int) -> bytes:
        samples, checkpoint = self._samples(work, seed, is_validation=False), self._checkpoint(work, seed)
        torch.manual_seed(seed)
        network = self.network()
        if start := STARTS.get(self.name):
            start_from(network, start.content(), self._tensors(samples, seed, 0)[0])
        network = network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=self.weight_decay)
        first, losses, started = 0, [], time.monotonic()
        uses_bfloat16 = self.may_use_bfloat16 and bool(torch.cpu.get_capabilities().get("amx_bf16"))
        if checkpoint.exists():
            first, weights, moments = torch.load(checkpoint)
            network.load_state_dict(weights)
            optimiser.load_state_dict(moments)
        for step in range(first + 1, self.steps + 1):
            inputs, targets = self._tensors(samples, seed, step)
            pace = min(step / _WARM_UP_STEPS, 1, 1.3 * (1.005 - step / self.steps))
            optimiser.param_groups[0]["lr"] = self.learning_rate * pace
            with torch.autocast("cpu", enabled=uses_bfloat16):
                outputs = network(inputs)
            loss = self.loss(outputs.float(), targets)
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimiser.step()
            losses.append(loss.item())
            if step % _CHECKPOINT_STEPS == 0 or step == self.steps:
                mean, seconds = np.mean(losses[-_CHECKPOINT_STEPS:]), time.monotonic() - started
                print(f"{self.name} {step}/{self.steps}: loss {mean:.4f}, {seconds:.0f} s", flush=True)
                torch.save((step, network.state_dict(), optimiser.state_dict()), state := io.BytesIO())
                write_bytes(checkpoint, state.getvalue())
        return _exported(network.eval(), self._tensors(samples, seed, 0)[0][:2])

    def _samples(self, work: Path, seed: int, is_validation: bool) -> list[Any]:
        return self.digest(self.source.load(work, seed, self.name, is_validation))

    def _checkpoint(self, work: Path, seed: int) -> Path:
        return self.source.path(work, seed, 0).with_name(f"{self.name}_{self.steps}_steps.checkpoint")

    def _tensors(self, samples: Sequence[Any], seed: int, step: int) -> tuple[Tensor, Tensor]:
        inputs, targets = self.batch(np.random.default_rng([seed, step]), samples)
        return torch.from_numpy(inputs), torch.from_numpy(targets)

    def _publish(self, model: bytes, validation: Sequence[Any], seed: int, out: Path) -> None:
        session, values = onnxruntime.InferenceSession(model), defaultdict[str, list[float]](list)
        for step in range(_VALIDATION_BATCHES):
            inputs, targets = self._tensors(validation, seed, step)
            outputs = torch.from_numpy(session.run(None, {"pictures": inputs.numpy()})[0])
            for name, some in self.figures(outputs, targets).items():
                values[name] += some.float().ravel().tolist()
        card = {
            "sha256": hashlib.sha256(model).hexdigest(),
            "seed": seed,
            "steps": self.steps,
            "start": f"the weights of commit {STARTS[self.name].commit}" if self.name in STARTS else self.first_weights,
            "validation": {name: round(float(np.mean(some)), 4) for name, some in values.items()},
        }
        write_bytes(out / f"{self.name}.onnx", model)
        write_bytes(out / f"{self.name}.yaml", document.dump(card))


def batch_of(size: int, example: Callable[[Generator, Any], tuple[Array, Array]]) -> Batch:
    def batch(rng: Generator, samples: Sequence[Any]) -> tuple[Array, Array]:
        inputs, targets = zip(*(example(rng, samples[i]) for i in rng.integers(len(samples), size=size)), strict=True)
        return np.stack(inputs), np.stack(targets)

    return batch


def _exported(network: nn.Module, example: Tensor) -> bytes:
    free = {0: "batch", 1: "height", 2: "width"} if example.ndim == 4 else {0: "batch", 1: "candidates"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (example,),
            model := io.BytesIO(),  # type: ignore[arg-type]
            input_names=["pictures"],
            output_names=["maps"],
            dynamic_axes={"pictures": free},
            opset_version=17,
            dynamo=False,
        )
    return model.getvalue()
