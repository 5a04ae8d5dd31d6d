"""Each figure shows what its caption says."""

import numpy as np
import pytest

pytestmark = pytest.mark.slow


def curves(panel):
    # Imported here, so that a run without the slow tests never loads matplotlib.
    from matplotlib.figure import Figure

    from regproof.render.handbook import plots

    axes = Figure().add_subplot()
    getattr(plots, panel)(axes)
    return {line.get_label(): line.get_xydata() for line in axes.lines}


def coefficients(panel, count):
    drawn = curves(panel)
    return np.array([drawn[f"$w_{j + 1}$"][:, 1] for j in range(count)])


def test_the_diamond_is_touched_at_a_corner_and_the_circle_is_not():
    (lasso,), (ridge,) = (
        curves("lasso_contours")["lasso"],
        curves("ridge_contours")["ridge"],
    )
    assert lasso[0] == 0 < lasso[1]
    assert ridge.min() > 0.3


def test_one_ridge_coefficient_changes_sign_and_the_lassos_reach_zero_in_turn():
    ridge, lasso = coefficients("ridge_path", 5), coefficients("lasso_path", 5)
    assert np.sum(ridge.min(axis=1) * ridge.max(axis=1) < 0) == 1
    assert set(np.count_nonzero(lasso, axis=0)) == {0, 1, 2, 3, 4, 5}


def test_only_the_elastic_net_keeps_the_group_together():
    lasso = np.ptp(coefficients("lasso_on_a_group", 3), axis=0)
    net = np.ptp(coefficients("elastic_net_on_a_group", 3), axis=0)
    assert np.median(net) < 0.1 < 1 < np.median(lasso)


def test_the_outlier_drags_least_squares_most_and_lad_least():
    lines = curves("dragged_lines")
    squares, absolute, huber = (line[-1, 1] for label, line in lines.items() if label[0] != "_")
    assert squares + 2 < huber < absolute


def test_some_penalty_is_better_than_none():
    total = curves("bias_and_variance")["their sum"][:, 1]
    assert total.min() < 0.6 * min(total[0], total[-1])
