"""Rebuild the habits that stand for strong players: python scripts/build_strong_players.py LIBRARY

The library holds the Pluribus hands. The first 70% are used, so that the rest can score the advice. The
result is sums over the whole table and over the bot: no name and no hand is in it. Run this after the
layout of habits or pools has changed.
"""

import argparse

import numpy as np
from safetensors.numpy import save_file

from tellwise.analysis.strategy.strong_players import PATH
from tellwise.features.habits import HABITS, PLAYER_CORRECTION, POOL, POOL_CORRECTION
from tellwise.features.history import Game, History, PoolKey
from tellwise.game.batch import NO_TIME
from tellwise.library.library import Library, load_batch

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Library)
    library = parser.parse_args().library
    bot = library.player("Pluribus")
    history = History()
    history.learn(load_batch(library, stop=int(0.7 * len(library))))
    habits = history.players[[history.player_rows[bot, Game.BIG_BET]]]
    habits["last_time"], habits["last_net"], habits["recent_net"] = NO_TIME, 0, 0
    pool = history.pools[[history.pool_rows[PoolKey(bot.site, Game.BIG_BET)]]]
    sums = {f"habits.{name}": habits[name] for name in HABITS.names if name not in PLAYER_CORRECTION}
    sums |= {f"pool.{name}": pool[name] for name in POOL.names if name not in ("newcomers", *POOL_CORRECTION)}
    save_file({key: np.ascontiguousarray(each) for key, each in sums.items()}, PATH)
    PATH.chmod(0o644)
