"""Rebuild the bundled models from the public hand sets.

Usage: python scripts/fit_bundled.py DATA_FOLDER [--libraries DIR] [--game big_bet|fixed_limit|tournament]

The tournament model starts from the big-bet one, so it is fitted last.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))

from public_sets import BIG_BET_SETS, add_arguments, fit_across, fit_tournaments, open_set, tournament_folders

from tellwise.features.history import Game
from tellwise.models.model import Model, bundled_path

SETS = {Game.BIG_BET: BIG_BET_SETS, Game.FIXED_LIMIT: ("irc",)}
HANDS_FROM_EACH = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--game", choices=[*(game.name.lower() for game in Game), "tournament"])
    arguments = parser.parse_args()
    for game, names in SETS.items():
        if arguments.game in (None, game.name.lower()):
            policy = fit_across([open_set(name, arguments) for name in names], game, most=HANDS_FROM_EACH)
            Model({game: policy}).save(bundled_path(game))
            print(f"Wrote {bundled_path(game)}")
    if arguments.game in (None, "tournament"):
        path = bundled_path(Game.BIG_BET, tournament=True)
        Model({Game.BIG_BET: fit_tournaments(tournament_folders(arguments).values())}).save(path)
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
