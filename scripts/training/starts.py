"""Weights in this repository's history that training goes on from, which saves hours on two cores."""

from __future__ import annotations

import hashlib
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Start:
    """That commit holds the recipe and the card of these weights."""

    name: str
    commit: str
    sha256: str

    def content(self) -> bytes:
        command = ["git", "show", f"{self.commit}:models/{self.name}.onnx"]
        content = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, check=False).stdout
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise SystemExit(f"training {self.name} needs a git clone that holds commit {self.commit}")
        return content


STARTS = {
    start.name: start
    for start in (
        Start("finder", "f18d120", "c108ad79255bc9bafb84751b275e67f14eccf205551505d4df975fc5c8758945"),
        Start("close_up", "f18d120", "bf49b7ef1cc65396740775dac3e97e8120faa6ba78eea426fdb46b72e315a661"),
        Start("house", "0c176b5", "3c9e98d0def4af8ce21b5c5f8845f25910004115f9f071087c73f20b0d71d444"),
        Start("ranker", "f18d120", "8a266d2da61a379028348d6954217de2ff8bee936e195bfa82d6f18ba89ae156"),
        Start("hands", "63a4de6", "64df9d581b96db1477e8a935b93a12d95261f556b8bf6a936797af0aae3e9f44"),
    )
}
