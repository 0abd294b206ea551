"""Installs the tested libraries into .venv. The start scripts run it with a bare Python, so it imports none of them."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VENV, RUNTIME = ROOT / ".venv", ROOT / ".runtime"
DONE, BEGUN, LOG = VENV / "installed.txt", RUNTIME / "unfinished", RUNTIME / "install.log"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_NEEDED_BYTES = 900_000_000  # the libraries, and their wheels while they are unpacked


def minor_versions(system: str) -> range:
    """Of Python 3. The last onnxruntime for Intel Macs and macOS 13 has no wheel for 3.14."""
    return range(11, 14 if system == "darwin" else 15)


def opencv_lock(macos: int | None) -> Path:
    """OpenCV 5.1 needs macOS 15."""
    return HERE / ("opencv-older-macos.txt" if macos and macos < 15 else "opencv.txt")


def _macos() -> int | None:
    return int(platform.mac_ver()[0].split(".")[0]) if sys.platform == "darwin" else None


def suits() -> bool:
    """Whether every library has a wheel for this Python."""
    return (
        sys.implementation.name == "cpython"
        and sys.version_info.minor in minor_versions(sys.platform)
        and sys.maxsize > 2**32
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
        and (os.name != "nt" or sysconfig.get_platform() == "win-amd64")
        and (_macos() or 14) >= (13 if platform.machine() == "arm64" else 14)
        and importlib.util.find_spec("ensurepip") is not None  # Debian leaves it out
    )


def _locks() -> list[Path]:
    return [HERE / "libraries.txt", opencv_lock(_macos())]


def _fingerprint() -> str:
    """With the folder's place, since a moved .venv may point to the old one."""
    return hashlib.sha256(b"".join([os.fsencode(ROOT), *(path.read_bytes() for path in _locks())])).hexdigest()


def is_current() -> bool:
    return DONE.exists() and DONE.read_text() == _fingerprint()


def worded(english: str, german: str) -> str:
    from referee.language import system_language

    return german if system_language() == "de" else english


def _say(english: str, german: str) -> None:
    print(worded(english, german), file=sys.stderr, flush=True)


@contextmanager
def _alone() -> Iterator[None]:
    """A second double click waits for the first. The system lifts the lock if that one is killed."""
    with (RUNTIME / "lock").open("w") as file:
        if sys.platform == "win32":
            import msvcrt
            import time

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                    break
                except PermissionError:
                    time.sleep(1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _succeeds(*command: str | Path) -> bool:
    with LOG.open("ab") as log:
        try:
            return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log).returncode == 0
        except OSError as error:
            log.write(f"{command[0]}: {error}\n".encode())
            return False


def _install() -> bool:
    LOG.unlink(missing_ok=True)
    is_sound = not BEGUN.exists() and _succeeds(PYTHON, __file__, "--suits") and _succeeds(PYTHON, "-m", "pip", "-V")
    BEGUN.touch()
    DONE.unlink(missing_ok=True)
    if not is_sound:
        shutil.rmtree(VENV, ignore_errors=True)
        if not _succeeds(getattr(sys, "_base_executable", sys.executable), "-m", "venv", VENV):
            return False
    pip = [str(PYTHON), "-m", "pip", "install", "--no-cache-dir", "--disable-pip-version-check", "--no-deps"]
    wanted = [word for lock in _locks() for word in ("--requirement", str(lock))]
    if not _succeeds(*pip, "--only-binary", ":all:", "--require-hashes", *wanted):
        return False
    _succeeds(PYTHON, "-P", HERE / "run.py", "referee.vision.hands.landmark_file")  # the referee works without it
    DONE.write_text(_fingerprint())
    BEGUN.unlink()
    return True


def _offer_shortcut() -> None:
    from scripts.installer.shortcut import add_shortcut

    asked = RUNTIME / "shortcut-offered"
    if asked.exists() or not sys.stdin.isatty():
        return
    asked.touch()
    _say("Put a shortcut on the desktop? [Y/n]", "Eine Verknüpfung auf den Schreibtisch legen? [J/n]")
    if sys.stdin.readline()[:1].lower() in ("\n", "y", "j"):
        try:
            add_shortcut(ROOT, worded("Referee", "Schiedsrichter"))
        except (OSError, subprocess.SubprocessError):
            _say("The shortcut could not be made.", "Die Verknüpfung ließ sich nicht anlegen.")


def main(words: list[str]) -> int:
    if words in (["--suits"], ["--is-current"]):
        return 0 if (suits() if words == ["--suits"] else is_current()) else 1
    sys.path.insert(0, str(ROOT))
    try:
        RUNTIME.mkdir(exist_ok=True)
        with _alone():
            if is_current() and _succeeds(PYTHON, "-V"):
                return 0
            if not VENV.exists() and shutil.disk_usage(ROOT).free < _NEEDED_BYTES:
                _say("The disk is too full: the referee needs 1 GB.", "Die Festplatte ist zu voll: Nötig ist 1 GB.")
                return 2
            _say(
                "Installing the referee (about 190 MB). This happens once and takes a minute or two.",
                "Der Schiedsrichter wird installiert (etwa 190 MB). Das geschieht einmal und dauert ein paar Minuten.",
            )
            if not _install():
                _say(
                    f"The installation failed. Check the internet connection and start again. Details: {LOG}",
                    f"Die Installation ist fehlgeschlagen. Prüfe die Internetverbindung und starte neu. Details: {LOG}",
                )
                return 2
        if not words:
            _offer_shortcut()
    except OSError:
        _say(
            f"I cannot write to {ROOT}. Move the folder to Documents, or make room on the disk.",
            f"Ich kann nicht in {ROOT} schreiben. Verschiebe den Ordner nach Dokumente oder schaffe Platz.",
        )
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
