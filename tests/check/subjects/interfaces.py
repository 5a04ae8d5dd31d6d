"""One right ridge, in each of the forms that users' code takes."""

import numpy as np

from .solvers import Ridge, ridge, with_ones


class OnlyPredicts:
    def __init__(self, reg_factor):
        self.reg_factor = reg_factor

    def fit(self, X, y):
        self._w, self._b = ridge(X, y, alpha=self.reg_factor)

    def predict(self, X):
        return (X @ self._w + self._b)[:, None]


class TakesItsPenaltyInFit(Ridge):
    def __init__(self):
        pass

    def fit(self, X, y, lam):
        self.alpha = lam
        return super().fit(X, y)


class KeepsTheInterceptInCoef(Ridge):
    def fit(self, X, y):
        w, b = ridge(X, y, alpha=self.alpha)
        self.coef_ = np.append(b, w)

    def predict(self, X):
        return with_ones(X) @ self.coef_


def returns_a_pair(X, y, lambda_):
    w, b = ridge(X, y, alpha=lambda_)
    return list(w), b


def returns_the_intercept_first(X, y, alpha):
    return ridge(X, y, alpha=alpha)[::-1]


def returns_one_vector(X, y, alpha):
    w, b = ridge(X, y, alpha=alpha)
    return np.append(b, w)


def returns_a_model(X, y, alpha):
    return Ridge(alpha).fit(X, y)


def builds_a_model(alpha):
    return Ridge(alpha)


def has_its_own_names(X, y, shrinkage, method, exact=False):
    assert (method, exact) == ("qr", True)
    return ridge(X, y, alpha=shrinkage)


def returns_nothing(X, y, alpha):
    ridge(X, y, alpha=alpha)
