"""The named functions, the reductions over an index, and the relations."""

import operator
from collections.abc import Callable, Sequence
from functools import cmp_to_key, reduce

from flint import arb, fmpq

from regproof.homework.evaluation import matrices, numbers
from regproof.homework.evaluation.matrices import Value, as_matrix, entries, entrywise
from regproof.homework.evaluation.numbers import Interval, Number, ends, sign

_SIGNS = {"<": {-1}, "≤": {-1, 0}, ">": {1}, "≥": {0, 1}}


def related(left: Value, relation: str, right: Value) -> bool:
    if relation == "≠":
        return not related(left, "=", right)
    if relation in ("≻", "⪰"):
        return matrices.is_definite(matrices.subtract(left, right), strictly=relation == "≻")
    if relation in _SIGNS:
        return all(sign(gap) in _SIGNS[relation] for gap in entries(matrices.subtract(left, right)))
    if isinstance(left, Interval) or isinstance(right, Interval):
        (low, high), (lowest, highest) = ends(left), ends(right)
        margins = {sign(low - lowest), sign(highest - high)}
        return margins <= ({0, 1} if relation == "∈" else {0})
    return matrices.is_zero(matrices.subtract(left, right))


def total(values: Sequence[Value]) -> Value:
    return reduce(matrices.add, values, fmpq(0))


def inner(left: Value, right: Value) -> Number:
    return total(list(map(operator.mul, entries(left), entries(right))))


def diagonal(value: Value) -> Value:
    """A matrix from its diagonal, or the diagonal of a matrix."""
    matrix = as_matrix(value)
    if matrix.shape[1] == 1:
        return matrices.collapsed(matrices.identity(len(matrix)) * matrix)
    return matrix.diagonal().reshape(-1, 1)


def _greatest(*candidates: Number) -> Number:
    return reduce(lambda best, other: other if sign(other - best) > 0 else best, candidates)


def _least(*candidates: Number) -> Number:
    return -_greatest(*(-candidate for candidate in candidates))


def _order(one: Number, other: Number) -> int:
    return sign(one - other)


def _median(value: Value) -> Number:
    ordered = sorted(entries(value), key=cmp_to_key(_order))
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) * fmpq(1, 2)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "π": arb.pi,
    "sqrt": numbers.square_root,
    "log": numbers.logarithm,
    "exp": numbers.exponential,
    "abs": lambda value: entrywise(numbers.absolute, value),
    "sign": lambda value: entrywise(lambda entry: fmpq(sign(entry)), value),
    "max": lambda *values: entrywise(_greatest, *values),
    "min": lambda *values: entrywise(_least, *values),
    "hadamard": lambda left, right: entrywise(operator.mul, left, right),
    "inner": inner,
    "norm2": lambda value: numbers.square_root(inner(value, value)),
    "norm1": lambda value: total([numbers.absolute(entry) for entry in entries(value)]),
    "norm∞": lambda value: _greatest(*map(numbers.absolute, entries(value))),
    "tr": lambda value: total(list(as_matrix(value).diagonal())),
    "det": matrices.determinant,
    "rank": lambda value: fmpq(matrices.rank(value)),
    "pinv": matrices.pseudoinverse,
    "diag": diagonal,
    "median": _median,
}

REDUCTIONS: dict[str, Callable[[list[Value]], Value]] = {
    "sum": total,
    "mean": lambda terms: matrices.multiply(total(terms), fmpq(1, len(terms))),
    "product": lambda terms: reduce(operator.mul, terms, fmpq(1)),
    "max": lambda terms: _greatest(*terms),
    "min": lambda terms: _least(*terms),
    "stack": lambda terms: matrices.shaped(terms, (len(terms), 1)),
}
