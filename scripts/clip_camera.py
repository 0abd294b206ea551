"""A camera for browser tests: it plays rendered clips as a local MJPEG stream, and holds the last picture."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from referee.arrays import Image
from referee.files.photos import jpeg

FPS = 14
_QUALITY = 88


class ClipCamera:
    def __init__(self, first: Image) -> None:
        self.url = ""
        self._waiting: deque[bytes] = deque()
        self._shown = jpeg(first, _QUALITY)

    def play(self, pictures: Iterable[Image]) -> None:
        """All are rendered before the first is sent, so that a slow computer does not slow the clip."""
        self._waiting.extend([jpeg(picture, _QUALITY) for picture in pictures])

    def wait(self) -> None:
        """Until the clip is over. It runs only while the referee has the camera switched on."""
        while self._waiting:
            time.sleep(0.1)

    def next_jpeg(self) -> bytes:
        with suppress(IndexError):
            self._shown = self._waiting.popleft()
        return self._shown


@contextmanager
def clip_camera(first: Image) -> Iterator[ClipCamera]:
    camera, is_over = ClipCamera(first), threading.Event()

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(ConnectionError):
                while not is_over.wait(1 / FPS):
                    content = camera.next_jpeg()
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(content)}\r\n\r\n"
                    self.wfile.write(head.encode() + content + b"\r\n")

        def log_message(self, *_: object) -> None:
            """Requests are not logged."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        camera.url = f"http://127.0.0.1:{server.server_port}/"
        try:
            yield camera
        finally:
            is_over.set()
            server.shutdown()
