"""What the theorems on least squares say of the floating-point code."""

import numpy as np
import pytest
from hypothesis import given
from numpy.linalg import LinAlgError, inv, matrix_rank, norm

from regproof.impl import LinearRegression, mse
from regproof.impl.textbook import normal_equation
from tests.impl.problems import (
    build,
    problems,
    seeds,
    sizes,
    tame,
    through_origin,
    unscaled,
    whole_numbers,
)
from tests.impl.ratios import (
    THRESHOLD,
    assert_at_most,
    assert_close,
    kkt_ratio,
    residual_scale,
    sensitivity,
)


def linear_map(X):
    """The A with ŵ = Ay, read off one fit a column."""
    return np.column_stack([through_origin("ols", X, unit) for unit in np.eye(len(X))])


@pytest.mark.claim(
    "ols/loss-expansion", "ols/gradient", "calculus/linear-form", "calculus/quadratic-form"
)
@given(unscaled, seeds)
def test_mse_expands_as_a_quadratic_whose_central_difference_is_the_gradient(data, seed):
    X, y = data
    w, h = whole_numbers(seed, 2, X.shape[1])
    ahead, here, behind = (len(y) * mse(y, X @ (w + t * h)) for t in (1, 0, -1))
    assert_close(here, y @ y - 2 * w @ X.T @ y + w @ X.T @ X @ w)
    assert_close((ahead - behind) / 2, (-2 * X.T @ y + 2 * X.T @ X @ w) @ h, ahead + behind)


@pytest.mark.claim("ols/normal-equation", "ols/weighted")
@given(problems, seeds)
def test_the_fit_solves_the_weighted_normal_equation(data, seed):
    weights = 1.7 ** whole_numbers(seed, len(data.y))
    assert kkt_ratio(LinearRegression().fit(*data, weights), *data, weights) <= THRESHOLD


@pytest.mark.claim("ols/closed-form", "ols/gram-invertible")
@given(unscaled)
def test_the_closed_form_is_the_fit_exactly_when_the_columns_are_independent(data):
    if matrix_rank(data.X) == data.X.shape[1]:
        assert_close(normal_equation(*data), through_origin("ols", *data), sensitivity(*data))
    else:
        with pytest.raises(LinAlgError):
            normal_equation(*data)


@pytest.mark.claim("ols/singular-when-wide")
@given(seeds, sizes, sizes)
def test_more_columns_than_rows_are_never_independent(seed, n, more):
    data = build(seed, n, n + more, ["scaled"])
    assert LinearRegression(fit_intercept=False).fit(*data).rank_ <= n
    with pytest.raises(LinAlgError):
        normal_equation(*data)


@pytest.mark.claim("ols/simple-regression")
@given(tame)
def test_the_slope_of_one_feature_is_sxy_over_sxx(data):
    x, y = data.X[:, 0] - data.X[:, 0].mean(), data.y - data.y.mean()
    slope = LinearRegression().fit(data.X[:, :1], data.y).coef_[0]
    assert_close(slope, x @ y / (x @ x), norm(data.y) / norm(x))


@pytest.mark.claim("ols/minimum-norm")
@given(unscaled, seeds)
def test_a_minimiser_in_the_row_space_is_the_one_returned(data, seed):
    w = data.X.T @ whole_numbers(seed, len(data.y))
    assert_close(through_origin("ols", data.X, data.X @ w), w)


@pytest.mark.claim("ols/hat-matrix", "ols/unbiased", "ols/gauss-markov")
@given(seeds)
def test_the_fit_is_the_unbiased_linear_map_of_least_variance(seed):
    X = np.vstack([20 * np.eye(2), np.zeros((1, 2))]) + whole_numbers(seed, 3, 2)
    A = linear_map(X)
    H, size = X @ A, np.linalg.cond(X) ** 2
    assert_close(H.T, H, size)
    assert_close(H @ H, H, size)
    assert_close(np.trace(H), 2.0, size)
    assert_close(A @ X, np.eye(2), size)
    assert_close(A @ A.T, inv(X.T @ X), size * norm(A) ** 2)
    rival = A + whole_numbers(seed, 2, 3) @ (np.eye(3) - H) / 100
    assert_at_most(norm(A, axis=1), norm(rival, axis=1))


@pytest.mark.claim("ols/maximum-likelihood")
@given(unscaled, seeds)
def test_no_nearby_coefficients_make_gaussian_noise_likelier(data, seed):
    X, y = data
    w = through_origin("ols", X, y)
    rival = w + whole_numbers(seed, len(w)) / 1000
    best, other = (np.prod(np.exp(-(((y - X @ v) / 9) ** 2) / 2)) for v in (w, rival))
    assert_at_most(other, best, best * (1 + residual_scale(X, y, w)))


@pytest.mark.claim("ols/leave-one-out")
@given(tame)
def test_a_left_out_residual_is_the_residual_over_one_minus_the_leverage(data):
    X, y = data
    leverage = X[-1] @ through_origin("ols", X, np.eye(len(y))[-1])
    residual = y[-1] - X[-1] @ through_origin("ols", X, y)
    left_out = y[-1] - X[-1] @ through_origin("ols", X[:-1], y[:-1])
    assert_close(left_out, residual / (1 - leverage), norm(y) / (1 - leverage))


@pytest.mark.claim("ols/gradient-descent")
@given(tame, seeds)
def test_a_short_step_descends_and_a_newton_step_lands_on_the_fit(data, seed):
    X, y = data
    w = whole_numbers(seed, X.shape[1])
    r = y - X @ w
    assert_at_most(mse(y, X @ (w + X.T @ r / norm(X) ** 2)), mse(y, X @ w))
    landed = w + normal_equation(X, r)
    assert_close(landed, through_origin("ols", X, y), sensitivity(X, abs(r) + abs(y)))
