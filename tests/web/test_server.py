"""The server's threads, with real sockets on this machine."""

import http.client
import ssl
import threading
import time
from contextlib import ExitStack, closing

import pytest
from flask import Flask, Response

from referee.web import server as serving
from referee.web.certificate import certificate_file
from referee.web.server import MOST_STREAMS, Server


@pytest.fixture
def app():
    app = Flask(__name__)
    app.ended = threading.Semaphore(0)

    def events():
        try:
            while True:
                yield ": \n\n"
                time.sleep(0.02)
        finally:
            app.ended.release()

    app.add_url_rule("/", "page", lambda: "page")
    app.add_url_rule("/events", "events", lambda: Response(events(), mimetype="text/event-stream"))
    return app


def ask(opened, server, path):
    connection = opened.enter_context(closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=8)))
    connection.request("GET", path)
    return opened.enter_context(connection.getresponse())


def test_listeners_cannot_use_up_the_threads_and_one_that_leaves_makes_room(app):
    with closing(Server(app, "127.0.0.1", 0)) as server, ExitStack() as opened:
        with ExitStack() as leaving:
            statuses = [ask(leaving, server, "/events").status for _ in range(40)]
            assert statuses.count(200) == MOST_STREAMS == 40 - statuses.count(503)
            assert ask(opened, server, "/").read() == b"page"
        assert all(app.ended.acquire(timeout=8) for _ in range(MOST_STREAMS))
        assert ask(opened, server, "/events").status == 200


def test_closing_ends_the_streams(app):
    with ExitStack() as opened:
        with closing(Server(app, "127.0.0.1", 0)) as server:
            stream = ask(opened, server, "/events")
        assert stream.read().startswith(b": \n")


def test_a_port_that_is_taken_is_an_error(app):
    with closing(Server(app, "127.0.0.1", 0)) as server, pytest.raises(OSError, match="socket"):
        Server(app, "127.0.0.1", server.port)


def test_a_refused_certificate_leaves_no_open_writer_for_python_to_complain_about(app, tmp_path, monkeypatch):
    closed, close = [], serving._Connection.close
    monkeypatch.setattr(serving._Connection, "close", lambda one: (close(one), closed.append(one.wfile.closed)))
    with closing(Server(app, "127.0.0.1", 0, certificate_file(tmp_path, ["127.0.0.1"]))) as server:
        with closing(http.client.HTTPSConnection("127.0.0.1", server.port)) as phone, pytest.raises(ssl.SSLError):
            phone.connect()
        deadline = time.monotonic() + 8
        while not closed and time.monotonic() < deadline:
            time.sleep(0.01)
    assert set(closed) == {True}
