"""referee serve"""

from __future__ import annotations

import logging
import secrets
import signal
import socket
import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress

import ifaddr
import segno
from waitress.server import create_server

from referee.assets import data_folder
from referee.cli.console import SUCCESS, tell
from referee.errors import RefereeError
from referee.show.wording import Wording
from referee.web.app import MOST_UPLOAD_BYTES, create_app
from referee.web.exchange import Home
from referee.web.guard import Access
from referee.web.shelf import Shelf
from referee.web.station import Station

_USUAL_PORT = 8421


def serve(args: Namespace) -> int:
    shelf, say = Shelf(data_folder(), args.box), Wording(args.lang)
    listener = _listen("0.0.0.0" if args.lan else "127.0.0.1", args.port)
    access = Access(listener.getsockname()[1])
    if args.lan:
        access.lan_hosts, access.token = _lan_addresses(), secrets.token_urlsafe(18)
    station = Station(args.source or shelf.camera or "0")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = create_app(Home(shelf, station, access, args.lang))
    server = create_server(app, sockets=[listener], threads=8, max_request_body_size=2 * MOST_UPLOAD_BYTES)
    threading.Thread(target=server.run, daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tell(say("serving", url=access.url()))
    for host in access.lan_hosts[:1]:
        tell(say("serving_lan", url=access.url(host)))
        with suppress(UnicodeError):
            segno.make(access.url(host)).terminal(compact=True)
    if not args.no_browser:
        threading.Thread(target=webbrowser.open, args=(access.url(),), daemon=True).start()
    with suppress(KeyboardInterrupt):
        station.run()
    return SUCCESS


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise RefereeError(
            f"port {port} cannot be used ({error.strerror}); choose another with --port",
            de=f"Port {port} ist belegt oder gesperrt; wähle mit --port einen anderen",
        ) from error


def _lan_addresses() -> tuple[str, ...]:
    """This machine's own, with a home network's likeliest first."""
    addresses = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
    usable = [address for address in addresses if not address.startswith(("127.", "169.254."))]
    return tuple(sorted(usable, key=lambda address: (not address.startswith("192.168."), address)))
