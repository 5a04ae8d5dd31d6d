"""Turn a random matrix into one of a stated kind, in small fractions where that is possible."""

from collections.abc import Callable, Set

import numpy as np
from flint import fmpq

from regproof.homework.evaluation import matrices
from regproof.homework.evaluation.matrices import Matrix, as_matrix, entrywise, identity
from regproof.homework.evaluation.numbers import Undefined, absolute, reciprocal, square_root
from regproof.homework.structure import OF_SQUARE_MATRICES, Structure


def _reflection(vector: Matrix) -> Matrix:
    """An orthogonal matrix of fractions."""
    scale = 2 * reciprocal((vector.T @ vector)[0, 0])
    return as_matrix(identity(len(vector)) - vector @ vector.T * scale)


def _orthonormal(matrix: Matrix) -> Matrix:
    if matrix.shape[1] > len(matrix):
        raise Undefined("so many columns cannot be orthonormal")
    square = identity(len(matrix))
    for column in range(min(2, matrix.shape[1])):
        square = square @ _reflection(matrix[:, [column]])
    return square[:, : matrix.shape[1]]


def _centred(matrix: Matrix) -> Matrix:
    return np.vstack([matrix[:-1], -matrix[:-1].sum(axis=0, keepdims=True) * fmpq(1)])


def _of_unit_length(matrix: Matrix) -> Matrix:
    if matrices.is_zero(matrix.sum(axis=0)):  # stay centred, at the price of a root
        lengths = entrywise(square_root, (matrix * matrix).sum(axis=0))
        return as_matrix(matrix * entrywise(reciprocal, lengths))
    return np.hstack([_reflection(matrix[:, [j]])[:, :1] for j in range(matrix.shape[1])])


def _projection(matrix: Matrix) -> Matrix:
    basis = matrix[:, : max(1, len(matrix) // 2)]
    return as_matrix(basis @ as_matrix(matrices.pseudoinverse(basis)))


def _positive(matrix: Matrix) -> Matrix:
    return as_matrix(entrywise(lambda entry: absolute(entry) or fmpq(1), matrix))


def _root_of_rows(matrix: Matrix) -> Matrix:
    return as_matrix(matrix * square_root(fmpq(len(matrix))))


# In the order in which they are applied, so that a later one keeps the earlier ones.
_MAKERS: dict[Structure, Callable[[Matrix], Matrix]] = {
    Structure.POSITIVE: _positive,
    Structure.SHARE: lambda matrix: _positive(matrix) / (_positive(matrix) + 2),
    Structure.SYMMETRIC: lambda matrix: np.triu(matrix) + np.triu(matrix, 1).T,
    Structure.DEFINITE: lambda matrix: matrix @ matrix.T + identity(len(matrix)),
    Structure.DIAGONAL: lambda matrix: _positive(matrix) * identity(len(matrix)),
    Structure.PROJECTION: _projection,
    Structure.CENTRED: _centred,
    Structure.INTERCEPT: lambda matrix: np.hstack([matrix[:, :1] * 0 + 1, matrix[:, 1:]]),
    Structure.ORTHONORMAL: _orthonormal,
    Structure.ORTHOGONAL: lambda matrix: _root_of_rows(_orthonormal(matrix)),
    Structure.UNIT_LENGTH: _of_unit_length,
    Structure.UNIT_VARIANCE: lambda matrix: _root_of_rows(_of_unit_length(matrix)),
}

# What an equation about one symbol may be asking for, the weakest first.
CANDIDATES = (
    {Structure.SYMMETRIC},
    {Structure.CENTRED},
    {Structure.UNIT_LENGTH},
    {Structure.UNIT_VARIANCE},
    {Structure.CENTRED, Structure.UNIT_LENGTH},
    {Structure.CENTRED, Structure.UNIT_VARIANCE},
    {Structure.PROJECTION},
    {Structure.ORTHONORMAL},
    {Structure.ORTHOGONAL},
)


def with_structure(matrix: Matrix, structures: Set[Structure]) -> Matrix:
    """Kinds that make no sense for the shape are passed over."""
    rows, columns = matrix.shape
    for structure, make in _MAKERS.items():
        if structure in structures and (rows == columns or structure not in OF_SQUARE_MATRICES):
            matrix = make(matrix)
    return matrix
