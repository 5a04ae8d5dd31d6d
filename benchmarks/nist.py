"""Correct digits on NIST's data sets."""

from collections.abc import Iterator

from sklearn import linear_model

from benchmarks import nist_data
from benchmarks.measuring import header, row
from regproof import exact, impl


def table() -> Iterator[str]:
    if not nist_data.FOLDER:
        yield "No table of NIST's data sets: NIST_STRD_DIR does not name their .dat files."
        return
    yield header("Correct digits of OLS", "Data set", "Possible", "regproof", "scikit-learn")
    for name in nist_data.NAMES:
        data = nist_data.load(name)
        best = exact.solve(data.X, data.y, fit_intercept=data.fit_intercept)
        digits = [data.correct_digits(best.coef, best.intercept)]
        for library in impl, linear_model:
            model = library.LinearRegression(fit_intercept=data.fit_intercept).fit(data.X, data.y)
            digits.append(data.correct_digits(model.coef_, model.intercept_))
        yield row([name, *(f"{figure:.1f}" for figure in digits)])
