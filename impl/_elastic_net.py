"""The lasso and the elastic net."""

import numpy as np

from regproof.impl._problem import Fit, Problem, centred
from regproof.impl.textbook import coordinate_descent


def elastic_net(problem: Problem, alpha: float, l1_ratio: float) -> Fit:
    X, y, x_mean, y_mean = centred(problem)
    scale = np.sqrt(len(y) / problem.total_weight)
    w = coordinate_descent(X * scale, y * scale, alpha, l1_ratio)
    return Fit(w, float(y_mean - x_mean @ w))
