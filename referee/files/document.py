"""YAML as people type it. Every value stays text until it is asked for, and knows its line."""

from __future__ import annotations

import codecs
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from referee.errors import NewerFormat, RefereeError
from referee.files.disk import MB, read_bytes
from referee.rules.words import keyword

MOST_BYTES, MOST_NESTING, MOST_NAME_LENGTH, MOST_ENTRIES = 4 * MB, 16, 200, 5000
_TOO_DEEP = f"nested deeper than the limit of {MOST_NESTING} levels", f"tiefer als {MOST_NESTING} Ebenen verschachtelt"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass
class Node:
    source: str
    line: int
    value: str | list[Node] | dict[str, Node] | None

    def error(self, cause: str, de: str | None = None) -> RefereeError:
        return self._located(RefereeError(cause, de=de))

    def _located(self, error: RefereeError) -> RefereeError:
        return error.about(f"{self.source}, line {self.line}", f"{self.source}, Zeile {self.line}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this file and line before errors raised inside."""
        try:
            yield
        except RefereeError as error:
            raise self._located(error) from None

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            raise self.error("expected one word or name", de="erwartet: ein Wort oder Name")
        if len(self.value) > MOST_NAME_LENGTH:
            raise self.error(
                f"longer than the limit of {MOST_NAME_LENGTH} characters", de=f"länger als {MOST_NAME_LENGTH} Zeichen"
            )
        return self.value.strip()

    def keyword(self, allowed: Iterable[str], what: str) -> str:
        word = self.text()
        with self.blamed():
            return keyword(word, allowed, what)

    def number(self) -> float:
        try:
            number = float(self.value) if isinstance(self.value, str) else math.nan
        except ValueError:
            number = math.nan
        if not abs(number) < 1e9:
            raise self.error("expected a number", de="erwartet: eine Zahl")
        return number

    def numbers(self, count: int) -> list[float]:
        items = self.items()
        if len(items) != count:
            raise self.error(
                f"expected {count} numbers, found {len(items)}", de=f"erwartet: {count} Zahlen, nicht {len(items)}"
            )
        return [item.number() for item in items]

    def items(self) -> list[Node]:
        """A list. "a, b" without brackets counts as one too."""
        if isinstance(self.value, dict):
            raise self.error("expected a list", de="erwartet: eine Liste")
        if isinstance(self.value, str):
            return [Node(self.source, self.line, part.strip()) for part in self.value.split(",")]
        return self.value or []

    def entries(self) -> dict[str, Node]:
        if not isinstance(self.value, dict):
            raise self.error("expected entries of the form key: value", de="erwartet: Einträge der Form Name: Wert")
        return self.value

    def fields(self, required: Iterable[str], optional: Iterable[str] = ()) -> dict[str, Node]:
        """Entries under their proper keys. Empty ones count as left out."""
        required, found = list(required), {}
        for typed, node in self.entries().items():
            with node.blamed():
                key = keyword(typed, [*required, *optional], "key")
            if key in found:
                raise node.error(f"{key!r} is given twice", de=f"{key!r} steht doppelt")
            if node.value is not None:
                found[key] = node
        if missing := [key for key in required if key not in found]:
            raise self.error(f"{missing[0]!r} is missing", de=f"{missing[0]!r} fehlt")
        return found

    def require_format(self, name: str, newest: int) -> None:
        """Check a stored file's `format` and `version` before anything else in it."""
        entries = {key.lower(): node for key, node in self.entries().items()}
        if "format" not in entries or "version" not in entries or entries["format"].text().lower() != name:
            raise self.error(f"not a {name} file", de=f"keine Datei der Art {name}")
        if entries["version"].number() not in range(1, newest + 1):
            with entries["version"].blamed():
                raise NewerFormat.of(entries["version"].text())


def load(path: Path) -> Node:
    return parse(read_bytes(path, MOST_BYTES), str(path))


def parse(content: bytes, source: str) -> Node:
    try:
        events = yaml.parse(_decoded(content), _LOADER)
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                root = _Builder(source, events).node(event, 0)
                if any(isinstance(rest, yaml.CollectionStartEvent) for rest in events):
                    raise RefereeError(
                        f"{source}: holds several YAML documents; remove the '---' between them",
                        de=f"{source}: enthält mehrere YAML-Dokumente; entferne das '---' dazwischen",
                    )
                return root
    except yaml.MarkedYAMLError as error:
        if "\u00a0" in (text := _decoded(content)):  # a pasted no-break space looks like the space that YAML needs
            return parse(text.replace("\u00a0", " ").encode(), source)
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        invalid = f"not valid YAML ({error.problem})", "kein gültiges YAML; prüfe Klammern, Doppelpunkte und Einzug"
        raise Node(source, line, None).error(*(_TOO_DEEP if "nesting" in str(error.problem) else invalid)) from None
    except (yaml.YAMLError, UnicodeError):
        raise RefereeError(f"{source}: not a text file", de=f"{source}: keine Textdatei") from None
    raise RefereeError(f"{source}: the file is empty", de=f"{source}: die Datei ist leer")


def dump(content: dict[str, object]) -> bytes:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return str(yaml.dump(content, Dumper=dumper, allow_unicode=True, sort_keys=False, default_flow_style=None)).encode()


def _decoded(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252")  # what older Windows editors save


class _Builder:
    """Builds from the parser's events, so that limits apply before a hostile file is read whole."""

    def __init__(self, source: str, events: Iterator[yaml.Event]) -> None:
        self._source, self._events = source, events
        self._anchors: dict[str | None, Node] = {}

    def node(self, event: yaml.Event, depth: int) -> Node:
        node = Node(self._source, event.start_mark.line + 1 if event.start_mark else 1, None)
        if depth > MOST_NESTING:
            raise node.error(*_TOO_DEEP)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise node.error(f"*{event.anchor} refers to nothing", de=f"*{event.anchor} verweist auf nichts")
            return self._anchors[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            node.value = None if not event.style and event.value in ("", "~", "null") else event.value
        else:
            children = self._children(node, depth)
            node.value = children if isinstance(event, yaml.SequenceStartEvent) else _paired(children)
        self._anchors[getattr(event, "anchor", None)] = node
        return node

    def _children(self, parent: Node, depth: int) -> list[Node]:
        children: list[Node] = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            if len(children) == MOST_ENTRIES:
                raise parent.error(
                    f"more than the limit of {MOST_ENTRIES} entries", de=f"mehr als {MOST_ENTRIES} Einträge"
                )
            children.append(self.node(event, depth + 1))
        return children


def _paired(children: list[Node]) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if key.text() in entries:
            raise key.error(f"{key.text()!r} is given twice", de=f"{key.text()!r} steht doppelt")
        entries[key.text()] = value
    return entries
