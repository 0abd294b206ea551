"""The real window on a virtual screen, with real key presses."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from referee.calibrate.profile import load_profile
from tests.live.clips import throw_clip

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")


@pytest.fixture
def screen(monkeypatch):
    read, write = os.pipe()
    with subprocess.Popen(
        ["Xvfb", "-displayfd", str(write), "-screen", "0", "1400x900x24"], pass_fds=[write], stderr=subprocess.DEVNULL
    ) as server:
        monkeypatch.setenv("DISPLAY", f":{os.read(read, 9).decode().strip()}")
        yield
        server.terminate()


@pytest.fixture
def opened(screen):
    processes = []

    def open_window(*words):
        processes.append(
            subprocess.Popen([sys.executable, "-m", "referee", *map(str, words)], stdin=subprocess.DEVNULL)
        )
        xdotool("search", "--sync", "--onlyvisible", "--name", "^referee$", "windowfocus", "--sync")
        return processes[-1]

    yield open_window
    for process in processes:
        process.kill()
        process.wait()


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True, timeout=60, capture_output=True)


def test_the_keys_run_a_game(opened, samples, tmp_path):
    clip, events = throw_clip(samples / "vanished.jpg", tmp_path / "throw.mp4", 60), tmp_path / "events"
    process = opened("watch", "--source", clip, "--players", "Anna@6,Ben@12", "--events", events)

    def heard(name):
        for _ in range(300):
            lines = [json.loads(line) for line in events.read_text().splitlines()] if events.exists() else []
            if found := [event for event in lines if event["event"] == name]:
                return found[-1]
            time.sleep(0.1)
        return None

    assert heard("roll")["status"] == "vanished"
    for keys, name, key, value in [
        (["2"], "call", "player", "Ben"),
        (["u"], "undo", "scores", {"Anna": 0, "Ben": 0}),
        (["y"], "redo", "scores", {"Anna": 0, "Ben": 1}),
        (["Tab", "plus"], "adjust", "scores", {"Anna": 0, "Ben": 2}),
        (["space", "r", "v"], "void", "scores", {"Anna": 0, "Ben": 1}),
        (["e"], "won", "winners", ["Ben"]),
        (["q"], "end", "scores", {"Anna": 0, "Ben": 1}),
    ]:
        xdotool("key", "--delay", 600, *keys)
        assert heard(name)[key] == value
    assert process.wait(30) == 0


def test_calibration_takes_seats_from_clicks(opened, samples, tmp_path):
    process = opened("calibrate", "--source", samples / "thief.jpg", "--table", tmp_path / "table.yaml")
    for x, y in ((12, 360), (1268, 360)):
        xdotool("sleep", 1, "getwindowfocus", "mousemove", "--window", "%1", x, y, "click", 1)
    for _ in range(30):
        if process.poll() is None:
            xdotool("sleep", 1, "key", "Return")
    assert [player.hour for player in load_profile(tmp_path / "table.yaml").players] == [9, 3]


def test_without_a_screen_the_remedy_is_named(referee, samples, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    status, _, errors = referee("watch", "--source", samples / "demo.mp4")
    assert (status, "--headless" in errors) == (2, True)
