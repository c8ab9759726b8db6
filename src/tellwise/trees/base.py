"""What single trees and ensembles share: scikit-learn's conventions for input, and the growth limits."""

import numbers
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import check_array, check_consistent_length, check_scalar, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from tellwise.errors import InputError
from tellwise.trees.columns import Attribute, Floats, describe, encode, is_missing, split_columns
from tellwise.trees.growing import Examples, grow
from tellwise.trees.structure import Tree


class TreeEstimator(BaseEstimator):
    """An estimator that grows trees on a table of numbers, dates and symbols."""

    max_depth: int | None
    min_samples_leaf: int
    min_gain: float
    symbolic: Collection[str | int]
    attributes_: tuple[Attribute, ...]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _examples(self, X: Any, y: Any) -> Examples:
        """Learn the table's attributes and classes, and code its rows."""
        if self.max_depth is not None:
            check_scalar(self.max_depth, "max_depth", numbers.Integral, min_val=1)
        check_scalar(self.min_samples_leaf, "min_samples_leaf", numbers.Integral, min_val=1)
        check_scalar(self.min_gain, "min_gain", numbers.Real, min_val=0)
        names, columns = split_columns(X)
        self.target_name_ = str(getattr(y, "name", None) or "y")
        y = self._checked_target(y, columns[0])
        symbolic = [self.symbolic] if isinstance(self.symbolic, str) else self.symbolic
        attributes = describe(names or [f"x{index}" for index in range(len(columns))], columns, symbolic)
        self._remember(attributes, named=names is not None)
        if is_classifier(self):
            self.classes_, y = np.unique(y, return_inverse=True)
        classes = len(getattr(self, "classes_", ()))
        return Examples(attributes, encode(attributes, columns), y.astype(np.float64), classes)

    def _remember(self, attributes: tuple[Attribute, ...], *, named: bool) -> None:
        self.attributes_, self.n_features_in_ = attributes, len(attributes)
        if named:
            self.feature_names_in_ = np.array([attribute.name for attribute in attributes], dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _checked_target(self, y: Any, column: NDArray[Any]) -> NDArray[Any]:
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = column_or_1d(y, warn=True)
        check_consistent_length(column, y)
        if y.dtype == object and any(map(is_missing, y)):
            raise InputError("The target has missing values: leave those rows out.")
        y = check_array(y, ensure_2d=False, dtype=None if is_classifier(self) else np.float64, input_name="y")
        if is_classifier(self):
            check_classification_targets(y)
        return y

    def _matrix(self, X: Any) -> Floats:
        """Code new rows as the training rows were coded."""
        check_is_fitted(self)
        _, columns = split_columns(
            X, list(self.feature_names_in_) if hasattr(self, "feature_names_in_") else None
        )
        if len(columns) != self.n_features_in_:
            raise InputError(
                f"X has {len(columns)} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return encode(self.attributes_, columns)

    def _grow(self, examples: Examples, weights: Floats) -> Tree:
        return grow(
            examples,
            weights,
            max_depth=self.max_depth,
            min_rows=self.min_samples_leaf,
            min_gain=self.min_gain,
        )


def hold_out(examples: Examples, fraction: float, random: np.random.RandomState) -> NDArray[np.bool_]:
    """Pick validation rows at random, evenly over the classes or the target's range. Never all rows."""
    check_scalar(
        fraction, "validation_fraction", numbers.Real, min_val=0, max_val=1, include_boundaries="neither"
    )
    size = len(examples.target)
    by_target = np.lexsort((random.random_sample(size), examples.target))
    held = np.empty(size, bool)
    held[by_target] = np.diff(np.floor(np.arange(size + 1) * fraction)) > 0
    return held
