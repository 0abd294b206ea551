"""The shipped models are the ones that their cards describe, and a training run trusts only its own whole shards."""

import hashlib

import pytest
import yaml

from referee.assets import shipped
from scripts.training import shards


@pytest.mark.parametrize("model", sorted(shipped("models").glob("*.onnx")), ids=lambda path: path.stem)
def test_each_model_has_its_card(model):
    card = yaml.safe_load(model.with_suffix(".yaml").read_text())
    assert card["sha256"] == hashlib.sha256(model.read_bytes()).hexdigest()
    assert card["validation"]


@pytest.fixture
def work(tmp_path):
    (tmp_path / "stock" / "clip_art").mkdir(parents=True)
    return tmp_path


def test_a_new_seed_renders_anew_and_validation_is_kept_apart(work):
    source = shards.Source("numbers", lambda rng, stock: {"model": [rng.random()]}, shards=2)
    for seed in (0, 1):
        for shard in range(source.shards):
            source.prepare(work, seed, shard)
    loaded = [source.load(work, seed, "model", is_validation) for seed in (0, 1) for is_validation in (True, False)]
    assert len({number for (number,) in loaded}) == 4


def test_a_shard_that_was_cut_off_is_not_taken_for_done(work, monkeypatch):
    source = shards.Source("numbers", lambda rng, stock: {"model": [1]}, shards=1)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", lambda _: (_ for _ in ()).throw(KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            source.prepare(work, 0, 0)
    assert not source.path(work, 0, 0).exists()
