from collections import deque
from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.assets import shipped
from referee.calibrate.directions import Directions, houses_in
from referee.calibrate.profile import load_profile
from referee.calibrate.quality import assess
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.sources.frames import Frame
from referee.table.reader import read
from referee.window.window import ENTER
from scripts.evaluate.photos import held_out_edition
from scripts.synth.scenes import TIERS, game_scene


@pytest.fixture
def picture(samples):
    return cv2.imread(str(samples / "thief.jpg"))


def test_a_profile_is_saved_and_gives_the_seats(referee, samples, tmp_path):
    table = tmp_path / "table.yaml"
    status, out, _ = referee(
        "calibrate", "--source", samples / "demo.mp4", "--table", table, "--players", "Jörg@6,Ben@9", "--headless"
    )
    assert (status, "The view is good" in out) == (0, True), out
    table.write_bytes(b"\xef\xbb\xbf" + table.read_bytes().replace(b"\n", b"\r\n").replace(b"players", b"Spieler"))
    assert [player.name for player in load_profile(table).players] == ["Jörg", "Ben"]
    assert "another camera" in referee("check", "--sample", "--table", table)[2]


def test_nothing_is_saved_without_tiles_or_over_another_file(referee, samples, tmp_path):
    cv2.imwrite(str(tmp_path / "bare.png"), np.full((360, 640, 3), 150, np.uint8))
    assert referee("calibrate", "--source", tmp_path / "bare.png", "--table", tmp_path / "t.yaml", "--headless")[0] == 3
    assert not (tmp_path / "t.yaml").exists()
    (tmp_path / "t.yaml").write_text("photos: []")
    assert referee("calibrate", "--source", samples / "thief.jpg", "--table", tmp_path / "t.yaml", "--headless")[0] == 2


def glare(picture):
    haze = np.clip(1.6 - np.linspace(0, 4, picture.shape[1]), 0, 0.5)[None, :, None]
    return (picture * (1 - haze) + 255 * haze).astype(np.uint8)


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (glare, "glare_left"),
        (lambda picture: picture // 5, "dark"),
        (lambda picture: cv2.resize(picture, (720, 405), interpolation=cv2.INTER_AREA), "small"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 4), "blurred"),
    ],
)
def test_advice(picture, kit_box, spoil, advice):
    assert advice in assess(spoil(picture), read(spoil(picture), kit_box)).advice


def test_a_low_camera_is_noticed_before_any_box_is_taught(kit_box, monkeypatch):
    monkeypatch.setitem(TIERS, "steep", replace(TIERS["steep"], tilt_deg=(63, 64)))
    picture = game_scene(np.random.default_rng(2), held_out_edition(1), "steep").picture
    view = assess(picture, read(picture, kit_box), box_is_theirs=False)
    assert {"far_small", "steep"} & set(view.advice)
    assert "unread" not in view.advice


def test_another_place_is_noticed(picture, kit_box):
    profile = load_profile(shipped("calibration/example_table.yaml"))
    farther = cv2.warpAffine(
        picture, np.array([[0.7, 0, 290], [0, 0.7, 160]]), (1920, 1080), borderMode=cv2.BORDER_REPLICATE
    )
    views = [assess(one, read(one, kit_box)) for one in (picture, farther)]
    assert [profile.mismatch(view, None) for view in views] == [None, "other_place"]


def test_an_unread_house_is_never_guessed_and_a_suggestion_counts_only_once_confirmed(picture, kit_box):
    reading = read(picture, kit_box)
    directions = Directions.of(None, {"red": "ccw"})
    assert directions.to_ask(reading) == {}
    reading.hands.clear()
    assert directions.to_ask(reading) == {"red": "ccw", "green": None, "blue": None}
    directions.confirm(reading)
    green = reading.ring[houses_in(reading)["green"]].outline.centre
    directions.turn(reading, green)
    assert (directions.given, directions.can_confirm(reading)) == ({"red": "ccw"}, False)
    directions.turn(reading, directions.sides(reading)["green"]["ccw"])
    assert directions.given["green"] == "ccw"
    directions.turn(reading, green)
    assert (directions.given["green"], directions.to_ask(reading)) == ("cw", {"blue": None})
    assert directions.for_next_game().to_ask(reading) == {"red": "ccw", "green": "cw", "blue": None}


def test_the_window_saves_nothing_and_praises_no_view_until_each_house_is_answered(
    referee, samples, picture, kit_box, home, monkeypatch
):
    reading, headlines = replace(read(picture, kit_box), hands={}), []
    answers = [sides["ccw"] for sides in Directions.sides(reading).values()]

    class ImpatientUser:
        """Presses Enter at every picture, and answers one house after each graded one."""

        def __init__(self):
            self.clicks = deque()

        def show(self, picture):
            if len(headlines) > 1 and answers:
                self.clicks.append(answers.pop())
            return ENTER

        def close(self):
            pass

    monkeypatch.setattr("referee.calibrate.grader.read", lambda *args: reading)
    monkeypatch.setattr("referee.cli.calibrate.Window", ImpatientUser)
    monkeypatch.setattr("referee.cli.calibrate.Card.draw", lambda card, *args: headlines.append(card._headline))
    assert referee("calibrate", "--source", samples / "thief.jpg")[0] == 0
    assert headlines == ["I cannot see every house's hand."] * 4
    assert list(load_profile(home / "table.yaml").hands.values()) == ["ccw"] * 3


def test_a_damaged_profile_in_the_data_folder_is_kept_aside(referee, samples, home):
    home.mkdir()
    (home / "table.yaml").write_text("format: [")
    status, _, errors = referee("calibrate", "--source", samples / "thief.jpg", "--headless")
    assert (status, "could not read table.yaml" in errors) == (0, True)
    assert [path.read_text() for path in home.glob("table.damaged*")] == ["format: ["]
    assert load_profile(home / "table.yaml").tile_px > 0


def test_advice_during_a_game_follows_the_language(kit_box, picture):
    loop = Loop(Session(Setup(kit_box, "en", keeps_log=False)))
    for frame in range(12):
        loop.feed(Frame(frame / 30, picture // 4))
    english, german = (loop.session.view(language).notices for language in ("en", "de"))
    assert len(english) == len(german) > 0
    assert not set(english) & set(german)


@pytest.mark.parametrize(("call_at", "is_named"), [((20, 500), True), ((300, 500), False)])
def test_a_stack_at_the_edge_of_the_picture_is_named(kit_box, picture, call_at, is_named):
    loop = Loop(Session(Setup(kit_box, "en", keeps_log=False, call_at=np.array(call_at))))
    for frame in range(12):
        loop.feed(Frame(frame / 30, picture))
    assert any("stack" in notice for notice in loop.session.view().notices) == is_named
