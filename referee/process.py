"""Settings for a process that is the referee's own. A program that imports the referee keeps its own."""

from __future__ import annotations

import ctypes
import gc
import io
import os
import sys
from importlib import import_module
from types import ModuleType

# Matrices and patches are small, so more threads only spin; and OpenCV's own messages repeat ours.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "OPENCV_LOG_LEVEL": "SILENT",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
}
_SWITCH_S = 0.001  # a frame needs the interpreter a hundred times, and the reader may keep it so long each time
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def prepare_process() -> None:
    """Call before numpy and OpenCV are imported, which read the environment once."""
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.setswitchinterval(_SWITCH_S)
    _tune_heap()


def import_for_good(name: str) -> ModuleType:
    """Searching the libraries for garbage, as they load and ever after, would cost 0.1 s."""
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()


def _tune_heap() -> None:
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)  # a heap per thread holds on to freed frames, over 100 MB in an evening
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)  # the next frame reuses the last one's memory; fresh pages are slow
        mallopt(_M_TRIM_THRESHOLD, 16 << 20)
