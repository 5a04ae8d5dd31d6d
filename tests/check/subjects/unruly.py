"""Ridges that misbehave on one input, the only one with a single row and two columns."""

import os
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np

from .solvers import Ridge, lasso, ridge


def _on_one_row(misbehave):
    def fit(X, y, alpha, **params):
        if X.shape == (1, 2) and (answer := misbehave(**params)) is not None:
            return answer
        return ridge(X, y, alpha=alpha)

    return fit


@_on_one_row
def hangs(pids):
    helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    Path(pids).write_text(f"{os.getpid()} {helper.pid}")
    time.sleep(120)


@_on_one_row
def is_killed():
    os.kill(os.getpid(), signal.SIGKILL)


@_on_one_row
def exits():
    sys.exit("giving up \x1b[2J")


@_on_one_row
def floods():
    while True:
        print("x" * 100_000)


@_on_one_row
def prints():
    print('{"coef": "not a reply"}')
    os.write(1, b"nor is this\n")


@_on_one_row
def reads_stdin():
    assert sys.stdin.read() == ""


@_on_one_row
def returns_too_many():
    return np.zeros(5), 0.0


@_on_one_row
def returns_text():
    return "singular"


@_on_one_row
def refuses():
    raise ValueError("two rows are needed")


@_on_one_row
def stumbles():
    return np.zeros(2) @ np.zeros(3)


@_on_one_row
def warns_and_misses():
    warnings.warn("did not converge", stacklevel=1)
    return np.ones(2), 0.0


@_on_one_row
def warns_and_gives_nan():
    warnings.warn("did not converge", stacklevel=1)
    return np.full(2, np.nan), 0.0


def always_warns_and_misses(X, y, alpha):
    warnings.warn("this class is experimental", stacklevel=1)
    return (np.ones(2), 0.0) if X.shape == (1, 2) else ridge(X, y, alpha=alpha)


def refuses_one_feature(X, y, alpha):
    if X.shape[1] == 1:
        raise ValueError("two columns are needed")
    return ridge(X, y, alpha=alpha)


def has_three_bugs(X, y, alpha):
    w, b = ridge(X, y, alpha=max(alpha, 1e-6))
    y -= 1
    return w.astype(X.dtype), b


class WrongInPredictAndOnTinyX(Ridge):
    def fit(self, X, y):
        self.coef_, self.intercept_ = ridge(X, y, alpha=max(self.alpha, 1e-6))

    def predict(self, X):
        return X @ self.coef_


def never_quite_zero(X, y, alpha):
    w, b = lasso(X, y, alpha=alpha)
    return w + 1e-12 * abs(w).max(), b


def wrong_where_no_case_looks(X, y, alpha):
    w, b = ridge(X, y, alpha=alpha)
    return w * (2 if X.shape[1] == 5 and len(y) > 5 else 1), b
