"""Dataclasses to JSON and back, checked against their annotations. Fields at their default are left out."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

_hints: Any = cache(get_type_hints)


def to_json(value: Any, kind: Any, tag: str = "is") -> Any:
    """Where `kind` allows several dataclasses, the value's class is named under `tag`."""
    options = _options(kind)
    if is_dataclass(value):
        hints, named = _hints(type(value)), {tag: _name(type(value))} if len(options) > 1 else {}
        given = ((field, getattr(value, field.name)) for field in fields(value))
        return named | {f.name: to_json(v, hints[f.name]) for f, v in given if f.default is MISSING or v != f.default}
    if isinstance(value, tuple | frozenset):
        items = [to_json(item, get_args(options[0])[0]) for item in value]
        return items if isinstance(value, tuple) else sorted(items, key=json.dumps)
    if value is not None and options[0] in (bool, int, float):
        return options[0](value)  # numpy's numbers pass for Python's everywhere but in JSON
    return dict(value) if isinstance(value, Mapping) else value


def from_json(content: Any, kind: Any, tag: str = "is") -> Any:
    """Raises TypeError, KeyError or ValueError if the content is not of that kind."""
    if content is None and NoneType in get_args(kind):
        return None
    options = _options(kind)
    kind = options[0] if len(options) == 1 else {_name(option): option for option in options}[content[tag]]
    origin, arguments = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(content, dict):
        hints = _hints(kind)
        return kind(**{f.name: from_json(content[f.name], hints[f.name]) for f in fields(kind) if f.name in content})
    if origin in (tuple, frozenset) and isinstance(content, list):
        return origin(from_json(item, arguments[0]) for item in content)
    if origin is Mapping and isinstance(content, dict):
        return {key: from_json(item, arguments[1]) for key, item in content.items()}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(content)
    if kind is float and type(content) in (int, float) and abs(content) < math.inf:
        return content
    if (kind in (int, str, bool) and type(content) is kind) or (origin is Literal and content in arguments):
        return content
    raise TypeError(f"expected {kind}")


def _options(kind: Any) -> list[Any]:
    return [one for one in get_args(kind) if one is not NoneType] if get_origin(kind) in (Union, UnionType) else [kind]


def _name(kind: type) -> str:
    return kind.__name__.lower()
