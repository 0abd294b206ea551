"""Starts the server and Chromium, for the browser tests and the scripts that drive the page."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


@contextmanager
def served(home: Path, *words: str | Path) -> Iterator[str]:
    """The address of a real `referee serve` that keeps its data in `home`."""
    command = [sys.executable, "-m", "referee", "serve", "--port", "0", "--no-browser", *map(str, words)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"REFEREE_HOME": str(home)}
    ) as server:
        try:
            assert server.stdout
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def tap(element: Locator, x: float, y: float) -> None:
    """At shares of the element's width and height."""
    element.wait_for()
    box = element.bounding_box()
    assert box
    element.click(position={"x": x * box["width"], "y": y * box["height"]})
