"""The touches in a clip of any table, by the referee's own hand stages: python -m scripts.touches CLIP --tile-px N

One line of JSON each: the time, the pixel where the fingers touch, and the edge that the arm comes from.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.sources.frames import Frame
from referee.sources.video import VideoFile
from referee.tracking.events import Touch
from referee.tracking.fingers import FingerFinder
from referee.tracking.knuckles import KnuckleDetector
from referee.tracking.motion import Motion


def edge_of(touch: Touch, size_wh: Array) -> str:
    """Where the line of the arm leaves the picture."""
    with np.errstate(divide="ignore", invalid="ignore"):
        steps = np.abs((np.where(touch.way > 0, size_wh, 0) - touch.knuckles) / touch.way)
    axis = int(np.nanargmin(steps))
    return (("left", "right"), ("top", "bottom"))[axis][int(touch.way[axis] > 0)]


def touches_in(frames: Iterable[Frame], tile_px: float, uses_landmarks: bool) -> Iterator[dict[str, object]]:
    plane = Plane(np.diag([1 / tile_px, 1 / tile_px, 1]), np.zeros(2))
    motion, detector, fingers = Motion(), KnuckleDetector(), FingerFinder()
    for frame in frames:
        people = motion.update(frame).people
        if uses_landmarks:
            fingers.see(frame, people)
        for landed in detector.update(frame, people, plane):
            touch = fingers.refined(landed, plane)
            at, edge = touch.tip.round().astype(int).tolist(), edge_of(touch, np.array(frame.picture.shape[1::-1]))
            yield {"t": round(touch.t, 3), "at": at, "edge": edge, "glancing": touch.is_glancing}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--tile-px", type=float, required=True, help="the side of a tile in the picture")
    parser.add_argument("--no-landmarks", action="store_true", help="as if MediaPipe's model were missing")
    args = parser.parse_args()
    with closing(VideoFile(args.clip)) as video:
        for touch in touches_in(video, args.tile_px, not args.no_landmarks):
            print(json.dumps(touch))


if __name__ == "__main__":
    main()
