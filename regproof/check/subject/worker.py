"""Serve the protocol for a Python class or function.

This file runs alone, perhaps in another environment, so it imports only numpy and the standard
library, and keeps to Python 3.9. The first line that it reads says what to load.
"""

from __future__ import annotations

import base64
import copy
import difflib
import dis
import functools
import importlib
import importlib.util
import inspect
import json
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Json = dict[str, Any]

USUAL_NAMES = {
    "alpha": (
        *("alpha", "lam", "lambda_", "lmbda", "lamb", "lmbd", "lambd", "lamda", "lambda_param"),
        *("reg_factor", "reg_lambda", "reg_strength", "reg_param", "reg", "regularization"),
        *("penalty", "l1_penalty", "l2_penalty", "l1", "l2"),
    ),
    "l1_ratio": ("l1_ratio", "rho", "L1_wt", "ratio", "mix", "l1_share"),
}
FUNCTION_ARGUMENTS = {
    "soft-threshold": ("z", "lam"),
    **dict.fromkeys(("mse", "rmse", "mae"), ("y_true", "y_pred")),
}
HOUSEKEEPING = (DeprecationWarning, FutureWarning, PendingDeprecationWarning, ResourceWarning)
SLIPS = (AttributeError, LookupError, NameError, TypeError, ZeroDivisionError, RecursionError)


class Unusable(Exception):
    """The subject cannot be checked as it was given."""


def load(order: Json) -> Any:
    if "pickled" in order:
        sys.path[:] = order["path"]
        subject, order["params"] = pickle.loads(base64.b64decode(order["pickled"]))
        return subject
    where = order["where"]
    found = import_file(Path(where)) if is_path(where) else importlib.import_module(where)
    for name in order["attribute"].split("."):
        if not hasattr(found, name):
            raise Unusable(f"{where} has no '{name}'.{nearest(name, dir(found))}")
        found = getattr(found, name)
    return found


def is_path(where: str) -> bool:
    return where.endswith(".py") or os.sep in where


def import_file(path: Path) -> Any:
    if path.suffix != ".py" or not path.is_file():
        neighbours = [str(file) for file in path.parent.glob("*.py")]
        raise Unusable(f"there is no Python file {path}.{nearest(str(path), neighbours)}")
    sys.dont_write_bytecode = True
    path = path.resolve()
    root, name = path.parent, path.stem
    while (root / "__init__.py").is_file():  # so that its relative imports work
        root, name = root.parent, f"{root.name}.{name}"
    sys.path[:0] = [str(root)]
    if root != path.parent:
        sys.path.append(str(path.parent))
        return importlib.import_module(name.removesuffix(".__init__"))
    # Not by its name, which a module that is already loaded may have too.
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def nearest(name: str, known: Any) -> str:
    by_folded = {option.casefold(): option for option in known if not option.startswith("_")}
    close = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean '{by_folded[close[0]]}'?" if close else ""


class Signature:
    def __init__(self, function: Any) -> None:
        try:
            listed = list(inspect.signature(function).parameters.values())
        except ValueError:  # compiled code may not say
            listed = [inspect.Parameter("any", inspect.Parameter.VAR_KEYWORD)]
        named = [p for p in listed if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        self.names = [p.name for p in named]
        self.required = [p.name for p in named if p.default is p.empty]
        self.takes_any = any(p.kind is p.VAR_KEYWORD for p in listed)


class Estimator:
    """A class with `fit`, an instance or a factory of one, or a function of X and y."""

    def __init__(self, subject: Any, order: Json) -> None:
        if hasattr(subject, "fit") and not inspect.isclass(subject):
            subject = factory_of(subject)
        if not callable(subject):
            raise Unusable("it is neither a class nor a function.")
        inner = subject.func if isinstance(subject, functools.partial) else subject
        self.subject, self.params, signature = subject, order["params"], Signature(subject)
        options = {name for names in USUAL_NAMES.values() for name in names} | set(self.params)
        data = [name for name in signature.required if name not in options]
        self.is_function = not inspect.isclass(inner) and len(data) >= 2
        if inspect.isclass(inner) and not hasattr(inner, "fit"):
            raise Unusable("it has no method fit(X, y).")
        of_fit = Signature(inner.fit).names[3:] if hasattr(inner, "fit") else []
        known = signature.names[2 * self.is_function :] + of_fit
        self.names = {
            ours: order["names"].get(ours) or their_name(ours, known, signature.takes_any)
            for ours in order["parameters"]
        }
        self.for_fit = set(of_fit) - set(signature.names)
        for name in set(self.params) & set(self.names.values()):
            raise Unusable(f"the check sets '{name}' itself. Leave it out of the parameters.")
        passed = [*self.params, *self.names.values()]
        for name in passed:
            if name not in known and not signature.takes_any:
                raise Unusable(f"it has no parameter '{name}'.{nearest(name, known)}")
        for name in signature.required[2 * self.is_function :]:
            if name not in passed:
                raise Unusable(f"it needs '{name}'. Give that with --param {name}=VALUE.")

    def answer(self, request: Json) -> Json:
        values = {**self.params, **{theirs: request[ours] for ours, theirs in self.names.items()}}
        fit = self.fitter(values)
        X, y = array(request, "X"), array(request, "y")
        if "before" in request:
            old_X, old_y = array(request["before"], "X"), array(request["before"], "y")
            fit(old_X, old_y)
            if old_X.shape == X.shape:  # as in a loop that refills its buffers
                old_X[:], old_y[:] = X, y
                X, y = old_X, old_y
        given = {"X": X, "y": y, "new": array(request, "new")}
        fitted = fit(X, y)
        if request.get("rival"):
            self.fitter(values)(array(request, "X"), -array(request, "y"))
        reply = describe(fitted, array(request, "X"), given["new"])
        return {**reply, "changed": changed(given, request)}

    def fitter(self, values: Json) -> Callable[[Any, Any], Any]:
        if self.is_function:
            return lambda X, y: self.subject(X, y, **values)
        late = {name: values[name] for name in values if name in self.for_fit}
        model = self.subject(**{name: values[name] for name in values if name not in late})
        if not hasattr(model, "fit"):
            raise Unusable("it neither takes X and y, nor returns something with fit(X, y).")

        def fit(X: Any, y: Any) -> Any:
            result = model.fit(X, y, **late)
            return (
                model if result is None or (is_fitted(model) and not is_fitted(result)) else result
            )

        return fit


def factory_of(instance: Any) -> Any:
    def build(**values: Any) -> Any:
        model = copy.deepcopy(instance)
        if values and not hasattr(model, "set_params"):
            raise Unusable("an instance needs set_params. Give its class instead.")
        return model.set_params(**values) if values else model

    return build


def their_name(ours: str, known: list[str], takes_any: bool) -> str:
    for name in USUAL_NAMES[ours]:
        if name in known:
            return name
    if takes_any:
        return ours
    raise Unusable(
        f"none of its parameters ({', '.join(known) or 'it has none'}) looks like {ours}. "
        f"Say which it is with --{ours.replace('_', '-')}-name, or choose another --model."
    )


def is_fitted(model: Any) -> bool:
    return hasattr(model, "coef_") or hasattr(model, "predict")


def describe(fitted: Any, X: Any, new: Any) -> Json:
    if not is_fitted(fitted):
        return returned_coefficients(fitted, X.shape[1])
    can_predict = hasattr(fitted, "predict")
    coef, intercept = getattr(fitted, "coef_", None), getattr(fitted, "intercept_", None)
    if coef is not None and intercept is not None:
        reply = {"coef": flat(coef), "intercept": flat(intercept)}
    elif not can_predict:
        reply = returned_coefficients(coef, X.shape[1])
    else:
        reply = coefficients_from(fitted.predict, X)
        if coef is not None and np.size(coef) == X.shape[1]:
            reply["coef"] = flat(coef)
    return {**reply, "predictions": flat(fitted.predict(new))} if can_predict else reply


def returned_coefficients(result: Any, p: int) -> Json:
    """(coef, intercept), or one vector that holds the intercept first or not at all."""
    if isinstance(result, dict) and "coef" in result:
        result = (result["coef"], result.get("intercept"))
    if isinstance(result, (tuple, list)) and len(result) == 2:
        coef, intercept = result
        if np.ndim(coef) == 0 and np.ndim(intercept) > 0:
            coef, intercept = intercept, coef
        if np.ndim(coef) > 0:
            return {"coef": flat(coef), "intercept": 0 if intercept is None else flat(intercept)}
    try:
        w = flat(result)
    except (TypeError, ValueError):
        raise Unusable(
            f"the fit gave a {type(result).__name__}. It must give (coef, intercept), "
            "or an object with coef_ and intercept_, or one with predict."
        ) from None
    return {"coef": w[1:], "intercept": w[0]} if len(w) == p + 1 else {"coef": w, "intercept": 0}


def coefficients_from(predict: Callable[[Any], Any], X: Any) -> Json:
    """Predict at 0, and so far along each axis that the intercept's rounding is negligible."""
    far = np.ldexp(1.0, np.frexp(np.abs(X).max(axis=0).astype(float))[1] + 30)
    heights = np.array(flat(predict(np.vstack([np.zeros(len(far)), np.diag(far)]))))
    if len(heights) != len(far) + 1:
        raise Unusable(f"predict gave {len(heights)} numbers for {len(far) + 1} rows.")
    return {"coef": flat((heights[1:] - heights[0]) / far), "intercept": float(heights[0])}


class Function:
    """The soft threshold or a loss."""

    def __init__(self, subject: Any, order: Json) -> None:
        if not callable(subject) or inspect.isclass(subject):
            raise Unusable(f"{order['model']} must be a function of two arguments.")
        self.function = functools.partial(subject, **order["params"])
        self.names = FUNCTION_ARGUMENTS[order["model"]]
        if len(Signature(self.function).required) > 2:
            raise Unusable(f"it must need only two arguments, {' and '.join(self.names)}.")

    def answer(self, request: Json) -> Json:
        given = {name: array(request, name) for name in self.names if name != "lam"}
        if "lam" not in request:
            value = self.function(*given.values())
        else:
            try:
                value = self.function(given["z"], request["lam"])
            except (TypeError, ValueError):  # written for one number at a time
                value = [self.function(z, request["lam"]) for z in request["z"]]
        return {"value": flat(value), "changed": changed(given, request)}


def array(request: Json, name: str) -> Any:
    return np.array(request[name], request.get("dtype", float), order=request.get("order", "C"))


def changed(given: Json, request: Json) -> list[str]:
    return [name for name in given if not np.array_equal(given[name], array(request, name))]


def flat(values: Any) -> list[float]:
    if values is None:
        raise TypeError("got None where numbers were due")
    return [float(value) for value in np.asarray(values, dtype=float).ravel()]


def respond(subject: Estimator | Function, request: Json, is_first: bool) -> Json:
    random.seed(0)
    np.random.seed(0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            reply = subject.answer(request)
        except Unusable as error:
            if is_first:
                raise
            reply = {"exception": f"no error, but {error}"}
        except Exception as error:
            # An error that only stumbles over the subject's own NaN is no clear refusal.
            clear = is_deliberate(error) and not any(map(is_about_nan, caught))
            reply = {"error": account(error)} if clear else {"exception": account(error, True)}
    said = [
        f"{warning.category.__name__}: {warning.message}"
        for warning in caught
        if not issubclass(warning.category, HOUSEKEEPING) and not is_about_nan(warning)
    ]
    return {**reply, "warnings": list(dict.fromkeys(said))[:10]}


def is_about_nan(warning: warnings.WarningMessage) -> bool:
    return warning.category is RuntimeWarning and " encountered in " in str(warning.message)


def is_deliberate(error: Exception) -> bool:
    """Whether a `raise` statement made it, and not an operation that went wrong."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if trace is None or isinstance(error, SLIPS):
        return False
    code = trace.tb_frame.f_code
    # Cython's frames have no bytecode to look at.
    raised = code.co_filename.endswith((".pyx", ".pxi", ".tp")) or (
        dis.opmap["RAISE_VARARGS"] in code.co_code[trace.tb_lasti : trace.tb_lasti + 1]
    )
    from_numpy = trace.tb_frame.f_globals.get("__name__", "").startswith("numpy.")
    return isinstance(error, np.linalg.LinAlgError) or (raised and not from_numpy)


def account(error: BaseException, located: bool = False) -> str:
    text = f"{type(error).__name__}: {error}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__]
    theirs = [f for f in frames if "site-packages" not in f.filename and f.line] or frames
    if located and theirs and theirs[-1].line:
        return f"{text} ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})"
    return text


def prepare(order: Json) -> Estimator | Function:
    try:
        subject = load(order)
    except Unusable:
        raise
    except ModuleNotFoundError as error:
        raise Unusable(
            f"{sys.executable} has no module '{error.name}'. Install it, "
            "or name the interpreter that has it with --python."
        ) from None
    except (Exception, SystemExit) as error:
        raise Unusable(f"importing it raised {account(error, True)}") from None
    return (Function if order["model"] in FUNCTION_ARGUMENTS else Estimator)(subject, order)


def end_with(parent: int) -> None:
    """If the checker is killed outright, nobody else will stop a fit that hangs."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    sys.path[0] = os.getcwd()
    threading.Thread(target=end_with, args=(os.getppid(),), daemon=True).start()
    # The subject gets an empty stdin, and its stdout goes to stderr.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def send(reply: Json) -> None:
        sys.stderr.flush()
        print(json.dumps(reply), file=replies, flush=True)

    try:
        subject = prepare(json.loads(requests.readline()))
        send({})
        for count, line in enumerate(requests):
            send(respond(subject, json.loads(line), count == 0))
    except Unusable as error:
        send({"unusable": str(error)})
    os._exit(0)  # an orderly exit takes scikit-learn half a second


if __name__ == "__main__":
    main()
