"""What a check found. Renderers format these values and add nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from regproof.check.trial import Fault, Kind, Objective


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    DECLINED = "declined"
    EXPECTED_FAILURE = "expected-failure"
    NOT_JUDGED = "not-judged"


@dataclass(frozen=True)
class Result:
    case: str
    catches: str
    hard: bool
    outcome: Outcome
    message: str = ""
    digits: float | None = None


@dataclass(frozen=True)
class Finding:
    """One cause of failure, shown on the smallest input found."""

    case: str
    fault: Fault
    input: Mapping[str, Any]
    cells: int
    cause: str | None = None
    clue: str | None = None
    others: tuple[str, ...] = ()  # the other cases that fail with it
    needs_whole_run: bool = False  # it fails only after the fits that came before

    @property
    def kind(self) -> Kind:
        return self.fault.kind


@dataclass(frozen=True)
class Note:
    text: str
    cases: tuple[str, ...]


@dataclass(frozen=True)
class Report:
    subject: str
    model: str
    objective: Objective
    results: tuple[Result, ...]
    findings: tuple[Finding, ...]
    notes: tuple[Note, ...]
    searched: int
    complete: bool  # whether all that was asked for could be judged

    def having(self, outcome: Outcome) -> list[Result]:
        return [result for result in self.results if result.outcome is outcome]
