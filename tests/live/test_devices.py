"""Cameras as Windows and macOS list and open them, with simulated drivers."""

import sys
import time
from contextlib import closing, nullcontext
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee.sources import devices, opening
from referee.sources.camera import Camera, CameraError, Patience
from referee.sources.devices import Device, found_again, list_cameras, open_device
from referee.sources.frames import Cause, Fault, Frame
from referee.sources.video import VideoFile


class Driver:
    """Like DirectShow, it forgets MJPG when anything is set afterwards, and then crawls at 1080p."""

    def __init__(self, index=0, backend=None, opens=True, has_mjpg=True):
        self.index, self.opens, self.has_mjpg = index, opens, has_mjpg
        self.settings, self.is_mjpg, self.is_stalled, self.grabs, self.clock = {}, False, False, 0, 0.0

    def isOpened(self):
        return self.opens

    def set(self, name, value):
        self.settings[name], self.is_mjpg = value, self.has_mjpg and name == cv2.CAP_PROP_FOURCC

    def get(self, name):
        return self.settings[name]

    def read(self):
        self.clock += 1 / 30 if self.is_mjpg or self.settings[cv2.CAP_PROP_FRAME_WIDTH] < 1920 else 1 / 5
        return True, None

    def grab(self):
        self.grabs += 1
        return self.opens

    def retrieve(self):
        time.sleep(0.002)
        return (False, None) if self.is_stalled else (True, np.random.default_rng().integers(90, 99, (32, 32, 3), "B"))

    def release(self):
        pass


@pytest.fixture
def plugged(monkeypatch):
    """By backend, the models and paths that are plugged in."""
    lists = {cv2.CAP_MSMF: [], cv2.CAP_DSHOW: []}
    monkeypatch.setattr(devices, "_backends", lambda: list(lists))
    monkeypatch.setattr(devices, "_listed", lambda b: [Device(i, *entry, b) for i, entry in enumerate(lists[b])])
    return lists


@pytest.mark.parametrize("source", ["0", "Cam"])
@pytest.mark.parametrize("other", ["Lid", "Cam"])
def test_an_unplugged_camera_is_not_replaced_by_the_next_and_is_found_in_another_socket(
    plugged, monkeypatch, source, other
):
    opened = []
    monkeypatch.setattr(opening, "open_device", lambda device: opened.append(device.path) or Driver())
    plugged[cv2.CAP_MSMF] += [("Cam", "usb-1"), (other, "usb-2")]
    opener = opening.source_opener(source)
    opener().close()
    del plugged[cv2.CAP_MSMF][0]
    with pytest.raises(CameraError, match="No such camera"):
        opener()
    plugged[cv2.CAP_MSMF].append(("Cam", "usb-3"))
    opener().close()
    assert opened == ["usb-1", "usb-3"]


def test_twins_get_names_of_their_own_and_a_camera_that_only_direct_show_knows_is_listed(plugged):
    plugged[cv2.CAP_MSMF] += [("Cam", "usb-1#{media}"), ("Cam", "usb-2#{media}")]
    plugged[cv2.CAP_DSHOW] += [("OBS", ""), ("Cam", "USB-2#{show}"), ("Cam", "USB-1#{show}")]
    first, second, obs = list_cameras()
    assert [first.name, second.name, obs.name, obs.backend] == ["Cam", "Cam (2)", "OBS", cv2.CAP_DSHOW]
    assert found_again(first, [second], devices._listed(cv2.CAP_DSHOW)).index == 2


@pytest.mark.parametrize(("has_mjpg", "width"), [(True, 1920), (False, 1280)])
def test_direct_show_keeps_mjpg_and_its_rate_is_measured(plugged, monkeypatch, has_mjpg, width):
    plugged[cv2.CAP_MSMF] += [("Table", "b")]
    plugged[cv2.CAP_DSHOW] += [("Lid", "a"), ("Table", "b")]
    made = []

    def capture(index, backend):
        made.append(Driver(index, backend, backend == cv2.CAP_DSHOW, has_mjpg))
        return made[-1]

    monkeypatch.setattr(cv2, "VideoCapture", capture)
    monkeypatch.setattr(devices, "time", SimpleNamespace(monotonic=lambda: made[-1].clock))
    driver = open_device(list_cameras()[0])
    assert (driver.index, driver.is_mjpg, driver.settings[cv2.CAP_PROP_FRAME_WIDTH]) == (1, has_mjpg, width)


def test_a_grab_that_never_waits_spins_no_core_and_hides_no_stall():
    driver, opened = Driver(), []
    with closing(
        Camera("test", lambda: opened.append(1) or driver, lambda: Cause.BUSY, patience=Patience(0.3, 5, 0.01))
    ) as camera:
        camera.is_idle, items = True, islice(camera, 3000)
        assert sum(isinstance(item, Frame) for item in islice(items, 5)) > 0
        assert driver.grabs < 1000
        driver.is_stalled = True
        assert any(isinstance(item, Fault) and len(opened) > 1 for item in items)


@pytest.mark.parametrize(("consent", "is_denied"), [("Deny", True), ("Allow", False)])
def test_windows_privacy_setting_is_not_called_busy(monkeypatch, consent, is_denied):
    registry = SimpleNamespace(
        HKEY_LOCAL_MACHINE=1,
        HKEY_CURRENT_USER=2,
        OpenKey=lambda root, name: nullcontext((root, name)),
        QueryValueEx=lambda key, _: (consent if key[0] == 2 and key[1].endswith("NonPackaged") else "Allow", 1),
    )
    monkeypatch.setitem(sys.modules, "winreg", registry)
    monkeypatch.setattr(devices, "sys", SimpleNamespace(platform="win32"))
    assert devices.is_denied(Device(0, "Cam", "usb")) == is_denied


def test_macos_is_given_time_for_its_question(plugged, monkeypatch):
    plugged[cv2.CAP_MSMF] += [("Cam", "a")]
    answers, told = iter([False, False, True]), []
    for module in (opening, devices):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(opening, "_PERMISSION_STEP_S", 0)
    monkeypatch.setattr(opening, "open_device", lambda device: Driver(opens=next(answers, True)))
    with closing(opening.open_when_allowed("0", False, told.append)) as camera:
        assert (camera.name, told) == ("Cam", [Cause.DENIED])


def test_a_system_that_cannot_list_its_cameras_has_none(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", None)
    assert list_cameras() == []


def test_without_ffmpeg_a_video_is_opened_by_its_name(monkeypatch, samples):
    monkeypatch.setattr("referee.sources.video.has_ffmpeg", lambda: False)
    with closing(VideoFile(samples / "demo.mp4")) as video:
        assert next(iter(video)).picture.shape == (720, 1280, 3)
