"""How time grows with the rows, and memory with X."""

from collections.abc import Iterator
from functools import partial

from sklearn import linear_model

from benchmarks.measuring import best_times, header, peak_bytes, regression, row
from regproof import impl

MODELS = {"LinearRegression": (), "Ridge": (1.0,), "Lasso": (0.01,), "ElasticNet": (0.01,)}


def table() -> Iterator[str]:
    yield header(
        "Growth and memory (scikit-learn in brackets)",
        "Model",
        "Time of 200000×100 over 20000×100",
        "Peak / X, 100000×100",
        "The same, one column twice",
        "Peak / X, 500×5000",
    )
    few, many = regression(20_000, 100), regression(200_000, 100)
    X, y = regression(100_000, 100)
    measured = (X, y), (X[:, [*range(99), 0]], y), regression(500, 5000)
    for name, arguments in MODELS.items():
        figures = []
        for library in impl, linear_model:
            fit = getattr(library, name)(*arguments).fit
            times = best_times({"few": partial(fit, *few), "many": partial(fit, *many)})
            peaks = [peak_bytes(partial(fit, *data)) / data[0].nbytes for data in measured]
            figures.append([times["many"] / times["few"], *peaks])
        yield row([name, *(f"{a:.1f} ({b:.1f})" for a, b in zip(*figures, strict=True))])
