"""The things that a link may mean. It is right if one of them holds.

An equation in the unknown may be an identity, or hold only at the optimum. A derivative must be an
identity, since at the optimum every multiple of it is zero too.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from regproof.homework.expression import (
    TWO,
    ZERO,
    Expr,
    Op,
    difference,
    function,
    node,
    product,
    symbol,
    unsquared,
)
from regproof.homework.judging.context import Context, Link, Posed
from regproof.homework.judging.trial import Claim, Optimum
from regproof.homework.limits import CannotCheck
from regproof.homework.names import is_marked, letter, unmarked
from regproof.homework.reading import cues
from regproof.homework.report import Role

_CONSTANTS = ("const", "constant", "Const", "C")
_DERIVATIVES = (Op.DERIVATIVE, Op.SUBDIFFERENTIAL)


@dataclass(frozen=True)
class Reading:
    role: Role
    claim: Claim
    remark: str = ""


def readings(link: Link, context: Context) -> list[Reading]:
    """The last is the one whose counterexample refutes them all."""
    found = list(_Readings(link, context).all())
    problem = context.problems[-1] if context.problems else None
    outdated = {
        key
        for key, definition in context.scope.definitions.items()
        if problem and definition.line < problem.line and _is_plain_solution(key[0])
    }
    if outdated & {(name, 0) for name in link.left.symbols() | link.right.symbols()}:
        # ŵ was worked out for an earlier problem, and may now stand for the solution of this one.
        kept = {k: v for k, v in context.scope.definitions.items() if k not in outdated}
        anew = list(
            _Readings(link, replace(context, scope=replace(context.scope, definitions=kept))).all()
        )
        found = anew if anew[-1].role is Role.ANSWER else found + anew
    return found


def _is_plain_solution(name: str) -> bool:
    return is_marked(name) and len(name) == len(unmarked(name)) + 1


def conditions_about(
    names: set[str], conditions: Iterable[Expr], context: Context
) -> tuple[Expr, ...]:
    expanded = list(map(context.scope.expand, conditions))
    sizes = context.conventions.sizes
    whole = names | {name.upper() for name in names}
    return tuple(
        c
        for c in expanded
        if c.symbols() & whole or c.symbols() <= sizes or {n.upper() for n in c.symbols()} & names
    )


class _Readings:
    def __init__(self, link: Link, context: Context) -> None:
        self._link, self._context = link, context
        expand = context.scope.expand
        self._left, self._right, self._head = map(expand, (link.left, link.right, link.head))
        self._names = self._left.symbols() | self._right.symbols()

    def all(self) -> Iterator[Reading]:
        link = self._link
        posed = self._posed()
        sought = self._sought(posed) if posed else None
        if posed and sought:
            yield from self._as_an_answer(posed, sought)
            return
        role = self._role()
        plain = self._claim(posed, self._solutions(posed))
        up_to = self._up_to_a_constant(plain, posed)
        if link.relation != "∝" and not (up_to and self._has_constant()):
            yield Reading(role, plain)
        if up_to:
            yield up_to
        elif link.relation == "∝":
            raise CannotCheck("it is not clear in which variable the sides are proportional")
        elif posed and self._may_hold_only_at_the_optimum(posed):
            for variables in self._variable_sets(posed):
                optimum = self._optimum(posed, variables, in_place=True)
                role = Role.INEQUALITY if role is Role.INEQUALITY else Role.EQUATION
                yield Reading(role, self._claim(posed, [optimum]), "at the optimum")

    def _posed(self) -> Posed | None:
        context = self._context
        tied = [
            context.solutions[name] for name in sorted(self._names) if name in context.solutions
        ]
        if tied and not (
            context.problems[-1].line > tied[0].line
            and all(map(_is_plain_solution, self._names & context.solutions.keys()))
            and context.problems[-1].name
        ):
            return context.posed(tied[0])
        return context.problem_about(self._names | self._head.symbols())

    def _role(self) -> Role:
        if self._link.relation in "<>≤≥≠":
            return Role.INEQUALITY
        if self._link.left.has(*_DERIVATIVES, Op.PRIME) and self._left.has(*_DERIVATIVES):
            return Role.DERIVATIVE
        return Role.IDENTITY

    def _variable_for(self, name: str, posed: Posed) -> str | None:
        if name in self._context.solutions and len(posed.names) == 1:
            return posed.variable_for(name) or min(posed.names)
        return posed.variable_for(name)

    def _sought(self, posed: Posed) -> Expr | None:
        """The variable for which the link gives a formula, if it does."""
        link, subject = self._link, unsquared(self._left)
        is_new = link.is_first or link.earlier[-1].op is Op.OPTIMUM or link.head == link.left
        if link.relation != "=" or not is_new or not subject.is_variable:
            return None
        name = subject.unindexed.name
        variable = self._variable_for(name, posed)
        if letter(name) == "σ" and "σ" in self._context.conventions.differentiated:
            variable = "σ"
        if variable is None or (subject != self._left and variable != "σ"):
            return None
        return subject.renaming(lambda each: variable if each == name else each)

    def _as_an_answer(self, posed: Posed, sought: Expr) -> Iterator[Reading]:
        subject = unsquared(self._left)
        guess = self._right if subject == self._left else function("sqrt", self._right)
        others = {n for n in self._right.symbols() if posed.variable_for(n)}
        is_the_only = posed.variables == (sought,)
        marked = {name for name in others if name not in posed.names}
        alone = replace(
            self._optimum(posed, (sought,), in_place=False),
            receivers=((subject.unindexed.name, sought.unindexed.name),),
            guess=guess,
        )
        if sought.name == "σ":
            both = [self._optimum(posed, posed.variables, in_place=True), alone]
            yield Reading(Role.ANSWER, self._claim(posed, both))
            return
        if is_the_only or not marked or sought.indices:
            before = self._solutions(posed, marked - {subject.unindexed.name})
            yield Reading(Role.ANSWER, self._claim(posed, [*before, alone]))
        if not is_the_only and not (others and posed.objective.is_piecewise):
            joint = self._optimum(posed, posed.variables, in_place=True)
            yield Reading(Role.ANSWER, self._claim(posed, [joint]))

    def _solutions(self, posed: Posed | None, among: set[str] | None = None) -> list[Optimum]:
        """ŵ and w* stand for the optimum wherever they occur."""
        names = self._names if among is None else among
        context, optima = self._context, []
        for name in sorted(names):
            own = context.posed(context.solutions[name]) if name in context.solutions else posed
            own = posed if posed and _is_plain_solution(name) else own
            if own and name not in own.names and (variable := self._variable_for(name, own)):
                optima.append(
                    Optimum(own.objective, own.variables, own.problem.sense, ((name, variable),))
                )
        if optima and (self._left.has(Op.MOMENT) or self._right.has(Op.MOMENT)):
            raise CannotCheck(
                f"it takes an expectation of {optima[0].receivers[0][0]} before giving its formula"
            )
        return optima

    def _optimum(self, posed: Posed, variables: Sequence[Expr], in_place: bool) -> Optimum:
        varied = {variable.unindexed.name for variable in variables}
        pairs = ((name, self._variable_for(name, posed)) for name in sorted(self._names | varied))
        receivers = tuple(
            (name, variable)
            for name, variable in pairs
            if variable is not None and variable in varied and (in_place or name != variable)
        )
        return Optimum(posed.objective, tuple(variables), posed.problem.sense, receivers)

    def _variable_sets(self, posed: Posed) -> list[tuple[Expr, ...]]:
        """An equation for a free index j may be about the one coordinate w_j."""
        free = sorted(self._left.free_indices() | self._right.free_indices())
        if (
            len(free) != 1
            or len(posed.variables) > 1
            or posed.variables[0].indices
            or free == ["i"]
        ):
            return [posed.variables]
        coordinate = (node(Op.INDEX, posed.variables[0], symbol(free[0])),)
        return [coordinate] if posed.objective.is_piecewise else [coordinate, posed.variables]

    def _may_hold_only_at_the_optimum(self, posed: Posed) -> bool:
        link = self._link
        is_about_zero = ZERO in (link.left, link.right)
        if not self._names & posed.names and not any(
            self._context.scope.expand(case).symbols() & posed.names for case in self._context.case
        ):
            return False
        if any(side.has(*_DERIVATIVES) for side in (self._head, self._left, self._right)):
            return is_about_zero or link.relation != "="
        if is_about_zero or link.relation != "=":
            return True
        expands_the_objective = self._head.op is Op.NAMED or self._head == posed.objective
        return self._context.is_solving or (link.is_first and not expands_the_objective)

    def _has_constant(self) -> bool:
        return any(_is_constant(term) for side in (self._left, self._right) for term in side.terms)

    def _up_to_a_constant(self, plain: Claim, posed: Posed | None) -> Reading | None:
        """Each side changes alike when the variables are doubled."""
        link = self._link
        in_words = cues.DROPS_CONSTANTS.search(link.statement.sentence + link.statement.after[:80])
        is_objective = (
            link.relation == "=" and not self._head.has(*_DERIVATIVES) and self._head.op is Op.NAMED
        )
        if not (link.relation == "∝" or self._has_constant() or (in_words and is_objective)):
            return None
        variables = posed.variables if posed else self._context.scope.unknowns(self._right)
        if not variables:
            return None
        doubled = [part for variable in variables for part in (variable, product(TWO, variable))]

        def change(side: Expr) -> Expr:
            moved = node(Op.LET, side, *doubled)
            return node(Op.DIVIDE, moved, side) if link.relation == "∝" else difference(moved, side)

        claim = replace(plain, left=change(plain.left), relation="=", right=change(plain.right))
        return Reading(Role.IDENTITY, claim, "up to a constant")

    def _claim(self, posed: Posed | None, optima: Sequence[Optimum]) -> Claim:
        link, context = self._link, self._context
        names = self._names.union(*(optimum.objective.symbols() for optimum in optima))
        conditions = conditions_about(
            names, [*context.facts, *self._case(posed), *link.conditions], context
        )
        if optima and any(name != variable for o in optima for name, variable in o.receivers):
            # "If w > 0 then ŵ = …": the case is about the solution.
            receiver = {variable: name for o in optima for name, variable in o.receivers}
            own = [c for c in conditions if not c.symbols() & receiver.keys() & self._names]
            conditions = tuple(
                c.renaming(lambda n: receiver.get(n, n)) if c in own else c for c in conditions
            )
        company = [posed.objective] if posed and names & posed.names else []
        if link.earlier and not link.head.has(Op.OPTIMUM):
            company.append(self._head)
        return Claim(
            self._left, link.relation, self._right, conditions, tuple(optima), tuple(company)
        )

    def _case(self, posed: Posed | None) -> list[Expr]:
        """A formula that has cases of its own, or says when it holds, leaves the current case."""
        link = self._link
        if self._right.has(Op.CASES) or self._right.calls("max") and self._left.is_variable:
            unknowns = posed.names if posed else set()
            return [c for c in self._context.case if c.name == "=" and not c.symbols() & unknowns]
        if link.conditions and posed:
            on_data = not any(c.symbols() & posed.names for c in link.conditions)
            return [] if on_data and self._left.is_variable else self._context.case
        return self._context.case


def _is_constant(term: Expr) -> bool:
    return term.op is Op.SYMBOL and letter(term.name) in _CONSTANTS
