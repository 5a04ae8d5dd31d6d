"""What the lines so far have set up: definitions, assumptions and the problem being solved."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from regproof.homework.expression import Expr, Op
from regproof.homework.limits import Budget
from regproof.homework.meaning.conventions import Conventions
from regproof.homework.meaning.scope import Scope
from regproof.homework.meaning.setting import Setting
from regproof.homework.names import unmarked
from regproof.homework.reading.statements import Statement


@dataclass(frozen=True)
class Link:
    """Two neighbouring sides of a chain, as written."""

    statement: Statement
    line: int
    left: Expr
    relation: str
    right: Expr
    earlier: tuple[Expr, ...] = ()  # the sides of its chain before `left`
    conditions: tuple[Expr, ...] = ()  # those that trail it

    @property
    def head(self) -> Expr:
        return self.earlier[0] if self.earlier else self.left

    @property
    def is_first(self) -> bool:
        return not self.earlier


@dataclass(frozen=True)
class Problem:
    objective: Expr  # as written
    line: int
    parameters: tuple[Expr, ...] = ()
    sense: str = ""  # min or max, where that was said
    name: str = ""


@dataclass(frozen=True)
class Posed:
    """A problem with its objective written out."""

    problem: Problem
    objective: Expr
    variables: tuple[Expr, ...]

    @property
    def names(self) -> set[str]:
        return {variable.unindexed.name for variable in self.variables}

    def variable_for(self, name: str) -> str | None:
        """w for w, ŵ and w*. The variable may itself wear a hat."""
        same = [each for each in sorted(self.names) if unmarked(each) == unmarked(name)]
        return name if name in same else next(iter(same), None)


@dataclass
class Context:
    conventions: Conventions
    scope: Scope
    setting: Setting
    budget: Budget = field(default_factory=Budget)
    facts: list[Expr] = field(default_factory=list)  # hold from here on
    case: list[Expr] = field(default_factory=list)  # hold until the next case
    problems: list[Problem] = field(default_factory=list)
    solutions: dict[str, Problem] = field(default_factory=dict)  # ŵ, where ŵ = argmin …
    doubted: dict[str, int] = field(default_factory=dict)  # names in a line that was not understood
    used: set[str] = field(default_factory=set)  # names that have stood in a claim
    is_solving: bool = False  # whether a derivative has been set to zero

    def posed(self, problem: Problem) -> Posed:
        objective = self.scope.expand(problem.objective)
        return Posed(problem, objective, self.scope.unknowns(objective, problem.parameters))

    def problem_about(self, names: Iterable[str]) -> Posed | None:
        """The latest problem in one of these variables that is not a mere term of another."""
        plain = set(map(unmarked, names))
        found: Posed | None = None
        for problem in reversed(self.problems):
            written = problem.objective.symbols().union(*(p.symbols() for p in problem.parameters))
            if problem.parameters and not plain & set(map(unmarked, written)):
                continue
            posed = self.posed(problem)
            if not plain & set(map(unmarked, posed.names)) or not _has_an_optimum(posed):
                continue
            if found is None or _names(posed.objective, found.problem.name):
                found = posed
            if found.problem.sense or not found.problem.name:
                break
        return found


def _names(expr: Expr, name: str) -> bool:
    return any(part.op is Op.NAMED and part.name == name for part in expr.walk())


def _has_an_optimum(posed: Posed) -> bool:
    """Not a hypothesis such as θᵀx, nor an operator such as the soft threshold."""
    objective = posed.objective
    if posed.problem.sense:
        return True
    if objective.calls("sign") or (objective.op is Op.CASES and not objective.has(Op.POWER)):
        return False
    uses = [part for part in objective.walk() if part.op is Op.SYMBOL and part.name in posed.names]
    return objective.has(Op.POWER, Op.FUNCTION) or len(uses) > len(posed.names)
