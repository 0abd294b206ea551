"""The HTTP server, for the page on this machine and for phones alike. It is cheroot, with its threads kept free."""

from __future__ import annotations

import logging
import socket
import ssl
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cheroot import wsgi
from cheroot.server import HTTPConnection
from cheroot.ssl.builtin import BuiltinSSLAdapter
from werkzeug.datastructures import Headers
from werkzeug.exceptions import ServiceUnavailable
from werkzeug.wsgi import ClosingIterator

from referee.box.store import MOST_ARCHIVE_BYTES

MOST_STREAMS = 8  # of server-sent events. Each holds a thread for as long as it is open
_THREADS, _KEPT_ALIVE = MOST_STREAMS + 16, 48  # for six phones, each with a few connections
_MOST_HEADER_BYTES = 64_000
_SILENT_S, _STOP_S = 10, 2.0  # A client that neither sends nor reads for the first of these is dropped.
_log = logging.getLogger(__name__)


class _Tls(BuiltinSSLAdapter):
    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        """Cheroot shakes hands on the one thread that accepts, where a silent phone would hold up all others."""
        return self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False), {"HTTPS": "on"}


class _Connection(HTTPConnection):
    def close(self) -> None:
        """What could not be sent is dropped. Python 3.13 would try again when it frees the writer, and complain."""
        self.wfile.raw.close()
        super().close()


class _Cheroot(wsgi.Server):
    ConnectionClass = _Connection

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Every phone breaks off a handshake or two over the certificate. That is nothing for the terminal."""
        _log.debug("%s", msg, exc_info=traceback)


class Server:
    """It serves until it is closed. Raises OSError if it cannot listen. Port 0 is any free one."""

    def __init__(self, app: WSGIApplication, host: str, port: int, certificate: Path | None = None) -> None:
        self._app, self._streams = app, threading.Semaphore(MOST_STREAMS)
        server: Any = _Cheroot((host, port), self._answer, _THREADS, request_queue_size=64, timeout=_SILENT_S)
        server.ssl_adapter = certificate and _Tls(str(certificate), str(certificate))
        server.keep_alive_conn_limit, server.expiration_interval, server.shutdown_timeout = _KEPT_ALIVE, 0.2, 0.5
        server.max_request_header_size, server.max_request_body_size = _MOST_HEADER_BYTES, 2 * MOST_ARCHIVE_BYTES
        self._server, listening = server, Future[int]()
        # Its workers are daemons only if a daemon starts them. Otherwise a long request would keep the program alive.
        threading.Thread(target=self._serve, args=(listening,), daemon=True).start()
        self.port = listening.result()

    def close(self) -> None:
        stopping = threading.Thread(target=self._server.stop, daemon=True)
        stopping.start()
        stopping.join(_STOP_S)

    def _serve(self, listening: Future[int]) -> None:
        try:
            self._server.prepare()
        except Exception as error:
            listening.set_exception(error)
        else:
            listening.set_result(self._server.bind_addr[1])
            self._server.serve()

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        begun: list[Any] = []
        body = self._app(environ, lambda *start: begun.extend(start))  # type: ignore[arg-type]
        closing = getattr(body, "close", lambda: None)
        if not Headers(begun[1]).get("Content-Type", "").startswith("text/event-stream"):
            start_response(*begun)
            return body
        if not self._streams.acquire(blocking=False):
            closing()
            return ServiceUnavailable(f"At most {MOST_STREAMS} programs can listen.")(environ, start_response)
        start_response(*begun)
        return ClosingIterator(self._while_open(body), [self._streams.release, closing])

    def _while_open(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            if not self._server.ready:
                return
            yield chunk
