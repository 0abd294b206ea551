"""Render training scenes and train the models: python -m scripts.train

Scenes and checkpoints are kept in --work, so a stopped run goes on where it was.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from scripts.training.acceptance import ACCEPTANCE
from scripts.training.die import DIE
from scripts.training.difference import DIFFERENCE
from scripts.training.duel import DUEL
from scripts.training.flatness import FLATNESS
from scripts.training.hands import HANDS
from scripts.training.house import HOUSE
from scripts.training.ranker import RANKER
from scripts.training.symbol import SYMBOL
from scripts.training.tasks import CLOSE_UP, FINDER

# In this order: the samples of a later model are made with the earlier ones.
RECIPES = {
    "close_up": CLOSE_UP,
    "finder": FINDER,
    "house": HOUSE,
    "die": DIE,
    "ranker": RANKER,
    "difference": DIFFERENCE,
    "duel": DUEL,
    "symbol": SYMBOL,
    "acceptance": ACCEPTANCE,
    "hands": HANDS,
    "flatness": FLATNESS,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=list(RECIPES), default=list(RECIPES))
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for recipe in (recipe for name, recipe in RECIPES.items() if name in args.models):
        for shard in range(recipe.source.shards):
            recipe.source.prepare(args.work, args.seed, shard)
        recipe.train(args.work, args.seed, Path(__file__).parents[1] / "models")


if __name__ == "__main__":
    main()
