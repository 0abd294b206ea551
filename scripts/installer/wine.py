"""Tries the referee as a Windows user gets it, under wine: start.cmd, doctor, check, the page and the demo.

    python -m scripts.installer.wine FOLDER

It needs Debian's wine, wine64 and locales, micromamba and Chromium, and 2 GB in FOLDER. No Python is on the PATH, so
start.cmd has to fetch one. Wine has no curl, certutil or tar: these and uv are stand-ins, and the Python that the
stand-in hands over is conda-forge's. Then it fails, as uv does under OneDrive. The libraries are the pinned Windows
wheels.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from packaging.requirements import Requirement
from playwright.sync_api import expect

from scripts.installer.install import HERE, ROOT
from scripts.installer.lock import pins_in
from scripts.page_driver import chromium

_COPIED = ["referee", "scripts", "models", "calibration", "sample_images", "pyproject.toml", "README.md", "LICENSE"]


def _windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, folder: Path) -> None:
        self.folder, self.root, self.python = folder, folder / "Jürgens Spiel (neu)", folder / "python"
        self.env = {name: os.environ[name] for name in ("PATH", "HOME")} | {
            "LANG": "de_DE.UTF-8",
            "LOCPATH": str(folder),
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,certutil.exe,winedbg.exe=",
            "WINEPATH": _windows_path(folder / "libraries"),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": _windows_path(folder / "wheels"),
            "PYTHONIOENCODING": "utf-8",
        }

    def prepare(self) -> None:
        if not self.python.exists():
            create = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge", "python=3.12"]
            subprocess.run([*create, "-p", self.python], check=True)
            (self.python / "DLLs" / "_wmi.pyd").unlink()  # wine's WMI hangs it
        # Wine 8 lacks CopyFile2, and shutil does without.
        (self.python / "Lib" / "sitecustomize.py").write_text("import _winapi; del _winapi.CopyFile2")
        (self.folder / "libraries").mkdir(exist_ok=True)
        for library in (*self.python.glob("*.dll"), *self.python.glob("Library/bin/*.dll")):
            shutil.copy(library, self.folder / "libraries")
        pins = [pin.split(" ;")[0] for name in ("libraries", "opencv") for pin in _for_windows(HERE / f"{name}.txt")]
        download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
        target = ["--platform=win_amd64", "--python-version=3.12", "-d", str(self.folder / "wheels")]
        subprocess.run([*download, *target, *pins], check=True)
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"], check=True)
        self.run("winecfg", "-v", "win10")
        self.run("reg", "add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f")  # as some editors leave it
        shutil.rmtree(self.root, ignore_errors=True)
        self.root.mkdir()
        for name in _COPIED:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, self.root / name)
        self._stand_ins()

    def _stand_ins(self) -> None:
        """In the current folder, where cmd looks first."""
        checksum = re.findall(r"windows-x86_64 (\w+)", (HERE / "uv.txt").read_text())[0]
        scripts = {
            "curl": "echo uv>%6",
            "certutil": f"echo {checksum}",
            "tar": r'mkdir "%~4\uv-0.data\scripts"' + "\r\n" + r'copy uv.txt "%~4\uv-0.data\scripts\uv.cmd" >nul',
            "uv": rf'xcopy /e /i /q "{_windows_path(self.python)}" "%~5\cpython-3.12" >nul & exit /b 2',
        }
        for name, script in scripts.items():
            (self.root / f"{name}.{'txt' if name == 'uv' else 'cmd'}").write_text(f"@echo off\r\n{script}\r\n")

    def run(self, *words: str, typed: str = "") -> str:
        done = subprocess.run(
            ["wine", *words], cwd=self.root if self.root.exists() else None, env=self.env, input=typed.encode(),
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False,
        )  # fmt: skip
        print(said := done.stdout.decode(errors="replace"), end="", flush=True)
        if done.returncode:
            sys.exit(f"{' '.join(words)} ended with {done.returncode}")
        return said

    def start(self, *words: str, typed: str = "") -> str:
        return self.run("cmd", "/c", r"scripts\start.cmd", *words, typed=typed)

    def try_page(self) -> None:
        command = ["wine", "cmd", "/c", r"scripts\start.cmd", "serve", "--port", "0", "--no-browser"]
        pipe = subprocess.PIPE
        server = subprocess.Popen(command, cwd=self.root, env=self.env, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        assert server.stdout
        with chromium() as browser:
            page = browser.new_page(locale="en-GB")
            page.goto(re.findall(r"http://\S+", server.stdout.readline())[0] + "#demo")
            expect(page.locator("main")).to_contain_text("gets a tile", timeout=240_000)
            page.screenshot(path=self.folder / "demo.png")


def _for_windows(lock: Path) -> list[str]:
    facts = {"sys_platform": "win32", "os_name": "nt", "python_full_version": "3.12.0", "platform_machine": "AMD64"}
    return [pin for pin in pins_in(lock) if not (marker := Requirement(pin).marker) or marker.evaluate(facts)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    windows = Windows(parser.parse_args().folder.resolve())
    windows.folder.mkdir(parents=True, exist_ok=True)
    try:
        windows.prepare()
        assert "Jetzt herunterladen?" in windows.start("doctor", typed="j\r\n")
        assert "Da ist der Dieb!" in windows.start("check", r"sample_images\thi*.jpg", "--lang", "de")
        windows.try_page()
    finally:
        subprocess.run(["wineserver", "-k"], env=windows.env, check=False)  # of this prefix only
    print("start.cmd, doctor, check, the page and the demo ran under wine.")


if __name__ == "__main__":
    main()
