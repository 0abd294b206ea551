"""The one place that runs the ONNX models."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import cv2
import numpy as np
import onnxruntime

from referee.arrays import Array
from referee.assets import shipped
from referee.errors import RefereeError, is_lack_of_memory

onnxruntime.disable_telemetry_events()  # for a program that imported it before ORT_DISABLE_TELEMETRY was set
_BATCH = 64

# With an arena each, every model keeps its largest batch's memory. With none, the heap fragments.
with suppress(Exception):  # a program that imports the referee may have registered one already
    onnxruntime.create_and_register_allocator(
        onnxruntime.OrtMemoryInfo(
            "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
        ),
        None,
    )


@cache
def _session(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Hands are sought while the other core decodes the next frame or reads the table.
    options.intra_op_num_threads = 1 if name in ("hands", "contact") else min(2, os.cpu_count() or 1)
    # Idle threads would otherwise spin, and keep a laptop's fan running all evening.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it reserves a block anew for every size of batch
    options.add_session_config_entry("session.use_env_allocators", "1")
    path = shipped(f"models/{name}.onnx")
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no base class
        if is_lack_of_memory(error):
            raise
        raise RefereeError(
            "the model is damaged; install referee again", de="das Modell ist beschädigt; installiere referee neu"
        ).about(path) from error


def run(name: str, pictures: Array, **others: Array) -> Array:
    """models/README.md lists each model's inputs and output."""
    return np.asarray(_session(name).run(None, {"pictures": np.ascontiguousarray(pictures), **others})[0])


def run_in_batches(name: str, pictures: Sequence[Array]) -> Array:
    """For many small pictures, with bounded memory."""
    return np.concatenate([run(name, np.stack(pictures[i : i + _BATCH])) for i in range(0, len(pictures), _BATCH)])


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def peaks(logits: Array, least: float) -> Array:
    """Row and column of each local maximum with at least this chance."""
    highest = cv2.dilate(logits, np.ones((3, 3), np.uint8))
    return np.argwhere((logits == highest) & (logits > np.log(least / (1 - least))))
