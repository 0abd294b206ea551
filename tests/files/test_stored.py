"""What users have stored keeps opening: after an upgrade, a kill, or a hostile file."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee import load_box
from referee.assets import shipped
from referee.box.draft_store import load_draft
from referee.calibrate.profile import load_profile
from referee.play.store import roster
from referee.play.store.log import load_game
from referee.web.shelf import Shelf

STORED = Path(__file__).parents[1] / "stored" / "version_1"


def test_version_1_opens_whole():
    box, profile, saved = load_box(STORED / "box"), load_profile(STORED / "table.yaml"), load_game(STORED / "game")
    assert [piece.label.kind for piece in box.pieces] == ["thief", "switch", "subway", "die", "die", "die", "house"]
    assert len(box.knowledge.prints.exemplars) == 2
    assert [(player.name, player.hour) for player in profile.players] == [("Anna", 6), ("Ben", 10), ("Cem", 2)]
    assert (saved.game.scores, len(saved.game.rounds), saved.game.settings.players[1].hour) == (
        {"Anna": 2, "Jörg": 1},
        4,
        12,
    )
    assert load_draft(STORED / "draft").box()[0].labels == box.labels
    assert list(Shelf(STORED).names.values()) == ["Omas Spiel"]


def test_a_version_2_box_and_draft_open_whole():
    folder = STORED.with_name("version_2")
    assert [piece.added for piece in load_box(folder / "box").pieces] == [None, "2026-12-25T12:00:00+00:00"]
    assert [item.told for item in load_draft(folder / "draft").items] == [["cap", "gem-red"]]


def test_a_version_3_game_and_its_roster_open_whole(home):
    folder = STORED.with_name("version_3")
    game = load_game(folder / "game").game
    assert (game.scores, game.hands, game.settings.stack) == ({"Änne": 1, "Ben": 2, "Cem": 1}, {"green": "ccw"}, 17)
    assert [claim.player for _, claim in game.questions] == ["Änne"]
    home.mkdir()
    shutil.copy(folder / "roster.json", home)
    assert {one.id: one.name for one in roster.members()} == {one.id: one.name for one in game.settings.players}
    assert (roster.current("Anna").stars, roster.member("Ben").second_try) == (3, True)


# The process dies at its n-th sync, after cutting short what it was writing.
KILLED = """
import os, sys
from pathlib import Path
from dataclasses import replace
from referee.box import draft_store, store
from referee.calibrate import profile
from referee.play.store import log
from referee.rules.moves import Adjust
from referee.web.shelf import Shelf
folder, left = Path(sys.argv[1]), int(sys.argv[2])
game = log.GameLog.resume(folder / "game")[0]
def sync(descriptor):
    global left
    left -= 1
    if not left:
        os.ftruncate(descriptor, os.fstat(descriptor).st_size - 5)
        os._exit(9)
os.fsync = sync
game.append([Adjust("Anna", 1)])
profile.save_profile(replace(profile.load_profile(folder / "table.yaml"), players=()), folder / "table.yaml")
draft_store.save_draft(draft_store.Draft(), folder / "draft")
Shelf(folder).add("new")
store.save_box(store.Box(store.load_box(folder / "box").pieces[:1]), folder / "box")
"""


@pytest.mark.parametrize("sync", range(1, 7))
def test_a_kill_in_the_middle_of_any_write_leaves_what_was_stored(tmp_path, sync):
    folder = shutil.copytree(STORED, tmp_path / "stored")
    assert subprocess.run([sys.executable, "-c", KILLED, folder, str(sync)], check=False).returncode == 9
    assert load_game(folder / "game").game.scores["Anna"] == 2 + (sync > 1)
    assert len(load_profile(folder / "table.yaml").players) == 3 * (sync <= 2)
    assert len(load_draft(folder / "draft").items) == 7 * (sync <= 3)
    assert len(Shelf(folder).names) == 1 + (sync > 4)
    assert len(load_box(folder / "box").knowledge.tiles.exemplars) == 3


CAPPED = """
import resource, sys
from referee.cli import main
import referee.cli.learn, referee.cli.check
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
sys.exit(main(sys.argv[1:]))
"""
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(60))
CROWD = (
    "photos:\n- &p {image: a.jpg, pieces: [&x {kind: subway, gems: a, at: [1, 1]}"
    + ", *x" * 999
    + "]}\n"
    + "- *p\n" * 400
)


@pytest.mark.skipif(sys.platform != "linux", reason="caps on memory are reliable only on Linux")
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[" * 1_000_000, "nested deeper"),
        (BOMB, "unknown key"),
        (CROWD, "limit of 2000 pieces"),
        ("x" * 5_000_000, "limit of 4 MB"),
        (None, "limit of 200 MB"),
    ],
    ids=["deep", "bomb", "crowd", "long", "huge photo"],
)
def test_limits_are_kept_under_a_cap_on_memory_and_time(tmp_path, content, cause):
    with (tmp_path / "file").open("w") as file:
        file.write(content) if content else file.truncate(3_000_000_000)
    words = ["learn", tmp_path / "file", "--box", tmp_path / "box"] if content else ["check", tmp_path / "file"]
    done = subprocess.run([sys.executable, "-c", CAPPED, *words], capture_output=True, text=True, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert cause in done.stderr


def test_a_pasted_no_break_space_counts_as_a_space(tmp_path):
    example = shipped("calibration/example_table.yaml")
    (tmp_path / "table.yaml").write_text(example.read_text("utf-8").replace("format: ", "format:\u00a0"), "utf-8")
    assert load_profile(tmp_path / "table.yaml").players == load_profile(example).players
