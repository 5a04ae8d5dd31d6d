"""Arrays of float64, and reading them from a user's JSON."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regproof.errors import InputError

Array = NDArray[np.floating[Any]]

# Squares and products of numbers within these bounds stay inside float64.
LARGEST, SMALLEST = 1e60, 1e-60
MAX_CELLS = 250_000

_SHAPES = ("a number", "a list of numbers", "a list of rows of numbers, all of one length")


def read_array(fields: Mapping[str, Any], name: str, dimensions: int) -> Array:
    try:
        array = np.array(fields[name], dtype=float)
    except (KeyError, TypeError, ValueError, OverflowError):
        array = np.empty(0)
    if array.ndim != dimensions or not array.size:
        raise InputError(f"The input's '{name}' must be {_SHAPES[dimensions]}.")
    if array.size > MAX_CELLS:
        raise InputError(f"The input's '{name}' is over the limit of {MAX_CELLS:,} numbers.")
    sizes = abs(array[array != 0])
    if not ((sizes >= SMALLEST) & (sizes <= LARGEST)).all():
        raise InputError(
            f"Each number in '{name}' must be 0, or between {SMALLEST} and {LARGEST} in size."
        )
    return array


def is_whole(*arrays: Array) -> bool:
    return all(((array == array.round()) & (abs(array) < 2**53)).all() for array in arrays)


def listed(array: Array, integer: bool) -> Any:
    """As JSON. Adding 0.0 turns -0.0 into 0.0."""
    return (array.astype(np.int64) if integer else array + 0.0).tolist()
