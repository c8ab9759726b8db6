"""One division of patterns into training and test, and the classifiers that are fitted on it."""

import functools
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tellwise.features.thesis import Patterns
from tellwise.models.classic import meta
from tellwise.models.classic.meta import Triples

TRAINING_SHARE = 0.7
STREETS = {"flop": 1, "turn": 2, "river": 3}


@dataclass(frozen=True)
class Answers:
    """A method's answers, by run and test pattern. A method without chance has one run."""

    triples: Triples
    picks: NDArray[np.int64]
    """The predicted class among ``classes``. With four, or an SVM, it need not be the likeliest action."""
    classes: int = 3

    @property
    def choices(self) -> NDArray[np.int64]:
        """The predicted class among three."""
        return meta.MERGED[self.picks] if self.classes == 4 else self.picks

    @classmethod
    def of(cls, triples: Triples) -> "Answers":
        """Predict the likeliest action of each triple."""
        triples = triples if triples.ndim == 3 else triples[None]
        return cls(triples, triples.argmax(axis=-1))

    @classmethod
    def joined(cls, parts: list[tuple[NDArray[np.bool_], "Answers"]]) -> "Answers":
        """Put together forecasts whose masks cover each pattern once."""
        shape = max(len(part.choices) for _, part in parts), len(parts[0][0])
        whole = cls(np.empty((*shape, 3)), np.empty(shape, dtype=np.int64), parts[0][1].classes)
        for rows, part in parts:
            whole.triples[:, rows], whole.picks[:, rows] = part.triples, part.picks
        return whole


@dataclass(frozen=True)
class Learner:
    """A kind of classifier. ``make(classes, seed)`` returns an unfitted scikit-learn classifier."""

    name: str
    make: Callable[[int, int], Any]
    repeated: bool = False  # fitted once for each run, from other starting weights
    max_patterns: int = 200_000  # of more than this, the latest are used


def labels(patterns: Patterns, classes: int = 3) -> NDArray[np.int64]:
    """Return the actions among three or four classes."""
    return meta.MERGED[patterns.action] if classes == 3 else patterns.action.astype(np.int64)


def chronological_cut(patterns: Patterns) -> int:
    """Return the size of the training part: 70% of the patterns, less those of a hand that this splits."""
    if not len(patterns):
        return 0
    return int(np.searchsorted(patterns.hand, patterns.hand[int(TRAINING_SHARE * len(patterns))]))


@dataclass(frozen=True, kw_only=True)
class Trial:
    """What a method may learn from and what it must predict, each in time order.

    ``pool`` holds the patterns of the players at large, all from before the first of ``test``.
    """

    train: Patterns
    test: Patterns
    pool: Patterns
    seed: int = 0
    runs: int = 1
    _forecasts: dict[tuple[str, int, bool], Answers] = field(default_factory=dict, init=False, repr=False)

    @functools.cached_property
    def rehearsal(self) -> "Trial":
        """The same division inside the training part, to judge classifiers without the test patterns."""
        cut = chronological_cut(self.train)
        return Trial(train=self.train[:cut], test=self.train[cut:], pool=self.pool[:0], seed=self.seed)

    def seed_for(self, name: str, run: int = 0) -> int:
        return int(np.random.SeedSequence([self.seed, zlib.crc32(name.encode()), run]).generate_state(1)[0])

    def classify(self, learner: Learner, *, classes: int = 3, per_street: bool = False) -> Answers:
        """Predict the test patterns with one classifier, or with one for each street. Fits only once."""
        key = learner.name, classes, per_street
        if key not in self._forecasts:
            train, test = self.train, self.test
            groups = (train.street, test.street) if per_street else None
            self._forecasts[key] = self.fit_by_group(learner, train, groups, classes=classes)
        return self._forecasts[key]

    def fit_by_group(
        self, learner: Learner, train: Patterns, groups: tuple[Any, Any] | None, *, classes: int = 3
    ) -> Answers:
        """Fit a classifier for each group, given the groups of ``train`` and of the test patterns.

        A group without training patterns learns from them all.
        """
        if groups is None:
            return self.fit(learner, train, self.test, classes=classes)
        parts = []
        for group in np.unique(groups[1]):
            known, asked = groups[0] == group, groups[1] == group
            lesson = train[known] if known.any() else train
            parts.append((asked, self.fit(learner, lesson, self.test[asked], classes=classes)))
        return Answers.joined(parts)

    def fit(self, learner: Learner, train: Patterns, test: Patterns, *, classes: int = 3) -> Answers:
        """Fit on ``train`` and predict ``test``. Four classes are merged to three afterwards."""
        train = train[-learner.max_patterns :]
        targets = labels(train, classes)
        seen = np.unique(targets)
        runs = self.runs if learner.repeated else 1
        chances = np.zeros((runs, len(test), classes))
        picks = np.empty((runs, len(test)), dtype=np.int64)
        for run in range(runs):
            if len(seen) < 2:  # nothing to tell apart
                picks[run] = seen[0] if len(seen) else 1
                chances[run][:, seen] = 1
                continue
            seed = self.seed_for(f"{learner.name} {classes}", run)
            classifier = learner.make(classes, seed).fit(train.inputs, targets)
            chances[run][:, seen] = classifier.predict_proba(test.inputs)
            picks[run] = classifier.predict(test.inputs)
        if classes == 4:
            chances = meta.merge_probabilities(chances)
        # One imagined pattern, spread evenly, keeps an action that was never seen from being impossible.
        return Answers((len(train) * chances + 1 / 3) / (len(train) + 1), picks, classes)
