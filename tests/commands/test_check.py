import json
import math
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest

from referee import Ring
from referee.rules.pieces import Thief, as_label
from referee.rules.ring import place_text


def checked(referee, *words):
    status, out, _ = referee("check", "--json", *words)
    return status, json.loads(out)


def painted_over(samples, tmp_path, points, radius):
    """The sample with the table's colour in place of what lies at the points."""
    picture = cv2.imread(str(samples / "thief.jpg"))
    for point in points:
        cv2.circle(picture, point, radius, np.median(picture.reshape(-1, 3), axis=0).tolist(), -1)
    cv2.imwrite(str(tmp_path / "edited.png"), picture)
    return tmp_path / "edited.png"


def test_the_whole_table_is_read(referee, samples, truth):
    want = truth["thief.jpg"]
    status, got = checked(referee, samples / "thief.jpg")
    assert (status, got["status"], got["roll"], got["reason"]) == (0, "thief", want["roll"], None)
    assert got["hands"] == Ring.parse(want["ring"]).hands
    first = min(range(len(want["centres"])), key=lambda i: math.dist(want["centres"][i], got["ring"][0]["at"]))
    labels = [{key: value for key, value in place.items() if key != "at"} for place in got["ring"]]
    assert labels == [as_label(place) for place in Ring.parse(want["ring"]).turned(first).places]
    assert math.dist(got["ring"][got["thief"]]["at"], want["centres"][want["thief"]]) < 15


@pytest.mark.parametrize(("name", "status"), [("vanished", 0), ("unsure", 3)])
def test_the_other_samples(referee, samples, name, status):
    exit_status, got = checked(referee, samples / f"{name}.jpg")
    assert (exit_status, got["status"], bool(got["reason"])) == (status, name, name == "unsure")


def test_words_follow_the_locale_and_the_flag(referee, monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert "Da ist der Dieb!" in referee("check", "--sample")[1]
    assert "There is the thief!" in referee("check", "--sample", "--lang", "EN")[1]


def test_a_slap_is_judged_and_the_overlay_written(referee, samples, truth, tmp_path):
    want = truth["thief.jpg"]
    places, out = Ring.parse(want["ring"]).places, tmp_path / "neu ä" / "out.png"
    lacking = next(
        i for i, p in enumerate(places) if isinstance(p, Thief) and want["roll"]["feature"] not in p.features
    )
    for index, why in ((want["thief"], "right"), (lacking, f"no_{want['roll']['feature']}")):
        point = "{}, {}".format(*want["centres"][index])
        assert checked(referee, samples / "thief.jpg", "--slapped", point, "--out", out)[1]["slapped"]["why"] == why
    assert 0.01 < (cv2.imread(str(out)) != cv2.imread(str(samples / "thief.jpg"))).any(2).mean() < 0.3


def test_dice_that_were_picked_up_can_be_supplied(referee, samples, tmp_path):
    whole = checked(referee, samples / "thief.jpg")[1]
    photo = painted_over(samples, tmp_path, [die["at"] for die in whole["dice"]], 42)
    assert checked(referee, photo)[1]["doubt"] == "die_missing"
    got = checked(referee, photo, "--roll", ", ".join(whole["roll"].values()).upper())[1]
    assert math.dist(got["ring"][got["thief"]]["at"], whole["ring"][whole["thief"]]["at"]) < 5


def test_a_tile_that_was_taken_can_be_supplied(referee, samples, truth, tmp_path):
    want = truth["thief.jpg"]
    photo = painted_over(samples, tmp_path, [want["centres"][want["thief"]]], 52)
    assert checked(referee, photo)[0] == 3
    got = checked(referee, photo, "--taken", place_text(Ring.parse(want["ring"]).places[want["thief"]]))[1]
    assert math.dist(got["ring"][got["thief"]]["at"], want["centres"][want["thief"]]) < 30


def test_given_hands_count_before_the_prints(referee, samples):
    read = checked(referee, samples / "thief.jpg")[1]["hands"]["red"]
    typed = {"cw": " Rot = CCW ", "ccw": "RED=im Uhrzeigersinn"}[read]
    assert checked(referee, samples / "thief.jpg", "--hands", typed)[1]["hands"]["red"] != read


def test_tables_that_cannot_be_ruled_say_why(referee, samples, truth, tmp_path):
    picture, (x, y) = (
        cv2.imread(str(samples / "thief.jpg")),
        checked(referee, samples / "thief.jpg")[1]["dice"][0]["at"],
    )
    middle, four = np.mean(truth["thief.jpg"]["centres"], axis=0).astype(int), picture.copy()
    four[20:120, 20:120] = picture[y - 50 : y + 50, x - 50 : x + 50]
    cases = {
        "blank": (np.full((300, 400, 3), 200, np.uint8), {"no_table"}),
        "dot": (np.zeros((1, 1, 3), np.uint8), {"no_table"}),
        "strip": (picture[:1], {"no_table"}),
        "half": (picture[:, : middle[0]], {"no_ring", "half_ring"}),
        "four": (four, {"die_extra"}),
        "other box": (255 - picture, {"other_box"}),
    }
    for name, (pixels, doubts) in cases.items():
        cv2.imwrite(str(tmp_path / "case.png"), pixels)
        status, got = checked(referee, tmp_path / "case.png")
        assert (status, got["doubt"] in doubts, bool(got["reason"])) == (3, True, True), (name, got["doubt"])


def test_bad_files_get_one_line_and_the_others_go_on(referee, samples, tmp_path):
    good = (samples / "thief.jpg").read_bytes()
    for name, content in {
        "a empty.jpg": b"",
        "b cut.jpg": good[:9000],
        "c text.png": b"hello",
        "d Küche.JPG": good,
    }.items():
        (tmp_path / name).write_bytes(content)
    status, out, errors = referee("check", tmp_path, "--json", tmp_path / "gone.jpg")
    assert status == 2
    assert [json.loads(line)["status"] for line in out.splitlines()] == ["error", "error", "error", "thief", "error"]
    for line, cause in zip(errors.splitlines(), ("is empty", "cut off", "not a picture", "no such file"), strict=True):
        assert cause in line


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--hands", "pink=cw"], "unknown house 'pink'"),
        (["--hands", "red=left"], "unknown direction"),
        (["--hands", "red=cw,rot=ccw"], "both ways"),
        (["--roll", "red,hand"], "HOUSE,PRINT,GEM,FEATURE"),
        (["--slapped", "here"], "not a pixel"),
        (["--box", "nowhere"], "no box here"),
        (["--colour"], "unrecognised"),
    ],
)
def test_wrong_usage_names_its_cause(referee, words, cause):
    status, _, errors = referee("check", "--sample", *words)
    assert (status, len(errors.splitlines())) == (2, 1)
    assert cause in errors


def test_the_overlay_never_replaces_the_photo(referee, samples, tmp_path):
    photo = shutil.copy(samples / "thief.jpg", tmp_path)
    assert referee("check", photo, "--out", photo)[0] == 2
    assert (tmp_path / "thief.jpg").read_bytes() == (samples / "thief.jpg").read_bytes()


def test_solve_and_help_need_no_opencv():
    program = (
        "import sys; sys.modules['cv2'] = sys.modules['numpy'] = None; from referee.cli import main;"
        "main(['solve', 'Haus:Grün:cw Dieb:rot:Mütze', 'green, Hand, RED, cap']); main(['--help'])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "There is the thief!" in done.stdout
    assert "calibrate" in done.stdout
