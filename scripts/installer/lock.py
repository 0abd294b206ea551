"""Checks that every supported system and Python has all its wheels, and pins them for the start scripts.

python -m scripts.installer.lock            after a change to the dependencies; keeps the versions that it can
python -m scripts.installer.lock --upgrade  takes the newest versions; run the tests afterwards
python -m scripts.installer.lock --check    writes nothing, and fails if the pins are out of date
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename

from scripts.installer.install import HERE, ROOT, minor_versions, opencv_lock

Package = dict[str, Any]  # an entry of pylock.toml
_UV = "uv==0.13.15"
_BUILDERS = ["hatchling", "editables"]  # `start --tests` installs the referee itself with these
_LIMITS = [
    "onnxruntime<1.24; sys_platform == 'darwin'",  # the last for Intel Macs and for macOS 13
    "onnxruntime>=1.24; sys_platform != 'darwin'",
    "cryptography<49; sys_platform == 'darwin'",  # the last for Intel Macs
    # PyObjC's parts belong together, but each admits any newer core.
    *(f"pyobjc-{part}<13; sys_platform == 'darwin'" for part in ("core", "framework-cocoa", "framework-quartz")),
]
_HEADER = "# Written by `python -m scripts.installer.lock`.\n"


@dataclass(frozen=True)
class System:
    name: str
    platform: str
    machine: str
    macos: int | None = None

    def takes(self, wheel: str, minor: int) -> bool:
        if self.macos:
            platforms = list(tags.mac_platforms((self.macos, 0), self.machine))
        elif self.platform == "linux":
            platforms = [f"manylinux{kind}_{self.machine}" for kind in ("2014", *(f"_2_{n}" for n in range(5, 29)))]
        else:
            platforms = ["win_amd64"]
        usable = {
            *tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms),
            *tags.compatible_tags((3, minor), f"cp3{minor}", platforms),
        }
        return bool(usable & parse_wheel_filename(wheel)[3])

    def needs(self, package: Package, minor: int) -> bool:
        facts = {
            "sys_platform": self.platform,
            "os_name": "nt" if self.platform == "win32" else "posix",
            "platform_system": {"win32": "Windows", "darwin": "Darwin", "linux": "Linux"}[self.platform],
            "platform_machine": self.machine,
            "python_version": f"3.{minor}",
            "python_full_version": f"3.{minor}.0",
        }
        return "marker" not in package or Marker(package["marker"]).evaluate(facts)


SYSTEMS = [
    System("windows-x86_64", "win32", "AMD64"),
    System("windows-x86_64", "win32", "ARM64"),  # the Intel Python, emulated
    System("linux-x86_64", "linux", "x86_64"),
    System("linux-aarch64", "linux", "aarch64"),
    *(System("macos-arm64", "darwin", "arm64", version) for version in (13, 14, 15)),
    *(System("macos-x86_64", "darwin", "x86_64", version) for version in (14, 15)),
]


def resolved(requirements: Sequence[str], *options: str) -> list[Package]:
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--universal", "--python-version", "3.11", "--quiet"]
    text = subprocess.check_output(
        [*command, "--format", "pylock.toml", *options], input="\n".join(requirements), text=True
    )
    return list(tomllib.loads(text)["packages"])


def _wheels(package: Package, system: System, minor: int) -> list[dict[str, Any]]:
    found = [wheel for wheel in package.get("wheels", []) if system.takes(wheel["url"].rsplit("/", 1)[1], minor)]
    if not found:
        where = f"{system.name} {system.macos or ''}".strip()
        sys.exit(f"{package['name']} {package['version']} has no wheel for Python 3.{minor} on {where}")
    return found


def _pinned(packages: Sequence[Package], systems: Sequence[System]) -> Iterator[str]:
    for package in packages:
        checksums = {
            wheel["hashes"]["sha256"]
            for system in systems
            for minor in minor_versions(system.platform)
            if system.needs(package, minor)
            for wheel in _wheels(package, system, minor)
        }
        pin = f"{package['name']}=={package['version']}" + (f" ; {package['marker']}" if "marker" in package else "")
        if checksums:
            yield " \\\n    ".join([pin, *(f"--hash=sha256:{checksum}" for checksum in sorted(checksums))]) + "\n"


def pins_in(lock: Path) -> list[str]:
    return re.findall(r"^(\w.*?) \\$", lock.read_text(), re.MULTILINE) if lock.exists() else []


def locks(upgrade: bool) -> dict[Path, str]:
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    kept = [] if upgrade else pins_in(HERE / "libraries.txt")
    with NamedTemporaryFile("w", suffix=".txt") as constraints:
        constraints.write("\n".join(kept))
        constraints.flush()
        packages = resolved([*wanted, *_BUILDERS, *_LIMITS], "--constraints", constraints.name)
    texts = {HERE / "libraries.txt": "".join(_pinned([p for p in packages if p["name"] != "opencv-python"], SYSTEMS))}
    for lock, newest in ((opencv_lock(None), "opencv-python<6"), (opencv_lock(14), "opencv-python>=5,<5.1")):
        opencv = resolved(([] if upgrade else pins_in(lock)) or [newest], "--no-deps")
        texts[lock] = "".join(_pinned(opencv, [system for system in SYSTEMS if opencv_lock(system.macos) == lock]))
    uv = resolved([_UV])[0]
    wheels = {system.name: _wheels(uv, system, 13)[0] for system in SYSTEMS}
    texts[HERE / "uv.txt"] = "".join(f"{name} {w['hashes']['sha256']} {w['url']}\n" for name, w in wheels.items())
    return {path: _HEADER + text for path, text in texts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--upgrade", action="store_true")
    parser.add_argument("--check", action="store_true")
    args = parser.parse_args()
    for path, text in locks(args.upgrade).items():
        if not args.check:
            path.write_text(text, newline="\n")
        elif path.read_text() != text:
            sys.exit(f"{path.name} is out of date")
    print(f"Every wheel exists for {sum(len(minor_versions(s.platform)) for s in SYSTEMS)} pairs of system and Python.")


if __name__ == "__main__":
    main()
