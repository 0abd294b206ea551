"""Run the motion and hand stages alone, with no box or ring: python -m scripts.evaluate.motion CLIP...

Prints when people were in view and when thrown dice came to rest.
"""

from __future__ import annotations

import argparse
import json
from contextlib import closing
from pathlib import Path

import numpy as np

from referee.arrays import Array
from referee.imaging.pyramid import Pyramid
from referee.sources.video import VideoFile
from referee.tracking.motion import STILL_S, Moment, Motion, difference, lies_still
from referee.vision.detect.close_up import detect
from referee.vision.detect.finder import propose

_SHORTEST_GAP_S, _SHORTEST_VISIT_S, _ONE_THROW_S = 0.25, 0.1, 0.6


class _Dice:
    """With no box to name them by, dice are what the models take for dice and the first frame did not show."""

    def __init__(self, first: Array) -> None:
        self._first = Pyramid(first)
        self._lying: list[Array] = []
        self._rolling: list[tuple[float, Array]] = []

    def one_has_stopped(self, moment: Moment) -> bool:
        pyramid, t, count = Pyramid(moment.frame.picture), moment.frame.t, len(self._lying)
        for sighting in detect(pyramid, propose(pyramid, (1.0,))):
            outline, frame = sighting.outline, sighting.outline.surroundings(1.1)
            is_new = difference(pyramid.patch(frame, 32), self._first.patch(frame, 32)) > 0.35
            if sighting.confidence < 0.55 or not is_new or moment.people.cover(outline.polygon()).any():
                continue
            if not lies_still(moment, frame):
                self._rolling += [(t, outline.centre)] * (sighting.form == "die")
                continue
            # Seen from straight above, a die that has stopped may pass for a tile.
            has_rolled = any(t - when < _ONE_THROW_S and outline.reach(at) < 2 for when, at in self._rolling)
            if (sighting.form == "die" or has_rolled) and all(outline.reach(at) > 1 for at in self._lying):
                self._lying.append(outline.centre)
        return len(self._lying) > count


def follow(path: Path) -> dict[str, object]:
    motion, visits, rests = Motion(), list[list[float]](), list[float]()
    dice: _Dice | None = None
    with closing(VideoFile(path)) as video:
        for frame in video:
            moment, dice = motion.update(frame), dice or _Dice(frame.picture)
            if moment.people.mask.any():
                if not visits or frame.t - visits[-1][1] > _SHORTEST_GAP_S:
                    visits.append([frame.t, frame.t])
                visits[-1][1] = frame.t
            if frame.t >= STILL_S and moment.settled_px:
                motion.looked()
                if dice.one_has_stopped(moment):
                    rests = [t for t in rests if moment.before.t - t > _ONE_THROW_S] + [moment.before.t]
    in_view = np.round([visit for visit in visits if visit[1] - visit[0] >= _SHORTEST_VISIT_S], 2).tolist()
    return {"clip": path.name, "dice_at_rest": np.round(rests, 2).tolist(), "hand_in_view": in_view}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path)
    for path in parser.parse_args().clips:
        print(json.dumps(follow(path)), flush=True)


if __name__ == "__main__":
    main()
