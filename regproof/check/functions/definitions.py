"""The exact value of each function, and the known ways to get it wrong."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz

from regproof.check.arrays import Array
from regproof.check.functions.sample import Sample
from regproof.check.models import Function
from regproof.exact.minimise import minimise
from regproof.exact.numbers import rational

FORMULAS = {
    Function.SOFT_THRESHOLD: "S(z, λ) = sign(z)·max(|z| − λ, 0), the minimiser of ½(w − z)² + λ|w|",
    Function.MSE: "MSE = Σr²/n, with r = y_true − y_pred",
    Function.RMSE: "RMSE = √(Σr²/n), with r = y_true − y_pred",
    Function.MAE: "MAE = Σ|r|/n, with r = y_true − y_pred",
}
_ROOT_BITS = 128


def exact_value(function: Function, sample: Sample) -> list[fmpq]:
    """An RMSE that is irrational is cut off after 128 bits."""
    if sample.lam is not None:
        one, lam = fmpq_mat([[1]]), rational(sample.lam)
        return [minimise(one, one * rational(z), lam, 0).w[0, 0] for z in sample.rows[:, 0]]
    errors = [rational(true) - rational(predicted) for true, predicted in sample.rows.tolist()]
    power = 1 if function is Function.MAE else 2
    mean = sum((abs(error) ** power for error in errors), fmpq(0)) / len(errors)
    if function is not Function.RMSE:
        return [mean]
    scale = fmpz(2) ** _ROOT_BITS
    return [fmpq((mean.p * mean.q * scale**2).isqrt(), mean.q * scale)]


# Each is given z and λ, or the errors r and their number n.
Slip = Callable[[Array, float], Array | np.floating[Any] | float]

_SQUARES: dict[str, Slip] = {
    "It sums, and does not divide by n.": lambda r, n: r @ r,
    "It divides by 2n, as a gradient-descent loss does.": lambda r, n: r @ r / (2 * n),
    "It divides by n − 1.": lambda r, n: r @ r / (n - 1),
    "It squares the mean error, and not each error.": lambda r, n: r.mean() ** 2,
    "It takes the variance of the errors, which leaves out their mean.": lambda r, n: r.var(),
}
SLIPS: dict[Function, dict[str, Slip]] = {
    Function.SOFT_THRESHOLD: {
        "The threshold is hard: what survives it is not shrunk.": lambda z, t: z * (abs(z) > t),
        "Below −λ it gives z − λ, where z + λ is due.": lambda z, t: (z - t) * (abs(z) > t),
        "It has no negative branch.": lambda z, t: np.maximum(z - t, 0),
        "The sign of z is lost.": lambda z, t: np.maximum(abs(z) - t, 0),
        "It lacks the max with 0, so small z change sign.": lambda z, t: z - np.sign(z) * t,
        "It thresholds at λ/2, which minimises (w − z)² + λ|w|.": lambda z, t: (
            z - z.clip(-t / 2, t / 2)
        ),
        "It returns what should be taken away: z clipped to ±λ.": lambda z, t: z.clip(-t, t),
    },
    Function.MSE: {
        **_SQUARES,
        "It takes the square root: that is the RMSE.": lambda r, n: np.sqrt(r @ r / n),
    },
    Function.RMSE: {
        **{text: lambda r, n, slip=slip: np.sqrt(slip(r, n)) for text, slip in _SQUARES.items()},
        "It lacks the square root: that is the MSE.": lambda r, n: r @ r / n,
        "It divides by n after the square root.": lambda r, n: np.sqrt(r @ r) / n,
        "It takes each root before the mean: that is the MAE.": lambda r, n: abs(r).mean(),
    },
    Function.MAE: {
        "It sums, and does not divide by n.": lambda r, n: abs(r).sum(),
        "It divides by n − 1.": lambda r, n: abs(r).sum() / (n - 1),
        "It lacks the absolute value.": lambda r, n: r.mean(),
        "It takes the absolute value after the mean.": lambda r, n: abs(r.mean()),
        "It takes the median, and not the mean.": lambda r, n: np.median(abs(r)),
    },
}
