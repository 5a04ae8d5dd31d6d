"""What every solver is given, and what it returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regproof.impl._inputs import Array, as_data, as_weights, flag

# From this many entries in X on, speed is worth the last digits.
LARGE = 50_000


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
    """`gap` bounds the distance to the minimum, where the loss is Σr²/2."""

    coef: Array
    intercept: float
    converged: bool
    gap: float = 0.0
    rank: int = 0
    steps: int = 1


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
