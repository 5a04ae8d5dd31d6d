"""Read off an answer the penalty for which it would be right."""

import numpy as np

from regproof.check.arrays import Array
from regproof.check.regression.design import Design
from regproof.models import Model

_TOLERANCE = 1e-3


def implied_weights(d: Design, answer: Array) -> Array | None:
    """The l1 and l2 that meet the KKT conditions, if there are more conditions than unknowns."""
    v, model = d.reduced(answer), d.problem.model
    pull, active = d.Z.T @ (d.t - d.Z @ v), v != 0
    unknown = np.array([model in (Model.LASSO, Model.ELASTIC_NET), model is not Model.LASSO])
    terms = np.column_stack([np.sign(v), v])[active] * unknown
    norms = np.where(unknown, np.linalg.norm(terms, axis=0), 1.0)
    if active.sum() <= unknown.sum() or not np.isfinite(pull @ pull + v @ v) or not norms.all():
        return None
    weights: Array = np.linalg.lstsq(terms / norms, pull[active])[0] / norms
    slack = _TOLERANCE * np.linalg.norm(pull[active])
    is_minimiser = (
        np.linalg.norm(terms @ weights - pull[active]) < slack
        and (abs(pull[~active]) <= weights[0] + slack).all()
        and d.gap(d.answer(v), answer) < _TOLERANCE * np.linalg.norm(d.t)
    )
    return weights if is_minimiser else None
