"""What the theorems on ridge say of the floating-point code."""

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given
from numpy.linalg import LinAlgError, inv, norm

from regproof.impl import Ridge, mse
from regproof.impl.textbook import coordinate_update, ridge_closed_form
from tests.impl.problems import (
    orthonormal,
    penalties,
    problems,
    seeds,
    through_origin,
    unscaled,
    whole_numbers,
)
from tests.impl.ratios import THRESHOLD, assert_at_most, assert_close, kkt_ratio, sensitivity


def ridge(X, y, lam):
    return through_origin("ridge", X, y, lam)


def rationals(matrix):
    return fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in matrix])


@pytest.mark.claim("ridge/gradient")
@given(problems, penalties)
def test_the_gradient_vanishes_at_the_fit(data, lam):
    assert kkt_ratio(Ridge(lam).fit(*data), *data) <= THRESHOLD


@pytest.mark.claim("ridge/gram-positive-definite", "ridge/gram-invertible")
@given(problems, penalties)
def test_no_eigenvalue_of_the_penalised_gram_matrix_is_below_lambda_exactly(data, lam):
    X, penalty = rationals(data.X), rationals(lam * np.eye(data.X.shape[1]))
    gram = X.transpose() * X + penalty
    assert gram.det() > 0
    # Real roots are all at least 0 when the coefficients of Π(t + root) are.
    assert min((penalty - gram).charpoly().coeffs()) >= 0
    # So the inverse is at most 1/λ in norm.
    assert_at_most(norm(ridge(*data, lam)), norm(np.abs(data.X.T) @ np.abs(data.y)) / lam)


@pytest.mark.claim("myth/invertible-in-floats")
@pytest.mark.parametrize("x", [1.0, 1e8, 2.0**-30])
def test_in_floats_a_lambda_below_eps_times_the_diagonal_is_rounded_away(x):
    X, y, lost = np.array([[x, x]]), [1.0], np.spacing(x * x) / 4
    assert (X.T @ X + lost * np.eye(2) == X.T @ X).all()
    with pytest.raises(LinAlgError):
        ridge_closed_form(X, y, lost)
    assert_close((X @ ridge_closed_form(X, y, 64 * lost)), np.ones(1))
    assert_close(ridge(X, y, lost), np.full(2, 0.5 / x))


@pytest.mark.claim("ridge/closed-form", "ridge/dual", "ridge/augmented", "ridge/svd")
@given(unscaled, penalties)
def test_four_formulas_give_the_fit(data, lam):
    X, y = data
    (n, p), w = X.shape, ridge(X, y, lam)
    U, d, Vt = np.linalg.svd(X, full_matrices=False)
    stacked = np.vstack([X, np.sqrt(lam) * np.eye(p)]), np.append(y, np.zeros(p))
    scale = sensitivity(X, y, lam) + sensitivity(X.T, y, lam)
    assert_close(ridge_closed_form(X, y, lam), w, scale)
    assert_close(X.T @ np.linalg.solve(X @ X.T + lam * np.eye(n), y), w, scale)
    assert_close(through_origin("ols", *stacked), w, scale)
    assert_close(Vt.T @ (d / (d**2 + lam) * (U.T @ y)), w, scale)


@pytest.mark.claim("ridge/norm-shrinks")
@given(problems, penalties, penalties)
def test_a_larger_penalty_never_lengthens_the_coefficients(data, lam, more):
    assert_at_most(norm(ridge(*data, lam + more)), norm(ridge(*data, lam)))


@pytest.mark.claim("ridge/constrained-form", "ridge/map")
@given(unscaled, penalties, seeds)
def test_no_rival_fits_better_on_the_same_ball_or_is_likelier_under_the_prior(data, lam, seed):
    X, y = data
    w = ridge(X, y, lam)
    rival = w + whole_numbers(seed, len(w)) / 1000
    inside = rival if norm(rival) <= norm(w) else rival * norm(w) / norm(rival)
    assert_at_most(mse(y, X @ w), mse(y, X @ inside), y @ y)
    noise, prior = 2.0, 2.0 / lam  # variances
    best, other = (norm(y - X @ v) ** 2 / (2 * noise) + v @ v / (2 * prior) for v in (w, rival))
    assert_at_most(best, other, y @ y)


@pytest.mark.claim("ridge/orthonormal")
@given(orthonormal, penalties)
def test_orthonormal_columns_shrink_by_one_factor(data, lam):
    assert_close(ridge(*data, lam), data.X.T @ data.y / (1 + lam), norm(data.y))


@pytest.mark.claim("ridge/coordinate-update")
@given(unscaled, penalties, seeds)
def test_the_coordinate_update_is_ridge_on_the_partial_residual(data, lam, seed):
    X, y = data
    w = whole_numbers(seed, X.shape[1])
    due = ridge(X[:, :1], y - X[:, 1:] @ w[1:], lam)[0]
    assert_close(coordinate_update(X, y, w, 0, lam / len(y), l1_ratio=0), due, abs(due) + 1e-16)


@pytest.mark.claim("ridge/bias-variance")
@given(seeds, penalties)
def test_ridge_trades_a_known_bias_for_less_variance(seed, lam):
    X = 20 * np.eye(3, 2) + whole_numbers(seed, 3, 2)
    A = np.column_stack([ridge(X, unit, lam) for unit in np.eye(3)])
    gram, shrunk = X.T @ X, inv(X.T @ X + lam * np.eye(2))
    size = np.linalg.cond(gram)
    assert_close(A @ X - np.eye(2), -lam * shrunk, size)
    assert_close(A @ A.T, shrunk @ gram @ shrunk, size * norm(A) ** 2)
    assert np.linalg.eigvalsh(inv(gram) - A @ A.T).min() > 0
