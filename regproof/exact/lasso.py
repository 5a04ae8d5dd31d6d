"""The problems with an L1 term: the lasso and the elastic net."""

from flint import fmpq, fmpq_mat

from regproof.exact.active_set import search
from regproof.exact.matrices import column, columns_of, gram, moment
from regproof.exact.progress import Progress
from regproof.exact.uniqueness import is_only_minimiser


def lasso(
    X: fmpq_mat, y: fmpq_mat, l1: fmpq, l2: fmpq, progress: Progress
) -> tuple[fmpq_mat, bool]:
    """For l1 > 0, a minimiser and whether it is the only one.

    The Gram matrix of a wide X would dwarf X. So solve on some columns, and take in more until
    each one left out is strictly inside its KKT bound, and is thus zero in every minimiser.
    """
    n, p = X.nrows(), X.ncols()
    if p <= n:
        G, c = gram(X, l2), moment(X, y)
        w = search(G, c, l1, progress)
        return w, l2 > 0 or is_only_minimiser(G, c, l1, w)
    chosen: dict[int, fmpq] = {}
    while True:
        Z = columns_of(X, list(chosen))
        G, c = gram(Z, l2), moment(Z, y)
        v = search(G, c, l1, progress)
        chosen = dict(zip(chosen, v.entries(), strict=True))
        pull = [abs(pull_j) for pull_j in moment(X, y - Z * v).entries()]
        waiting = [j for j in range(p) if j not in chosen and pull[j] >= l1]
        if not waiting:
            w = column([chosen.get(j, 0) for j in range(p)])
            return w, l2 > 0 or is_only_minimiser(G, c, l1, v)
        waiting.sort(key=pull.__getitem__, reverse=True)
        chosen |= dict.fromkeys(waiting[: max(2 * n, len(chosen))], fmpq(0))
