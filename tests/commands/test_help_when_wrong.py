import json
import sys
import zipfile
from pathlib import Path


def test_the_doctor_passes_a_sound_install_and_notes_a_missing_screen(referee, monkeypatch):
    monkeypatch.setattr("referee.window.window.screen_problem", lambda: "there is no screen")
    monkeypatch.setattr("referee.sources.devices.list_cameras", list)
    status, out, _ = referee("doctor")
    assert status == 0
    assert "ok    models" in out
    assert "--headless" in out
    assert "none found" in out


def test_the_doctor_names_the_remedy_for_a_broken_install(referee, monkeypatch):
    monkeypatch.setattr("referee.sources.devices.list_cameras", list)
    monkeypatch.setitem(sys.modules, "cheroot", None)
    status, out, _ = referee("doctor")
    assert status == 2
    assert "FAIL  install: cheroot does not load" in out


def test_a_report_replays_and_fails_while_the_answer_differs(referee, samples, truth, tmp_path):
    want, out = truth["thief.jpg"], tmp_path / "report.zip"
    for expected, status in (("{},{}".format(*want["centres"][want["thief"]]), 0), ("vanished", 3)):
        assert referee("report", samples / "thief.jpg", "--expect", expected, "--note", "ü", "--out", out)[0] == 0
        assert referee("report", "--replay", out)[0] == status
    summary = json.loads(zipfile.ZipFile(out).read("report.json"))
    assert (summary["note"], summary["read"]["status"], "cv2" in summary["versions"]) == ("ü", "thief", True)


def test_every_kept_report_gets_its_expected_answer(referee, samples, tmp_path):
    """A report from a user becomes a test by being put in tests/reports/."""
    referee("report", samples / "vanished.jpg", "--expect", "vanished", "--out", tmp_path / "sample.zip")
    reports = [tmp_path / "sample.zip", *(Path(__file__).parents[1] / "reports").glob("[!.]*")]
    assert [path.name for path in reports if referee("report", path)[0]] == []
