"""Run the motion and hand stages alone, with no box or ring: python -m scripts.watch_motion CLIP...

Prints when people were in view and when thrown dice came to rest.
"""

from __future__ import annotations

import argparse
import json
from contextlib import closing
from pathlib import Path

import numpy as np

from referee.arrays import Array
from referee.live.frames import VideoFile
from referee.live.motion import STILL_S, Moment, Motion, difference, lies_still
from referee.vision.find import find_pieces, find_spots
from referee.vision.sampler import Sampler

_SHORTEST_GAP_S, _SHORTEST_VISIT_S, _ONE_THROW_S = 0.25, 0.1, 0.6


def _resting_dice(moment: Moment, first: Sampler) -> list[tuple[Array, float]]:
    """Dice that lie still and free, where the first frame showed something else."""
    sampler = Sampler(moment.frame.picture)
    # From straight above, and with no tiles to compare its size with, a die may pass for a tile.
    dice = [
        s.outline
        for s in find_pieces(sampler, find_spots(sampler, (1.0,)))
        if s.kind != "house" and s.confidence > 0.55
    ]
    frames = [(die, die.surroundings(1.1)) for die in dice if not moment.covers(die.polygon()).any()]
    return [
        (die.centre, die.side)
        for die, frame in frames
        if lies_still(moment, frame) and difference(sampler.patch(frame, 32), first.patch(frame, 32)) > 0.35
    ]


def follow(path: Path) -> dict[str, object]:
    motion, visits, rests = Motion(), list[list[float]](), list[float]()
    known: list[Array] = []
    first: Sampler | None = None
    with closing(VideoFile(path)) as video:
        for frame in video:
            moment = motion.update(frame)
            if moment.person.any():
                if not visits or frame.t - visits[-1][1] > _SHORTEST_GAP_S:
                    visits.append([frame.t, frame.t])
                visits[-1][1] = frame.t
            first = first or Sampler(frame.picture)
            if frame.t >= STILL_S and moment.settled_px:
                motion.looked()
                dice = _resting_dice(moment, first)
                new = [at for at, side in dice if all(np.hypot(*(at - other)) > 0.5 * side for other in known)]
                if new:
                    rests = [t for t in rests if moment.before.t - t > _ONE_THROW_S] + [moment.before.t]
                known += new
    in_view = [visit for visit in visits if visit[1] - visit[0] >= _SHORTEST_VISIT_S]
    return {
        "clip": path.name,
        "dice_at_rest": np.round(rests, 2).tolist(),
        "hand_in_view": np.round(in_view, 2).tolist(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path)
    for path in parser.parse_args().clips:
        print(json.dumps(follow(path)), flush=True)


if __name__ == "__main__":
    main()
