"""Matrices of any of those numbers. A 1×1 matrix is always held as its number.

flint's matrices take only fractions, so elimination is written out here.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq

from regproof.homework.evaluation.numbers import Number, Undefined, ends, plain, reciprocal, sign

Matrix: TypeAlias = np.ndarray[Any, np.dtype[np.object_]]
Value: TypeAlias = Any  # a Number or a Matrix


def as_matrix(value: Value) -> Matrix:
    return value if isinstance(value, np.ndarray) else np.array([[value]], dtype=object)


def collapsed(matrix: Matrix) -> Value:
    return matrix[0, 0] if matrix.size == 1 else matrix


def entries(value: Value) -> list[Number]:
    return list(value.flat) if isinstance(value, np.ndarray) else [value]


def shaped(numbers: Sequence[Number], shape: tuple[int, ...]) -> Value:
    return collapsed(np.array(numbers, dtype=object).reshape(shape))


def shape_of(value: Value) -> tuple[int, ...]:
    return value.shape if isinstance(value, np.ndarray) else (1, 1)


def identity(order: int) -> Matrix:
    return as_matrix(np.identity(order, dtype=object) * fmpq(1))


def transpose(value: Value) -> Value:
    return value.T if isinstance(value, np.ndarray) else value


def entrywise(operation: Callable[..., Number], *values: Value) -> Value:
    if not any(isinstance(value, np.ndarray) for value in values):
        return operation(*values)
    return np.frompyfunc(operation, len(values), 1)(*map(as_matrix, values))


def add(left: Value, right: Value) -> Value:
    return right + left if isinstance(right, np.ndarray) else left + right


def multiply(left: Value, right: Value) -> Value:
    if not isinstance(right, np.ndarray):
        return left * right
    return collapsed(left @ right) if isinstance(left, np.ndarray) else right * left


def subtract(left: Value, right: Value) -> Value:
    return add(left, -right)


def is_zero(value: Value) -> bool:
    return not any(sign(end) for entry in entries(value) for end in ends(entry))


def reduced(matrix: Matrix) -> tuple[Matrix, list[int], Number]:
    """The reduced row echelon form, its pivot columns, and the signed product of the pivots."""
    rows, pivots, volume = matrix.copy(), list[int](), fmpq(1)
    for column in range(rows.shape[1]):
        top = len(pivots)
        found = next((i for i in range(top, len(rows)) if sign(plain(rows[i, column]))), None)
        if found is None:
            continue
        rows[[top, found]] = rows[[found, top]]
        volume = rows[top, column] * volume * (1 if found == top else -1)
        rows[top] = rows[top] * reciprocal(rows[top, column])
        for other in range(len(rows)):
            if other != top:
                rows[other] = rows[other] - rows[top] * rows[other, column]
        pivots.append(column)
    return rows, pivots, volume


def rank(value: Value) -> int:
    return len(reduced(as_matrix(value))[1])


def determinant(value: Value) -> Number:
    rows, pivots, volume = reduced(as_matrix(value))
    return volume if len(pivots) == len(rows) else fmpq(0)


def is_definite(value: Value, strictly: bool) -> bool:
    """Eliminate symmetrically: no pivot is negative, and a zero pivot has a zero row."""
    rest = as_matrix(value)
    if rest.shape != rest.T.shape or not is_zero(rest - rest.T):
        raise Undefined("the matrix is not symmetric")
    while len(rest):
        pivot, row = rest[0, 0], rest[:1, 1:]
        if sign(pivot) < 0 or (not sign(pivot) and (strictly or not is_zero(row))):
            return False
        rest = rest[1:, 1:] - row.T @ row * reciprocal(pivot) if sign(pivot) else rest[1:, 1:]
    return True


def inverse(value: Value) -> Value:
    order = shape_of(value)[0]
    rows, pivots, _ = reduced(np.hstack([as_matrix(value), identity(order)]))
    if pivots != list(range(order)):
        raise Undefined("it inverts a singular matrix")
    return collapsed(rows[:, order:])


def pseudoinverse(value: Value) -> Value:
    matrix = as_matrix(value)
    rows, pivots, _ = reduced(matrix)
    if not pivots:
        return transpose(value)
    left, right = matrix[:, pivots], rows[: len(pivots)]
    return collapsed(right.T @ as_matrix(inverse(left.T @ matrix @ right.T)) @ left.T)


def solve(matrix: Matrix, target: Sequence[Number]) -> list[Number]:
    """One solution, with zero for each unknown that the equations leave free."""
    count = matrix.shape[1]
    rows, pivots, _ = reduced(np.hstack([matrix, np.array([target], dtype=object).T]))
    if count in pivots:
        raise Undefined("its equations have no solution")
    solution = [fmpq(0)] * count
    for row, column in enumerate(pivots):
        solution[column] = rows[row, count]
    return solution
