import numpy as np
import pytest
from numpy.testing import assert_allclose

from regproof.impl import regularization_path
from regproof.impl.textbook import alpha_max
from tests.impl.problems import build, exact_answer, gaussian
from tests.impl.ratios import assert_close


@pytest.mark.parametrize("traits", [[], ["correlated", "scaled"]])
@pytest.mark.parametrize(
    "params", [{}, {"l1_ratio": 0.5, "fit_intercept": False}, {"l1_ratio": 0}], ids=str
)
def test_each_row_is_the_exact_fit_in_the_order_asked(traits, params):
    data, alphas = build(0, 9, 4, traits), np.array([0.5, 0, 8, 1 / 64, 2, 0.5])
    path = regularization_path(*data, alphas, **params)
    assert (path.alphas == alphas).all()
    assert path.alphas is not alphas
    for k, alpha in enumerate(alphas):
        due, _ = exact_answer("elastic-net", *data, alpha, **{"l1_ratio": 1} | params)
        assert_allclose([*path.coefs[k], path.intercepts[k]], due, 1e-10)
        assert 0 <= path.dual_gaps[k] <= 1e-10 * np.mean(data.y**2) / 2


@pytest.mark.claim("lasso/alpha-max", "lasso/norm-shrinks")
def test_the_default_grid_runs_from_alpha_max_down_three_decades():
    (X, y), counts = gaussian(30, 4), np.arange(30) % 3
    path = regularization_path(X, y, l1_ratio=0.8, sample_weight=counts)
    X, y = np.repeat(X, counts, axis=0), np.repeat(y, counts)
    assert_close(path.alphas, alpha_max(X, y - y.mean(), 0.8) * np.logspace(0, -3, 100))
    assert not path.coefs[0].any()
    assert (np.diff(np.abs(path.coefs).sum(axis=1)) > 0).all()
