"""Check the bundled flop values against fresh solves: python scripts/check_flop_values.py FOLDER

FOLDER is that of ``fit_flop_values.py``. Each pot is solved on new flops, heads-up with every river. These
say little about all flops, so the network for one flop is a control variate: its mean over 1,700, plus the
mean of what the solves differ from it by, is unbiased whatever that network says. It takes 20 CPU minutes.
"""

import argparse
import functools
import pickle
from pathlib import Path

import numpy as np
from fit_flop_values import kept
from flop_values import all_flops, one_flop
from flop_values.draws import Draw
from flop_values.learning import Layers
from flop_values.outlook import Boards, outlooks
from flop_values.teacher import BEST, FAIR, Solve, solve_flop

from tellwise.analysis.charts.chart import after_line
from tellwise.cards.combos import COMBO_CLASS, N_CLASSES
from tellwise.game.payoff import CHIPS, Payoff, Rake
from tellwise.game.play import make_play
from tellwise.solver.preflop.dealing import BLIND, deal, payoff_for
from tellwise.solver.preflop.sound import PreflopLine
from tellwise.solver.preflop.tables import COMBOS, bundled_matchups

RAKED = Payoff.after(Rake(0.05, 3), BLIND)
POTS = {
    "button and big blind, 100 bb, raked": ([100] * 3, 0, "r2.5,f,c", RAKED),
    "3-bet pot, 100 bb": ([100] * 4, 0, "r2.5,r7.5,f,f,c", CHIPS),
    "early open and big blind, 25 bb, ante": ([25] * 6, 1, "r2,f,f,f,f,c", CHIPS),
    "limped, heads-up, 12 bb": ([12] * 2, 0, "c,c", CHIPS),
    "bubble, 40 bb against 20": ([15, 40, 10, 20], 1, "f,r2,f,c", (50, 30, 20)),
    "three players, 20 bb, ante": ([20] * 4, 1, "r2,c,f,c", CHIPS),
}
FLOPS, ALL_FLOPS = 8, 1700


def draw_of(stacks: list[int], ante: int, moves: str, payoff: Payoff | tuple[int, ...]) -> Draw:
    hand = after_line(deal(stacks, big_blind_ante=ante), moves)
    if not isinstance(payoff, Payoff):
        payoff = payoff_for(hand, payouts=payoff, bounties=(), elsewhere=())
    line = PreflopLine(hand, payoff)
    state = line.state(len(line) - 1).copy()
    make_play(state, *line.played(len(line) - 1))
    held = [each for seat, each in enumerate(line.ranges()) if state["live"] >> seat & 1]
    return Draw(state.tobytes(), payoff, np.array(held, np.float32).clip(1e-4))


def misses(imitation: Layers, solve: Solve) -> np.ndarray:
    """Return ``[sum or count, player, hand]`` of what a solve differs by from the network for one flop."""
    weights = solve.weights[None]
    outlook = outlooks(Boards.of(solve.flop, solve.runouts), weights)
    context = one_flop.contexts(outlook, weights, solve.draw.seatings()[None], BEST)
    missed = solve.edges - np.array(one_flop.edges(imitation, context, outlook))[0]
    known = (solve.weights > 0) & np.isfinite(missed)
    return np.array([np.where(known, missed, 0), known]) @ np.eye(N_CLASSES)[COMBO_CLASS]


def check(folder: Path, number: int, imitation: Layers, drawn: Draw) -> str:
    random = np.random.default_rng([1000, number])
    effort = BEST if len(drawn.ranges) == 2 else FAIR
    solves = [
        kept(
            folder / f"check-{number}-{at}.pickle", functools.partial(solve_flop, drawn, flop, effort, random)
        )
        for at, flop in enumerate(all_flops.spread_flops(FLOPS, random).tolist())
    ]
    draw = solves[0].draw
    sums, chances = all_flops.edges_by_flop(imitation, [draw], all_flops.spread_flops(ALL_FLOPS, random))
    examples = all_flops.Examples.of([draw], sums.sum(axis=0) / chances.sum(axis=0))
    missed = np.array([misses(imitation, solve) for solve in solves])
    totals, counts = missed.sum(axis=0)
    solved = examples.edges + totals / counts.clip(1)
    errors = np.array(all_flops.predict(bundled_matchups().network._asdict(), examples)) - solved
    noise = ((missed[:, 0] - missed[:, 1] * totals / counts.clip(1)) ** 2).sum(axis=0) / counts.clip(1) ** 2
    shares = draw.ranges * COMBOS * (counts > 0)
    shares /= shares.sum(axis=1, keepdims=True)

    def typical(squares: np.ndarray) -> str:
        return f"{np.sqrt((squares * shares).sum(axis=1).mean()):.1%}"

    ranges = " ".join(f"{each:+.1%}" for each in (errors * shares).sum(axis=1))
    return f"edges {typical(solved**2)}, off {typical(errors**2)}, noise {typical(noise)}; ranges {ranges}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    imitation = pickle.loads(max(folder.glob("one-flop-*.pickle")).read_bytes())
    print("In shares of the pot: root mean squares over the hands held, and each whole range's error.")
    for number, (name, pot) in enumerate(POTS.items()):
        print(f"{name}: {check(folder, number, imitation, draw_of(*pot))}", flush=True)
