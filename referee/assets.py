"""Where shipped files and the user's own files are."""

from __future__ import annotations

import os
from pathlib import Path

from referee.errors import RefereeError

_PACKAGE = Path(__file__).resolve().parent


def shipped(relative: str) -> Path:
    """A file of models/, calibration/ or sample_images/, in the installed package or the checkout."""
    for root in (_PACKAGE / "shipped", _PACKAGE.parent):
        if (root / relative).exists():
            return root / relative
    raise RefereeError(
        f"{relative}: missing from this installation; install referee again",
        de=f"{relative}: fehlt in dieser Installation; lade den Schiedsrichter neu herunter",
    )


def data_folder() -> Path:
    """Holds the user's boxes, table profile and games. REFEREE_HOME overrides the system's choice."""
    from platformdirs import user_data_path

    return Path(os.environ.get("REFEREE_HOME") or user_data_path("referee", appauthor=False))


def versions() -> dict[str, str]:
    """Of everything that a reading depends on."""
    import hashlib
    import platform
    from importlib import import_module

    libraries = {
        name: str(import_module(name).__version__) for name in ("referee", "cv2", "onnxruntime", "numpy", "PIL")
    }
    models = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(shipped("models").glob("*.onnx"))))
    return libraries | {
        "models": models.hexdigest()[:12],
        "python": platform.python_version(),
        "system": platform.system(),
    }
