import pytest

from benchmarks import nist_data
from regproof.impl import LinearRegression

# What the exact answer scores once the data are rounded to float64. For the rest it is 15.
POSSIBLE = {
    "Norris": 14.1,
    "Pontius": 13.5,
    "NoInt1": 14.7,
    "Filip": 7.7,
    "Longley": 14.6,
    "Wampler2": 13.2,
}


@pytest.mark.skipif(not nist_data.FOLDER, reason="NIST_STRD_DIR does not name NIST's .dat files")
@pytest.mark.parametrize("name", nist_data.NAMES)
def test_ols_is_within_half_a_digit_of_what_float64_inputs_allow(name):
    data = nist_data.load(name)
    fitted = LinearRegression(fit_intercept=data.fit_intercept).fit(data.X, data.y)
    assert data.correct_digits(fitted.coef_, fitted.intercept_) >= POSSIBLE.get(name, 15) - 0.5
