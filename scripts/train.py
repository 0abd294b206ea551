"""Render training scenes and train the models: python -m scripts.train

Scenes and checkpoints are kept in --work, so a stopped run goes on where it was.
"""

from __future__ import annotations

import argparse
import os
import subprocess
from dataclasses import replace
from pathlib import Path

from scripts.training.contact import CONTACT
from scripts.training.die import DIE
from scripts.training.hands import HANDS
from scripts.training.house import HOUSE
from scripts.training.motifs import MOTIFS
from scripts.training.ranker import RANKER
from scripts.training.shards import ROOT
from scripts.training.symbol import SYMBOL
from scripts.training.tasks import CLOSE_UP, FINDER
from scripts.training.verifier import VERIFIER

# In this order: the samples of a later model are made with the earlier ones.
RECIPES = {
    "close_up": CLOSE_UP,
    "finder": FINDER,
    "house": HOUSE,
    "die": DIE,
    "ranker": RANKER,
    "motifs": MOTIFS,
    "verifier": VERIFIER,
    "symbol": SYMBOL,
    "hands": HANDS,
    "contact": CONTACT,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=list(RECIPES), default=list(RECIPES))
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shards", type=int, help="instead of each recipe's own number")
    parser.add_argument("--steps", type=int, help="likewise")
    parser.add_argument("--processes", type=int, default=os.cpu_count(), help="that render")
    parser.add_argument("--out", type=Path, default=ROOT / "models")
    parser.add_argument("--commit", help="for the cards, where this is no git clone")
    args = parser.parse_args()
    commit = args.commit or subprocess.check_output(["git", "describe", "--always", "--dirty"], cwd=ROOT, text=True)
    for recipe in (recipe for name, recipe in RECIPES.items() if name in args.models):
        source = replace(recipe.source, shards=args.shards or recipe.source.shards)
        source.prepare_all(args.work, args.seed, args.processes)
        replace(recipe, source=source, steps=args.steps or recipe.steps).train(
            args.work, args.seed, args.out, commit.strip()
        )


if __name__ == "__main__":
    main()
