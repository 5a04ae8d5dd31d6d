"""The arguments of the soft threshold or of a loss."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from regproof.check.arrays import Array, is_whole, listed, read_array
from regproof.check.models import Function
from regproof.errors import InputError

_ORDINARY_SIZE = 1e6


@dataclass(frozen=True, eq=False)
class Sample:
    """One row an entry: (z,) for the soft threshold, (y_true, y_pred) for a loss."""

    rows: Array
    lam: float | None = None
    integer: bool = False

    @classmethod
    def of(cls, *columns: Any, lam: float | None = None, integer: bool = False) -> "Sample":
        return cls(np.array(columns, dtype=float).T, None if lam is None else float(lam), integer)

    @classmethod
    def parse(cls, function: Function, fields: Mapping[str, Any]) -> "Sample":
        lam = None
        if function is Function.SOFT_THRESHOLD:
            columns, lam = [read_array(fields, "z", 1)], float(read_array(fields, "lam", 0))
            if lam < 0:
                raise InputError("The input's lam must not be negative.")
        else:
            columns = [read_array(fields, name, 1) for name in ("y_true", "y_pred")]
            if len(columns[0]) != len(columns[1]):
                raise InputError("The input's y_true and y_pred must be of one length.")
        integer = fields.get("dtype") == "int64"
        if integer and not is_whole(*columns):
            raise InputError("With the dtype int64, the lists must hold whole numbers.")
        return cls.of(*columns, lam=lam, integer=integer)

    @property
    def cells(self) -> int:
        return self.rows.size

    @property
    def hard(self) -> bool:
        sizes = abs(self.rows[self.rows != 0])
        return self.lam == 0 or bool(
            ((sizes > _ORDINARY_SIZE) | (sizes < 1 / _ORDINARY_SIZE)).any()
        )

    def fields(self) -> dict[str, Any]:
        columns = listed(self.rows.T, self.integer)
        if self.lam is None:
            fields = {"y_true": columns[0], "y_pred": columns[1]}
        else:
            fields = {"z": columns[0], "lam": self.lam}
        return fields | ({"dtype": "int64"} if self.integer else {})
