"""The lasso and the elastic net: the quick solver, then the careful one if doubt remains."""

from dataclasses import replace

from regproof.impl._careful_lasso import careful_lasso
from regproof.impl._inputs import Array
from regproof.impl._least_squares import least_squares
from regproof.impl._problem import Fit, Problem

TOL = 1e-10
MAX_ITER = 10_000


def elastic_net(
    problem: Problem, l1: float, l2: float, start: Array, tol: float, max_iter: int
) -> Fit:
    """Minimises Σr²/(2n) + l1‖w‖₁ + l2‖w‖²/2, and gives the gap in those units."""
    n = problem.total_weight
    if l1 == 0:
        fit = least_squares(problem, n * l2)
    else:
        fit = careful_lasso(problem, n * l1, n * l2, start, tol, max_iter)
    return replace(fit, gap=fit.gap / n)
