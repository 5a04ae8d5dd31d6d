"""Lines that give something a name or pose a problem, told apart from those that claim something."""

from contextlib import suppress
from dataclasses import dataclass, replace

from regproof.homework.expression import (
    BLANK,
    Expr,
    Op,
    difference,
    function,
    node,
    over_all,
    symbol,
    unsquared,
)
from regproof.homework.judging.context import Context, Link, Problem
from regproof.homework.judging.decision import Decider, step_for
from regproof.homework.limits import CannotCheck
from regproof.homework.meaning.conventions import COEFFICIENTS, NOISES, POSITIVE, RESPONSES
from regproof.homework.meaning.scope import Definition, Head, head_of
from regproof.homework.meaning.shapes import Mismatch, infer
from regproof.homework.names import BAR, ONES, is_marked, letter
from regproof.homework.reading import cues
from regproof.homework.report import Role, Status, Step

_OBJECTIVES = ("L", "J", "E", "Q", "ℓ", "RSS", "SSE", "SSR", "MSE", "Loss", "loss", "Cost", "cost")


@dataclass
class Definer:
    decider: Decider
    occurrences: dict[str, int]  # in how many statements each name stands

    @property
    def context(self) -> Context:
        return self.decider.context

    def pose(self, optimum: Expr, line: int) -> Problem:
        objective, *variables = optimum.args
        head = head_of(objective)
        if variables == [symbol("?")]:
            variables = list(head.parameters) if head else []
        problem = Problem(objective, line, tuple(variables), optimum.name.removeprefix("arg"))
        self.context.problems.append(problem)
        self.context.is_solving = False
        return problem

    def define(self, link: Link, ends_chain: bool) -> Step | None:
        """The step if the first link of a chain is a definition; None if it claims something."""
        head = head_of(unsquared(link.left))
        if head is None or letter(head.name) in ("I", ONES):
            return None
        if step := self._model(head, link):
            return step
        if self._stands_for_a_solution(head, link):
            return None
        if not self._is_new(head, link):
            return None
        if step := self._claim_under_a_new_name(head, link):
            self.record(head, link)
            return step
        self.record(head, link)
        if mismatch := self._mismatch(head, link):
            return self.decider.mismatched(link, Role.DEFINITION, mismatch)
        if reason := self._why_it_may_be_a_result(head, link, ends_chain):
            return step_for(link, Role.ANSWER, Status.NOT_CHECKED, reason)
        return step_for(link, Role.DEFINITION, Status.GIVEN)

    def record(self, head: Head, link: Link) -> None:
        context, statement = self.context, link.statement
        body = link.right if unsquared(link.left) == link.left else function("sqrt", link.right)
        context.scope.define(Definition(head, body, link.line, statement.section))
        context.doubted.pop(head.name, None)
        is_objective = (
            head.name in context.conventions.optimised or letter(head.name) in _OBJECTIVES
        )
        if (head.parameters or is_objective) and not head.indices and not is_marked(head.name):
            context.problems.append(Problem(body, link.line, head.parameters, "", head.name))
            context.is_solving = False

    def _model(self, head: Head, link: Link) -> Step | None:
        """y = Xβ + ε says what ε is; the data y stay fixed when β varies."""
        context, terms = self.context, link.right.terms
        names = link.right.symbols()
        if (
            head.name not in RESPONSES
            or head.parameters
            or head.name in context.conventions.differentiands
        ):
            return None
        if (
            not names
            or context.scope.defines(head.name)
            or any(map(is_marked, names))
            and head.name in context.used
        ):
            return None
        last = terms[-1]
        if len(terms) > 1 and last.is_variable and letter(last.unindexed.name) in NOISES:
            noise, name = context.scope.noise, last.unindexed.name
            if context.scope.defines(name):
                return None
            rest, whole = difference(link.left, node(Op.ADD, *terms[:-1])), link.right
            if head.indices:
                rest, whole = (over_all("stack", part, head.indices[0]) for part in (rest, whole))
            context.scope.define(Definition(Head(name), rest, link.line))
            if letter(name) == name:
                noise.name, noise.response = name, (symbol(head.name), whole)
                if cues.NOISE_HAS_MEAN_ZERO.search(context.conventions.prose):
                    noise.mean = Expr(Op.NUMBER, name="0")
        elif head.name in context.used:
            return None
        elif link.statement.follows(cues.ASSUMES) and "model" not in link.statement.before:
            context.doubted[head.name] = link.line
        return step_for(link, Role.DEFINITION, Status.GIVEN, "the model")

    def _stands_for_a_solution(self, head: Head, link: Link) -> bool:
        context = self.context
        if head.name in context.solutions:
            return True
        if head.parameters and not is_marked(head.name):
            return False
        try:
            posed = context.problem_about([head.name])
        except CannotCheck:
            return is_marked(head.name) or letter(head.name) in COEFFICIENTS
        if letter(head.name) == "σ" and "σ" in context.conventions.differentiated:
            return True
        is_substitution = (
            link.statement.follows(cues.DEFINES)
            and posed is not None
            and head.name in posed.names
            and any(
                self.occurrences[n] and n not in context.used | posed.objective.symbols()
                for n in link.right.symbols()
            )
        )
        return posed is not None and not is_substitution

    def _is_new(self, head: Head, link: Link) -> bool:
        context, statement = self.context, link.statement
        is_announced = link.relation == "≔" or statement.follows(cues.DEFINES)
        if head.name in link.right.symbols() and not head.indices:
            return False
        if (
            not link.right.symbols()
            and not link.right.has(Op.MATRIX)
            and (
                head.indices
                or BAR in head.name
                or not is_announced
                or head.name in context.conventions.sizes
            )
        ):
            return False
        if BAR in head.name and not context.scope.defines(head.name):
            return (is_announced or head.name not in context.used) and link.right.has(
                Op.REDUCE, Op.TRANSPOSE
            )
        old = context.scope.definitions.get(head.key)
        if (
            old
            and len(old.head.parameters) in (len(head.parameters), 0)
            or old
            and not head.parameters
        ):
            return self._redefines(old, head, link, is_announced)
        if context.scope.defines(head.name) and not old:
            return False
        is_constrained = any(
            head.name in fact.symbols() for fact in context.facts if fact.name == "="
        )
        is_free = head.name not in context.used and not is_constrained
        return is_free or bool(head.parameters) or (is_announced and not is_constrained)

    def _redefines(self, old: Definition, head: Head, link: Link, is_announced: bool) -> bool:
        """A second formula for a name is a claim, unless it starts another problem."""
        context, statement = self.context, link.statement
        if (
            any(is_marked(p.name) or p.name in context.solutions for p in head.parameters)
            and head.parameters != old.head.parameters
        ):
            return False
        if self.decider.passing(link):
            return False
        with suppress(CannotCheck):
            before, now = (context.scope.expand(body).symbols() for body in (old.body, link.right))
            adds_a_penalty = (
                any(letter(name) in POSITIVE for name in now - before) and not context.case
            )
            is_elsewhere = statement.section != old.section or cues.STARTS_ANEW.search(
                statement.sentence
            )
            is_another = bool(now - before - context.conventions.sizes) and bool(is_elsewhere)
            is_said = (
                is_announced or statement.follows(cues.BEFORE_AN_OBJECTIVE) and bool(is_elsewhere)
            )
            return is_said or is_another or (adds_a_penalty and bool(head.parameters))
        return is_announced

    def _claim_under_a_new_name(self, head: Head, link: Link) -> Step | None:
        """ "The minimiser is b = …" and "the gradient is g = …" are claims, whatever the letter."""
        context, words = self.context, link.statement.sentence[-80:]
        if not context.problems or head.indices or link.statement.follows(cues.DEFINES):
            return None
        with suppress(CannotCheck):
            posed = context.posed(context.problems[-1])
            if len(posed.variables) != 1 or head.name in context.conventions.optimised:
                return None
            gradient = node(Op.DERIVATIVE, posed.problem.objective, posed.variables[0])
            if cues.NAMES_A_HESSIAN.search(words):
                meant = node(Op.DERIVATIVE, gradient, posed.variables[0])
            elif letter(head.name) in ("g", "G", "grad") and cues.NAMES_A_GRADIENT.search(words):
                meant = gradient
            elif (
                not head.parameters
                and not posed.names & link.right.symbols()
                and (
                    letter(head.name) in (*COEFFICIENTS, "b", "x")
                    and (
                        is_marked(head.name)
                        or cues.NAMES_THE_SOLUTION.search(words)
                        or cues.SETS_TO_ZERO.search(words)
                    )
                )
            ):
                meant = posed.variables[0]
            else:
                return None
            step = self.decider.passing(replace(link, left=meant, relation="="))
            reason = f"it is not what the words before it say, or they were misread"
            found = step_for(link, Role.ANSWER, Status.NOT_CHECKED, reason)
            return replace(step, read_as=found.read_as) if step else found
        return None

    def _mismatch(self, head: Head, link: Link) -> Mismatch | None:
        context = self.context
        try:
            infer([context.scope.expand(link.right)], context.setting, context.budget)
        except Mismatch as mismatch:
            return mismatch if mismatch.certain else None
        except CannotCheck:  # it may use a name that is defined further on
            pass
        return None

    def _why_it_may_be_a_result(self, head: Head, link: Link, ends_chain: bool) -> str:
        statement = link.statement
        if (
            link.relation == "≔"
            or statement.follows(cues.DEFINES)
            or (head.parameters and not is_marked(head.name))
        ):
            return ""
        is_estimate = letter(head.name) in COEFFICIENTS
        if is_estimate and cues.SETS_TO_ZERO.search(statement.sentence):
            return "it is given as a solution, but no objective is stated"
        is_idle = ends_chain and self.occurrences[head.name] == 1
        mentions_unknown = any(letter(name) in COEFFICIENTS for name in link.right.symbols())
        is_late = bool(self.context.used) and not (
            mentions_unknown and letter(head.name) in (*RESPONSES, *NOISES, "r")
        )
        if is_idle and (is_estimate or is_late):
            return "it reads as a result, but no formula says what it should equal"
        return ""
