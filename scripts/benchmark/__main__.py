"""Speed and memory, beside decoding alone and a SIFT matcher: python -m scripts.benchmark [PART...]

All pictures are rendered scenes of the kit, unless --box with --photos or --clip name others. Needs Linux.
"""

from __future__ import annotations

import argparse
import cProfile
import os
import pstats
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")  # as the command line does

import cv2
import numpy as np

from referee.arrays import Array
from referee.box.box import Box
from referee.box.store import load_box, save_box
from referee.checking import check
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.play.store.log import GameLog, load_game
from referee.process import prepare_process
from referee.rules.moves import Claim, How, Reveal, Settings, Throw
from referee.rules.pieces import Tile
from referee.show.screen import Screen
from referee.sources.camera import Camera
from referee.sources.frames import Cause, Frame, Source
from referee.sources.video import VideoFile
from scripts.benchmark.memory import PEAK, megabytes
from scripts.benchmark.sift_baseline import SiftMatcher
from scripts.evaluate.photos import held_out_edition, taught
from scripts.synth.edition import Edition
from scripts.synth.kit import kit_edition
from scripts.synth.play.home import PLAYERS, filmed, room_for
from scripts.synth.play.soundtrack import Room, soundtrack
from scripts.synth.scenes import TIERS, game_scene, lay_table, write_lesson
from scripts.synth.video import write_sound, write_video

_STAGES = {
    "decode": "load_photo",
    "find": "propose",
    "outline": "detect",
    "score": "add",
    "infer": "infer",
    "rule": "rule",
}
_STORIES = [{"wrong slap"}, {"vanished", "gentle call"}, {"piled"}, {"push"}]
_PEAK = (
    "import atexit, referee.cli; atexit.register(lambda: print(open('/proc/self/status').read())); referee.cli.run()"
)


def timed(work: Callable[[], object], times: int = 1) -> float:
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def spent(work: Callable[[], object]) -> tuple[Array, object]:
    """Seconds by the clock and of CPU, children's included; and the result."""
    started, before = time.perf_counter(), sum(os.times()[:4])
    result = work()
    return np.array([time.perf_counter() - started, sum(os.times()[:4]) - before]), result


def process(*words: str | Path, times: int = 1) -> str:
    """Wall time and peak memory of a whole `referee` process."""
    outputs: list[str] = []
    command = [sys.executable, "-c", _PEAK, *map(str, words)]
    seconds = timed(
        lambda: outputs.append(subprocess.run(command, capture_output=True, text=True, check=False).stdout), times
    )
    return f"{seconds:.2f} s, {megabytes(outputs[-1], PEAK)} MB"


def decode(clip: Path) -> None:
    capture = cv2.VideoCapture(str(clip))
    while capture.read()[0]:
        pass


class _StillWebcam:
    """Delivers a still table as MJPG at 30 frames a second, with a sensor's noise."""

    def __init__(self, picture: Array) -> None:
        rng = np.random.default_rng(0)
        noisy = (np.clip(picture + rng.normal(0, 2, picture.shape), 0, 255).astype(np.uint8) for _ in range(7))
        self._jpegs = [cv2.imencode(".jpg", one, [cv2.IMWRITE_JPEG_QUALITY, 80])[1] for one in noisy]
        self._count = 0

    def isOpened(self) -> bool:
        return True

    def grab(self) -> bool:
        time.sleep(1 / 30)
        self._count += 1
        return True

    def retrieve(self) -> tuple[bool, Array | None]:
        return True, cv2.imdecode(self._jpegs[self._count % 7], cv2.IMREAD_COLOR)

    def release(self) -> None:
        """Nothing is held open."""


class _PlayingWebcam:
    """Delivers a clip at its own pace, once."""

    def __init__(self, clip: Path) -> None:
        self._capture, self.started, self.decoded = cv2.VideoCapture(str(clip)), time.monotonic(), 0
        self.isOpened, self.release = self._capture.isOpened, self._capture.release
        self.most_late_s = 0.0  # a real webcam would not have waited

    def grab(self) -> bool:
        has_frame = self._capture.grab()
        early_s = self.started + self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 - time.monotonic()
        self.most_late_s = max(self.most_late_s, -early_s * has_frame)
        time.sleep(max(0.0, early_s))
        return has_frame

    def retrieve(self) -> tuple[bool, Array]:
        self.decoded += 1
        return self._capture.retrieve()


class Benchmark:
    def __init__(self, work: Path, args: argparse.Namespace) -> None:
        self._work, self._args, self._box, self._kit = work, args, load_box(args.box), kit_edition()
        self._flags = ["--box", args.box] if args.box else []
        self._rests: list[float] = []

    @cached_property
    def _photos(self) -> list[Path]:
        if self._args.photos:
            return list(self._args.photos)
        paths = [self._work / f"scene_{seed}.jpg" for seed in range(8)]
        for seed, path in enumerate(paths):
            cv2.imwrite(str(path), game_scene(np.random.default_rng(seed), self._kit, "plain").picture)
        return paths

    @cached_property
    def _clip(self) -> Path:
        return Path(self._args.clip) if self._args.clip else self._film(self._kit)

    def _film(self, edition: Edition) -> Path:
        rng, path = np.random.default_rng(1), self._work / f"game_{id(edition)}.mp4"
        table = lay_table(rng, edition)
        footage = filmed(rng, table, room_for(rng, table, TIERS["plain"]), PLAYERS, 30, _STORIES)
        self._rests = [played.settled for played in footage.play.rounds] if edition is self._kit else self._rests
        write_video(footage.frames(rng), path, preset="veryfast")
        write_sound(soundtrack(rng, footage.play, Room()), path.with_suffix(".wav"))
        return path

    def _shown(self, source: Source, heard: list[dict[str, object]]) -> Iterator[Frame]:
        """The frames of a live game, each once its overlay is drawn."""
        session, screen = Session(Setup(self._box, "en", PLAYERS, reveal=Reveal.ALWAYS, has_screen=True)), Screen()
        session.listeners.append(heard.append)
        with closing(source), closing(Loop(session)) as loop:
            for item in loop.run(source):
                if not isinstance(item, Frame):
                    return
                screen.picture(session.view(), self._box, item.picture)
                yield item

    def photo(self) -> None:
        box, matcher, rows, counts = self._box, SiftMatcher(self._box), [], np.zeros(3, int)
        profile = cProfile.Profile()
        for path in self._photos:
            rows.append(self._time_photo(path, matcher))
            ring = [
                seen for seen in profile.runcall(check, path, box).ruling.reading.ring if isinstance(seen.piece, Tile)
            ]
            for label, at in matcher.find_tiles(np.asarray(cv2.imread(str(path)))):
                counts[1:] += np.sum(
                    [(s.piece == label, s.piece != label) for s in ring if s.outline.reach(at) < 1] or [(False, False)],
                    axis=0,
                )
            counts[0] += len(ring)
        decoding, product, baseline = np.median(rows, axis=0) * 1000
        print(f"warm photo: {product:.0f} ms = {product / decoding:.1f} x decoding ({decoding:.1f} ms)")
        print(f"SIFT baseline: {baseline:.0f} ms = {baseline / product:.1f} x the product")
        print(f"  of {counts[0]} ring tiles, SIFT names {counts[1]} alike and {counts[2]} otherwise")
        stats = pstats.Stats(profile).stats  # type: ignore[attr-defined]
        whole = {stage: max(row[3] for key, row in stats.items() if key[2] == name) for stage, name in _STAGES.items()}
        print(
            "  stages:", ", ".join(f"{stage} {seconds / sum(whole.values()):.0%}" for stage, seconds in whole.items())
        )
        print("whole process:", process("check", self._photos[0], *self._flags, times=21))
        print(
            "teaching:",
            process(
                "learn",
                write_lesson(np.random.default_rng(0), self._kit, self._work / "lesson"),
                "--box",
                self._work / "box",
            ),
        )

    def _time_photo(self, path: Path, matcher: SiftMatcher) -> tuple[float, float, float]:
        decoding, product = timed(lambda: cv2.imread(str(path)), 9), timed(lambda: check(path, self._box), 5)
        cv2.setNumThreads(2)  # SIFT gains from the second core
        baseline = timed(lambda: matcher.find_tiles(np.asarray(cv2.imread(str(path)))))
        cv2.setNumThreads(1)
        return decoding, product, baseline

    def game(self) -> None:
        print(f"a game: {self._over_decoding(self._clip)}")

    def ringless(self) -> None:
        """Another edition's game, in which the box knows no piece."""
        print(
            f"a picture with no ring: {self._over_decoding(self._args.other_clip or self._film(held_out_edition(0)))}"
        )

    def _over_decoding(self, clip: Path) -> str:
        words = ["--source", clip, "--headless", "--players", "Anna@6,Ben@9,Cem@12,Dora@3", *self._flags]
        words += ["--sound", sound] if (sound := clip.with_suffix(".wav")).exists() else []
        runs = []
        for _ in range(self._args.times):  # in turns, so that a slow spell of the machine hits both
            decoding, (whole, memory) = spent(partial(decode, clip))[0], spent(partial(process, "watch", *words))
            runs.append((*(whole / decoding), whole[1]))
        wall, cpu, seconds = np.median(runs, axis=0)
        with closing(VideoFile(clip)) as video:
            cost = f"{seconds / video.seconds:.2f} s of CPU a second"
        return f"{wall:.1f} x decoding by the clock, {cpu:.1f} x in CPU time; {cost}; {str(memory).split(', ')[1]}"

    def live(self) -> None:
        heard: list[dict[str, object]] = []
        webcam, waits, delays = _PlayingWebcam(self._clip), [], []
        for frame in self._shown(Camera("clip", lambda: webcam, lambda: Cause.LOST, is_device=False), heard):
            waits.append(time.monotonic() - frame.arrived)
            if any(event["event"] == "roll" for event in heard) and self._rests:
                played = time.monotonic() - webcam.started
                delays.append(played - min(self._rests, key=lambda rest: abs(rest - played)))
            heard.clear()
        median, most, worst = np.quantile(waits, [0.5, 0.99, 1]) * 1000
        print(f"fed at 30 fps with overlay: {len(waits)} of {webcam.decoded} decoded frames shown")
        print(f"  a frame waits {median:.0f} ms (median), {most:.0f} ms (99%), {worst:.0f} ms (worst)")
        print("  from dice at rest to overlay:", ", ".join(f"{delay:.2f} s" for delay in delays))
        self._still()

    def _still(self) -> None:
        webcam, marks = _StillWebcam(np.asarray(cv2.imread(str(self._photos[0])))), []
        for frame in self._shown(Camera("still", lambda: webcam, lambda: Cause.LOST), []):
            if frame.t > 3:
                marks.append((time.process_time(), frame.t))
            if frame.t > 11:
                break
        used, passed = np.subtract(marks[-1], marks[0])
        print(f"still table, with MJPG decoding and overlay: {used / passed:.0%} of a core")

    def phone(self) -> None:
        from scripts.benchmark.phone import Film, overlay_delays  # the page's driver needs Playwright

        film = Film.of(self._film(self._kit))
        for run in range(self._args.times):
            delays = overlay_delays(film, self._rests, PLAYERS, self._work / f"home_{run}")
            print("a phone's frames, from dice at rest to overlay:", ", ".join(f"{delay:.2f} s" for delay in delays))

    def effects(self) -> None:
        from scripts.benchmark.effects import play_with_effects  # the other parts need no browser

        if not self._args.clip:  # the renderer's memory must not count
            words = ["effects", "--clip", self._clip, *self._flags]
            subprocess.run([sys.executable, "-m", "scripts.benchmark", *map(str, words)], check=True)
            return
        with closing(VideoFile(self._clip)) as video:
            seconds = video.seconds + 2  # the last frames are followed too
        webcam = cache(lambda: _PlayingWebcam(self._clip))
        followed, story = play_with_effects(webcam, PLAYERS, self._args.box, seconds)
        print(f"the page with all effects: {webcam().decoded - followed} of {webcam().decoded} frames dropped; {story}")
        print(f"  the webcam was read at most {webcam().most_late_s * 1000:.0f} ms late")

    def endurance(self) -> None:
        """In a process of its own, which holds nothing of the renderer."""
        words = [self._clip, "--minutes", self._args.minutes, *self._flags]
        subprocess.run([sys.executable, "-m", "scripts.benchmark.endurance", *map(str, words)], check=True)

    def page(self) -> None:
        subprocess.run(
            [sys.executable, "-m", "scripts.benchmark.page_memory", *map(str, [self._clip, *self._flags])], check=True
        )

    def tenfold(self) -> None:
        work, photo = self._work, self._photos[0]
        cv2.imwrite(str(work / "large.jpg"), cv2.resize(np.asarray(cv2.imread(str(photo))), (9240, 5196)))
        print("48 MP photo:", process("check", work / "large.jpg", *self._flags))
        for count in (50, 500):
            (work / str(count)).mkdir()
            for i in range(count):
                shutil.copy(self._photos[i % len(self._photos)], work / str(count) / f"{i}.jpg")
            print(f"{count} photos in one call:", process("check", work / str(count), "--json", *self._flags))
        others = [p for i in range(9) for p in taught(held_out_edition(i), i).pieces if isinstance(p.label, Tile)]
        renamed = [
            replace(p, label=replace(p.label, gems=frozenset([f"other{i}"])))
            for i, p in enumerate(others)
            if isinstance(p.label, Tile)
        ]
        save_box(Box((*self._box.pieces, *renamed)), work / "large_box")
        print(f"box of {len(renamed) + 42} tiles:", process("check", photo, "--box", work / "large_box", times=3))
        log = GameLog.begin(Settings(PLAYERS, stack=999))
        for i in range(1, 201):
            log.append([Throw(i), Claim(i, i, How.SLAP, "Ben", False), Claim(i, i, How.SLAP, "Anna", True)])
        log.close()
        print(f"resuming a log of 200 rounds: {timed(lambda: load_game(log.folder).game.scores, 5) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        default=["photo", "game", "ringless", "live", "tenfold"],
        help="also: phone, effects, endurance, page",
    )
    parser.add_argument("--box", type=Path)
    parser.add_argument("--photos", nargs="+", type=Path)
    parser.add_argument("--clip", type=Path)
    parser.add_argument("--other-clip", type=Path, help="one that shows no ring of the box")
    parser.add_argument("--times", type=int, default=5)
    parser.add_argument("--minutes", type=float, default=60)
    args = parser.parse_args()
    prepare_process()
    print(f"models: {sum(path.stat().st_size for path in Path('models').glob('*.onnx')) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as work:
        os.environ["REFEREE_HOME"] = work
        benchmark = Benchmark(Path(work), args)
        for part in args.parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
