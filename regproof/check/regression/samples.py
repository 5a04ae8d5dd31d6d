"""Numbers for the fixed cases. They are the same on every machine and in every release."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from regproof.check.arrays import Array

Data = tuple[Array, Array]


def table(seed: int, n: int, p: int, reach: int = 4) -> Array:
    """Whole numbers within ±reach. Python promises that `random()` keeps its sequence."""
    source = random.Random(seed)
    cells = [int(source.random() * (2 * reach + 1)) - reach for _ in range(n * p)]
    return np.array(cells, dtype=float).reshape(n, p)


def linear(X: Any, w: Sequence[float] | Array, noise: int = 1) -> Data:
    """y = Xw + 5 + noise, in which every sum is exact."""
    X = np.array(X, dtype=float)
    return X, X @ np.array(w) + 5 + table(len(X), len(X), 1, noise)[:, 0]


def drawn(seed: int, n: int, w: Sequence[float] | Array) -> Data:
    return linear(table(seed, n, len(w)) + 1, w)


def given(X: Any, y: Any) -> Data:
    return np.array(X, dtype=float), np.array(y, dtype=float)


def mirrored(X: Any, y: Any) -> Data:
    """With the negated rows added, so that centring changes nothing."""
    X, y = given(X, y)
    return np.vstack([X, -X]), np.append(y, -y)


def beside(data: Data, *columns: Any, first: bool = False) -> Data:
    X, y = data
    extra = [np.broadcast_to(column, len(y)) for column in columns]
    return np.column_stack([*extra, X] if first else [X, *extra]), y


def in_units(data: Data, x_powers: int | Sequence[int], y_power: int = 0) -> Data:
    """Times powers of ten, as if typed: 3e-8, not 3 × 1e-8."""
    times = np.vectorize(lambda value, power: float(f"{float(value)!r}e{power}"))
    return times(data[0], x_powers), times(data[1], y_power)


def shifted(data: Data, x_by: float | Sequence[float], y_by: float = 0.0) -> Data:
    return data[0] + x_by, data[1] + y_by


def drifting(n: int) -> Data:
    """Tall data of which no part can stand for the whole, least of all the last three rows."""
    X = table(n, n, 2) @ np.array([[1, 1], [0, 1]]) + 3
    slope = 8 * np.arange(n) // n - 2
    y = slope * X[:, 0] - X[:, 1] + slope
    reach = int(n**0.5)
    X[-3:], y[-3:] = np.array([[1, 1], [-1, 1], [0, -2]]) * reach, np.array([2, 9, -7]) * reach
    return X, y


def correlated(seed: int, n: int, w: Sequence[float], shared: float) -> Data:
    """Columns with a common part that is `shared` times the size of their own."""
    return linear(table(seed, n, len(w)) + shared * table(seed + 1, n, 1), w)


def graded(spectrum: Sequence[float]) -> Data:
    """64 rows with these singular values, but for a factor, and a y that needs them all."""
    U, V = _hadamard(64)[:, 1:33], _hadamard(32) * np.where(table(1, 1, 32) < 0, -1, 1)
    X = (U * spectrum) @ V
    return X, U @ np.where(table(2, 32, 1)[:, 0] < 0, -1, 1) + table(3, 64, 1, 1)[:, 0] + 5


def _hadamard(order: int) -> Array:
    return np.array([[(-1.0) ** (i & j).bit_count() for j in range(order)] for i in range(order)])
