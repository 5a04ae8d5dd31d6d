"""Changes to a problem whose effect on the answer is known, for all four models."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regproof.impl import LinearRegression
from tests.impl.problems import (
    MODELS,
    answer,
    estimator,
    penalties,
    seeds,
    tame,
    through_origin,
    unscaled,
    whole_numbers,
)
from tests.impl.ratios import assert_close, sensitivity

models = st.sampled_from(MODELS)


def fit(model, alpha, *data):
    return answer(estimator(model, alpha).fit(*data))


def scale(X, y):
    return sensitivity(np.column_stack([X, np.full(len(y), 10)]), y) * 10


@given(models, penalties, tame, seeds)
def test_permuting_rows_and_columns_permutes_the_coefficients(model, alpha, data, seed):
    X, y = data
    rows, columns = map(np.random.default_rng(seed).permutation, X.shape)
    due = fit(model, alpha, X, y)[[*columns, -1]]
    assert_close(fit(model, alpha, X[rows][:, columns], y[rows]), due, scale(X, y))


@pytest.mark.claim("ols/intercept")
@given(models, penalties, tame)
def test_a_free_intercept_is_centring(model, alpha, data):
    X, y = data
    w = through_origin(model, X - X.mean(axis=0), y - y.mean(), alpha)
    assert_close(fit(model, alpha, X, y), np.append(w, y.mean() - X.mean(axis=0) @ w), scale(X, y))


@given(models, penalties, tame, st.sampled_from([5, -1e6, 1e15]))
def test_shifts_move_only_the_intercept(model, alpha, data, shift):
    X, y = data
    before, after = fit(model, alpha, X, y), fit(model, alpha, X, y + shift)
    assert_close(after[:-1], before[:-1], scale(X, y))
    assert_close(after[-1], before[-1] + shift, scale(X, y) + abs(shift))
    assert_close(fit(model, alpha, X + shift, y)[:-1], before[:-1], scale(X, y))


@given(models, penalties, tame, st.sampled_from([3, 2.0**-600, -1e-9, 2.0**600]))
def test_rescaling_y_with_the_l1_penalty_rescales_the_answer(model, alpha, data, factor):
    X, y = data
    if model == "elastic-net":  # the L2 penalty keeps its weight, so ρ changes too
        factor = 3
        rescaled = estimator(model, 2 * alpha, l1_ratio=3 / 4)
    else:
        rescaled = estimator(model, alpha * abs(factor) if model == "lasso" else alpha)
    assert_close(answer(rescaled.fit(X, y * factor)) / factor, fit(model, alpha, X, y), scale(X, y))


@given(unscaled, seeds)
def test_the_rank_depends_on_neither_units_nor_offsets(data, seed):
    X, y = data
    offsets, units = whole_numbers(seed, 2, X.shape[1])
    moved = (X + 10.0 ** (abs(offsets) + 6)) * 2.0 ** (30 * units)
    assert LinearRegression().fit(moved, y).rank_ == np.linalg.matrix_rank(X - X[0])


@pytest.mark.claim("ols/weighted")
@given(models, penalties, tame, seeds)
def test_a_weight_repeats_a_row_and_a_zero_weight_deletes_it(model, alpha, data, seed):
    counts = abs(whole_numbers(seed, len(data.y))).astype(int) % 3 + 1
    X, y = np.repeat(data.X, counts, axis=0), np.repeat(data.y, counts)
    with_junk = np.insert(data.X, 1, 1e300, axis=0), np.insert(data.y, 1, -1e300)
    weighted = fit(model, alpha, *with_junk, np.insert(counts, 1, 0))
    assert_close(weighted, fit(model, alpha, X, y), scale(X, y))
