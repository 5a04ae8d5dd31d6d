"""Real libraries: those that are right pass, and the faults known in others are found."""

import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest

from regproof.check.report import Outcome
from regproof.testing import assert_conforms
from tests.check.helpers import EXAMPLES, checked

pytestmark = pytest.mark.slow

ADAPTERS = EXAMPLES / "adapters"


def failed(report):
    return {result.case for result in report.having(Outcome.FAILED)}


def needs_release(package, release):
    if not version(package).startswith(release):
        pytest.skip(f"this fault is known in {package} {release}")


@pytest.mark.parametrize(
    ("name", "model"), [("Ridge", "ridge"), ("Lasso", "lasso"), ("ElasticNet", "elastic-net")]
)
def test_scikit_learn_passes_at_its_defaults(name, model):
    pytest.importorskip("sklearn")
    report = checked(f"sklearn.linear_model:{name}", model, convention="sklearn")
    assert (report.findings, report.complete) == ((), True)


def test_an_instance_is_checked_with_its_own_settings():
    ridge = pytest.importorskip("sklearn.linear_model").Ridge(fit_intercept=False)
    assert_conforms(ridge, "ridge", convention="intercept=none", cases=["objective", "refit"])


@pytest.mark.parametrize(
    ("name", "model", "case"),
    [("LinearRegression", "ols", "mixed-scales"), ("LassoLars", "lasso", "tied-correlations")],
)
def test_the_faults_of_scikit_learn_are_found(name, model, case):
    pytest.importorskip("sklearn")
    needs_release("scikit-learn", "1.9.1")
    assert failed(checked(f"sklearn.linear_model:{name}", model, only=[case]))


def test_statsmodels_is_identified_and_its_stuck_zero_is_found():
    pytest.importorskip("statsmodels")
    needs_release("statsmodels", "0.15")
    adapter = [sys.executable, ADAPTERS / "statsmodels_adapter.py"]
    report = checked(adapter, "lasso", only=["objective", "returns-from-zero"])
    assert report.objective.pin == "statsmodels"
    assert failed(report) == {"lasso/returns-from-zero"}


@pytest.mark.parametrize(
    ("adapter", "model", "pin", "failures"),
    [
        ("lm.R", "ols", "sklearn", set()),
        # lm.ridge itself cannot take a single feature.
        ("lm_ridge.R", "ridge", "sklearn,columns=sd", {"ridge/one-feature", "ridge/two-rows"}),
        ("glmnet.R", "lasso", "glmnet", set()),
        ("glmnet.R", "elastic-net", "glmnet", set()),
    ],
)
def test_the_r_adapters(adapter, model, pin, failures):
    load = ["Rscript", "-e", "library(glmnet); library(jsonlite); library(MASS)"]
    if not shutil.which("Rscript") or subprocess.run(load, capture_output=True).returncode:
        pytest.skip("R with glmnet, jsonlite and MASS is not installed")
    report = checked(["Rscript", ADAPTERS / adapter], model, examples=0)
    assert (report.objective.pin, failed(report)) == (pin, failures)
