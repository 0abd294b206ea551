"""What to do about a library that does not load."""

from __future__ import annotations

import sys

from referee.errors import RefereeError

_VISUAL_CPP = "https://aka.ms/vs/17/release/vc_redist.x64.exe"


def unloadable(error: ImportError, library: str = "") -> RefereeError:
    if sys.platform == "win32" and "DLL load failed" in str(error):
        if "cv2" in str(error):  # Windows' N editions, which are sold in Europe, come without it
            remedy = "add the Media Feature Pack in Windows' optional features"
            german = "füge in Windows unter „Optionale Features“ das Media Feature Pack hinzu"
        else:
            remedy = f"install Microsoft's Visual C++ runtime from {_VISUAL_CPP}"
            german = f"installiere die Visual-C++-Laufzeit von Microsoft: {_VISUAL_CPP}"
    elif "libGL" in str(error) or "libg" in str(error):
        command = "sudo apt-get install libgl1 libglib2.0-0"
        remedy, german = f"run `{command}`", f"führe `{command}` aus"
    else:
        remedy = "delete the folder .venv and start again, or install referee again"
        german = "lösche den Ordner .venv und starte neu, oder installiere referee noch einmal"
    return RefereeError(
        f"{library or 'a library'} does not load ({error}); {remedy}",
        de=f"{library or 'eine Bibliothek'} lädt nicht ({error}); {german}",
    )
