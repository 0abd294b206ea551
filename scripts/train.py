"""Render training scenes and train the models: python -m scripts.train

Scenes and checkpoints are kept in --work, so a stopped run goes on where it was.
"""

from __future__ import annotations

import argparse
import multiprocessing
import pickle
import time
import warnings
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from scripts.synth.edition import invent
from scripts.synth.stock import Stock
from scripts.training.network import UNet
from scripts.training.samples import hand_samples, piece_samples
from scripts.training.tasks import TASKS

SHARDS, SCENES_PER_SHARD, EDITIONS_PER_SHARD = 50, 100, 36
HAND_SHARDS, FRAMES_PER_TABLE = 16, 8
LEARNING_RATE = 4e-3


def _one_core() -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)


def render_shard(work: Path, seed: int, hands: bool, shard: int) -> None:
    if (work / f"{'hands' if hands else 'close_up'}_{shard}.pickle").exists():
        return
    rng, stock = np.random.default_rng([seed, hands, shard]), Stock.load(work / "stock")
    editions = [invent(rng, stock, wild=i % 3 > 0) for i in range(EDITIONS_PER_SHARD)]
    samples: dict[str, list[Any]]
    if hands:
        tables = [hand_samples(rng, stock, editions, FRAMES_PER_TABLE) for _ in range(SCENES_PER_SHARD)]
        samples = {"hands": [pair for table in tables for pair in table]}
    else:
        scenes = [piece_samples(rng, stock, editions) for _ in range(SCENES_PER_SHARD)]
        samples = {"finder": [whole for whole, _ in scenes], "close_up": [c for _, crops in scenes for c in crops]}
    for name, some in samples.items():
        (work / f"{name}_{shard}.pickle").write_bytes(pickle.dumps(some))


def train(work: Path, seed: int, name: str, out: Path, is_float32: bool) -> None:
    task, checkpoint = TASKS[name], work / f"{name}.checkpoint"
    samples = [s for path in sorted(work.glob(f"{name}_*.pickle")) for s in pickle.loads(path.read_bytes())]
    torch.manual_seed(seed)
    network = task.network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    first, losses, started = 0, [], time.monotonic()
    if checkpoint.exists():
        first, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step in range(first + 1, task.steps + 1):
        rng = np.random.default_rng([seed, step])
        examples = [task.example(rng, samples[i]) for i in rng.integers(len(samples), size=task.batch)]
        pictures, targets = (torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True))
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(step / 200, 1, 1.6 * (1.005 - step / task.steps))
        with torch.autocast("cpu", torch.bfloat16, enabled=not is_float32):
            maps = network(pictures)
        loss = task.loss(maps, targets)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimiser.step()
        losses.append(loss.item())
        if step % 500 == 0 or step == task.steps:
            print(
                f"{name} {step}/{task.steps}: loss {np.mean(losses[-500:]):.3f}, {time.monotonic() - started:.0f} s",
                flush=True,
            )
            torch.save((step, network.state_dict(), optimiser.state_dict()), checkpoint)
    export(network, out / f"{name}.onnx")


def export(network: UNet, path: Path) -> None:
    channels = next(network.parameters()).shape[1]
    example = torch.zeros((1, 64, 64, channels), dtype=torch.uint8)
    free = {"pictures": {0: "batch", 1: "height", 2: "width"}, "maps": {0: "batch", 2: "rows", 3: "columns"}}
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            network.eval(),
            (example,),
            path,
            input_names=["pictures"],
            output_names=["maps"],
            dynamic_axes=free,
            opset_version=17,
            dynamo=False,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=list(TASKS), default=["close_up", "hands", "finder"])
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    parser.add_argument("--out", type=Path, default=Path("models"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--float32", action="store_true", help="for processors without bfloat16, which they emulate")
    args = parser.parse_args()
    Stock.load(args.work / "stock")
    shards = [(True, i) for i in range(HAND_SHARDS) if "hands" in args.models]
    shards += [(False, i) for i in range(SHARDS) if args.models != ["hands"]]
    with multiprocessing.get_context("spawn").Pool(2, _one_core) as pool:
        pool.starmap(render_shard, [(args.work, args.seed, *shard) for shard in shards], chunksize=1)
        pool.starmap(train, [(args.work, args.seed, name, args.out, args.float32) for name in args.models], chunksize=1)


if __name__ == "__main__":
    main()
