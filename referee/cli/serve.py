"""referee serve"""

from __future__ import annotations

import os
import re
import signal
import threading
import webbrowser
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import segno
from filelock import FileLock
from flask import Flask

from referee.assets import data_folder
from referee.cli.console import SUCCESS, complain, tell
from referee.errors import RefereeError
from referee.files.disk import refuse_overwriting, write_bytes
from referee.play.events import EventFile
from referee.play.store.history import sum_up_all
from referee.show.wording import Wording
from referee.web.app import create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.network import new_token
from referee.web.remembered import RememberedPhones
from referee.web.server import Server
from referee.web.shelf import Shelf
from referee.web.station import Station

_USUAL_PORT = 8421
_ADDRESS = "serving.txt"
_BROWSER_S = 10.0


def serve(args: Namespace) -> int:
    say, folder = Wording(args.lang), data_folder()
    is_plain_start = args.port is None and not (args.lan or args.source or args.box or args.events)
    with _first_in(folder) as is_first, ExitStack() as held:
        if is_plain_start and not is_first and (address := _running_at(folder)):
            _announce(address, say, args.no_browser).join(_BROWSER_S)  # a second double click
            return SUCCESS
        shelf, phones = Shelf(folder, args.box), RememberedPhones(folder / "network" / "phones.json")
        access = Access(token=new_token() if args.lan else None, phones=phones)
        station = Station(args.source or shelf.camera or "0")
        app = create_app(Home(shelf, station, access, args.lang))
        server = _listen(app, args.port)
        access.port = server.port
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), closing(server), closing(app.extensions["network"]) as network:
            if args.events:  # once the port is ours, because this empties the file
                refuse_overwriting(args.events, Path(args.source) if args.source else None, args.box)
                events = EventFile(args.events, lambda error: complain(error.worded(say.language)))
                station.loop.observers.append(held.enter_context(closing(events)))
            if args.lan:
                network.open(app.wsgi_app, also_plain=True)
            if is_first:
                with suppress(RefereeError):
                    write_bytes(folder / _ADDRESS, b"" if access.token else access.url().encode())
            _announce(access.url(), say, args.no_browser)
            for host in access.lan_hosts[:1]:
                tell(say("serving_lan", url=access.phone_url(host)))
                with suppress(UnicodeError):
                    segno.make(access.phone_url(host)).terminal(compact=True)
            threading.Thread(target=sum_up_all, daemon=True).start()
            station.run()
    return SUCCESS


def _announce(address: str, say: Wording, no_browser: bool) -> threading.Thread:
    tell(say("serving", url=address))
    browsing = threading.Thread(target=None if no_browser else webbrowser.open, args=(address,), daemon=True)
    browsing.start()
    return browsing


@contextmanager
def _first_in(folder: Path) -> Iterator[bool]:
    """Whether no other referee serves this data folder. The system lifts the lock of one that is killed."""
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(folder / "serving.lock", timeout=0))
        except OSError:  # held by another, or in a folder that cannot be written
            is_first = False
        else:
            is_first = True
        yield is_first


def _running_at(folder: Path) -> str | None:
    with suppress(OSError, ValueError):
        if found := re.fullmatch(r"http://127\.0\.0\.1:\d+/", (folder / _ADDRESS).read_text()):
            return found[0] if os.access(folder, os.W_OK) else None
    return None


def _listen(app: Flask, port: int | None) -> Server:
    try:
        return Server(app, "127.0.0.1", _USUAL_PORT if port is None else port)
    except OSError as error:
        if port is None:
            return _listen(app, 0)
        raise RefereeError(
            f"port {port} cannot be used, since it is taken or blocked; choose another with --port",
            de=f"Port {port} ist belegt oder gesperrt; wähle mit --port einen anderen",
        ) from error
