import json
import random
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from regproof.exact import Solution, active_set, minimise, solve
from regproof.models import Model
from tests.exact.brute_force import dot, residuals

HARD_INPUTS = json.loads((Path(__file__).parent.parent / "hard-inputs.json").read_text())


@pytest.mark.parametrize("case", HARD_INPUTS, ids=lambda case: case["id"])
def test_hard_inputs_come_out_exactly(case):
    weights = case.get("sample_weight", [0.5] * len(case["y"]))
    rows = [i for i, weight in enumerate(weights) for _ in range(int(2 * weight))]
    X, y = ([case[name][i] for i in rows] for name in "Xy")
    found = solve(X, y, case["model"], **case["params"])
    assert found.coef == tuple(map(Fraction, case["coef_exact"]))
    assert found.intercept == Fraction(case["intercept_exact"])


@pytest.mark.parametrize(
    ("X", "y", "unique"),
    [
        pytest.param([[1, 1]], [3], False, id="active twins"),
        pytest.param([[1, -1]], [3], False, id="active opposites"),
        pytest.param([[1, 1]], [1], True, id="tied twins that are both zero"),
        pytest.param([[1, 2]], [3], True, id="a longer copy wins outright"),
        pytest.param([[2, 0, 1], [0, 2, 1]], [3, 3], False, id="the mean of two active columns"),
        pytest.param([[1, 1, 1], [0, 1, -1]], [3, 0], False, id="two tied columns, only together"),
        pytest.param([[1, 1, 1], [0, 1, 2]], [3, 0], True, id="dependent, but the signs forbid"),
    ],
)
def test_uniqueness_of_the_lasso_is_more_than_a_rank(X, y, unique):
    assert solve(X, y, "lasso", alpha=Fraction(1, len(X)), fit_intercept=False).unique is unique


def planted_lasso(n, p, scale):
    """X, y, α and w. The last row is built to give each column the correlation that w needs."""
    draw = random.Random(n * p)
    w = [draw.choice([-3, -1, 2]) if j % 3 == 0 and j < n else 0 for j in range(p)]
    r = [*draw.choices(range(-3, 4), k=n - 1), 1]
    X = [draw.choices(range(-99, 100), k=p) for _ in range(n - 1)]
    needed = [10 * int(np.sign(w_j)) or draw.randint(-9, 9) for w_j in w]
    X.append([c - dot(x, r[:-1]) for c, x in zip(needed, zip(*X, strict=True), strict=True)])
    y = [dot(row, w) + r_i for row, r_i in zip(X, r, strict=True)]
    return [[scale * x for x in row] for row in X], y, Fraction(10 * scale, n), w


@pytest.mark.parametrize("scale", [1, 10**200, Fraction(1, 10**200)], ids=["1", "huge", "tiny"])
@pytest.mark.parametrize(("n", "p"), [(40, 15), (9, 80)])
def test_a_planted_lasso_answer_is_found_in_any_units(n, p, scale):
    X, y, alpha, w = planted_lasso(n, p, scale)
    found = solve(X, y, "lasso", alpha=alpha, fit_intercept=False)
    assert found == Solution(tuple(Fraction(w_j) / scale for w_j in w), Fraction(0), unique=True)


def test_a_wide_lasso_sees_a_tie_in_a_column_that_it_never_needed():
    # (8, 3, 0, 0, 0) and (9, 1, 0, 0, 1) have the same fit and the same ‖w‖₁.
    X = [[1, 0, "1/2", "1/2", -1], [0, 1, 0, "1/4", 2]]
    assert not solve(X, [9, 4], "lasso", alpha="1/2", fit_intercept=False).unique


@pytest.mark.parametrize(
    ("scale", "l1"),
    [(1, fmpq(1, 10**20)), (10**200, fmpq(10**200))],
    ids=["faint penalty", "huge units"],
)
def test_floats_spare_the_exact_search_even_at_extremes(scale, l1):
    draw = random.Random(0)
    X = fmpq_mat(10, 20, draw.choices(range(-99, 100), k=200)) * scale
    y = fmpq_mat(10, 1, draw.choices(range(-99, 100), k=10))
    stages = []
    minimise.minimise(X, y, l1, 0, stages.append)
    assert any("round 1," in stage for stage in stages)
    assert not any("round 2," in stage for stage in stages)


def test_a_misleading_start_changes_nothing(monkeypatch):
    X, y, alpha, w = planted_lasso(9, 30, 1)
    monkeypatch.setattr(
        active_set, "_rehearse", lambda G, c, l1: {j: fmpq((-2) ** j) for j in range(G.nrows())}
    )
    assert solve(X, y, "lasso", alpha=alpha, fit_intercept=False).coef == tuple(w)


@pytest.mark.parametrize(("model", "l1_ratio"), [("lasso", 1), ("elastic-net", Fraction(1, 2))])
def test_columns_too_far_apart_in_size_for_floats_still_meet_kkt(model, l1_ratio):
    draw = random.Random(0)
    X = [[draw.randint(-9, 9) * 10 ** (50 * j) for j in range(8)] for _ in range(10)]
    y = draw.choices(range(-9, 10), k=10)
    found = solve(X, y, model, alpha=1)
    r = residuals(X, y, found.coef, found.intercept)
    for column, w_j in zip(zip(*X, strict=True), found.coef, strict=True):
        pull = dot(column, r) / 10 - (1 - l1_ratio) * w_j
        assert pull == l1_ratio * np.sign(w_j) if w_j else abs(pull) <= l1_ratio


@pytest.mark.parametrize("model", Model)
def test_a_wrong_candidate_is_never_returned(model, monkeypatch):
    wrong = minimise.Minimum(fmpq_mat([[7]]), unique=True)
    monkeypatch.setattr(minimise, "_candidate", lambda *problem: wrong)
    with pytest.raises(ArithmeticError, match="optimality conditions"):
        solve([[1], [2]], [1, 3], model)


@pytest.mark.parametrize("model", Model)
def test_with_no_features_the_intercept_is_the_mean(model):
    assert solve([[], []], [1, 2], model) == Solution((), Fraction(3, 2), unique=True)


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        ("0.1", Fraction(1, 10)),
        ("-1/3", Fraction(-1, 3)),
        (" 2.5E-3 ", Fraction(1, 400)),
        ("+.5/1.5", Fraction(1, 3)),
        (Decimal("0.1"), Fraction(1, 10)),
        (0.1, Fraction(3602879701896397, 2**55)),
        (np.float32(0.1), Fraction(13421773, 2**27)),
        (np.int64(2**63 - 1), 2**63 - 1),
        (np.True_, 1),
        (fmpq(2, 7), Fraction(2, 7)),
    ],
    ids=repr,
)
def test_each_kind_of_number_stands_for_its_exact_value(value, exact):
    assert solve([[1]], [value], fit_intercept=False).coef == (exact,)


def test_a_data_frame_keeps_integers_that_a_float_would_round():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"t": [2**60, 2**60 + 1], "constant": [0.5, 0.5], "y": [0, 3]})
    assert solve(frame[["t", "constant"]], frame[["y"]]).coef == (3, 0)


def test_an_answer_longer_than_python_will_print_has_a_repr():
    digits = sys.int_info.default_max_str_digits + 1
    assert "0" * digits in repr(solve([[1]], [10**digits], fit_intercept=False))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": []}, "X must be one or more rows"),
        ({"X": [1, 2]}, "X must be one or more rows"),
        ({"X": [[1], [2, 3]]}, "rows of equal length"),
        ({"y": [1]}, "each of the 2 rows"),
        ({"y": [[1, 2], [3, 4]]}, r"shape is \(2, 2\)"),
        ({"X": [[1], [float("nan")]]}, r"X\[1, 0\]: nan is not a finite number"),
        ({"y": [float("inf"), 1]}, r"y\[0\]: inf is not a finite number"),
        ({"y": [1, None]}, r"y\[1\]: 'None' is not a number"),
        ({"y": [1, 1j]}, "is not a number"),
        ({"y": [1, "1/0"]}, "divides by zero"),
        ({"y": [1, "1/2/3"]}, "is not a number"),
        ({"y": [1, "1e999999999"]}, "exponent beyond the limit"),
        ({"y": [1, Decimal("1e-999999999")]}, "exponent beyond the limit"),
        ({"y": [1, "9" * 5000]}, "over the limit of 1100 characters"),
        ({"model": "laso"}, "Did you mean 'lasso'"),
        ({"alpha": 1}, "alpha does not apply to ols"),
        ({"model": "ridge", "alpha": -(10**5000)}, "alpha must not be negative"),
        ({"model": "lasso", "l1_ratio": 0.5}, "l1_ratio does not apply to lasso"),
        ({"model": "elastic-net", "l1_ratio": 2}, "l1_ratio must be between 0 and 1"),
    ],
)
def test_bad_input_is_refused_by_name(change, message):
    with pytest.raises(ValueError, match=message):
        solve(**{"X": [[1], [2]], "y": [1, 2]} | change)


@pytest.mark.slow
@pytest.mark.parametrize("model", Model)
def test_scikit_learn_minimises_the_same_objective(model):
    linear_model = pytest.importorskip("sklearn.linear_model")
    X, y = pytest.importorskip("sklearn.datasets").load_diabetes(return_X_y=True)
    tight = {"alpha": 0.25, "tol": 1e-14, "max_iter": 10**6}
    peer = {
        Model.OLS: linear_model.LinearRegression(),
        Model.RIDGE: linear_model.Ridge(**tight),
        Model.LASSO: linear_model.Lasso(**tight),
        Model.ELASTIC_NET: linear_model.ElasticNet(**tight),
    }[model].fit(X, y)
    found = solve(X, y, model, alpha=getattr(peer, "alpha", None))
    assert [*map(float, found.coef), float(found.intercept)] == pytest.approx(
        [*peer.coef_, peer.intercept_]
    )
