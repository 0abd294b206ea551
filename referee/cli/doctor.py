"""referee doctor and referee cameras. Imports are late, since a broken one is what is being looked for."""

from __future__ import annotations

import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from importlib import import_module

from referee.assets import data_folder, shipped, versions
from referee.cli.console import SUCCESS, UNUSABLE, tell
from referee.errors import RefereeError
from referee.files.disk import naming

_LIBRARIES = (
    "numpy",
    "cv2",
    "onnxruntime",
    "yaml",
    "PIL.Image",
    "pillow_heif",
    "simplejpeg",
    "flask",
    "waitress",
    "reportlab",
    "segno",
)
_SLOWEST_READ_S = 1.0


class _Advice(RefereeError):
    """Something that limits the referee without breaking it."""


def cameras(args: Namespace) -> int:
    from referee.sources.devices import list_cameras

    found = list_cameras()
    for device in found:
        tell(f"{device.index}  {device.name}  {device.path}")
    if not found:
        tell("No camera found. Plug one in, or give a phone's stream URL or a video file as --source.")
    return SUCCESS


def doctor(args: Namespace) -> int:
    checks: list[tuple[str, Callable[[], str]]] = [
        ("install", _install),
        ("models", _models),
        ("speed", _speed),
        ("storage", _storage),
        ("screen", _screen),
        ("cameras", _cameras),
    ]
    status = SUCCESS
    for name, run in checks:
        try:
            tell(f"ok    {name}: {run()}")
        except _Advice as advice:
            tell(f"note  {name}: {advice}")
        except (RefereeError, ImportError) as error:
            tell(f"FAIL  {name}: {error}")
            status = UNUSABLE
    return status


def _install() -> str:
    for library in _LIBRARIES:
        try:
            import_module(library)
        except ImportError as error:
            lacks_system_library = "libGL" in str(error) or "libg" in str(error)
            remedy = (
                "run `sudo apt-get install libgl1 libglib2.0-0`" if lacks_system_library else "install referee again"
            )
            raise RefereeError(f"{library} does not load ({error}); {remedy}") from error
    if not hasattr(import_module("cv2"), "FontFace"):
        raise RefereeError("OpenCV is older than version 5; uninstall other opencv packages and install referee again")
    return ", ".join(f"{name} {version}" for name, version in versions().items())


def _models() -> str:
    import numpy as np

    from referee.checking import check
    from referee.vision.hands.arms import find_hands

    blank = np.zeros((64, 64, 3), np.uint8)
    find_hands(blank, blank)
    if check(shipped("sample_images/thief.jpg")).verdict.status != "thief":
        raise RefereeError("the sample photo is not read rightly; install referee again")
    return "all three load, and the sample photo is ruled"


def _speed() -> str:
    from referee.box.store import load_box
    from referee.checking import check

    box, photo = load_box(), shipped("sample_images/thief.jpg")
    check(photo, box)
    started = time.perf_counter()
    check(photo, box)
    seconds = time.perf_counter() - started
    if seconds > _SLOWEST_READ_S:
        raise _Advice(
            f"a photo takes {seconds:.1f} s, so verdicts will lag; close other programs and plug in the charger"
        )
    return f"{seconds:.2f} s a photo"


def _storage() -> str:
    folder = data_folder()
    try:
        with naming(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder) as file:
                file.write(bytes(1_000_000))
    except RefereeError as error:
        raise RefereeError(f"{error}; make room, or set REFEREE_HOME to another folder") from error
    return str(folder)


def _screen() -> str:
    from referee.window.window import screen_problem

    if problem := screen_problem():
        raise _Advice(f"{problem}; `referee serve` and --headless work without one")
    return "a window opens"


def _cameras() -> str:
    from contextlib import closing

    from referee.sources.camera import open_source
    from referee.sources.devices import list_cameras
    from referee.sources.frames import Frame

    lines = []
    for device in list_cameras():
        try:
            with closing(open_source(str(device.index))) as source:
                items = [item for item, _ in zip(source, range(15), strict=False) if isinstance(item, Frame)]
        except RefereeError as error:
            lines.append(str(error))
            continue
        if len(items) > 5:
            height, width = items[0].picture.shape[:2]
            return f"{device.name} gives {width} x {height} at {(len(items) - 1) / (items[-1].t - items[0].t):.0f} fps"
        lines.append(f"{device.name} gives no picture; open its cover")
    raise _Advice("; ".join(lines) or "none found; plug one in, or use photos, a video file or a phone's stream URL")
