"""Least squares and ridge."""

import numpy as np

from regproof.impl._problem import Fit, Problem, centred


def least_squares(problem: Problem, alpha: float = 0.0) -> Fit:
    X, y, x_mean, y_mean = centred(problem)
    p = X.shape[1]
    w = np.linalg.lstsq(np.vstack([X, np.sqrt(alpha) * np.eye(p)]), np.r_[y, np.zeros(p)])[0]
    return Fit(w, float(y_mean - x_mean @ w))
