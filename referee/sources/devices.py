"""The cameras that are plugged in, and opening one in a mode that is fast enough."""

from __future__ import annotations

import logging
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import cv2

_SIZES_WH, _WANTED_FPS, _FEWEST_FPS = ((1920, 1080), (1280, 720)), 30, 15
_FRAMES_TIMED = 4
_CONSENT = r"SOFTWARE\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Device:
    index: int  # its place in the backend's list, which changes when another camera is unplugged
    model: str
    path: str
    backend: int | None = None  # None for the system's usual one
    twin: int = 1  # among the cameras of this model

    @property
    def name(self) -> str:
        return self.model if self.twin == 1 else f"{self.model} ({self.twin})"

    @property
    def identity(self) -> tuple[str, str]:
        """Each of Windows' backends ends a camera's path with a class id of its own."""
        return self.model, self.path.lower().split("#{")[0]


def _backends() -> list[int]:
    return {"win32": [cv2.CAP_MSMF, cv2.CAP_DSHOW], "darwin": [cv2.CAP_AVFOUNDATION]}.get(sys.platform, [cv2.CAP_V4L2])


def _listed(backend: int) -> list[Device]:
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        return [Device(found.index, found.name, found.path or "", backend) for found in enumerate_cameras(backend)]
    except (ImportError, OSError, NotImplementedError) as error:  # it has no native module for Windows on ARM
        _log.warning("the cameras cannot be listed: %s", error)
        return []


def list_cameras() -> list[Device]:
    """With those that only a fallback knows, such as OBS's. No two have the same name."""
    usual, *fallbacks = _backends()
    found = _listed(usual)
    for backend in fallbacks:
        models = {device.model for device in found}
        found += [device for device in _listed(backend) if device.model not in models]
    return [replace(d, twin=1 + sum(e.model == d.model for e in found[:i])) for i, d in enumerate(found)]


def found_again(device: Device, others: Sequence[Device], now: Sequence[Device]) -> Device | None:
    """The same camera in a later list. In another socket it has another path, but it is none of the `others`."""
    taken = {other.identity for other in others}
    same = [d for d in now if d.identity == device.identity]
    return next(iter(same or [d for d in now if d.model == device.model and d.identity not in taken]), None)


def is_denied(device: Device) -> bool:
    """Whether it is the system that keeps a camera shut. macOS does not say, and shares its cameras."""
    if sys.platform == "win32":
        import winreg

        for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            for name in (_CONSENT, rf"{_CONSENT}\NonPackaged"):
                with suppress(OSError), winreg.OpenKey(root, name) as key:
                    if winreg.QueryValueEx(key, "Value")[0] == "Deny":
                        return True
    is_closed_file = device.path.startswith("/dev/") and not os.access(device.path, os.R_OK | os.W_OK)
    return sys.platform == "darwin" or is_closed_file


def open_device(device: Device) -> cv2.VideoCapture:
    """Each backend numbers the cameras in its own way, so a fallback has to find this one again."""
    backends = _backends()
    backend = device.backend or backends[0]
    capture = cv2.VideoCapture(device.index, backend)
    for fallback in backends[backends.index(backend) + 1 :]:
        others = [other for other in list_cameras() if other.identity != device.identity]
        if not capture.isOpened() and (same := found_again(device, others, _listed(fallback))):
            capture, backend = cv2.VideoCapture(same.index, fallback), fallback
    if capture.isOpened():
        _choose_mode(capture, is_direct_show=backend == cv2.CAP_DSHOW)
    return capture


def _choose_mode(capture: cv2.VideoCapture, is_direct_show: bool) -> None:
    """Uncompressed 1080p gets through USB 2 at a few frames a second. A camera with no MJPG gets a smaller size."""
    mjpg, rate = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")), (cv2.CAP_PROP_FPS, _WANTED_FPS)
    for width, height in _SIZES_WH:
        size = (cv2.CAP_PROP_FRAME_WIDTH, width), (cv2.CAP_PROP_FRAME_HEIGHT, height)
        # DirectShow forgets MJPG when anything is set after it, and reports whatever rate was asked for.
        for setting in (rate, *size, mjpg) if is_direct_show else (mjpg, *size, rate):
            capture.set(*setting)
        fps = _measured_fps(capture) if is_direct_show else capture.get(cv2.CAP_PROP_FPS)
        if not 0 < fps < _FEWEST_FPS:  # zero or less: the backend does not say
            return


def _measured_fps(capture: cv2.VideoCapture) -> float:
    times: list[float] = []
    while len(times) <= _FRAMES_TIMED and capture.read()[0]:
        times.append(time.monotonic())
    return _FRAMES_TIMED / max(times[-1] - times[0], 1e-6) if len(times) > _FRAMES_TIMED else 0.0
