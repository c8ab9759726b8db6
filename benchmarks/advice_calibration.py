"""Does the value predicted for the action taken track what the player then really won?

    tellwise --library pluribus import pluribus/pokerstars
    tellwise --library pluribus train --first 0.7 --from-scratch --out pluribus.safetensors
    python benchmarks/advice_calibration.py pluribus pluribus.safetensors

It takes the last 30% of a library in which everyone's cards are known. Folds, worth 0 by definition, are
left out.
"""

import argparse
from pathlib import Path

import numpy as np

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.usual_rake import usual_rake
from tellwise.game.play import FOLD, play_of
from tellwise.library.library import Library, load_batch
from tellwise.models.model import Model, was_fitted_on
from tellwise.models.timeline import history_at
from tellwise.play.simulation import Simulation


def predictions(library: Library, model: Model) -> np.ndarray:
    """Return a row for each decision: hand, street, pot, predicted and real gain, all in big blinds."""
    first = round(0.7 * len(library))
    history = history_at(library, first, model=model)
    batch, rows, rakes = load_batch(library, start=first), [], {}
    if was_fitted_on(model, batch):
        raise SystemExit("The model was fitted on some of the last 30% of these hands.")
    for index, hand in enumerate(batch):
        if all(len(seat.cards) == 2 for seat in hand.seats):
            if hand.big_blind not in rakes:
                rakes[hand.big_blind] = usual_rake(library, hand, position=first + index)
            spot = Spot.of(hand, history, model).with_rake(rakes[hand.big_blind])
            follower, payoff = spot.start(), spot.payoff(whole_chips=True)
            for step, action in enumerate(hand.decisions):
                if (play := play_of(action.move, action.to)).choice != FOLD:
                    node, seat = follower.seek(step).node, hand.seats[action.seat]
                    pot, spent = node.pot_bb, seat.stack - node.state["stack"][action.seat]
                    simulation = Simulation(node, seat.cards, [play], payoff=payoff, seed=len(rows))
                    value = simulation.run(int(np.clip(4 * pot, 24, 300))).means[0]
                    rows.append((index, action.street, pot, value, (seat.net + spent) / hand.big_blind))
        history.learn(batch.take(slice(index, index + 1)))
    if not rows:
        raise SystemExit("None of the last 30% of these hands has everyone's cards.")
    return np.array(rows)


def show(name: str, hands: np.ndarray, predicted: np.ndarray, real: np.ndarray) -> None:
    """Print the least-squares slope. Decisions of one hand share their luck, so errors are by hand."""
    spread = predicted - predicted.mean()
    slope = spread @ real / (spread @ spread)
    by_hand = np.bincount(hands.astype(int), spread * (real - real.mean() - slope * spread))
    error = 1.96 * np.sqrt(by_hand @ by_hand) / (spread @ spread)
    means = f"mean predicted {predicted.mean():.2f}, real {real.mean():.2f}"
    print(f"{name:22} {len(real):7,} decisions   slope {slope:.2f} ±{error:.2f}   {means}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Library)
    parser.add_argument("model", type=Path)
    given = parser.parse_args()
    if not len(given.library) or not given.model.is_file():
        parser.error("give a library that holds hands, and a model file")
    hands, streets, pots, predicted, real = predictions(given.library, Model.load(given.model)).T
    show("in big blinds", hands, predicted, real)
    for street, name in enumerate(("preflop", "flop", "turn", "river")):
        show(f"  {name}", *(column[streets == street] for column in (hands, predicted, real)))
    after = streets > 0
    show("postflop, in pots", hands[after], (predicted / pots)[after], (real / pots)[after])
