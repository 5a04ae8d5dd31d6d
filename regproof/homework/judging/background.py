"""Statements that set the scene: shapes, kinds of matrix, noise, assumptions and cases."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from regproof.homework.expression import (
    BLANK,
    ONE,
    TWO,
    ZERO,
    Expr,
    Op,
    compare,
    node,
    product,
    symbol,
)
from regproof.homework.judging.context import Context
from regproof.homework.limits import CannotCheck
from regproof.homework.meaning.conventions import DESIGNS, NOISES, RESPONSES
from regproof.homework.names import letter
from regproof.homework.reading import cues
from regproof.homework.reading.statements import Statement

_CLAUSE_END = re.compile(r"[.;。；:：]|\b(?:so|then|hence|therefore|but)\b|所以|则")
_BEFORE_A_NAME = re.compile(
    r"(?:[\w-]+,? ){0,3}(?:matrix|design)\s*$|\w{0,8}[矩方]?阵\s*$|(?:symmetric|diagonal|invertible|definite)\s*$"
)
_OF_DATA = {"orthonormal", "centred", "with a column of ones"}
_AMBIGUOUS = {"of unit length", "of unit variance"}


def condition_in(statement: Statement) -> Expr:
    sides = statement.expressions()
    if len(sides) < len(statement.sides):
        raise CannotCheck(next(side.unreadable for side in statement.sides if side.unreadable))
    pairs = zip(pairwise(sides), statement.relations, strict=True)
    links = [compare(left, relation, right) for (left, right), relation in pairs]
    return links[0] if len(links) == 1 else node(Op.LOGIC, *links, name="and")


@dataclass
class Background:
    context: Context
    _subject: str = ""  # the matrix that the sentence is about
    _earlier_cases: list[Expr] = field(default_factory=list)
    _section: int = 0
    _last: str = ""  # whether the last statement was a "case" or a "fact"

    def read_words(self, statement: Statement) -> None:
        """Take in what the prose around a statement assumes."""
        context, before = self.context, statement.before
        if statement.section != self._section and not re.search(r"(?i)case|情[况形]", before):
            self._earlier_cases, context.case = [], []
        self._section = statement.section
        if cues.SUMS_UP.search(before):
            context.case = []
        elif cues.OTHERWISE.search(before) and self._earlier_cases and not statement.conditions:
            context.case = [node(Op.LOGIC, *self._earlier_cases, name="none")]
        elif re.search(r"[.。]", before):  # "when λ = 0" lasts for one sentence
            context.case = [case for case in context.case if not self._fixes_a_parameter(case)]
        if not statement.follows(cues.CONTINUES_A_LIST):
            self._last = ""
        self._read_structures(statement)
        self._read_noise(statement)

    def _fixes_a_parameter(self, case: Expr) -> bool:
        subject = case.args[0]
        return case.name == "=" and subject.op is Op.SYMBOL and not self.is_unknown(subject)

    def is_unknown(self, expr: Expr) -> bool:
        with suppress(CannotCheck):
            return self.context.problem_about(self.context.scope.expand(expr).symbols()) is not None
        return False

    def _read_structures(self, statement: Statement) -> None:
        first, setting = statement.sides[0].expr, self.context.setting
        is_size = (
            first is not None
            and first.op is Op.DOT
            and all(s.symbols() <= set("nmpdkND") for s in first.args)
        )
        is_name = first is not None and first.op is Op.SYMBOL and first.name[0].isupper()
        if first and is_name and statement.relations in ((), ("∈",), ("≻",), ("⪰",)):
            self._subject = first.name
            adjectives = _BEFORE_A_NAME.search(statement.before)
            self._describe(first.name, adjectives[0] if adjectives else "", statement)
        elif first and is_size and not statement.relations:
            if self._subject and re.search(
                r"(?:\bis|\bbe|\(|为|是)(?: an?| the)?[\w -]{0,30}$", statement.before
            ):
                with suppress(CannotCheck):
                    setting.declare(symbol(self._subject), first.args)
        else:
            self._subject = ""
        if self._subject:
            clause = _CLAUSE_END.split(statement.after)[0]
            self._describe(
                self._subject,
                _BEFORE_A_NAME.sub("", clause)
                if clause == statement.after and re.search(r"\band\b|[，,]", clause)
                else clause,
                statement,
            )
        for sentence in re.split(r"[.。]", statement.before):
            is_assumed = re.search(r"(?i)assum|suppos|假设|假定|已", sentence)
            if is_assumed and re.search(
                r"(?i)design|column|feature|predictor|data|设计|特征|列|数据", sentence
            ):
                for name in (*DESIGNS, "x"):
                    setting.describe(name, cues.structures_named(sentence) & _OF_DATA)

    def _describe(self, name: str, words: str, statement: Statement) -> None:
        structures = cues.structures_named(words) - _AMBIGUOUS
        structures = (
            structures & _OF_DATA
            if name in DESIGNS
            else structures - _OF_DATA | structures & {"orthonormal"}
        )
        if structures and not statement.follows(cues.STATES_A_GOAL):
            self.context.setting.describe(name, structures)

    def _read_noise(self, statement: Statement) -> None:
        noise, first = self.context.scope.noise, statement.sides[0].expr
        if noise.name and cues.NOISE_HAS_MEAN_ZERO.search(statement.before + statement.after):
            noise.mean = ZERO
        if (
            noise.name
            and first
            and not statement.relations
            and statement.follows(cues.BEFORE_A_COVARIANCE)
        ):
            noise.covariance = first

    def declares(self, left: Expr, relation: str, right: Expr) -> bool:
        """Take in `X ∈ ℝ^{n×p}`, `ρ ∈ [0, 1]`, `A ≻ 0` or `ε ∼ N(0, σ²I)`, if it is one of them."""
        context = self.context
        if relation == "∈" and right.name.endswith("reals"):
            if left.is_variable:
                context.setting.declare(left, right.args)
            if right.name.startswith("positive"):
                context.setting.describe(left.unindexed.name, {"positive"})
            return True
        if not left.is_variable or context.scope.defines(left.name) and relation != "∼":
            return False
        if relation == "∈" and right.op is Op.GROUP and right.args == (ZERO, ONE):
            context.setting.describe(left.unindexed.name, {"a share"})
            return True
        if relation in ("≻", "⪰") and right == ZERO:
            context.setting.describe(left.name, {"positive definite"})
            return True
        if relation == "∼" and right.op is Op.PRODUCT and right.args[-1].op is Op.GROUP:
            is_normal = right.args[0] == symbol("N") and len(right.args[-1].args) == 2
            if (
                is_normal
                and letter(left.unindexed.name) in (*NOISES, *RESPONSES)
                and not (left.indices and right.free_indices())
            ):
                noise = context.scope.noise
                noise.name = left.unindexed.name
                noise.mean, noise.covariance = right.args[-1].args
            return True
        return False

    def describes_noise(self, left: Expr, right: Expr) -> bool:
        """Take in `E[ε] = 0`, `Var(ε) = σ²I` or `E[εεᵀ] = σ²I`, unless that is known already."""
        noise = self.context.scope.noise
        if left.op is Op.PRODUCT and left.args[0] == symbol("E") and left.args[1].op is Op.GROUP:
            left = node(Op.MOMENT, *left.args[1].args, name="E") if len(left.args) == 2 else left
        if left.op is not Op.MOMENT or right.has(Op.MOMENT):
            return False
        subject = left.args[0]
        random = next(part for part in subject.walk() if part.is_variable or not part.args)
        name = random.unindexed.name
        is_the_response = name in RESPONSES and noise.response is None
        if not (letter(name) in NOISES or is_the_response) or noise.name not in ("", name):
            return False
        squares = [product(random, node(op, random)) for op in (Op.TRANSPOSE, Op.PRIME)]
        is_square = subject in squares or (
            random.indices and subject == node(Op.POWER, random, TWO)
        )
        if left.name == "E" and subject == random and (noise.mean == BLANK or noise.mean == right):
            noise.mean = right
        elif (subject == random and left.name == "Var" or is_square) and noise.covariance in (
            BLANK,
            right,
        ):
            noise.covariance = right
            noise.mean = ZERO if noise.mean == BLANK else noise.mean
        else:
            return False
        noise.name = name
        return True

    def opens_a_case(self, statement: Statement) -> bool:
        in_list = self._last == "case" and statement.follows(cues.CONTINUES_A_LIST)
        if in_list and (
            re.search(r"and|且", statement.before)
            or statement.is_inequality
            and statement.block == self._block
        ):
            return True
        leads = re.match(r"[\s*}]*(?:时|[:：])", statement.after) and not statement.follows(
            cues.CONCLUDES
        )
        return statement.follows(cues.OPENS_A_CASE) or bool(leads and statement.is_inequality)

    def is_assumed(self, statement: Statement) -> bool:
        in_list = self._last == "fact" and statement.before.strip()
        return statement.follows(cues.ASSUMES) or bool(in_list)

    def add_case(self, condition: Expr, statement: Statement) -> None:
        context = self.context
        joins = self._last == "case" or statement.follows(cues.EXPLAINS)
        context.case = [*context.case, condition] if joins else [condition]
        self._earlier_cases.append(condition)
        self._last, self._block = "case", statement.block

    def add_fact(self, condition: Expr) -> None:
        self._last = "fact"
        subject, bound = condition.args[0], condition.args[-1]
        if (
            condition.name in (">", "≥")
            and bound == ZERO
            and subject.is_variable
            and not self.context.scope.defines(subject.unindexed.name)
        ):
            self.context.setting.describe(subject.unindexed.name, {"positive"})
        elif condition.op is Op.LOGIC and (condition.args[0].args[0], bound.args[1]) == (ZERO, ONE):
            self.context.setting.describe(bound.args[0].name, {"a share"})
        else:
            self.context.facts.append(condition)

    def noted_a_fact(self) -> None:
        self._last = "fact"

    _block: int = -1
