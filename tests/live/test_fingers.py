"""Drawn hands through the stages that look at pictures."""

import cv2
import numpy as np
import pytest

from referee.sources.frames import Frame
from referee.tracking.motion import Motion
from referee.vision.hands import landmark_file, landmarks
from referee.vision.hands.arms import Hand
from referee.vision.hands.flow import hand_step
from scripts.synth import people
from scripts.synth.stage import Camera, Light, Stage
from scripts.touches import contacts_in

CAMERA, TILE_PX = Camera((640, 384), 700, 600), 40
SKINS = {"light": (170, 190, 235), "brown": (70, 110, 160), "dark": (35, 50, 75)}


def film(way, skin="light", pose="flat", fps=15):
    """An arm from the bottom edge, through (t, x, y) in millimetres. It comes down on the first stretch."""
    rng, (times, xs, ys) = np.random.default_rng(0), np.transpose(way)
    cloth = cv2.add(cv2.resize(rng.integers(0, 40, (48, 80, 3), np.uint8), CAMERA.size_wh), (90, 120, 95, 0))
    person = people.Person(SKINS[skin], (150, 60, 40), 140, 0.9, 0.12, 1.0, 1, 1)
    for t in np.arange(-0.4, times[-1], 1 / fps):
        stage = Stage(CAMERA, Light(np.array([0.3, 0.2, 0.93]), 0.3, 3), cloth.copy())
        at = np.array([np.interp(t, times, xs), np.interp(t, times, ys), np.interp(t, times[:2], (90, 12))])
        people.draw_body(stage, people.Arm(person, at, np.array([0, -700, 130]), pose).parts(), 1)
        yield Frame(t, stage.picture)


def touches_in(frames):
    return [one for one in contacts_in(frames, TILE_PX) if one.touch > 0.45]


SLAP = [(0, 0, -380), (0.33, 0, 0), (1.2, 0, 0)]


@pytest.mark.parametrize("skin", SKINS)
@pytest.mark.parametrize("uses_landmarks", [False, True])
def test_a_slap_is_placed_at_the_fingers_whatever_the_skin(skin, uses_landmarks, monkeypatch):
    if not uses_landmarks:
        monkeypatch.setattr("referee.tracking.fingers.find_fingers", lambda *_: None)
    if uses_landmarks and not landmarks.has_model():
        pytest.skip("python -m referee.vision.hands.landmark_file fetches the model")
    [touch] = touches_in(film(SLAP, skin))
    assert (touch.t, touch.way[1] > 0.9) == (pytest.approx(0.33, abs=0.08), True)
    assert np.hypot(*(touch.tip - CAMERA.project(np.array([0, 68, 12])))) < 0.5 * TILE_PX


@pytest.mark.parametrize("skin", SKINS)
def test_a_hand_is_followed_while_only_its_fingers_are_in_the_picture(skin):
    motion, knuckles_mm = Motion(), np.array([0, -240, 12])
    *_, last = (motion.update(frame) for frame in film([(0, 0, -380), (0.2, 0, -240), (0.4, 0, -240)], skin))
    [hand] = last.people.hands
    assert CAMERA.project(knuckles_mm)[1] > CAMERA.size_wh[1] > hand.tip[1]
    assert np.hypot(*(hand.knuckles - CAMERA.project(knuckles_mm))) < 0.75 * TILE_PX


def test_a_slow_pass_is_no_touch():
    assert touches_in(film([(0, -150, -330), (2, -150, -120), (4, 50, -120)], fps=12)) == []


def test_a_step_is_measured_to_a_fraction_of_a_pixel_and_not_guessed_where_the_picture_has_changed():
    rng = np.random.default_rng(0)
    before, other = (cv2.resize(rng.integers(0, 255, (24, 40, 3), np.uint8), (320, 192)) for _ in range(2))
    now = cv2.warpAffine(before, np.array([[1, 0, 1.5], [0, 1, -0.5]]), (320, 192))
    hand = Hand(np.array([160.0, 100]), np.array([160.0, 80]), np.array([0.0, 1]))
    assert hand_step(before, now, hand) == pytest.approx((1.5, -0.5), abs=0.15)
    assert hand_step(other, now, hand) is None


def test_a_model_file_that_is_not_the_pinned_one_is_not_loaded(tmp_path, monkeypatch):
    (tmp_path / "model").write_bytes(b"something else")
    monkeypatch.setattr(landmark_file, "model_path", lambda: tmp_path / "model")
    assert landmarks._model.__wrapped__() is None


def test_a_pointing_finger_is_not_shortened_by_landmarks_that_overlook_it(monkeypatch):
    def flat(picture, knuckles, way, side_px):
        return landmarks.Fingers(landmarks.Pose.FLAT, knuckles - 0.5 * TILE_PX * way)

    monkeypatch.setattr("referee.tracking.fingers.find_fingers", flat)
    [touch] = touches_in(film(SLAP, pose="point"))
    assert np.hypot(*(touch.tip - CAMERA.project(np.array([0, 0, 12])))) < 0.5 * TILE_PX
