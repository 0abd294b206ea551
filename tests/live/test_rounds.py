"""A round is kept in bounded memory, packed into a file, and played again."""

import io
import json
import zipfile
from contextlib import closing
from dataclasses import replace
from itertools import takewhile

import cv2
import numpy as np
import pytest

from referee.play.demo import demo_setup, demo_source
from referee.play.loop import Loop
from referee.play.reporting import recorder, round_file
from referee.play.reporting.footage import Encoder, between, frames_of, joined
from referee.play.reporting.recorder import RoundRecorder
from referee.play.reporting.round_file import Listened, Said
from referee.play.session import Session
from referee.sound.thuds import Heard, Thud
from referee.sources.frames import Frame
from referee.tracking.learned import Learned
from tests.live.tabletop import Sitting


@pytest.fixture(scope="module")
def packed(truth):
    """The demo's first round, which Ben wins."""
    keeper, until = RoundRecorder(), truth["demo.mp4"]["rounds"][0]["slaps"][-1]["t"] + 1.2
    with closing(demo_source(paced=False)) as source, closing(Loop(Session(demo_setup("en")), [keeper])) as loop:
        list(loop.run(source, takewhile(lambda frame: frame.t < until, source)))
        return keeper.packed(1)


def saved(packed, folder, **said):
    path = folder / f"round{round_file.SUFFIX}"
    path.write_bytes(round_file.dump(replace(packed, facts=replace(packed.facts, said=Said(**said)))))
    return path


def test_a_replay_gives_the_same_events_and_a_film(packed, referee, tmp_path):
    path, events, film = saved(packed, tmp_path, note="\x1b[2J"), tmp_path / "events.jsonl", tmp_path / "film.mp4"
    status, out, _ = referee("report", path, "--events", events, "--out", film)
    assert (status, "gives the same ruling" in out, "\x1b" in out) == (0, True, False)
    replayed = [json.loads(line) for line in events.read_text().splitlines()]
    assert [replayed[0]["status"], replayed[-1]["player"], replayed[-1]["correct"]] == ["thief", "Ben", True]
    frames = sum(len(scene.changes) for scene in packed.scenes)
    assert cv2.VideoCapture(str(film)).get(cv2.CAP_PROP_FRAME_COUNT) >= frames


def test_a_replay_fails_while_it_is_not_what_the_players_say(packed, referee, tmp_path):
    status, out, _ = referee("report", saved(packed, tmp_path, winner="Cem"))
    assert (status, "gives the same ruling" in out, "not what the players say" in out) == (3, True, True)


def test_the_file_keeps_what_was_learned_and_heard(packed, tmp_path):
    listened = (Listened(1.0, Heard(0.9, 1.0, (Thud(0.95, 20.0),))),)
    facts = replace(packed.facts, learned=Learned(((6.0, 1.2),), 0.08), listened=listened)
    assert round_file.load(saved(replace(packed, facts=facts), tmp_path)).facts == facts


def changed(content, name, change):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        for member in old.namelist():
            if (value := change(old.read(member)) if member == name else old.read(member)) is not None:
                new.writestr(member, value)
    return buffer.getvalue()


def index_with(old, new):
    return lambda content: changed(content, "round.json", lambda index: index.replace(old, new, 1))


DAMAGE = {
    "empty": (lambda content: b"", "is empty"),
    "cut off": (lambda content: content[:-5000], "cut off"),
    "a flipped bit": (lambda content: content[:-20_000] + bytes(8) + content[-19_992:], "damaged"),
    "no film": (lambda content: changed(content, "scene_0.changes", lambda _: None), "missing"),
    "no picture": (lambda content: changed(content, "scene_0.jpg", lambda _: b"no picture"), "damaged"),
    "no box": (lambda content: changed(content, "box.yaml", lambda _: None), "missing"),
    "huge frames": (index_with(b'"size": [', b'"size": [9999'), "damaged"),
    "time runs back": (index_with(b'"frames": [{"t": ', b'"frames": [{"t": 99'), "damaged"),
    "no event": (index_with(b'"events": ["', b'"events": ["7", "'), "damaged"),
    "newer": (index_with(b'"version": 1', b'"version": 99'), "newer"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_gets_one_line_that_names_it(packed, referee, tmp_path, damage):
    path, (spoil, cause) = saved(packed, tmp_path), DAMAGE[damage]
    path.write_bytes(spoil(path.read_bytes()))
    status, out, error = referee("report", path)
    assert (status, out, len(error.splitlines())) == (2, "", 1)
    assert (path.name in error, cause in error) == (True, True), error


def moving(seconds, size_wh=(250, 130)):
    """A square crosses a noisy picture, at ten frames a second."""
    rng = np.random.default_rng(0)
    for i in range(10 * seconds):
        picture = np.clip(rng.normal(120, 2, (*size_wh[::-1], 3)), 0, 255).astype(np.uint8)
        yield i / 10, cv2.rectangle(picture, (3 * i % 200, 90), (3 * i % 200 + 50, 130), (0, 0, 255), -1)


def test_footage_of_any_size_plays_back_as_it_was_from_any_moment():
    encoder, frames = Encoder(), dict(moving(5))
    scenes = {scene.since: scene for scene in (encoder.add(*frame) for frame in frames.items())}
    (whole,) = joined(between(scenes.values(), 1.25, 4.5))
    played = dict(frames_of(whole))
    assert list(played) == [t for t in frames if 1.25 <= t <= 4.5]
    assert max(cv2.blur(cv2.absdiff(played[t], frames[t]), (4, 4)).max() for t in played) < 20


def test_a_long_round_keeps_its_throw_and_its_end_within_the_limits(monkeypatch):
    monkeypatch.setattr(recorder, "MOST_BYTES", 300_000)
    game, keeper = Sitting(), RoundRecorder()
    keeper.begin(game.session)
    for t, picture in moving(60):
        keeper.frame(Frame(t, picture))
        if t == 1:
            game.throw()
    kept = keeper.packed(1)
    assert (kept.is_whole, kept.scenes[0].since, kept.scenes[-1].until) == (False, 0, 59.9)
    assert kept.byte_count() < 400_000
    monkeypatch.setattr(round_file, "MOST_BYTES", 150_000)
    monkeypatch.setattr(round_file, "_LEAST_FOOTAGE_BYTES", 0)
    assert (len(round_file.dump(kept.fitted())) < 150_000, kept.fitted().scenes[-1].until) == (True, 59.9)
    game.session.close()
    assert keeper.packed(1) is None
