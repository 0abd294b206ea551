"""Running out of memory on one input, told as an error about that input."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from referee.errors import RefereeError, is_lack_of_memory


@contextmanager
def within_memory(name: object) -> Iterator[None]:
    try:
        yield
    except RefereeError:
        raise
    except Exception as error:
        if not is_lack_of_memory(error):
            raise
        raise RefereeError(
            f"{name}: not enough memory for this picture; make it smaller or close other programs",
            de=f"{name}: der Arbeitsspeicher reicht für dieses Bild nicht; verkleinere es oder schließe Programme",
        ) from None
