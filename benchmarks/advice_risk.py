"""What plans gain and risk on real hands: python benchmarks/advice_risk.py DATA [--model FILE] [--tuning]

It takes the hero's first heads-up decision on 100 rivers, drawn from the last 30% of ``ipoker-2022``, with
the site's rake. ``--tuning`` draws from the 20% before, where the default was chosen. ``--hands`` keeps only
the latest so many in the library. If the file ``--model`` is missing, one network is fitted to the first
halves of that set and ``pokerstars-2021``, and kept there.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from public_sets import add_arguments, open_set

from tellwise.analysis.advice.advise import most_played, weigh
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.usual_rake import RECENT_HANDS, rake_among
from tellwise.features.decisions import describe
from tellwise.features.history import Game, History
from tellwise.game.hand import Move, Street
from tellwise.library.library import Library, batches_of, load_batch
from tellwise.models.model import Model
from tellwise.models.timeline import moments_at
from tellwise.models.training.train import Corpus

SEED, MUCH = 0, 0.05


def fit(arguments: argparse.Namespace) -> Model:
    corpus = Corpus(max_decisions=10**7)
    for name in ("ipoker-2022", "pokerstars-2021"):
        library, history = open_set(name, arguments), History()
        for batch in batches_of(library, stop=len(library) // 2):
            corpus.add(describe(batch, history))
    return Model({Game.BIG_BET: corpus.fit(Game.BIG_BET, fits=1)})


def decisions(library: Library, model: Model, street: Street, count: int, tuning: bool) -> Iterator[Spot]:
    start, stop = (int(share * len(library)) for share in ((0.5, 0.7) if tuning else (0.7, 1)))
    batch, steps = load_batch(library, start=start, stop=stop), {}
    for index in np.random.default_rng([SEED, street]).permutation(len(batch)).tolist():
        hand = batch[index]
        live = len(hand.seats)
        for step, action in enumerate(hand.decisions):
            if action.street == street and live == 2 and hand.seats[action.seat].hero:
                steps[start + index] = step
                break
            live -= action.move == Move.FOLD
        if len(steps) == count:
            break
    earlier = load_batch(library, stop=start, last=RECENT_HANDS)
    for (hands, row, history), position in zip(
        moments_at(library, sorted(steps), model), sorted(steps), strict=True
    ):
        yield (
            Spot.of(hands[row], history, model).with_rake(rake_among(earlier, hands[row])).at(steps[position])
        )


def measure(spots: Iterator[Spot], trusts: list[float | None]) -> None:
    rows, seconds = defaultdict(list), []
    for spot in spots:
        cards = spot.hand.seats[spot.node.actor].cards
        planning, start = Planning(spot, cards=cards), time.process_time()
        for trust in trusts:
            plan = planning.plan(trust)
            seconds += [time.process_time() - start] * (trust is None)
            options = weigh(planning, plan.trust, cards)
            given_up = (
                max(each.ev_bb for each in options if each.familiar) - options[most_played(options)].ev_bb
            )
            shares = np.array([plan.gain_bb, plan.max_gain_bb, plan.risk_bb]) / plan.pot_bb
            rows[trust].append([plan.trust, *shares, given_up > MUCH * plan.pot_bb])
    print(f"{len(seconds)} decisions, a median of {np.median(seconds):.1f} CPU seconds a plan")
    for trust, each in rows.items():
        used, gain, most, risk, giving = np.mean(each, axis=0)
        print(
            f"  trust {used:.2f}{' (default)' * (trust is None):10}: gain {gain:.1%} of the pot, "
            f"{gain / most:.0%} of the most; risk {risk:.1%}, at worst {np.max(each, axis=0)[3]:.1%}; "
            f"the advice gives up over {MUCH:.0%} in {giving:.0%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--hands", type=int)
    parser.add_argument("--street", default="river", choices=["flop", "turn", "river"])
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--trusts", type=float, nargs="*", default=[], help="besides the default")
    given = parser.parse_args()
    if given.model and not given.model.exists():
        fit(given).save(given.model)
    library, model = (
        open_set("ipoker-2022", given),
        Model.load(given.model) if given.model else Model.bundled(),
    )
    with tempfile.TemporaryDirectory() as folder:
        if given.hands:
            latest, library = load_batch(library, last=given.hands), Library(folder)
            library.add(latest)
        street = Street[given.street.upper()]
        measure(decisions(library, model, street, given.count, given.tuning), [None, *given.trusts])


if __name__ == "__main__":
    main()
