"""C-SVMs with probabilities (section 3.3 of the thesis), on scikit-learn's LIBSVM."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from tellwise.errors import InputError

Kernel = Literal["linear", "poly", "rbf", "sigmoid"]

# The solver can circle for ever among patterns that are almost alike, and scikit-learn sets no limit.
_MAX_ITERATIONS = 10_000_000


class Calibrated(ClassifierMixin, BaseEstimator):
    """Gives probabilities to a classifier that has only margins, by a logistic regression on them.

    ``predict`` stays the classifier's own, so it may differ from the likeliest class. The regression is
    fitted on the training margins: cross-validating them, as LIBSVM does, would cost five times the fit.
    It is too sure of itself where the classifier can learn its training patterns by heart.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # see _MAX_ITERATIONS
            self.estimator_ = clone(self.estimator).fit(X, y)
        self.classes_ = self.estimator_.classes_
        self.regression_ = LogisticRegression(solver="newton-cholesky").fit(self._margins(X), y)
        return self

    def _margins(self, X: ArrayLike) -> NDArray[np.float64]:
        margins = self.estimator_.decision_function(X)
        return margins.reshape(len(margins), -1)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self.estimator_.predict(X)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return self.regression_.predict_proba(self._margins(X))


def support_vector_machine(
    kernel: Kernel = "linear",
    *,
    C: float = 5.0,
    degree: int = 2,
    scale: float | None = None,
    offset: float = 1.0,
    strategy: Literal["one-vs-all", "one-vs-one"] = "one-vs-all",
) -> ClassifierMixin:
    """Return an unfitted SVM. The polynomial kernel is ``(scale * <x, y> + offset) ** degree``.

    ``scale`` is LIBSVM's gamma, by default 1 / inputs. Fitting time grows with the square of the patterns.
    """
    if strategy not in ("one-vs-all", "one-vs-one"):
        raise InputError(f"The strategy is one-vs-all or one-vs-one, not {strategy!r}.")
    gamma = "auto" if scale is None else scale
    machine = SVC(kernel=kernel, C=C, degree=degree, gamma=gamma, coef0=offset, max_iter=_MAX_ITERATIONS)
    return Calibrated(OneVsRestClassifier(machine) if strategy == "one-vs-all" else machine)
