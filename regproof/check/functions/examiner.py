"""The examiner of the soft threshold and the losses."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st

from regproof.check.arrays import is_whole
from regproof.check.conduct import Conduct, digits
from regproof.check.functions.cases import fixed_cases
from regproof.check.functions.definitions import FORMULAS, SLIPS, Slip, exact_value
from regproof.check.functions.sample import Sample
from regproof.check.models import Function
from regproof.check.shrink import rounder, subsets
from regproof.check.subject.reply import Reply
from regproof.check.subject.session import Session
from regproof.check.trial import Case, Explanation, Fault, Kind, Objective, Simplification, Trial

TOLERANCE = 1e-6  # nothing here iterates, so this is room for float32 and no more
_READABLE = 20  # cells


class FunctionExaminer:
    clues = ()

    def __init__(self, session: Session, function: Function) -> None:
        self._function, self._conduct = function, Conduct(session)
        self.objective = Objective(FORMULAS[function])

    def trial(self, given: Sample) -> Trial[Sample]:
        return self._conduct.trial(given, given.fields(), lambda reply: self._mark(given, reply))

    def _mark(self, sample: Sample, reply: Reply) -> Trial[Sample]:
        exact = exact_value(self._function, sample)
        answer = reply.numbers("value", len(exact))
        right = np.array([float(value) for value in exact])
        is_loss = sample.lam is None
        shown = (
            {"value": answer[0] if is_loss else answer},
            {"value": exact[0] if is_loss else exact},
        )
        if not np.isfinite(answer).all():
            fault = Fault(Kind.NOT_FINITE, "It returned a NaN or an infinity.", *shown)
            return Trial(sample, (fault,))
        scale = right if sample.lam is None else np.maximum(abs(sample.rows[:, 0]), sample.lam)
        error = float((abs(answer - right) / np.where(scale > 0, scale, 1e-9)).max())
        if error <= TOLERANCE:
            return Trial(sample, (), error, digits(error), answer)
        theorem = None if is_loss else "lasso/soft-threshold"
        fault = Fault(Kind.WRONG_ANSWER, "The value is wrong.", *shown, theorem)
        return Trial(sample, (fault,), min(error, 1e300), answer=answer)

    def cases(self) -> list[Case[Sample]]:
        return fixed_cases(self._function)

    def inputs(self) -> st.SearchStrategy[Sample]:
        return _samples(self._function is Function.SOFT_THRESHOLD)

    def parse(self, fields: Mapping[str, Any]) -> Sample:
        return Sample.parse(self._function, fields)

    def simplifications(self) -> list[Simplification[Sample]]:
        return [_fewer_rows, _rounder]

    @cached_property
    def causes(self) -> list[Explanation[Sample]]:
        return [_imitation(text, slip) for text, slip in SLIPS[self._function].items()]

    @cached_property
    def triggers(self) -> list[Explanation[Sample]]:
        def as_floats(trial: Trial[Sample]) -> str | None:
            helps = trial.input.integer and self.trial(replace(trial.input, integer=False)).is_right
            return "It is right when the same numbers come as floats." if helps else None

        return [as_floats]


def _imitation(text: str, slip: Slip) -> Explanation[Sample]:
    def explain(trial: Trial[Sample]) -> str | None:
        rows, lam = trial.input.rows, trial.input.lam
        wrong = slip(rows[:, 0] - rows[:, 1], len(rows)) if lam is None else slip(rows[:, 0], lam)
        return text if np.allclose(np.array(trial.answer), wrong, TOLERANCE, 0) else None

    return explain


@st.composite
def _samples(draw: st.DrawFn, is_threshold: bool) -> Sample:
    unit = 2.0 ** draw(st.sampled_from((-3, 0, -6, -30, 30)))
    entry = st.integers(-99, 99).map(lambda whole: whole * unit)
    if is_threshold:
        return Sample.of(draw(st.lists(entry, min_size=1, max_size=8)), lam=abs(draw(entry)))
    return Sample(np.array(draw(st.lists(st.tuples(entry, entry), min_size=1, max_size=8))))


def _fewer_rows(sample: Sample) -> Iterator[Sample]:
    if sample.integer:
        yield replace(sample, integer=False)
    yield from (replace(sample, rows=sample.rows[kept]) for kept in subsets(len(sample.rows)))


def _rounder(sample: Sample) -> Iterator[Sample]:
    if sample.lam:
        yield from (replace(sample, lam=lam) for lam in rounder(sample.lam, 1.0, 2.0) if lam)
    for place, value in np.ndenumerate(sample.rows) if sample.cells <= _READABLE else ():
        for other in rounder(float(value), 0.0, 1.0, -1.0, 2.0, -2.0):
            rows = sample.rows.copy()
            rows[place] = other
            if not sample.integer or is_whole(rows):
                yield replace(sample, rows=rows)
