"""A desktop shortcut to the start script."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# Names arrive through the environment, so that none is ever read as code.
_WINDOWS_LINK = (
    "$place = Join-Path ([Environment]::GetFolderPath('Desktop')) ($env:LINK_NAME + '.lnk');"
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($place);"
    "$link.TargetPath = $env:LINK_TARGET; $link.Save()"
)


def add_shortcut(root: Path, name: str, system: str = sys.platform) -> None:
    launcher = root / "scripts" / ("start.cmd" if system == "win32" else "start.command")
    if system == "win32":
        names = os.environ | {"LINK_NAME": name, "LINK_TARGET": str(launcher)}
        subprocess.run(["powershell", "-NoProfile", "-Command", _WINDOWS_LINK], env=names, check=True, timeout=60)
    elif system == "darwin":
        _write(Path.home() / "Desktop" / f"{name}.command", f"#!/bin/sh\nexec sh {shlex.quote(str(launcher))}\n")
    else:
        icon = root / "referee" / "web" / "static" / "icon.svg"
        quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(launcher)).replace("\\", "\\\\").replace("%", "%%")
        entry = f'[Desktop Entry]\nType=Application\nName={name}\nExec=sh "{quoted}"\nIcon={icon}\nTerminal=true\n'
        menu = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "applications"
        menu.mkdir(parents=True, exist_ok=True)
        _write(menu / "referee.desktop", entry)  # GNOME shows no desktop
        if (desktop := _linux_desktop()).is_dir() and desktop != Path.home():
            _write(desktop / "referee.desktop", entry)


def _linux_desktop() -> Path:
    if shutil.which("xdg-user-dir"):
        return Path(subprocess.run(["xdg-user-dir", "DESKTOP"], capture_output=True, text=True).stdout.strip())
    return Path.home() / "Desktop"


def _write(path: Path, text: str) -> None:
    path.write_text(text, "utf-8")
    path.chmod(0o755)
