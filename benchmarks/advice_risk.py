"""What plans gain and risk on real hands: python benchmarks/advice_risk.py DATA [--tuning]

It takes the hero's first heads-up decision on 100 rivers and 50 turns, drawn from the last 30% of
``ipoker-2022``, with the site's rake. ``--tuning`` draws from the 30% before, where the default was chosen.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from public_sets import add_arguments, open_set

from tellwise.analysis.advice.asking import find_decision
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.game.hand import Move, Street
from tellwise.library.library import Library, load_batch

WANTED = {Street.RIVER: 100, Street.TURN: 50}
SEED = 0
TRUSTS = (None, 0.25, 0.5, 0.75, 1)


def decisions(library: Library, street: Street, tuning: bool) -> Iterator[Spot]:
    start, stop = (int(share * len(library)) for share in ((0.4, 0.7) if tuning else (0.7, 1)))
    batch = load_batch(library, start=start, stop=stop)
    for index in np.random.default_rng([SEED, street]).permutation(len(batch)):
        hand = batch[int(index)]
        live = len(hand.seats)
        for step, action in enumerate(hand.decisions):
            if action.street == street and live == 2 and hand.seats[action.seat].hero:
                yield find_decision(library, hand.hand_id, step, None, None, None)
                break
            live -= action.move == Move.FOLD


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    library = open_set("ipoker-2022", arguments)
    for street, count in WANTED.items():
        rows, seconds = defaultdict(list), []
        for _, spot in zip(range(count), decisions(library, street, arguments.tuning), strict=False):
            planning, start = Planning(spot), time.process_time()
            for trust in TRUSTS if street == Street.RIVER else TRUSTS[:1]:
                plan = planning.plan(trust)
                shares = np.array([plan.gain_bb, plan.max_gain_bb, plan.risk_bb]) / plan.pot_bb
                rows[trust].append([plan.trust, *shares])
                seconds += [time.process_time() - start] * (trust is None)
        print(
            f"{len(seconds)} {street.name.lower()}s, a median of {np.median(seconds):.1f} CPU seconds a plan"
        )
        for trust, each in rows.items():
            used, gain, most, risk = np.mean(each, axis=0)
            print(
                f"  trust {used:.2f}{' (default)' * (trust is None):10}: gain {gain:.1%} of the pot, "
                f"{gain / most:.0%} of the most; risk {risk:.1%}, at worst {np.max(each, axis=0)[3]:.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
