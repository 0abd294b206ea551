"""Writing rendered frames and sound to files."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import soundfile

from referee.arrays import Array
from referee.sources.frames import Frame
from scripts.synth.play.soundtrack import RATE


def write_sound(samples: Array, path: Path) -> None:
    soundfile.write(path, samples, RATE)


def write_video(
    frames: Iterator[Frame], path: Path, codec: str = "libx264", quality: int = 24, preset: str = "medium"
) -> None:
    """Each frame keeps its own time, so the file's frame rate may vary."""
    import av

    with av.open(str(path), "w", options={"movflags": "faststart"} if path.suffix == ".mp4" else {}) as file:
        stream = file.add_stream(
            codec, rate=30, options={"crf": str(quality), "preset": preset, "x265-params": "log-level=none"}
        )
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.time_base = tick = Fraction(1, 6000)
        for number, frame in enumerate(frames):
            if number == 0:
                stream.height, stream.width = frame.picture.shape[:2]
            picture = av.VideoFrame.from_ndarray(frame.picture, "bgr24")
            picture.pts, picture.time_base = round(frame.t / tick), tick
            file.mux(stream.encode(picture))
        file.mux(stream.encode())
