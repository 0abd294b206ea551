"""Bytes from and to the disk."""

from __future__ import annotations

import errno
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from referee.errors import RefereeError

MB = 1_000_000
_IN_GERMAN = {
    errno.ENOENT: "Datei oder Ordner nicht gefunden",
    errno.EACCES: "kein Zugriff, oder ein anderes Programm hält die Datei offen",
    errno.EPERM: "kein Zugriff",
    errno.ENOSPC: "die Festplatte ist voll",
    errno.EDQUOT: "der Speicherplatz ist aufgebraucht",
    errno.EFBIG: "die Datei wird zu groß",
    errno.EROFS: "hier darf nichts geschrieben werden",
    errno.EISDIR: "das ist ein Ordner",
    errno.ENOTDIR: "das ist kein Ordner",
    errno.EEXIST: "dort liegt schon eine Datei",
    errno.ENAMETOOLONG: "der Name ist zu lang",
    errno.EINVAL: "der Name ist ungültig",
    errno.EIO: "der Datenträger ist defekt oder abgezogen",
}
_REPLACE_WAITS_S = (0.02, 0.1, 0.3, 1.0) if os.name == "nt" else ()


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Turn the system's errors into one line that names the file."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        german = _IN_GERMAN.get(error.errno or 0, f"das System meldet einen Fehler ({cause})")
        raise RefereeError(f"{cause[:1].lower()}{cause[1:]}", de=german).about(path) from error


def read_bytes(path: Path, most_bytes: int) -> bytes:
    if "\0" in str(path):
        raise RefereeError(f"{str(path)!r}: not a file name", de=f"{str(path)!r}: kein Dateiname")
    with naming(path):
        if path.exists() and not path.is_file():
            raise RefereeError(
                f"{path}: expected a file, found a {'folder' if path.is_dir() else 'device'}",
                de=f"{path}: das ist {'ein Ordner' if path.is_dir() else 'ein Gerät'} und keine Datei",
            )
        if path.stat().st_size > most_bytes:
            raise RefereeError(
                f"{path}: larger than the limit of {most_bytes // MB} MB",
                de=f"{path}: größer als die Grenze von {most_bytes // MB} MB",
            )
        content = path.read_bytes()
    if not content:
        raise RefereeError(f"{path}: the file is empty", de=f"{path}: die Datei ist leer")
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
            _replace(unfinished, path)
        finally:
            with suppress(OSError):
                unfinished.unlink()


def _replace(new: Path, path: Path) -> None:
    """Windows refuses while the file is open anywhere, as it is for a moment in a virus scanner or another thread."""
    for wait_s in _REPLACE_WAITS_S:
        with suppress(PermissionError):
            new.replace(path)
            return
        time.sleep(wait_s)
    new.replace(path)


def refuse_overwriting(output: Path | None, *inputs: Path | None) -> None:
    if output and any(path and path.resolve() == output.resolve() for path in inputs):
        raise RefereeError(
            f"{output}: writing there would destroy a file in use; choose another name",
            de=f"{output}: das würde eine benutzte Datei überschreiben; wähle einen anderen Namen",
        )
