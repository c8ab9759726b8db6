"""Rebuild what the bots come with: an ordinary pool's frequencies, and the trees of the tree bot.

    tellwise --library big-bet import DATA/ipoker-2022.tar.xz
    tellwise --library limit import DATA/irc/holdem.199807.tgz
    python scripts/build_bots.py big-bet limit

Run it after the bundled model or the layout of a pool has changed. A pool is sums over everyone: no name
and no hand is in it.
"""

import argparse

import numpy as np
from safetensors.numpy import save_file

from tellwise.features.habits import POOL, POOL_CORRECTION
from tellwise.features.history import Game, History
from tellwise.library.library import Library, batches_of
from tellwise.play.model_bots import pool_path
from tellwise.play.tree_bot import learn_trees, tree_path


def save_pool(library: Library, game: Game) -> None:
    history = History()
    for batch in batches_of(library):
        history.learn(batch)
    pools = [history.pools[row] for key, row in history.pool_rows.items() if key.game == game]
    largest = max(pools, key=lambda pool: pool["spots"].sum())
    # Without its count of newcomers, a pool expects a stranger to be like everyone else.
    names = [name for name in POOL.names if name not in ("newcomers", *POOL_CORRECTION)]
    save_file({name: np.ascontiguousarray(largest[name]) for name in names}, pool_path(game))
    pool_path(game).chmod(0o644)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("big_bet", type=Library)
    parser.add_argument("limit", type=Library)
    parser.add_argument("--decisions", type=int, default=8000, help="to learn each game's trees from")
    given = parser.parse_args()
    games = (Game.BIG_BET, "nolimit", given.big_bet), (Game.FIXED_LIMIT, "limit", given.limit)
    for game, name, library in games:
        save_pool(library, game)
        for action, tree in learn_trees(name, decisions=given.decisions).items():
            tree_path(game, action).write_text(tree.to_json(), encoding="utf-8")
            print(f"{name}, {action}: {len(tree.rules())} leaves")
