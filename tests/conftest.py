import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")  # as the command line does

import json

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from referee import load_box
from referee.assets import shipped
from referee.cli import main
from scripts.synth.kit import kit_edition
from scripts.synth.scenes import write_lesson

settings.register_profile(
    "quick", derandomize=True, max_examples=120, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=10_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    return tmp_path / "home"


@pytest.fixture(scope="session")
def samples():
    return shipped("sample_images")


@pytest.fixture(scope="session")
def truth(samples):
    return json.loads((samples / "truth.json").read_text())


@pytest.fixture(scope="session")
def kit_box():
    return load_box(shipped("calibration/kit"))


@pytest.fixture(scope="session")
def kit():
    return kit_edition()


@pytest.fixture(scope="session")
def lesson(kit, tmp_path_factory):
    """The labels file of fresh photos of the kit."""
    return write_lesson(np.random.default_rng(11), kit, tmp_path_factory.mktemp("lesson"))


@pytest.fixture
def referee(capsys):
    """Runs the command line; gives exit status, output and errors."""

    def run(*words):
        status = main([str(word) for word in words])
        captured = capsys.readouterr()
        return status, captured.out, captured.err

    return run
