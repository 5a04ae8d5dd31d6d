"""Whether a lasso minimiser is the only one.

All minimisers have the same fit, and so the same correlations c − Gw. Another one can therefore
bring in only a feature that is tied, with |c − Gw|_j = l1, and only with that correlation's sign.
It exists exactly when the tied columns, so signed, have a non-negative combination that lies in
the span of the active ones. Dependent columns alone do not settle it: the signs may forbid it.
"""

from flint import fmpq, fmpq_mat

from regproof.exact.active_set import search
from regproof.exact.matrices import column, gram, submatrix


def is_only_minimiser(G: fmpq_mat, c: fmpq_mat, l1: fmpq, w: fmpq_mat) -> bool:
    """For a minimiser w whose active columns are independent, as `search` gives."""
    pull = (c - G * w).entries()
    active = [j for j, w_j in enumerate(w.entries()) if w_j]
    tied = [j for j, w_j in enumerate(w.entries()) if not w_j and abs(pull[j]) == l1]
    if not tied:
        return True
    # The Gram matrix of what is left of the tied columns outside the span of the active ones.
    cross = submatrix(G, active, tied)
    outside = submatrix(G, tied, tied)
    outside -= cross.transpose() * submatrix(G, active, active).solve(cross)
    signs = [pull[j] / l1 for j in tied]
    size = range(len(tied))
    signed = fmpq_mat([[signs[i] * signs[j] * outside[i, j] for j in size] for i in size])
    return not _has_non_negative_null_vector(signed)


def _has_non_negative_null_vector(M: fmpq_mat) -> bool:
    """For positive semi-definite M, decided by one more lasso.

    ½vᵀMv + ½(Σv − 2)² + ‖v‖₁ is at least 3/2, with equality just when Mv = 0, v ≥ 0 and Σv = 1.
    Conversely, at a minimiser with Mv = 0 every correlation is 2 − Σv, so v has one sign.
    """
    ones = column([1] * M.nrows())
    v = search(M + gram(ones.transpose()), ones * 2, fmpq(1))
    return not any((M * v).entries())
