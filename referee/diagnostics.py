"""The diagnostic log: failures that the referee survived, for whoever has to find their cause."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from referee.assets import data_folder

MOST_BYTES = 500_000  # in the log, and again in the one before it


def log_path() -> Path:
    return data_folder() / "diagnostics.log"


class _Handler(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not fill the terminal as well."""


@contextmanager
def keeping_diagnostics() -> Iterator[None]:
    """Meanwhile, what the package's modules log goes to the file, which is made only once there is something."""
    handler = _Handler(log_path(), maxBytes=MOST_BYTES, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(threadName)s %(name)s: %(message)s"))
    logger = logging.getLogger("referee")
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        with suppress(OSError):  # closing writes what a full disk refused before
            handler.close()
