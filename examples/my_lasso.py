"""A lasso as tutorials write it, and the same with its mistake mended."""

import numpy as np


class TutorialLasso:
    def __init__(self, lam=1.0, sweeps=1000):
        self.lam, self.sweeps = lam, sweeps

    def fit(self, X, y):
        x_mean, y_mean = X.mean(axis=0), y.mean()
        X, y, w = X - x_mean, y - y_mean, np.zeros(X.shape[1])
        for _ in range(self.sweeps):
            old = w.copy()
            for j in np.flatnonzero(np.ptp(X, axis=0)):
                z = X[:, j] @ (y - X @ w + X[:, j] * w[j]) / len(y)
                w[j] = self.update(z, X[:, j])
            if not abs(w - old).max() > 1e-6 * abs(w).max():
                break
        self.coef_, self.intercept_ = w, y_mean - x_mean @ w
        return self

    def update(self, z, column):
        return np.sign(z) * max(abs(z) - self.lam, 0)


class MendedLasso(TutorialLasso):
    def update(self, z, column):
        return super().update(z, column) / np.mean(column**2)
