"""Raw sound, from a page's microphone or from a file that goes with a video."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from referee.arrays import Array
from referee.errors import RefereeError
from referee.files.disk import naming

RATES = range(8_000, 192_001)
_FULL_SCALE = 32767


@dataclass(frozen=True)
class Sound:
    t: float  # of the first sample, in seconds
    samples: Array  # mono, 16 bit
    rate: int
    is_own: bool = False  # the referee itself was speaking or chiming

    @property
    def until(self) -> float:
        return self.t + len(self.samples) / self.rate


class SoundFile:
    """Hands a recording out in step with its video, so that nothing is heard before it has happened."""

    def __init__(self, path: Path) -> None:
        import soundfile

        with naming(path):
            self._opened = path.open("rb")
        try:
            self._file = soundfile.SoundFile(self._opened)
        except soundfile.SoundFileError:
            self._opened.close()
            raise RefereeError(
                "not a sound file; save it as WAV", de="das ist keine Tondatei; speichere sie als WAV"
            ).about(path) from None
        if self._file.samplerate not in RATES:
            self.close()
            raise RefereeError(
                "the sound needs 8 to 192 kHz", de="der Ton braucht eine Abtastrate von 8 bis 192 kHz"
            ).about(path)
        self._damage, self._count = soundfile.SoundFileError, 0

    def until(self, t: float) -> Sound:
        """What has sounded since the last call. It is empty once the file has ended or turned out damaged."""
        rate, first = self._file.samplerate, self._count
        try:
            channels = self._file.read(max(0, int(t * rate) - first), "float32", always_2d=True)
        except self._damage:
            channels = np.zeros((0, 1), np.float32)
        self._count += len(channels)
        return Sound(first / rate, (np.nan_to_num(channels.mean(1)).clip(-1, 1) * _FULL_SCALE).astype(np.int16), rate)

    def close(self) -> None:
        self._file.close()
        self._opened.close()
