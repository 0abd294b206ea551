"""How well a hand in the ring gives its player's seat, with rendered arms from every hour.

python -m scripts.evaluate.seats
"""

from __future__ import annotations

import numpy as np

from referee.assets import shipped
from referee.box.store import load_box
from referee.calibrate.seating import HandWatch
from referee.sources.frames import Frame
from referee.table.reader import read
from referee.tracking.seats import hours_apart
from scripts.clip_camera import FPS
from scripts.evaluate.photos import held_out_edition
from scripts.family import Family

_TILTS_DEG = (0, 25, 45)


def misses_h(family: Family) -> list[float]:
    """For each seat at which a hand was found."""
    reading, misses = read(family.picture(), load_box(shipped("calibration/kit"))), []
    for hour in range(1, 13):
        watch = HandWatch()
        watch.table = reading
        for number, picture in enumerate(family.hand(hour, 2)):
            watch.update(Frame(number / FPS, picture))
            if resting := watch.resting():
                misses.append(hours_apart(resting.hour, hour))
                break
    return misses


def main() -> None:
    for number, tilt_deg in enumerate(_TILTS_DEG):
        misses = 60 * np.array(misses_h(Family(np.random.default_rng(number), held_out_edition(number), tilt_deg)))
        print(
            f"{tilt_deg}°: {len(misses)} of 12 found, {np.median(misses):.0f} minutes off, at most {misses.max():.0f}"
        )


if __name__ == "__main__":
    main()
