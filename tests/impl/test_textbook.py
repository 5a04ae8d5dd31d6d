"""The textbook forms on numbers small enough to follow by hand."""

import numpy as np
import pytest

from regproof.impl import soft_threshold, textbook
from tests.impl.ratios import assert_close

X, y = [[1, 1], [1, 0]], [4, 0]


def test_the_soft_threshold_keeps_the_shape_and_gives_no_negative_zero():
    shrunk = soft_threshold([[-3, -1], [0.5, 2]], 1)
    assert shrunk.tolist() == [[-2, 0], [0, 1]]
    assert not np.signbit(shrunk[0, 1])
    assert isinstance(soft_threshold(-3, 1), float)


def test_the_lasso_is_the_default():
    assert textbook.coordinate_update(X, y, [0, 1], 0, 0.5) == 1
    assert textbook.alpha_max(X, y) == 2
    assert_close(textbook.coordinate_descent(X, [4, -1], 0.5), np.array([0, 3.0]))


def test_the_gap_at_a_point():
    # At w = (1, 0), r = (3, −1) and Xᵀr/n = (1, 3/2). So α = 1/2 shrinks r to θ = r/3.
    assert_close(textbook.duality_gap(X, y, [1, 0], 0.5), 3 - (2 - 5 / 18))
    assert_close(textbook.duality_gap(X, y, [1, 0], 1, 0.5), 13 / 4 - (7 / 2 - 5 / 4))
    assert_close(textbook.duality_gap(X, y, [1, 0], 0), 5 / 2)


@pytest.mark.parametrize("units", [[1e-9, 1e9], [1e-9, 1e-9]])
def test_the_normal_equation_takes_columns_in_any_units(units):
    assert_close(
        textbook.normal_equation(np.multiply(X, units), [3, 1]) * units, np.array([1.0, 2])
    )


def test_integers_do_not_overflow():
    assert textbook.normal_equation(np.int8([[100], [100]]), np.int8([100, 100])).tolist() == [1]
