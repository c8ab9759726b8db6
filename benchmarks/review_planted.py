"""Whether a leak that is planted in a strong player comes first in their review.

python benchmarks/review_planted.py PLURIBUS_LIBRARY [--hands 2000] [--rough] [--only NUMBER...]

Each bot is the model's clone of Pluribus but for one habit, and plays two plain clones. Habits, length
and seed were fixed beforehand. The clone has errors of its own, which the planted leak has to outrank.
"""

import argparse
import functools
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tellwise.analysis.review import judging
from tellwise.analysis.review.review import review
from tellwise.cards.classes import hand_class
from tellwise.features.history import Game
from tellwise.game.hand import Street
from tellwise.library.library import Library
from tellwise.play.arena import play_match
from tellwise.play.bot import Decision, View
from tellwise.play.model_bots import CloneMaker
from tellwise.play.styles import raises_so_far, starting_place

SEED = 28


class Habit(NamedTuple):
    """On a street, after so many bets and raises, it may turn the clone's decision into another."""

    name: str
    street: Street
    raises: int
    change: Callable[[View, Decision], Decision]
    spot: str
    """A part of the name of the leak that should come first, whose error is ``error``."""
    error: str


def group(view: View) -> str:
    return hand_class(view.cards, view.board).group


def folds_unless(good: Callable[[View], bool]) -> Callable[[View, Decision], Decision]:
    return lambda view, usual: usual if good(view) else view.fold()


def never_folds(view: View, usual: Decision) -> Decision:
    return view.call() if usual == view.fold() else usual


def raises_instead(share: float) -> Callable[[View, Decision], Decision]:
    return lambda view, usual: view.raise_pot(share) if usual == view.fold() else usual


PREFLOP, FLOP, TURN, RIVER = Street
FOLDS, CALLS = "folds too much", "calls too much"
premium, made = folds_unless(lambda v: starting_place(v) < 0.05), folds_unless(lambda v: group(v) == "value")
HABITS = (
    Habit("opens only the best 5%", PREFLOP, 0, premium, "Before anyone", FOLDS),
    Habit("defends only the best 5%", PREFLOP, 1, premium, "Facing an open", FOLDS),
    Habit("3-bets what it would fold", PREFLOP, 1, raises_instead(1), "Facing an open", "raises too much"),
    Habit("never folds to a 3-bet", PREFLOP, 2, never_folds, "Facing a 3-bet", CALLS),
    Habit("folds less than top pair to a flop bet", FLOP, 1, made, "Facing a flop bet", FOLDS),
    Habit("never folds to a flop bet", FLOP, 1, never_folds, "Facing a flop bet", CALLS),
    Habit(
        "raises what it would fold to a flop bet", FLOP, 1, raises_instead(2), "flop bet", "bluffs too much"
    ),
    Habit("never folds to a turn bet", TURN, 1, never_folds, "Facing a turn bet", CALLS),
    Habit("never folds to a river bet", RIVER, 1, never_folds, "Facing a river bet", CALLS),
    Habit("never bets the river", RIVER, 0, lambda view, _: view.call(), "on the river", "misses value"),
)


class Planted:
    def __init__(self, maker: CloneMaker, habit: Habit) -> None:
        self._clone, self._habit = maker(), habit

    def act(self, view: View) -> Decision:
        usual, habit = self._clone.act(view), self._habit
        applies = (view.street, raises_so_far(view)) == (habit.street, habit.raises)
        return habit.change(view, usual) if applies else usual


def ranked(maker: CloneMaker, habit: Habit, hands: int) -> str:
    planted = functools.partial(Planted, maker, habit)
    planted.__name__ = "planted"
    with tempfile.TemporaryDirectory() as folder:
        play_match([planted, maker, maker], hands=hands, seed=SEED, out=Path(folder) / "match.phhs")
        library = Library(Path(folder) / "library")
        library.import_paths([Path(folder) / "match.phhs"])
        leaks = review(library, "planted", last=None, trust=0).leaks
    ranks = (n for n, each in enumerate(leaks, 1) if habit.spot in each.spot and each.error == habit.error)
    top = (f"{each.spot}, {each.error}: {each.loss_bb_per_100:.1f} ({each.errors})" for each in leaks[:2])
    return f"| {habit.name} | {next(ranks, 'none')} | {' | '.join(top)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pluribus", type=Library)
    parser.add_argument("--hands", type=int, default=2000)
    parser.add_argument("--only", type=int, nargs="+", default=range(len(HABITS)))
    parser.add_argument("--rough", action="store_true", help="confirm nothing by full plans, to save time")
    given = parser.parse_args()
    judging.CONFIRMED *= not given.rough
    maker = CloneMaker.of(given.pluribus, "Pluribus", Game.BIG_BET)
    print("| the bot | rank of its leak | first leak, in bb/100 (errors) | second |\n|---|--:|---|---|")
    for number in given.only:
        print(ranked(maker, HABITS[number], given.hands), flush=True)
