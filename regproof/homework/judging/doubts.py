"""Reasons not to call a line wrong, although it is false as it was read."""

import re
from collections.abc import Iterator
from contextlib import suppress

from regproof.homework.expression import Expr, Op, symbol
from regproof.homework.judging.context import Context, Link
from regproof.homework.judging.readings import Reading
from regproof.homework.judging.trial import Claim, Failure, holds
from regproof.homework.limits import CannotCheck
from regproof.homework.meaning.conventions import COEFFICIENTS, DESIGNS, POSITIVE, RESPONSES
from regproof.homework.meaning.shapes import Mismatch
from regproof.homework.names import HAT, capital, is_marked, letter, unmarked
from regproof.homework.reading import cues
from regproof.homework.report import Role
from regproof.homework.spelling import spell

MAY_BE_A_CONDITION = (
    "it is not true in general, and no earlier line leads to it; if it is an assumption, say so"
)


def doubt_about_wording(link: Link, names: set[str], context: Context) -> str | None:
    """These hold for a mismatch of shapes too."""
    if link.is_first and (
        link.statement.follows(cues.STATES_A_GOAL) or cues.HEDGES.search(link.statement.sentence)
    ):
        return "it does not hold as read, but the words around it may not assert it"
    for name in sorted(names & context.doubted.keys()):
        return f"it depends on {_shown(name)}, and line {context.doubted[name]} was not understood"
    return None


def doubt(link: Link, reading: Reading, failure: Failure, context: Context) -> str | None:
    claim = reading.claim
    names = _names(claim) | link.left.symbols() | link.right.symbols()
    doubts = (
        _about_symbols(link, claim, context),
        _about_the_problem(link, reading, context),
        _about_the_reading(link, reading, failure, context),
        _about_structure(claim, context),
    )
    first = next((reason for reasons in doubts for reason in reasons), None)
    return doubt_about_wording(link, names, context) or first


def may_be_a_condition(link: Link, claim: Claim, context: Context) -> bool:
    """Whether a false first link reads as something required, rather than a false identity."""
    sides = (claim.left, claim.right)
    if not link.is_first or claim.optima or any(s.has(Op.DERIVATIVE, Op.MOMENT) for s in sides):
        return False
    left, right = (
        side.symbols() - side.free_indices() - context.conventions.sizes for side in sides
    )
    constrained = {name for c in claim.conditions if c.name == "=" for name in c.symbols()}
    unknowns = {name for name in left | right if is_marked(name) or letter(name) in COEFFICIENTS}
    if (unknowns or left | right) & constrained and (left | right) <= constrained:
        return False
    if link.left.is_variable and not context.scope.defines(link.left.unindexed.name):
        return True
    if claim.relation != "=":
        return (
            not (link.statement.display or link.statement.follows(cues.CONCLUDES))
            or left != right
            and not any(side.has(Op.NAMED) for side in sides)
        )
    if left == right:
        return claim.right.op is Op.SYMBOL and len(left) == 1 and not claim.left.has(Op.NAMED)
    is_about_a_definition = any(side.has(Op.NAMED) for side in sides)
    return not is_about_a_definition or (
        bool(unknowns)
        and link.left.op is not Op.PRODUCT
        or bool(unknowns)
        and claim.left.op is not Op.NAMED
    )


def _names(claim: Claim) -> set[str]:
    parts = [claim.left, claim.right, *(optimum.objective for optimum in claim.optima)]
    return set().union(*(part.symbols() for part in parts))


def _shown(name: str) -> str:
    return spell(symbol(name))


def _about_symbols(link: Link, claim: Claim, context: Context) -> Iterator[str]:
    if may_be_a_condition(link, claim, context):
        yield MAY_BE_A_CONDITION
    conventions = context.conventions
    sources = [claim.left, *claim.company, *(c for c in claim.conditions if c.name == "=")]
    sources += [optimum.objective for optimum in claim.optima]
    for side in link.earlier:
        with suppress(CannotCheck):
            sources.append(context.scope.expand(side))
    solved = {name for optimum in claim.optima for name, _ in optimum.receivers}
    known = solved.union(conventions.sizes, *(source.symbols() for source in sources))
    sliced = {
        part.unindexed.name for s in (*sources, claim.right) for part in s.walk() if part.indices
    }
    known |= {capital(name) for name in known & sliced} | {n for n in sliced if capital(n) in known}
    strangers = claim.right.symbols() - claim.right.free_indices() - known
    for name in sorted(strangers) if claim.left.symbols() else ():
        yield f"it brings in {_shown(name)}, which no formula defines"
    names = _names(claim) - solved
    for name in sorted(names):
        is_fitted = (HAT in name and letter(name) in RESPONSES) or letter(name) == "e"
        if is_fitted and cues.SPEAKS_OF_A_FIT.search(conventions.prose):
            yield f"it may rest on a property of {_shown(name)}, which no formula defines"
        if is_marked(name) and letter(name) in COEFFICIENTS and unmarked(name) in names:
            yield f"it may rest on a property of {_shown(name)}, which no formula defines"
        entry = re.fullmatch(r"(.)_[1-9np]", name)
        if entry and entry[1] in names and entry[1] not in POSITIVE:
            yield f"{name} may be an entry of {entry[1]}, but only indices such as j are read so"
    has_intercept = "with a column of ones" in cues.structures_named(conventions.prose)
    if has_intercept and conventions.features in names and ("X", 0) not in context.setting.shapes:
        yield f"it is not clear whether {conventions.features} counts the intercept; declare X"


def _about_the_problem(link: Link, reading: Reading, context: Context) -> Iterator[str]:
    claim = reading.claim
    names = claim.left.symbols() | claim.right.symbols()
    if reading.role is Role.EQUATION and "σ" in names & context.conventions.differentiated:
        yield "an equation for σ can be checked only once it is solved"
    if not claim.optima:
        return
    if cues.CONSTRAINS.search(context.conventions.prose):
        yield "the problem may have a constraint, and constraints are not supported"
    penalties = {n for n in claim.optima[-1].objective.symbols() if letter(n) in POSITIVE}
    words = f"{link.statement.sentence} {link.statement.after[:60]} {' '.join(link.left.symbols()).replace('_', ' ')}"
    if penalties and not penalties & names and cues.WITHOUT_PENALTY.search(words):
        yield "it seems to be about the problem without a penalty, which is not stated"
    if link.is_first and link.statement.follows(cues.DEFINES):
        yield "it does not solve the problem, but is worded as a definition"


def _about_the_reading(
    link: Link, reading: Reading, failure: Failure, context: Context
) -> Iterator[str]:
    claim, statement = reading.claim, link.statement
    if link.relation == "∝":
        yield "the sides are not proportional, but ∝ is often used loosely"
    for part in (*claim.left.walk(), *claim.right.walk()):
        if part.op is Op.DERIVATIVE and not _depends_on(part.args[0], part.args[1]):
            if link.right.op is not Op.NUMBER or part.args[0].op is Op.SYMBOL:
                yield f"no formula says how {spell(part.args[0])} depends on {spell(part.args[1])}"
        if part.op is Op.ADD and _has_a_sum_without_brackets(part):
            yield "it is not clear how far a sum reaches; put its terms in brackets"
    if (
        claim.left.has(Op.DERIVATIVE)
        and "i" in claim.right.free_indices() - claim.left.free_indices()
    ):
        if re.search(
            r"single|one (?:training )?(?:example|sample)|stochastic|单个|随机",
            context.conventions.prose,
        ):
            yield "it seems to be about one sample, but the objective sums over all"
    in_words = cues.CONDITIONAL.search(
        f"{statement.before} {statement.sentence} {statement.after[:60]}"
    )
    is_told = link.conditions or any(
        not c.symbols() & _solved(claim) for c in map(context.scope.expand, context.case)
    )
    if failure.holds_in_part and claim.relation == "=" and not link.right.has(Op.CASES):
        if (
            not is_told
            and not claim.right.calls("max")
            and (in_words or cues.CONDITIONAL.search(context.conventions.prose))
            and not cues.SUMS_UP.search(statement.before)
            and not context.case
        ):
            yield "it holds in some cases only; write the case as a formula, such as w > 0"


def _solved(claim: Claim) -> set[str]:
    return {name for optimum in claim.optima for pair in optimum.receivers for name in pair}


def _depends_on(body: Expr, variable: Expr) -> bool:
    name = variable.unindexed.name
    return any(part.name == name for part in body.walk() if part.op in (Op.SYMBOL, Op.NAMED))


def _has_a_sum_without_brackets(total: Expr) -> bool:
    """Σ_i a_i + b_i, where i is free in the last term."""
    bound = {part.args[1].name for part in total.args[0].walk() if part.op is Op.REDUCE}
    return "i" in bound - total.args[0].symbols() and "i" in total.free_indices()


def _about_structure(claim: Claim, context: Context) -> Iterator[str]:
    """The prose may assume something, in words that were not tied to a symbol."""
    named = cues.structures_named(context.conventions.prose)
    sets = [{structure} for structure in sorted(named - {"square"})]
    sets += [{"centred", s} for s in sorted(named) if "unit" in s and "centred" in named]
    if named & {"orthonormal"}:
        sets.append({"orthogonal, of unit variance"})
    names = _names(claim)
    data = sorted(name for name in names | set(map(capital, names)) if name in (*DESIGNS, "x", "y"))
    for structures in sets:
        is_of_data = not structures & {"symmetric", "positive definite", "diagonal", "a projection"}
        groups = [[name] for name in sorted(names) if name[0].isupper() or name in ("a", "x")]
        for group in [*groups, data] if is_of_data else groups:
            setting = context.setting
            for name in group:
                if name != "y" or structures == {"centred"}:
                    setting = setting.supposing(name, structures)
            with suppress(CannotCheck, Mismatch):
                if holds(claim, setting, context.budget):
                    kind = " and ".join(sorted(structures))
                    yield f"it holds if {' and '.join(group)} is {kind}; state that as a formula"
