"""Dataclasses to JSON and back, checked against their annotations. Fields at their default are left out."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache, partial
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
    if isinstance(value, Mapping):
        return {key: to_json(item, get_args(options[0])[1]) for key, item in value.items()}
    return value


def from_json(content: Any, kind: Any, tag: str = "is") -> Any:
    """Raises TypeError, KeyError or ValueError if the content is not of that kind."""
    return _reader(kind, tag)(content)


@cache
def _reader(kind: Any, tag: str = "is") -> Callable[[Any], Any]:
    """Annotations are slow to inspect, so that is done once for each kind, and not for each value."""
    options, is_optional = _options(kind), NoneType in get_args(kind)
    if len(options) > 1:
        readers = {_name(option): _reader(option) for option in options}
        return lambda content: None if is_optional and content is None else readers[content[tag]](content)
    if is_optional:
        read = _reader(options[0])
        return lambda content: None if content is None else read(content)
    origin, arguments = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind):
        return _record_reader(kind)
    if origin in (tuple, frozenset):
        read = _reader(arguments[0])
        return lambda content: origin(map(read, _of_type(list, content)))
    if origin is Mapping:
        read = _reader(arguments[1])
        return lambda content: {key: read(item) for key, item in _of_type(dict, content).items()}
    if origin is Literal:
        return lambda content: arguments[arguments.index(content)]
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind
    return _number if kind is float else partial(_of_type, kind)


def _record_reader(kind: type) -> Callable[[Any], Any]:
    @cache
    def readers() -> dict[str, Callable[[Any], Any]]:
        """Made on first use, because a record may hold others of its own kind."""
        return {field.name: _reader(_hints(kind)[field.name]) for field in fields(kind)}

    def read(content: Any) -> Any:
        known = readers()
        return kind(**{key: known[key](item) for key, item in _of_type(dict, content).items() if key in known})

    return read


def _of_type(kind: type, content: Any) -> Any:
    if type(content) is not kind:
        raise TypeError(f"expected {kind}")
    return content


def _number(content: Any) -> Any:
    if type(content) not in (float, int) or not abs(content) < math.inf:
        raise TypeError("expected a number")
    return content


def _options(kind: Any) -> list[Any]:
    return [one for one in get_args(kind) if one is not NoneType] if get_origin(kind) in (Union, UnionType) else [kind]


def _name(kind: type) -> str:
    return kind.__name__.lower()
