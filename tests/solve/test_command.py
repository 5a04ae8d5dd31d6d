import json
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from flint import fmpq

from regproof.render.solve.decimals import decimal, square_root

EXAMPLES = Path(__file__).parent.parent.parent / "examples"
# Centred, x = (−1, 0, 1) and y = (−4/3, −1/3, 5/3): xᵀx = 2 and xᵀy = 3.
LINE = "x,y\n1,1\n2,2\n3,4\n"
# Orthogonal columns with XᵀX = 2I and Xᵀy = (6, −4, 1/2), and n = 6.
ORTHOGONAL = "a,b,c,y\n1,0,0,3\n1,0,0,3\n0,1,0,-2\n0,1,0,-2\n0,0,1,0\n0,0,1,1/2\n"


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("options", "slope", "intercept"),
    [
        ("", "3/2", "-2/3"),
        ("--no-intercept", "17/14", "0"),
        ("--model ridge", "1", "1/3"),
        ("--model ridge --alpha 0.1", "10/7", "-11/21"),
        ("--model lasso --alpha 1/3", "1", "1/3"),
        ("--model Lasso --alpha 1", "0", "7/3"),
        ("--model lasso --alpha 0", "3/2", "-2/3"),
        ("--model elastic-net", "3/7", "31/21"),
        ("--model elastic-net --alpha 1 --l1-ratio 1/3", "1/2", "4/3"),
    ],
)
def test_json_holds_the_answer_worked_by_hand(solve, options, slope, intercept):
    run = solve(LINE, "--json", *options.split())
    answer = json.loads(run.stdout)
    assert (run.status, run.stderr) == (0, "")
    assert (answer["coef"], answer["intercept"], answer["unique"]) == (
        {"x": slope},
        intercept,
        True,
    )


def test_any_column_can_be_the_target(solve):
    assert json.loads(solve(LINE, "--json", "--target", "x").stdout)["coef"] == {"y": "9/14"}


def test_the_answer_comes_in_decimals_and_fractions_with_its_errors(solve):
    printed = words(solve(LINE).stdout)  # the residuals are 1/6, −1/3 and 1/6
    assert "x 1.5 3/2 (intercept) -0.666666666666667 -2/3" in printed
    assert "MSE 0.0555555555555556 1/18 RMSE 0.235702260395516" in printed
    assert "MAE 0.222222222222222 2/9" in printed
    assert "only minimiser" in printed


@pytest.mark.parametrize(
    ("options", "said"),
    [("", "the one of least norm"), ("--model lasso --alpha 1/9", "the same predictions")],
)
def test_it_says_when_there_are_other_minimisers(solve, options, said):
    twins = "a,b,y\n1,1,1\n2,2,2\n3,3,4\n"
    assert said in solve(twins, *options.split()).stdout
    assert json.loads(solve(twins, "--json", *options.split()).stdout)["unique"] is False


@pytest.mark.parametrize(
    ("content", "options", "lines"),
    [
        (LINE, "", ["XᵀX = [ 2 ]", "Xᵀy = [ 3 ]", "2 w₁ = 3", "x̄ᵀw = -2/3", "Σrᵢ² = 1/6"]),
        (LINE, "--model ridge --alpha 5", ["(XᵀX + αI)w", "7 w₁ = 3"]),
        (LINE, "--model elastic-net --alpha 5 --l1-ratio 0", ["(XᵀX + nαI)w", "17 w₁ = 3"]),
        (LINE, "--model lasso --alpha 2", ["active set is empty", "1 x 0 1 wⱼ = 0, |cⱼ| ≤ α"]),
        ("a,b,y\n1,-1,1\n", "--no-intercept", ["w₁ − w₂ = 1 − w₁ + w₂ = -1", "rank 1, less"]),
        ("a,b,y\n1,1,1\n0,1,2\n", "--no-intercept", ["[ 2 -1 ] [ 1 ] = [ -1 ] [ -1 1 ] [ 3 ]"]),
        (
            ORTHOGONAL,
            "--no-intercept --model lasso --alpha 1/6",
            [
                "A = {1, 2}, with signs s = (1, -1)",
                "2 w₁ = 5 2 w₂ = -3",
                "1 a 5/2 1/6 wⱼ > 0, cⱼ = α",
                "2 b -3/2 -1/6 wⱼ < 0, cⱼ = −α",
                "3 c 0 1/12 wⱼ = 0, |cⱼ| ≤ α",
            ],
        ),
        (
            ORTHOGONAL,
            "--no-intercept --model elastic-net --alpha 1/3",
            ["αρ = 1/6", "3 w₁ = 5 3 w₂ = -3", "1 a 5/3 1/6 wⱼ > 0, cⱼ = αρ"],
        ),
    ],
)
def test_steps_show_the_working_done_by_hand(solve, content, options, lines):
    printed = words(solve(content, "--steps", *options.split()).stdout)
    assert [line for line in lines if line not in printed] == []


def test_steps_leave_out_a_matrix_too_large_to_read(solve):
    identity = "\n".join(",".join(str(int(i == j)) for j in range(14)) for i in range(13))
    printed = solve(identity, "--steps").stdout
    assert "XᵀX is 13 × 13, too large" in printed
    assert "[" not in printed


def test_an_answer_longer_than_python_will_print_is_rounded_on_the_page_and_whole_in_json(solve):
    # w₁ = 1 and each next coefficient is 10⁴⁰⁰ times the last.
    rows = [["0"] * 13 for _ in range(12)]
    rows[0][0] = rows[0][12] = "1"
    for j in range(1, 12):
        rows[j][j - 1 : j + 1] = "-1e400", "1"
    content = "\n".join(map(",".join, rows))
    assert sys.int_info.default_max_str_digits < 4400
    answer = json.loads(solve(content, "--no-intercept", "--json").stdout)
    assert answer["coef"]["x12"] == "1" + "0" * 4400
    for form in ("text", "latex", "markdown"):
        printed = solve(content, "--no-intercept", "--steps", "--format", form).stdout
        assert "1e+4400" in printed
        assert "too long to read are rounded" in printed


def test_decimals_are_rounded_without_floats():
    assert decimal(fmpq(2, 3 * 10**400)) == "6.66666666666667e-401"
    assert decimal(fmpq(-1200)) == "-1200"
    assert Decimal(square_root(fmpq(2 * 10**800))) == Decimal("1.41421356237310e400")


def test_statistics_match_the_formulas_for_one_feature(solve):
    stats = json.loads(solve(LINE, "--stats", "--json").stdout)["statistics"]
    assert stats["coef_variances"] == {"x": "1/12"}  # s²/Sxx, with s² = 1/6
    assert stats["intercept_variance"] == "7/18"  # s²(1/n + x̄²/Sxx)
    assert (stats["r_squared"], stats["f"]) == ("27/28", "27")
    assert "R² undefined F undefined" in words(solve("x,y\n1,5\n2,5\n3,5", "--stats").stdout)


def test_notes_stay_out_of_the_json(solve):
    run = solve(LINE.removeprefix("x,y\n"), "--json")
    assert json.loads(run.stdout)["coef"] == {"x1": "3/2"}
    assert run.stderr.startswith("note: There is no header")


def test_progress_is_shown_on_a_terminal(solve, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    run = solve(LINE, "--model", "lasso", "--json")
    assert "Checking the optimality conditions" in run.stderr
    assert json.loads(run.stdout)["coef"] == {"x": "0"}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("x,y\n1,2\n3,\x1b[2J\n", "", r"line 3, column 2 ('y'): '\x1b[2J' is not a number"),
        (LINE, "--model rigde", "Did you mean 'ridge'?"),
        (LINE, "--alpha 1", "--alpha does not apply to ols"),
        (LINE, "--model ridge --alpha -1", "--alpha must not be negative"),
        (LINE, "--model ridge --alpha 1e999999999", "exponent beyond the limit"),
        ("1," * 30 + "1", "--model ridge --alpha 1e-400", "penalty passes 333 digits"),
        (LINE, "--model ridge --stats", "--stats applies only to ols"),
        ("x,y\n1,1\n2,2\n", "--stats", "more rows than coefficients"),
        ("1," * 51 + "1", "--stats", "limited to 50 features"),
        (LINE, "--json --steps", "--json prints only the answer"),
    ],
)
def test_a_mistake_exits_with_2_and_a_message(solve, content, options, message):
    run = solve(content, *options.split())
    assert (run.status, run.stdout) == (2, "")
    assert message in run.stderr


@pytest.mark.parametrize("name", ["absent.csv", "."])
def test_a_file_that_cannot_be_read_exits_with_2(regproof, tmp_path, name):
    run = regproof("solve", tmp_path / name)
    assert run.status == 2
    assert "cannot be read" in run.stderr


@pytest.mark.parametrize("example", ["study.csv", "houses.csv"])
def test_the_examples_are_read_without_a_guess(regproof, example):
    run = regproof("solve", EXAMPLES / example)
    assert (run.status, run.stderr) == (0, "")
