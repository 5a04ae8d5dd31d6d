"""What the theorems on the lasso and the elastic net say of the floating-point code."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import norm

from regproof.exact import solve
from regproof.impl import ElasticNet, Lasso, mse, soft_threshold
from regproof.impl.textbook import alpha_max, coordinate_descent, coordinate_update, duality_gap
from tests.impl.problems import (
    exact_answer,
    l1_ratios,
    objective,
    orthonormal,
    penalties,
    problems,
    seeds,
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

quarters = st.integers(-20, 20).map(lambda k: k / 4)


def lasso(X, y, alpha):
    return through_origin("lasso", X, y, alpha)


def elastic_net(X, y, alpha, rho):
    return through_origin("elastic-net", X, y, alpha, l1_ratio=rho)


@pytest.mark.claim("lasso/abs-subgradient", "lasso/soft-threshold-cases", "lasso/soft-threshold")
@given(quarters, quarters.map(abs))
def test_the_soft_threshold_meets_the_subgradient_condition_and_beats_a_grid(z, lam):
    w, grid = soft_threshold(z, lam), np.arange(-48, 49) / 8
    assert abs(z) <= lam if w == 0 else z - w == lam * np.sign(w)
    assert w == grid[np.argmin((grid - z) ** 2 / 2 + lam * np.abs(grid))]


@pytest.mark.claim("lasso/kkt-necessary", "lasso/kkt-sufficient", "elastic-net/kkt-sufficient")
@given(problems, penalties, l1_ratios, st.booleans())
def test_the_fit_meets_the_kkt_conditions_with_exact_zeros(data, alpha, rho, intercept):
    fitted = ElasticNet(alpha, l1_ratio=rho, fit_intercept=intercept).fit(*data)
    assert kkt_ratio(fitted, *data) <= THRESHOLD


@pytest.mark.claim("lasso/coordinate-update", "elastic-net/coordinate-update", "lasso/fixed-point")
@given(problems, penalties, l1_ratios, seeds)
def test_no_other_value_of_the_coordinate_does_better_than_the_update(data, alpha, rho, seed):
    w = whole_numbers(seed, data.X.shape[1])
    j, scale = seed % len(w), residual_scale(*data, w) ** 2

    def at(value):
        return objective(*data, np.where(np.arange(len(w)) == j, value, w), alpha, rho)

    best = coordinate_update(*data, w, j, alpha, rho)
    for rival in w[j], 0, best * 1.001, best * 0.999, best + 0.001, best - 0.001:
        assert_at_most(at(best), at(rival), scale + at(rival))


@pytest.mark.claim("lasso/fixed-point")
@given(unscaled, penalties, l1_ratios)
def test_no_coordinate_update_moves_the_fit(data, alpha, rho):
    w = elastic_net(*data, alpha, rho)
    updated = [coordinate_update(*data, w, j, alpha, rho) for j in range(len(w))]
    assert_close(updated, w, residual_scale(*data, w))


@pytest.mark.claim("lasso/duality-gap")
@given(unscaled, penalties | st.just(0.0), l1_ratios, seeds)
def test_the_gap_bounds_the_excess_anywhere_and_closes_at_the_optimum(data, alpha, rho, seed):
    best = exact_answer("elastic-net", *data, alpha, l1_ratio=rho, fit_intercept=False)[0][:-1]
    w = best + whole_numbers(seed, len(best)) / 100
    excess = objective(*data, w, alpha, rho) - objective(*data, best, alpha, rho)
    scale = residual_scale(*data, abs(w) + abs(best)) ** 2
    assert_at_most(excess, duality_gap(*data, w, alpha, rho), scale)
    assert_close(duality_gap(*data, best, alpha, rho), 0.0, scale)


@pytest.mark.claim("lasso/duality-gap", "lasso/fixed-point")
@given(tame, penalties, l1_ratios)
def test_coordinate_descent_ends_within_its_tolerance_of_the_fit(data, alpha, rho):
    reached = objective(*data, coordinate_descent(*data, alpha, rho), alpha, rho)
    best = objective(*data, elastic_net(*data, alpha, rho), alpha, rho)
    assert_at_most(reached, best + 1e-12 * np.mean(data.y**2) / 2)


@pytest.mark.claim("lasso/alpha-max")
@given(problems, st.sampled_from([1.0, 0.5, 0.3]), st.sampled_from([1, 1.001, 1e300]))
def test_all_is_zero_from_alpha_max_on_and_not_below(data, rho, factor):
    edge = alpha_max(*data, rho)
    assert not elastic_net(*data, min(edge * factor, 1e300), rho).any()
    assert elastic_net(*data, edge * 0.999, rho).any() == (edge > 0)


@pytest.mark.claim("lasso/orthonormal")
@given(orthonormal, quarters.map(abs))
def test_orthonormal_columns_are_soft_thresholded(data, lam):
    w, due = lasso(*data, lam / len(data.y)), soft_threshold(data.X.T @ data.y, lam)
    assert_close(w, due, norm(data.y))
    assert ((w == 0) == (due == 0)).all()


@pytest.mark.claim("lasso/norm-shrinks")
@given(problems, penalties, penalties)
def test_a_larger_penalty_never_raises_the_l1_norm(data, alpha, more):
    assert norm(lasso(*data, alpha + more), 1) <= norm(lasso(*data, alpha), 1) * (1 + 1e-10)


@pytest.mark.claim("lasso/constrained-form", "lasso/scalings", "lasso/map")
@given(unscaled, penalties, seeds)
def test_no_rival_wins_on_the_same_diamond_or_under_another_scaling(data, alpha, seed):
    X, y = data
    n, w = len(y), lasso(X, y, alpha)
    rival = w * (1 + whole_numbers(seed, len(w)) / 1000)
    inside = rival if norm(rival, 1) <= norm(w, 1) else rival * norm(w, 1) / norm(rival, 1)
    assert_at_most(mse(y, X @ w), mse(y, X @ inside), y @ y)
    # The last is −log posterior, for noise of variance 4 and a Laplace prior of scale 4/(nα).
    for of_rss, of_norm in (1, 2 * n * alpha), (1 / 2, n * alpha), (1 / 8, n * alpha / 4):
        best, other = (of_rss * n * mse(y, X @ v) + of_norm * norm(v, 1) for v in (w, rival))
        assert_at_most(best, other, y @ y)


@pytest.mark.claim("elastic-net/limits")
@given(tame, penalties)
def test_the_elastic_net_runs_from_ridge_to_the_lasso(data, alpha):
    ridge = through_origin("ridge", *data, len(data.y) * alpha)
    for rho, due in (1, lasso(*data, alpha)), (0, ridge), (1e-20, ridge):
        assert_close(elastic_net(*data, alpha, rho), due, sensitivity(*data))


@pytest.mark.claim("elastic-net/unique", "elastic-net/grouping")
@given(unscaled, penalties, st.sampled_from([0, 1 / 64, 1]), seeds)
def test_close_columns_get_close_coefficients_in_either_order(data, alpha, distance, seed):
    n, y = len(data.y), data.y
    X = np.column_stack([data.X, data.X[:, 0] + distance * whole_numbers(seed + 1, n)])
    w, l2 = elastic_net(X, y, alpha, 0.5), n * alpha / 2
    scale = sensitivity(X, y, l2)
    assert_at_most(abs(w[0] - w[-1]), norm(X[:, 0] - X[:, -1]) * norm(y) / l2, scale)
    assert_close(elastic_net(X[:, ::-1], y, alpha, 0.5)[::-1], w, scale)


@pytest.mark.parametrize("unit", [2.0**-30, 1, 2.0**30])
@pytest.mark.parametrize("copies", [1, 2**13], ids=["small", "large"])
@pytest.mark.parametrize(
    ("X", "y", "alpha"),
    [
        ([[-2, -1, -3], [2, -2, 3], [2, -3, 1], [-1, 0, -2]], [0, 0, -1, 5], 1.75),
        ([[1, -1, 0, 3], [1, -2, -2, 3], [-3, 0, 3, 0], [-2, -1, 1, -3]], [-3, -2, 3, -3], 1.5),
        ([[-1, 1, -3, -2], [2, 2, 0, -2], [1, 1, 1, 0], [0, -2, 1, 2]], [5, 5, 3, -1], 1.25),
    ],
)
def test_a_feature_that_ties_with_the_threshold_is_exactly_zero(X, y, alpha, copies, unit):
    scaled = np.tile(X, (copies, 1)) * unit, np.tile(y, copies) * unit
    fitted = Lasso(alpha * unit**2).fit(*scaled)
    assert [w == 0 for w in fitted.coef_] == [
        w == 0 for w in solve(X, y, "lasso", alpha=alpha).coef
    ]
