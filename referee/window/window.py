"""A desktop window."""

from __future__ import annotations

import os
import subprocess
import sys
from collections import deque

import cv2
import numpy as np

from referee.arrays import Array
from referee.errors import RefereeError

TITLE = "referee"
ENTER, ESCAPE, TAB = "\r", "\x1b", "\t"


def screen_problem() -> str | None:
    """Why no window can be opened. Without a display, OpenCV would abort the process, so a child tries."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        return "there is no screen (DISPLAY is not set; on Wayland, install XWayland)"
    trial = subprocess.run(
        [sys.executable, "-c", "import cv2; cv2.namedWindow('trial')"], capture_output=True, check=False
    )
    return (
        "OpenCV cannot open a window (no display, or opencv-python-headless is installed)" if trial.returncode else None
    )


class Window:
    """To be used on the main thread, which macOS insists on."""

    def __init__(self) -> None:
        if problem := screen_problem():
            raise RefereeError(f"{problem}; use --headless or `referee serve`")
        self.clicks: deque[Array] = deque()
        self._is_sized = False
        cv2.namedWindow(TITLE, cv2.WINDOW_NORMAL | cv2.WINDOW_GUI_NORMAL)
        cv2.setMouseCallback(TITLE, self._on_mouse)

    def _on_mouse(self, event: int, x: int, y: int, *_: object) -> None:
        if event == cv2.EVENT_LBUTTONDOWN:
            self.clicks.append(np.array([x, y], float))

    def show(self, picture: Array) -> str:
        """Gives the key pressed, if any. Closing the window counts as "q"."""
        if not self._is_sized:
            scale = min(1.0, 1280 / picture.shape[1], 720 / picture.shape[0])
            cv2.resizeWindow(TITLE, round(picture.shape[1] * scale), round(picture.shape[0] * scale))
            self._is_sized = True
        cv2.imshow(TITLE, picture)
        code = cv2.waitKey(1)
        try:
            is_closed = cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) < 1
        except cv2.error:
            is_closed = True
        key = chr(code & 0xFF).lower().replace("\n", ENTER) if code >= 0 else ""
        return "q" if is_closed or key == ESCAPE else key

    def close(self) -> None:
        cv2.destroyAllWindows()
