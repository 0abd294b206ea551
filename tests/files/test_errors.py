"""Errors about files: in German too, and about one file only."""

import errno
import json
import os
import shutil
import sys
from pathlib import Path

import cv2
import pytest

from referee import checking
from referee.cli.remedies import unloadable
from referee.files import disk


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "nicht gefunden"), (b"", "ist leer"), (b"words", "kein Bild"), (b"BM" * 9, "Bild")]
)
def test_a_bad_photo_is_explained_in_german(referee, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.jpg").write_bytes(content)
    status, out, err = referee("check", tmp_path / "a.jpg", "--json", "--lang", "de")
    assert status == 2
    assert cause in err
    assert cause in json.loads(out)["reason"]


def test_the_system_language_words_a_mistake_in_a_labels_file(referee, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    (tmp_path / "a.yaml").write_text("photos:\n- image: a.jpg\n  pieces:\n  - {kind: Drache, at: [1, 1]}")
    assert "Zeile 4: 'Drache' ist hier unbekannt" in referee("learn", tmp_path / "a.yaml", "--box", tmp_path / "b")[2]


@pytest.mark.parametrize(
    "fault",
    [
        MemoryError(),
        cv2.error("(-4:Insufficient memory) Failed to allocate 357000000 bytes"),
        RuntimeError("can't start new thread"),
        Exception("[ONNXRuntimeError] : 6 : RUNTIME_EXCEPTION : std::bad_alloc"),
    ],
)
def test_running_out_of_memory_on_one_photo_leaves_the_next_one_ruled(referee, samples, monkeypatch, fault):
    load = checking.load_photo

    def load_or_fail(path):
        if path.name == "unsure.jpg":
            raise fault
        return load(path)

    monkeypatch.setattr(checking, "load_photo", load_or_fail)
    status, out, err = referee("check", samples / "unsure.jpg", samples / "thief.jpg", "--json")
    assert (status, [json.loads(line)["status"] for line in out.splitlines()]) == (2, ["error", "thief"])
    assert [line.split(": ")[2][:17] for line in err.splitlines()] == ["not enough memory"]


def test_a_pattern_that_the_shell_left_alone_is_expanded(referee, samples, tmp_path):
    (folder := tmp_path / "[1]").mkdir()
    shutil.copy(samples / "thief.jpg", folder)
    assert json.loads(referee("check", folder / "*.jpg", "--json")[1])["image"] == str(folder / "thief.jpg")
    assert referee("check", folder / "*.png")[0] == 2


def test_a_file_that_is_open_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals = [PermissionError(errno.EACCES, "Access is denied")] * 2

    def replace(new, path):
        if refusals:
            raise refusals.pop()
        os.replace(new, path)

    monkeypatch.setattr(disk, "_REPLACE_WAITS_S", (0, 0))
    monkeypatch.setattr(Path, "replace", replace)
    disk.write_bytes(tmp_path / "a", b"new")
    assert (tmp_path / "a").read_bytes() == b"new"


def test_a_missing_windows_runtime_is_named(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    error = unloadable(ImportError("DLL load failed while importing onnxruntime_pybind11_state"))
    assert "Visual-C++" in error.worded("de")
