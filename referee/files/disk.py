"""Bytes from and to the disk."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from referee.errors import RefereeError

MB = 1_000_000


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Turn the system's errors into one line that names the file."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        raise RefereeError(f"{path}: {cause[:1].lower()}{cause[1:]}") from error


def read_bytes(path: Path, most_bytes: int) -> bytes:
    if "\0" in str(path):
        raise RefereeError(f"{str(path)!r}: not a file name")
    with naming(path):
        if path.exists() and not path.is_file():
            raise RefereeError(f"{path}: expected a file, found a {'folder' if path.is_dir() else 'device'}")
        if path.stat().st_size > most_bytes:
            raise RefereeError(f"{path}: larger than the limit of {most_bytes // MB} MB")
        content = path.read_bytes()
    if not content:
        raise RefereeError(f"{path}: the file is empty")
    return content


def write_bytes(path: Path, content: bytes) -> None:
    """Whatever happens meanwhile, the file is afterwards either the old one or the whole new one."""
    unfinished = path.with_name(f".{secrets.token_hex(6)}.part")
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            with suppress(OSError):
                unfinished.unlink()


def refuse_overwriting(output: Path | None, *inputs: Path | None) -> None:
    if output and any(path and path.resolve() == output.resolve() for path in inputs):
        raise RefereeError(f"{output}: writing there would destroy a file in use; choose another name")
