"""Decide one link that makes a claim."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from regproof.homework.expression import Op, compare
from regproof.homework.judging import doubts
from regproof.homework.judging.context import Context, Link
from regproof.homework.judging.hints import hint
from regproof.homework.judging.readings import Reading, readings
from regproof.homework.judging.slips import Slip, blame
from regproof.homework.judging.topics import matching_derivation
from regproof.homework.judging.trial import Trial, holds
from regproof.homework.limits import CannotCheck
from regproof.homework.meaning.shapes import Mismatch
from regproof.homework.report import Role, Status, Step
from regproof.homework.spelling import spell

_FALSE_BECAUSE = {
    Role.IDENTITY: "the two sides are not equal",
    Role.DERIVATIVE: "that is not the derivative",
    Role.INEQUALITY: "the inequality does not always hold",
    Role.EQUATION: "it is no identity, and the solution of the problem does not satisfy it",
    Role.ANSWER: "it does not solve the stated problem",
    Role.UPDATE: "it is not a step along the gradient",
}


def step_for(link: Link, role: Role, status: Status, reason: str = "") -> Step:
    """A link that continues a chain is shown without its left side, which is the step above."""
    written = spell(compare(link.left, link.relation, link.right))
    written = written if link.is_first else f"… {link.relation} {spell(link.right)}"
    if link.conditions:
        written += " if " + " and ".join(map(spell, link.conditions))
    return Step(link.line, role, written, status, reason)


@dataclass
class Decider:
    context: Context
    slips: list[Slip] = field(default_factory=list)
    misshapen: dict[str, int] = field(default_factory=dict)  # each mismatch, and its first line

    def passing(self, link: Link) -> Step | None:
        """The step if the link holds, for one that is something else if it does not."""
        with suppress(CannotCheck, Mismatch):
            return self._checked(link, readings(link, self.context))
        return None

    def decide(self, link: Link, options: Sequence[Reading] = ()) -> Step:
        role = Role.IDENTITY
        try:
            options = options or readings(link, self.context)
            role = options[0].role
            return self._checked(link, options) or self._refuted(link, options[-1])
        except CannotCheck as reason:
            return step_for(link, role, Status.NOT_CHECKED, str(reason))
        except Mismatch as mismatch:
            step = self.mismatched(link, role, mismatch)
            see = matching_derivation(options[-1].claim, role)
            return replace(step, see=see) if step.status is Status.WRONG else step

    def mismatched(self, link: Link, role: Role, mismatch: Mismatch) -> Step:
        names = link.left.symbols() | link.right.symbols()
        message = str(mismatch)
        reason = (
            doubts.doubt_about_wording(link, names, self.context) if mismatch.certain else message
        )
        if reason:
            return step_for(link, role, Status.NOT_CHECKED, reason)
        if message in self.misshapen:
            origin = f"it repeats the mismatch of line {self.misshapen[message]}"
            return step_for(link, role, Status.CARRIED, origin)
        earlier = min(self.misshapen.values(), default=None)
        self.misshapen[message] = earlier or link.line
        if earlier:
            reason = f"{message}; that may come from line {earlier}"
            return step_for(link, role, Status.NOT_CHECKED, reason)
        return replace(step_for(link, role, Status.WRONG, message), hint=mismatch.hint)

    def remember(self, link: Link, line: int) -> None:
        """The author goes on from the end of a chain that has an error in it."""
        with suppress(CannotCheck):
            expand = self.context.scope.expand
            if self.slips and self.slips[-1].line == line and not link.is_first:
                self.slips.pop()
            self.slips.append(Slip(line, expand(link.head), expand(link.right)))

    def _checked(self, link: Link, options: Sequence[Reading]) -> Step | None:
        context, obstacle = self.context, None
        for reading in options:
            try:
                if holds(reading.claim, context.setting, context.budget):
                    context.is_solving |= reading.role in (Role.EQUATION, Role.ANSWER)
                    return step_for(link, reading.role, Status.CHECKED, self._remark(reading))
            except (CannotCheck, Mismatch) as error:
                obstacle = obstacle or error
        if obstacle:
            raise obstacle
        return None

    def _remark(self, reading: Reading) -> str:
        applied = [
            c for c in self.context.case if self.context.scope.expand(c) in reading.claim.conditions
        ]
        in_case = "for " + " and ".join(map(spell, applied)) if applied else ""
        return ", ".join(filter(None, [reading.remark, in_case]))

    def _refuted(self, link: Link, reading: Reading) -> Step:
        context, claim, role = self.context, reading.claim, reading.role
        # Two neighbouring sides of a chain are compared on their own, whatever went before.
        rests_on_earlier_lines = (
            link.is_first
            or claim.optima
            or claim.left.has(Op.DERIVATIVE)
            or claim.right.has(Op.NAMED)
        )
        if rests_on_earlier_lines and (origin := blame(claim, self.slips, context)):
            if origin.is_certain:
                return step_for(link, role, Status.CARRIED, f"it follows from line {origin.line}")
            reason = f"it is false, but perhaps only because of line {origin.line}"
            return step_for(link, role, Status.NOT_CHECKED, reason)
        failure = Trial(claim, context.setting, context.budget).failure()
        if reason := doubts.doubt(link, reading, failure, context) or "":
            return step_for(link, role, Status.NOT_CHECKED, reason)
        own_cases = {int(part.name) for part in link.right.walk() if part.op is Op.BRANCH}
        counterexample = failure.counterexample
        if reading.remark == "up to a constant":
            counterexample = replace(
                counterexample, note="left and right are the changes when the variable is doubled"
            )
        return replace(
            step_for(link, role, Status.WRONG, _FALSE_BECAUSE[role]),
            line=min(own_cases & failure.branch_lines, default=link.line),
            counterexample=counterexample,
            hint=hint(link, claim, context),
            see=matching_derivation(claim, role),
        )
