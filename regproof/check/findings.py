"""Turn many failed cases into few findings: one for each cause."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic

from regproof.check.report import Finding
from regproof.check.shrink import shrink
from regproof.check.subject.session import Session
from regproof.check.trial import FATAL, Examiner, Explanation, Given, Kind, Trial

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
_HAVE_CAUSES = (Kind.WRONG_ANSWER, Kind.WRONG_OBJECTIVE)
_WITNESSES = 6  # the failures on which the known mistakes are compared
_STATEFUL = "It keeps state from one fit to the next: in a new process it gets this input right."


@dataclass(frozen=True, eq=False)
class Failure(Generic[Given]):
    case: str
    trial: Trial[Given]
    kind: Kind


@dataclass
class _Group(Generic[Given]):
    failures: list[Failure[Given]]  # the first stands for them all
    cause: Explanation[Given] | None
    clue: Explanation[Given] | None

    @property
    def kind(self) -> Kind:
        return self.failures[0].kind


def findings(
    examiner: Examiner[Given],
    session: Session,
    failures: Sequence[Failure[Given]],
    pervasive: bool,
    progress: Callable[[str], object],
) -> list[Finding]:
    """`pervasive` says that even the plainest input fails, so that all else follows from it."""
    groups: list[_Group[Given]] = []
    for kind in _ORDER:
        remaining = sorted(
            (f for f in failures if f.kind is kind), key=lambda f: f.trial.input.hard
        )
        while remaining:
            progress(f"Looking for the cause of {remaining[0].case}")
            related = [group for group in groups if {kind, group.kind} <= set(_SYMPTOMS)]
            if related and pervasive:
                related[0].failures += remaining
                break
            group = _next_group(examiner, remaining)
            remaining = [failure for failure in remaining if failure not in group.failures]
            if host := next((earlier for earlier in related if _covers(earlier, group)), None):
                host.failures += group.failures
            else:
                groups.append(group)
    found = []
    for group in groups:
        progress(f"Shrinking {group.failures[0].case}")
        found.append(_finding(examiner, session, group))
    return found


def _next_group(examiner: Examiner[Given], failures: list[Failure[Given]]) -> _Group[Given]:
    """The failures that the best-supported known mistake explains; failing that, all of them."""

    @cache
    def explains(cause: Explanation[Given], failure: Failure[Given]) -> bool:
        return cause(failure.trial) is not None

    kind, cause = failures[0].kind, None
    if kind in _HAVE_CAUSES:
        support = {c: sum(explains(c, f) for f in failures[:_WITNESSES]) for c in examiner.causes}
        cause = max((c for c in support if support[c]), key=support.__getitem__, default=None)
    members = [failure for failure in failures if cause is None or explains(cause, failure)]
    clues = examiner.clues if kind in _SYMPTOMS and kind is not Kind.WRONG_REFIT else ()
    return _Group(members, cause, next((c for c in clues if c(members[0].trial)), None))


def _covers(earlier: _Group[Given], later: _Group[Given]) -> bool:
    """Whether nothing shows that the later failures have a cause of their own."""
    if later.clue and later.clue == earlier.clue:
        return True
    return later.kind is earlier.kind and not later.cause and not later.clue


def _finding(examiner: Examiner[Given], session: Session, group: _Group[Given]) -> Finding:
    lead, kind = group.failures[0], group.kind
    explanation = group.cause or group.clue

    def alike(trial: Trial[Given]) -> bool:
        return (
            trial.fault(kind) is not None
            # An exception on an ordinary input is not the same as one on a degenerate input.
            and (kind is not Kind.EXCEPTION or trial.input.hard <= lead.trial.input.hard)
            and (explanation is None or explanation(trial) is not None)
        )

    stateful = (
        kind is Kind.WRONG_ANSWER and not group.cause and _passes_afresh(examiner, session, lead)
    )
    trial = lead.trial if stateful or kind in FATAL else shrink(examiner, lead.trial, alike)
    fault = trial.fault(kind)
    assert fault is not None
    cause = _STATEFUL if stateful else group.cause and group.cause(trial)
    clue = group.clue(trial) if group.clue and not stateful else None
    if cause and clue:  # its advice on where to look is then superfluous
        clue = clue.partition(" Look ")[0]
    others = dict.fromkeys(failure.case for failure in group.failures if failure.case != lead.case)
    return Finding(
        lead.case,
        fault,
        trial.input.fields(),
        trial.input.cells,
        cause,
        clue,
        tuple(others),
    )


def _passes_afresh(examiner: Examiner[Given], session: Session, failure: Failure[Given]) -> bool:
    session.stop()
    return examiner.trial(failure.trial.input).passed
