"""The touches in a clip of any table, by the referee's own hand stages: python -m scripts.touches CLIP --tile-px N

One line of JSON each: the time, the pixel that was touched, the edge that the arm comes from, and the chance.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from referee.arrays import Array
from referee.imaging.plane import Plane
from referee.imaging.pyramid import mapped
from referee.judging.slaps import POSSIBLE
from referee.sources.frames import Frame
from referee.sources.video import VideoFile
from referee.table.reading import Reading
from referee.tracking.contacts import Contacts
from referee.tracking.events import Contact
from referee.tracking.learned import Learned
from referee.tracking.motion import Motion
from referee.tracking.stabiliser import Stabiliser


def edge_of(contact: Contact, size_wh: Array) -> str:
    """Where the line of the arm leaves the picture."""
    with np.errstate(divide="ignore", invalid="ignore"):
        steps = np.abs((np.where(contact.way > 0, size_wh, 0) - contact.knuckles) / contact.way)
    axis = int(np.nanargmin(steps))
    return (("left", "right"), ("top", "bottom"))[axis][int(contact.way[axis] > 0)]


def contacts_in(frames: Iterable[Frame], tile_px: float) -> list[Contact]:
    """Each as it was known in the end."""
    plane = Plane(np.diag([1 / tile_px, 1 / tile_px, 1]), np.zeros(2))
    motion, contacts, told = Motion(), Contacts(Learned()), dict[int, Contact]()
    stabiliser, people = Stabiliser(), None
    for frame in frames:
        moment = motion.update(stabiliser.register(frame, people, np.inf))
        people, to_camera = moment.people.mask, moment.frame.steadying.to_camera
        for one in contacts.update(moment, Reading(frame.size_wh, plane=plane)):
            told[one.number] = one if to_camera is None else replace(one, tip=mapped(to_camera, one.tip)[0])
    return sorted(told.values(), key=lambda one: one.t)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--tile-px", type=float, required=True, help="the side of a tile in the picture")
    args = parser.parse_args()
    with closing(VideoFile(args.clip)) as video:
        size_wh = np.array(next(iter(video)).size_wh)
    with closing(VideoFile(args.clip)) as video:
        for one in (one for one in contacts_in(video, args.tile_px) if one.touch > POSSIBLE):
            at, edge = one.tip.round().astype(int).tolist(), edge_of(one, size_wh)
            print(json.dumps({"t": round(one.t, 3), "at": at, "edge": edge, "chance": round(one.touch, 2)}))


if __name__ == "__main__":
    main()
