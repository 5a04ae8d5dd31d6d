"""The intermediate values that a person would write down on the way to a fit."""

from dataclasses import dataclass

from flint import fmpq, fmpq_mat

from regproof.exact.fit import Fit
from regproof.exact.matrices import column, gram, independent_columns, moment, submatrix

_INVERTED_BY_HAND = 4  # unknowns


@dataclass(frozen=True)
class Working:
    """X and y are centred when there is an intercept, and l1, l2 are as in `minimise`."""

    l1: fmpq
    l2: fmpq
    gram: fmpq_mat
    moment: fmpq_mat  # Xᵀy
    unknowns: tuple[int, ...]  # the active set, or every feature when l1 = 0
    signs: fmpq_mat
    system: fmpq_mat  # system · solution = right
    right: fmpq_mat
    solution: fmpq_mat
    rank: int
    inverse: fmpq_mat | None
    threshold: fmpq  # αρ
    correlations: tuple[fmpq, ...]  # x_jᵀr/n − α(1 − ρ)w_j, which KKT compares with αρ
    residuals: fmpq_mat | None


def work_out(fit: Fit, most_rows: int) -> Working:
    """Residuals are left out of a table with more than `most_rows` rows."""
    X, y = fit.problem.centred
    n, w = X.nrows(), fit.w
    l1, l2 = fit.problem.objective.penalties(n)
    shifted, c = gram(X, l2), moment(X, y)
    unknowns = tuple(j for j, w_j in enumerate(w.entries()) if w_j or not l1)
    signs = column([1 if w[j, 0] > 0 else -1 for j in unknowns])
    system = submatrix(shifted, unknowns, unknowns)
    rank = len(independent_columns(system))
    return Working(
        l1=l1,
        l2=l2,
        gram=gram(X),
        moment=c,
        unknowns=unknowns,
        signs=signs,
        system=system,
        right=submatrix(c, unknowns, [0]) - signs * l1,
        solution=submatrix(w, unknowns, [0]),
        rank=rank,
        inverse=system.inv() if 1 < rank == len(unknowns) <= _INVERTED_BY_HAND else None,
        threshold=l1 / n,
        correlations=tuple(((c - shifted * w) / n).entries()),
        residuals=y - X * w if n <= most_rows else None,
    )
