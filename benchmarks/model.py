"""The table of docs/model.md: how well the policy and its baselines predict the public sets.

Usage: python benchmarks/model.py DATA_FOLDER [PART ...] [--sets NAME ...] [--libraries DIR] [--out DIR]
                                  [--uncorrected]

The protocol: hands in time order, fit on the first 70%, score every decision in the last 30% as fold /
check-or-call / bet-or-raise. A prediction may use earlier hands and what was public in this one.

PART is any of: actions (fitted from scratch, against the baselines, with the cost of each fit), ranges
(showdown cards against all cards), transfer (a model from other sites, as it is and adapted).
--out keeps each evaluation as a page and as JSON, and each model. --uncorrected scores the networks alone.
"""

import argparse
import dataclasses
import functools
import json
import time
from pathlib import Path

from public_sets import add_arguments, fit_across, open_set

from tellwise.features.decisions import describe
from tellwise.features.history import Game, History
from tellwise.library.library import Library, load_batch
from tellwise.models.model import Model
from tellwise.models.policy import lessons
from tellwise.models.policy.updates import prior_of
from tellwise.models.scoring import baselines
from tellwise.models.scoring.evaluation import COUNTS, LIGHTGBM_THESIS, Evaluation, evaluate
from tellwise.models.scoring.metrics import log_losses
from tellwise.models.training.dataset import CardsUsed
from tellwise.models.training.train import fit_library, split_at
from tellwise.report.evaluation import evaluation_page

FITTED_SHARE = 0.7
SETS = ("pluribus", "bovada-zone", "pokerstars-2021", "ipoker-2022", "irc-199807")
ALL_CARDS_KNOWN = ("pluribus", "bovada-zone")
# Sources for a model that has never seen the set's site. No other site has fixed-limit hands.
_WITHOUT_IPOKER = ("pokerstars-2021", "pluribus", "bovada-2019", "ggpoker-2025", "pokernow")
_WITH_IPOKER = ("ipoker-2022", "ggpoker-2025", "pokernow")
OTHER_SITES = {"ipoker-2022": _WITHOUT_IPOKER} | dict.fromkeys(SETS[:3], _WITH_IPOKER)
HANDS_FROM_EACH = 25_000


class Run:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.fit = functools.cache(self._fit)
        self.outsider = functools.cache(self._outsider)

    def library(self, name: str) -> Library:
        return open_set(name, self.arguments)

    def _fit(self, name: str, cards: CardsUsed, base: Model | None = None) -> tuple[Model, float]:
        library, started = self.library(name), time.process_time()
        stop = split_at(len(library), FITTED_SHARE)
        model = fit_library(library, stop=stop, base=base, cards=cards, seed=0, progress=None).model
        return model, time.process_time() - started

    def _outsider(self, sources: tuple[str, ...]) -> Model:
        libraries = [self.library(name) for name in sources]
        return Model({Game.BIG_BET: fit_across(libraries, Game.BIG_BET, most=HANDS_FROM_EACH)})

    def score(self, name: str, label: str, model: Model, *methods: str) -> Evaluation:
        result = evaluate(self.library(name), model=model, last=1 - FITTED_SHARE, methods=methods)
        if folder := self.arguments.out:
            model.save(folder / f"{name}-{label}.safetensors")
            (folder / f"{name}-{label}.html").write_text(evaluation_page(result), encoding="utf-8")
            (folder / f"{name}-{label}.json").write_text(
                json.dumps(dataclasses.asdict(result)), encoding="utf-8"
            )
        return result

    def lightgbm(self, name: str) -> tuple[float, float]:
        """Return its log loss on the policy's inputs, and its time."""
        batch, started = load_batch(self.library(name)), time.process_time()
        decisions = describe(batch, History())
        first = int(decisions.rows["hand"].searchsorted(split_at(len(batch), FITTED_SHARE)))
        triples = baselines.boosting(decisions.inputs, decisions.rows["choice"], first, seed=0)
        return log_losses(triples, decisions.rows["choice"][first:]).mean(), time.process_time() - started

    def actions(self, name: str) -> str:
        model, seconds = self.fit(name, "all")
        result = self.score(name, "all", model, COUNTS, LIGHTGBM_THESIS)
        (ours, counts, thesis), (boosted, boosted_seconds) = result.scores, self.lightgbm(name)
        text = (
            f"{ours.decisions:,} decisions; counts {counts.log_loss.value:.4f}; "
            f"LightGBM on the thesis's inputs {thesis.log_loss.value:.4f}, on ours {boosted:.4f}; "
            f"Tellwise {ours.log_loss.value:.4f} [{ours.log_loss.low:.4f}, {ours.log_loss.high:.4f}], "
            f"accuracy {ours.accuracy.value:.1%}, calibration error {ours.calibration_error:.4f}; "
            f"fit {seconds:.0f} s, {seconds / boosted_seconds:.1f}× LightGBM's"
        )
        if sizes := result.sizes:
            text += f"; sizes {sizes.log_loss.value:.3f}, histogram {sizes.histogram_log_loss.value:.3f}"
        return text

    def ranges(self, name: str) -> str | None:
        if name not in ALL_CARDS_KNOWN:
            return None
        showdown, every = (
            self.score(name, cards, self.fit(name, cards)[0]).ranges for cards in ("showdown", "all")
        )
        assert showdown and every
        return (
            f"showdown cards {showdown.bits.value:.3f} bits "
            f"[{showdown.bits.low:.3f}, {showdown.bits.high:.3f}], "
            f"90% set holds {showdown.coverage:.1%}; "
            f"all cards {every.bits.value:.3f} bits, {every.coverage:.1%}; "
            f"ratio {showdown.bits.value / every.bits.value:.1%}"
        )

    def transfer(self, name: str) -> str | None:
        if name not in OTHER_SITES:
            return None
        outsider = self.outsider(OTHER_SITES[name])
        unseen = self.score(name, "outsider", outsider)
        cards: CardsUsed = "showdown" if name in ALL_CARDS_KNOWN else "all"
        adapted = self.score(name, "adapted", self.fit(name, cards, outsider)[0])
        gains = ", ".join(
            f"{each.label}: {each.gain.value:.3f} (from {each.gain.low:.3f})" for each in unseen.by_hands_seen
        )
        bits = f", {adapted.ranges.bits.value:.3f} bits" if adapted.ranges and cards == "showdown" else ""
        return (
            f"as it is {unseen.scores[0].log_loss.value:.4f}; "
            f"adapted {adapted.scores[0].log_loss.value:.4f}{bits}; "
            f"gain as it is over counts by hands seen, {gains}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser)
    parser.add_argument("parts", nargs="*", default=["actions", "ranges", "transfer"])
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--out", type=Path)
    parser.add_argument("--uncorrected", action="store_true")
    run = Run(parser.parse_args())
    if run.arguments.uncorrected:  # a prior that allows no shift
        lessons.PRIOR = prior_of(0, 0, 0, 0, drift=0.0, player_variance=0.0, threshold=1e18, fade=1.0)
    for name in run.arguments.sets:
        for part in run.arguments.parts:
            if text := {"actions": run.actions, "ranges": run.ranges, "transfer": run.transfer}[part](name):
                print(f"{name}, {part}: {text}", flush=True)


if __name__ == "__main__":
    main()
