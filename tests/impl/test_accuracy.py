"""The estimators against exact answers, on inputs of the kinds that break libraries."""

import itertools
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.linalg import hadamard

from regproof.impl import LinearRegression, Ridge
from tests.impl.problems import (
    MODELS,
    TRAITS,
    answer,
    build,
    estimator,
    exact_answer,
    penalties,
    problems,
    whole_numbers,
)
from tests.impl.ratios import THRESHOLD, assert_close, kkt_ratio

HARD = json.loads((Path(__file__).parent.parent / "hard-inputs.json").read_text())
hard_inputs = pytest.mark.parametrize("case", HARD, ids=[case["id"] for case in HARD])
# The relative error that docs/estimators.md allows a small lasso's coefficients.
PROMISED = 1e-10


def assert_exact(model, X, y, alpha=1.0, counts=None, **params):
    fitted = estimator(model, alpha, **params).fit(X, y, counts)
    X, y = (np.repeat(np.asarray(v, float), 1 if counts is None else counts, 0) for v in (X, y))
    due, unique = exact_answer(model, X, y, alpha, **params)
    if not unique:
        assert kkt_ratio(fitted, X, y) <= THRESHOLD
        assert np.abs(fitted.coef_).sum() == pytest.approx(np.abs(due[:-1]).sum(), PROMISED, 0)
    elif model in ("ols", "ridge"):
        assert_close(fitted.coef_, due[:-1])
        units = np.ptp(X, axis=0) if fitted.fit_intercept else np.abs(X).max(axis=0)
        assert_close(fitted.coef_ * units, due[:-1] * units)
        assert fitted.intercept_ == pytest.approx(due[-1], PROMISED, 0)
    else:
        assert_allclose(answer(fitted), due, PROMISED)


@hard_inputs
def test_hard_inputs(case):
    fitted = estimator(case["model"], case["params"]["alpha"])
    fitted.set_params(**{k: v for k, v in case["params"].items() if k in fitted.get_params()})
    fitted.fit(case["X"], case["y"], case.get("sample_weight"))
    due = [float(Fraction(value)) for value in [*case["coef_exact"], case["intercept_exact"]]]
    assert_allclose(answer(fitted), due, THRESHOLD * np.finfo(float).eps)


@hard_inputs
def test_hard_inputs_in_float32_and_without_an_intercept(case):
    counts = (2 * np.array(case.get("sample_weight", [1] * len(case["y"])))).astype(int)
    for dtype, intercept in (np.float32, True), (np.float32, False), (np.float64, False):
        X, y = np.array(case["X"], dtype), np.array(case["y"], dtype)
        assert_exact(case["model"], X, y, case["params"]["alpha"], counts, fit_intercept=intercept)


@given(st.sampled_from(MODELS), problems, penalties, st.booleans())
def test_any_problem_comes_out_as_the_exact_answer(model, data, alpha, intercept):
    assert_exact(model, *data, alpha, fit_intercept=intercept)


@pytest.mark.parametrize("shape", [(9, 5), (4, 7)], ids=["tall", "wide"])
@pytest.mark.parametrize("model", MODELS)
def test_each_three_difficulties_at_once_with_a_faint_penalty(model, shape):
    for seed, traits in enumerate(itertools.combinations(TRAITS, 3)):
        counts = np.arange(shape[0]) % 3 + 1 if seed % 2 else None
        assert_exact(model, *build(seed, *shape, traits), 2.0**-20, counts, fit_intercept=seed < 3)


@pytest.mark.parametrize("model", MODELS)
def test_a_polynomial_of_degree_13(model):
    x = np.arange(20, 45) / 8
    assert_exact(model, x[:, None] ** np.arange(1, 14), whole_numbers(0, 25), 1e-14)


@pytest.mark.parametrize("model", MODELS)
def test_rows_past_the_block_size_with_twins_and_a_huge_offset(model):
    X, y = build(0, 600, 2)
    X = np.column_stack([X + 2.0**50, X[:, 0] * 2.0**30])
    assert_exact(model, X, y + X[:, 1] - 2.0**50, 1 / 64, np.arange(600) % 2 + 1)


@pytest.mark.parametrize("alpha", [0, 2.0**-200, 2.0**-40, 1])
@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [2, 4, 0, 3, 1]])
def test_least_norm_holds_in_each_coefficient_when_dependent_columns_differ_in_units(order, alpha):
    a, b, c, y = whole_numbers(1, 4, 6)
    X = np.column_stack([a, b * 2.0**-30, (a + 3 * b) * 2.0**40, c * 2.0**-40, (b - a) * 2.0**20])
    due, _ = exact_answer("ridge", X[:, order], y, alpha)
    assert_allclose(answer(Ridge(alpha).fit(X[:, order], y)), due, PROMISED)


@pytest.mark.parametrize("alpha", [0, 2.0**-70])
def test_hundreds_of_copies_of_two_columns_share_their_coefficients(alpha):
    X, y = build(0, 4, 2)
    due, _ = exact_answer("ridge", X, y, alpha / 300)
    assert_close(Ridge(alpha).fit(np.tile(X, 300), y).coef_, np.tile(due[:2], 300) / 300)


def test_a_column_that_is_dependent_but_for_its_rounding_counts_as_dependent():
    celsius = whole_numbers(0, 30) * 1.1
    fitted = LinearRegression().fit(np.column_stack([celsius, celsius + 273.15]), 4 * celsius)
    assert fitted.rank_ == 1
    assert_close(fitted.coef_, np.full(2, 2.0), 273.15)


def test_ridge_sees_that_rounding_where_a_tiny_penalty_magnifies_it():
    a, b, y = np.random.default_rng(0).normal(scale=1000, size=(3, 7))
    assert_exact("ridge", np.column_stack([a, b, a + b]), y, 1e-8)


def test_a_difference_of_a_few_hundred_units_in_the_last_place_is_a_dimension():
    a, b, y = whole_numbers(0, 3, 8)
    X = np.column_stack([a, a + b * 2.0**-44])
    assert LinearRegression().fit(X, y).rank_ == 2
    assert_exact("ols", X, y)


def test_ols_gives_exact_zeros_where_they_are_due():
    X = whole_numbers(0, 9, 3) / 7 + 1000
    assert answer(LinearRegression().fit(X, X[:, 1] / 2)).tolist() == [0, 0.5, 0, 0]


def test_a_huge_penalty_leaves_tiny_coefficients_their_digits():
    X, y = build(0, 6, 2)
    X = X * [1, 2.0**-100]
    assert_allclose(answer(Ridge(1e30).fit(X, y)), exact_answer("ridge", X, y, 1e30)[0], PROMISED)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("x_unit", "y_unit"), [(2.0**600, 2.0**300), (2.0**-600, 2.0**-300)])
def test_units_whose_squares_are_out_of_range(model, x_unit, y_unit):
    X, y = build(0, 6, 3)
    alpha = x_unit * y_unit / 4 if model == "lasso" else y_unit**2
    assert_exact(model, X * x_unit, y * y_unit, alpha)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("X", "y"),
    [([[3, 4]], [5]), ([[0], [0]], [1, 2]), ([[1], [2]], [7, 7]), ([[0.1, 0.7]] * 7, range(7))],
    ids=["one-row", "zero-column", "constant-y", "constant-columns"],
)
def test_nothing_to_explain(model, X, y):
    assert answer(estimator(model).fit(X, y)).tolist() == [0] * len(X[0]) + [np.mean(y)]


def test_the_elastic_net_splits_twins_whose_penalty_is_far_below_their_rounding():
    a, b, y = whole_numbers(0, 3, 8)
    assert_exact("elastic-net", np.column_stack([a * 1e11, b * 1e11, a * 1e11]), y, 1e10)


def test_a_coefficient_that_is_zero_on_the_very_edge_is_an_exact_zero():
    X = hadamard(4)[:, 1:] @ np.array([[3, 1, 1], [0, 3, 1], [0, 0, 3]]) * 1.0
    for signs in itertools.product([1, -1], repeat=3):
        w = np.array(signs) * [1, 0, 2]
        y = X @ w + X @ np.linalg.solve(X.T @ X, 729 * np.array(signs)).round(6)
        assert_exact("lasso", X, y, 729 / 4, fit_intercept=False)
