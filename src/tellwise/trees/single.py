"""One classification or regression tree, as a scikit-learn estimator."""

import json
from collections.abc import Collection
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted

from tellwise.errors import InputError, StorageError
from tellwise.trees import drawing, saving
from tellwise.trees.base import TreeEstimator, hold_out
from tellwise.trees.columns import Floats
from tellwise.trees.rules import LabelledTree, Rule
from tellwise.trees.structure import Tree


class _SingleTree(TreeEstimator):
    tree_: Tree

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        min_gain: float = 0.0,
        symbolic: Collection[str | int] = (),
        validation_fraction: float | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.symbolic = symbolic
        self.validation_fraction = validation_fraction
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. ``X`` is an array, a Polars or pandas frame, or a list of lists or of dicts."""
        examples = self._examples(X, y)
        weights = _weights(sample_weight, len(examples.target))
        held = np.zeros(len(weights), bool)
        if self.validation_fraction is not None:
            held = hold_out(examples, self.validation_fraction, check_random_state(self.random_state))
        if not (weights[held].any() and weights[~held].any()):
            held[:] = False
        self.tree_ = self._grow(examples, weights * ~held)
        if held.any():
            self._prune(examples.matrix.compress(held, axis=1), examples.target[held], weights[held])
        return self

    def prune(
        self, X: Any, y: Any, *, loss: Literal["errors", "brier"] = "errors", leaf_cost: float = 0.0
    ) -> Self:
        """Cut every subtree that does no better than a leaf on these rows, which it was not fitted on.

        A classifier counts its ``"errors"``; ``"brier"`` (half the squared error of the class shares) also
        keeps splits that sharpen the shares. A regressor sums squared errors. Each extra leaf must save more
        than ``leaf_cost`` of that sum.
        """
        if loss not in ("errors", "brier"):
            raise InputError(f"loss must be 'errors' or 'brier', not {loss!r}.")
        matrix = self._matrix(X)
        y = self._checked_target(y, matrix[0])
        if is_classifier(self):
            codes = {label: code for code, label in enumerate(self.classes_.tolist())}
            y = np.array([codes.get(label, -1) for label in y.tolist()])
        self._prune(matrix, y, np.ones(len(y)), loss, leaf_cost)
        return self

    def _prune(
        self, matrix: Floats, y: Floats, weights: Floats, loss: str = "errors", cost: float = 0.0
    ) -> None:
        targets, answers = y[:, None], self.tree_.values
        if is_classifier(self):
            labels = np.arange(len(self.classes_))
            # One wrong class is a squared distance of 2 between indicator vectors.
            targets, weights = (targets == labels) * 1.0, weights / 2
            if loss == "errors":
                answers = (answers.argmax(axis=1)[:, None] == labels) * 1.0
        self.tree_ = self.tree_.pruned(self.tree_.apply(matrix), targets, weights, answers, cost)

    def apply(self, X: Any) -> NDArray[np.int64]:
        """Return the node that answers each row; ``Rule.node`` is in the same numbering."""
        matrix = self._matrix(X)
        return self.tree_.apply(matrix)

    @property
    def feature_importances_(self) -> Floats:
        """Each attribute's share of all the gain in the tree."""
        check_is_fitted(self)
        nodes = self.tree_.nodes[self.tree_.nodes["children"] > 0]
        gains = np.bincount(nodes["attribute"], nodes["gain"] * nodes["weight"], self.n_features_in_)
        return gains / (gains.sum() or 1.0)

    def _labelled(self) -> LabelledTree:
        check_is_fitted(self)
        return LabelledTree(
            self.tree_, self.target_name_, self.classes_.tolist() if is_classifier(self) else None
        )

    def rules(self) -> list[Rule]:
        """Return one rule for each leaf, and one for each node's values that were too rare for a branch."""
        return self._labelled().rules()

    def __str__(self) -> str:
        return "\n".join(map(str, self.rules())) if hasattr(self, "tree_") else repr(self)

    def to_svg(self) -> str:
        """Draw the tree. The picture takes the text colour of the page that it is put into."""
        return drawing.draw(self._labelled())

    def to_json(self) -> str:
        """Return the fitted tree as JSON, which ``from_json`` reads. Fitting options are not kept."""
        return json.dumps(saving.to_document(self._labelled(), named=hasattr(self, "feature_names_in_")))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Return the tree that ``to_json`` or ``tellwise tree --json`` wrote, ready to predict."""
        labelled, named = saving.from_json(text)
        estimator = cls()
        if is_classifier(estimator) != (labelled.classes is not None):
            other = "TreeRegressor" if labelled.classes is None else "TreeClassifier"
            raise StorageError(f"This tree is a {other}: read it with {other}.from_json.")
        return estimator._adopt(labelled, named=named)

    def _adopt(self, labelled: LabelledTree, *, named: bool) -> Self:
        self._remember(labelled.tree.attributes, named=named)
        self.tree_, self.target_name_ = labelled.tree, labelled.target
        if labelled.classes is not None:
            self.classes_ = np.array(labelled.classes)
        return self


class TreeClassifier(ClassifierMixin, _SingleTree):
    """An ID3 tree: one branch for each value of a symbolic attribute, a threshold on a numeric one.

    A node is split if that gains more than ``min_gain`` bits, down to ``max_depth`` (at most 200), and each
    branch has ``min_samples_leaf`` rows. Text and booleans are symbolic; ``symbolic`` adds columns by name or
    position. With ``validation_fraction``, that share of the rows is held out to prune the tree.
    """

    def predict_proba(self, X: Any) -> Floats:
        """Return the shares of ``classes_`` among the training rows at each row's node."""
        nodes = self.apply(X)
        return self.tree_.values[nodes]

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


class TreeRegressor(RegressorMixin, _SingleTree):
    """A tree whose leaves hold means. Options are as for ``TreeClassifier``; gain is the fall in variance."""

    def predict(self, X: Any) -> Floats:
        nodes = self.apply(X)
        return self.tree_.values[nodes, 0]


def _weights(sample_weight: Any, size: int) -> Floats:
    if sample_weight is None:
        return np.ones(size)
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (size,) or weights.min() < 0 or not weights.any():
        raise InputError("sample_weight needs one weight for each row, none negative and not all zero.")
    return weights
