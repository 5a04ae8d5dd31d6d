"""Turn many failed cases into few findings: one for each cause."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic

from regproof.check.report import Finding
from regproof.check.shrink import shrink
from regproof.check.subject.session import Session
from regproof.check.trial import FATAL, Examiner, Explanation, Fault, Given, Kind, Trial

# One mistake in the arithmetic can show as any of these.
_SYMPTOMS = (
    Kind.WRONG_ANSWER,
    Kind.WRONG_OBJECTIVE,
    Kind.NOT_FINITE,
    Kind.WRONG_REFIT,
    Kind.WRONG_PREDICTION,
    Kind.EXCEPTION,
    Kind.MALFORMED,
    Kind.DECLINED,
)
_ORDER = (*_SYMPTOMS, *(kind for kind in Kind if kind not in _SYMPTOMS))
_OF_THE_FIT = set(_SYMPTOMS) - {Kind.WRONG_PREDICTION}
_HAVE_CAUSES = (Kind.WRONG_ANSWER, Kind.WRONG_OBJECTIVE)
_WITNESSES = 6  # the failures on which the known mistakes are compared
_DIVERGED = 1e20  # an excess that is well on its way to overflow
_STATEFUL = "It keeps state between fits, or is random: in a new process the failure goes away."


@dataclass(frozen=True, eq=False)
class Failure(Generic[Given]):
    case: str
    trial: Trial[Given]
    fault: Fault

    @property
    def kind(self) -> Kind:
        return self.fault.kind


@dataclass
class _Group(Generic[Given]):
    failures: list[Failure[Given]]  # the first stands for them all
    cause: Explanation[Given] | None = None
    clue: Explanation[Given] | None = None
    is_closed: bool = False  # its trigger is known, so what lacks that does not belong

    @property
    def kind(self) -> Kind:
        return self.failures[0].kind

    @property
    def hard(self) -> bool:
        return self.failures[0].trial.input.hard


def findings(
    examiner: Examiner[Given],
    session: Session,
    failures: Sequence[Failure[Given]],
    plainest: Sequence[str],
    progress: Callable[[str], object],
) -> list[Finding]:
    """If the fit is wrong even on the `plainest` cases, every other symptom follows from that."""
    pervasive = {f.kind for f in failures if f.case in plainest} & _OF_THE_FIT
    groups: list[_Group[Given]] = []
    for kind in sorted(_ORDER, key=lambda kind: kind not in pervasive):
        alike = [failure for failure in failures if failure.kind is kind]
        # A silent failure on an ordinary input makes the best example.
        alike.sort(key=lambda failure: (not failure.trial.silent, failure.trial.input.hard))
        if pervasive and groups and kind in _SYMPTOMS:
            groups[0].failures += alike
            continue
        while alike:
            progress(f"Looking for the cause of {alike[0].case}")
            group = _next_group(examiner, alike, bool(pervasive))
            alike = [failure for failure in alike if failure not in group.failures]
            if host := next((earlier for earlier in groups if _covers(earlier, group)), None):
                host.failures += group.failures
            else:
                groups.append(group)
    found = []
    for group in sorted(groups, key=lambda group: group.hard):
        progress(f"Shrinking {group.failures[0].case}")
        found.append(_finding(examiner, session, group))
    return found


def _next_group(
    examiner: Examiner[Given], failures: list[Failure[Given]], pervasive: bool
) -> _Group[Given]:
    """The failures that the best-supported explanation fits; failing that, all of them."""
    kind = failures[0].kind
    if kind not in _SYMPTOMS or kind is Kind.WRONG_REFIT:
        return _Group(failures)
    for trigger in () if pervasive else examiner.triggers:
        if members := [failure for failure in failures if trigger(failure.trial)]:
            return _Group(members, trigger, is_closed=True)

    @cache
    def explains(cause: Explanation[Given], failure: Failure[Given]) -> bool:
        return cause(failure.trial) is not None

    causes = examiner.causes if kind in _HAVE_CAUSES else ()
    support = {c: sum(explains(c, f) for f in failures[:_WITNESSES]) for c in causes}
    cause = max((c for c in support if support[c]), key=support.__getitem__, default=None)
    members = [failure for failure in failures if cause is None or explains(cause, failure)]
    clue = next((clue for clue in examiner.clues if clue(members[0].trial)), None)
    if pervasive:
        members += [failure for failure in failures if failure not in members]
    return _Group(members, cause, clue)


def _covers(earlier: _Group[Given], later: _Group[Given]) -> bool:
    """Whether nothing shows that the later failures have a cause of their own."""
    if later.is_closed or earlier.is_closed:
        return later.cause == earlier.cause
    if later.clue and later.clue == earlier.clue:
        return True
    if later.kind is Kind.NOT_FINITE and not later.clue:
        return any(failure.trial.excess > _DIVERGED for failure in earlier.failures)
    if later.kind is not earlier.kind or later.cause:
        return False
    return later.hard or not earlier.hard  # what only hard inputs bring out explains no other


def _finding(examiner: Examiner[Given], session: Session, group: _Group[Given]) -> Finding:
    lead, kind = group.failures[0], group.kind
    explanation = group.cause or group.clue

    def alike(trial: Trial[Given]) -> bool:
        fault = trial.fault(kind)
        return (
            fault is not None
            and (lead.fault.cause is None or fault.cause == lead.fault.cause)
            and (trial.silent or not lead.trial.silent)
            # An exception on an ordinary input is not the same as one on a degenerate input.
            and (kind is not Kind.EXCEPTION or trial.input.hard <= group.hard)
            and (explanation is None or explanation(trial) is not None)
        )

    trial = lead.trial if kind in FATAL else shrink(examiner, lead.trial, alike)
    unexplained = kind is Kind.WRONG_ANSWER and not group.cause
    stateful = unexplained and _is_right_in_a_new_process(examiner, session, trial)
    if stateful:  # what was shrunk failed only because of the fits before it
        trial = lead.trial
    fault = trial.fault(kind)
    assert fault is not None
    cause = _STATEFUL if stateful else group.cause(trial) if group.cause else fault.cause
    clue = group.clue(trial) if group.clue and not stateful else None
    if cause and clue:  # its advice on where to look is then superfluous
        clue = clue.partition(" Look ")[0]
    others = tuple(dict.fromkeys(each.case for each in group.failures if each.case != lead.case))
    given = trial.input
    return Finding(lead.case, fault, given.fields(), given.cells, cause, clue, others, stateful)


def _is_right_in_a_new_process(
    examiner: Examiner[Given], session: Session, trial: Trial[Given]
) -> bool:
    session.stop()
    return examiner.trial(trial.input).is_right
