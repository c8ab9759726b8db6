"""Three players: python benchmarks/solver_three.py [--quick-loss]

Times rivers, a turn and a quick flop on one thread, with two bets and a raise. ``--quick-loss`` instead locks
the quick flop strategies in a game with every turn, more rivers and all sizes, solves its later streets, and
prints what each player's flop decisions lose there beside their best options.
"""

import argparse
import dataclasses
import time

from tellwise import Range
from tellwise.solver import PostflopSpot, memory_needed, solve
from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.layout import lay_out
from tellwise.solver.solution import gains_of
from tellwise.solver.spot import cards_of, ranges_of, tree_of
from tellwise.solver.traversal import EVALUATE, Pass
from tellwise.solver.walk import Place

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
    ("Jc8d4h", 0.005),
)
SMALL = dataclasses.replace(SPOT, board="Ks9d6d", stack=300, max_raises=1)
LARGER_SAMPLE = Sample(turns=49, rivers=13, coarse=True)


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
    quick = solve(SMALL, quick=True)
    engine = lay_out(tree_of(SMALL), cards_of(SMALL), ranges_of(SMALL), sample=LARGER_SAMPLE).build()
    places = [(Place.root(engine), quick.node())]
    for place, node in places:
        engine.lock(place.board, place.node, node.strategy)
        onward = [(place.after(index), (*node.line, each.step)) for index, each in enumerate(node.actions)]
        places += [(after, quick.node(line)) for after, line in onward if after.node.plays]
    Minimiser(engine).run(Goal(0, iterations=60))
    for player, name in enumerate(quick.node().players):
        values, lost = engine.watch(Pass(player, EVALUATE), engine.boards[0][0]), 0.0
        for place in (place for place, node in places if node.player == name):
            own = values[place.node.row :][: len(place.node.plays)]
            lost += (place.strategy * (own.max(axis=0) - own)).sum(axis=0) @ place.reach[player]
        print(f"{name} loses {lost / engine.deals / SMALL.pot:.2%} of the pot")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick-loss", action="store_true")
    (quick_loss if parser.parse_args().quick_loss else times)()
