"""The cameras that are plugged in, and opening one in a mode that is fast enough."""

from __future__ import annotations

import sys
from dataclasses import dataclass

import cv2

_SIZES_WH, _WANTED_FPS, _FEWEST_FPS = ((1920, 1080), (1280, 720)), 30, 15


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    path: str


def _backends() -> list[int]:
    return {"win32": [cv2.CAP_MSMF, cv2.CAP_DSHOW], "darwin": [cv2.CAP_AVFOUNDATION]}.get(sys.platform, [cv2.CAP_V4L2])


def list_cameras(backend: int | None = None) -> list[Device]:
    from cv2_enumerate_cameras import enumerate_cameras

    return [Device(found.index, found.name, found.path or "") for found in enumerate_cameras(backend or _backends()[0])]


def open_device(device: Device) -> cv2.VideoCapture:
    """Each backend numbers the cameras in its own way, so a fallback finds this one again by its name."""
    usual, *fallbacks = _backends()
    capture = cv2.VideoCapture(device.index, usual)
    for backend in fallbacks:
        if not capture.isOpened() and (same := [d for d in list_cameras(backend) if d.name == device.name]):
            capture = cv2.VideoCapture(same[0].index, backend)
    if capture.isOpened():
        _choose_mode(capture)
    return capture


def _choose_mode(capture: cv2.VideoCapture) -> None:
    """Uncompressed 1080p gets through USB 2 at a few frames a second. A camera with no MJPG gets a smaller size."""
    for width, height in _SIZES_WH:
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        capture.set(cv2.CAP_PROP_FPS, _WANTED_FPS)
        if not 0 < capture.get(cv2.CAP_PROP_FPS) < _FEWEST_FPS:  # zero or less: the backend does not say
            return
