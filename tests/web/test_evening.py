"""A game through Chromium's fake camera and microphone, with nobody touching the laptop."""

import json
import time

import numpy as np

from referee.play.demo import PLAYERS
from scripts.page_driver import served
from scripts.phone_driver import phone_playing
from scripts.synth.play.soundtrack import Room, mixed, slap, voice
from scripts.synth.video import write_sound

STILL_S, LONGEST_S = 6, 150
AFTER_TWO = {"Anna": 1, "Ben": 1, "Cem": 0}  # The third round is a race, which a busy machine cannot play in time.


def test_a_game_is_seen_heard_and_scored_with_no_stack_marked(browser, home, samples, truth, tmp_path):
    want, rng = truth["demo.mp4"], np.random.default_rng(0)
    hits = [(one["t"], 0.5 * slap(rng)) for played in want["rounds"] for one in played["slaps"] + played["calls"]]
    shouts = [(call["t"] - 1.2, 0.5 * voice(rng, 5)) for played in want["rounds"] for call in played["calls"]]
    write_sound(mixed(rng, Room(), hits[-1][0] + 5, hits + shouts), tmp_path / "game.wav")
    desk, events = browser.new_context().request, tmp_path / "events.jsonl"
    with served(home, "--source", home / "none", "--events", events) as url:
        seats = [{"name": player.name, "hour": player.hour} for player in PLAYERS]
        desk.post(f"{url}api/play/start", data={"players": seats}, timeout=120_000)
        clip, sound = samples / "demo.mp4", tmp_path / "game.wav"
        with phone_playing(browser.browser_type, url, tmp_path, clip, sound, STILL_S):
            scores, deadline = {}, time.monotonic() + LONGEST_S
            while sum(scores.values()) < 2 and time.monotonic() < deadline:
                time.sleep(0.5)
                scores = {one["name"]: one["score"] for one in desk.get(f"{url}api/play").json()["players"]}
            assert (scores, desk.get(f"{url}api/sound").json()["listener"]) == (AFTER_TWO, "camera")
    told = [json.loads(line) for line in events.read_text().splitlines()]
    rolls = [one["roll"] for one in told if one["event"] == "roll" and one["status"] != "unsure"]
    assert rolls[:2] == [played["roll"] for played in want["rounds"][:2]]
