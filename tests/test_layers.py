"""Imports run one way."""

import ast
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "errors",
    "language",
    "arrays",
    "assets",
    "diagnostics",
    "process",
    "rules",
    "imaging",
    "vision",
    "files",
    "box",
    "table",
    "kit",
    "show",
    "checking",
    "reports",
    "sources",
    "sound",
    "tracking",
    "judging",
    "calibrate",
    "play",
    "window",
    "web",
    "cli",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_each_layer_imports_only_those_below_it():
    for path in (ROOT / "referee").rglob("*.py"):
        layer = path.relative_to(ROOT / "referee").parts[0].removesuffix(".py")
        assert layer in (*LAYERS, "__init__", "__main__"), f"{path} has no place among the layers"
        for top, *rest in imports(path) if layer in LAYERS else ():
            assert top != "scripts", path
            assert layer != "rules" or top in {"referee", *sys.stdlib_module_names}, path
            if top == "referee" and rest[0] != "__version__":
                assert LAYERS.index(rest[0]) <= LAYERS.index(layer), (path, rest)


@pytest.mark.parametrize(
    ("folders", "modules"),
    [
        (["sources", "tracking"], ["rules.game", "rules.round", "rules.moves", "rules.players"]),
        (["show", "window", "web", "cli"], ["rules.game", "rules.round", "judging.umpire", "tracking.tracker"]),
        (["vision", "imaging"], [f"rules.{path.stem}" for path in (ROOT / "referee" / "rules").glob("*.py")]),
    ],
    ids=["tracking knows no game", "front ends run no game of their own", "vision knows no rules"],
)
def test_what_stays_out_of_a_layer(folders, modules):
    for path in (path for folder in folders for path in (ROOT / "referee" / folder).rglob("*.py")):
        assert not {".".join(parts[1:3]) for parts in imports(path)} & set(modules), path
