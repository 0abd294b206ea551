"""Every parser gives a result or a RefereeError. HYPOTHESIS_PROFILE=long searches further."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from referee import RefereeError, Ring, Roll, load_box
from referee.box.labels import parse_labels
from referee.box.store import box_files, unpack_box, zipped
from referee.calibrate.profile import parse_profile
from referee.cli import parse_arguments
from referee.files import document
from referee.play.store.log_format import parse_log
from referee.rules.options import parse_hands, parse_point, parse_taken
from referee.rules.players import parse_players

STORED = Path(__file__).parents[1] / "stored" / "version_1"
LABELS = """photos:
- image: a.jpg
  pieces:
  - {kind: thief, gems: [red, blue], features: [cap], at: [4, 3]}
  - {kind: switch, gems: [red], to: blue, at: [6, 3]}
  - {kind: die, die: start, house: green, print: foot, at: [7, 9]}
  - {kind: house, colour: green, at: [13, 4], hand_at: [14, 4]}
"""
ODD = [
    "",
    "null",
    "[]",
    "{}",
    "-1",
    "0",
    "1e999",
    "NaN",
    "1e8",
    "true",
    "*a",
    "&a",
    '"',
    "\n",
    "²",
    "٣",
    "9" * 5000,
    "../x",
    "%",
    "\0",
    '"\\ud800"',
]
TOKENS = st.sampled_from(ODD) | st.text(max_size=4)


@st.composite
def mutated(draw, text):
    tokens = re.findall(r"[\w.]+|.", text, re.DOTALL)
    for _ in range(draw(st.integers(1, 3))):
        tokens[draw(st.integers(0, len(tokens) - 1))] = draw(TOKENS | st.sampled_from(tokens))
    return "".join(tokens)


def survives(parse, text):
    try:
        parse(text)
    except RefereeError as error:
        return bool(str(error))
    return True


BOX = box_files(load_box(STORED / "box"))
PARSERS = {
    "ring": (Ring.parse, "house:red:cw thief:red+blue:cap switch:red:blue subway:blue ?"),
    "roll": (Roll.parse, "green,foot,red,cap"),
    "hands": (lambda text: parse_hands(text, ["red", "green"]), "red=cw, green=ccw"),
    "point": (parse_point, "640,360.5"),
    "taken": (lambda text: parse_taken(text, ["red"]), "switch:red:red@3,4"),
    "players": (parse_players, "Anna@6,Ben@9:30"),
    "labels": (lambda text: parse_labels(document.parse(text.encode(), "labels"), Path()), LABELS),
    "profile": (
        lambda text: parse_profile(document.parse(text.encode(), "table")),
        (STORED / "table.yaml").read_text("utf-8"),
    ),
    "log": (
        lambda text: parse_log(text.encode(), "log").state.game.winners,
        (STORED / "game" / "log.jsonl").read_text(),
    ),
    "log_2": (
        lambda text: parse_log(text.encode(), "log").state.game.questions,
        (STORED.with_name("version_2") / "game" / "log.jsonl").read_text(),
    ),
    "box": (
        lambda text: unpack_box(zipped(BOX | {"box.yaml": text.encode()}), "box").knowledge,
        BOX["box.yaml"].decode(),
    ),
}


@pytest.mark.parametrize("name", PARSERS)
@given(data=st.data())
def test_mutated_input(name, data):
    parse, valid = PARSERS[name]
    parse(valid)
    assert survives(parse, data.draw(mutated(valid)))


@given(mutated("watch --short 3 --reveal key --lang de --box a --resume"))
@example("serve --port ²")
def test_mutated_command_lines(line):
    with suppress(SystemExit):  # --help
        assert survives(parse_arguments, line.split(" "))


@given(st.integers(0, 10**6), st.binary(min_size=1, max_size=6))
def test_damaged_archives(at, junk):
    content = zipped(BOX)
    at = -(at % 900) - 7 if at % 2 else at % len(content)
    assert survives(lambda damaged: unpack_box(damaged, "box"), content[:at] + junk + content[at + len(junk) :])
