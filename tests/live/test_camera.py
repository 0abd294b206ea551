"""Camera faults, with a device that misbehaves on cue, and a stream served on this machine."""

import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice

import cv2
import numpy as np
import pytest

from referee import RefereeError
from referee.play.loop import Loop
from referee.play.session import Session, Setup
from referee.rules.moves import Adjust
from referee.rules.players import Player
from referee.sources.camera import Camera, Patience
from referee.sources.devices import Device, open_device
from referee.sources.frames import Cause, Fault, Frame
from referee.sources.opening import open_source


class Webcam:
    def __init__(self):
        self.mood, self.rng = "fine", np.random.default_rng(0)

    def isOpened(self):
        return self.mood not in ("unplugged", "busy")

    def grab(self):
        time.sleep(0.005)
        while self.mood == "hanging":
            time.sleep(0.01)
        return self.isOpened()

    def retrieve(self):
        flat = {"black": 0, "frozen": 90}.get(self.mood)
        return True, self.rng.integers(90, 95, (90, 160, 3), np.uint8) if flat is None else np.full(
            (90, 160, 3), flat, np.uint8
        )

    def release(self):
        pass


@pytest.mark.parametrize(
    ("mood", "words"),
    [("unplugged", "unplugged"), ("hanging", "silent"), ("black", "black"), ("frozen", "frozen"), ("busy", "busy")],
)
def test_a_fault_is_named_the_camera_comes_back_and_the_score_is_kept(kit_box, mood, words):
    webcam, session = Webcam(), Session(Setup(kit_box, "en", [Player("A"), Player("B")], keeps_log=False))
    session.apply(Adjust("A", 1))
    loop = Loop(session)

    def until(is_reached):
        return any(loop.feed(item) or is_reached(item) for item in islice(camera, 3000))

    with closing(
        Camera(
            "test",
            lambda: webcam,
            lambda: Cause.BUSY if mood == "busy" else Cause.MISSING,
            patience=Patience(0.2, 0.1, 0.02),
        )
    ) as camera:
        assert until(lambda item: isinstance(item, Frame))
        webcam.mood = mood
        assert until(lambda item: words in session.view().headline and session.view().mood == "fault")
        webcam.mood = "fine"
        assert until(lambda item: isinstance(item, Frame) and "throw the dice" in session.view().headline)
    assert session.view().scores == {"A": 1, "B": 0}


@pytest.mark.parametrize(
    ("devices", "words"), [([], "No such camera"), ([Device(7, "Webcam", "usb-7")], "Webcam: The camera")]
)
def test_a_camera_that_does_not_open_names_the_cause(monkeypatch, devices, words):
    monkeypatch.setattr("referee.sources.opening.list_cameras", lambda: devices)
    monkeypatch.setattr("referee.sources.opening.open_device", lambda device: cv2.VideoCapture())
    with pytest.raises(RefereeError, match=words):
        open_source("7")


def test_a_phone_stream_that_drops_is_taken_up_again():
    picture = cv2.imencode(".jpg", np.full((120, 160, 3), 150, np.uint8))[1].tobytes()

    class Phone(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            for _ in range(30):
                self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + picture + b"\r\n")
                time.sleep(0.01)

    with HTTPServer(("127.0.0.1", 0), Phone) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with closing(open_source(f"http://me:secret@127.0.0.1:{server.server_port}/video")) as stream:
            items = islice(stream, 500)
            assert "secret" not in stream.name
            assert all(any(isinstance(item, kind) for item in items) for kind in (Frame, Fault, Frame))
        server.shutdown()


class Driver:
    """A capture that has the given frame rate at each width."""

    def __init__(self, rates):
        self.rates, self.settings = rates, {}

    def isOpened(self):
        return True

    def set(self, name, value):
        self.settings[name] = value

    def get(self, name):
        return self.rates[self.settings[cv2.CAP_PROP_FRAME_WIDTH]]


@pytest.mark.parametrize(("rates", "width"), [({1920: 30}, 1920), ({1920: 0}, 1920), ({1920: 5, 1280: 10}, 1280)])
def test_a_camera_is_opened_at_a_size_that_it_can_deliver(monkeypatch, rates, width):
    monkeypatch.setattr(cv2, "VideoCapture", lambda index, backend: Driver(rates))
    assert open_device(Device(0, "Table", "")).settings[cv2.CAP_PROP_FRAME_WIDTH] == width


def test_a_driver_that_raises_while_reconnecting_is_logged_and_tried_again(caplog):
    webcam, attempts = Webcam(), []

    def connect():
        attempts.append(webcam.mood)
        if len(attempts) == 2:
            webcam.mood = "fine"
            raise OSError("the driver gave up")
        return webcam

    with closing(Camera("test", connect, lambda: Cause.MISSING, patience=Patience(0.2, 5, 0.02))) as camera:
        items = islice(camera, 3000)
        assert any(isinstance(item, Frame) for item in items)
        webcam.mood = "unplugged"
        assert any(isinstance(item, Frame) and len(attempts) > 2 for item in items)
    assert "the driver gave up" in caplog.text


def test_a_stream_is_opened_anew_for_a_wholly_new_picture_which_may_have_another_size():
    webcam, opened = Webcam(), []
    picture = np.tile(np.linspace(20, 220, 160, dtype=np.uint8)[None, :, None], (160, 1, 3))
    webcam.retrieve = lambda: (True, picture)
    with closing(
        Camera("phone", lambda: opened.append(1) or webcam, lambda: Cause.LOST, False, Patience(cut=0))
    ) as stream:
        items = islice(stream, 3000)
        assert (len(list(islice(items, 5))), opened) == (5, [1])
        picture = np.rot90(picture).copy()
        assert any(len(opened) == 2 for _ in items)


def test_a_short_stall_loses_no_frame():
    class Counting(Webcam):
        count, all_sent, done = 0, threading.Event(), threading.Event()

        def grab(self):
            if self.count == 5:
                self.all_sent.set()
                self.done.wait()
            self.count += 1
            return True

        def retrieve(self):
            return True, np.full((90, 160, 3), 100 + self.count, np.uint8)

    webcam = Counting()
    with closing(Camera("0", lambda: webcam, lambda: Cause.LOST)) as camera:
        webcam.all_sent.wait()
        assert [frame.picture[0, 0, 0] for frame in islice(camera, 5)] == [101, 102, 103, 104, 105]
        webcam.done.set()


@pytest.mark.parametrize(("arrived", "is_behind"), [(0.0, False), (99.99, False), (99.9, True)])
def test_the_loop_is_behind_only_if_a_live_frame_has_waited(monkeypatch, arrived, is_behind):
    monkeypatch.setattr("referee.play.loop.time.monotonic", lambda: 100.0)
    loop = Loop()
    loop.feed(Frame(0, np.zeros((90, 160, 3), np.uint8), arrived))
    assert loop.is_behind == is_behind
