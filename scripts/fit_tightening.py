"""Fit how people tighten under the prizes' pressure to half of the public tournaments, and score the rest.

Usage: python scripts/fit_tightening.py DATA_FOLDER [--libraries DIR]

The network is adapted to the same half. Finishes are hidden, as a known place tells that someone will bust.
"""

import argparse
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))

import numpy as np
import polars as pl
from public_sets import add_arguments, is_training_event, open_set, tournament_folders
from scipy.optimize import minimize
from scipy.special import log_softmax
from tournament_stages import payoff_of, without_finishes

from tellwise.analysis.spots.tightening import PATH, SITUATION_OF_SPOT, SITUATIONS, pressures
from tellwise.features.decisions import describe
from tellwise.features.history import Game, History
from tellwise.game.batch import HandBatch
from tellwise.library.filter_text import STAGES
from tellwise.library.tournaments.events import courses_in
from tellwise.library.tournaments.listing import events_of
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model, forecast_all, policy_for
from tellwise.models.training.train import Corpus

PENALTY = 5.0
"""On the square of each slope: a prior with a standard deviation of about 0.3."""


def in_training(batch: HandBatch) -> np.ndarray:
    return np.array([is_training_event(each) for each in batch.texts["tournament_id"]])


def adapted(folders: list[HandBatch]) -> Model:
    corpus, start = Corpus(), policy_for(Model.bundled(), Game.BIG_BET)
    for batch in folders:
        corpus.add(describe(batch, History(), wanted=in_training(batch)))
    return Model({Game.BIG_BET: corpus.fit(Game.BIG_BET, start=start, learning_rate=2.5e-3)})


def decisions_of(batch: HandBatch, model: Model, courses: dict) -> pl.DataFrame:
    """Return each decision with the model's corrected chances, and the pressure on the player."""
    decisions = CorrectedHistory(model).correct(describe(batch, History()))
    rows, felt, stages = decisions.rows, [], []
    for hand in batch:
        course, stacks = courses.get((hand.site, hand.tournament_id)), [seat.stack for seat in hand.seats]
        felt.extend(pressures(payoff_of(course, hand), stacks) if course else [0.0] * len(stacks))
        stages.append(course.names[hand.hand_id] if course else "")
    return pl.DataFrame(
        {
            "logits": np.log(forecast_all(model, decisions)["triple"].clip(1e-9)),
            **{name: rows[name].copy() for name in ("choice", "facing", "can_raise")},
            "situation": SITUATION_OF_SPOT[rows["spot"]],
            "pressure": np.array(felt)[rows["seat"]],
            "stage": np.array(stages)[rows["hand"]],
            "event": batch.texts["tournament_id"].astype(str)[rows["hand"]],
            "training": in_training(batch)[rows["hand"]],
        }
    )


def losses(rows: pl.DataFrame, slopes: np.ndarray) -> np.ndarray:
    shifts = slopes.reshape(-1, 2)[rows["situation"].to_numpy()] * rows["pressure"].to_numpy()[:, None]
    logits = rows["logits"].to_numpy().copy()
    logits[:, ::2] += shifts * rows["facing", "can_raise"].to_numpy()
    return -log_softmax(logits, axis=1)[np.arange(len(rows)), rows["choice"].to_numpy()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_args()
    folders, events = (
        list(tournament_folders(arguments).values()),
        events_of(open_set("tournaments", arguments)),
    )
    courses = courses_in({key: without_finishes(event, summary=True) for key, event in events.items()})
    model = adapted(folders)
    rows = pl.concat(decisions_of(batch, model, courses) for batch in folders)
    training, held_out, none = (
        rows.filter("training"),
        rows.filter(~pl.col("training")),
        np.zeros(2 * len(SITUATIONS)),
    )
    slopes = minimize(
        lambda each: losses(training, each).sum() + PENALTY * each @ each, none, method="L-BFGS-B"
    ).x
    named = {
        name: {"fold": fold, "raise": raise_}
        for name, (fold, raise_) in zip(SITUATIONS, slopes.round(3).reshape(-1, 2).tolist(), strict=True)
    }
    PATH.write_text(json.dumps(named, indent=1) + "\n", encoding="utf-8")
    for stage in ("all", *STAGES):
        scored = held_out if stage == "all" else held_out.filter(pl.col("stage") == stage)
        before, after = losses(scored, none), losses(scored, slopes)
        change = after - before
        by_event = np.bincount(scored["event"].rank("dense").to_numpy(), change - change.mean())
        margin = 1.96 * np.linalg.norm(by_event) / len(scored)
        print(
            f"{stage:13} {len(scored):8,} {before.mean():.4f} {after.mean():.4f} "
            f"{change.mean():+.4f} ±{margin:.4f}"
        )


if __name__ == "__main__":
    main()
