"""River calls paid with the true cards: python benchmarks/river_calls.py DATA [--bets 300]

At heads-up river bets in two sets where all cards are known, four callers decide: the person, sound play,
the default plan and the best response. A raise counts as a call, and there is no rake. No model is the judge.
Each half of a set is read by one network that was fitted, from scratch, to the other half alone.
"""

import argparse
import dataclasses
import random
from collections.abc import Iterator

import numpy as np
from public_sets import add_arguments, open_set

from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.combos import COMBO_INDEX
from tellwise.cards.evaluator import hand_rank
from tellwise.features.decisions import describe
from tellwise.features.history import Game, History
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Hand, Move, Street
from tellwise.game.payoff import baseline, showdown_values
from tellwise.game.play import CALL, FOLD, Play
from tellwise.library.library import load_batch
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model
from tellwise.models.training.dataset import lines_of
from tellwise.models.training.fitting import fit_policy, recipe_for

CALLERS = ("the person", "sound play", "the default plan", "the best response")
SEED = 0


def facing_step(hand: Hand) -> int | None:
    """Return the step that answers a river bet between two players whose cards are known."""
    live = set(range(len(hand.seats)))
    for step, action in enumerate(hand.decisions[:-1]):
        if action.street == Street.RIVER and action.move == Move.BET:
            return (
                step + 1
                if len(live) == 2 and all(len(hand.seats[each].cards) == 2 for each in live)
                else None
            )
        if action.move == Move.FOLD:
            live.discard(action.seat)
    return None


def fitted(batch: HandBatch, wanted: np.ndarray) -> Model:
    lines = lines_of(describe(batch, History(), wanted=wanted), cards="all")
    recipe = dataclasses.replace(recipe_for(len(lines.decisions), adapting=False), fits=1)
    return Model({Game.BIG_BET: fit_policy(lines, recipe, seed=SEED)})


def spots(batch: HandBatch, most: int | None) -> Iterator[Spot]:
    bets = [(index, step) for index, hand in enumerate(batch) if (step := facing_step(hand))]
    print(f"  {len(bets):,} heads-up river bets", flush=True)
    second_half = np.arange(len(batch)) >= len(batch) // 2
    chosen = sorted(random.Random(SEED).sample(bets, min(most or len(bets), len(bets))))
    for half in (~second_half, second_half):
        model = fitted(batch, ~half)
        history, learned = CorrectedHistory(model), 0
        for index, step in chosen:
            if half[index]:
                history.learn(batch.take(slice(learned, index)))
                learned = index
                yield Spot.of(batch[index], history, model).at(step)


def results(spot: Spot) -> list[float]:
    """Return each caller's chance to call, and then what a call won, in big blinds."""
    hand, node, payoff = spot.hand, spot.node, spot.payoff()
    seat, cards = node.actor, hand.seats[node.actor].cards
    planning = Planning(spot, cards=cards)
    sound, combo = planning.sound, COMBO_INDEX[cards]
    response = planning.dial.respond(planning.dial.setting(None))
    own, other = (hand_rank((*hand.seats[each].cards, *hand.board)) for each in (seat, *node.rivals))
    outcomes = showdown_values(node.after(Play(CALL), narrowing=False).state, payoff, seat)
    won = outcomes[1 + int(np.sign(own - other))] - baseline(node.state, payoff, seat)
    person = hand.decisions[spot.step].move != Move.FOLD
    folds = sound.frequencies[FOLD, combo], response.frequencies[FOLD, combo]
    return [person, *(1 - each for each in folds), response.values[CALL, combo] > 0, won / hand.big_blind]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--bets", type=int, help="a seeded sample of so many from each set; by default all")
    parser.add_argument("--sets", default="bovada-2019,pluribus")
    arguments = parser.parse_args()
    for name in arguments.sets.split(","):
        print(name, flush=True)
        rows = np.array(
            [results(spot) for spot in spots(load_batch(open_set(name, arguments)), arguments.bets)]
        )
        calls, gains = rows[:, :-1], rows[:, :-1] * rows[:, -1:]
        print(f"  {len(rows):,} paid: calls, big blinds a bet faced, and over the person; 95% intervals")
        for index, caller in enumerate(CALLERS):
            figures = (
                f"{each.mean():+.2f} ±{1.96 * each.std(ddof=1) / np.sqrt(len(each)):.2f}"
                for each in (gains[:, index], gains[:, index] - gains[:, 0])
            )
            print(f"  {caller:18} {calls[:, index].mean():.0%}", *figures, sep="   ", flush=True)


if __name__ == "__main__":
    main()
