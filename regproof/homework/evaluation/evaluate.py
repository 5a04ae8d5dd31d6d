"""The value of an expression whose shapes have been inferred."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce

import numpy as np
from flint import arb, fmpq

from regproof.homework.evaluation import matrices, moments, numbers, search
from regproof.homework.evaluation.matrices import Matrix, Value, as_matrix, entries, entrywise
from regproof.homework.evaluation.numbers import Dual, Interval, Number, Undefined, ends, sign
from regproof.homework.expression import BLANK, TWO, Dimension, Expr, Op
from regproof.homework.limits import Budget, CannotCheck

# An index is held as its position, a Python int; everything else as a Value.
Values = Mapping[str, Value]

# Marks a defined name that is treated as a variable for the moment, as r is in ∂L/∂r.
_VARIED = "varied "
_SIGNS = {"<": {-1}, "≤": {-1, 0}, ">": {1}, "≥": {0, 1}}


def _total(values: Sequence[Value]) -> Value:
    return reduce(matrices.add, values, fmpq(0))


def _greatest(*candidates: Number) -> Number:
    return reduce(lambda best, other: other if sign(other - best) > 0 else best, candidates)


def _least(*candidates: Number) -> Number:
    return -_greatest(*(-candidate for candidate in candidates))


def _inner(left: Value, right: Value) -> Number:
    return _total(entries(entrywise(operator.mul, left, right)))


def _diagonal(value: Value) -> Value:
    matrix = as_matrix(value)
    if matrix.shape[1] == 1:
        return matrices.collapsed(matrices.identity(len(matrix)) * matrix)
    return matrix.diagonal().reshape(-1, 1)


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "π": arb.pi,
    "sqrt": numbers.square_root,
    "log": numbers.logarithm,
    "exp": numbers.exponential,
    "abs": lambda value: entrywise(numbers.absolute, value),
    "sign": lambda value: entrywise(lambda entry: fmpq(sign(entry)), value),
    "max": lambda *values: entrywise(_greatest, *values),
    "min": lambda *values: entrywise(_least, *values),
    "hadamard": lambda left, right: entrywise(operator.mul, left, right),
    "inner": _inner,
    "norm2": lambda value: numbers.square_root(_inner(value, value)),
    "norm1": lambda value: _total([numbers.absolute(entry) for entry in entries(value)]),
    "norm∞": lambda value: _greatest(*map(numbers.absolute, entries(value))),
    "tr": lambda value: _total(list(as_matrix(value).diagonal())),
    "det": matrices.determinant,
    "rank": lambda value: fmpq(matrices.rank(value)),
    "pinv": matrices.pseudoinverse,
    "diag": _diagonal,
}
_REDUCTIONS: dict[str, Callable[[list[Value]], Value]] = {
    "sum": _total,
    "mean": lambda terms: matrices.multiply(_total(terms), fmpq(1, len(terms))),
    "product": lambda terms: reduce(operator.mul, terms, fmpq(1)),
    "max": lambda terms: _greatest(*terms),
    "min": lambda terms: _least(*terms),
    "stack": lambda terms: matrices.shaped(terms, (len(terms), 1)),
}


def related(left: Value, relation: str, right: Value) -> bool:
    if relation == "≠":
        return not related(left, "=", right)
    if relation in _SIGNS:
        return all(sign(gap) in _SIGNS[relation] for gap in entries(matrices.subtract(left, right)))
    if isinstance(left, Interval) or isinstance(right, Interval):
        (low, high), (lowest, highest) = ends(left), ends(right)
        margins = {sign(low - lowest), sign(highest - high)}
        return margins <= ({0, 1} if relation == "∈" else {0})
    return matrices.is_zero(matrices.subtract(left, right))


@dataclass
class Evaluator:
    sizes: Mapping[str, int]
    budget: Budget
    turn: int = 0  # which of several applicable cases to take, so that each gets its turn
    branches: list[Expr] = field(default_factory=list)  # the cases that have been taken
    took_sign_of_zero: bool = False
    _level: int = 0

    def size(self, dimension: Dimension) -> int:
        return sum(1 if atom == "1" else self.sizes[atom] for atom in dimension)

    def value(self, expr: Expr, values: Values) -> Value:
        self.budget.spend(1)
        args = expr.args
        match expr.op:
            case Op.SYMBOL:
                found = values[expr.name]
                return fmpq(found + 1) if isinstance(found, int) else found
            case Op.INDEX:
                base = as_matrix(self.value(args[0], values))
                part = base[self._position(expr, base, values)]
                return matrices.collapsed(part) if isinstance(part, np.ndarray) else part
            case Op.PRODUCT:
                return reduce(self._multiply, [self.value(arg, values) for arg in args])
            case Op.ADD:
                return reduce(matrices.add, [self.value(arg, values) for arg in args])
            case Op.NEGATE:
                return -self.value(args[0], values)
            case Op.NUMBER:
                return (
                    fmpq(*Fraction(expr.name).as_integer_ratio())
                    if "." in expr.name
                    else fmpq(int(expr.name))
                )
            case Op.TRANSPOSE:
                return matrices.transpose(self.value(args[0], values))
            case Op.NAMED:
                varied = _VARIED + expr.name
                return values[varied] if varied in values else self.value(args[0], values)
            case Op.DIVIDE:
                above, below = (self.value(arg, values) for arg in args)
                return matrices.multiply(above, numbers.reciprocal(below))
            case Op.POWER:
                return self._power(expr, values)
            case Op.FUNCTION:
                return self._function(expr, values)
            case Op.REDUCE:
                index, left_out = args[1].name, values.get(args[4].name)
                positions = [at for at in range(self.size(expr.size)) if at != left_out]
                return _REDUCTIONS[expr.name](
                    [self.value(args[0], {**values, index: at}) for at in positions]
                )
            case Op.IDENTITY:
                self.budget.spend(self.size(expr.size) ** 2)
                return matrices.collapsed(matrices.identity(self.size(expr.size)))
            case Op.ONES:
                return matrices.shaped([fmpq(1)] * self.size(expr.size), (self.size(expr.size), 1))
            case Op.WITHOUT:
                rest = as_matrix(self.value(args[0], values)).copy()
                (rest if expr.name == "entry" else rest.T)[values[args[1].name]] = fmpq(0)
                return matrices.collapsed(rest)
            case Op.LET:
                return self.value(args[0], self._bound(expr, values))
            case Op.CASES:
                return self._case(expr, values)
            case Op.MATRIX:
                blocks = [
                    [as_matrix(self.value(cell, values)) for cell in row.args] for row in args
                ]
                return matrices.collapsed(np.block(blocks))
            case Op.GROUP:
                return Interval(*(self.value(arg, values) for arg in args))
            case Op.DERIVATIVE:
                return self._derivative(expr, values)
            case Op.SUBDIFFERENTIAL:
                falling, rising = (self._slope(expr, values, 0, fmpq(way), True) for way in (-1, 1))
                return Interval(-falling, rising)
            case Op.OPTIMUM:
                best = self.at_optimum(args[0], args[1:], expr.name.removeprefix("arg"), values)
                return self.value(args[1] if expr.name.startswith("arg") else args[0], best)
            case Op.MOMENT:
                return self._moment(expr, values)
        raise CannotCheck("a condition stands where a value is needed")

    def holds(self, condition: Expr, values: Values) -> bool:
        if condition.op is Op.COMPARE:
            left, right = (self.value(side, values) for side in condition.args)
            return related(left, condition.name, right)
        results = [self.holds(part, values) for part in condition.args]
        return {"and": all(results), "or": any(results), "none": not any(results)}[condition.name]

    def read(self, variables: Sequence[Expr], values: Values) -> search.Point:
        """The entries of the variables, as one list."""
        return [entry for variable in variables for entry in entries(self.value(variable, values))]

    def written(self, variables: Sequence[Expr], point: search.Point, values: Values) -> Values:
        """The inverse of `read`."""
        for variable in variables:
            rows, columns = matrices.shape_of(self.value(variable, values))
            value = matrices.shaped(point[: rows * columns], (rows, columns))
            values, point = self.assigned(variable, value, values), point[rows * columns :]
        return values

    def assigned(self, variable: Expr, value: Value, values: Values) -> Values:
        name = variable.unindexed.name
        if variable.op is Op.NAMED:
            name = _VARIED + name
        if variable.indices:
            whole = as_matrix(values[name]).copy()
            whole[self._position(variable, whole, values)] = value
            value = matrices.collapsed(whole)
        return {**values, name: value}

    def at_optimum(
        self,
        objective: Expr,
        variables: Sequence[Expr],
        sense: str,
        values: Values,
        guesses: Sequence[search.Point] = (),
    ) -> Values:
        def height(point: search.Point) -> Number:
            return self.value(objective, self.written(variables, point, values))

        size, taken = len(self.read(variables, values)), len(self.branches)
        best = search.optimum(height, size, sense, guesses, objective.is_piecewise)
        del self.branches[taken:]
        return self.written(variables, best, values)

    def _multiply(self, left: Value, right: Value) -> Value:
        if isinstance(left, np.ndarray) and isinstance(right, np.ndarray):
            self.budget.spend(left.size * right.shape[1] // 4)
        return matrices.multiply(left, right)

    def _position(self, entry: Expr, base: Matrix, values: Values) -> tuple[int | slice, ...]:
        positions = [
            None
            if index == BLANK
            else int(index.name) - 1
            if index.op is Op.NUMBER
            else values[index.name]
            for index in entry.indices
        ]
        if len(positions) == 1:
            positions = [0, *positions] if len(base) == 1 else [*positions, 0]
        if any(
            at is not None and not 0 <= at < size
            for at, size in zip(positions, base.shape, strict=True)
        ):
            raise Undefined("an index is out of range")
        if None not in positions:
            return tuple(positions)
        return tuple(slice(None) if at is None else slice(at, at + 1) for at in positions)

    def _power(self, expr: Expr, values: Values) -> Value:
        base, exponent = expr.args
        if exponent == TWO and base.op is Op.FUNCTION and base.name == "norm2":
            vector = self.value(base.args[0], values)
            return _inner(vector, vector)
        value, times = self.value(base, values), self.value(exponent, values)
        if not isinstance(value, np.ndarray):
            return numbers.power(value, times)
        count = numbers.whole(times)
        if count is None:
            if not matrices.is_zero(value - _diagonal(_diagonal(value))):
                raise CannotCheck("roots are computed only of diagonal matrices")
            return _diagonal(entrywise(lambda entry: numbers.power(entry, times), _diagonal(value)))
        for entry in entries(value):
            numbers.check_size(entry, abs(count) * len(value))
        self.budget.spend(len(value) ** 3)
        factor = value if count >= 0 else matrices.inverse(value)
        return (
            reduce(self._multiply, [factor] * abs(count))
            if count
            else matrices.identity(len(value))
        )

    def _function(self, expr: Expr, values: Values) -> Value:
        if expr.name not in _FUNCTIONS:
            raise CannotCheck(f"the function {expr.name} is not known")
        arguments = [self.value(arg, values) for arg in expr.args]
        if expr.name in ("det", "rank", "pinv"):
            self.budget.spend(max(matrices.shape_of(arguments[0])) ** 3)
        result = _FUNCTIONS[expr.name](*arguments)
        if expr.name == "sign" and fmpq(0) in entries(result):
            self.took_sign_of_zero = True
        return result

    def _bound(self, let: Expr, values: Values) -> Values:
        inner = values
        for variable, written in let.bindings:
            value = values[written.name] if written.op is Op.SYMBOL else self.value(written, values)
            for entry in entries(value):
                numbers.check_size(entry)
            inner = self.assigned(variable, value, inner)
        return inner

    def _case(self, cases: Expr, values: Values) -> Value:
        applicable = [b for b in cases.args if b.args[1] != BLANK and self.holds(b.args[1], values)]
        applicable = applicable or [branch for branch in cases.args if branch.args[1] == BLANK]
        if not applicable:
            raise Gap("its cases leave out some values")
        branch = applicable[self.turn % len(applicable)]
        self.branches.append(branch)
        return self.value(branch.args[0], values)

    def _slope(
        self, derivative: Expr, values: Values, at: int, speed: Number, one_sided: bool = False
    ) -> Value:
        """The rate of change of the body as entry `at` of the variable moves."""
        body, variable = derivative.args
        point = self.read([variable], values)
        self._level += 1
        level = self._level
        point[at] = Dual(point[at], speed, level, one_sided)
        moved = self.value(body, self.written([variable], point, values))
        return entrywise(lambda entry: numbers.parts(entry, level)[1], moved)

    def _derivative(self, expr: Expr, values: Values) -> Value:
        """One row for each entry of the variable. Shape inference adds a transpose if wanted."""
        rows, columns = matrices.shape_of(self.value(expr.args[1], values))
        slopes = [self._slope(expr, values, at, fmpq(1)) for at in range(rows * columns)]
        if expr.name == "jacobian":
            flat = [entry for slope in slopes for entry in entries(slope)]
            return matrices.shaped(flat, (len(slopes), -1))
        return slopes[0] if len(slopes) == 1 else matrices.shaped(slopes, (rows, columns))

    def _moment(self, expr: Expr, values: Values) -> Value:
        body, noise, mean, covariance = expr.args
        zeros = as_matrix(self.value(noise, values)) * fmpq(0)
        spread = None if covariance == BLANK else self.value(covariance, values)
        if spread is not None:
            spread = as_matrix(matrices.multiply(matrices.identity(len(zeros)), spread))

        def of(sample: Matrix) -> Value:
            return self.value(body, self.assigned(noise, matrices.collapsed(sample), values))

        moment = moments.expectation if expr.name == "E" else moments.variance
        return moment(of, zeros + self.value(mean, values), spread)


class Gap(Undefined):
    """No case of a piecewise formula applies."""
