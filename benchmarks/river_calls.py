"""The backtest on public sets: python benchmarks/river_calls.py DATA MODEL [SET ...] [--bets 600]

If the file MODEL is missing, one network is fitted to the first halves of ``ipoker-2022`` and
``pokerstars-2021``, and kept there. The last 30% of each set is tested.
"""

import argparse
from pathlib import Path

from public_sets import add_arguments, open_set

from tellwise import Model, backtest
from tellwise.analysis.backtest.backtest import SHARES
from tellwise.features.decisions import describe
from tellwise.features.history import Game, History
from tellwise.library.library import batches_of
from tellwise.models.training.train import Corpus

FITTED = ("ipoker-2022", "pokerstars-2021")


def fit(arguments: argparse.Namespace) -> Model:
    corpus = Corpus(max_decisions=10**7)
    for name in FITTED:
        library, history = open_set(name, arguments), History()
        for batch in batches_of(library, stop=len(library) // 2):
            corpus.add(describe(batch, history))
    return Model({Game.BIG_BET: corpus.fit(Game.BIG_BET, fits=1)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("model", type=Path)
    parser.add_argument("sets", nargs="*", default=[*FITTED, "bovada-2019"])
    parser.add_argument("--bets", type=int, default=600)
    parser.add_argument("--all-ins", type=float, default=SHARES["all_ins"], help="as a share of the bets")
    given = parser.parse_args()
    SHARES["all_ins"] = given.all_ins
    if not given.model.exists():
        fit(given).save(given.model)
    for name in given.sets:
        found = backtest(open_set(name, given), model=Model.load(given.model), most=given.bets)
        print(name, *found.notes)
        for part in ("calls", "all_ins", "bets"):
            if (each := getattr(found, part)).margin:
                print(
                    f"  {each.bets} {part}: claimed {each.claimed:.1%}, "
                    f"real {each.real:.1%} ±{each.margin:.1%}; "
                    f"best response {each.best_claimed:.1%}, {each.best_real:.1%} ±{each.best_margin:.1%}"
                )
        for size in found.sizes:
            wins = size.called and f"{size.predicted_wins:.1%} ±{size.wins_margin:.1%}, {size.real_wins:.1%}"
            print(
                f"  {size.size}: {size.bets} bets, folds {size.predicted_folds:.1%} ±{size.margin:.1%}, "
                f"{size.real_folds:.1%}; {size.called} called, wins {wins}",
                flush=True,
            )


if __name__ == "__main__":
    main()
