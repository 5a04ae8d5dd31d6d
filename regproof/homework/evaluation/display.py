"""Values as a student would write them."""

import numpy as np
from flint import fmpq

from regproof.homework.evaluation.matrices import Value
from regproof.homework.evaluation.numbers import Interval, sign


def display(value: Value) -> str:
    """A column is (1, 2), and any other matrix [1, 2; 3, 4]. An index counts from 1."""
    if isinstance(value, int):
        return str(value + 1)
    if isinstance(value, Interval):
        return f"the set [{display(value.low)}, {display(value.high)}]"
    if isinstance(value, np.ndarray):
        rows = [", ".join(map(display, row)) for row in value]
        return f"({', '.join(rows)})" if value.shape[1] == 1 else f"[{'; '.join(rows)}]"
    if isinstance(value, fmpq):
        return str(value)
    return f"≈{float(value):.6g}" if sign(value) else "0"
