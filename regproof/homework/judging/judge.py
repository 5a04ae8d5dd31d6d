"""Go through the statements in order, and give each link of each chain its step."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from regproof.homework.expression import BLANK, ZERO, Expr, Op, compare, node, product, symbol
from regproof.homework.judging import doubts, updates
from regproof.homework.judging.background import Background, condition_in
from regproof.homework.judging.context import Context, Link, Problem
from regproof.homework.judging.decision import Decider, step_for
from regproof.homework.judging.definitions import Definer
from regproof.homework.limits import CannotCheck
from regproof.homework.meaning.conventions import COEFFICIENTS, POSITIVE, conventions_of
from regproof.homework.meaning.scope import Definition, Head, Scope, head_of
from regproof.homework.meaning.setting import Setting
from regproof.homework.names import is_marked, letter
from regproof.homework.reading import cues
from regproof.homework.reading.statements import Document, Side, Statement
from regproof.homework.report import Role, Status, Step
from regproof.homework.spelling import spell

_CHECKABLE = frozenset("=<>≤≥≠∈∝")


def judge(document: Document) -> tuple[Step, ...]:
    judge = _Judge(document)
    # What is to be shown is judged last, when the names in it have been defined.
    in_order = sorted(document.statements, key=_is_a_goal)
    steps = [step for statement in in_order for step in judge.steps_of(statement)]
    steps += [
        Step(line, Role.UNREAD, "", Status.NOT_CHECKED, why)
        for line, why in document.unread.items()
    ]
    return tuple(sorted(steps, key=lambda step: step.line))


def _is_a_goal(statement: Statement) -> bool:
    return (
        statement.follows(cues.STATES_A_GOAL)
        and len(statement.relations) == 1
        and not re.fullmatch(r"\s*", statement.after)
    )


@dataclass
class _Chain:
    sides: list[Side] = field(default_factory=list)
    display: bool = False
    wrong_since: int = 0


class _Judge:
    def __init__(self, document: Document) -> None:
        conventions = conventions_of(document)
        self._context = Context(conventions, Scope(conventions), Setting(conventions))
        self._background = Background(self._context)
        self._decider = Decider(self._context)
        names = Counter(
            name
            for s in document.statements
            for name in {p.name for e in s.expressions() for p in e.walk()}
        )
        self._definer = Definer(self._decider, names)
        self._chain, self._displayed = _Chain(), _Chain()
        pairs = zip(document.statements, document.statements[1:], strict=False)
        self._continued = {id(statement) for statement, following in pairs if following.continues}

    def steps_of(self, statement: Statement) -> Iterator[Step]:
        self._context.budget.start_line()
        self._background.read_words(statement)
        if statement.follows(cues.SETS_TO_ZERO):
            self._context.is_solving = True
        if _is_a_range(statement):
            return
        if not statement.relations:
            yield from self._of_a_lone_formula(statement)
        elif step := self._of_a_condition(statement):
            yield step
        else:
            yield from self._of_a_chain(statement)

    def _expr(self, side: Side) -> Expr:
        if side.expr is None:
            raise CannotCheck(side.unreadable)
        return updates.without_iteration_counts(side.expr, self._context.conventions.names)

    def _start_chain(self, statement: Statement) -> None:
        self._chain = _Chain([statement.sides[0]], statement.display)
        if statement.display and not statement.follows(cues.EXPLAINS):
            self._displayed = self._chain

    def _of_a_lone_formula(self, statement: Statement) -> Iterator[Step]:
        """In a sentence it is a mere mention, unless the words make a claim of it."""
        side, context = statement.sides[0], self._context
        expr = side.expr
        if id(statement) in self._continued:
            self._start_chain(statement)
        if expr is None:
            if statement.display or "min" in side.text:
                yield self._unread(statement, side, side.unreadable)
            return
        given = Step(side.line, Role.PROBLEM, spell(expr), Status.GIVEN)
        if expr.op is Op.OPTIMUM:
            self._definer.pose(expr, side.line)
            yield given
        elif (
            head_of(expr)
            or not expr.args
            or id(statement) in self._continued
            and not statement.follows(cues.BEFORE_AN_OBJECTIVE)
        ):
            return
        elif statement.follows(cues.BEFORE_AN_OBJECTIVE):
            context.problems.append(Problem(expr, side.line))
            yield given
        elif context.problems and (
            statement.follows(cues.BEFORE_A_GRADIENT) or statement.follows(cues.BEFORE_A_SOLUTION)
        ):
            yield self._claim_in_words(statement, expr)
        elif statement.display and not re.fullmatch(r"\(\d+\)", side.text):
            self._start_chain(statement)
            reason = "it stands alone, and nothing says what it equals"
            yield replace(given, role=Role.UNREAD, status=Status.NOT_CHECKED, reason=reason)

    def _claim_in_words(self, statement: Statement, expr: Expr) -> Step:
        problem = self._context.problems[-1]
        link = Link(statement, statement.line, BLANK, "=", expr)
        try:
            variables = self._context.posed(problem).variables
            if len(variables) != 1:
                raise CannotCheck("it is not clear which variable is meant")
        except CannotCheck as reason:
            return Step(link.line, Role.UNREAD, spell(expr), Status.NOT_CHECKED, str(reason))
        left = variables[0]
        if statement.follows(cues.BEFORE_A_GRADIENT):
            left = node(Op.DERIVATIVE, problem.objective, left)
        link = replace(link, left=left)
        step = self._decider.decide(link)
        if step.status is Status.WRONG:
            self._decider.remember(link, step.line)
        return step

    def _of_a_condition(self, statement: Statement) -> Step | None:
        """The step if the statement opens a case or bounds a symbol; None if it may claim more."""
        background, context = self._background, self._context
        if statement.continues or not (statement.is_inequality or statement.relations == ("=",)):
            return None
        is_case = background.opens_a_case(statement)
        try:
            condition = condition_in(statement)
        except CannotCheck as reason:
            return self._unread(statement, statement.sides[0], str(reason)) if is_case else None
        sides = statement.expressions()
        is_unknown = any(map(background.is_unknown, sides))
        if statement.is_inequality:
            is_simple = all(
                side.is_variable or side.op in (Op.NUMBER, Op.NEGATE) for side in sides
            ) and not any(context.scope.defines(s.unindexed.name) for s in sides)
            is_bound = is_simple and not statement.follows(cues.CONCLUDES)
            if not (is_case or is_bound or background.is_assumed(statement)):
                return None
            is_standing = all(
                letter(name) in POSITIVE or name in context.conventions.sizes
                for name in condition.symbols()
            )
            is_case = (is_case or is_unknown) and not is_standing
        elif (
            not is_case
            or sides[0].has(Op.DERIVATIVE, Op.MOMENT)
            or (
                is_unknown
                and not (
                    sides[0].is_variable
                    and sides[1] == ZERO
                    and not cues.NAMES_THE_SOLUTION.search(statement.sentence)
                    and not cues.SETS_TO_ZERO.search(statement.sentence)
                )
            )
        ):
            return None
        elif (head := head_of(sides[0])) and sides[1].symbols() and head.name not in context.used:
            return None  # "for r = y − Xw" defines r
        if is_case:
            background.add_case(condition, statement)
        else:
            background.add_fact(condition)
        return Step(
            statement.line,
            Role.ASSUMPTION,
            spell(condition),
            Status.GIVEN,
            "a case" if is_case else "",
        )

    def _of_a_chain(self, statement: Statement) -> Iterator[Step]:
        if not statement.continues:
            self._start_chain(statement)
        elif statement.display and self._displayed.sides:
            self._chain = self._displayed
        chain = self._chain
        for position, (relation, side) in enumerate(
            zip(statement.relations, statement.sides[1:], strict=True), 1
        ):
            self._context.budget.start_line()
            ends_chain = (
                position == len(statement.relations) and id(statement) not in self._continued
            )
            try:
                link = self._link(statement, chain, relation, side)
                step = self._of_a_link(link, ends_chain)
            except CannotCheck as reason:
                yield self._unread(statement, side, str(reason))
            else:
                if step.status in (Status.WRONG, Status.CARRIED) and not chain.wrong_since:
                    origin = (
                        self._decider.slips[-1].line
                        if step.status is Status.CARRIED and self._decider.slips
                        else step.line
                    )
                    chain.wrong_since = origin
                if chain.wrong_since and (link.right != ZERO or link.is_first):
                    self._decider.remember(link, chain.wrong_since)
                if step.status is not Status.GIVEN:
                    self._context.used |= link.left.symbols() | link.right.symbols()
                yield step
            chain.sides.append(side)

    def _link(self, statement: Statement, chain: _Chain, relation: str, side: Side) -> Link:
        if not chain.sides:
            raise CannotCheck("it begins with a sign, but continues no formula")
        if chain.sides[-1].expr is None and len(chain.sides) > 1:
            raise CannotCheck(
                f"the side before it, on line {chain.sides[-1].line}, could not be read"
            )
        right, left = self._expr(side), self._expr(chain.sides[-1])
        earlier = tuple(self._expr(each) for each in chain.sides[:-1] if each.expr)
        if earlier and _has_loose_identity(left):
            left, earlier = earlier[-1], earlier[:-1] or earlier
        conditions = tuple(map(condition_in, statement.conditions))
        return Link(statement, side.line, left, relation, right, earlier, conditions)

    def _of_a_link(self, link: Link, ends_chain: bool) -> Step:
        background, statement = self._background, link.statement
        subject = link.head if link.relation == "∈" else link.left
        if background.declares(subject, link.relation, link.right) or (
            link.is_first
            and link.relation == "="
            and background.describes_noise(link.left, link.right)
        ):
            background.noted_a_fact()
            return step_for(link, Role.ASSUMPTION, Status.GIVEN)
        if Op.OPTIMUM in (link.left.op, link.right.op) and (step := self._of_an_optimum(link)):
            return step
        if link.is_first and link.relation in "=≔←" and updates.is_update(link, self._context):
            return updates.judge_update(link, self._decider)
        if step := self._of_a_definition(link, ends_chain):
            return step
        if link.relation in "≔≕":
            link = replace(link, relation="=")
        if link.relation in "≻⪰" and link.right == ZERO:
            return self._of_definiteness(link)
        if link.relation not in _CHECKABLE:
            raise CannotCheck(f"the relation {link.relation} is not checked")
        self._note_what_is_differentiated(link)
        if (
            link.is_first
            and link.relation == "="
            and background.is_assumed(statement)
            and not any(map(background.is_unknown, (link.left, link.right)))
            and not link.left.has(Op.DERIVATIVE, Op.MOMENT)
        ):
            return self._decider.passing(link) or self._assume(link, Status.GIVEN)
        return self._of_a_claim(link)

    def _of_a_definition(self, link: Link, ends_chain: bool) -> Step | None:
        scope = self._context.scope
        if (
            link.is_first
            and link.relation in "=≔∝"
            and (step := self._definer.define(link, ends_chain))
        ):
            return step
        # A chain may end by naming its value: … = Hy is no such case, but … =: H is.
        head = head_of(link.right)
        is_named = link.relation in "≕≔" or (
            link.relation == "="
            and not link.is_first
            and head is not None
            and self._definer.occurrences[head.name] > 1
            and head.name not in link.left.symbols()
        )
        if (
            head
            and is_named
            and not scope.defines(head.name)
            and head.name not in self._context.used
            and head.name not in self._context.conventions.sizes
            and head.name[0] != "I"
            and not is_marked(head.name)
            and not any(head.name in d.body.symbols() for d in scope.definitions.values())
            and (head.name, 0) not in self._context.setting.shapes
            and not any(head.name in side.symbols() for side in link.earlier)
        ):
            scope.define(Definition(head, link.left, link.line, link.statement.section))
            return step_for(link, Role.DEFINITION, Status.GIVEN)
        return None

    def _of_a_claim(self, link: Link) -> Step:
        context, statement = self._context, link.statement
        head = head_of(link.left)
        if link.is_first and head and head.parameters and is_marked(head.name):
            link = replace(link, left=head.variable)  # ŵ(λ) is ŵ
        step = self._decider.decide(link)
        if step.reason == doubts.MAY_BE_A_CONDITION and link.relation == "=":
            said = (
                cues.MENTIONS_ASSUMING.search(statement.sentence)
                or cues.structures_named(statement.sentence)
                or re.search(r"(?i)normal equation|正规方程", statement.sentence)
                and not cues.NAMES_A_GRADIENT.search(statement.sentence)
            )
            return (
                self._assume(link, Status.GIVEN)
                if said
                else self._assume(link, step.status, step.reason)
            )
        if step.status is Status.CHECKED and step.role is Role.ANSWER:
            self._record_answer(link)
        return step

    def _record_answer(self, link: Link) -> None:
        """From here on ŵ is its formula, which is quicker and also follows the noise."""
        context, head = self._context, head_of(link.left)
        is_closed = not any(
            self._background.is_unknown(symbol(name))
            for name in link.right.symbols()
            if not is_marked(name)
        )
        if (
            head
            and not head.indices
            and is_marked(head.name)
            and is_closed
            and not context.case
            and not link.conditions
            and head.name not in link.right.symbols()
        ):
            if not any(head.name in problem.objective.symbols() for problem in context.problems):
                context.scope.define(
                    Definition(head, link.right, link.line, link.statement.section)
                )
                context.solutions.pop(head.name, None)

    def _assume(self, link: Link, status: Status, reason: str = "") -> Step:
        self._background.add_fact(compare(link.left, "=", link.right))
        return step_for(link, Role.ASSUMPTION, status, reason)

    def _of_definiteness(self, link: Link) -> Step:
        vector = symbol("𝑣")
        form = product(node(Op.TRANSPOSE, vector), link.left, vector)
        raise CannotCheck("definiteness is checked only when it is written as vᵀAv > 0")

    def _note_what_is_differentiated(self, link: Link) -> None:
        """Setting a derivative to zero poses the problem of its body."""
        context = self._context
        head = link.head if link.head != ZERO else link.right
        if head.op is not Op.DERIVATIVE or head.args[0].op is Op.DERIVATIVE:
            return
        named = head_of(head.args[0])
        known = [p for p in context.problems if named and p.name == named.name]
        if (
            known
            and link.is_first
            and context.problems[-1] != known[-1]
            and not context.problems[-1].sense
        ):
            context.problems.append(known[-1])
        elif (
            not named
            and head.args[1] != BLANK
            and (
                ZERO in (link.left, link.right)
                and link.left.symbols()
                and not self._decider.passing(link)
                or cues.SETS_TO_ZERO.search(link.statement.after)
                and context.problem_about(head.args[1].symbols()) is None
            )
        ):
            if context.problem_about(head.args[1].symbols()) is None:
                context.problems.append(Problem(head.args[0], link.line, (head.args[1].unindexed,)))

    def _of_an_optimum(self, link: Link) -> Step | None:
        context, left, right = self._context, link.left, link.right
        given = step_for(link, Role.PROBLEM, Status.GIVEN)
        if right.op is Op.OPTIMUM and left.op is not Op.OPTIMUM:
            listed = left.args if left.op is Op.GROUP else (left,)
            heads = [head_of(each) for each in listed]
            if not right.name.startswith("arg") or not all(heads) or not link.is_first:
                return None
            problem = self._definer.pose(right, link.line)
            for head in filter(None, heads):
                context.scope.definitions.pop(head.key, None)
                context.solutions[head.name] = problem
            return given
        if right.op is Op.OPTIMUM:
            if link.is_first:
                self._definer.pose(left, link.line)
            return self._decider.decide(link)
        problem = (
            self._definer.pose(left, link.line)
            if link.is_first
            else context.problems[-1]
            if context.problems
            else self._definer.pose(left, link.line)
        )
        variables = {variable.unindexed.name for variable in left.args[1:]} | {
            p.name for p in problem.parameters
        }
        if (
            variables & right.symbols()
            and not any(v.indices for v in left.args[1:])
            or ((head := head_of(left.args[0])) and not context.scope.defines(head.name))
        ):
            # "min J(w) = …" is about J, not about its minimum.
            context.problems.pop() if link.is_first else None
            step = self._of_a_link(replace(link, left=left.args[0]), ends_chain=False)
            context.problems.append(problem)
            return step
        if left.name.startswith("arg") and len(variables := context.posed(problem).variables) == 1:
            subject = (
                link.head
                if link.head.is_variable
                else variables[0].renaming(
                    lambda n: n + "*" if n == variables[0].unindexed.name else n
                )
            )
            answer = replace(link, left=subject, relation="=", earlier=())
            step = self._decider.decide(answer)
            if step.status is Status.CHECKED:
                self._record_answer(answer)
            return replace(step, read_as=given.read_as)
        return None

    def _unread(self, statement: Statement, side: Side, reason: str) -> Step:
        """Whatever the statement may have defined or assumed is in doubt from here on."""
        context, first = self._context, statement.sides[0]
        text = "".join(
            s.text + r for s, r in zip(statement.sides, (*statement.relations, ""), strict=True)
        )
        head = head_of(first.expr) if first.expr else None
        is_opening = not statement.continues and side in statement.sides[:2]
        if (
            "min" in text
            or "max_" in text
            or (head and head.parameters and is_opening and not context.scope.defines(head.name))
        ):
            context.problems.append(
                Problem(product(symbol("f"), node(Op.GROUP, symbol("w"), name="(")), side.line)
            )
        if is_opening and head and not self._background.is_unknown(head.variable):
            context.doubted[head.name] = side.line
        elif is_opening and (
            not statement.display
            or statement.follows(cues.ASSUMES)
            or statement.follows(cues.DEFINES)
        ):
            context.doubted |= {
                name: side.line for name in context.conventions.names if letter(name) in text
            }
        return Step(side.line, Role.UNREAD, text, Status.NOT_CHECKED, reason)


def _is_a_range(statement: Statement) -> bool:
    """i = 1, …, n and its like say nothing that needs checking."""
    texts = [side.text for side in statement.sides]
    is_tail = not statement.relations and statement.before.strip() == ","
    return (
        (is_tail and len(texts[0]) <= 3)
        or texts == ["…"]
        or (
            len(texts) > 1
            and any(text in ("i", "j", "k") for text in texts[:2])
            and len(texts[0]) == 1
        )
    )


def _has_loose_identity(expr: Expr) -> bool:
    """tr(I) takes its size from the side before it."""
    return any(
        part.name == "tr" and part.args[0].symbols() <= {"I", "σ", "λ"}
        for part in expr.walk()
        if part.op is Op.FUNCTION
    )
