"""The one problem to which every model and every convention reduces."""

from typing import NamedTuple

from flint import fmpq, fmpq_mat

from regproof.exact.certificate import is_minimiser
from regproof.exact.lasso import lasso
from regproof.exact.least_squares import least_norm, ridge
from regproof.exact.progress import Progress, quietly


class Minimum(NamedTuple):
    w: fmpq_mat
    unique: bool


def minimise(
    X: fmpq_mat, y: fmpq_mat, l1: fmpq | int, l2: fmpq | int, progress: Progress = quietly
) -> Minimum:
    """A certified minimiser of ½‖y − Xw‖² + l1‖w‖₁ + l2‖w‖²/2; of least norm if l1 = l2 = 0.

    y and w are columns, and l1, l2 ≥ 0.
    """
    l1, l2 = fmpq(l1), fmpq(l2)
    progress("Solving")
    candidate = _candidate(X, y, l1, l2, progress)
    progress("Checking the optimality conditions")
    if not is_minimiser(X, y, candidate.w, l1, l2):
        raise ArithmeticError("The exact solver's answer failed the optimality conditions.")
    return candidate


def _candidate(X: fmpq_mat, y: fmpq_mat, l1: fmpq, l2: fmpq, progress: Progress) -> Minimum:
    if l1:
        return Minimum(*lasso(X, y, l1, l2, progress))
    if l2:
        return Minimum(ridge(X, y, l2), unique=True)
    w, rank = least_norm(X, y)
    return Minimum(w, unique=rank == X.ncols())
