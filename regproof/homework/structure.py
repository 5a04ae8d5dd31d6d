"""The kinds of number, vector and matrix that a symbol can be said to be."""

from enum import StrEnum


class Structure(StrEnum):
    POSITIVE = "positive"
    SHARE = "between 0 and 1"
    SQUARE = "square"
    SYMMETRIC = "symmetric"
    DEFINITE = "positive definite"
    DIAGONAL = "diagonal"
    PROJECTION = "a projection"
    CENTRED = "centred"
    INTERCEPT = "with a column of ones"
    ORTHONORMAL = "orthonormal"
    ORTHOGONAL = "orthogonal and of unit variance"
    UNIT_LENGTH = "of unit length"
    UNIT_VARIANCE = "of unit variance"


OF_NUMBERS = frozenset({Structure.POSITIVE, Structure.SHARE})
OF_SQUARE_MATRICES = frozenset(
    {
        Structure.SQUARE,
        Structure.SYMMETRIC,
        Structure.DEFINITE,
        Structure.DIAGONAL,
        Structure.PROJECTION,
    }
)
