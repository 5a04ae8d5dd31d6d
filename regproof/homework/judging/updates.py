"""Iterations: w ← …, θ := θ − α∇J, w^{(t+1)} = …."""

import re
from dataclasses import replace

from regproof.homework.expression import Expr, Op, difference, node, product, symbol
from regproof.homework.judging.context import Context, Link, Posed
from regproof.homework.judging.decision import Decider, step_for
from regproof.homework.judging.readings import Reading, conditions_about
from regproof.homework.judging.trial import Claim
from regproof.homework.meaning.conventions import STEP_SIZES
from regproof.homework.names import letter
from regproof.homework.reading import cues
from regproof.homework.report import Role, Status, Step

_NEXT = re.compile(r"[_^]\(?(?:([tk])\+1|new)\)?$")
_CURRENT = re.compile(r"[_^]\(?(?:t|old)\)?$")
_NEW = "^new"


def without_iteration_counts(expr: Expr, names: frozenset[str]) -> Expr:
    """Where w^{(k+1)} occurs, it is read as w^new, and w^{(k)} as w."""
    counters = {_NEXT.sub("", name): match[1] for name in names if (match := _NEXT.search(name))}

    def plain(part: Expr) -> Expr:
        if part.op is Op.SYMBOL and letter(part.name) in counters:
            return symbol(_CURRENT.sub("", _NEXT.sub(_NEW, part.name)))
        if part.indices and part.indices[0].name == counters.get(part.unindexed.name, ""):
            rest = part.indices[1:]
            return node(Op.INDEX, part.unindexed, *rest) if rest else part.unindexed
        return part.map(plain)

    return plain(expr) if counters else expr


def is_update(link: Link, context: Context) -> bool:
    if not link.left.is_variable:
        return False
    name = link.left.unindexed.name
    is_a_step = link.right.op is Op.ADD and link.right.args[0] == link.left
    if name.endswith(_NEW) or link.relation == "←" or is_a_step:
        return True
    posed = context.problem_about([name]) if link.relation == "≔" else None
    return posed is not None and name in posed.names


def judge_update(link: Link, decider: Decider) -> Step:
    """With a step size it must go along the gradient; without, to the minimum."""
    context = decider.context
    name = link.left.unindexed.name.removesuffix(_NEW)
    old, new = (
        link.left.renaming(lambda n, to=to: to if letter(n) == letter(name) else n)
        for to in (name, name + _NEW)
    )  # type: ignore[misc]
    posed = context.problem_about([name])
    if posed is None:
        return step_for(link, Role.UPDATE, Status.NOT_CHECKED, f"no objective in {name} is stated")
    written = context.scope.expand(link.right)
    rates = [
        each
        for each in sorted(written.symbols() - posed.objective.symbols())
        if letter(each) in STEP_SIZES
    ]
    if rates:
        step = _judge_gradient_step(link, old, symbol(rates[0]), posed, decider)
    else:
        step = decider.decide(replace(link, left=new, relation="="))
    return replace(step, role=Role.UPDATE, read_as=step_for(link, Role.UPDATE, step.status).read_as)


def _judge_gradient_step(link: Link, old: Expr, rate: Expr, posed: Posed, decider: Decider) -> Step:
    context = decider.context
    move = product(rate, node(Op.DERIVATIVE, posed.objective, old))
    ascends = posed.problem.sense == "max" or re.search("ascent|上升", context.conventions.prose)
    due = node(Op.ADD, old, move) if ascends else difference(old, move)
    written = context.scope.expand(link.right)
    conditions = conditions_about(due.symbols(), [*context.facts, *context.case], context)
    claim = Claim(due, "=", written, conditions)
    step = decider.decide(replace(link, left=due, relation="="), [Reading(Role.UPDATE, claim)])
    may_be_meant = step.hint.startswith("A factor") and cues.RESCALES.search(
        context.conventions.prose
    )
    if step.status is Status.WRONG and may_be_meant:
        return step_for(link, Role.UPDATE, Status.NOT_CHECKED, "it rescales the step size in words")
    return step
