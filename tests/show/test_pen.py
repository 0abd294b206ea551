import subprocess
import sys

import numpy as np

from referee.show.pen import SKY, Pen


def test_a_tag_moves_aside_for_a_die_and_for_another_tag():
    pen, spots = Pen(np.zeros((1080, 1920, 3), np.uint8)), [np.array([x, 500]) for x in (300, 700, 1100)]
    assert pen.free_spot("Thief!", 38, spots) is spots[0]
    pen.taken.append((spots[0] + 20, 15.0))
    pen.tag("subway", spots[1] - 20, 26, SKY)
    assert pen.free_spot("Thief!", 38, spots) is spots[2]


def test_threads_can_write_at_the_same_time():
    """The overlay and the freeze frames do. A fault here aborts the whole process, so this runs in its own."""
    program = """if True:
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np
        from referee.show.pen import Pen

        def write(size):
            pen = Pen(np.zeros((200, 1900, 3), np.uint8))
            pen.text("There is the thief!", (900, 100), 20 + size % 150)
            return int(pen.picture.sum())

        assert list(ThreadPoolExecutor(4).map(write, range(1500))) == list(map(write, range(1500)))
    """
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
