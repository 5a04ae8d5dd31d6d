"""OLS and ridge, on data that the quick solver takes and on data that it must decline."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn import linear_model

from benchmarks.measuring import Array, best_times, header, milliseconds, regression, row
from regproof import impl


def problems() -> Iterator[tuple[str, Array, Array]]:
    X, y = regression(100_000, 100)
    yield "independent", X, y
    yield (
        "units 10⁻⁴ to 10⁴, offsets, C order",
        np.add(X, 100, order="C") * np.logspace(-4, 4, 100),
        y,
    )
    yield "correlation 0.9", *regression(100_000, 100, 0.9)
    yield "one column twice", X[:, [*range(99), 0]], y
    yield "independent", *regression(500, 5000)
    yield "independent", *regression(442, 10)


def table() -> Iterator[str]:
    yield header("OLS and ridge (ms)", "X", "Columns", "Model", "regproof", "scikit-learn", "Ratio")
    for kind, X, y in problems():
        for name in "LinearRegression", "Ridge":
            ours, theirs = best_times(
                {
                    library.__name__: partial(getattr(library, name)().fit, X, y)
                    for library in (impl, linear_model)
                }
            ).values()
            times = milliseconds(ours), milliseconds(theirs), f"{ours / theirs:.2f}"
            yield row([f"{len(X)}×{X.shape[1]}", kind, name, *times])
