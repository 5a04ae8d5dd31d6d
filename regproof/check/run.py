"""A whole check: identify the objective, try the cases, search, and explain what failed."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

import numpy as np

from regproof.check.catalogue import GIVEN, OBJECTIVE, SEARCH, case_ids, conventional
from regproof.check.conduct import GIVEN_UP
from regproof.check.findings import Failure, findings
from regproof.check.functions.examiner import FunctionExaminer
from regproof.check.models import CHECKABLE, Function
from regproof.check.regression.data import Data
from regproof.check.regression.examiner import RegressionExaminer
from regproof.check.report import Finding, Note, Objective, Outcome, Report, Result
from regproof.check.search import search
from regproof.check.subject.session import Session
from regproof.check.subject.target import Target
from regproof.check.trial import Case, Examiner, Fault, Given, Kind, Trial
from regproof.errors import InputError, suggestion
from regproof.models import Model

Progress = Callable[[str], object]


@dataclass(frozen=True)
class Options:
    convention: str | None = None
    strict: bool = False
    only: Sequence[str] = ()  # case ids; all if empty
    input: Mapping[str, Any] | None = None  # judged in place of the cases
    data: Sequence[Data] = ()
    expected: Mapping[str, str] = field(default_factory=dict)
    examples: int = 100
    seed: int = 0
    timeout: float = 10.0


def check(
    target: Target, model: Model | Function, options: Options, progress: Progress = lambda _: None
) -> Report:
    wanted = _wanted(model, options)
    pinned = conventional(model, options.convention, target.params)
    # Wrong answers can be of any size, and overflow on the way to being explained.
    with Session(target, model, options.timeout) as session, np.errstate(all="ignore"):
        progress("Starting")
        if isinstance(model, Function):
            plain = FunctionExaminer(session, model)
            return _Run(plain, session, options, progress).of(
                target, model, plain.objective, wanted
            )
        examiner = RegressionExaminer(session, model, pinned)
        run = _Run(examiner, session, options, progress)
        if f"{model}/{OBJECTIVE}" in wanted or session.given_up:
            catches = "an objective that is no known convention, or not the pinned one"
            run.record(Case(f"{model}/{OBJECTIVE}", catches, examiner.probe.input), examiner.probe)
        own = [data.case(examiner.convention) for data in options.data]
        return run.of(target, model, examiner.objective, wanted, own)


def _wanted(model: Model | Function, options: Options) -> set[str]:
    """The ids to run. Any id that the user gave must exist."""
    if not options.timeout > 0 or options.examples < 0:
        raise InputError("The timeout must be above 0, and the number of examples at least 0.")
    known = [*case_ids(model), *(data.id for data in options.data)]
    if len(set(known)) < len(known):
        raise InputError("Two data files have one name, and so one case id. Rename one of them.")
    only = [case if "/" in case else f"{model}/{case}" for case in options.only]
    # One list of expected failures may serve several models, and runs without its data files.
    elsewhere = {*CHECKABLE, "data"} - {model}
    listed = [case for case in options.expected if case.partition("/")[0] not in elsewhere]
    for case in (*only, *listed):
        if case not in known:
            raise InputError(
                f"{model} has no case '{case}'.{suggestion(case, known)} "
                f"`regproof cases --model {model} --list` shows them."
            )
    return set(only if only or options.input is not None else known)


class _Run(Generic[Given]):
    def __init__(
        self, examiner: Examiner[Given], session: Session, options: Options, progress: Progress
    ) -> None:
        self._examiner, self._session = examiner, session
        self._options, self._progress = options, progress
        self._results: list[Result] = []
        self._failures: list[Failure[Given]] = []
        self._stale: list[Finding] = []
        self._notes: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def of(
        self,
        target: Target,
        model: Model | Function,
        objective: Objective,
        wanted: set[str],
        own: Sequence[Case[Given]] = (),
    ) -> Report:
        examiner, options = self._examiner, self._options
        cases = [case for case in (*examiner.cases(), *own) if case.id in wanted]
        if options.input is not None:
            cases.append(Case(GIVEN, "whatever it was given for", examiner.parse(options.input)))
        for case in cases:
            self._progress(f"Trying {case.id}")
            self.record(case, examiner.trial(case.input))
        searched = self._search(f"{model}/{SEARCH}") if f"{model}/{SEARCH}" in wanted else 0
        plainest = (f"{model}/{OBJECTIVE}", f"{model}/plain")
        pervasive = any(
            failure.case in plainest and failure.kind is not Kind.INPUT_CHANGED
            for failure in self._failures
        )
        found = findings(examiner, self._session, self._failures, pervasive, self._progress)
        asked = {GIVEN, *(case.id for case in own), *(wanted if options.only else ())}
        return Report(
            target.name,
            model,
            objective,
            tuple(self._results),
            (*found, *self._stale),
            tuple(
                Note(said[0][1], tuple(case for case, _ in said)) for said in self._notes.values()
            ),
            searched,
            complete=not any(
                result.case in asked or result.message == GIVEN_UP
                for result in self._results
                if result.outcome is Outcome.NOT_JUDGED
            ),
        )

    def _search(self, case: str) -> int:
        if not self._options.examples:
            return 0
        self._progress("Searching")
        examples = 1 if self._session.given_up else self._options.examples
        trials = search(self._examiner, self._fails, examples, self._options.seed)
        judged = [trial for trial in trials if not trial.unjudged]
        worst = max(judged or trials, key=lambda t: (self._fails(t), bool(t.faults), t.excess))
        self.record(Case(case, "what no fixed case foresaw", worst.input), worst)
        return len(judged)

    def _failed(self, trial: Trial[Given]) -> list[Fault]:
        return [f for f in trial.faults if self._options.strict or f.kind is not Kind.DECLINED]

    def _fails(self, trial: Trial[Given]) -> bool:
        return bool(self._failed(trial))

    def record(self, case: Case[Given], trial: Trial[Given]) -> None:
        failed, reason = self._failed(trial), self._options.expected.get(case.id)
        if trial.unjudged:
            outcome, message = Outcome.NOT_JUDGED, trial.unjudged
        elif trial.faults and reason:
            outcome, message = Outcome.EXPECTED_FAILURE, reason
        elif failed:
            outcome, message = Outcome.FAILED, failed[0].message
            self._failures += [Failure(case.id, trial, fault.kind) for fault in failed]
        elif trial.faults:
            outcome, message = Outcome.DECLINED, trial.faults[0].message
        elif reason:
            outcome = Outcome.FAILED
            message = f"It passes, but is listed as failing ({reason}). Take it off the list."
            fault = Fault(Kind.UNEXPECTED_PASS, message)
            self._stale.append(Finding(case.id, fault, case.input.fields(), case.input.cells))
        else:
            outcome, message = Outcome.PASSED, ""
        self._results.append(
            Result(case.id, case.catches, case.input.hard, outcome, message, trial.digits)
        )
        for note in trial.notes:  # those that begin alike are one note
            self._notes[note.partition(":")[0]].append((case.id, note))
