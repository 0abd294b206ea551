"""referee doctor and referee cameras. Imports are late, since a broken one is what is being looked for."""

from __future__ import annotations

import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from importlib import import_module

from referee.assets import data_folder, shipped, versions
from referee.cli.console import SUCCESS, UNUSABLE, tell
from referee.cli.remedies import unloadable
from referee.diagnostics import log_path
from referee.errors import RefereeError
from referee.files.disk import naming
from referee.language import system_language

_LIBRARIES = (
    "numpy",
    "cv2",
    "onnxruntime",
    "yaml",
    "PIL.Image",
    "pi_heif",
    "simplejpeg",
    "flask",
    "cheroot",
    "cryptography",
    "reportlab",
    "segno",
    "soundfile",
)
_SLOWEST_READ_S = 1.0
Finding = tuple[str, str]  # English, German


class _Advice(RefereeError):
    """Something that limits the referee without breaking it."""


def cameras(args: Namespace) -> int:
    from referee.sources.devices import list_cameras

    found = list_cameras()
    for device in found:
        tell(f"{device.index}  {device.name}  {device.path}")
    if not found:
        tell(
            "Keine Kamera gefunden. Stecke eine ein, oder nenne mit --source einen Stream oder ein Video."
            if (args.lang or system_language()) == "de"
            else "No camera found. Plug one in, or give a phone's stream URL or a video file as --source."
        )
    return SUCCESS


def doctor(args: Namespace) -> int:
    checks: list[tuple[str, str, Callable[[], Finding]]] = [
        ("install", "Installation", _install),
        ("models", "Modelle", _models),
        ("fingers", "Finger", _fingers),
        ("speed", "Tempo", _speed),
        ("video", "Video", _video),
        ("storage", "Speicher", _storage),
        ("diagnostics", "Diagnose", _diagnostics),
        ("screen", "Bildschirm", _screen),
        ("cameras", "Kameras", _cameras),
    ]
    status, language = SUCCESS, args.lang or system_language()
    is_german = language == "de"
    for english, german, run in checks:
        try:
            grade, finding = "ok", run()[is_german]
        except _Advice as advice:
            grade, finding = "Tipp" if is_german else "note", advice.worded(language)
        except (RefereeError, ImportError) as error:
            cause = unloadable(error) if isinstance(error, ImportError) else error
            grade, finding, status = "FEHLT" if is_german else "FAIL", cause.worded(language), UNUSABLE
        tell(f"{grade:5} {german if is_german else english}: {finding}")
    return status


def _install() -> Finding:
    for library in _LIBRARIES:
        try:
            import_module(library)
        except ImportError as error:
            raise unloadable(error, library) from error
    if not hasattr(import_module("cv2"), "FontFace"):
        raise RefereeError(
            "OpenCV is older than version 5; uninstall other opencv packages and install referee again",
            de="OpenCV ist älter als Version 5; entferne andere opencv-Pakete und installiere referee neu",
        )
    listed = ", ".join(f"{name} {version}" for name, version in versions().items())
    return listed, listed


def _video() -> Finding:
    from referee.sources.video import VideoFile

    try:
        VideoFile(shipped("sample_images/demo.mp4")).close()
    except RefereeError:
        raise _Advice(
            "this system's OpenCV cannot play the demo or other videos; cameras and photos work",
            de="OpenCV kann auf diesem System die Demo und andere Videos nicht abspielen; Kameras und Fotos gehen",
        ) from None
    return "the demo clip plays", "der Demo-Film läuft"


def _models() -> Finding:
    import numpy as np

    from referee.checking import check
    from referee.vision.hands.arms import find_hands

    blank = np.zeros((64, 64, 3), np.uint8)
    find_hands(blank, blank)
    if check(shipped("sample_images/thief.jpg")).verdict.status != "thief":
        raise RefereeError(
            "the sample photo is not read rightly; install referee again",
            de="das Beispielfoto wird falsch gelesen; installiere referee neu",
        )
    return "they load, and the sample photo is ruled", "sie laden, und das Beispielfoto wird richtig gelesen"


def _fingers() -> Finding:
    from referee.vision.hands.landmarks import has_model

    if not has_model():
        command = "python -m referee.vision.hands.landmark_file"
        raise _Advice(
            f"MediaPipe's hand model is missing, so fingertips are placed less exactly; fetch it with: {command}",
            de=f"MediaPipes Hand-Modell fehlt, darum sitzen Fingerspitzen weniger genau; hole es mit: {command}",
        )
    return "MediaPipe's hand model loads", "MediaPipes Hand-Modell lädt"


def _speed() -> Finding:
    from referee.box.store import load_box
    from referee.checking import check

    box, photo = load_box(), shipped("sample_images/thief.jpg")
    check(photo, box)
    started = time.perf_counter()
    check(photo, box)
    seconds = time.perf_counter() - started
    if seconds > _SLOWEST_READ_S:
        raise _Advice(
            f"a photo takes {seconds:.1f} s, so verdicts will lag; close other programs and plug in the charger",
            de=f"ein Foto dauert {seconds:.1f} s; schließe andere Programme und stecke das Ladegerät ein",
        )
    return f"{seconds:.2f} s a photo", f"{seconds:.2f} s pro Foto"


def _storage() -> Finding:
    folder = data_folder()
    try:
        with naming(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder) as file:
                file.write(bytes(1_000_000))
    except RefereeError as error:
        raise RefereeError(
            f"{error}; make room, or set REFEREE_HOME to another folder",
            de=f"{error.worded('de')}; schaffe Platz oder nenne in REFEREE_HOME einen anderen Ordner",
        ) from error
    return str(folder), str(folder)


def _diagnostics() -> tuple[str, str]:
    path = log_path()
    if path.exists():
        return f"failures that were survived are in {path}", f"überstandene Fehler stehen in {path}"
    return f"nothing has been logged to {path}", f"in {path} wurde nichts vermerkt"


def _screen() -> Finding:
    from referee.window.window import screen_problem

    if problem := screen_problem():
        raise _Advice(
            f"{problem}; `referee serve` and --headless work without one",
            de="es öffnet sich kein Fenster; die Seite im Browser und --headless gehen trotzdem",
        )
    return "a window opens", "ein Fenster öffnet sich"


def _cameras() -> Finding:
    from contextlib import closing

    from referee.sources.devices import list_cameras
    from referee.sources.frames import Frame
    from referee.sources.opening import open_source

    faults = []
    for device in list_cameras():
        try:
            with closing(open_source(str(device.index))) as source:
                items = [item for item, _ in zip(source, range(15), strict=False) if isinstance(item, Frame)]
        except RefereeError as error:
            faults.append(error)
            continue
        if len(items) > 5:
            height, width = items[0].picture.shape[:2]
            rate = (len(items) - 1) / (items[-1].t - items[0].t)
            mode = f"{device.name}: {width} x {height}, {rate:.0f}"
            return f"{mode} fps", f"{mode} Bilder pro Sekunde"
        faults.append(
            RefereeError("no picture; open its cover", de="kein Bild; öffne die Abdeckung").about(device.name)
        )
    raise _Advice(
        "; ".join(map(str, faults)) or "none found; plug one in, or use photos, a video file or a phone",
        de="; ".join(fault.worded("de") for fault in faults)
        or "keine gefunden; stecke eine ein, oder nimm Fotos, ein Video oder ein Handy",
    )
