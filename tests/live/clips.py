"""Short clips made from a photo."""

import cv2
import numpy as np

from referee import check
from referee.sources.frames import Frame
from scripts.synth.video import write_video


def throw_clip(photo, path, seconds=2.0, spoil=lambda picture: picture):
    """The photo's table without its dice, and from one second on with them."""
    picture = cv2.imread(str(photo))
    mask = np.zeros(picture.shape[:2], np.uint8)
    for seen in check(photo).ruling.reading.dice:
        cv2.circle(mask, seen.at, round(2.4 * seen.outline.radius), 255, -1)
    scale = min(1, 1920 / picture.shape[1], 1080 / picture.shape[0])
    size = tuple(round(side * scale / 2) * 2 for side in picture.shape[1::-1])
    pictures = (cv2.inpaint(picture, mask, 3, cv2.INPAINT_TELEA), picture)
    bare, thrown = (spoil(cv2.resize(one, size, interpolation=cv2.INTER_AREA)) for one in pictures)
    frames = (Frame(i / 4, thrown if i >= 4 else bare) for i in range(round(4 * seconds)))
    write_video(frames, path, preset="ultrafast", quality=18)
    return path
