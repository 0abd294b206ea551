"""Chromium as the phone, with the demo clip as its camera: python -m scripts.phone_driver

It streams the whole game over HTTPS on this machine, and prints the score and how soon each throw was on the screen.
"""

from __future__ import annotations

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import soundfile
from playwright.sync_api import BrowserType, Page, sync_playwright

from referee.arrays import Image
from referee.assets import shipped
from referee.play.demo import PLAYERS, demo_source
from referee.sources.video import VideoFile
from scripts.page_driver import QUIET, chromium_path, served

_FILE_FPS = 30  # at which Chromium plays an MJPEG file
_LEAD_S, _MARGIN_S, _TAIL_S = 2.0, 0.7, 3.0  # of a still table: before the game, round the outage, and after the game
_POLL_S, _LONGEST_S = 0.03, 900
_BITS, _CELL_PX, _GREY, _STEP = 12, 32, 100, 6  # each frame's number, in cells too faint to count as motion
# On a busy machine Chromium plays the clip late, so the page's clock is read off the clip.
_PHONE = """
const [jitterMs, fps, bits, cell, middle] = %s;
const send = fetch;
const onFrame = HTMLVideoElement.prototype.requestVideoFrameCallback;
const strip = new OffscreenCanvas(bits * cell, 1).getContext("2d", { willReadFrequently: true });
window.clip = { t: 0, shownAt: [] };
performance.now = () => clip.t * 1000;
HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
  return onFrame.call(this, (at, frame) => {
    strip.drawImage(this, 0, 4, bits * cell, 1, 0, 0, bits * cell, 1);
    const { data } = strip.getImageData(0, 0, bits * cell, 1);
    let number = 0;
    for (let bit = 0; bit < bits; bit += 1) number += (data[4 * cell * (bit + 0.5) + 1] > middle) << bit;
    const seconds = (performance.timeOrigin + (frame.captureTime ?? at)) / 1000;
    while (clip.shownAt.length <= number) clip.shownAt.push(seconds);
    clip.t = (clip.shownAt.length - 1) / fps;
    callback(clip.t * 1000, { captureTime: clip.t * 1000 });
  });
};
window.fetch = async (address, options) => {
  if (address.includes("/frames")) await new Promise((resolve) => setTimeout(resolve, Math.random() * jitterMs));
  return send(address, options);
};
"""
# Each file begins when its device is opened. The page opens the microphone later, so both are opened together here.
_IN_STEP = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
let both;
localStorage.setItem("microphone", "yes");
navigator.mediaDevices.getUserMedia = async ({ video }) => {
  if (video) both = await open({ video, audio });
  return new MediaStream(video ? both.getVideoTracks() : both.getAudioTracks().map((track) => track.clone()));
};
"""


@cache
def _truth() -> dict[str, Any]:
    return dict(json.loads(shipped("sample_images/truth.json").read_text())["demo.mp4"])


@dataclass
class Outcome:
    scores: dict[str, int] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)  # as the laptop's screen named them once the game had begun
    delays_s: list[float] = field(default_factory=list)  # from the dice at rest before the lens to the overlay


@dataclass(frozen=True)
class Take:
    """The demo with a pause before its second round."""

    outage_s: float = 0.0
    jitter_ms: float = 0.0
    slow: int = 1

    @property
    def rounds(self) -> list[dict[str, Any]]:
        return list(_truth()["rounds"])

    def time_of(self, demo_t: float) -> float:
        pause = self.outage_s + 2 * _MARGIN_S if self.outage_s and demo_t > self.rounds[1]["begins"] else 0
        return _LEAD_S + demo_t + pause

    def write(self, path: Path) -> float:
        """Gives the game's length."""
        number = 0
        with closing(demo_source(paced=False)) as video, path.open("wb") as file:
            shown = None
            for frame in video:
                end = self.time_of(frame.t)
                for each in range(number, round(end * _FILE_FPS)):
                    file.write(_numbered(frame.picture if shown is None else shown, each) * self.slow)
                number, shown = round(end * _FILE_FPS), frame.picture
            for later in range(number, number + round(_TAIL_S * _FILE_FPS)):
                file.write(_numbered(frame.picture, later) * self.slow)
        return end


def _numbered(picture: Image, number: int) -> bytes:
    for bit in range(_BITS):
        picture[:16, bit * _CELL_PX : (bit + 1) * _CELL_PX] = _GREY + _STEP * (number >> bit & 1)
    return _jpeg(picture)


def _jpeg(picture: Image) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


@contextmanager
def phone_filming(launcher: BrowserType, clip: Path, sound: Path | None = None) -> Iterator[Page]:
    """`clip` is an MJPEG file and `sound` a WAV file. Both begin when they are opened, and repeat."""
    camera = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    words = [*QUIET, *camera, f"--use-file-for-fake-video-capture={clip}"]
    words += [f"--use-file-for-fake-audio-capture={sound}"] if sound else []
    with closing(launcher.launch(executable_path=chromium_path(), args=words)) as browser:
        page = browser.new_page(
            viewport={"width": 780, "height": 390}, is_mobile=True, has_touch=True, ignore_https_errors=True
        )
        yield page


@contextmanager
def phone_playing(
    launcher: BrowserType, url: str, folder: Path, video: Path, sound: Path | None = None, still_s: float = 5.0
) -> Iterator[Page]:
    """The camera page of the referee at `url`, with a video and its soundtrack as Chromium's camera and microphone.

    The first and the last picture are held in silence for `still_s`, and then all repeats. On a busy machine
    Chromium plays each file late by its own amount, so the two drift apart.
    """
    clip, track, count = folder / "camera.mjpeg", folder / "microphone.wav", 0
    with closing(VideoFile(video)) as frames, clip.open("wb") as file:
        for frame in frames:
            shown, due = _jpeg(frame.picture), round((still_s + frame.t) * _FILE_FPS) + 1
            file.write(shown * (due - count))
            count = due
        count += (held := round(still_s * _FILE_FPS))
        file.write(shown * held)
    if sound:
        samples, rate = soundfile.read(sound, always_2d=True)
        length, silence = round(count / _FILE_FPS * rate), round(still_s * rate)
        soundfile.write(track, np.pad(samples.mean(axis=1), (silence, length))[:length], rate)
    with phone_filming(launcher, clip, track if sound else None) as page:
        if sound:
            page.add_init_script(_IN_STEP)
        page.goto(f"{url}#camera")
        yield page


def stream_game(launcher: BrowserType, folder: Path, take: Take) -> Outcome:
    end = take.write(folder / "camera.mjpeg")
    with (
        served(folder / "home", "--lang", "en", "--source", folder / "no camera") as laptop,
        phone_filming(launcher, folder / "camera.mjpeg") as phone,
        closing(phone.context.browser.new_context()) as desk,  # type: ignore[union-attr]
    ):
        seats = [{"name": player.name, "hour": player.hour} for player in PLAYERS]
        setup = {"players": seats, "call_at": "{},{}".format(*_truth()["stack"])}
        desk.request.post(f"{laptop}api/play/start", data=setup, timeout=120_000)
        code = desk.request.post(f"{laptop}api/phone/network", data={"open": True}).json()["local_url"]
        phone.add_init_script(_PHONE % [take.jitter_ms * take.slow, _FILE_FPS, _BITS, _CELL_PX, _GREY + _STEP / 2])
        phone.goto(f"{code}#camera", timeout=120_000)
        phone.locator(".banner.good, .banner.wait").wait_for()
        outcome, is_cut, rests = Outcome(), False, [take.time_of(played["settled"]) for played in take.rounds]
        cut_at = take.time_of(take.rounds[1]["begins"]) + _MARGIN_S
        deadline = time.monotonic() + _LONGEST_S
        while (t := phone.evaluate("clip.t")) < end + _TAIL_S / 2 and time.monotonic() < deadline:
            if is_cut != (cut_at < t < cut_at + take.outage_s):
                phone.context.set_offline(is_cut := not is_cut)
            game = desk.request.get(f"{laptop}api/play").json()
            if game["mood"] == "fault" and game["round"] and game["headline"] not in outcome.faults:
                outcome.faults.append(game["headline"])
            if len(outcome.delays_s) < game["round"] <= len(rests):
                desk.request.get(f"{laptop}api/play/picture")
                shown = time.time()
                rested = phone.evaluate("(i) => clip.shownAt[i] ?? 0", round(rests[game["round"] - 1] * _FILE_FPS))
                outcome.delays_s.append(round(shown - rested, 2))
            is_due = any(0 < t - rest + 0.3 < 1.5 for rest in rests[len(outcome.delays_s) :])
            time.sleep(_POLL_S if is_due and take.slow == 1 else 0.2 * take.slow)
        outcome.scores = {one["name"]: one["score"] for one in desk.request.get(f"{laptop}api/play").json()["players"]}
        return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jitter-ms", type=float, default=0.0)
    parser.add_argument("--outage-s", type=float, default=0.0)
    parser.add_argument("--slow", type=int, default=1, help="play this many times slower, on a busy machine")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        take = Take(args.outage_s, args.jitter_ms, args.slow)
        print(json.dumps(asdict(stream_game(playwright.chromium, Path(folder), take))))


if __name__ == "__main__":
    main()
