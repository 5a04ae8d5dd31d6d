"""Examples from tutorials, with their values to ten decimals."""

import numpy as np
import pytest

from regproof.impl import ElasticNet, Lasso, LinearRegression, Ridge, mae, mse, rmse
from regproof.impl.textbook import coordinate_descent, normal_equation


def to_ten_decimals(due):
    return pytest.approx(due, abs=5e-11, rel=0)


def make_regression(*shape, **options):
    datasets = pytest.importorskip("sklearn.datasets", reason="the data come from scikit-learn")
    return datasets.make_regression(*shape, noise=0.1, random_state=42, **options)


def test_a_line_through_noisy_points():
    random = np.random.RandomState(42)
    x = 2 * random.rand(100, 1)
    y = 4 + 3 * x + random.randn(100, 1)
    line, due = LinearRegression().fit(x, y), to_ten_decimals([4.2150961575, 2.7701133864])
    assert [line.intercept_, *line.coef_] == due
    assert list(normal_equation(np.column_stack([np.ones(100), x]), y)) == due


@pytest.mark.parametrize(
    ("alpha", "length"),
    [(0, 154.4868062502), (0.1, 154.1429835343), (1, 151.1281180152), (10, 127.0288730456)],
)
def test_ridge_with_a_penalised_intercept(alpha, length):
    fitted = Ridge(alpha, penalize_intercept=True).fit(*make_regression(50, 10))
    assert np.linalg.norm(fitted.coef_) == to_ten_decimals(length)


@pytest.mark.parametrize(("alpha", "kept"), [(0.01, 9), (0.1, 5), (1, 5)])
def test_the_lasso_keeps_few_features(alpha, kept):
    X, y = make_regression(100, 20, n_informative=5)
    assert np.count_nonzero(Lasso(alpha).fit(X, y).coef_) == kept
    assert np.count_nonzero(coordinate_descent(X - X.mean(axis=0), y - y.mean(), alpha)) == kept


@pytest.mark.parametrize(("l1_ratio", "kept"), [(0, 20), (0.5, 19), (1, 5)])
def test_the_elastic_net_keeps_more(l1_ratio, kept):
    fitted = ElasticNet(0.1, l1_ratio=l1_ratio).fit(*make_regression(100, 20, n_informative=5))
    assert np.count_nonzero(fitted.coef_) == kept


@pytest.mark.parametrize(
    ("last", "due"), [(5.1, [0.022, 0.1483239697, 0.14]), (50, [405.02, 20.1251086954, 9.12])]
)
def test_the_losses_without_and_with_an_outlier(last, due):
    y, predictions = [1, 2, 3, 4, 5], [1.1, 1.9, 3.2, 3.8, last]
    assert [loss(y, predictions) for loss in (mse, rmse, mae)] == to_ten_decimals(due)
