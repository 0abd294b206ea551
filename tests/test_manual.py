"""The manual's commands, examples and links work.

- Every `referee` command in a code block is run on sample files. One that needs a camera gets a short clip instead.
- A `referee` command within a sentence is only parsed, since it merely names a command or an option.
- Scripts that train, measure, render or download take minutes or hours, so only their arguments are parsed.
- Of `pip` and `pytest` commands, only the extras and paths that they name are checked.
- tests/live/test_events.py runs the lamp example and the event stream, and .ci/run runs the start script.
"""

import argparse
import importlib.util
import itertools
import json
import re
import shlex
import shutil
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest

import referee as package
from referee.box.labels import load_labels
from referee.box.store import save_box
from referee.cli.arguments import COMMANDS, parse_arguments
from referee.play.demo import demo_setup
from referee.play.loop import Loop
from referee.play.reporting import round_file
from referee.play.reporting.recorder import RoundRecorder
from referee.play.session import Session
from referee.sources.video import VideoFile
from scripts.synth.video import write_sound

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text("utf-8")
    for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "models" / "README.md", *ROOT.glob("docs/*.md"))
}
REFERENCE = PAGES[ROOT / "docs" / "reference.md"]
PROGRAMS = ("referee", "python", "pip", "curl")
PIXEL = (640, 360)  # the one that the examples slap and expect


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def prose(text):
    return re.sub(r"```.*?```", "", text, flags=re.DOTALL)


def command(line):
    """Without settings of the environment. The start script is `referee`, unless it runs the tests."""
    line = re.sub(r"^([A-Z_]+=\S+ )+", "", line).replace("sh scripts/start --tests", "python -m pytest")
    return re.sub(r"^sh scripts/start\b", "referee", line)


def words(line):
    return shlex.split(line, comments=True)


SHOWN = {
    path.relative_to(ROOT).as_posix(): [command(line) for block in blocks(text, "sh") for line in block.splitlines()]
    for path, text in sorted(PAGES.items())
}
MENTIONED = [command(span) for text in PAGES.values() for span in re.findall(r"`([^`]+)`", prose(text))]
EVERY = sorted({line for line in itertools.chain(MENTIONED, *SHOWN.values()) if line.startswith(PROGRAMS)})


def starting(*start):
    return [line for line in EVERY if tuple(line.split()[: len(start)]) == start]


@pytest.fixture(scope="module")
def files(tmp_path_factory, samples, truth, kit_box):
    """The files that the examples name. The photo lacks one tile, and has its thief at `PIXEL`."""
    folder, scene = tmp_path_factory.mktemp("manual"), truth["thief.jpg"]
    shutil.copytree(samples, folder / "sample_images")
    for name in ("DIR", "ourbox"):
        save_box(kit_box, folder / name)

    photo, labels = cv2.imread(str(samples / "thief.jpg")), scene["ring"].split()
    taken = len(labels) - 1 - labels[::-1].index("thief:red:cap")
    gap = cv2.circle(np.zeros(photo.shape[:2], np.uint8), scene["centres"][taken], 62, 1, cv2.FILLED)
    shift = np.subtract(PIXEL, scene["centres"][scene["thief"]])
    size = np.add(photo.shape[1::-1], shift).tolist()
    photo = cv2.inpaint(photo, gap, 3, cv2.INPAINT_TELEA)
    moved = cv2.warpAffine(photo, np.c_[np.eye(2), shift], size, borderMode=cv2.BORDER_REPLICATE)
    cv2.imwrite(str(folder / "photo.jpg"), moved)

    thief = {"kind": "thief", "gems": ["red"], "features": ["cap"], "at": PIXEL}
    for name in ("labels.yaml", "more.yaml"):
        (folder / name).write_text(json.dumps({"photos": [{"image": "photo.jpg", "pieces": [thief]}]}))

    until, keeper = truth["demo.mp4"]["rounds"][0]["settled"] + 1, RoundRecorder()
    clip = cv2.VideoWriter(str(folder / "game.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 30, (1280, 720))
    with closing(VideoFile(samples / "demo.mp4")) as demo, closing(Loop(Session(demo_setup("en")), [keeper])) as loop:
        for frame in loop.run(demo, itertools.takewhile(lambda frame: frame.t < until, demo)):
            clip.write(frame.picture)
        (folder / "round.refround").write_bytes(round_file.dump(keeper.packed(1)))
    clip.release()
    write_sound(np.zeros(48_000), folder / "game.wav")
    return folder


@pytest.mark.parametrize("page", [page for page, lines in SHOWN.items() if set(lines) & set(starting("referee"))])
def test_the_commands_of_a_page_run_one_after_another(page, files, referee, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    out = ""
    for line in (line for line in SHOWN[page] if line.startswith("referee")):
        given = [out.split()[0] if word == "KEY" else word for word in words(line)[1:]]
        if given[0] in ("watch", "calibrate") and "--source" not in given:
            given += ["--source", "game.mp4", "--headless"]
        status, out, errors = referee(*given)
        assert status == 0, (line, out, errors)
        written = [path for flag, path in itertools.pairwise(given) if flag in ("--out", "--events")]
        assert all(Path(path).stat().st_size for path in written), line


def test_every_line_of_a_shell_block_is_of_a_kind_that_is_checked():
    assert {words(line)[0] for lines in SHOWN.values() for line in lines} <= set(PROGRAMS)


@pytest.mark.parametrize("line", [line for line in starting("referee") if "--help" not in line])
def test_a_command_has_the_options_that_the_manual_gives_it(line):
    given = words(line)[1:]
    given += ["FILE"] if given == ["learn"] or given[-1:] == ["--events"] else []
    assert parse_arguments(given).command in COMMANDS


def test_the_reference_names_every_command():
    assert [name for name in COMMANDS if f"`{name}`" not in REFERENCE] == []


@pytest.mark.parametrize("line", [line for line in starting("python", "-m") if "pytest" not in line])
def test_a_script_exists_and_takes_its_arguments(line, monkeypatch):
    _, _, name, *given = words(line)
    assert importlib.util.find_spec(name)
    if not given:
        return

    class Parsed(Exception):
        pass

    def parse_and_stop(parser, parse=argparse.ArgumentParser.parse_args):
        raise Parsed(parse(parser))

    script = importlib.import_module(f"{name}.__main__" if name == "scripts.benchmark" else name)
    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", parse_and_stop)
    monkeypatch.setattr(sys, "argv", [name, *given])
    with pytest.raises(Parsed) as parsed:
        script.main()
    if name == "scripts.benchmark":
        assert all(hasattr(script.Benchmark, part) for part in parsed.value.args[0].parts)


def test_pip_and_pytest_are_given_extras_and_paths_that_exist():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert set(re.findall(r"\.\[(\w+)\]", " ".join(starting("pip")))) <= set(extras)
    assert all((ROOT / path).exists() for line in starting("python", "-m", "pytest") for path in words(line)[3:])


def test_the_python_example_runs_and_the_reference_names_the_whole_api(monkeypatch):
    monkeypatch.chdir(ROOT)
    (example,) = blocks(REFERENCE, "python")
    exec(example, {})
    assert all(f"`{name}" in REFERENCE and getattr(package, name) for name in package.__all__)


def test_the_example_of_a_labels_file_is_valid(tmp_path):
    (example,) = blocks(PAGES[ROOT / "docs" / "teach.md"], "yaml")
    (tmp_path / "labels.yaml").write_text(example, "utf-8")
    assert sum(len(photo.clicks) for photo in load_labels(tmp_path / "labels.yaml")) == example.count("kind:")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(PAGES[path]), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_files_and_headings_that_exist():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(text)):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(target), (page.name, file, anchor)


def test_the_design_names_code_that_exists():
    paths = re.findall(r"`([\w./-]*/[\w.-]*)`", prose(PAGES[ROOT / "docs" / "design.md"]))
    assert [path for path in paths if not ((ROOT / path).exists() or (ROOT / "referee" / path).exists())] == []
