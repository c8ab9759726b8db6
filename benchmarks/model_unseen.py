"""How well the model reads pools and players that it was not fitted on, with no training.

Usage: python benchmarks/model_unseen.py DATA_FOLDER [PART ...] [--libraries DIR] [--models DIR]

PART is any of:
  cash         one network is fitted on three of the big-bet sets and scored on the other three, both ways
  tournaments  the bundled cash network is adapted to the other folders, or sites, and scored on each
  limit        one fixed-limit network is fitted on a month of the IRC database and scored on a later one
  styles       the bundled model at a table of the four simulated styles and two regulars

Log loss is over the last 30% of a set's hands, of which the first 25,000 are used. --models keeps the fits.
"""

import argparse
import dataclasses
import functools
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from public_sets import BIG_BET_SETS, add_arguments, fit_across, fit_tournaments, open_set, tournament_folders

from tellwise.features.decisions import Decisions, describe
from tellwise.features.history import Game, History
from tellwise.features.spots import FIRST_IN, GROUP_OF_SPOT
from tellwise.game.batch import HandBatch
from tellwise.game.play import FOLD
from tellwise.library.library import load_batch
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model, forecast_all, policy_for
from tellwise.models.policy.parameters import Policy
from tellwise.models.scoring.metrics import log_losses
from tellwise.models.training.dataset import cards_count
from tellwise.models.training.train import Corpus, split_at
from tellwise.play.dealer import Deal, Entrant, new_table, play_hand, seat_players
from tellwise.play.styles import FIT_OR_FOLD, MANIAC, NIT, REGULAR, STATION

HALVES = ("ipoker-2022", "ggpoker-2025", "pokernow"), ("pokerstars-2021", "pluribus", "bovada-2019")
LIMIT_MONTHS = "irc-199807", "irc-199907"
ALL_CARDS_KNOWN = ("pluribus", "bovada-2019")
MOST_HANDS, FITTED_SHARE = 25_000, 0.7
FIRST_IN_HANDS, TOLERANCE = range(500, 2500), 0.02
STYLES = {"station": STATION, "maniac": MANIAC, "nit": NIT, "fit-or-fold": FIT_OR_FOLD}
STYLE_HANDS, SITTINGS = range(300, 900), 20


def only(decisions: Decisions, which: np.ndarray) -> Decisions:
    return dataclasses.replace(decisions, rows=decisions.rows[which], inputs=decisions.inputs[which])


def kept(
    arguments: argparse.Namespace, name: str, fit: Callable[[], Policy], game: Game = Game.BIG_BET
) -> Model:
    path = arguments.models and arguments.models / f"{name}.safetensors"
    if path and path.exists():
        return Model.load(path)
    model = Model({game: fit()})
    if path:
        model.save(path)
    return model


def score(model: Model, decisions: Decisions, label: str) -> np.ndarray:
    """Print the figures of the last 30% of the hands, and return each decision's loss."""
    later = only(decisions, decisions.rows["hand"] >= split_at(len(decisions.batch), FITTED_SHARE))
    rows, forecasts = later.rows, forecast_all(model, later)
    losses = log_losses(forecasts["triple"], rows["choice"])
    known = cards_count(later.batch, "all")[rows["seat"]] & (rows["street"] > 0)
    bits = forecasts["range_bits"][known].mean()
    print(f"  {label}: {losses.mean():.4f} over {len(rows):,}; ranges {bits:.3f} bits", flush=True)
    return losses


def first_in(model: Model, decisions: Decisions, label: str) -> None:
    """Print how many shares, by position and choice, are within 2 points or their 95% sampling error."""
    rows = decisions.rows
    opening = only(decisions, np.isin(rows["hand"], FIRST_IN_HANDS) & (rows["street"] == 0))
    rows, triples = opening.rows, forecast_all(model, opening)["triple"]
    positions = np.where(GROUP_OF_SPOT[rows["spot"]] == FIRST_IN, opening.batch.positions()[rows["seat"]], -1)
    gaps, allowed = [], []
    for position in np.unique(positions[positions >= 0]):
        here = positions == position
        expected, count = triples[here].mean(axis=0), here.sum()
        gaps.extend(abs(np.bincount(rows["choice"][here], minlength=3) / count - expected))
        allowed.extend(np.maximum(TOLERANCE, 1.96 * np.sqrt(expected * (1 - expected) / count)))
    over = np.subtract(gaps, allowed)
    print(f"  first in, {label}: {(over <= 0).sum()} of {len(over)}, worst {over.max():+.1%} past the limit")


def cash(arguments: argparse.Namespace) -> None:
    for sources, scored in (HALVES, HALVES[::-1]):
        libraries = [open_set(name, arguments) for name in sources]
        model = kept(
            arguments,
            f"from-{sources[0]}",
            lambda libraries=libraries: fit_across(libraries, Game.BIG_BET, most=MOST_HANDS, fits=1),
        )
        for name in (each for each in scored if each in arguments.sets):
            cash_set(arguments, name, model)


def cash_set(arguments: argparse.Namespace, name: str, model: Model) -> None:
    print(name)
    plain = describe(load_batch(open_set(name, arguments), stop=MOST_HANDS), History())

    def adapt() -> Policy:
        corpus = Corpus(cards="showdown" if name in ALL_CARDS_KNOWN else "all")
        corpus.add(only(plain, plain.rows["hand"] < split_at(len(plain.batch), FITTED_SHARE)))
        return corpus.fit(Game.BIG_BET, start=policy_for(model, Game.BIG_BET))

    corrected, adapted = CorrectedHistory(model).correct(plain), kept(arguments, f"adapted-{name}", adapt)
    first_in(model, plain, "network alone")
    first_in(model, corrected, "corrected")
    alone, ours = score(model, plain, "network alone"), score(model, corrected, "corrected")
    trained = score(adapted, plain, "adapted, network alone")
    score(adapted, CorrectedHistory(adapted).correct(plain), "adapted and corrected")
    print(f"  the correction closes {(alone - ours).sum() / (alone - trained).sum():.0%} of the gap")


def tournaments(arguments: argparse.Namespace) -> None:
    folders, losses = tournament_folders(arguments), defaultdict(list)
    cash_model = Model({Game.BIG_BET: policy_for(Model.bundled(), Game.BIG_BET)})

    @functools.cache
    def without(prefix: str) -> Model:
        others = [batch for name, batch in folders.items() if not name.startswith(prefix)]
        return kept(arguments, f"without-{prefix}", lambda: fit_tournaments(others))

    for name, batch in folders.items():
        models = {"cash network": cash_model, "other sites": without(name.partition("-")[0])}
        models["other folders"] = model = without(name)
        print(name)
        plain = describe(batch, History())
        corrected = {label: CorrectedHistory(each).correct(plain) for label, each in models.items()}
        first_in(cash_model, plain, "cash network alone")
        first_in(model, corrected["other folders"], "other folders, corrected")
        losses["cash network alone"].extend(score(cash_model, plain, "cash network alone"))
        for label, each in models.items():
            losses[f"{label}, corrected"].extend(score(each, corrected[label], f"{label}, corrected"))
    print("All folders:", "; ".join(f"{label} {np.mean(each):.4f}" for label, each in losses.items()))


def limit(arguments: argparse.Namespace) -> None:
    source, scored = (open_set(name, arguments) for name in LIMIT_MONTHS)
    game = Game.FIXED_LIMIT
    model = kept(arguments, "limit", lambda: fit_across([source], game, most=MOST_HANDS, fits=1), game)
    plain = describe(load_batch(scored, stop=MOST_HANDS), History())
    for label, decisions in (("network alone", plain), ("corrected", CorrectedHistory(model).correct(plain))):
        first_in(model, decisions, label)
        score(model, decisions, label)


def sitting(seed: int) -> HandBatch:
    random, players = np.random.default_rng(seed), STYLES | {"regular": REGULAR, "another": REGULAR}
    everyone, hands = [Entrant(name, style, random) for name, style in players.items()], []
    seated = [everyone[index] for index in random.permutation(len(everyone))]
    for index in range(STYLE_HANDS.stop):
        seated = seated[1:] + seated[:1]
        table = seat_players(new_table("nolimit", 6), [each.name for each in seated], hand_id=str(index))
        hands.append(play_hand(table, seated, Deal.shuffled(random, 6)))
    return HandBatch.of(hands)


def styles(arguments: argparse.Namespace) -> None:
    model, found = Model.bundled(), {name: [] for name in STYLES}
    for seed in range(SITTINGS):
        plain = describe(sitting(seed), History())
        batch, later = plain.batch, plain.rows["hand"] >= STYLE_HANDS.start
        expected = [
            forecast_all(model, only(each, later))["triple"][:, FOLD]
            for each in (plain, CorrectedHistory(model).correct(plain))
        ]
        rows = plain.rows[later]
        names = np.array([player.name for player in batch.players])[batch.seats["player"][rows["seat"]]]
        for name, parts in found.items():
            bets = (names == name) & rows["facing"] & (rows["street"] > 0)
            parts.append(np.array([rows["choice"] == FOLD, *expected])[:, bets])
    for name, parts in found.items():
        folded, alone, corrected = np.hstack(parts)
        print(
            f"{name} folds to {folded.mean():.1%} of {len(folded):,} bets after the flop; "
            f"the network alone expects {alone.mean():.1%}, corrected {corrected.mean():.1%}"
        )


def main() -> None:
    parts = {part.__name__: part for part in (cash, tournaments, limit, styles)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--sets", nargs="+", choices=BIG_BET_SETS, default=BIG_BET_SETS)
    parser.add_argument("--models", type=Path)
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments)


if __name__ == "__main__":
    main()
