"""Writes the README's animation, the demo's first round with the referee's overlay: python -m scripts.make_animation"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import cv2
from PIL import Image

from referee.assets import shipped
from referee.play.demo import demo_setup, demo_source
from referee.play.loop import Loop
from referee.play.session import Session
from referee.process import prepare_process
from referee.show.screen import Screen

_PATH = Path("docs/round.webp")
_SIZE_WH, _STEP_MS, _LAST_FRAME_MS, _QUALITY = (960, 540), 100, 1500, 80
_AFTER_THE_WIN_S = 2.5


def _pictures(until_s: float) -> Iterator[Image.Image]:
    session, screen, count = Session(demo_setup("en")), Screen(), 0
    with closing(demo_source(paced=False)) as source, closing(Loop(session)) as loop:
        loop.needs_every_frame = True
        for item in loop.run(source):
            if item.t > until_s:
                return
            if loop.frame and round(1000 * item.t) >= count * _STEP_MS:
                count += 1
                picture = screen.picture(session.view(), session.setup.box, loop.frame.picture)
                yield Image.fromarray(cv2.resize(picture, _SIZE_WH, interpolation=cv2.INTER_AREA)[..., ::-1])


def main() -> None:
    prepare_process()
    slaps = json.loads(shipped("sample_images/truth.json").read_text())["demo.mp4"]["rounds"][0]["slaps"]
    first, *rest = _pictures(slaps[-1]["t"] + _AFTER_THE_WIN_S)
    durations = [_STEP_MS] * len(rest) + [_LAST_FRAME_MS]
    first.save(_PATH, save_all=True, append_images=rest, duration=durations, loop=0, quality=_QUALITY, kmax=0)
    print(f"{_PATH}: {_PATH.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
