"""The laptop's share of the delay with a phone as the camera: python -m scripts.benchmark phone

A real phone encodes on its own processor, so here the frames are JPEGs already. They go to a real `referee serve` over
HTTPS as `uplink.js` sends them, and the laptop's page is asked for as `play.js` does. Wi-Fi is left out.
"""

from __future__ import annotations

import json
import ssl
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import cv2

from referee.rules.players import Player
from referee.sources.phone import packed
from referee.sources.video import VideoFile
from scripts.page_driver import served

_QUALITY = 80  # the best that the page sends
_STEP_S = {"all": 0.0, "few": 0.1, "none": 0.5}  # between frames, by what the referee says it needs
_LEAD_S = 3.0  # of a still table, in which the ring is first read
_PICTURE_EVERY_S = 0.05
_JSON = {"Content-Type": "application/json"}


@dataclass(frozen=True)
class Film:
    shots: list[tuple[float, bytes]]  # seconds and JPEG
    size_wh: tuple[int, int]

    @classmethod
    def of(cls, clip: Path) -> Film:
        shots = []
        with closing(VideoFile(clip)) as video:
            for frame in video:
                jpeg = cv2.imencode(".jpg", frame.picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1]
                shots.append((_LEAD_S + frame.t, jpeg.tobytes()))
        step = shots[1][0] - shots[0][0]
        still = [(i * step, shots[0][1]) for i in range(round(_LEAD_S / step))]
        return cls(still + shots, (frame.picture.shape[1], frame.picture.shape[0]))


def overlay_delays(film: Film, rests_s: Sequence[float], players: Sequence[Player], home: Path) -> list[float]:
    """For each throw, the seconds from the capture of the dice at rest until the laptop has its round's picture."""
    delays: list[float] = []
    with served(home, "--source", home / "no camera") as laptop, ThreadPoolExecutor(1) as phone:
        _ask(f"{laptop}api/play/start", {"players": [{"name": one.name, "hour": one.hour} for one in players]})
        code = json.loads(_ask(f"{laptop}api/phone/network", {"open": True}))["local_url"]
        started = time.monotonic()
        streaming = phone.submit(_stream, film, code, started)
        while not streaming.done():
            rounds = json.loads(_ask(f"{laptop}api/play"))["round"]
            _ask(f"{laptop}api/play/picture")
            if rounds > len(delays):
                played = time.monotonic() - started - _LEAD_S
                delays.append(played - min(rests_s, key=lambda rest: abs(rest - played)))
            time.sleep(_PICTURE_EVERY_S)
        streaming.result()
    return delays


def _ask(address: str, given: dict[str, Any] | None = None) -> bytes:
    request = Request(address, None if given is None else json.dumps(given).encode(), _JSON)
    with build_opener(ProxyHandler({})).open(request) as answer:
        return bytes(answer.read())


def _stream(film: Film, code: str, started: float) -> None:
    """One request at a time, with all that was captured since the last."""
    address, self_signed = urlsplit(code), ssl.create_default_context()
    self_signed.check_hostname, self_signed.verify_mode = False, ssl.CERT_NONE
    with closing(HTTPSConnection(address.netloc, context=self_signed)) as link:
        link.request("POST", f"/api/camera/claim?{address.query}", json.dumps({"stream": "film"}), _JSON)
        link.getresponse().read()
        path = "/api/camera/frames?{}&stream=film&width={}&height={}".format(address.query, *film.size_wh)
        left = film.shots
        while left:
            time.sleep(max(0.0, started + left[0][0] - time.monotonic()))
            now = max(time.monotonic() - started, left[0][0])
            batch = [shot for shot in left if shot[0] <= now]
            link.request("POST", path, packed(batch))
            step = _STEP_S[json.loads(link.getresponse().read())["need"]]
            left = [shot for shot in left[len(batch) :] if shot[0] >= batch[-1][0] + step - 0.01]
