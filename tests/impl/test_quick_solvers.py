"""The float64 solvers alone. In an estimator the careful ones would cover for their faults."""

import numpy as np
import pytest

from regproof.impl import LinearRegression, Ridge, _least_squares
from regproof.impl._centred import Centred
from regproof.impl._cholesky import by_cholesky, well_conditioned_factor
from regproof.impl._leaps import Leaps
from regproof.impl._problem import Problem, checked_problem
from regproof.impl._quick_lasso import QuickLasso
from regproof.impl._working_set import WorkingSet
from tests.impl.problems import answer, estimator, exact_answer, gaussian, whole_numbers
from tests.impl.ratios import THRESHOLD, assert_close, kkt_ratio

VARIANTS = "plain", "no-intercept", "offset", "weighted", "weighted-no-intercept"


def variant(name, X, y):
    weights = np.arange(len(y)) % 3 + 1.0 if "weighted" in name else None
    return Problem(X + 1000 * (name == "offset"), y, weights, "no-intercept" not in name)


def quick_lasso(problem, alpha, rho, solver=None, start=None, max_iter=1000):
    l1, l2 = problem.total_weight * alpha * np.array([rho, 1 - rho])
    start = np.zeros(problem.X.shape[1]) if start is None else start
    return (solver or QuickLasso(problem)).solve(l1, l2, start, 1e-10, max_iter)


def assert_optimal(fit, problem, alpha, rho):
    model = estimator("elastic-net", alpha, l1_ratio=rho, fit_intercept=problem.fit_intercept)
    model.coef_, model.intercept_ = fit.coef, fit.intercept
    assert fit.converged
    assert kkt_ratio(model, problem.X, problem.y, problem.weights) <= THRESHOLD


@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize("l2", [0, 2.5])
@pytest.mark.parametrize("shape", [(40, 6), (6, 40)], ids=["tall", "wide"])
def test_cholesky_loses_no_more_than_the_condition_of_x(shape, l2, name):
    problem = variant(name, *gaussian(*shape, correlation=0.9999))
    fit = by_cholesky(problem, l2)
    careful = Ridge(l2, fit_intercept=problem.fit_intercept).fit(
        problem.X, problem.y, problem.weights
    )
    size = np.abs(careful.coef_).max() * 100
    assert_close(fit.coef, careful.coef_, size)
    assert_close(fit.intercept, careful.intercept_, size * np.abs(problem.X).max())
    assert (fit.converged, fit.rank) == (True, min(shape[0] - problem.fit_intercept, shape[1]))
    assert 0 <= fit.gap <= 1e-18 * problem.y @ problem.y


def test_cholesky_takes_constant_columns_and_any_units_in_its_stride():
    X, y = gaussian(30, 5)
    X = X * [1e-30, 0, 1e30, 0, 1] + [0, 0.1, 0, 0, 0]
    fit = by_cholesky(Problem(X, y, None, True), 0)
    np.testing.assert_allclose([*fit.coef, fit.intercept], exact_answer("ols", X, y)[0], 1e-13)
    assert fit.rank == 3


@pytest.mark.parametrize(
    "spoil",
    [
        lambda X, y: (X[:, [0, 1, 1]], y),
        lambda X, y: (X @ [[1, 1], [0, 1e-5], [0, 0]], y),
        lambda X, y: (X * [1, 1e-170, 1], y),
        lambda X, y: (X * [1, 1e170, 1], y),
        lambda X, y: (X, y * 1e-170),
        lambda X, y: (X.T[[0, 1, 1]], y[:3]),
    ],
    ids=["twins", "near-twins", "underflow", "overflow", "tiny-y", "repeated-row"],
)
def test_cholesky_declines_what_needs_care(spoil):
    assert by_cholesky(Problem(*spoil(*gaussian(30, 3)), None, True), 0) is None


@pytest.mark.parametrize("units", [[1, 1], [1e-9, 1e5], [1e9, 1e9]])
def test_the_condition_limit_is_ten_million_in_any_units(units):
    def gram(condition):
        cosine = (condition - 1) / (condition + 1)
        return np.array([[1, cosine], [cosine, 1]]) * np.outer(units, units)

    assert well_conditioned_factor(gram(0.9e7)) is not None
    assert well_conditioned_factor(gram(1.1e7)) is None


def test_a_large_problem_goes_to_cholesky_and_on_to_qr_if_declined(monkeypatch):
    X, y = gaussian(40, 3)
    monkeypatch.setattr(_least_squares, "LARGE", X.size)
    twins = X[:, [0, 1, 1]]
    assert_close(answer(LinearRegression().fit(twins, y)), exact_answer("ols", twins, y)[0])
    monkeypatch.delattr(_least_squares, "Design")
    assert_close(answer(Ridge().fit(X, y)), exact_answer("ridge", X, y)[0])


def test_x_is_copied_only_where_its_offset_would_cost_digits():
    X = np.tile([[-1.0, 1], [1, -1]], (20, 1))
    for offset, copied in (0, False), (4, False), (-4, False), (5, True):
        problem = checked_problem(np.add(X, [0, offset]), X[:, 0], None, True)
        assert (Centred(problem).X is not problem.X) == copied
    problem = checked_problem(X + 99, X[:, 0], None, False)
    assert Centred(problem).X is problem.X


@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize(
    ("shape", "alpha", "rho", "most_steps"),
    [
        ((50, 8), 0.02, 1, 4),
        ((50, 8), 0.02, 0.5, 4),
        ((320, 300), 0.1, 1, 9),
        ((40, 300), 0.01, 1, 50),
        ((40, 300), 0.05, 0.3, 15),
        ((20, 600), 0.5, 0.01, 14),
    ],
    ids=["tall", "tall-net", "sparse", "saturated", "wide-net", "crowded"],
)
def test_the_quick_lasso_settles_everyday_problems_in_few_steps(
    shape, alpha, rho, most_steps, name
):
    problem = variant(name, *gaussian(*shape, correlation=0.5))
    fit = quick_lasso(problem, alpha, rho)
    assert_optimal(fit, problem, alpha, rho)
    assert 1 <= fit.steps <= most_steps
    assert not quick_lasso(problem, alpha, rho, max_iter=fit.steps - 1).converged
    assert quick_lasso(problem, alpha, rho, max_iter=fit.steps).converged


@pytest.mark.parametrize(("shape", "rho"), [((50, 8), 1), ((30, 200), 0.9), ((20, 600), 0.01)])
def test_the_quick_lasso_walks_a_path_up_and_down(shape, rho):
    problem = variant("plain", *gaussian(*shape))
    solver, w = QuickLasso(problem), None
    for alpha in 0.4, 0.2, 0.1, 0.3, 1000, 0.1:
        fit = quick_lasso(problem, alpha, rho, solver, w)
        assert_optimal(fit, problem, alpha, rho)
        w = fit.coef
    again = quick_lasso(problem, 0.1, rho, start=w)
    assert again.converged
    assert again.steps <= 1


def test_the_quick_lasso_keeps_one_of_each_set_of_twins():
    X, y = gaussian(40, 6)
    problem = variant("plain", np.column_stack([X, X, -X, X[:, 0] + X[:, 1]]), y)
    fit = quick_lasso(problem, 0.02, 1)
    assert_optimal(fit, problem, 0.02, 1)
    assert fit.steps <= 6


def test_a_large_lasso_is_trusted_on_its_gap_and_condition_alone(monkeypatch):
    X, y = gaussian(40, 3)
    X, y = X - X.mean(axis=0) + 1e7, X @ [1, 2, 3]
    y = y - quick_lasso(Problem(X, y, None, True), 0.1, 1).intercept
    problem = Problem(X, y, None, True)
    assert not quick_lasso(problem, 0.1, 1).converged  # the intercept is lost to cancellation
    monkeypatch.setattr("regproof.impl._quick_lasso.LARGE", X.size)
    assert quick_lasso(problem, 0.1, 1).converged
    near_twins = Problem(gaussian(40, 3).X @ [[1, 1], [0, 1e-4], [0, 0]], y, None, True)
    assert not quick_lasso(near_twins, 1e-5, 1).converged


def test_a_step_past_the_rank_swaps_one_feature_for_another():
    # Columns (1, 0), (0, 1) and their sum, which does the work of both at half the price.
    X, y = np.array([[1.0, 0, 1], [0, 1, 1]]), np.array([4.0, 3])
    w, steps = Leaps(X.T @ X, X.T @ y, 1, 0, 2).run(np.array([3.0, 2, 0]), 0, 9)
    assert_close(w, np.array([0, 0, 3.0]), 10)
    assert steps == 1


def test_the_working_set_reuses_places_and_keeps_its_gram_matrix_true():
    X = whole_numbers(0, 20, 15)
    working = WorkingSet(Centred(Problem(X, X[:, 0], None, False)))
    for wanted, size in (
        ([3, 7], 2),
        ([7, 1, 2], 3),
        ([14], 3),
        ([0, 14, 9, 8, 5], 5),
        (range(6), 15),
    ):
        working.admit(np.array(wanted))
        members = working.members
        assert set(wanted) <= set(members)
        assert len(set(members)) == len(members) == size
        assert (working.gram == X[:, members].T @ X[:, members]).all()
        for w in np.isin(range(15), wanted) * 1.0, np.ones(15):
            assert (working.residual(w) == X[:, 0] - X @ w).all()
