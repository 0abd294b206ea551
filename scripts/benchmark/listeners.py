"""Other programs that follow a game while it is measured."""

from __future__ import annotations

import threading
from contextlib import suppress
from http.client import HTTPException
from urllib.request import urlopen


def listen(address: str, count: int = 2) -> list[list[bytes]]:
    """Gives each listener's events, which grow until the server stops."""

    def follow(events: list[bytes]) -> None:
        with suppress(OSError, HTTPException), urlopen(f"{address}/api/events") as stream:
            events.extend(line for line in stream if line.startswith(b"data:"))

    heard: list[list[bytes]] = [[] for _ in range(count)]
    for events in heard:
        threading.Thread(target=follow, args=(events,), daemon=True).start()
    return heard
