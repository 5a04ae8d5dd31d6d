"""Errors as ratios to what rounding explains. A stable solver scores about 1."""

import numpy as np
from numpy.linalg import norm

from regproof.impl import LinearRegression, Ridge

EPS = np.finfo(float).eps
THRESHOLD = 30


def ratio(error, scale):
    """The largest |error| / (eps·scale). An error of zero scores 0 even where the scale is zero."""
    error, scale = np.broadcast_arrays(np.abs(error), scale)
    with np.errstate(divide="ignore"):
        return np.max(error[error != 0] / (EPS * scale[error != 0]), initial=0)


def assert_close(actual, due, scale=None):
    """`scale` is the size of the numbers that were rounded; by default, the largest due."""
    assert np.shape(actual) == np.shape(due)
    scale = np.max(np.abs(due)) if scale is None else scale
    assert ratio(np.subtract(actual, due), scale) <= THRESHOLD, f"got {actual}, due {due}"


def assert_at_most(value, bound, scale=None):
    scale = np.abs(bound) if scale is None else scale
    assert ratio(np.maximum(np.subtract(value, bound), 0), scale) <= THRESHOLD, f"{value} > {bound}"


def residual_scale(X, y, w, b=0.0):
    """‖y‖ + Σ‖x_j‖|w_j| + √n|b|, the size of the terms that cancel in the residual."""
    return norm(y) + norm(X, axis=0) @ np.abs(w) + np.sqrt(len(y)) * abs(b)


def sensitivity(X, y, l2=0.0):
    """κ·‖y‖/σ, with κ the condition of XᵀX + l2·I and σ² its least eigenvalue."""
    eigenvalues = np.linalg.eigvalsh(X.T @ X) + l2
    return eigenvalues[-1] / eigenvalues[0] ** 1.5 * norm(y)


def kkt_ratio(fitted, X, y, weights=None):
    """The worst breach of the optimality conditions, over eps·‖x_j‖·`residual_scale`."""
    weights = np.ones(len(y)) if weights is None else weights
    if isinstance(fitted, LinearRegression):
        l1 = l2 = 0
    elif isinstance(fitted, Ridge):
        l1, l2 = 0, fitted.alpha
    else:
        l1, l2 = weights.sum() * fitted.alpha * np.array([fitted.l1_ratio, 1 - fitted.l1_ratio])
    w, b, roots = fitted.coef_, fitted.intercept_, np.sqrt(weights)
    X, y = X * roots[:, None], y * roots
    r = y - X @ w - b * roots
    c = X.T @ r - l2 * w
    breach = np.where(w == 0, np.maximum(np.abs(c) - l1, 0), c - l1 * np.sign(w))
    scale = residual_scale(X, y, w, b * roots.max())
    of_intercept = ratio(r @ roots, norm(roots) * scale) if fitted.fit_intercept else ratio(b, 0)
    return max(ratio(breach, norm(X, axis=0) * scale), of_intercept)
