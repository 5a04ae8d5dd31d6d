"""Linear regression in numpy and scipy: estimators, losses, and the `textbook` formulas."""

from regproof.impl._estimators import (
    ElasticNet,
    HuberRegression,
    LADRegression,
    Lasso,
    LinearRegression,
    Ridge,
)
from regproof.impl._inputs import ConvergenceWarning
from regproof.impl._linear_model import NotFittedError
from regproof.impl._losses import huber_loss, mae, mse, rmse
from regproof.impl._path import RegularizationPath, regularization_path
from regproof.impl.textbook import soft_threshold

__all__ = [
    "ConvergenceWarning",
    "ElasticNet",
    "HuberRegression",
    "LADRegression",
    "Lasso",
    "LinearRegression",
    "NotFittedError",
    "RegularizationPath",
    "Ridge",
    "huber_loss",
    "mae",
    "mse",
    "regularization_path",
    "rmse",
    "soft_threshold",
]
