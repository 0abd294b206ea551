"""Frames lost in a game on the page, with a browser showing all its effects: python -m scripts.benchmark effects

The clip arrives as from a webcam, which keeps its own pace. Server and browser share the cores that this is given.
The last rounds are kept for a report, as on every page, and two programs listen to the events.
"""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from werkzeug.serving import make_server

from referee.assets import data_folder
from referee.play.session import Setup
from referee.play.store import album
from referee.rules.players import Player
from referee.sources.camera import Camera
from referee.sources.frames import Cause, Fault, Frame
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station
from scripts.benchmark.listeners import listen
from scripts.benchmark.memory import PEAK, megabytes, status_of
from scripts.page_driver import chromium

_WINDOW = {"width": 1366, "height": 650}


def play_with_effects(
    webcam: Callable[[], object], players: Sequence[Player], box: Path | None, seconds: float
) -> tuple[int, str]:
    """Gives the frames that the game followed, and what else happened. `webcam` is called once the page is open."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    station, access, shelf, page_is_open = Station("none"), Access(), Shelf(data_folder(), box), threading.Event()
    server = make_server("127.0.0.1", 0, create_app(Home(shelf, station, access)), threaded=True)
    access.port, followed, feed = server.port, 0, station.loop.feed

    def count(item: Frame | Fault, is_live: bool = False) -> Frame | Fault:
        nonlocal followed
        followed += isinstance(item, Frame)
        return feed(item, is_live)

    def camera() -> Camera:
        page_is_open.wait()
        return Camera("clip", webcam, lambda: Cause.LOST, is_device=False)

    station.loop.feed = count  # type: ignore[method-assign]
    station.use_source(camera)
    chances = [replace(player, second_try=True) for player in players]
    station.begin_game(Setup(shelf.box(), "en", chances, chase_s=20, hint_after_s=1))
    threads = [threading.Thread(target=run) for run in (server.serve_forever, station.run)]
    for thread in threads:
        thread.start()
    heard = listen(f"http://127.0.0.1:{server.port}")
    try:
        with chromium() as browser:
            page = browser.new_page(viewport=_WINDOW)  # type: ignore[arg-type]
            page.goto(f"http://127.0.0.1:{server.port}/#play")
            page.locator(".stage > .banner").click()  # sound needs a tap
            page_is_open.set()
            time.sleep(seconds)
            assert station.session
            view = station.session.view()
            station.end_game()
    finally:
        page_is_open.set()
        station.stop()
        server.shutdown()
        for thread in threads:
            thread.join()
    kept_mb = sum(album.pictures().values()) / 1e6
    cores = len(os.sched_getaffinity(0))
    game = f"{view.round} rounds, {sum(view.scores.values())} tiles, {[*map(len, heard)]} events heard"
    return followed, f"{game}, {kept_mb:.1f} MB kept, {megabytes(status_of(), PEAK)} MB of memory, {cores} cores"
