"""What every solver is given, and what it returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regproof.impl._inputs import Array, as_data, as_weights, flag


@dataclass(frozen=True)
class Problem:
    """Checked data. Every weight is positive; None stands for all ones."""

    X: Array
    y: Array
    weights: Array | None
    fit_intercept: bool

    @property
    def total_weight(self) -> float:
        return len(self.y) if self.weights is None else float(self.weights.sum())


@dataclass(frozen=True)
class Fit:
    coef: Array
    intercept: float


def checked_problem(
    X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, fit_intercept: bool
) -> Problem:
    """Rows of zero weight are deleted here, so that they cannot sway a scale or a rank."""
    X, y = as_data(X, y)
    weights = None if sample_weight is None else as_weights(sample_weight, len(y))
    if weights is not None and not weights.all():
        kept = np.flatnonzero(weights)
        X, y, weights = X[kept], y[kept], weights[kept]
    return Problem(X, y, weights, flag("fit_intercept", fit_intercept))


def centred(problem: Problem) -> tuple[Array, Array, Array, float]:
    """Centred X and y with each row times the root of its weight, and the means taken off."""
    data = np.column_stack([problem.X, problem.y])
    means = np.zeros(data.shape[1])
    if problem.fit_intercept:
        means = data[0] + np.average(data - data[0], axis=0, weights=problem.weights)
    data -= means
    if problem.weights is not None:
        data *= np.sqrt(problem.weights)[:, None]
    return data[:, :-1], data[:, -1], means[:-1], means[-1]
