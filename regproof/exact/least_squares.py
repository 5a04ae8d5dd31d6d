"""The problems without an L1 term, which are linear systems."""

from flint import fmpq, fmpq_mat

from regproof.exact.matrices import columns_of, gram, independent_columns, moment, submatrix


def ridge(X: fmpq_mat, y: fmpq_mat, l2: fmpq) -> fmpq_mat:
    """For l2 > 0, by the smaller of two systems that give the same w (`ridge/dual`)."""
    if X.ncols() > X.nrows():
        return moment(X, gram(X.transpose(), l2).solve(y))
    return gram(X, l2).solve(moment(X, y))


def least_norm(X: fmpq_mat, y: fmpq_mat) -> tuple[fmpq_mat, int]:
    """The least-squares solution in X's row space (`ols/minimum-norm`), and X's rank."""
    if X.ncols() > X.nrows():
        return _least_norm_of_wide(X, y)
    G, c = gram(X), moment(X, y)
    basis = independent_columns(G)
    if len(basis) == X.ncols():
        return G.solve(c), len(basis)
    # These rows of the normal equation imply the others, and they span X's row space.
    span = columns_of(G, basis)
    return span * gram(span).solve(submatrix(c, basis, [0])), len(basis)


def _least_norm_of_wide(X: fmpq_mat, y: fmpq_mat) -> tuple[fmpq_mat, int]:
    """w combines independent rows of X, by the weights z that fit y best."""
    K = gram(X.transpose())
    basis = independent_columns(K)
    fits = columns_of(K, basis)
    # Most wide problems interpolate y, and then need no second Gram matrix with twice the digits.
    z = submatrix(K, basis, basis).solve(submatrix(y, basis, [0]))
    if fits * z != y:
        z = gram(fits).solve(moment(fits, y))
    return moment(submatrix(X, basis, range(X.ncols())), z), len(basis)
