"""Three players: python benchmarks/solver_three.py [--quick-loss]

Times rivers, turns and quick flops on one thread, with two bets and a raise. ``--quick-loss`` instead locks
each player's whole quick flop strategy in the game on all boards, and prints what that loses.
"""

import argparse
import dataclasses
import time

from solver_quick import flop_strategy

from tellwise import Range
from tellwise.solver import PostflopSpot, memory_needed, solve
from tellwise.solver.solution import gains_of

SPOT = PostflopSpot(
    board="",
    oop="99-22,AJs-A2s,K2s+,Q5s+,J7s+,T7s+,96s+,85s+,75s+,64s+,54s,AJo-A7o,K9o+,QTo+,JTo,T9o",
    mid="22+,A2s+,K7s+,Q9s+,J9s+,T8s+,98s,87s,76s,A9o+,KTo+,QTo+,JTo",
    ip="JJ-22,AQs-A2s,K9s+,Q9s+,J9s+,T8s+,97s+,86s+,76s,65s,54s,AQo-ATo,KJo+,QJo",
    pot=100,
    stack=400,
    bets=[0.33, 0.75],
    raises=[1],
)
RUNS = (
    ("Ks9d6d3c2h", 0.005),
    ("Qh8h5h5c2d", 0.005),
    ("Ks9d6d3c", 0.01),
    ("Jc8d4h2s", 0.01),
    ("Ks9d6d", 0.01),
    ("Jc8d4h", 0.01),
)
SMALL = dataclasses.replace(SPOT, stack=150, max_raises=1)
"""Short enough that a flop can be solved on all boards and with all sizes."""


def times() -> None:
    solve(dataclasses.replace(SPOT, board=RUNS[0][0]), iterations=1)
    print("board | combos | CPU seconds | iterations | largest gain | MB")
    for board, accuracy in RUNS:
        spot, start = dataclasses.replace(SPOT, board=board), time.process_time()
        solution = solve(spot, accuracy=accuracy, quick=True, threads=1)
        seconds = time.process_time() - start
        combos = [round(Range(each).without(board).size) for each in (spot.oop, spot.mid, spot.ip)]
        figures = f"{seconds:.2f}", solution.iterations, f"{max(gains_of(solution)):.2%}"
        print(board, combos, *figures, round(memory_needed(spot, quick=True) / 1e6), sep=" | ", flush=True)


def quick_loss() -> None:
    spot = dataclasses.replace(SMALL, board=RUNS[4][0])
    exact, quick = solve(spot).ev, solve(spot, quick=True, accuracy=0.01)
    for index, player in enumerate(("oop", "mid", "ip")):
        locked = solve(spot, locks=dict(flop_strategy(quick, player)))
        print(f"{player} loses {(exact[index] - locked.ev[index]) / spot.pot:.2%} of the pot", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick-loss", action="store_true")
    (quick_loss if parser.parse_args().quick_loss else times)()
