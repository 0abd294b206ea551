"""The start script, with no Python on the PATH, against a stand-in for uv, its Python and the libraries."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
import tomllib
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.installer.install import HERE, ROOT
from scripts.installer.lock import pins_in
from scripts.installer.shortcut import add_shortcut

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="scripts/installer/wine tries start.cmd")
TOOLS = "sh dirname uname getconf rm mkdir curl wget sha256sum chmod ln cat"
FAKE_UV = f"""#!/bin/sh
mkdir -p "$5/cpython-3.13/bin" && ln -s {shlex.quote(os.path.realpath(sys.executable))} "$5/cpython-3.13/bin/python3"
"""


def wheel(folder, name, files):
    about = {"METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n", "RECORD": ""}
    about["WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    with zipfile.ZipFile(path := folder / f"{name}-1-py3-none-any.whl", "w") as archive:
        for member, text in (files | {f"{name}-1.dist-info/{key}": text for key, text in about.items()}).items():
            archive.writestr(member, text)
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Computer:
    def __init__(self, folder, address):
        self.root, self.served, self.home = folder / "Mein Ordner (ü)", folder / "served", folder / "home"
        self.tools, self.address = folder / "bin", address
        for new in (self.root / "referee", self.served, self.tools, self.home):
            new.mkdir(parents=True)
        shutil.copytree(HERE, pins := self.root / "scripts" / "installer")
        for name in ("scripts/start", "scripts/start.command", "referee/language.py", "referee/__init__.py"):
            shutil.copy(ROOT / name, self.root / name)
        (self.root / "referee" / "__main__.py").write_text("import library, sys; print('running', *sys.argv[1:])")
        self.offer_uv(FAKE_UV)
        checksum = wheel(self.served, "library", {"library.py": ""})
        (pins / "libraries.txt").write_text(f"library==1 --hash=sha256:{checksum}\n")
        (pins / "opencv.txt").write_text("")
        for tool in filter(None, map(shutil.which, TOOLS.split())):
            (self.tools / Path(tool).name).symlink_to(tool)
        self.fake("unzip", f'exec {shlex.quote(sys.executable)} -m zipfile -e "$2" .')

    def offer_uv(self, script, system=None):
        checksum = wheel(self.served, "uv", {"uv-1.data/scripts/uv": script})
        pin = f"{system or 'linux-' + os.uname().machine} {checksum} {self.address}/uv-1-py3-none-any.whl\n"
        (self.root / "scripts" / "installer" / "uv.txt").write_text(pin)

    def fake(self, tool, command):
        (self.tools / tool).unlink(missing_ok=True)
        (self.tools / tool).write_text(f"#!/bin/sh\n{command}\n")
        (self.tools / tool).chmod(0o755)

    def start(self, typed, *words, script="start", language="C.UTF-8"):
        settings = {"PATH": str(self.tools), "HOME": str(self.home), "LANG": language, "PYTHONUTF8": "1"}
        settings |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": self.address, "PIP_CONFIG_FILE": os.devnull}
        command = [self.tools / "sh", self.root / "scripts" / script, *words]
        return subprocess.run(command, input=typed, env=settings, capture_output=True, text=True, check=False)


@pytest.fixture
def computer(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "pc" / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Computer(tmp_path / "pc", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def test_it_asks_once_for_a_python_and_recovers_from_a_broken_first_try(computer):
    computer.fake("python3", "exit 1")  # one that lacks wheels
    library = next(computer.served.glob("library*"))
    whole = library.read_bytes()
    library.write_bytes(whole[:-9])
    first = computer.start("j\n", "check", language="de_DE.UTF-8")
    assert first.returncode == 2
    assert "Jetzt herunterladen?" in first.stderr
    assert "Die Installation ist fehlgeschlagen" in first.stderr
    library.write_bytes(whole)
    second = computer.start("", "check", "a b")
    assert (second.returncode, second.stdout, "?" in second.stderr) == (0, "running check a b\n", False)
    shutil.rmtree(computer.served)
    for pth in computer.root.rglob("*.pth"):  # iCloud hides them, and Python 3.11 on Windows misreads the "ü"
        pth.unlink()
    third = computer.start("")
    assert (third.stdout, third.stderr) == ("running\n", "")
    assert list(computer.home.iterdir()) == []


@pytest.mark.parametrize(("uv", "is_offline"), [(FAKE_UV + "exit 2", False), ("#!/bin/sh\nexit 2", True)])
def test_the_internet_is_blamed_only_if_no_python_has_arrived(computer, uv, is_offline):
    computer.offer_uv(uv)
    (computer.root / "scripts" / "installer" / "install.py").write_text("import sys; print('installing')")
    done = computer.start("y\n")
    assert ("Check the internet" in done.stderr, "installing" in done.stdout) == (is_offline, not is_offline)


@pytest.mark.parametrize("has_tools", [True, False])
def test_a_mac_without_developer_tools_is_told_to_cancel(computer, has_tools):
    computer.fake("uname", '[ "$1" = -s ] && echo Darwin || echo arm64')
    computer.fake("sw_vers", "echo 15.1")
    computer.fake("xcode-select", f"exit {0 if has_tools else 2}")
    computer.offer_uv("#!/bin/sh\nexit 2", "macos-arm64")
    assert ("click Cancel" in computer.start("y\n").stderr) != has_tools


def test_nothing_is_fetched_without_a_yes_and_the_window_stays(computer):
    done = computer.start("n\n", script="start.command")
    assert (done.returncode, done.stdout) == (2, "Press Enter to close this window.\n")
    assert not (computer.root / ".runtime").exists()


def test_an_altered_download_is_not_run(computer):
    wheel(computer.served, "uv", {"uv-1.data/scripts/uv": FAKE_UV + "# altered"})
    assert "damaged or was altered" in computer.start("y\n").stderr
    assert not (computer.root / ".runtime" / "python").exists()


@pytest.mark.parametrize(
    ("system", "machine", "macos"), [("Linux", "armv7l", 0), ("Darwin", "arm64", 12), ("Darwin", "x86_64", 13)]
)
def test_a_system_without_wheels_is_told_so_in_one_sentence(computer, system, machine, macos):
    computer.fake("uname", f'[ "$1" = -s ] && echo {system} || echo {machine}')
    computer.fake("sw_vers", f"echo {macos}.7.1")
    done = computer.start("y\n")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "cannot run on this computer" in done.stderr


@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_the_shortcut_leads_to_the_launcher(tmp_path, monkeypatch, system):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "Desktop").mkdir()
    add_shortcut(tmp_path / "Omas Ordner", "Schiedsrichter", system)
    command = re.search(r"(?:Exec=|exec )(.*)", next((tmp_path / "Desktop").iterdir()).read_text())[1]
    assert shlex.split(command) == ["sh", str(tmp_path / "Omas Ordner" / "scripts" / "start.command")]


def test_every_dependency_is_pinned():
    """If not, run `python -m scripts.installer.lock`."""
    pins = [Requirement(pin) for lock in HERE.glob("*.txt") for pin in pins_in(lock)]
    for wanted in map(
        Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    ):
        versions = [next(iter(p.specifier)).version for p in pins if p.name == canonicalize_name(wanted.name)]
        assert versions, wanted
        assert all(version in wanted.specifier for version in versions), wanted
