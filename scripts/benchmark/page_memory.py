"""The page's memory over game after game, at the clip's own pace: python -m scripts.benchmark page

Two programs listen to its events.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from urllib.request import Request, urlopen

from referee.sources.video import VideoFile
from scripts.benchmark.listeners import listen
from scripts.benchmark.memory import NOW, PEAK, megabytes, status_of
from scripts.synth.play.home import PLAYERS


def ask(url: str, body: object = None) -> None:
    content = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, content, {"Content-Type": "application/json"})) as answer:
        answer.read()


def poll(seconds: float, *urls: str) -> None:
    """As an open page does."""
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        for url in urls:
            ask(url)
        time.sleep(0.04)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--box", type=Path)
    parser.add_argument("--games", type=int, default=24)
    args = parser.parse_args()
    with closing(VideoFile(args.clip)) as video:
        seconds = video.seconds
    words = ["serve", "--no-browser", "--port", "0", "--source", args.clip, *(["--box", args.box] if args.box else [])]
    with subprocess.Popen([sys.executable, "-u", "-m", "referee", *words], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = re.findall(r"http://[\d.:]+", server.stdout.readline())[0]
            api, sizes, heard = f"{address}/api", [], listen(address)
            poll(4, f"{api}/table/view", f"{api}/table/picture")
            for _ in range(args.games):
                ask(f"{api}/play/start", {"players": [asdict(player) for player in PLAYERS]})
                poll(seconds, f"{api}/play", f"{api}/play/picture")
                sizes.append(megabytes(status_of(server.pid), NOW))
            print(f"the page after each game: {sizes} MB, {megabytes(status_of(server.pid), PEAK)} MB at most")
            print(f"  events that the listeners heard: {[*map(len, heard)]}")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
