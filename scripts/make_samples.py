"""Render the kit, teach its box, and write the sample photos, clip and profile: python -m scripts.make_samples"""

from __future__ import annotations

import json
import shutil
import tempfile
from dataclasses import asdict, replace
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
from referee.rules.trail import solve
from referee.show.overlay import draw_ruling
from referee.show.wording import Wording
from scripts.synth.edition import Edition
from scripts.synth.film import Film
from scripts.synth.kit import kit_edition
from scripts.synth.play.evening import Evening
from scripts.synth.play.footage import Footage
from scripts.synth.play.home import filmed
from scripts.synth.scenes import Conditions, Scene, Table, game_scene, lay_table, write_lesson
from scripts.synth.stage import Stage
from scripts.synth.video import write_video

SAMPLES, KIT_BOX = Path("sample_images"), Path("calibration/kit")
_STORIES = [{"wrong slap", "Anna", "Ben wins"}, {"vanished", "Anna wins"}, {"piled", "Anna", "Cem wins"}]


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


def _calm_table(edition: Edition) -> tuple[Table, tuple[Stage, Film]]:
    """A full ring on a light table of a quiet colour, on which the thief can vanish."""
    for seed in count():
        rng = np.random.default_rng(seed)
        table = lay_table(rng, edition)
        if len(table.places) == 27 and any(solve(table.ring(), table.throw(rng)[0]).thief is None for _ in range(20)):
            room = table.stage(rng, Conditions((1280, 720), (12, 16), (0, 0.05), plain_table=True))
            colour = room[0].picture.mean((0, 1))
            if colour.mean() > 130 and np.ptp(colour) < 70:
                break
    return table, room


def _is_easy_to_follow(footage: Footage[Evening]) -> bool:
    """Bare hands, and slaps that are well inside the picture."""
    rounds, skins = footage.play.rounds, (limb.person.skin for limb in footage.play.limbs)
    slapped = np.array([played.places_mm[slap.index] for played in rounds for slap in played.slaps])
    return (
        [played.verdict.status for played in rounds] == ["thief", "vanished", "thief"]
        and all(blue < green < red < 1.6 * green for blue, green, red in skins)
        and np.abs(footage.in_picture(slapped, 0)[:, 1] - 360).max() < 240
    )


def _clip(edition: Edition) -> dict[str, object]:
    (table, room), rng = _calm_table(edition), np.random.default_rng(0)
    tables = (replace(table, places=list(table.places), stack=list(table.stack)) for _ in count())
    footage = next(filter(_is_easy_to_follow, (filmed(rng, one, room, PLAYERS, 30, _STORIES, True) for one in tables)))
    evening = footage.play
    write_video(footage.frames(rng), SAMPLES / "demo.mp4")
    rounds = [
        {
            "begins": round(played.begins, 2),
            "settled": round(played.settled, 2),
            "roll": asdict(played.roll),
            "slaps": [asdict(slap) for slap in played.slaps],
            "calls": [asdict(call) for call in played.calls],
        }
        for played in evening.rounds
    ]
    stack = footage.in_picture(evening.first_stack.xy[None], 0, table.stack_mm)[0].round().astype(int).tolist()
    return {"demo.mp4": {"rounds": rounds, "scores": evening.scores, "stack": stack}}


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
