"""The problems without an L1 term, which are linear systems."""

from flint import fmpq, fmpq_mat

from regproof.exact.matrices import gram, independent_columns, submatrix


def ridge(X: fmpq_mat, y: fmpq_mat, l2: fmpq) -> fmpq_mat:
    """For l2 > 0, by the smaller of two systems that give the same w (`ridge/dual`)."""
    Xt = X.transpose()
    if X.ncols() > X.nrows():
        return Xt * gram(Xt, l2).solve(y)
    return gram(X, l2).solve(Xt * y)


def least_norm(X: fmpq_mat, y: fmpq_mat) -> tuple[fmpq_mat, int]:
    """The least-squares solution in X's row space (`ols/minimum-norm`), and X's rank."""
    n, p = X.nrows(), X.ncols()
    Xt = X.transpose()
    if p > n:
        # w = Xᵀz is in the row space for any z, and is a minimiser when z fits y by XXᵀz.
        z, rank = least_norm(gram(Xt), y)
        return Xt * z, rank
    G, moment = gram(X), Xt * y
    basis = independent_columns(G)
    if len(basis) == p:
        return G.solve(moment), p
    # These rows of the normal equation imply the others, and they span X's row space.
    span = submatrix(G, range(p), basis)
    return span * gram(span).solve(submatrix(moment, basis, [0])), len(basis)
