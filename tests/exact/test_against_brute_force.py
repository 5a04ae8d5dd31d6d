"""Small problems full of ties and dependent columns, where exhaustion knows every minimiser."""

import random
from fractions import Fraction

import pytest

from regproof.exact import active_set, solve
from tests.exact.brute_force import dot, penalised_minimisers, rank, residuals

SEEDS = [
    pytest.param(range(60), id="few"),
    pytest.param(range(60, 500), id="many", marks=pytest.mark.slow),
]


def degenerate_problem(seed):
    """X, y, α and fit_intercept. Entries are so few that ties and dependence are the rule."""
    draw = random.Random(seed)
    n, p = draw.randint(1, 5), draw.randint(1, 5)
    entries = draw.choice([(0, 1), (-1, 1), (-1, 0, 1), (-2, -1, 0, 1, 2, 3)])
    columns = []
    for _ in range(p):
        if columns and draw.random() < 0.4:
            half = Fraction(1, 2)
            a, b = draw.choice([(1, 0), (-1, 0), (half, half), (half, -half), (2, -1), (1, 1)])
            pairs = zip(draw.choice(columns), draw.choice(columns), strict=True)
            columns.append([a * u + b * v for u, v in pairs])
        else:
            columns.append(draw.choices(entries, k=n))
    draw.shuffle(columns)
    X = [list(row) for row in zip(*columns, strict=True)]
    alpha = Fraction(draw.choice([1, 1, 2, 4, 8]), 4 * n)
    return X, draw.choices(range(-3, 4), k=n), alpha, draw.random() < 0.3


@pytest.mark.parametrize("seeds", SEEDS)
def test_lasso_gives_a_minimiser_and_knows_whether_there_are_others(seeds, monkeypatch):
    verdicts = set()
    for seed in seeds:
        X, y, alpha, fit_intercept = degenerate_problem(seed)
        minimisers = penalised_minimisers(X, y, len(X) * alpha, 0, fit_intercept)
        for smallest_rehearsed in (1, 100):
            monkeypatch.setattr(active_set, "_WORTH_REHEARSING", smallest_rehearsed)
            found = solve(X, y, "lasso", alpha=alpha, fit_intercept=fit_intercept)
            assert (found.coef, found.intercept) in minimisers, seed
            assert found.unique == (len(minimisers) == 1), seed
            verdicts.add(found.unique)
    assert verdicts == {True, False}


@pytest.mark.parametrize("seeds", SEEDS)
def test_ridge_and_elastic_net_give_the_only_minimiser(seeds):
    for seed in seeds[::2]:
        X, y, alpha, fit_intercept = degenerate_problem(seed)
        weight, ratio = len(X) * alpha, Fraction(seed % 3, 3)
        for model, l1_ratio, l1, l2 in [
            ("ridge", None, 0, alpha),
            ("elastic-net", ratio, weight * ratio, weight * (1 - ratio)),
        ]:
            found = solve(X, y, model, alpha=alpha, l1_ratio=l1_ratio, fit_intercept=fit_intercept)
            minimisers = penalised_minimisers(X, y, l1, l2, fit_intercept)
            assert {(found.coef, found.intercept)} == minimisers, seed
            assert found.unique


@pytest.mark.parametrize("seeds", SEEDS)
def test_ols_gives_the_minimiser_of_least_norm(seeds):
    for seed in seeds:
        X, y, _, fit_intercept = degenerate_problem(seed)
        found = solve(X, y, fit_intercept=fit_intercept)
        design = [[*row, int(fit_intercept)] for row in X]
        r = residuals(X, y, found.coef, found.intercept)
        assert not any(dot(column, r) for column in zip(*design, strict=True)), seed
        assert fit_intercept or found.intercept == 0
        # Orthogonal to every change that keeps the fit, with the intercept left out of the norm.
        assert rank([*design, [*found.coef, 0]]) == rank(design), seed
        assert found.unique == (rank(design) == len(X[0]) + fit_intercept), seed
