"""Letting phones in, and locking them out again. The page on this machine is served apart from this."""

from __future__ import annotations

import logging
import secrets
import socket
import ssl
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import ifaddr
from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter

from referee.assets import data_folder
from referee.box.store import MOST_ARCHIVE_BYTES
from referee.errors import RefereeError
from referee.web.certificate import certificate_file
from referee.web.guard import FROM_NETWORK, LOOPBACK_HOSTS, Access

_THREADS, _KEPT_ALIVE = 16, 48  # six phones, each with a few connections
_MOST_HEADER_BYTES = 64_000
_log = logging.getLogger(__name__)


def lan_addresses() -> tuple[str, ...]:
    """This machine's own, with a home network's likeliest first."""
    addresses = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
    usable = [address for address in addresses if not address.startswith(("127.", "169.254."))]
    return tuple(sorted(usable, key=lambda address: (not address.startswith("192.168."), address)))


def new_token() -> str:
    return secrets.token_urlsafe(18)


class _Tls(BuiltinSSLAdapter):
    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        """Cheroot shakes hands on the one thread that accepts, where a silent phone would hold up all others."""
        return self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False), {"HTTPS": "on"}


class _Server(wsgi.Server):
    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Every phone breaks off a handshake or two over the certificate. That is nothing for the terminal."""
        _log.debug("%s", msg, exc_info=traceback)


class Network:
    def __init__(self, access: Access) -> None:
        self._access, self._lock = access, threading.Lock()
        self._servers: list[_Server] = []

    def open(self, app: WSGIApplication, also_plain: bool = False) -> None:
        """HTTPS, with a new token. `also_plain` serves HTTP at the page's own port and with its token, for --lan."""
        access, hosts = self._access, lan_addresses()
        with self._lock:
            if self._servers and hosts == access.lan_hosts:
                return
            self._stop()
            pem = str(certificate_file(data_folder() / "network", (LOOPBACK_HOSTS[0], *hosts)))
            access.lan_hosts, access.phone_token = hosts, access.token if also_plain else new_token()
            usual_port = (access.secure_port or access.port + 1) % 65536  # a browser may remember its consent by port
            secure = self._start(app, "0.0.0.0", usual_port, _Tls(pem, pem))
            if (secure := secure or self._start(app, "0.0.0.0", 0, _Tls(pem, pem))) is None:
                self._stop()
                raise RefereeError("this computer lets no port be opened", de="dieser Computer öffnet keinen Port")
            access.secure_port = int(secure.bind_addr[1])
            for host in hosts if also_plain else ():
                self._start(app, host, access.port, None)

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _start(self, app: WSGIApplication, host: str, port: int, tls: _Tls | None) -> _Server | None:
        def from_network(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            return app(environ | {FROM_NETWORK: True}, start_response)

        server: Any = _Server((host, port), from_network, _THREADS, request_queue_size=32, shutdown_timeout=1)
        server.ssl_adapter, server.keep_alive_conn_limit = tls, _KEPT_ALIVE
        server.max_request_header_size, server.max_request_body_size = _MOST_HEADER_BYTES, 2 * MOST_ARCHIVE_BYTES
        try:
            server.prepare()
        except OSError as error:
            _log.warning("cannot listen on port %d: %s", port, error)
            return None
        threading.Thread(target=server.serve, daemon=True).start()
        self._servers.append(server)
        return self._servers[-1]

    def _stop(self) -> None:
        self._access.phone_token, self._access.lan_hosts = None, ()
        while self._servers:
            with suppress(OSError):
                self._servers.pop().stop()
