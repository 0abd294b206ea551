import errno
import json
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from referee.box.store import save_box
from referee.play.store.log import GameLog, latest_game, load_game
from referee.rules.moves import Adjust, Settings
from referee.rules.players import Player
from referee.sources.frames import Frame
from referee.sources.video import VideoFile
from scripts.evaluate.evenings import Truth
from scripts.evaluate.games import Score, refereed
from scripts.synth.play.home import PLAYERS, filmed, room_for
from scripts.synth.play.soundtrack import Room, soundtrack
from scripts.synth.play.stand import Stand
from scripts.synth.scenes import TIERS, lay_table
from scripts.synth.video import write_sound, write_video

SEATS = "Anna@6,Ben@10,Cem@2"


@pytest.fixture
def watched(referee, tmp_path):
    def watch(source, *words):
        path = tmp_path / "events.jsonl"
        assert referee("watch", "--source", source, "--players", SEATS, "--headless", "--events", path, *words)[0] == 0
        return [json.loads(line) for line in path.read_text().splitlines()]

    return watch


def test_the_demo_game_is_refereed_logged_and_resumed(watched, samples, truth):
    want = truth["demo.mp4"]
    events = watched(samples / "demo.mp4", "--call-at", "{},{}".format(*want["stack"]))
    rolls = [event for event in events if event["event"] == "roll"]
    assert [event["roll"] for event in rolls] == [played["roll"] for played in want["rounds"]]
    assert all(
        -0.15 < event["t"] - played["settled"] < 0.4 for event, played in zip(rolls, want["rounds"], strict=True)
    )
    assert [event["correct"] for event in events if event["event"] == "slap"] == [False, True, True]
    calls = [(event["player"], event["correct"]) for event in events if event["event"] == "call"]
    assert calls == [(want["rounds"][1]["calls"][0]["player"], True)]  # and not the drawing of the tile after it
    assert events[-1]["scores"] == want["scores"] == load_game(latest_game()).game.scores
    assert len(list(latest_game().glob("round_???.jpg"))) == 3
    assert (
        sum(
            watched(samples / "demo.mp4", "--resume", "--call-at", "{},{}".format(*want["stack"]))[-1][
                "scores"
            ].values()
        )
        == 6
    )


def test_waiting_hands_a_shaky_stand_a_new_lamp_and_a_shout(kit, kit_box, tmp_path):
    rng = np.random.default_rng(5)
    table = lay_table(rng, kit)
    room = room_for(rng, table, replace(TIERS["plain"], size_wh=(1280, 720)))
    stories = [{"wrong slap", "push", "stack moved"}, {"vanished", "gentle call"}, {"no slap"}]
    footage = filmed(rng, table, room, PLAYERS[:3], 15, stories)
    rounds = footage.play.rounds
    footage.stand = Stand(sway=0.002, ringing=0.008, knocked_at=rounds[1].settled + 0.5)
    footage.lamp_at = rounds[2].settled + 0.4
    save_box(kit_box, tmp_path / "box")
    write_sound(soundtrack(rng, footage.play, Room(lag_s=0.1)), tmp_path / "game.wav")
    write_video(footage.frames(rng), tmp_path / "game.mp4", preset="ultrafast")
    truth = Truth.of(footage)
    score = Score(truth, refereed(tmp_path, truth, has_sound=True))
    assert (score.faults, score.counts["scores right"], score.counts["calls right"]) == ([], 1, 1)


def first_seconds(samples, seconds):
    with closing(VideoFile(samples / "demo.mp4")) as video:
        yield from islice(video, int(seconds * 30))


@pytest.mark.parametrize("variant", ["portrait", "variable rate", "hevc", "cut off"])
def test_videos_as_phones_write_them(watched, samples, truth, tmp_path, variant):
    first = truth["demo.mp4"]["rounds"][0]
    frames, path = first_seconds(samples, first["settled"] + 1), tmp_path / "Küche 100%d.mp4"
    if variant == "portrait":
        frames = (Frame(frame.t, cv2.rotate(frame.picture, cv2.ROTATE_90_CLOCKWISE)) for frame in frames)
    elif variant == "variable rate":
        frames = (frame for i, frame in enumerate(frames) if i > 40 or i % 5 == 0)
    if variant == "cut off":
        content = (samples / "demo.mp4").read_bytes()
        path.write_bytes(content[: len(content) // 3])
    else:
        write_video(frames, path, "libx265" if variant == "hevc" else "libx264", preset="ultrafast")
    events = watched(path)
    roll = next(event for event in events if event["event"] == "roll")
    assert (roll["roll"], roll["status"], events[-1]["event"]) == (first["roll"], "thief", "end")
    assert -0.15 < roll["t"] - first["settled"] < 0.5


def test_a_video_is_turned_as_its_file_says(samples, tmp_path):
    content = bytearray((samples / "demo.mp4").read_bytes())
    matrix = content.index(b"tkhd") + 44
    content[matrix : matrix + 20] = np.array([0, 1 << 16, 0, -(1 << 16), 0], ">i4").tobytes()
    (tmp_path / "turned.mp4").write_bytes(content)
    with closing(VideoFile(tmp_path / "turned.mp4")) as video:
        assert next(iter(video)).picture.shape[:2] == (1280, 720)


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"no video" * 99, "not a video")])
def test_an_unusable_video_leaves_old_events_alone(referee, tmp_path, content, cause):
    (tmp_path / "a.mp4").write_bytes(content)
    (tmp_path / "events").write_text("old")
    status, _, errors = referee("watch", "--source", tmp_path / "a.mp4", "--headless", "--events", tmp_path / "events")
    assert (status, cause in errors, (tmp_path / "events").read_text()) == (2, True, "old")


def test_the_demo_writes_a_video_where_there_is_no_screen(referee, tmp_path, monkeypatch, samples):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("referee.cli.watch.screen_problem", lambda: "no screen")
    assert referee("demo")[0] == 0
    with closing(VideoFile(tmp_path / "referee-demo.mp4")) as made, closing(VideoFile(samples / "demo.mp4")) as played:
        assert abs(made.seconds - played.seconds) < 0.1


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_ctrl_c_or_a_crash_loses_no_finished_round(samples, stop):
    words = ["-m", "referee", "watch", "--source", samples / "demo.mp4", "--players", SEATS, "--headless"]
    with subprocess.Popen([sys.executable, *words], stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "Right!" in line)
        process.send_signal(getattr(signal, stop))
    assert sum(load_game(latest_game()).game.scores.values()) >= 1


def test_a_full_disk_loses_nothing_once_there_is_room(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    log = GameLog.begin(Settings((Player("Anna"), Player("Ben"))))
    log.append([Adjust("Anna", 1)])
    with monkeypatch.context() as disk:
        disk.setattr("os.fsync", full)
        log.append([Adjust("Ben", 1)])
    assert "no space left" in str(log.trouble)
    log.append([Adjust("Ben", 1)])
    log.close()
    assert (log.trouble, load_game(log.folder).game.scores) == (None, {"Anna": 1, "Ben": 2})
