"""The tree bot against each sparring partner: python benchmarks/arena.py [nolimit] [limit] [--scale 1]"""

import argparse

import numpy as np

from tellwise.play.arena import per_100, play_match

SEED = 1
# More hands go where results vary more.
HANDS = {
    "nolimit": {"station": 2000, "maniac": 4000, "nit": 1000, "fit-or-fold": 2000, "rules": 3000},
    "limit": {"station": 1000, "maniac": 2000, "nit": 1000, "fit-or-fold": 1000, "rules": 1000},
}


def cell(by_deal: np.ndarray) -> str:
    mean, (_, high) = per_100(by_deal)
    return f"{mean:+.0f} ±{high - mean:.0f}"


def run(game: str, scale: float, jobs: int) -> None:
    for rival, hands in HANDS[game].items():
        match = play_match(["tree", rival], game=game, hands=round(hands * scale), seed=SEED, jobs=jobs)
        print(f"{game}, {match.hands:,} hands against {rival}: {cell(match.by_deal[:, 0])}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(HANDS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of hands")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    if not set(given.games) <= set(HANDS):
        parser.error(f"the games are {' and '.join(HANDS)}")
    for name in given.games:
        run(name, given.scale, given.jobs)
