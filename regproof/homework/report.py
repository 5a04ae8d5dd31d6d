"""What is found in a file."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    INCOMPLETE = "incomplete"


class Status(StrEnum):
    GIVEN = "given"  # it claims nothing
    CHECKED = "checked"
    WRONG = "wrong"
    CARRIED = "carried"  # false, but only through an earlier line
    NOT_CHECKED = "not checked"


class Role(StrEnum):
    DEFINITION = "definition"
    ASSUMPTION = "assumption"
    PROBLEM = "problem"
    IDENTITY = "identity"
    DERIVATIVE = "derivative"
    INEQUALITY = "inequality"
    EQUATION = "equation"
    ANSWER = "answer"
    UPDATE = "update"
    UNREAD = "unread"


@dataclass(frozen=True)
class Counterexample:
    values: dict[str, str]
    left: str
    right: str
    note: str = ""  # where a value that was not chosen freely comes from


@dataclass(frozen=True)
class Step:
    line: int
    role: Role
    read_as: str
    status: Status
    reason: str = ""
    counterexample: Counterexample | None = None
    hint: str = ""
    see: str = ""  # the id of the matching derivation


@dataclass(frozen=True)
class Report:
    path: str
    steps: tuple[Step, ...] = ()
    error: str = ""  # why the file was refused

    def with_status(self, status: Status) -> list[Step]:
        return [step for step in self.steps if step.status is status]

    @property
    def first_wrong_line(self) -> int | None:
        return min((step.line for step in self.with_status(Status.WRONG)), default=None)

    @property
    def verdict(self) -> Verdict:
        if self.first_wrong_line is not None:
            return Verdict.WRONG
        complete = self.with_status(Status.CHECKED) and not self.with_status(Status.NOT_CHECKED)
        return Verdict.CORRECT if complete else Verdict.INCOMPLETE
