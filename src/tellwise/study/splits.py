"""Scoring methods on one division of one player's patterns (sections 5.2.5 and 5.6)."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from tellwise.features.thesis import Patterns
from tellwise.models.classic.learners import THESIS_LEARNERS
from tellwise.models.classic.meta import confusion_matrix
from tellwise.models.classic.methods import METHODS
from tellwise.models.classic.trial import STREETS, TRAINING_SHARE, Answers, Trial, chronological_cut, labels

Row: TypeAlias = dict[str, Any]

CHRONOLOGICAL = "chronological"
RANDOM_SPLITS = tuple(f"random-{number}" for number in range(10))

_IN_EIGHT_VARIANTS = {learner.name: learner for learner in THESIS_LEARNERS}


def divide(patterns: Patterns, split: str, *, seed: int) -> tuple[Patterns, Patterns]:
    """Return the training and the test patterns, 70 to 30."""
    if split == CHRONOLOGICAL:
        training = np.arange(len(patterns)) < chronological_cut(patterns)
    else:
        order = np.random.default_rng([seed, RANDOM_SPLITS.index(split)]).permutation(len(patterns))
        training = order < TRAINING_SHARE * len(patterns)
    return patterns[training], patterns[~training]


def score_split(
    patterns: Patterns, pool: Patterns, *, split: str, methods: Sequence[str], runs: int, seed: int
) -> list[Row]:
    """Return the rows of results. The thesis's four methods come in all eight variants."""
    train, test = divide(patterns, split, seed=seed)
    own_seed = seed * (len(RANDOM_SPLITS) + 1) + (CHRONOLOGICAL, *RANDOM_SPLITS).index(split)
    trial = Trial(train=train, test=test, pool=pool, seed=own_seed, runs=runs)
    rows: list[Row] = []
    for name in methods:
        if name not in _IN_EIGHT_VARIANTS:
            rows += score(name, METHODS[name].predict(trial), test)
            continue
        for classes in (3, 4):
            for per_street in (False, True):
                answers = trial.classify(_IN_EIGHT_VARIANTS[name], classes=classes, per_street=per_street)
                rows += score(name, answers, test, per_street=per_street)
    return rows


def score(method: str, forecast: Answers, test: Patterns, *, per_street: bool = False) -> Iterator[Row]:
    """Yield a row for each street: the median accuracy of the runs, and the median run's confusion matrix."""
    hits = forecast.choices == labels(test)
    parts = {street: test.street == number for street, number in STREETS.items()}
    for street, rows in (parts if per_street else {"all": np.ones(len(test), bool)} | parts).items():
        if not rows.any():
            continue
        rates = hits[:, rows].mean(axis=1)
        picks = forecast.picks[np.argsort(rates, kind="stable")[len(rates) // 2], rows]
        matrix = confusion_matrix(labels(test[rows], forecast.classes), picks, classes=forecast.classes)
        yield {
            "method": method,
            "classes": forecast.classes,
            "trained_on": street if per_street else "all",
            "street": street,
            "accuracy": float(np.median(rates)),
            "confusion": matrix.tolist(),
        }
