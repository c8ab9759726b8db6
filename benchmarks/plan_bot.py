"""The plan bot heads-up in no-limit: against the five styles, by default and at trust 0, and adaptive.

python benchmarks/plan_bot.py [--scale 1] [--jobs N]

A hand of the plan takes seconds, and a read takes hundreds of hands. So against the styles a simple regular
plays the first hands of each sitting, which are not scored, and the plan takes over with what they showed.
"""

import argparse
import functools
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from arena import cell
from scipy.special import stdtrit

from tellwise.play.arena import play_match
from tellwise.play.bot import Decision, View
from tellwise.play.model_bots import PlanBot
from tellwise.play.styles import REGULAR

# Scored hands and the seed. More hands go where they are cheap; other seeds make the matches independent.
STYLES = {
    "station": (48, 1),
    "maniac": (52, 2),
    "nit": (110, 3),
    "fit-or-fold": (60, 4),
    "rules": (72, 5),
}
AGAINST_ADAPTIVE = (72, 6)
WATCHED = 200


class LateEntry:
    def __init__(self, trust: float | None) -> None:
        self._plan = PlanBot(trust=trust)

    def act(self, view: View) -> Decision:
        return (REGULAR if len(view.past) < WATCHED else self._plan).act(view)


def play(rival: str, scale: float) -> list[np.ndarray]:
    """Return the plan's results by deal; against a style, those at trust 0 and the differences too."""
    hands, seed = STYLES.get(rival, AGAINST_ADAPTIVE)
    hands, start = round(hands * scale), time.process_time()
    if rival in STYLES:
        default, sound = (
            play_match(
                [functools.partial(LateEntry, trust), rival],
                hands=2 * WATCHED + hands,
                sitting=WATCHED + hands,
                seed=seed,
            ).by_deal[WATCHED:, 0]
            for trust in (None, 0)
        )
        row = [default, sound, default - sound]
    else:
        row = [play_match(["plan", rival], hands=hands, seed=seed).by_deal[:, 0]]
    cells = " | ".join(map(cell, row))
    print(f"| `{rival}` | {2 * len(row[0]):,} | {cells} | {time.process_time() - start:.0f} s |", flush=True)
    return row


def mean_cell(matches: tuple[np.ndarray, ...]) -> str:
    """The mean of independent matches, with Welch's interval."""
    counts = np.array([len(each) for each in matches])
    variances = np.array([each.var(ddof=1) for each in matches]) / counts
    freedom = variances.sum() ** 2 / (variances**2 / (counts - 1)).sum()
    error = stdtrit(freedom, 0.975) * np.sqrt(variances.sum()) / len(matches)
    return f"{100 * np.mean([each.mean() for each in matches]):+.0f} ±{100 * error:.0f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of scored hands")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    print("| against | hands | plan | plan:0 | difference | CPU |\n|---|--:|--:|--:|--:|--:|", flush=True)
    with ProcessPoolExecutor(given.jobs) as pool:
        *rows, _ = pool.map(functools.partial(play, scale=given.scale), [*STYLES, "adaptive"])
    print(f"| mean of the five | | {' | '.join(map(mean_cell, zip(*rows, strict=True)))} | |")
