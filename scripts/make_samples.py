"""Render the kit, teach its box, and write the sample photos, clip and profile: python -m scripts.make_samples"""

from __future__ import annotations

import json
import shutil
import tempfile
from dataclasses import asdict
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from referee.box.store import SHEET
from referee.box.teach import learn
from referee.checking import check
from referee.cli import main as referee
from referee.files.photos import jpeg
from referee.play.demo import PLAYERS
from referee.show.overlay import draw_ruling
from referee.show.wording import Wording
from scripts.synth.edition import Edition
from scripts.synth.footage import Footage, bring_stack_into_view, write_video
from scripts.synth.games import Script
from scripts.synth.kit import kit_edition
from scripts.synth.scenes import Conditions, Scene, game_scene, lay_table, write_lesson

SAMPLES, KIT_BOX = Path("sample_images"), Path("calibration/kit")


def _suits(name: str, scene: Scene) -> bool:
    actions = {step.action for step in scene.verdict.steps}
    if name == "thief":
        return {"switch", "board", "caught"} <= actions and len(scene.verdict.steps) < 14
    return scene.verdict.status == name


def _photos(edition: Edition) -> dict[str, object]:
    truths: dict[str, object] = {}
    for name, tier, first in (("thief", "plain", 0), ("vanished", "phone", 100), ("unsure", "blocked", 200)):
        scenes = (game_scene(np.random.default_rng(seed), edition, tier) for seed in count(first))
        scene = next(scene for scene in scenes if _suits(name, scene))
        (SAMPLES / f"{name}.jpg").write_bytes(
            cv2.imencode(".jpg", scene.picture, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()
        )
        truths[f"{name}.jpg"] = {
            "ring": str(scene.ring),
            "roll": asdict(scene.roll),
            "status": scene.verdict.status,
            "thief": scene.verdict.thief,
            "centres": scene.centres_px.round().astype(int).tolist(),
        }
    return truths


def _clip(edition: Edition) -> dict[str, object]:
    for seed in count():
        rng = np.random.default_rng(seed)
        table = lay_table(rng, edition)
        bare, film = table.stage(rng, Conditions((1280, 720), (12, 16), (0, 0.05), plain_table=True))
        bring_stack_into_view(rng, table, bare.camera)
        script = Script(rng, table, PLAYERS, ["wrong first", "vanished", "piled"])
        statuses = [played.verdict.status for played in script.rounds]
        if len(table.places) == 27 and statuses == ["thief", "vanished", "thief"]:
            break
    footage = Footage(script, bare, film, 30)
    write_video(footage.frames(rng), SAMPLES / "demo.mp4")
    rounds = [
        {
            "begins": round(played.begins, 2),
            "settled": round(played.settled, 2),
            "roll": asdict(played.roll),
            "slaps": [asdict(slap) for slap in played.slaps],
            "calls": [asdict(call) for call in played.calls],
        }
        for played in script.rounds
    ]
    stack = footage.centres_px(0)[-1].round().astype(int).tolist()
    return {"demo.mp4": {"rounds": rounds, "scores": script.scores, "stack": stack}}


def main() -> None:
    edition = kit_edition()
    shutil.rmtree(KIT_BOX, ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        box = learn(write_lesson(np.random.default_rng(3), edition, Path(folder), upright_dice=True), KIT_BOX).box
    (KIT_BOX / SHEET).unlink()
    (SAMPLES / "truth.json").write_text(json.dumps(_photos(edition) | _clip(edition)) + "\n")
    checked = check(SAMPLES / "thief.jpg", box)
    overlay = draw_ruling(checked.photo.pixels, checked.ruling, box, Wording("en"))
    Path("docs/verdict.jpg").write_bytes(jpeg(cv2.resize(overlay, (1280, 720), interpolation=cv2.INTER_AREA), 82))
    referee(
        [
            "calibrate",
            "--source",
            str(SAMPLES / "thief.jpg"),
            "--table",
            "calibration/example_table.yaml",
            "--players",
            "Anna@6,Ben@10,Cem@2",
            "--headless",
        ]
    )


if __name__ == "__main__":
    main()
