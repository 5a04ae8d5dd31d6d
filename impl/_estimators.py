"""The estimators. Each states its objective, checks its parameters and calls one solver.

In every objective r = y − Xw − b, and sums over rows are weighted by `sample_weight`.
"""

import numpy as np

from regproof.impl import _inputs
from regproof.impl._elastic_net import elastic_net
from regproof.impl._least_squares import least_squares
from regproof.impl._linear_model import LinearModel
from regproof.impl._problem import Fit, Problem


class LinearRegression(LinearModel):
    """Minimises Σr². Of many minimisers it returns the one of least ‖w‖."""

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def _solve(self, problem: Problem) -> Fit:
        return least_squares(problem)


class Ridge(LinearModel):
    """Minimises Σr² + α‖w‖². `penalize_intercept` adds αb², as a column of ones in X would."""

    def __init__(
        self, alpha: float = 1.0, *, fit_intercept: bool = True, penalize_intercept: bool = False
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.penalize_intercept = penalize_intercept

    def _solve(self, problem: Problem) -> Fit:
        alpha = _inputs.non_negative("alpha", self.alpha)
        if _inputs.flag("penalize_intercept", self.penalize_intercept) and problem.fit_intercept:
            with_ones = np.column_stack([np.ones(len(problem.y)), problem.X])
            w = least_squares(Problem(with_ones, problem.y, problem.weights, False), alpha).coef
            return Fit(w[1:], float(w[0]))
        return least_squares(problem, alpha)


class ElasticNet(LinearModel):
    """Minimises Σr²/(2n) + αρ‖w‖₁ + α(1 − ρ)‖w‖²/2, where ρ is `l1_ratio`."""

    def __init__(
        self, alpha: float = 1.0, *, l1_ratio: float = 0.5, fit_intercept: bool = True
    ) -> None:
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept

    def _solve(self, problem: Problem) -> Fit:
        return elastic_net(problem, self.alpha, self.l1_ratio)


class Lasso(ElasticNet):
    """Minimises Σr²/(2n) + α‖w‖₁."""

    def __init__(self, alpha: float = 1.0, *, fit_intercept: bool = True) -> None:
        super().__init__(alpha, l1_ratio=1.0, fit_intercept=fit_intercept)
