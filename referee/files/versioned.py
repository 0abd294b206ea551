"""A dataclass as a small JSON file that names its format and version."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Generic, TypeVar

from referee.errors import NewerFormat, RefereeError
from referee.files.records import from_json, to_json

T = TypeVar("T")


@dataclass(frozen=True)
class Format(Generic[T]):
    name: str
    version: int
    kind: type[T]

    def dump(self, value: T) -> bytes:
        return json.dumps({"format": self.name, "version": self.version, **to_json(value, self.kind)}).encode()

    def parse(self, content: bytes, source: object) -> T:
        try:
            parsed = json.loads(content)
            if parsed["format"] != self.name:
                raise TypeError("format")
            if (version := from_json(parsed["version"], int)) <= self.version:
                value: T = from_json(parsed, self.kind)
                return value
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            refusal = RefereeError(f"damaged, or no {self.name} file", de=f"beschädigt oder keine {self.name}-Datei")
        else:
            refusal = NewerFormat.of(version)
        raise refusal.about(str(source))
