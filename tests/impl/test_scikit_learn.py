"""Agreement with scikit-learn, and life inside it."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from regproof import impl
from tests.impl.problems import answer
from tests.impl.ratios import assert_close, sensitivity

pytest.importorskip("sklearn", reason="scikit-learn is the peer here")

from sklearn import base, datasets, linear_model, metrics, model_selection, pipeline, preprocessing
from sklearn.utils import estimator_checks, get_tags

X, y = datasets.load_diabetes(return_X_y=True)
WEIGHTS = np.arange(len(y)) % 4 / 2
ESTIMATORS = "LinearRegression", "Ridge", "Lasso", "ElasticNet", "LADRegression", "HuberRegression"
# These ask for scikit-learn's own exception classes, warnings or wording.
DIFFERENCES = {
    "check_complex_data",
    "check_dtype_object",
    "check_estimators_empty_data_messages",
    "check_estimators_unfitted",
    "check_requires_y_none",
    "check_supervised_y_2d",
}


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["unweighted", "weighted"])
@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("LinearRegression", {}),
        ("Ridge", {}),
        ("Lasso", {}),
        ("ElasticNet", {}),
        ("Lasso", {"alpha": 0.01, "fit_intercept": False}),
        ("ElasticNet", {"alpha": 0.01, "l1_ratio": 0.7}),
    ],
)
def test_the_diabetes_data_give_the_same_fit(name, params, weights):
    theirs = getattr(linear_model, name)(**params, tol=1e-15)
    if name in ("Lasso", "ElasticNet"):
        theirs.set_params(max_iter=100_000, tol=1e-14)
    ours = getattr(impl, name)(**params).fit(X, y, weights)
    assert_close(answer(ours), answer(theirs.fit(X, y, weights)), sensitivity(X, y))
    assert_close(
        ours.score(X, y, weights), metrics.r2_score(y, ours.predict(X), sample_weight=weights), 1
    )


def test_a_grid_search_over_a_pipeline_picks_the_same_alpha():
    def search(lasso):
        steps = pipeline.make_pipeline(preprocessing.StandardScaler(), lasso)
        return model_selection.GridSearchCV(steps, {"lasso__alpha": [30, 1, 8]}, cv=2).fit(X, y)

    ours, theirs = search(impl.Lasso()), search(linear_model.Lasso(tol=1e-12))
    assert ours.best_params_ == theirs.best_params_
    assert ours.best_score_ == pytest.approx(theirs.best_score_, rel=1e-9)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_estimators_are_regressors_that_clone_and_pickle(name):
    fitted = getattr(impl, name)(fit_intercept=False).fit(X[:30], y[:30])
    copy = base.clone(fitted)
    assert base.is_regressor(copy)
    assert get_tags(copy).target_tags.required
    assert get_tags(copy).regressor_tags
    assert copy.get_params() == fitted.get_params()
    assert not hasattr(copy, "coef_")
    assert (pickle.loads(pickle.dumps(fitted)).predict(X) == fitted.predict(X)).all()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ESTIMATORS)
def test_check_estimator_finds_only_the_documented_differences(name):
    results = estimator_checks.check_estimator(getattr(impl, name)(), on_fail=None, on_skip=None)
    assert {r["check_name"] for r in results if r["status"] == "failed"} == DIFFERENCES


@pytest.mark.slow
def test_fitting_loads_neither_scikit_learn_nor_sympy():
    script = (
        "import sys; from regproof.impl import Lasso; Lasso().fit([[0], [1]], [0, 9]); "
        "print(sys.modules.keys() & {'sklearn', 'sympy', 'pandas', 'flint'})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
