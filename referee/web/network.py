"""Letting phones in, and locking them out again. The page on this machine is served apart from this."""

from __future__ import annotations

import logging
import secrets
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import ifaddr

from referee.assets import data_folder
from referee.errors import RefereeError
from referee.web.certificate import certificate_file
from referee.web.guard import FROM_NETWORK, LOOPBACK_HOSTS, Access
from referee.web.server import Server

_NO_HOST = ("203.0.113.1", 9)  # reserved for examples, so only the default route leads there
_LOCAL = ("127.", "169.254.")
_TUNNEL_PREFIX = 31  # A network this small is a VPN's, and no phone is in it.
_log = logging.getLogger(__name__)


def _default_address() -> str | None:
    """Connecting a UDP socket sends nothing. It only makes the system choose a route."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_NO_HOST)
        return str(probe.getsockname()[0])
    return None


def lan_addresses() -> tuple[str, ...]:
    """This machine's own. The default route's comes first, since hotspots and virtual adapters look alike."""
    ips = (ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    prefixes = {ip.ip: ip.network_prefix for ip in ips if isinstance(ip.ip, str) and not ip.ip.startswith(_LOCAL)}
    default = _default_address() if len(prefixes) > 1 else None

    def rank(address: str) -> tuple[bool, bool, bool, str]:
        return prefixes[address] >= _TUNNEL_PREFIX, address != default, not address.startswith("192.168."), address

    return tuple(sorted(prefixes, key=rank))


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Network:
    def __init__(self, access: Access) -> None:
        self._access, self._lock = access, threading.Lock()
        self._servers: list[Server] = []

    def open(self, app: WSGIApplication, also_plain: bool = False) -> None:
        """HTTPS, with a new token. `also_plain` serves HTTP at the page's own port and with its token, for --lan."""
        access, hosts = self._access, lan_addresses()
        with self._lock:
            if self._servers and set(hosts) <= set(access.lan_hosts):
                access.lan_hosts = tuple(dict.fromkeys(hosts + access.lan_hosts))
                return
            self._stop()
            pem = certificate_file(data_folder() / "network", (LOOPBACK_HOSTS[0], *hosts))
            access.lan_hosts, access.phone_token = hosts, access.token if also_plain else new_token()
            # A bookmark names the port, and a browser may remember its consent by it.
            usual_port = (access.secure_port or access.phones.port or access.port + 1) % 65536
            secure = self._start(app, "0.0.0.0", usual_port, pem) or self._start(app, "0.0.0.0", 0, pem)
            if secure is None:
                self._stop()
                raise RefereeError("this computer lets no port be opened", de="dieser Computer öffnet keinen Port")
            access.secure_port = secure.port
            for host in hosts if also_plain else ():
                self._start(app, host, access.port, None)

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _start(self, app: WSGIApplication, host: str, port: int, certificate: Path | None) -> Server | None:
        def from_network(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            return app(environ | {FROM_NETWORK: True}, start_response)

        try:
            self._servers.append(Server(from_network, host, port, certificate))
        except OSError as error:
            _log.warning("cannot listen on port %d: %s", port, error)
            return None
        return self._servers[-1]

    def _stop(self) -> None:
        self._access.phone_token, self._access.lan_hosts, self._access.has_guest = None, (), False
        while self._servers:
            self._servers.pop().close()
