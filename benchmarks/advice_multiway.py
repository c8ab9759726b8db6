"""Sound play in real pots of three or more: python benchmarks/advice_multiway.py DATA [--quick] [--crowds]

It takes decisions of the hero of ``ipoker-2022`` after the flop, one a hand, from the last 30% of the set.
It counts those at which sound play often makes a play with the hero's cards that is clearly not the best.
"""

import argparse
import itertools
import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from public_sets import add_arguments, open_set

from tellwise.analysis.advice.asking import find_decision
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.combos import COMBO_INDEX
from tellwise.game.hand import Move
from tellwise.library.library import Library, load_batch

OFTEN, CLEARLY = 0.2, 0.05


def decisions(library: Library, crowds: bool) -> Iterator[Spot]:
    batch, random = load_batch(library, start=int(0.7 * len(library))), np.random.default_rng(0)
    for index in random.permutation(len(batch)):
        hand, steps = batch[int(index)], []
        live = len(hand.seats)
        for step, action in enumerate(hand.decisions):
            if action.street and hand.seats[action.seat].hero and (live > 3 if crowds else live == 3):
                steps.append(step)
            live -= action.move == Move.FOLD
        if steps:
            yield find_decision(library, hand.hand_id, int(random.choice(steps)), None, None, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--crowds", action="store_true", help="four or more players")
    arguments = parser.parse_args()
    seconds, sums, losses = defaultdict(list), [], []
    library = open_set("ipoker-2022", arguments)
    for spot in itertools.islice(decisions(library, arguments.crowds), arguments.count):
        start, cards = time.process_time(), spot.hand.seats[int(spot.node.state["actor"])].cards
        sound = Planning(spot, cards=cards, quick=arguments.quick).sound
        chances, values = (each[:, COMBO_INDEX[cards]] for each in (sound.frequencies, sound.values))
        seconds[spot.node.street.name.lower()].append(time.process_time() - start)
        sums.append(chances.sum())
        losses.append((values.max() - values[chances >= OFTEN].min()) / spot.node.state["pot"])
    print(f"{len(losses)} decisions. Chances add up to between {min(sums):.4f} and {max(sums):.4f}.")
    print(f"{np.sum(~np.less_equal(losses, CLEARLY))} have a worse play; it loses up to {max(losses):.1%}.")
    for street, each in seconds.items():
        print(f"{len(each)} on the {street}: a median of {np.median(each):.1f} CPU seconds")


if __name__ == "__main__":
    main()
