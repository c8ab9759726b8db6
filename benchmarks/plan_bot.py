"""The plan bot heads-up in no-limit: against the five styles, by default and at trust 0.

python benchmarks/plan_bot.py [--scale 1] [--jobs N]

A hand of the plan takes seconds, and a read takes hundreds of hands. So against the styles a simple regular
plays the first hands of each sitting, which are not scored, and the plan takes over with what they showed.
Results are those of imagined.py, and then the arena's own, as dealt.
"""

import argparse
import functools
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from arena import cell
from imagined import Asked, OpenPlan, Seen, play_imagining
from scipy.special import stdtrit

from tellwise.play.bot import Bot, Decision, View
from tellwise.play.roster import find_bot
from tellwise.play.styles import REGULAR

# Scored deals, each played from both seats, and the seed.
# More hands go where they are cheap and the result varies most; other seeds make the matches independent.
STYLES = {
    "station": (200, 11),
    "maniac": (280, 12),
    "nit": (280, 13),
    "fit-or-fold": (120, 14),
    "rules": (280, 15),
}
WATCHED = 200


class LateEntry:
    def __init__(self, first: Bot, later: Bot) -> None:
        self._first, self._later = first, later

    def act(self, view: View) -> Decision:
        return (self._first if len(view.past) < WATCHED else self._later).act(view)


def against_style(rival: str, trust: float | None, deals: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    seen = Seen()
    style = find_bot(rival, "nolimit")()
    bots = [
        lambda: LateEntry(REGULAR, OpenPlan(trust, seen)),
        lambda: LateEntry(style, Asked(style, seen)),
    ]
    return play_imagining(bots, seen, deals=deals, seed=seed, unscored=WATCHED)


def play(rival: str, scale: float) -> list[np.ndarray]:
    """Return results by deal, in the order of the table's columns."""
    deals, seed = STYLES[rival]
    deals, start = max(2, round(deals * scale)), time.process_time()
    (plain, default), (plain_sound, sound) = (against_style(rival, each, deals, seed) for each in (None, 0))
    row = [default, sound, default - sound, plain, plain_sound]
    cells = list(map(cell, row))
    print(
        f"| `{rival}` | {2 * deals:,} | {' | '.join(cells)} | {time.process_time() - start:.0f} s |",
        flush=True,
    )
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
    print("| against | hands | plan | plan:0 | difference | plan, as dealt | plan:0, as dealt | CPU |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|", flush=True)
    with ProcessPoolExecutor(given.jobs) as pool:
        rows = list(pool.map(functools.partial(play, scale=given.scale), STYLES))
    print(f"| mean of the five | | {' | '.join(map(mean_cell, zip(*rows, strict=True)))} | |")
