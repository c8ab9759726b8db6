"""The cost of narrowing a range by one action and predicting the next, in single-row LightGBM calls.

Usage: python benchmarks/model_step.py DATA_FOLDER [--libraries DIR]
"""

import argparse
import time

import lightgbm
import numpy as np
from public_sets import add_arguments, open_set

from tellwise.analysis.spots.spot import Spot
from tellwise.library.library import load_batch
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    library, history = open_set("pokerstars-2021", parser.parse_args()), CorrectedHistory(Model.bundled())
    decisions = history.describe(load_batch(library, stop=3000))
    settings = {"objective": "multiclass", "num_class": 3, "num_leaves": 48, "verbose": -1}
    booster = lightgbm.train(settings, lightgbm.Dataset(decisions.inputs, decisions.rows["choice"]), 150)

    started = time.thread_time()
    for row in decisions.inputs[:2000]:
        booster.predict(row[None], num_threads=1)
    call = (time.thread_time() - started) / 2000

    steps = []
    for hand in load_batch(library, start=3000, stop=3500):
        follower = Spot.of(hand, history, Model.bundled()).start()
        follower.predict()
        for _ in hand.decisions[1:]:
            started = time.thread_time()
            follower.advance()
            follower.predict()
            steps.append(time.thread_time() - started)
    step = np.mean(steps[100:])  # the first ones load the kernels
    print(
        f"LightGBM {call * 1e6:.0f} µs a row; a step {step * 1e6:.0f} µs, new boards included: "
        f"{step / call:.1f} calls"
    )


if __name__ == "__main__":
    main()
