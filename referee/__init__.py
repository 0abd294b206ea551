"""A camera referee for the table game "Auf heißer Spur". The names in __all__ are the public API."""

import os
from importlib import import_module
from typing import Any

# Windows otherwise takes up to 20 s to open a camera. OpenCV reads this when it is imported.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
# onnxruntime otherwise stores a device id and queues details of the machine. It reads this when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"
__all__ = ["RefereeError", "Ring", "Roll", "Verdict", "check", "learn", "load_box", "solve", "watch"]

_HOMES = {
    "RefereeError": "errors",
    "Ring": "rules.ring",
    "Roll": "rules.ring",
    "Verdict": "rules.trail",
    "solve": "rules.trail",
    "check": "checking",
    "watch": "play.watching",
    "learn": "box.teach",
    "load_box": "box.store",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the rules work without OpenCV."""
    if name not in _HOMES:
        raise AttributeError(f"module 'referee' has no attribute {name!r}")
    return getattr(import_module(f"referee.{_HOMES[name]}"), name)
