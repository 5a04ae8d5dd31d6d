"""The rules that hold for every model: what is a failure, and what is only declined."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from regproof.check.subject.process import Lost
from regproof.check.subject.reply import Malformed, Reply
from regproof.check.subject.session import Session
from regproof.check.trial import Fault, Given, Kind, Trial

GIVEN_UP = "the subject had hung or crashed too often"
MOST_DIGITS = 15.9  # all that a float64 holds

_ARGUMENTS = {"new": "the rows given to predict"}


class Conduct:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._habitual: set[str] = set()

    def trial(
        self,
        given: Given,
        request: Mapping[str, Any],
        mark: Callable[[Reply], Trial[Given]],
        false_excuse: Callable[[Reply], Fault | None] = lambda reply: None,
    ) -> Trial[Given]:
        """Ask, and let `mark` judge the numbers if there are any."""
        if self.session.given_up:
            return Trial(given, unjudged=GIVEN_UP)
        try:
            reply = self.session.ask(request)
        except Lost as loss:
            return Trial(given, (Fault(loss.kind, str(loss)),))
        if fault := false_excuse(reply):
            return Trial(given, (fault,))
        trial = self._excused(_marked(given, reply, mark), reply)
        if changed := [_ARGUMENTS.get(name, name) for name in reply.texts("changed")]:
            message = f"It overwrote the caller's array: {' and '.join(changed)}."
            trial = replace(trial, faults=(*trial.faults, Fault(Kind.INPUT_CHANGED, message)))
        if reply.printed:
            trial = replace(trial, notes=(*trial.notes, f"It prints: {reply.printed}"))
        return trial

    def discount(self, reply: Reply) -> None:
        """A warning given on the easiest of inputs announces nothing, unless of convergence."""
        self._habitual.update(
            warning for warning in reply.texts("warnings") if not re.search("(?i)converg", warning)
        )

    def _excused(self, trial: Trial[Given], reply: Reply) -> Trial[Given]:
        """A miss that was announced is declined if the input is hard. A NaN never is."""
        if not trial.faults:
            return trial
        fault, hard = trial.faults[0], trial.input.hard
        warnings = [text for text in reply.texts("warnings") if text not in self._habitual]
        if fault.kind is Kind.EXCEPTION and reply.texts("error") and hard:
            fault = replace(fault, kind=Kind.DECLINED)
        elif fault.kind is Kind.WRONG_ANSWER and warnings and hard:
            fault = replace(fault, kind=Kind.DECLINED, message=f"It warned: {warnings[0]}")
        elif fault.kind is Kind.WRONG_ANSWER and warnings:
            remark = f"It warned ({warnings[0]}), but this input is not a hard one."
            fault = replace(fault, message=f"{fault.message} {remark}")
        return replace(trial, faults=(fault,), silent=not warnings)


def _marked(given: Given, reply: Reply, mark: Callable[[Reply], Trial[Given]]) -> Trial[Given]:
    for error in reply.texts("error"):
        return Trial(given, (Fault(Kind.EXCEPTION, f"It refused: {error}"),))
    for error in reply.texts("exception"):
        return Trial(given, (Fault(Kind.EXCEPTION, f"It raised {error}"),))
    try:
        return mark(reply)
    except Malformed as error:
        return Trial(given, (Fault(Kind.MALFORMED, str(error)),))


def digits(relative_error: float) -> float:
    return max(0.0, -math.log10(max(relative_error, 10**-MOST_DIGITS)))
