"""The commands and their arguments."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from referee import __version__
from referee.errors import RefereeError
from referee.rules.words import keyword


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RefereeError(f"{message} (see `{self.prog} --help`)")


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def _one_of(what: str, *allowed: str) -> dict[str, object]:
    return {"type": lambda word: keyword(word, allowed, what), "metavar": "|".join(allowed)}


def _whole_number(low: int, high: int) -> dict[str, object]:
    def parse(text: str) -> int:
        if not (text.strip().isdecimal() and len(text) < 9 and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"expected a whole number from {low} to {high}")
        return int(text)

    return {"type": parse, "metavar": "N"}


def _file(metavar: str, help: str) -> dict[str, object]:
    return {"type": _path, "metavar": metavar, "help": help}


def _switch(help: str) -> dict[str, object]:
    return {"action": "store_true", "help": help}


_ARGUMENTS: dict[str, dict[str, object]] = {
    "ring": {"help": 'such as "house:red:cw thief:red+blue:cap switch:red:blue subway:blue ?"'},
    "roll": {"help": "such as red,hand,blue,cap"},
    "labels": _file("LABELS.yaml", "which piece lies where in which photo"),
    "photos": _file("PHOTO", "photos, or folders of them") | {"nargs": "*"},
    "photo": _file("PHOTO", "the picture that was misread, or a report to replay") | {"nargs": "?"},
    "--box": _file("DIR", "a taught box or an exported one (default: the kit's)"),
    "--add": _switch("add the pieces to the box instead of replacing it"),
    "--take-back": {"nargs": "+", "metavar": "KEY", "help": 'remove these additions, or "all"'},
    "--table": _file("FILE", "a table profile"),
    "--source": {"metavar": "SOURCE", "help": "a camera's index, path or name, a video file or a stream URL"},
    "--hands": {"metavar": "red=cw,...", "help": "which way each house's hand side faces in the picture"},
    "--roll": {"metavar": "red,hand,blue,cap", "help": "the roll, if the dice were picked up"},
    "--taken": {"metavar": "thief:red:cap[@X,Y]", "help": "the tile that was already taken out of the ring"},
    "--slapped": {"metavar": "X,Y", "help": "say whether the tile at this pixel was right"},
    "--sample": _switch("rule on a shipped photo of the kit"),
    "--json": _switch("print one line of JSON for each result"),
    "--out": _file("PATH", "where to write the result"),
    "--players": {"metavar": "Anna@6,Ben@9", "help": "names with their seats as clock hours, or names alone"},
    "--call-at": {"metavar": "X,Y", "help": "where the stack lies, if the referee does not find it"},
    "--sound": _file("FILE.wav", "the table's sound, for a video file as the source"),
    "--stack": _whole_number(1, 99) | {"help": "tiles in the stack (default: 18, less those that the box lacks)"},
    "--first": {"metavar": "NAME", "help": "who throws first (default: the first one named)"},
    "--short": _whole_number(1, 18) | {"help": "a short game: the first to N tiles wins"},
    "--reveal": _one_of("reveal mode", "decided", "key", "always") | {"help": "when the answer is shown"},
    "--resume": {
        "nargs": "?",
        "const": "",
        "metavar": "GAME",
        "help": "go on with the last game, or the one in this folder",
    },
    "--headless": _switch("no window and no questions; a video file is taken as fast as possible"),
    "--events": _file("FILE.jsonl", "write every event here"),
    "--record": _file("FILE.mp4", "record the picture with its overlay"),
    "--paper": _one_of("paper", "a4", "letter") | {"help": "only this paper size (default: both)"},
    "--port": _whole_number(0, 65535) | {"help": "default: 8421, or any free port"},
    "--no-browser": _switch("do not open the page"),
    "--lan": _switch("let phones in the same network join by a QR code"),
    "--expect": {"metavar": "X,Y|vanished|unsure", "help": "the right answer: the thief's pixel, or a status"},
    "--note": {"default": "", "help": "what went wrong, in your words"},
    "--replay": _file("REPORT", "rule on a reported photo or round again, and compare"),
    "--lang": _one_of("language", "en", "de") | {"help": "default: the system's"},
}
COMMANDS = {  # module, help, arguments
    "serve": (
        "serve",
        "open the page that does everything by tapping (the default)",
        "--port --no-browser --lan --source --box --events",
    ),
    "check": ("check", "rule on photos", "photos --box --table --hands --roll --taken --slapped --sample --json --out"),
    "watch": (
        "watch",
        "referee a live game",
        "--source --box --table --hands --players --call-at --sound --first "
        "--short --stack --reveal --resume --headless --events --record",
    ),
    "learn": ("learn", "teach a box from photos and a labels file", "labels --box --add"),
    "additions": ("learn", "list or take back what was added to a box", "--box --take-back"),
    "calibrate": (
        "calibrate",
        "measure a table and grade the camera's view",
        "--source --box --table --hands --players --headless",
    ),
    "demo": ("watch", "play a short shipped clip through the referee", "--headless --record --events"),
    "kit": ("kit", "write our print-and-play edition as PDF", "--out --paper"),
    "solve": ("solve", "rule on a ring and a roll given as text", "ring roll --json"),
    "cameras": ("doctor", "list the cameras", ""),
    "doctor": ("doctor", "check the installation", ""),
    "report": (
        "report",
        "pack a misread photo into one file, or replay a reported photo or round",
        "photo --box --hands --roll --expect --note --out --replay --events",
    ),
}


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="referee", description='A camera referee for the table game "Auf heißer Spur".')
    parser.add_argument("--version", action="version", version=f"referee {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (_, summary, arguments) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        for argument in [*arguments.split(), "--lang"]:
            command.add_argument(argument, **_ARGUMENTS[argument])  # type: ignore[arg-type]
    words = list(words)
    if words[:1] == ["--lang"] and words[2:3] and words[2] in COMMANDS:
        words = [*words[2:], *words[:2]]
    if not words or (words[0].startswith("--") and words[0] not in ("--help", "--version")):
        words.insert(0, "serve")
    args, rest = parser.parse_known_args([words[0].lower(), *words[1:]])
    if args.command == "check" and not any(word.startswith("-") for word in rest):
        args.photos += map(_path, rest)  # photos may stand between options
    elif rest:
        parser.error(f"unrecognised: {' '.join(rest)}; put quotes round a value with spaces")
    return args
