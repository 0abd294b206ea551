"""A process's memory, as Linux reports it."""

from __future__ import annotations

import re
from pathlib import Path

NOW, PEAK = "VmRSS", "VmHWM"


def status_of(pid: int | str = "self") -> str:
    return Path(f"/proc/{pid}/status").read_text()


def megabytes(status: str, field: str) -> int:
    return round(int(re.findall(rf"{field}:\s+(\d+)", status)[0]) / 1024)
