"""Many trees as one: bagging, where each has one vote, and boosting, where validation sets its say."""

import math
import numbers
from collections.abc import Collection
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils import check_random_state, check_scalar

from tellwise.trees.base import TreeEstimator, hold_out
from tellwise.trees.columns import Floats
from tellwise.trees.growing import Examples
from tellwise.trees.rules import LabelledTree
from tellwise.trees.single import TreeClassifier, TreeRegressor
from tellwise.trees.structure import Tree


class _Ensemble(TreeEstimator):
    n_estimators: int
    random_state: int | np.random.RandomState | None

    def fit(self, X: Any, y: Any) -> Self:
        """Grow ``estimators_``, single trees that vote with ``estimator_weights_``."""
        check_scalar(self.n_estimators, "n_estimators", numbers.Integral, min_val=1)
        trees, weights = self._members(self._examples(X, y), check_random_state(self.random_state))
        kind, classes = (
            (TreeClassifier, self.classes_.tolist()) if is_classifier(self) else (TreeRegressor, None)
        )
        named = hasattr(self, "feature_names_in_")
        self.estimators_ = [
            kind()._adopt(LabelledTree(tree, self.target_name_, classes), named=named) for tree in trees
        ]
        self.estimator_weights_ = np.array(weights) / sum(weights)
        return self

    def _members(self, examples: Examples, random: np.random.RandomState) -> tuple[list[Tree], list[float]]:
        raise NotImplementedError


class _Voting(ClassifierMixin, _Ensemble):
    def predict_proba(self, X: Any) -> Floats:
        """Return each class's share of the vote. It ranks the classes but is no calibrated probability."""
        matrix = self._matrix(X)
        rows = np.arange(matrix.shape[1])
        votes = np.zeros((len(rows), len(self.classes_)))
        for member, weight in zip(self.estimators_, self.estimator_weights_, strict=True):
            votes[rows, member.tree_.predict(matrix).argmax(axis=1)] += weight
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


class _Bagging(_Ensemble):
    def __init__(
        self,
        *,
        n_estimators: int = 25,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        min_gain: float = 0.0,
        symbolic: Collection[str | int] = (),
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.symbolic = symbolic
        self.random_state = random_state

    def _members(self, examples: Examples, random: np.random.RandomState) -> tuple[list[Tree], list[float]]:
        size = len(examples.target)
        draws = (
            np.bincount(random.randint(size, size=size), minlength=size) for _ in range(self.n_estimators)
        )
        return [self._grow(examples, times.astype(np.float64)) for times in draws], [1.0] * self.n_estimators


class BaggedClassifier(_Voting, _Bagging):
    """Trees grown on bootstrap samples; the class with the most votes wins. See ``TreeClassifier``."""


class BaggedRegressor(RegressorMixin, _Bagging):
    """The mean of regression trees grown on bootstrap samples. See ``TreeRegressor``."""

    def predict(self, X: Any) -> Floats:
        matrix = self._matrix(X)
        return np.mean([member.tree_.predict(matrix)[:, 0] for member in self.estimators_], axis=0)


class BoostedClassifier(_Voting):
    """Trees that each attend to the mistakes of those before, weighted by how they do on validation rows.

    This is AdaBoost (SAMME), except that each round holds out a fresh ``validation_fraction`` of the rows and
    measures the tree's error there. A tree that is no better than chance is dropped.
    """

    def __init__(
        self,
        *,
        n_estimators: int = 50,
        max_depth: int | None = 5,
        min_samples_leaf: int = 1,
        min_gain: float = 0.0,
        symbolic: Collection[str | int] = (),
        validation_fraction: float = 0.25,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.symbolic = symbolic
        self.validation_fraction = validation_fraction
        self.random_state = random_state

    def _members(self, examples: Examples, random: np.random.RandomState) -> tuple[list[Tree], list[float]]:
        trees, says = [], []
        weights = np.ones(len(examples.target))
        for _ in range(self.n_estimators):
            held = hold_out(examples, self.validation_fraction, random)
            tree = self._grow(examples, weights * ~held)
            wrong = tree.predict(examples.matrix).argmax(axis=1) != examples.target
            # Half a row on each side keeps the say finite when a small validation set shows no mistake.
            odds = (weights[held & ~wrong].sum() + 0.5) / (weights[held & wrong].sum() + 0.5)
            factor = odds * (examples.classes - 1)
            if factor > 1:
                trees.append(tree)
                says.append(math.log(factor))
                weights[wrong] *= factor
                weights = np.maximum(weights / weights.mean(), 1e-8)
        return (trees, says) if trees else ([self._grow(examples, weights)], [1.0])
