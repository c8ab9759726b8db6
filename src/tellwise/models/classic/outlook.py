"""What the thesis proposes but does not try (sections 5.7.4 and 6.2).

A method that keeps learning predicts a hand first and learns from it afterwards.
"""

import dataclasses
import itertools
from collections.abc import Iterator

import numpy as np

from tellwise.features.thesis import Patterns
from tellwise.models.classic import meta
from tellwise.models.classic.learners import BACKPROP, RPROP, SVM_POLY
from tellwise.models.classic.trial import Answers, Learner, Trial, labels

# In patterns.
WINDOWS = {"short": 200, "medium": 800, "long": 3_200}
_REFIT_EVERY = 100
_SVM_FITS = 5


def _stretches(patterns: Patterns, length: int) -> Iterator[slice]:
    """Divide patterns into stretches of about this length, each of whole hands."""
    starts = np.unique(np.searchsorted(patterns.hand, patterns.hand[::length]))
    return itertools.starmap(slice, itertools.pairwise([*starts, len(patterns)]))


def _refitting(trial: Trial, learner: Learner, *, every: int) -> Answers:
    both = Patterns.joined([trial.train, trial.test])
    parts = [
        trial.fit(learner, both[: len(trial.train) + stretch.start], trial.test[stretch])
        for stretch in _stretches(trial.test, every)
    ]
    return Answers(np.hstack([part.triples for part in parts]), np.hstack([part.choices for part in parts]))


def window(trial: Trial, length: int) -> Answers:
    """Refit an Rprop network on the latest ``length`` patterns, after every hundred."""
    return _refitting(trial, dataclasses.replace(RPROP, max_patterns=length), every=_REFIT_EVERY)


def windows(trial: Trial) -> Answers:
    """Meta 0 over the short, the medium and the long window."""
    return Answers.of(meta.meta0([window(trial, length).triples for length in WINDOWS.values()]))


def general(trial: Trial) -> Answers:
    """One backpropagation network for all players, which needs no pattern of the player in question."""
    return trial.fit(BACKPROP, trial.pool, trial.test)


def player_type(trial: Trial) -> Answers:
    """Like ``general``, with a network for each of the four types, as earlier hands assign them."""
    return trial.fit_by_group(BACKPROP, trial.pool, (trial.pool.player_type, trial.test.player_type))


def online(trial: Trial) -> Answers:
    """Train the backpropagation network further after each hand."""
    train, test = trial.train[-BACKPROP.max_patterns :], trial.test
    known, actual = labels(train), labels(test)
    triples = np.empty((trial.runs, len(test), 3))
    for run in range(trial.runs):
        network = BACKPROP.make(3, trial.seed_for("online", run))
        for _ in range(network.epochs):
            network.partial_fit(train.inputs, known, classes=range(3))
        triples[run] = network.predict_and_learn(test.inputs, actual, groups=test.hand)
    return Answers.of(triples)


def online_svm(trial: Trial) -> Answers:
    """Fit the polynomial SVM afresh for each fifth of the scored patterns, on all that came before."""
    return _refitting(trial, SVM_POLY, every=max(_REFIT_EVERY, -(-len(trial.test) // _SVM_FITS)))
