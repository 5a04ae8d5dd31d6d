"""The losses, and what they make of an outlier."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regproof.impl import LADRegression, LinearRegression, huber_loss, mae, mse, rmse
from tests.impl.problems import penalties, vectors
from tests.impl.ratios import assert_at_most, assert_close

far = st.sampled_from([10.0, 1e3, 1e6, 1e12])
eighths = st.integers(-80, 80).map(lambda k: k / 8)


def best_constant(model, y):
    return model.fit(np.zeros((len(y), 1)), y).intercept_


@pytest.mark.claim("losses/mean-minimises-mse")
@given(vectors, eighths)
def test_any_other_constant_adds_its_squared_distance_from_the_mean(y, c):
    mean = best_constant(LinearRegression(), y)
    assert_close(mean, y.mean())
    assert_close(mse(y, 0 * y + c), mse(y, 0 * y + mean) + (c - mean) ** 2, 100)


@pytest.mark.claim("losses/median-minimises-mae")
@given(vectors, eighths)
def test_no_constant_has_a_smaller_mae_than_the_median(y, c):
    least = mae(y, 0 * y + np.median(y))
    assert_at_most(least, mae(y, 0 * y + c))
    assert_close(mae(y, 0 * y + best_constant(LADRegression(), y)), least, 10)


@pytest.mark.claim("losses/outlier-growth")
@given(vectors, far)
def test_one_error_adds_its_square_to_mse_and_its_size_to_mae(errors, t):
    n, zeros = len(errors) + 1, np.zeros(len(errors) + 1)
    before, after = np.append(errors, 0), np.append(errors, -t)
    assert_close(mse(after, zeros), mse(before, zeros) + t**2 / n)
    assert_close(mae(after, zeros), mae(before, zeros) + t / n)


@pytest.mark.claim("losses/outlier-growth", "losses/median-resists")
@given(vectors, far)
def test_the_mean_follows_an_outlier_and_the_median_stays(half, t):
    y = np.sort(np.concatenate([half, -3 * half, [1]]))
    pushed = y + t * np.eye(len(y))[-1]
    assert_close(best_constant(LinearRegression(), pushed), y.mean() + t / len(y), t)
    assert_close(best_constant(LADRegression(), pushed), np.median(y), 27)


@pytest.mark.claim("losses/mae-rmse-bounds")
@given(vectors)
def test_rmse_lies_between_mae_and_root_n_times_mae(r):
    assert_at_most(mae(r, 0 * r), rmse(r, 0 * r))
    assert_at_most(rmse(r, 0 * r), np.sqrt(len(r)) * mae(r, 0 * r))


@pytest.mark.claim("losses/huber")
@given(eighths, eighths, penalties)
def test_huber_is_convex_and_joins_a_parabola_to_lines_of_slope_delta(a, b, delta):
    def loss(r):
        return huber_loss([r], [0], delta)

    assert loss(a) == (a**2 / 2 if abs(a) <= delta else delta * (abs(a) - delta / 2))
    assert loss((a + b) / 2) <= (loss(a) + loss(b)) / 2
    assert abs(loss(a) - loss(b)) <= delta * abs(a - b)


def test_huber_is_a_mean_with_delta_1_by_default():
    assert huber_loss([1.5, 4], [1, 1]) == (0.125 + 2.5) / 2


@pytest.mark.parametrize("size", [1e200, 1e-200])
def test_rmse_is_right_where_the_squares_are_out_of_range(size):
    assert_close(rmse([size, 7 * size], [0, 0]), 5 * size)


def test_integers_do_not_overflow():
    assert mse(np.uint8([0, 200]), np.uint8([200, 0])) == 40_000
    assert mae(np.int64([2**62]), np.int64([-(2**62)])) == 2.0**63


def test_a_column_does_not_broadcast_against_a_row():
    assert mse([[1], [2], [3]], [1, 2, 3]) == mae([1, 2, 3], [[1], [2], [3]]) == 0
