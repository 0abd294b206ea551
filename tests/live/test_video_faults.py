"""Damaged and turned videos, a full disk, a second referee, odd names, and failures that are survived."""

import json
import logging
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from referee import RefereeError, Roll
from referee.diagnostics import MOST_BYTES, keeping_diagnostics, log_path
from referee.play.demo import demo_source
from referee.play.store.log import GameLog, load_game
from referee.rules.moves import Adjust
from referee.rules.options import parse_hands
from referee.rules.players import parse_players
from referee.show.pen import drawable
from referee.sources.frames import Frame
from referee.sources.video import VideoFile
from referee.tracking.motion import Motion
from scripts.synth.video import write_video
from tests.live.clips import throw_clip

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def clip(samples, tmp_path_factory):
    return throw_clip(samples / "thief.jpg", tmp_path_factory.mktemp("clip") / "throw.mp4", 3)


@pytest.fixture
def watched(referee, tmp_path):
    def watch(source, players="Anna@6,Ben@9"):
        path = tmp_path / "events.jsonl"
        status, out, _ = referee("watch", "--source", source, "--players", players, "--headless", "--events", path)
        assert status == 0
        return [json.loads(line) for line in path.read_text().splitlines()], out

    return watch


def names(events):
    return [event["event"] for event in events]


def test_a_damaged_packet_is_skipped(samples, tmp_path):
    content = bytearray((samples / "demo.mp4").read_bytes())
    with av.open(samples / "demo.mp4") as video:
        packets = [packet.pos for packet in video.demux(video=0) if packet.size]
    content[packets[10] : packets[10] + 8] = bytes(8)
    (tmp_path / "a.mp4").write_bytes(content)
    with closing(VideoFile(tmp_path / "a.mp4")) as video:
        assert any(frame.t > 1 for frame in video)


def test_a_phone_that_is_turned_in_mid_stream_gives_a_notice_and_the_roll(watched, clip, tmp_path):
    with closing(VideoFile(clip)) as video:
        frames = list(video)
    turned = [Frame(frame.t, cv2.rotate(frame.picture, cv2.ROTATE_90_CLOCKWISE)) for frame in frames[2:]]
    for name, part in (("a.ts", [Frame(i / 30, frames[0].picture) for i in range(30)]), ("b.ts", turned)):
        write_video(iter(part), tmp_path / name, preset="ultrafast", quality=18)
    (tmp_path / "both.ts").write_bytes((tmp_path / "a.ts").read_bytes() + (tmp_path / "b.ts").read_bytes())
    events, _ = watched(tmp_path / "both.ts")
    assert any("has turned" in event.get("text", "") for event in events)
    assert [event["status"] for event in events if event["event"] == "roll"] == ["thief"]


def test_dice_that_lie_there_at_the_start_open_no_round_unless_nobody_plays(watched, samples, tmp_path):
    picture = cv2.imread(str(samples / "thief.jpg"))
    write_video((Frame(i / 4, picture) for i in range(4)), tmp_path / "still.mp4", preset="ultrafast", quality=18)
    assert names(watched(tmp_path / "still.mp4")[0]) == ["end"]
    assert names(watched(tmp_path / "still.mp4", players="")[0]) == ["roll", "end"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_a_recording_that_fails_is_named_and_the_older_one_stays(clip, tmp_path):
    (tmp_path / "game.mp4").write_text("older")
    words = [
        sys.executable,
        "-m",
        "referee",
        "watch",
        "--source",
        clip,
        "--headless",
        "--record",
        tmp_path / "game.mp4",
    ]
    done = subprocess.run(["sh", "-c", 'ulimit -f 64; exec "$@"', "sh", *words], capture_output=True, text=True)
    assert (done.returncode, "the recording failed" in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.glob("*.mp4")] == ["older"]


def test_a_second_referee_on_one_game_is_refused_and_an_old_log_goes_on_with_its_scores(referee, clip, tmp_path):
    folder = shutil.copytree(STORED / "version_1" / "game", tmp_path / "game")
    with closing(GameLog.resume(folder)[0]) as first:
        status, _, errors = referee("watch", "--source", clip, "--headless", "--resume", folder)
        first.append([Adjust("Anna", 1)])
    assert (status, "another referee" in errors) == (2, True)
    assert referee("watch", "--source", clip, "--headless", "--resume", folder)[0] == 0
    assert (load_game(folder).game.scores, len(load_game(folder).game.rounds)) == ({"Anna": 3, "Jörg": 1}, 5)


def test_names_may_hold_emoji_and_a_refused_one_is_named(watched, clip):
    assert "Mama 👩\u200d🍳 0, 🦊 0" in watched(clip, "Mama 👩\u200d🍳@7,🦊@11")[1]
    assert [drawable(name) for name in ("Jörg 🦊", "👩\u200d🍳", "Wer?")] == ["Jörg", "", "Wer?"]
    with pytest.raises(RefereeError, match="Ben"):
        parse_players("Anna,Ben\x1b[2J")


def test_colours_may_hold_commas():
    houses = ["red, dark", "green"]
    assert parse_hands("green=ccw, red, dark=cw", houses) == {"red, dark": "cw", "green": "ccw"}
    assert Roll.parse("red, dark,hand,blue, light,cap") == Roll("red, dark", "hand", "blue, light", "cap")


def test_the_demo_drops_no_frame_when_the_computer_stalls():
    with closing(demo_source(paced=True)) as video:
        frames = iter(video)
        times = [next(frames).t]
        time.sleep(0.5)
        times += [next(frames).t for _ in range(12)]
    assert np.diff(times).max() < 0.04


def test_a_frame_that_fails_is_survived_and_doctor_points_to_the_log(watched, referee, clip, monkeypatch):
    update = Motion.update
    monkeypatch.setattr(Motion, "update", lambda self, frame: 1 / 0 if frame.t == 0.25 else update(self, frame))
    assert names(watched(clip)[0])[:2] == ["notice", "roll"]
    assert "ZeroDivisionError" in log_path().read_text()
    monkeypatch.setattr("referee.sources.devices.list_cameras", list)
    assert str(log_path()) in referee("doctor")[1]


def test_the_diagnostic_log_is_bounded(home):
    with keeping_diagnostics():
        for _ in range(40):
            logging.getLogger("referee.anything").error("x" * (MOST_BYTES // 10))
    assert MOST_BYTES < sum(path.stat().st_size for path in home.iterdir()) <= 2 * MOST_BYTES
