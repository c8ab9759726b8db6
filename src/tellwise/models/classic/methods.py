"""Every classic method by name, and ``forecast``, which runs one on any hands."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.errors import InputError, NotFoundError
from tellwise.features.thesis import Patterns, patterns
from tellwise.game.batch import HandBatch
from tellwise.models.classic import baselines, ensembles, learners, outlook
from tellwise.models.classic.meta import Triples
from tellwise.models.classic.trial import Answers, Learner, Trial

MIN_PATTERNS = 100
"""With fewer training patterns, ``forecast`` gives a player no classifier of their own."""


@dataclass(frozen=True)
class Method:
    predict: Callable[[Trial], Answers]
    summary: str
    timed: bool = False
    """Needs the test patterns to come after the training patterns."""
    personal: bool = True
    """Is fitted for one player at a time."""
    every_decision: bool = False
    """Also suits preflop and later actions on a street."""


def _single(learner: Learner, summary: str) -> dict[str, Method]:
    return {learner.name: Method(lambda trial: trial.classify(learner), summary)}


METHODS: dict[str, Method] = {
    "majority": Method(
        baselines.majority,
        "the player's most-chosen action on the street",
        personal=False,
        every_decision=True,
    ),
    "generic": Method(baselines.generic, "fixed rules for everybody", personal=False, every_decision=True),
    "specific": Method(
        baselines.specific,
        "the player's counts in twelve situations",
        timed=True,
        personal=False,
        every_decision=True,
    ),
    **_single(learners.PERCEPTRON, "perceptron, delta rule"),
    **_single(learners.BACKPROP, "network, online backpropagation"),
    **_single(learners.RPROP, "network, Rprop"),
    **_single(learners.SVM_LINEAR, "SVM, linear kernel"),
    **_single(learners.SVM_POLY, "SVM, polynomial kernel"),
    **_single(learners.SVM_RBF, "SVM, RBF kernel"),
    **_single(learners.SVM_SIGMOID, "SVM, sigmoid kernel"),
    "meta0": Method(ensembles.meta0, "the sum of the thesis's classifiers"),
    "meta1": Method(ensembles.meta1, "their highest value for each action"),
    "reliability": Method(ensembles.reliability, "their sum, weighed by reliability"),
    "vote": Method(ensembles.vote, "their sum, weighed by past success", timed=True),
    **{
        f"window-{name}": Method(
            functools.partial(outlook.window, length=length),
            f"Rprop on the latest {length:,} patterns",
            timed=True,
        )
        for name, length in outlook.WINDOWS.items()
    },
    "windows": Method(outlook.windows, "the sum of the three windows", timed=True),
    "online": Method(outlook.online, "backpropagation, trained further after each hand", timed=True),
    "online-svm": Method(outlook.online_svm, "polynomial SVM, refitted as hands arrive", timed=True),
    "general": Method(outlook.general, "one network for all players", timed=True, personal=False),
    "player-type": Method(outlook.player_type, "a network for each player type", timed=True, personal=False),
    **_single(learners.TREE, "a pruned decision tree"),
    **_single(learners.BAGGING, "bagged decision trees"),
    **_single(learners.ADABOOST, "decision trees boosted by reweighting"),
    **_single(learners.FOREST, "random forest"),
    **_single(learners.BOOSTING, "gradient boosting"),
}


@dataclass(frozen=True, eq=False)
class Forecasts:
    """Probability triples (fold, check or call, bet or raise), sorted by hand and step."""

    hand: NDArray[np.int64]
    """The index of the hand in its batch."""
    step: NDArray[np.int64]
    triples: Triples


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise NotFoundError(f"There is no method {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]


def forecast(
    method: str,
    hands: HandBatch,
    *,
    first_scored: int,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Forecasts:
    """Predict the decisions that the method covers, in the hands from index ``first_scored`` on.

    ``hands`` are in time order. A method learns from the hands before ``first_scored``; one that keeps
    learning also from each scored hand, once it has predicted it. The players with under ``MIN_PATTERNS``
    training patterns share one classifier, fitted on everybody's.
    """
    chosen = method_named(method)
    every = patterns(hands, every_decision=chosen.every_decision)
    cut = np.searchsorted(every.hand, first_scored)
    train, test = every[:cut], every[cut:]
    triples = np.empty((len(test), 3))
    if len(test) and not len(train):
        raise InputError(
            f"{method} has nothing to learn from: the earlier hands hold no decision that it covers."
        )
    done = 0
    for known, asked in _shares(train, test, personal=chosen.personal):
        trial = Trial(train=train[known], test=test[asked], pool=train, seed=seed)
        triples[asked] = chosen.predict(trial).triples[0]
        done += len(trial.test)
        if progress:
            progress(done, len(test))
    return Forecasts(test.hand.copy(), test.step.astype(np.int64), triples)


def _shares(
    train: Patterns, test: Patterns, *, personal: bool
) -> Iterator[tuple[NDArray[np.bool_] | slice, NDArray[np.bool_]]]:
    """Yield the training and the test patterns of each separate fit."""
    rest = np.ones(len(test), dtype=bool)
    if personal:
        trained, tested = train.player.copy(), test.player.copy()  # contiguous, for the many comparisons
        for player in np.intersect1d(np.flatnonzero(np.bincount(trained) >= MIN_PATTERNS), tested):
            rest &= tested != player
            yield trained == player, tested == player
    if rest.any():
        yield slice(None), rest
