"""Sound pieces from which the subjects are built. They share nothing with regproof."""

import numpy as np


def centred(X, y):
    X, y = np.array(X, dtype=float), np.array(y, dtype=float)
    shift = X - X[0]  # so that a constant column becomes exactly 0
    return shift - shift.mean(axis=0), y - y.mean(), X.mean(axis=0), y.mean()


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def norms(X):
    sizes = np.linalg.norm(X, axis=0)
    return np.where(sizes > 0, sizes, 1.0)


def soft(z, t):
    return np.sign(z) * np.maximum(abs(z) - t, 0)


def least_squares(X, y, l2=0.0):
    p = X.shape[1]
    A = np.vstack([X, np.sqrt(l2) * np.eye(p)])
    return np.linalg.lstsq(A / norms(A), np.append(y, np.zeros(p)), rcond=1e-13)[0] / norms(A)


def descend(X, y, update, sweeps=5000, settled=None):
    G, c, w = X.T @ X, X.T @ y, np.zeros(X.shape[1])
    squares = G.diagonal()
    for _ in range(sweeps):
        old = w.copy()
        for j in np.flatnonzero(squares):
            w[j] = update(c[j] - G[j] @ w + squares[j] * w[j], squares[j])
        moved = abs(w - old)
        if settled(moved) if settled else not squares @ moved**2 > 1e-14 * (squares @ w**2):
            break
    return w


def net(X, y, l1, l2=0.0, **limits):
    """Minimises RSS/2 + l1‖w‖₁ + l2‖w‖²/2."""
    if not l1:
        return least_squares(X, y, l2)
    return descend(X, y, lambda z, h: (z - max(min(z, l1), -l1)) / (h + l2), **limits)


def around_means(solve):
    """A solver for centred data, as a function that fits an intercept too."""

    def fit(X, y, **parameters):
        Xc, yc, x_mean, y_mean = centred(X, y)
        w = solve(Xc, yc, **parameters)
        return w, y_mean - x_mean @ w

    fit.__name__ = solve.__name__
    return fit


ols = around_means(least_squares)
ridge = around_means(lambda X, y, alpha: least_squares(X, y, alpha))
lasso = around_means(lambda X, y, alpha: net(X, y, len(y) * alpha))


@around_means
def elastic_net(X, y, alpha, l1_ratio):
    return net(X, y, len(y) * alpha * l1_ratio, len(y) * alpha * (1 - l1_ratio))


class Ridge:
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        self.coef_, self.intercept_ = ridge(X, y, alpha=self.alpha)
        return self

    def predict(self, X):
        return X @ self.coef_ + self.intercept_
