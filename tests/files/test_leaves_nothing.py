"""The referee writes to its own data folder and nowhere else."""

import os
import subprocess
import sys

import pytest

import referee

USES = {
    "command": ["-m", "referee", "check", "--sample"],
    "library": ["-c", "import referee; referee.check('sample_images/thief.jpg')"],
}


@pytest.mark.parametrize("use", USES)
def test_a_run_leaves_an_empty_home_folder_empty(tmp_path, use):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_", "REFEREE_"))}
    homes = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"), str(tmp_path))
    root = os.path.dirname(referee.__path__[0])
    subprocess.run([sys.executable, *USES[use]], env=kept | homes, cwd=root, check=True, capture_output=True)
    assert list(tmp_path.rglob("*")) == []
